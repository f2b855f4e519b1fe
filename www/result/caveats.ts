// A sentence more for a line of the status area that would otherwise look better than it is.
import type { Report } from "../../worker/library/types.ts";
import { GATE_LABELS, refusingGates } from "../../worker/wording/gates.ts";
import { counted, listed } from "../../worker/wording/words.ts";
import { partsOf } from "./parts.ts";
import { refusalOf } from "./summary.ts";

const IGNORED_RULES = ["misspelt-keyword", "ignored-keyword"];

const WHY_AJV_ACCEPTS: Partial<Record<Report["cause"], string>> = {
  "cut-off": "Ajv sees only the JSON, so it cannot tell that the answer was cut off.",
  refusal: "Ajv sees only the JSON, and not how the response ended.",
  failed: "Ajv sees only the JSON, and not how the response ended.",
  violation: "Ajv would let it through. The note below says why.",
};

/** The answer passes, but the schema asks for less than its author may think, or another library would refuse it. */
export function caveatOfPass(report: Report): string | undefined {
  if (report.outcome !== "passed") return undefined;
  const notes = partsOf(report).flatMap((part) => part.notes);
  const issues = partsOf(report).flatMap((part) => part.schemaIssues);
  const refusers = refusingGates(report).map((name) => GATE_LABELS[name]);
  const formats = notes.filter(({ kind }) => kind === "format-mismatch").length;
  const lack = formats === 1 ? "lacks its" : "lack their";
  const caveats = [
    refusers.length > 0
      ? `But ${listed(refusers)} would refuse it.`
      : formats > 0 && `But ${counted(formats, "value")} ${lack} format, which some code checks.`,
    notes.find(({ kind }) => kind === "clients-differ")?.message,
    notes.find(({ kind }) => kind === "little-described")?.message,
    issues.find(({ code }) => IGNORED_RULES.includes(code))?.message,
  ];
  return caveats.filter(Boolean).join(" ") || undefined;
}

/** Ajv's verdict seems to contradict the line above it. */
export function caveatOfVerdict(report: Report): string | undefined {
  if (report.verdict.outcome === "schema-refused") return aboutSchemaLine(report);
  if (report.verdict.outcome !== "accepted" || report.outcome === "passed") return undefined;
  return (
    WHY_AJV_ACCEPTS[report.cause] ?? "Ajv would let it through, which does not show that the answer is right."
  );
}

/** Where Ajv refuses the `$schema` line: whether that is all, and what it would answer without it. */
function aboutSchemaLine({ verdictWithoutSchemaLine: verdict }: Report): string | undefined {
  const onlyCause = 'The "$schema" line is the only cause. Without it, Ajv would';
  switch (verdict?.outcome) {
    case undefined:
      return undefined;
    case "accepted":
      return `${onlyCause} accept the answer.`;
    case "refused":
      return `${onlyCause} refuse the answer: ${refusalOf(verdict)}`;
    case "schema-refused":
      return `The "$schema" line is not the only cause. Without it: ${verdict.message}`;
    case "none":
      return `Without the "$schema" line there would be no verdict. ${verdict.message}`;
  }
}
