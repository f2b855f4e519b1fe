import type { BatchSummary, Field } from "../../../worker/library/types.ts";
import { whyNoRate } from "../../../worker/wording/batch.ts";
import { csvOf, csvOfComparison } from "../../../worker/wording/csv.ts";
import { counted, numeral, percentage } from "../../../worker/wording/words.ts";
import { EXIT, type ExitCode, worse } from "../exit-code.ts";
import { FailuresFile } from "../failures-file.ts";
import { nameOf, readPieces } from "../source.ts";
import { printComparison, printSummary } from "../summary.ts";
import { complain, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";
import { runTask } from "./printed.ts";

const PROGRESS_EVERY_MS = 200;
const FIELDS_SHOWN = 4;

/** As a shell needs it written, since a path starts with "$". */
const atFlag = (path: string) => `--at '${path.replaceAll("'", "'\\''")}'`;

interface Run {
  name: string;
  summary: BatchSummary;
}

/** With two files, the worse decides the exit code. */
export async function batch(job: Job): Promise<ExitCode> {
  if ((await runTask(job, "review")) !== "passed") return EXIT.trouble;
  const runs = await runEach(job);
  await print(job, runs);
  return runs.map((run) => conclude(job, run)).reduce(worse);
}

async function runEach(job: Job): Promise<Run[]> {
  const failures =
    job.failures === undefined
      ? undefined
      : await FailuresFile.open(job.failures, [job.schema.name, ...job.files]);
  const runs: Run[] = [];
  try {
    for (const file of job.files) {
      const run = { name: nameOf(file), summary: await runWithProgress(job, file, failures) };
      runs.push(run);
      if (!run.summary.complete) await failures?.markStopped(run.name);
      if (!run.summary.complete || whyNoRate(run.summary)) break;
    }
  } finally {
    await failures?.close();
  }
  return runs;
}

async function runWithProgress(
  { checker, schema, options }: Job,
  file: string,
  failures?: FailuresFile,
): Promise<BatchSummary> {
  const reading = new AbortController();
  const stop = () => {
    checker.stop();
    reading.abort();
  };
  let shownAt = performance.now();
  const onProgress = ({ total, valid, at }: BatchSummary) => {
    // The answers are in a field that was not named, so the run would end without a rate.
    if (at !== undefined) stop();
    if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = performance.now();
    stderr.status(`${counted(total, "answer")}, ${numeral(valid)} valid. Ctrl+C stops and sums up.`);
  };
  process.once("SIGINT", stop);
  try {
    return await checker.batch(schema.content, readPieces(file, reading.signal), {
      ...options,
      onProgress,
      onFailures: failures && ((found) => failures.add(nameOf(file), found)),
    });
  } finally {
    process.off("SIGINT", stop);
    stderr.status("");
  }
}

async function print({ checker, format }: Job, runs: Run[]): Promise<void> {
  const { summary, name } = runs.at(-1) as Run;
  const [first, second] = runs;
  if (first && second && !whyNoRate(summary)) {
    const comparison = await checker.compare(first.summary, second.summary);
    const { complete } = summary;
    if (format === "json")
      stdout.json({ runs: runs.map((run) => ({ file: run.name, ...run.summary })), comparison, complete });
    else if (format === "csv") stdout.lines(csvOfComparison(comparison, complete));
    else printComparison(stdout, comparison, [first.name, second.name]);
  } else if (format === "json") {
    stdout.json(summary);
  } else if (format === "csv") {
    stdout.lines(csvOf(summary));
  } else if (summary.total > 0 && !whyNoRate(summary)) {
    printSummary(stdout, summary, name);
  }
}

/** Gives a run's exit code, and says why where the summary does not. */
function conclude({ minPass }: Job, run: Run): ExitCode {
  const { name, summary } = run;
  if (complainIfUnusable(run)) return EXIT.trouble;
  const { total, passed } = summary;
  if (passed === total) return EXIT.passed;
  // A record that neither passes nor fails could not be checked.
  if (minPass === undefined) return summary.failed > 0 ? EXIT.failed : EXIT.trouble;
  // Rounding must not put a rate that is exactly on the bar below it.
  if (100 * passed >= minPass * total * (1 - 4 * Number.EPSILON)) return EXIT.passed;
  const rate = `${numeral(passed)} of ${numeral(total)} pass (${percentage(passed, total)})`;
  complain(`In ${name}, ${rate}, which is below ${minPass}%.`);
  return EXIT.failed;
}

/** Gives `true` if the run has no pass rate for the whole log. */
function complainIfUnusable({ name, summary: { total, at, fields, problem, complete } }: Run): boolean {
  if (at !== undefined) {
    complain(`The records of ${name} seem to hold the answer in a field. To check it, add ${atFlag(at)}.`);
    printFields(fields);
  } else if (problem !== undefined) {
    complain(`No record of ${name} could be checked. ${problem}`);
    if (fields.length > 0) printFields(fields);
  } else if (!complete) {
    complain("The run was stopped. The figures cover only the records before that.");
  } else if (total === 0) {
    complain(`${name} holds no answers.`);
  } else {
    return false;
  }
  return true;
}

function printFields(fields: Field[]): void {
  const offered = [...fields.slice(0, FIELDS_SHOWN), { path: "$", sample: "the whole record" }];
  for (const { path, sample } of offered) {
    stderr.line(`  ${atFlag(path)}  `, ["dim", sample]);
  }
}
