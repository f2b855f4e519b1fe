import { button, byId, fill, h } from "./dom.ts";

const SHORTEST_STAY_MS = 4000;
/** How long a notice stays, allowing for a slow reader. */
const MS_PER_CHARACTER = 60;
const MS_FOR_AN_ACTION = 6000;

const notice = byId("notice");
let timer: number | undefined;
/** What last had the focus outside the notice. */
let focusedBefore: HTMLElement | undefined;

addEventListener("focusin", ({ target }) => {
  if (target instanceof HTMLElement && !notice.contains(target)) focusedBefore = target;
});

// In a small window the page makes room for it at its end.
new ResizeObserver(() => {
  document.documentElement.style.setProperty("--notice-height", `${notice.offsetHeight}px`);
}).observe(notice);

/** Says what just happened. It leaves by itself, though not from under the pointer or the keyboard. */
export function notify(message: string, ...actions: (HTMLElement | undefined)[]): void {
  for (const action of actions) {
    action?.addEventListener("click", () => {
      // Unless the action has put up a notice of its own.
      if (action.isConnected) dismissNotice();
    });
  }
  returnFocus();
  fill(notice, h("span", {}, message), ...actions, button("Dismiss", dismissNotice, "link"));
  leaveAfter(SHORTEST_STAY_MS + MS_PER_CHARACTER * message.length + (actions[0] ? MS_FOR_AN_ACTION : 0));
}

export function dismissNotice(): void {
  clearTimeout(timer);
  returnFocus();
  fill(notice);
}

/** The notice's buttons are about to go, and the focus would fall to the body with them. */
function returnFocus(): void {
  if (!notice.contains(document.activeElement)) return;
  (focusedBefore?.checkVisibility() ? focusedBefore : byId("copy-link")).focus({ preventScroll: true });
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
