// The command that lists what providers make of a schema.
import type { Compatibility, ProviderReport, Target } from "../../../worker/library/types.ts";
import { printOutcome, STYLES, within } from "../compatibility.ts";
import { EXIT, type ExitCode, worse } from "../exit-code.ts";
import { printFrame } from "../frame.ts";
import { placeIn } from "../report-printer.ts";
import { readSource, type Source } from "../source.ts";
import { complain, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

/** A file that cannot be read does not keep the others from being checked. The highest code wins. */
export async function providers(job: Job): Promise<ExitCode> {
  let worst = await checkOne(job, job.schema);
  for (const file of job.files) {
    const schema = await readSource(file).catch(complain);
    if (!schema) {
      worst = EXIT.trouble;
      continue;
    }
    if (job.format === "text") stdout.line();
    worst = worse(worst, await checkOne(job, schema));
  }
  return worst;
}

async function checkOne(
  { checker, files, options, format, targets }: Job,
  schema: Source,
): Promise<ExitCode> {
  const report = await checker.checkProviders(schema.content, options);
  const named = targets.filter((target): target is Target => target !== "as-sent");
  const judged = judgedIn(report, named, targets.includes("as-sent"));
  if (format === "json") {
    const shown =
      named.length > 0
        ? Object.fromEntries(named.map((name) => [name, report.targets[name]]))
        : report.targets;
    stdout.json({ ...(files.length > 0 && { file: schema.name }), ...report, targets: shown });
  }
  if (report.problem !== undefined || !judged) {
    complain(
      `${schema.name}: ${report.problem ?? "This is not a request to a provider that Misfit has rules for."}`,
    );
    return EXIT.trouble;
  }
  if (format === "text") printReport(report, judged, schema);
  return judged.some(({ outcome }) => outcome === "refused") ? EXIT.failed : EXIT.passed;
}

/** The targets that were named. Without any, a request as it is sent, and a bare schema for all six. */
function judgedIn(
  { targets, asSent }: ProviderReport,
  named: Target[],
  wantsAsSent: boolean,
): Compatibility[] | undefined {
  const chosen = named.map((name) => targets[name]);
  if (wantsAsSent) return asSent && [asSent, ...chosen];
  if (chosen.length > 0) return chosen;
  return asSent ? [asSent] : Object.values(targets);
}

function printReport(report: ProviderReport, judged: Compatibility[], schema: Source): void {
  // Among all six, what is merely unenforced would bury what is refused.
  const isOverview = judged.length === Object.keys(report.targets).length;
  for (const { label, findings, truncated } of judged) {
    for (const finding of findings.filter(({ effect }) => !(isOverview && effect === "unenforced"))) {
      const { effect, span, tool, schemaPath, message, doubt, rule, source } = finding;
      stdout.line(
        ["bold", `${placeIn(schema, span)}: `],
        [STYLES[effect], effect],
        ` (${label}) at ${within(tool, schemaPath)}`,
      );
      stdout.line(`  ${message}`, effect === "doubtful" && doubt ? ` ${doubt}` : "");
      printFrame(stdout, schema.text, span, STYLES[effect]);
      stdout.line(["dim", `  ${rule}: ${source}`]);
      stdout.line();
    }
    if (truncated) stdout.line(["yellow", `${label} has more findings than are listed.`]);
  }
  for (const compatibility of judged)
    printOutcome(stdout, compatibility, schema.name, compatibility === report.asSent);
  if (isOverview) stdout.line(["dim", "Name a --target to list what it does not enforce."]);
  stdout.line(["dim", `Rules as of ${report.rulesDate}. No provider was called.`]);
}
