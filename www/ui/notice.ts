import { button, byId, fill, h } from "./dom.ts";

const SHORTEST_STAY_MS = 4000;
/** How long a notice stays, allowing for a slow reader. */
const MS_PER_CHARACTER = 60;
const MS_FOR_AN_ACTION = 6000;

const notice = byId("notice");
let timer: number | undefined;

// In a small window the page makes room for it at its end.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--notice-height", `${notice.offsetHeight}px`);
}).observe(notice);

/** Says what just happened. It leaves by itself, though not from under the pointer or the keyboard. */
export function notify(message: string, action?: HTMLElement): void {
  action?.addEventListener("click", () => {
    // Unless the action has put up a notice of its own.
    if (action.isConnected) dismissNotice();
  });
  fill(notice, h("span", {}, message), action, button("Dismiss", dismissNotice, "link"));
  leaveAfter(SHORTEST_STAY_MS + MS_PER_CHARACTER * message.length + (action ? MS_FOR_AN_ACTION : 0));
}

export function dismissNotice(): void {
  clearTimeout(timer);
  fill(notice);
}

function leaveAfter(delay: number): void {
  const isInUse = () =>
    notice.querySelector(":focus-visible") !== null ||
    (notice.matches(":hover") && matchMedia("(hover: hover)").matches);
  clearTimeout(timer);
  timer = window.setTimeout(() => {
    if (isInUse()) leaveAfter(SHORTEST_STAY_MS);
    else dismissNotice();
  }, delay);
}
