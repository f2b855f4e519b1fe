// Checks as the user types. An edit ends the running check, and a result is shown only for the text it is about.
import type { Checker, Report } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { byId, ignoreDoubleClicks } from "../ui/dom.ts";
import type { Workspace } from "../work/workspace.ts";
import { checkOptions } from "./gates.ts";
import type { Result } from "./result.ts";
import { showChecking, showMessage, showStillChecking } from "./status.ts";

/** Most checks end sooner. Emptying the result for them would make it blink at each key. */
const AFTERIMAGE_MS = 100;
const SLOW_MS = 1000;
/** Handing a larger text to the worker takes a frame or more, so that waits for a pause in the typing. */
const MOST_CHARACTERS_CHECKED_AT_ONCE = 200_000;
const PAUSE_MS = 250;

export function checkLive(workspace: Workspace, checker: Checker, result: Result): void {
  const stop = byId("stop");
  const again = byId("check-again");
  let timers: number[] = [];
  /** It runs from the first edit that has no result yet, however many follow. */
  let afterimageTimer: number | undefined;
  let version = 0;

  const after = (delay: number, act: () => void) => timers.push(window.setTimeout(act, delay));
  const endWaiting = () => {
    for (const timer of timers) clearTimeout(timer);
    timers = [];
    for (const control of [stop, again]) {
      if (document.activeElement === control) byId("findings-tab").focus();
      control.hidden = true;
    }
  };

  async function check(checkedVersion: number): Promise<void> {
    if (checkedVersion !== version) return;
    const { schema, answer, options } = workspace.work;
    let outcome: Report | [headline: string, detail: string];
    try {
      outcome = /\S/.test(schema)
        ? await checker.check(schema, answer, {
            ...checkOptions(options),
            decode: true,
          })
        : ["Paste a schema to begin", "Or choose one of the examples."];
    } catch (error) {
      outcome = ["The check failed", messageOf(error)];
    }
    if (checkedVersion !== version) return;
    endWaiting();
    clearTimeout(afterimageTimer);
    afterimageTimer = undefined;
    if (Array.isArray(outcome)) {
      result.clear();
      showMessage(...outcome);
    } else {
      again.hidden = outcome.status !== "stopped";
      result.show(outcome);
    }
  }

  function restart(): void {
    const checkedVersion = ++version;
    endWaiting();
    checker.stop();
    showChecking();
    result.expire();
    const size = workspace.schema.length + workspace.answer.length;
    const pause = size > MOST_CHARACTERS_CHECKED_AT_ONCE ? PAUSE_MS : 0;
    // A microtask, so that changes to both editors make one check.
    if (pause) after(pause, () => check(checkedVersion));
    else queueMicrotask(() => check(checkedVersion));
    afterimageTimer ??= window.setTimeout(() => result.blank(), AFTERIMAGE_MS);
    after(pause + SLOW_MS, () => {
      showStillChecking();
      stop.hidden = false;
    });
  }

  stop.onclick = () => checker.stop();
  again.onclick = restart;
  ignoreDoubleClicks(byId("status-frame"));
  workspace.onChange(restart);
  restart();
}
