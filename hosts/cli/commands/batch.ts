import type { BatchSummary, Log } from "../../../worker/library/types.ts";
import { counted, numeral } from "../../../worker/wording/words.ts";
import { exitCode, printBatch } from "../core.ts";
import { type FailuresFile, openFailuresFile } from "../failures-file.ts";
import { nameOf, readLog } from "../source.ts";
import { stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";
import { runTask, write } from "./printed.ts";

export async function batch(job: Job): Promise<number> {
  const { format, minPass, baseline } = job;
  const how = { format, minPass, baseline, stdout: stdout.terminal, stderr: stderr.terminal };
  // A mistaken --min-pass is refused here, and not after a long run.
  printBatch([], how);
  const review = await runTask(job, "review");
  if (review !== "passed") return exitCode([review]);
  return exitCode([write(printBatch(await runEach(job), how)).outcome]);
}

async function runEach(job: Job): Promise<Log[]> {
  // `models.py:Invoice` is no file, so the one that was really read is added.
  const inputs = job.schema.definition ? [...job.inputs, job.schema.name] : job.inputs;
  const failures = job.failures === undefined ? undefined : await openFailuresFile(job.failures, inputs);
  const logs: Log[] = [];
  try {
    for (const [index, file] of job.files.entries()) {
      const options = { ...job.options, at: job.fields[index] ?? job.options.at };
      const summary = await runWithProgress({ ...job, options }, file, failures);
      logs.push({ file: nameOf(file), summary });
      if (!summary.complete) await failures?.add({ stop: nameOf(file) });
      if (!summary.complete || summary.whyNoRate) break;
    }
    // A run without a rate says nothing about the records, so an earlier export is worth more.
    if (logs.every(({ summary }) => !summary.whyNoRate)) await failures?.keep();
  } finally {
    await failures?.close();
  }
  return logs;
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
  const onProgress = ({ total, passed, at, damage }: BatchSummary) => {
    // The run would end without a rate anyway.
    if (at !== undefined || damage !== undefined) stop();
    stderr.status(() => `${counted(total, "answer")}, ${numeral(passed)} passed. Ctrl+C stops and sums up.`);
  };
  process.once("SIGINT", stop);
  try {
    return await checker.batch(schema.content, readLog(file, reading.signal), {
      ...options,
      onProgress,
      onFailures: failures && ((found) => failures.add({ rows: [nameOf(file), found] })),
    });
  } finally {
    process.off("SIGINT", stop);
    stderr.status(() => "");
  }
}
