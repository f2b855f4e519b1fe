// The commands that print a mended answer. It alone goes to standard output, so that it can be piped.
import type { Filled, Repair } from "../../../worker/library/types.ts";
import { EXIT, type ExitCode, exitCodeOf } from "../exit-code.ts";
import { placeIn, ReportPrinter } from "../report-printer.ts";
import { readSource, type Source } from "../source.ts";
import { complain, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

export const repair = (job: Job) => mend(job, "repair", "repaired");
export const normalize = (job: Job) => mend(job, "fillDefaults", "normalized");

async function mend(job: Job, call: "repair" | "fillDefaults", participle: string): Promise<ExitCode> {
  const { checker, schema, files, options, format } = job;
  const answer = await readSource(files[0] as string);
  const result: Repair | Filled | null = await checker[call](schema.content, answer.content, options);
  if (format === "json") stdout.json(result);
  if (!result) return sayWhyNot(job, answer, participle);
  if (format === "text") {
    stdout.lines(result.text);
    printChanges(result, answer);
    const mended = { name: `<${participle}>`, text: result.text, content: result.text };
    new ReportPrinter(stderr, schema).report(result.report, mended);
  }
  return exitCodeOf(result.report.outcome);
}

function printChanges(result: Repair | Filled, answer: Source): void {
  for (const { span, message } of result.edits) stderr.line(["bold", `${placeIn(answer, span)}: `], message);
  if (result.edits.length === 0) stderr.line(["bold", `${answer.name}: `], "Nothing was changed.");
  for (const { path, message } of result.warnings ?? []) {
    stderr.line(["yellow", "warning"], path && ` at ${path}`, `: ${message}`);
  }
  stderr.line();
}

async function sayWhyNot(
  { checker, schema, options }: Job,
  answer: Source,
  participle: string,
): Promise<ExitCode> {
  const report = await checker.check(schema.content, answer.content, options);
  new ReportPrinter(stderr, schema).report(report, answer);
  complain(`${answer.name} cannot be ${participle}. That takes a usable schema and one whole JSON value.`);
  const code = exitCodeOf(report.outcome);
  return code === EXIT.passed ? EXIT.trouble : code;
}
