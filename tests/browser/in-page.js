// Functions that the driver runs in each page before the page's own script. None may use anything outside itself.

/** Keeps what is copied and saved where a test can read it. */
export function recordOutput() {
  if (navigator.clipboard)
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  const blobs = new Map();
  const createUrl = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const url = createUrl(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    blobs
      .get(this.href)
      .text()
      .then((text) => Object.assign(window, { saved: { name: this.download, text } }));
  };
}

/**
 * Defines `isSettled()`: the page has started, and has drawn all that follows from what was done to it.
 * A worker that says it is matching a pattern may never answer, so then "Still checking…" counts as settled.
 */
export function watchWork() {
  const busy = new Set();
  window.Worker = class extends Worker {
    constructor(url) {
      super(url);
      busy.add(this);
      this.addEventListener("message", ({ data }) => {
        const isBackFromPattern = data instanceof Object && "Pattern" in data && !data.Pattern;
        if (isBackFromPattern) busy.add(this);
        else busy.delete(this);
      });
    }
    postMessage(message) {
      busy.add(this);
      super.postMessage(message);
    }
    terminate() {
      busy.delete(this);
      super.terminate();
    }
  };
  const textOf = (id) => document.getElementById(id)?.textContent ?? "";
  window.isSettled = () =>
    busy.size === 0 &&
    /^(?!Starting|Checking)./.test(textOf("status")) &&
    !/^(Checking|Waiting)/.test(textOf("batch-state"));
}

/**
 * Timers of four seconds or more end a check or take a notice away. A busy machine could reach them before the test
 * has looked, so they take `longTimerFactor` times as long.
 */
export function stretchLongTimers() {
  const wait = setTimeout;
  window.longTimerFactor = 30;
  window.setTimeout = (act, delay) => wait(act, delay >= 4000 ? delay * window.longTimerFactor : delay);
}
