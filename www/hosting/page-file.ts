// The page as a file: saving it, and keeping a hosted copy for use offline.
import { byId } from "../ui/dom.ts";
import { saveFile } from "../ui/files.ts";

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

export function keepForOffline(): void {
  const script = document.querySelector<HTMLMetaElement>(HOSTED)?.content;
  // Plain HTTP and some private windows have no service workers. The page then works online only.
  if (script) navigator.serviceWorker?.register(script).catch(() => {});
}
