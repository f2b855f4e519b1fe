// The keys that work wherever the focus is.
import type { Side } from "../worker/library/types.ts";
import type { Result } from "./result/result.ts";
import { SIDES } from "./work/work.ts";
import type { Workspace } from "./work/workspace.ts";

const HISTORY_INPUTS: Record<string, "undo" | "redo"> = { historyUndo: "undo", historyRedo: "redo" };

export function connectKeys(workspace: Workspace, result: Result): void {
  const onKey = (event: KeyboardEvent) => {
    if (document.querySelector("dialog[open]")) return;
    const direction = directionOf(event);
    const historyMove = historyMoveOf(event);
    if (direction) result.step(direction);
    else if (historyMove) workspace[historyMove](focusedBox());
    else return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("keydown", onKey, { capture: true });

  // The browser's own Undo and Redo, as from a menu or a phone's gesture.
  addEventListener("beforeinput", (event) => {
    const historyMove = HISTORY_INPUTS[event.inputType];
    if (!historyMove || !(event.target as HTMLElement).isContentEditable) return;
    event.preventDefault();
    workspace[historyMove](focusedBox());
  });
}

function focusedBox(): Side | undefined {
  return SIDES.find((side) => document.activeElement?.closest(`#${side}-pane .box`));
}

function directionOf({ key, altKey, shiftKey, target }: KeyboardEvent): 1 | -1 | undefined {
  // In a menu, Alt and an arrow open it.
  const isArrow =
    altKey && (key === "ArrowDown" || key === "ArrowUp") && !(target instanceof HTMLSelectElement);
  if (key !== "F8" && !isArrow) return undefined;
  return shiftKey || key === "ArrowUp" ? -1 : 1;
}

function historyMoveOf(event: KeyboardEvent): "undo" | "redo" | undefined {
  const { key, code, ctrlKey, metaKey, altKey, shiftKey, target } = event;
  const hasOwnHistory = target instanceof HTMLInputElement && target.type === "text";
  if (!(ctrlKey || metaKey) || altKey || hasOwnHistory) return undefined;
  // On a keyboard without Latin letters, the physical key is used instead of its letter.
  const letter = /^[a-z]$/i.test(key) ? key.toUpperCase() : code.replace("Key", "");
  if (letter === "Z") return shiftKey ? "redo" : "undo";
  return letter === "Y" && ctrlKey ? "redo" : undefined;
}
