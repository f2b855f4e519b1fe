// The page as a file: saving it, and keeping a hosted copy for use offline.
import { byId } from "../ui/dom.ts";
import { saveFile } from "../ui/files.ts";
import { notify } from "../ui/notice.ts";

/** Only a hosted copy has it. See scripts/build/page.js. */
const HOSTED = 'meta[name="service-worker"]';

/** Call it before anything is drawn: the page may not fetch even itself, so it saves the copy taken here. */
export function connectDownload(): void {
  const page = document.documentElement.cloneNode(true) as HTMLElement;
  const hosted = page.querySelector<HTMLMetaElement>(HOSTED);
  const filePolicy = hosted?.dataset.filePolicy;
  if (filePolicy) page.querySelector("meta[http-equiv]")?.setAttribute("content", filePolicy);
  hosted?.remove();
  byId("download").onclick = () =>
    saveFile("misfit.html", "text/html", `<!DOCTYPE html>\n${page.outerHTML}\n`);
}

export async function keepForOffline(): Promise<void> {
  const script = document.querySelector<HTMLMetaElement>(HOSTED)?.content;
  // Plain HTTP and some private windows have no service workers. The page then works online only.
  if (!script || !navigator.serviceWorker) return;
  const { origin, pathname, search, hash } = location;
  // A host may serve the folder /misfit/ as /misfit. A service worker can answer only for addresses inside its folder.
  const lacksSlash = !/\/(?:index\.html)?$/.test(pathname);
  const folder = lacksSlash ? `${origin}${pathname}/` : location.href;
  try {
    await navigator.serviceWorker.register(new URL(script, folder));
  } catch {
    notify("This copy will not open offline. “Download this page” gives one that does.");
    return;
  }
  if (!lacksSlash) return;
  history.replaceState(history.state, "", folder + search + hash);
  notify(`To open this page offline, use ${folder} with the slash at its end.`);
}
