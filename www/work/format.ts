// The Format button of each box.
import type { Checker } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { carry } from "../editor/carry.ts";
import type { Editor } from "../editor/editor.ts";
import { byId } from "../ui/dom.ts";
import { notify } from "../ui/notice.ts";
import { SIDES } from "./work.ts";
import type { Workspace } from "./workspace.ts";

/** The checker should be its own, so that formatting does not wait behind a slow check. */
export function connectFormat(workspace: Workspace, checker: Checker): void {
  for (const side of SIDES) byId(`${side}-format`).onclick = () => format(workspace[side], checker);
}

async function format(editor: Editor, checker: Checker): Promise<void> {
  const { text } = editor;
  let indented: string;
  try {
    indented = await checker.indent(text);
  } catch (error) {
    return notify(`The text could not be formatted. ${messageOf(error)}`);
  }
  if (!editor.holds(text)) return;
  if (indented === text) {
    return notify("Nothing to format. Format indents JSON that starts a line, and leaves other text alone.");
  }
  // Just after a paste the caret is at the end, but one reads from the top.
  const { start } = editor.selection;
  const [caret] = start < text.length ? carry([{ start, end: start }], text, indented) : [];
  editor.focus();
  editor.reformat(indented, caret?.start ?? 0);
}
