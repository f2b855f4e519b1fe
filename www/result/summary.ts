// A report in a few words, for the status area and the previews.
import type { Note, NoteKind, Report, Verdict } from "../../worker/library/types.ts";
import { counted, numeral } from "../../worker/wording/words.ts";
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
  if (report.outcome === "passed") return { ...summary, detail: `All ${all} parts pass.` };
  const count = report.parts.filter((part) => part.report.outcome === report.outcome).length;
  const fails = count > 1 ? "fail" : "fails";
  const verb = report.outcome === "failed" ? fails : "could not be checked";
  return { ...summary, detail: `${numeral(count)} of ${all} parts ${verb}.` };
}

function summariseStatus(report: Report): Summary {
  const detail = ["stopped", "too-large"].includes(report.cause)
    ? noteOf(report, "limit")?.message
    : undefined;
  return { tone: TONES[report.severity], headline: withViolations(report.headline, report), detail };
}

function withViolations(headline: string, report: Report): string {
  // The violations then belong to the record around the answer, so their count would mislead.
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

/** Ajv's error, after its place in the answer. Text that is not JSON has no such place. */
function refusalOf({ keyword, instancePath, message }: Verdict & { outcome: "refused" }): string {
  return keyword === "json" ? message : `${instancePath || "(root)"} ${message}`;
}
