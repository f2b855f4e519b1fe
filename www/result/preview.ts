// Shows what a repair or the defaults would change, and applies it as one undoable step.
import type { Edit, Filled, Repair, Report } from "../../worker/library/types.ts";
import { counted } from "../../worker/wording/words.ts";
import { openDialog } from "../ui/dialog.ts";
import { h, symbol } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { announceApplied, textPreview } from "../work/previews.ts";
import type { Settings } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { WHOLE_VALUE } from "./field-choice.ts";
import { statusRows } from "./status.ts";

const DROPS_WORDS =
  "Some of the words that are removed may change what the answer means. Read them before you apply this.";

/** What Apply puts into the workspace. */
interface State {
  answer: string;
  options: Settings;
}

/** The new text is the bare answer. It is in no field any more, and no call around it names its tool. */
export function stateAfter({ text, report }: Repair, options: Settings): State {
  const at = options.at === WHOLE_VALUE ? WHOLE_VALUE : undefined;
  return { answer: text, options: { ...options, at, tool: report.tool ?? options.tool } };
}

interface Preview {
  title: string;
  change: Repair & Partial<Filled>;
  after: State;
  /** The check of `after`. */
  report: Report;
  whenUnchanged: string;
  /** The JSON was found inside something else. */
  isUnwrapped: boolean;
}

export function previewChange(
  workspace: Workspace,
  { title, change, after, report, whenUnchanged, isUnwrapped }: Preview,
): void {
  const { edits, warnings = [] } = change;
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
    workspace.replace(after, { by: title });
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
    textPreview(after.answer),
    change.report.cause === "dropped-words" &&
      h("p", { className: "caution warning" }, symbol("warning"), DROPS_WORDS),
    h("div", { className: "status compact" }, ...statusRows(report)),
  ];
  openDialog(title, body, { label: "Apply", run: apply });
}
