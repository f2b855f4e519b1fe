// What the previews of a repair and of a rewrite share.
import type { Side } from "../../worker/library/types.ts";
import { clipped } from "../../worker/wording/words.ts";
import { button, h } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import type { Workspace } from "./workspace.ts";

const MOST_PREVIEWED_CHARACTERS = 20_000;

export function textPreview(text: string): HTMLElement {
  return h("pre", {}, clipped(text, MOST_PREVIEWED_CHARACTERS));
}

/** Goes to the box whose text was just replaced, and offers to take that back. */
export function announceApplied(workspace: Workspace, side: Side, what: string): void {
  const undo = () => {
    workspace.undo(side);
    workspace[side].focus();
  };
  workspace[side].focus();
  notify(`Applied ${what}.`, button("Undo", undo, "link"));
}
