import type { Options, Outcome, Report } from "../../../worker/library/types.ts";
import { EXIT, type ExitCode, exitCodeOf, worse } from "../exit-code.ts";
import { ReportPrinter } from "../report-printer.ts";
import { readSource } from "../source.ts";
import { complain, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

/** A file that cannot be read does not keep the others from being checked. The highest code wins. */
export async function check({ checker, schema, files, options, format }: Job): Promise<ExitCode> {
  const printer = new ReportPrinter(stdout, schema);
  let worst: ExitCode = EXIT.passed;
  for (const file of files) {
    const answer = await readSource(file).catch(complain);
    if (!answer) {
      worst = EXIT.trouble;
      continue;
    }
    const report = await checker.check(schema.content, answer.content, options);
    worst = worse(worst, exitCodeOf(outcomeOf(report, options)));
    if (format === "json") stdout.json(files.length > 1 ? { file, ...report } : report);
    else printer.report(report, answer);
  }
  return worst;
}

/** With --gate, that gate decides. A check that was stopped has no estimate. */
function outcomeOf(report: Report, { gates: [gate] = [] }: Options): Outcome {
  return gate ? (report.outcomeByGate?.[gate] ?? "unchecked") : report.outcome;
}
