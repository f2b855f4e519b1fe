// Shows what a rewrite would change, to copy it or to apply it as one undoable step. It never replaces code.
import type {
  Change,
  ChangeEffect,
  Checker,
  Rewrite,
  RewriteTarget,
  Target,
  Use,
} from "../../worker/library/types.ts";
import { counted, messageOf } from "../../worker/wording/words.ts";
import { copy } from "../ui/clipboard.ts";
import { openDialog } from "../ui/dialog.ts";
import { type Child, h, symbol } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { announceApplied, textPreview } from "../work/previews.ts";
import { optionsOf } from "../work/work.ts";
import type { Workspace } from "../work/workspace.ts";
import { placeOf } from "./findings.ts";
import { TONES } from "./glance.ts";

/** The mode in which each provider holds its model to a JSON Schema. */
export const ALL_STRICT: Target[] = ["openai", "anthropic", "gemini"];

/** Changes that alter which answers are valid come first. */
const HEADINGS: [ChangeEffect, string][] = [
  ["widens", "Lets invalid answers through, so check them against the original"],
  ["re-encodes", "Changes the answer's shape, so restore each answer with the original schema"],
  ["narrows", "Rules out some valid answers"],
  ["keeps", "Keeps the same valid answers"],
];

interface RewriteRequest {
  target: RewriteTarget | Target[];
  use: Use;
  /** The provider's error, if the answer box holds one. It is cleared, since it is not about the new schema. */
  error?: string;
}

export async function previewRewrite(
  workspace: Workspace,
  checker: Checker,
  { target, use, error }: RewriteRequest,
): Promise<void> {
  const { schema, options } = workspace.work;
  const result = await checker
    .attemptRewrite(schema, target, { ...optionsOf(options), use, error })
    .catch((thrown) => ({ reason: messageOf(thrown) }));
  if (!workspace.schema.holds(schema)) return;
  if ("reason" in result) {
    openDialog("No rewrite", [h("p", {}, result.reason)]);
    return;
  }
  const title = `Rewrite for ${result.after.label}`;
  if (result.changes.length === 0) {
    openDialog(title, [
      h("p", {}, "There is nothing that a rewrite can safely change."),
      ...outcomeOf(result),
    ]);
    return;
  }
  const apply = () => {
    workspace.replace({ schema: result.text, ...(error && { answer: "" }) }, { by: "the rewrite" });
    announceApplied(workspace, "schema", counted(result.changes.length, "change"));
  };
  const isCode = workspace.schema.language !== undefined;
  const body = [
    ...outcomeOf(result),
    ...HEADINGS.flatMap(([effect, heading]) =>
      section(
        heading,
        result.changes.filter((change) => change.effect === effect),
      ),
    ),
    h("h3", {}, isCode ? "The JSON Schema to send" : "The schema afterwards"),
    isCode && h("p", {}, "Your code stays as it is. Keep checking the answers against it."),
    textPreview(result.text),
  ];
  openDialog(
    title,
    body,
    { label: "Copy", run: () => copy(result.text, "Schema") },
    ...(isCode ? [] : [{ label: "Apply", run: apply }]),
  );
}

function section(heading: string, changes: Pick<Change, "tool" | "schemaPath" | "message">[]): Child[] {
  const row = (change: (typeof changes)[number]) =>
    h("li", {}, h("code", { className: "place" }, placeOf(change)), " ", change.message);
  return changes.length === 0
    ? []
    : [h("h3", {}, heading), new PagedList("changes", changes, row, 20).element];
}

function outcomeOf({ after }: Rewrite): Child[] {
  const tone = TONES[after.outcome];
  const headline = h("p", { className: "headline" }, `Afterwards: ${after.outcome}, ${after.summary}`);
  const left = after.findings.filter(({ effect }) => effect === "refused" || effect === "doubtful");
  return [
    h(
      "div",
      { className: "status compact" },
      h("div", { className: `answer-row match ${tone}` }, symbol(tone), headline),
    ),
    after.caveat && h("p", {}, after.caveat),
    ...section("Left for you to decide", left),
  ];
}
