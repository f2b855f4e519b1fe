// A report in a few words, for the status area, the previews and the Markdown.
import type { Note, NoteKind, Report, Verdict } from "../../worker/library/types.ts";
import { GATE_LABELS, refusalOf, refusingGates } from "../../worker/wording/gates.ts";
import { counted, listed, numeral } from "../../worker/wording/words.ts";
import type { Tone } from "../ui/dom.ts";
import { partsOf } from "./parts.ts";

export interface Summary {
  tone: Tone;
  headline: string;
  detail?: string;
}

export const TONES = { info: "good", warning: "warning", error: "bad" } as const;

export function noteOf(report: Report, ...kinds: NoteKind[]): Note | undefined {
  return report.notes.find(({ kind }) => kinds.includes(kind));
}

export function summarise(report: Report): Summary {
  const summary = summariseStatus(report);
  if (!report.parts || summary.detail) return summary;
  const all = numeral(report.parts.length);
  if (noteOf(report, "several-values")) return { ...summary, detail: `The text holds ${all} values.` };
  const failing = report.parts.filter((part) => part.report.severity !== "info").length;
  if (failing === 0) return { ...summary, detail: `All ${all} parts match.` };
  return { ...summary, detail: `${numeral(failing)} of ${all} parts ${failing > 1 ? "fail" : "fails"}.` };
}

function summariseStatus(report: Report): Summary {
  const refusers = refusingGates(report).map((name) =>
    name === "mcp" ? "an MCP client" : GATE_LABELS[name],
  );
  if (report.severity === "info" && refusers.length > 0) {
    return { tone: "warning", headline: `Valid, but ${listed(refusers)} would refuse it` };
  }
  const detail = ["stopped", "too-large"].includes(report.cause)
    ? noteOf(report, "limit")?.message
    : undefined;
  return { tone: TONES[report.severity], headline: withViolations(report.headline, report), detail };
}

function withViolations(headline: string, report: Report): string {
  // Its violations are those of the record around the answer, so their count would mislead.
  if (report.cause === "answer-inside") return headline;
  const parts = partsOf(report);
  const count = parts.reduce((sum, { violations }) => sum + violations.length, 0);
  const more = parts.some(({ truncated }) => truncated) ? "more than " : "";
  return count > 0 ? `${headline}: ${more}${counted(count, "violation")}` : headline;
}

export function summariseVerdict(verdict: Verdict): Summary {
  switch (verdict.outcome) {
    case "accepted":
      return { tone: "good", headline: "accepted" };
    case "refused":
      return { tone: "bad", headline: `refused as ${verdict.code}`, detail: refusalOf(verdict) };
    case "schema-refused":
      return { tone: "bad", headline: "the schema does not compile", detail: verdict.message };
    case "none":
      return { tone: "neutral", headline: "none", detail: verdict.message };
  }
}
