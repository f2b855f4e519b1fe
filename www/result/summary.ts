// A report in a few words, for the status area, the previews and the Markdown.
import { partsOf } from "../../worker/ts/parts.ts";
import type { Note, NoteKind, Report, Verdict } from "../../worker/ts/types.ts";
import type { Tone } from "../ui/dom.ts";
import { counted, numeral } from "../ui/words.ts";

export interface Summary {
  tone: Tone;
  headline: string;
  detail?: string;
}

export function noteOf(report: Report, ...kinds: NoteKind[]): Note | undefined {
  return report.notes.find(({ kind }) => kinds.includes(kind));
}

export function summarise(report: Report): Summary {
  const summary = summariseStatus(report);
  const failing = report.parts?.filter((part) => part.report.status !== "valid").length;
  if (!report.parts || summary.detail) return summary;
  const all = numeral(report.parts.length);
  if (noteOf(report, "several-values")) return { ...summary, detail: `The text holds ${all} values.` };
  const detail = failing
    ? `${numeral(failing)} of ${all} parts ${failing > 1 ? "fail" : "fails"}.`
    : undefined;
  return { ...summary, detail: detail ?? `All ${all} parts match.` };
}

function summariseStatus(report: Report): Summary {
  const cause = noteOf(report, "limit")?.message;
  switch (report.status) {
    case "stopped":
      return { tone: "warning", headline: "Check stopped", detail: cause };
    case "too-large":
      return { tone: "warning", headline: "Too large to check", detail: cause };
    case "bad-schema":
      return { tone: "bad", headline: "The schema cannot be used" };
    case "valid":
      return { tone: "good", headline: "Matches the schema" };
    case "invalid":
      return { tone: "bad", headline: withViolations(endingOf(report) ?? "Does not match", report) };
    case "not-json":
      return { tone: "bad", headline: withViolations(endingOf(report) ?? "Not JSON as sent", report) };
    case "undecided":
      return { tone: "warning", headline: endingOf(report) ?? `Undecided: ${whyUndecided(report)}` };
  }
}

function endingOf(report: Report): string | undefined {
  if (noteOf(report, "cut-off")) return "Cut off";
  if (noteOf(report, "refusal")) return "Refused by the model";
  if (noteOf(report, "failed")) return "The provider reports a failure";
  return undefined;
}

function whyUndecided(report: Report): string {
  if (noteOf(report, "choose-tool")) return "choose a schema";
  if (noteOf(report, "unknown-tool")) return "the tool is not defined";
  if (noteOf(report, "no-keywords")) return "the schema asks for nothing";
  return "not everything was checked";
}

function withViolations(headline: string, report: Report): string {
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
      return {
        tone: "bad",
        headline: `refused as ${verdict.code}`,
        detail:
          verdict.keyword === "json"
            ? verdict.message
            : `${verdict.instancePath || "(root)"} ${verdict.message}`,
      };
    case "schema-refused":
      return { tone: "bad", headline: "the schema does not compile", detail: verdict.message };
    case "none":
      return { tone: "neutral", headline: "none", detail: verdict.message };
  }
}
