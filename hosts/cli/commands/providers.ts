// The commands that need no answer: what providers make of a schema, and its rewrite for one of them.
import type {
  Acceptance,
  Compatibility,
  Effect,
  ProviderReport,
  Target,
} from "../../../worker/library/types.ts";
import { EXIT, type ExitCode } from "../exit-code.ts";
import { printFrame } from "../frame.ts";
import { placeIn } from "../report-printer.ts";
import { readSource, type Source } from "../source.ts";
import { complain, type Output, type Style, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

const STYLES: Record<Acceptance | Effect, Style> = {
  accepted: "green",
  refused: "red",
  doubtful: "yellow",
  degraded: "yellow",
  unenforced: "cyan",
};

/** A file that cannot be read does not keep the others from being checked. The highest code wins. */
export async function providers(job: Job): Promise<ExitCode> {
  let worst = await checkOne(job, job.schema);
  for (const file of job.files) {
    const schema = await readSource(file).catch(complain);
    if (schema && job.format === "text") stdout.line();
    const code = schema ? await checkOne(job, schema) : EXIT.trouble;
    if (code > worst) worst = code;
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

function printOutcome(
  out: Output,
  { label, outcome, summary, caveat }: Compatibility,
  name: string,
  isAsSent: boolean,
): void {
  out.line(
    ["bold", `${name}, ${isAsSent ? `as sent (${label})` : label}: `],
    [STYLES[outcome], outcome],
    `, ${summary}`,
  );
  if (caveat) out.line(["yellow", caveat]);
}

const within = (tool: string | undefined, schemaPath: string) =>
  tool === undefined ? schemaPath : `${schemaPath} in ${tool}`;

/** The new text alone goes to standard output, so that it can be piped. */
export async function rewriteForTarget({
  checker,
  schema,
  options,
  format,
  targets,
}: Job): Promise<ExitCode> {
  const [target = "as-sent"] = targets;
  const result = await checker.attemptRewrite(schema.content, target, options);
  if (format === "json") stdout.json(result);
  if ("reason" in result) {
    complain(`${schema.name}: ${result.reason}`);
    return EXIT.trouble;
  }
  if (format === "text") {
    stdout.lines(result.text);
    for (const { effect, span, tool, schemaPath, message } of result.changes) {
      const style = effect === "keeps" ? "green" : "yellow";
      stderr.line(
        ["bold", `${placeIn(schema, span)}: `],
        [style, effect],
        ` at ${within(tool, schemaPath)}: ${message}`,
      );
    }
    if (result.changes.length === 0) stderr.line(["bold", `${schema.name}: `], "Nothing was changed.");
    stderr.line();
    for (const { effect, tool, schemaPath, message } of result.after.findings) {
      if (effect !== "refused" && effect !== "doubtful") continue;
      stderr.line([STYLES[effect], `still ${effect}`], ` at ${within(tool, schemaPath)}: ${message}`);
    }
    printOutcome(stderr, result.after, "<rewritten>", target === "as-sent");
  }
  return result.after.outcome === "refused" ? EXIT.failed : EXIT.passed;
}
