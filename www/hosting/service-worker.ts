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
const page = new URL(".", location.href).href;

addEventListener("install", (event) => event.waitUntil(refresh().then(() => skipWaiting())));

addEventListener("fetch", (event) => {
  const { origin, pathname } = new URL(event.request.url);
  if (![page, `${page}index.html`].includes(origin + pathname)) return;
  const fresh = refresh();
  event.waitUntil(fresh.catch(() => {}));
  event.respondWith(freshOrCached(fresh));
});

async function refresh(): Promise<Response> {
  const response = await fetch(page, { cache: "no-cache" });
  if (response.ok) await (await caches.open(CACHE)).put(page, response.clone());
  return response;
}

async function freshOrCached(fresh: Promise<Response>): Promise<Response> {
  const timeout = new Promise<undefined>((resolve) => setTimeout(resolve, PATIENCE_MS));
  const response = await Promise.race([fresh.catch(() => undefined), timeout]);
  return response?.ok ? response : ((await caches.match(page)) ?? fresh);
}

export {};
