import { type Child, h } from "./dom.ts";

/** A `details` element whose contents are built when it is first opened. */
export function disclosure(className: string, summary: Child[], contents: () => Node[]): HTMLDetailsElement {
  const details = h("details", { className }, h("summary", {}, ...summary));
  details.addEventListener("toggle", () => details.append(...contents()), { once: true });
  return details;
}
