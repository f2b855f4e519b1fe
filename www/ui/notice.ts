import { button, byId, type Child, fill, h } from "./dom.ts";

const notice = byId("notice");

/** Says what just happened. It stays until it is dismissed, or the text changes. */
export function notify(message: string, action?: Child): void {
  fill(notice, h("span", {}, message), action, button("Dismiss", dismissNotice, "link"));
}

export function dismissNotice(): void {
  fill(notice);
}
