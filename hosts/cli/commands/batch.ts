import { csvOf } from "../../../worker/ts/csv.ts";
import type { BatchGroup, BatchSummary } from "../../../worker/ts/types.ts";
import { counted, numeral } from "../../../worker/ts/words.ts";
import { EXIT, type ExitCode, exitCodeOfBatch } from "../exit-code.ts";
import { ReportPrinter } from "../report-printer.ts";
import { nameOf, readPieces } from "../source.ts";
import { printSummary } from "../summary.ts";
import { complain, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

const PROGRESS_EVERY_MS = 200;
const NOT_JSON_LINES =
  "may not be JSON Lines, which has one whole answer before each line feed. " +
  "For one answer use misfit check; an array of answers becomes lines with jq -c '.[]'.";

export async function batch(job: Job): Promise<ExitCode> {
  const file = job.files[0] as string;
  if (!(await reviewSchema(job))) return EXIT.trouble;
  const summary = await runWithProgress(job, file);
  if (job.format === "json") stdout.json(summary);
  else if (job.format === "csv") stdout.lines(csvOf(summary));
  else if (summary.total > 0) printSummary(stdout, summary, nameOf(file));
  if (!summary.complete) complain("The run was stopped. The figures cover only the lines before that.");
  else if (summary.total === 0) complain(`${nameOf(file)} holds no answers.`);
  else if (seemsNotJsonLines(summary)) complain(`${nameOf(file)} ${NOT_JSON_LINES}`);
  return exitCodeOfBatch(summary);
}

/** As with an indented array, whose first line is "[". */
function seemsNotJsonLines({ valid, groups }: BatchSummary): boolean {
  const isBroken = ({ kind, lines }: BatchGroup) => ["not-json", "cut-off"].includes(kind) && lines[0] === 1;
  return valid === 0 && groups.some(isBroken);
}

/** Prints the schema's issues, and says whether it is worth reading the file. */
async function reviewSchema({ checker, schema, options }: Job): Promise<boolean> {
  const { schemaIssues, notes } = await checker.explain(schema.content, options);
  const printer = new ReportPrinter(stderr, schema);
  // Each line may name its own tool.
  printer.remarks({ schemaIssues, notes: notes.filter(({ kind }) => kind !== "choose-tool") });
  printer.gap();
  return !schemaIssues.some(({ fatal }) => fatal);
}

async function runWithProgress({ checker, schema, options }: Job, file: string): Promise<BatchSummary> {
  let shownAt = performance.now();
  const onProgress = ({ total, valid }: BatchSummary) => {
    if (performance.now() - shownAt < PROGRESS_EVERY_MS) return;
    shownAt = performance.now();
    stderr.status(`${counted(total, "answer")}, ${numeral(valid)} valid. Ctrl+C stops and sums up.`);
  };
  const reading = new AbortController();
  process.once("SIGINT", () => {
    checker.stop();
    reading.abort();
  });
  try {
    return await checker.batch(schema.content, readPieces(file, reading.signal), { ...options, onProgress });
  } finally {
    stderr.status("");
  }
}
