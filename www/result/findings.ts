// The list: what is wrong with one part of the answer, and the choice between parts.
import type { Note, Report, SchemaIssue, Verdict, Violation } from "../../worker/library/types.ts";
import { counted, numeral } from "../../worker/wording/words.ts";
import { disclosure } from "../ui/disclosure.ts";
import { byId, type Child, fill, h, remark, symbol, type Tone } from "../ui/dom.ts";
import { PagedList } from "../ui/paged-list.ts";
import { uncheckedFormatsOf } from "./gates.ts";
import { isAboutReading } from "./reading.ts";
import { issueRow, noteRow, type RowActions, violationRow } from "./rows.ts";
import { statusRows } from "./status.ts";
import { noteOf, summarise, TONES } from "./summary.ts";

/** Notes come first, since they often explain the violations, but must not bury them. */
const NOTES_AT_FIRST = 5;
const NOTES_ABOVE_VIOLATIONS = 2;

export class Findings {
  readonly panel = byId("findings");
  readonly #actions: RowActions;
  readonly #body = h("div", {});
  #partButtons = new Map<Report, HTMLElement>();
  #verdict: Verdict | undefined;
  #language: Report["language"];
  #violations: PagedList<Violation> | undefined;

  constructor(actions: RowActions) {
    this.#actions = actions;
  }

  /** How far the user has opened the list. */
  get rowsInView(): number {
    return this.#violations?.builtCount ?? 0;
  }

  /** The frame that `showPart` fills. */
  show(report: Report, choose: (part: Report) => void, offer: Child): void {
    this.#verdict = report.verdict;
    this.#language = report.language;
    const partButton = (label: string, part: Report) => {
      const properties = {
        type: "button",
        title: summarise(part).headline,
        onclick: () => choose(part),
      } as const;
      return h("button", properties, symbol(toneOf(part)), label);
    };
    this.#partButtons = new Map(
      report.parts?.map((part) => [part.report, partButton(part.label, part.report)]),
    );
    const parts = h(
      "div",
      { className: "parts", role: "group", ariaLabel: "Parts" },
      ...this.#partButtons.values(),
    );
    fill(this.panel, offer, report.parts && parts, this.#body);
  }

  showPart(part: Report, isShown: (note: Note) => boolean, rowsInView = 0): void {
    const actions = this.#actions;
    for (const [other, button] of this.#partButtons) button.ariaPressed = String(other === part);
    const hasOwnVerdict = JSON.stringify(part.verdict) !== JSON.stringify(this.#verdict);
    const notes = part.notes.filter((note) => !isAboutReading(note) && isShown(note));
    // A missing file stands above the violations while the answer neither passes nor fails without it.
    const awaitsFiles = part.outcome === "unchecked" && part.cause !== "not-an-answer";
    const leads = ({ fatal, missingDocument }: SchemaIssue) =>
      fatal || (awaitsFiles && missingDocument !== undefined);
    const issues = (areLeading: boolean) => {
      const chosen = part.schemaIssues.filter((issue) => leads(issue) === areLeading);
      return new PagedList("rows", chosen, (issue) => issueRow(issue, actions)).element;
    };
    const firstOffer = notes.find(({ kind }) => kind === "answer-inside");
    const rowOfNote = (note: Note) =>
      noteRow(note, actions, part.tools, note === firstOffer && actions.offerWhole());
    const hasViolations = part.violations.length > 0;
    const canWait = ({ about, severity }: Note) =>
      hasViolations && about === "schema" && severity === "warning";
    const notesAtFirst = hasViolations ? NOTES_ABOVE_VIOLATIONS : NOTES_AT_FIRST;
    const leadingNotes = notes.filter((note) => !canWait(note));
    this.#violations = new PagedList("rows", part.violations, (violation) =>
      violationRow(violation, actions),
    );
    this.#violations.buildUpTo(rowsInView);
    fill(
      this.#body,
      hasOwnVerdict && h("div", { className: "status compact" }, ...statusRows(part)),
      issues(true),
      new PagedList("rows", leadingNotes, rowOfNote, notesAtFirst).element,
      this.#violations.element,
      part.truncated && remark(`Only the first ${numeral(part.violations.length)} violations are listed.`),
      part.status === "valid" && remark("No violations."),
      new PagedList("rows", notes.filter(canWait), rowOfNote, NOTES_AT_FIRST).element,
      issues(false),
      uncheckedFormats(uncheckedFormatsOf(part, this.#language)),
    );
  }

  /** Marks the violation's row as the one that was last shown. */
  point(violation: Violation): Element | undefined {
    const row = this.#violations?.rowOf(violation);
    this.panel.querySelector("[aria-current]")?.removeAttribute("aria-current");
    if (row) row.ariaCurrent = "true";
    return row;
  }
}

function toneOf(part: Report): Tone {
  // One of several values may be sound by itself, and fail only because the others are there.
  if (part.violations.length === 0 && noteOf(part, "several-values")) return "neutral";
  return part.caveat ? "warning" : TONES[part.severity];
}

function uncheckedFormats(formats: Report["uncheckedFormats"]): Child {
  if (formats.length === 0) return undefined;
  const names = [...new Set(formats.map(({ format }) => format))].join(", ");
  const row = ({ format, schemaPath }: (typeof formats)[number]) =>
    h("li", {}, `${format} at `, h("code", {}, schemaPath));
  return disclosure("remark", [`${counted(formats.length, "format")} not enforced: ${names}`], () => [
    new PagedList("formats", formats, row).element,
  ]);
}
