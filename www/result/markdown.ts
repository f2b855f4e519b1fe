// A report as Markdown, for a bug report.
import type { Report, Span } from "../../worker/library/types.ts";
import { aboutSchemaLine, detailOfGate, GATE_LABELS, gatesOf } from "../../worker/wording/gates.ts";
import { clipped } from "../../worker/wording/words.ts";
import type { Work } from "../work/work.ts";
import { type Summary, summarise, summariseVerdict } from "./summary.ts";

/** Two of these and a list still fit in an issue tracker's comment. */
const MOST_QUOTED_CHARACTERS = 20_000;
/** A tracker would notify `@name` and link `#12` even after a backslash. Only code is left alone. */
const BECOMES_A_LINK = /@\w|#\d|\bGH-\d|:\/\/|\bwww\./i;

export function markdownOf(report: Report, { schema, answer, options }: Work): string {
  const { documents = {}, ...settings } = options;
  const quoted = (title: string, text: string) => [
    `### ${title}`,
    fenced(clipped(text, MOST_QUOTED_CHARACTERS)),
  ];
  const blocks = [
    "## Misfit report",
    statusLines(report),
    JSON.stringify(settings) !== "{}" && `Options: ${code(JSON.stringify(settings))}`,
    ...(report.parts?.flatMap((part) => [
      `### ${plain(part.label)}`,
      statusLines(part.report),
      findings(part.report),
    ]) ?? [findings(report)]),
    ...quoted("Schema", schema),
    ...Object.entries(documents).flatMap(([uri, text]) => quoted(`Document ${code(uri)}`, text)),
    ...quoted("Answer", answer),
  ];
  return `${blocks.filter(Boolean).join("\n\n")}\n`;
}

function statusLines(report: Report): string {
  const line = (label: string, { headline, detail }: Omit<Summary, "tone">) =>
    `**${label}:** ${headline}${detail ? `: ${code(detail)}` : ""}`;
  const verdict = summariseVerdict(report.verdict);
  const schemaLine = aboutSchemaLine(report);
  const estimates = gatesOf(report).map(([name, gate]) =>
    line(`${GATE_LABELS[name]} (an estimate)`, { headline: gate.outcome, detail: detailOfGate(gate) }),
  );
  return [
    line("Result", summarise(report)),
    line("Salyro-style verdict", verdict),
    ...(schemaLine ? [plain(schemaLine)] : []),
    ...estimates,
  ].join("\n\n");
}

function findings({ violations, notes, schemaIssues, uncheckedFormats }: Report): string {
  const at = (span?: Span) => (span ? ` (line ${span.line}, column ${span.column})` : "");
  const lines = [
    ...violations.map(
      ({ path, span, message, hint, unenforced }) =>
        `${code(path)}${at(span)}: ${plain([message, hint?.message, unenforced].filter(Boolean).join(" "))}`,
    ),
    ...notes.map(({ about, span, message }) => `Note on the ${about}${at(span)}: ${plain(message)}`),
    ...schemaIssues.map(
      ({ schemaPath, span, message }) => `${code(schemaPath)}${at(span)}: ${plain(message)}`,
    ),
    ...uncheckedFormats.map(
      ({ format, schemaPath }) => `Format not enforced: ${code(format)} at ${code(schemaPath)}`,
    ),
  ];
  return lines.map((line) => `- ${line}`).join("\n");
}

function plain(text: string): string {
  const inert = (word: string) =>
    BECOMES_A_LINK.test(word) ? code(word) : word.replace(/[\\`*_[\]<>&~$]/g, "\\$&");
  return oneLine(text).split(" ").map(inert).join(" ");
}

function code(text: string): string {
  const ticks = ticksAround(text, 1);
  const padding = text.includes("`") ? " " : "";
  return ticks + padding + oneLine(text) + padding + ticks;
}

function fenced(text: string): string {
  const ticks = ticksAround(text, 3);
  return `${ticks}json\n${text}\n${ticks}`;
}

function ticksAround(text: string, fewest: number): string {
  const runs: string[] = text.match(/`+/g) ?? [];
  return "`".repeat(runs.reduce((most, run) => Math.max(most, run.length + 1), fewest));
}

function oneLine(text: string): string {
  return text.replace(/[\r\n]+/g, " ").trim();
}
