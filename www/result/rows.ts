// One row of the list for each violation, note and schema issue.
import type {
  Destination,
  DocumentSpan,
  Note,
  SchemaIssue,
  Side,
  Span,
  Violation,
} from "../../worker/library/types.ts";
import { disclosure } from "../ui/disclosure.ts";
import { button, type Child, h, symbol, type Tone, withCode } from "../ui/dom.ts";
import { TONES } from "./summary.ts";

/** The most schemas that a note offers as buttons. The menu under the schema has them all. */
const OFFERED_TOOLS = 3;

/** What a row's buttons can ask for. */
export interface RowActions {
  showViolation(violation: Violation): void;
  /** `decodedSpan` is the same place in the model's own text. */
  show(side: Side, span: Span, decodedSpan?: Span): void;
  showInDocument(place: DocumentSpan): void;
  chooseTool(name: string): void;
  repair(): void;
  rewriteFor(destination: Destination): void;
  swap(): void;
  checkAt(path: string): void;
  /** A button that overrules the offer of a field, unless the user has already chosen one. */
  offerWhole(): Child;
  supplyDocument(uri: string): void;
}

export function violationRow(violation: Violation, actions: RowActions): HTMLLIElement {
  const { path, keyword, message, hint, span, otherBranches } = violation;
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
    violation.unenforced && h("p", { className: "let-through" }, violation.unenforced),
    ...Object.values(violation.letThrough ?? {}).map((why) => h("p", { className: "let-through" }, why)),
    controls(
      span,
      button("Show in JSON", () => actions.showViolation(violation), "link"),
      ruleControl(violation, actions),
      hint?.kind === "encoded-json" && button("Decode it", actions.repair, "link"),
    ),
    otherBranches && disclosure("branches", [`Other branches (${otherBranches.length})`], branches),
  );
}

function ruleControl({ schemaSpan, inDocument, schemaPath }: Violation, actions: RowActions): HTMLElement {
  if (schemaSpan) return button("Show the rule", () => actions.show("schema", schemaSpan), "link");
  if (inDocument) return button("Show the rule", () => actions.showInDocument(inDocument), "link");
  return h("span", { className: "muted" }, `Rule: ${schemaPath}`);
}

/** `tools` are the schemas to choose from, the likeliest first. */
export function noteRow(
  note: Note,
  actions: RowActions,
  tools: string[] = [],
  alternative?: Child,
): HTMLLIElement {
  const { kind, message, about, span, decodedSpan, at, destination } = note;
  const offered = kind === "choose-tool" ? tools.slice(0, OFFERED_TOOLS) : [];
  return row(
    "note",
    TONES[note.severity],
    h("p", { className: "message" }, message),
    controls(
      span,
      at !== undefined && button(`Check ${at}`, () => actions.checkAt(at), "primary"),
      alternative,
      ...offered.map((tool) => button(`Check against ${tool}`, () => actions.chooseTool(tool))),
      span && button(`Show in ${about}`, () => actions.show(about, span, decodedSpan), "link"),
      kind === "refused-here" &&
        destination &&
        button("Rewrite the schema…", () => actions.rewriteFor(destination)),
      (kind === "no-keywords" || kind === "swapped") && button("Swap the two boxes", actions.swap, "link"),
    ),
  );
}

export function issueRow(issue: SchemaIssue, actions: RowActions): HTMLLIElement {
  const { schemaPath, message, span, fatal, missingDocument, inDocument } = issue;
  const isUnread = issue.code === "unread";
  return row(
    "issue",
    fatal ? "bad" : "warning",
    // Code that was not read has no place in the JSON Schema.
    !isUnread &&
      h("p", { className: "row-title" }, h("code", { className: "path" }, schemaPath), " ", tag("schema")),
    h("p", { className: "message" }, ...(isUnread ? withCode(message) : [message])),
    controls(
      inDocument?.span ?? span,
      inDocument
        ? button(`Show in ${inDocument.document}`, () => actions.showInDocument(inDocument), "link")
        : button("Show in schema", () => actions.show("schema", span), "link"),
      missingDocument !== undefined &&
        missingDocument !== inDocument?.document &&
        button(
          `Supply ${isUnread ? missingDocument : "the document"}`,
          () => actions.supplyDocument(missingDocument),
          "link",
        ),
    ),
  );
}

export function row(kind: string, tone: Tone, ...contents: Child[]): HTMLLIElement {
  return h("li", { className: `row ${kind}` }, symbol(tone), h("div", {}, ...contents));
}

export function tag(name: string): HTMLElement {
  return h("span", { className: "tag" }, name);
}

export function controls(span: Span | undefined, ...buttons: Child[]): HTMLElement {
  const place = span && h("span", { className: "place" }, `line ${span.line}, column ${span.column}`);
  return h("p", { className: "row-controls" }, ...buttons, place);
}
