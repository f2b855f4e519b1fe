// The commands whose words and exit codes come from the core (src/api/command.rs). Here files are read, and text written.
import { rewriteRequest } from "../../../worker/library/calls.ts";
import type { Command, Outcome, Printed, RewriteRequest, Task } from "../../../worker/library/types.ts";
import { withLikelyLibrary } from "../../../worker/wording/gates.ts";
import { exitCode, print } from "../core.ts";
import { EXIT } from "../exit-code.ts";
import { readSchema, readSource, type Source } from "../source.ts";
import { complain, stderr, stdout } from "../terminal.ts";
import type { Job } from "./job.ts";

export function check(job: Job): Promise<number> {
  const { checker, schema, files, options } = job;
  let said: string[] = [];
  return forEach(job, files, readSource, async (answer, file) => {
    const report = await checker.check(schema.content, answer.content, withLikelyLibrary(options));
    // A finished report needs no schema and cannot hang, so it is worded here, clear of the deadline.
    const command = { ...commandFor(job, { report }, answer), said, file };
    ({ said } = write(print(command, "", answer.content)));
    return report.outcome;
  });
}

export function providers(job: Job): Promise<number> {
  const { schema, files, targets, options } = job;
  const task = {
    providers: {
      targets: targets.filter((target) => target !== "as-sent"),
      asSent: targets.includes("as-sent"),
      usage: options.use ?? "format",
      error: options.error,
    },
  };
  return forEach(job, [schema, ...files], readSchema, (schema, file) => {
    const tool = schema.definition ?? job.toolFlag;
    return runTask({ ...job, schema, options: { ...options, tool } }, task, undefined, file);
  });
}

export async function rewrite(job: Job): Promise<number> {
  return exitCode([await runTask(job, { rewrite: rewriteRequestOf(job) })]);
}

function rewriteRequestOf({ targets, options }: Job): RewriteRequest {
  const named = targets.filter((target) => target !== "as-sent");
  return rewriteRequest(named.length > 0 ? named : "as-sent", options);
}

export const explain = async (job: Job) => exitCode([await runTask(job, "explain")]);
export const plainSchema = async (job: Job) => exitCode([await runTask(job, "schema")]);
export const repair = (job: Job) => mend(job, "repair");
export const restore = (job: Job) => mend(job, { restore: rewriteRequestOf(job) });
export const normalize = (job: Job) => mend(job, "normalize");

async function mend(job: Job, task: Task): Promise<number> {
  const answer = await readSource(job.files[0] as string);
  return exitCode([await runTask({ ...job, options: withLikelyLibrary(job.options) }, task, answer)]);
}

export async function runTask(job: Job, task: Task, answer?: Source, file?: string): Promise<Outcome> {
  const command = { ...commandFor(job, task, answer), file };
  return write(await job.checker.print(command, job.schema.content, answer?.content, job.options)).outcome;
}

/**
 * A file that cannot be read does not keep the others from being checked, but the command then ends in trouble.
 * `step` is given the file's name only if there are several to tell apart.
 */
async function forEach(
  { format }: Job,
  files: (Source | string)[],
  read: (file: string) => Promise<Source>,
  step: (source: Source, file?: string) => Promise<Outcome>,
): Promise<number> {
  const outcomes: Outcome[] = [];
  for (const file of files) {
    const source = typeof file === "string" ? await read(file).catch(complain) : file;
    if (!source) continue;
    if (format === "text" && outcomes.length > 0) stdout.line();
    outcomes.push(await step(source, files.length > 1 ? source.name : undefined));
  }
  return outcomes.length < files.length ? EXIT.trouble : exitCode(outcomes);
}

function commandFor({ schema, documents, format }: Job, task: Task, answer?: Source): Command {
  return {
    task,
    schema: { name: schema.name, text: schema.text },
    documents,
    answerName: answer?.name ?? "",
    json: format === "json",
    said: [],
    stdout: stdout.terminal,
    stderr: stderr.terminal,
  };
}

export function write(printed: Printed): Printed {
  stdout.printed(printed.stdout);
  stderr.printed(printed.stderr);
  return printed;
}
