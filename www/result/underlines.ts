import type { Report, Side, Span } from "../../worker/library/types.ts";
import { GATE_LABELS, gatesOf } from "../../worker/wording/gates.ts";
import type { Mark } from "../editor/marks.ts";
import { partsOf } from "./parts.ts";
import { isAboutReading } from "./reading.ts";
import { noteOf } from "./summary.ts";

/** What to underline in one editor, for all parts at once. */
export function underlinesOf(report: Report, side: Side): Mark[] {
  const ownMarks = (part: Report) =>
    side === "answer" ? [...part.violations, ...gateMarks(part, "span")] : issueMarks(part);
  const marks = partsOf(report).flatMap((part) => [...ownMarks(part), ...noteMarks(part, side)]);
  // Parts that share a schema repeat its issues.
  return [...new Map(marks.map((mark) => [`${mark.span.start} ${mark.message}`, mark])).values()];
}

/** What to underline in `Report.decoded`. */
export function decodedUnderlinesOf(report: Report): Mark[] {
  const { violations, notes } = report;
  const warned = notes
    .filter((note) => !isAboutReading(note))
    .map((note) => ({ ...note, isWarning: note.severity !== "error" }));
  const marks = [...violations, ...warned].flatMap(({ decodedSpan: span, ...mark }) =>
    span ? [{ ...mark, span }] : [],
  );
  return [...marks, ...gateMarks(report, "decodedSpan")];
}

/** Where Pydantic, Zod or an MCP client refuses a value that has no violation. */
function gateMarks(part: Report, where: "span" | "decodedSpan"): Mark[] {
  return gatesOf(part).flatMap(([name, gate]) => {
    if (gate.outcome !== "refused") return [];
    const span = gate[where];
    if (!span) return [];
    // For an unwanted key, Ajv points at the whole object and our violation at the key. One mark is enough.
    const isWithin = (inner?: Span) =>
      inner !== undefined && span.start <= inner.start && inner.end <= span.end;
    if (part.violations.some((violation) => isWithin(violation[where]))) return [];
    return [{ span, message: `${GATE_LABELS[name]} would refuse this: ${gate.message}`, isWarning: true }];
  });
}

/** An issue that is wholly in another document has only an empty span here. */
function issueMarks({ schemaIssues }: Report): Mark[] {
  return schemaIssues
    .filter(({ inDocument, span }) => !inDocument || span.start < span.end)
    .map((issue) => ({ ...issue, isWarning: !issue.fatal }));
}

function noteMarks(part: Report, side: Side): Mark[] {
  // In a paste of several values, each reports the others as stray text. That would underline everything.
  const isAmongOthers = noteOf(part, "several-values") !== undefined;
  return part.notes.flatMap((note) => {
    const { span, message, about, kind } = note;
    if (!span || about !== side || isAboutReading(note)) return [];
    if (isAmongOthers && (kind === "syntax" || kind === "several-values")) return [];
    return [{ span, message, isWarning: note.severity !== "error" }];
  });
}
