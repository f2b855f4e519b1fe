// Shows what a repair or the defaults would change, and applies it as one undoable step.
import type { Edit, Filled, Repair } from "../../worker/library/types.ts";
import { counted } from "../../worker/wording/words.ts";
import { openDialog } from "../ui/dialog.ts";
import { h } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { announceApplied, textPreview } from "../work/previews.ts";
import type { Workspace } from "../work/workspace.ts";
import { statusRows } from "./status.ts";

interface Preview {
  title: string;
  change: Repair & Partial<Filled>;
  whenUnchanged: string;
  /** The JSON was found inside something else. */
  isUnwrapped: boolean;
}

export function previewChange(
  workspace: Workspace,
  { title, change, whenUnchanged, isUnwrapped }: Preview,
): void {
  const { text, edits, report, warnings = [] } = change;
  const leftOut = new PagedList("edits", warnings, ({ path, message }) =>
    h("li", {}, h("code", { className: "place" }, path || "(root)"), message),
  );
  const warned = warnings.length > 0 ? [h("h3", {}, "Left out"), leftOut.element] : [];
  if (edits.length === 0) {
    openDialog(title, [h("p", {}, whenUnchanged), ...warned]);
    return;
  }
  const editRow = ({ span, message }: Edit) =>
    h("li", {}, h("span", { className: "place" }, `line ${span.line}`), message);
  const apply = () => {
    workspace.replace({ answer: text }, { by: title });
    announceApplied(workspace, "answer", counted(edits.length, "edit"));
  };
  const body = [
    h("h3", {}, counted(edits.length, "edit")),
    new PagedList("edits", edits, editRow, 20).element,
    ...warned,
    h("h3", {}, "The answer afterwards"),
    isUnwrapped &&
      h(
        "p",
        {},
        "Only the model's JSON is kept. Any API wrapper or text around it goes; undo brings it back.",
      ),
    textPreview(text),
    h("div", { className: "status compact" }, ...statusRows(report)),
  ];
  openDialog(title, body, { label: "Apply", run: apply });
}
