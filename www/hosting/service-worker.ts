// Serves a hosted copy from the network when it can, so that a new version shows at once, and else from the cache.

/** TypeScript cannot load a service worker's types beside the page's. */
interface WorkerEvent {
  request: Request;
  waitUntil(work: Promise<unknown>): void;
  respondWith(response: Promise<Response>): void;
}
declare function addEventListener(type: "install" | "fetch", listener: (event: WorkerEvent) => void): void;
declare function skipWaiting(): Promise<void>;

const CACHE = "misfit";
/** On a network that neither answers nor fails. */
const PATIENCE_MS = 3000;
/** A host may answer with a page of its own, such as a sign-in form. Only ours has this. */
const SIGNATURE = '<meta name="service-worker"';
/** The visitor has to see these, to sign in. */
const NOT_SIGNED_IN = [401, 403];

const folder = new URL(".", location.href).href;
/** A host may serve either of them, or redirect from one to the other. */
const ADDRESSES = [folder, `${folder}index.html`];

addEventListener("install", (event) => event.waitUntil(keepFirstCopy().then(() => skipWaiting())));

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (!ADDRESSES.includes(origin + pathname)) return;
  const fresh = load(event.request.url);
  event.waitUntil(fresh.then((response) => keep(response.clone())).catch(() => {}));
  event.respondWith(freshOrCached(fresh));
});

/** A redirect is left for the browser to follow, as it would without a service worker. */
function load(address: string): Promise<Response> {
  return fetch(address, { cache: "no-cache", redirect: "manual" });
}

async function keepFirstCopy(): Promise<void> {
  // Some hosts redirect both to the folder's name without its slash.
  for (const address of [...ADDRESSES, folder.slice(0, -1)]) {
    if (await load(address).then(keep, () => false)) return;
  }
}

/** Gives `true` if the response is the page. */
async function keep(response: Response): Promise<boolean> {
  const isPage = response.ok && (await response.clone().text()).includes(SIGNATURE);
  if (isPage) await (await caches.open(CACHE)).put(folder, response);
  return isPage;
}

async function freshOrCached(fresh: Promise<Response>): Promise<Response> {
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => undefined), timeout]);
  if (response?.ok || response?.type === "opaqueredirect" || NOT_SIGNED_IN.includes(response?.status ?? 0)) {
    return fresh;
  }
  return (await caches.match(folder)) ?? fresh;
}

export {};
