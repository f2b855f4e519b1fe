// Prints reports for people: what was noticed, each violation, and last the status and the verdict.
import type { Note, Report, SchemaIssue, Span, Status, Verdict, Violation } from "../../worker/ts/types.ts";
import { printFrame } from "./frame.ts";
import type { Source } from "./source.ts";
import type { Output, Piece, Style } from "./terminal.ts";
import { counted } from "./words.ts";

const STATUSES: Record<Status, [Style, string]> = {
  valid: ["green", "valid"],
  invalid: ["red", "invalid"],
  "not-json": ["red", "not JSON"],
  undecided: ["yellow", "undecided"],
  "bad-schema": ["yellow", "not checked, because the schema cannot be used"],
  "too-large": ["yellow", "past a limit"],
  stopped: ["yellow", "stopped"],
};

export const placeIn = ({ name }: Source, span?: Span) =>
  span ? `${name}:${span.line}:${span.column}` : name;

export class ReportPrinter {
  readonly #out: Output;
  readonly #schema: Source;
  /** Every part and every answer repeats what is said of the schema. It is printed once. */
  readonly #said = new Set<string>();
  #needsGap = false;

  constructor(out: Output, schema: Source) {
    this.#out = out;
    this.#schema = schema;
  }

  report(whole: Report, answer: Source): void {
    for (const { label, report } of whole.parts ?? [{ label: undefined, report: whole }]) {
      this.remarks(report, answer);
      for (const violation of report.violations) this.#violation(violation, answer);
      this.#outcome(report, label ? `${answer.name}, ${label}` : answer.name);
    }
  }

  remarks(
    { schemaIssues, notes }: { schemaIssues: SchemaIssue[]; notes: Note[] },
    answer = this.#schema,
  ): void {
    for (const { fatal, message, span, missingDocument } of schemaIssues) {
      const advice = missingDocument ? ` Use --document ${missingDocument}=FILE.` : "";
      this.#remark(
        this.#schema,
        span,
        fatal ? ["red", "schema error"] : ["yellow", "schema warning"],
        message + advice,
      );
    }
    for (const { kind, about, message, span } of notes) {
      const source = about === "schema" ? this.#schema : answer;
      const isFault = kind === "syntax" || kind === "cut-off";
      const advice = kind === "choose-tool" ? " Use --tool NAME." : "";
      const hasFrame = !kind.startsWith("unwrapped");
      this.#remark(source, span, isFault ? ["red", kind] : ["cyan", "note"], message + advice, hasFrame);
    }
  }

  /** A blank line, if anything stands above. */
  gap(): void {
    if (this.#needsGap) this.#out.line();
    this.#needsGap = true;
  }

  #remark(source: Source, span: Span | undefined, label: [Style, string], message: string, hasFrame = true) {
    const place = placeIn(source, span);
    if (!this.#isNew(place + message)) return;
    this.gap();
    this.#out.line(["bold", `${place}: `], label, ": ", message);
    if (span && hasFrame) printFrame(this.#out, source.text, span, label[0]);
  }

  #violation(
    { path, keyword, message, span, schemaSpan, schemaPath, hint, otherBranches }: Violation,
    answer: Source,
  ) {
    this.gap();
    this.#out.line(["bold", `${placeIn(answer, span)}: `], ["red", path], ": ", message);
    printFrame(this.#out, answer.text, span, "red");
    if (hint) this.#detail(["cyan", "hint: "], hint.message);
    for (const { label, violations } of otherBranches ?? []) {
      for (const other of violations)
        this.#detail(["dim", `or, as ${label}: `], `${other.path}: ${other.message}`);
    }
    this.#detail([
      "dim",
      `rule: ${keyword}, at ${schemaSpan ? placeIn(this.#schema, schemaSpan) : schemaPath}`,
    ]);
  }

  #detail(...pieces: Piece[]): void {
    this.#out.line("      ", ...pieces);
  }

  #outcome({ status, violations, truncated, verdict, uncheckedFormats }: Report, subject: string): void {
    const formats = [...new Set(uncheckedFormats.map(({ format }) => format))].join(", ");
    if (formats)
      this.#remark(
        this.#schema,
        undefined,
        ["cyan", "note"],
        `Formats not checked (see --formats): ${formats}.`,
      );
    const count = counted(violations.length, "violation");
    const tally = truncated
      ? `, more than ${count} (see --max-errors)`
      : violations.length > 0
        ? `, ${count}`
        : "";
    this.gap();
    this.#out.line(["bold", `${subject}: `], STATUSES[status], tally);
    this.#out.line(["bold", "Ajv's verdict: "], ...describeVerdict(verdict));
  }

  #isNew(remark: string): boolean {
    return this.#said.size < this.#said.add(remark).size;
  }
}

function describeVerdict(verdict: Verdict): Piece[] {
  switch (verdict.outcome) {
    case "accepted":
      return [["green", "accepted"]];
    case "refused": {
      const place = verdict.instancePath && ` at ${verdict.instancePath}`;
      return [["red", "refused"], ` (${verdict.code})${place}: ${verdict.message}`];
    }
    case "schema-refused":
      return [["yellow", "schema refused"], `: ${verdict.message}`];
    case "none":
      return [["yellow", "none"], `: ${verdict.message}`];
  }
}
