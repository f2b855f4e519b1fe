// A sentence more for a line of the status area that would otherwise look better than it is.
import type { Report } from "../../worker/library/types.ts";
import { aboutSchemaLine, refusingGates } from "../../worker/wording/gates.ts";
import { counted } from "../../worker/wording/words.ts";
import { partsOf } from "./parts.ts";

const IGNORED_RULES = ["misspelt-keyword", "ignored-keyword"];

const CAVEATS: Partial<Record<Report["cause"], string>> = {
  "cut-off": "A gate sees only the JSON, so it cannot tell that the answer was cut off.",
  refusal: "A gate sees only the JSON, and not how the response ended.",
  failed: "A gate sees only the JSON, and not how the response ended.",
  violation: "A gate would let it through. The note below says why.",
};

/** The answer matches, but the schema asks for less than its author seems to think. */
export function caveatOfMatch(report: Report): string | undefined {
  if (report.status !== "valid") return undefined;
  const issues = partsOf(report).flatMap((part) => part.schemaIssues);
  return issues.find(({ code }) => IGNORED_RULES.includes(code))?.message ?? aboutFormats(report);
}

function aboutFormats(report: Report): string | undefined {
  const notes = partsOf(report).flatMap((part) => part.notes);
  const count = notes.filter(({ kind }) => kind === "format-mismatch").length;
  // The headline already says that all is not well.
  if (count === 0 || refusingGates(report).length > 0) return undefined;
  return `But ${counted(count, "value")} ${count === 1 ? "lacks its" : "lack their"} format, which some code checks.`;
}

/** The verdict seems to contradict the line above it. */
export function caveatOfVerdict(report: Report): string | undefined {
  if (report.verdict.outcome === "schema-refused") return aboutSchemaLine(report);
  if (report.verdict.outcome !== "accepted" || report.severity === "info") return undefined;
  return (
    CAVEATS[report.cause] ?? "A gate would let it through, which does not show that the answer is right."
  );
}
