// One row of the list for each violation, note and schema issue.
import type { Note, SchemaIssue, Span, Violation } from "../../worker/ts/types.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h, symbol, type Tone } from "../ui/dom.ts";
import type { Side } from "../work/workspace.ts";
import { TONES } from "./summary.ts";

/** What a row's buttons can ask for. */
export interface RowActions {
  showViolation(violation: Violation): void;
  show(side: Side, span: Span): void;
  repair(): void;
  swap(): void;
  checkAt(path: string): void;
  supplyDocument(uri: string): void;
}

export function violationRow(violation: Violation, actions: RowActions): HTMLLIElement {
  const { path, keyword, message, hint, span, schemaSpan, schemaPath, otherBranches } = violation;
  const branches = () =>
    (otherBranches ?? []).flatMap(({ label, violations }) => [
      h("p", { className: "branch-label" }, label),
      h("ul", { className: "rows" }, ...violations.map((other) => violationRow(other, actions))),
    ]);
  return row(
    "violation",
    "bad",
    h("p", { className: "row-title" }, h("code", { className: "path" }, path), " ", tag(keyword)),
    h("p", { className: "message" }, message),
    hint && h("p", { className: "hint" }, hint.message),
    controls(
      span,
      button("Show in JSON", () => actions.showViolation(violation), "link"),
      schemaSpan
        ? button("Show the rule", () => actions.show("schema", schemaSpan), "link")
        : h("span", { className: "muted" }, `Rule: ${schemaPath}`),
      hint?.kind === "encoded-json" && button("Decode it", actions.repair, "link"),
    ),
    otherBranches && disclosure("branches", [`Other branches (${otherBranches.length})`], branches),
  );
}

export function noteRow(note: Note, actions: RowActions): HTMLLIElement {
  const { kind, message, about, span, at } = note;
  return row(
    "note",
    TONES[note.severity],
    h("p", { className: "message" }, message),
    controls(
      span,
      at !== undefined && button(`Check ${at}`, () => actions.checkAt(at)),
      span && button(`Show in ${about}`, () => actions.show(about, span), "link"),
      (kind === "no-keywords" || kind === "swapped") && button("Swap the two boxes", actions.swap, "link"),
    ),
  );
}

export function issueRow(issue: SchemaIssue, actions: RowActions): HTMLLIElement {
  const { schemaPath, message, span, fatal, missingDocument } = issue;
  return row(
    "issue",
    fatal ? "bad" : "warning",
    h("p", { className: "row-title" }, h("code", { className: "path" }, schemaPath), " ", tag("schema")),
    h("p", { className: "message" }, message),
    controls(
      span,
      button("Show in schema", () => actions.show("schema", span), "link"),
      missingDocument !== undefined &&
        button("Supply the document", () => actions.supplyDocument(missingDocument), "link"),
    ),
  );
}

function row(kind: string, tone: Tone, ...contents: Child[]): HTMLLIElement {
  return h("li", { className: `row ${kind}` }, symbol(tone), h("div", {}, ...contents));
}

function tag(name: string): HTMLElement {
  return h("span", { className: "tag" }, name);
}

function controls(span: Span | undefined, ...buttons: Child[]): HTMLElement {
  const place = span && h("span", { className: "place" }, `line ${span.line}, column ${span.column}`);
  return h("p", { className: "row-controls" }, ...buttons, place);
}
