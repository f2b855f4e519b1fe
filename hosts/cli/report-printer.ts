// Prints reports for people: what was noticed, each violation, and last the status and the verdict.
import type { DocumentSpan, Note, Report, SchemaIssue, Span, Violation } from "../../worker/library/types.ts";
import { aboutSchemaLine, GATE_LABELS, gatesOf } from "../../worker/wording/gates.ts";
import { printFrame } from "./frame.ts";
import { describeGate, describeStatus, describeVerdict } from "./outcome.ts";
import type { Source } from "./source.ts";
import type { Output, Piece, Style } from "./terminal.ts";

/** What to do about a note, here on the command line. */
const ADVICE: Record<string, string> = {
  "choose-tool": " Use --tool NAME.",
  "several-values": " For JSON Lines, use misfit batch.",
};

const NOTE_COLOURS = { info: "cyan", warning: "yellow", error: "red" } as const;

/** As a shell needs it written, since a path starts with "$". */
export const atFlag = (path: string) => `--at '${path.replaceAll("'", "'\\''")}'`;

interface Remark {
  source: Source;
  span?: Span;
  label: [Style, string];
  message: string;
}

export const placeIn = ({ name }: Source, span?: Span) =>
  span ? `${name}:${span.line}:${span.column}` : name;

export class ReportPrinter {
  readonly #out: Output;
  readonly #schema: Source;
  /** Parts and answers repeat each other's remarks. Each is printed once. */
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
      this.#uncheckedFormats(report);
      this.gap();
      this.#out.line(["bold", `${answer.name}${label ? `, ${label}` : ""}: `], ...describeStatus(report));
      this.#out.line(["bold", "Ajv's verdict: "], ...describeVerdict(report.verdict));
      const schemaLine = aboutSchemaLine(report);
      if (schemaLine) this.#out.line("      ", schemaLine);
      this.#estimates(report, answer);
    }
  }

  remarks(found: { schemaIssues: SchemaIssue[]; notes: Note[] }, answer = this.#schema): void {
    for (const { fatal, message, span, missingDocument, inDocument } of found.schemaIssues) {
      const isMissing = missingDocument !== undefined && missingDocument !== inDocument?.document;
      this.#remark({
        ...this.#rulePlace(span, inDocument),
        label: fatal ? ["red", "schema error"] : ["yellow", "schema warning"],
        message: isMissing ? `${message} Use --document ${missingDocument}=FILE.` : message,
      });
    }
    for (const { kind, severity, about, message, span, at } of found.notes) {
      const isGeneral = severity === "info" || kind === "several-values";
      const advice = at ? ` To check that, add ${atFlag(at)}.` : (ADVICE[kind] ?? "");
      this.#remark({
        source: about === "schema" ? this.#schema : answer,
        span: isGeneral ? undefined : span,
        label: [NOTE_COLOURS[severity], severity === "error" ? kind : "note"],
        message: message + advice,
      });
    }
  }

  /** A blank line, if anything stands above. */
  gap(): void {
    if (this.#needsGap) this.#out.line();
    this.#needsGap = true;
  }

  #rulePlace(
    inSchema: Span | undefined,
    inDocument: DocumentSpan | undefined,
  ): { source: Source; span?: Span } {
    const source = inDocument && this.#schema.documents?.get(inDocument.document);
    return source ? { source, span: inDocument.span } : { source: this.#schema, span: inSchema };
  }

  #remark({ source, span, label, message }: Remark): void {
    const place = placeIn(source, span);
    if (this.#said.has(place + message)) return;
    this.#said.add(place + message);
    this.gap();
    this.#out.line(["bold", `${place}: `], label, ": ", message);
    if (span) printFrame(this.#out, source.text, span, label[0]);
  }

  #violation(violation: Violation, answer: Source): void {
    const { path, keyword, message, span, schemaSpan, schemaPath, hint, otherBranches = [] } = violation;
    const detail = (...pieces: Piece[]) => this.#out.line("      ", ...pieces);
    this.gap();
    this.#out.line(["bold", `${placeIn(answer, span)}: `], ["red", path], ": ", message);
    printFrame(this.#out, answer.text, span, "red");
    if (hint) detail(["cyan", "hint: "], hint.message);
    if (violation.unenforced) detail(["cyan", "not enforced: "], violation.unenforced);
    for (const why of Object.values(violation.letThrough ?? {})) detail(["cyan", "let through: "], why);
    const rule = this.#rulePlace(schemaSpan, violation.inDocument);
    detail(["dim", `rule: ${keyword}, at ${rule.span ? placeIn(rule.source, rule.span) : schemaPath}`]);
    for (const { label, violations } of otherBranches) {
      for (const other of violations) detail(["dim", `also fails ${label}: ${other.path}: ${other.message}`]);
    }
  }

  #estimates(report: Report, answer: Source): void {
    for (const [name, gate] of gatesOf(report)) {
      this.#out.line(["bold", `${GATE_LABELS[name]} (an estimate): `], ...describeGate(gate));
      const span = gate.outcome === "refused" ? gate.span : undefined;
      if (span && report.violations.length === 0) printFrame(this.#out, answer.text, span, "red");
    }
  }

  #uncheckedFormats({ uncheckedFormats }: Report): void {
    const formats = [...new Set(uncheckedFormats.map(({ format }) => format))].join(", ");
    const message = `These formats are not enforced: ${formats}. Use --formats for the standard ones.`;
    if (formats) this.#remark({ source: this.#schema, label: ["cyan", "note"], message });
  }
}
