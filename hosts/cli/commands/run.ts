// Reads what every command that takes a schema needs, and runs the command.
import type { Invocation } from "../arguments.ts";
import { createChecker } from "../core.ts";
import { readDocuments, readSchema, readSource } from "../source.ts";
import { batch } from "./batch.ts";
import { check, explain, normalize, plainSchema, providers, repair, restore, rewrite } from "./printed.ts";

const COMMANDS = {
  check,
  batch,
  explain,
  schema: plainSchema,
  providers,
  rewrite,
  restore,
  normalize,
  repair,
};

export async function runWithSchema(command: keyof typeof COMMANDS, invocation: Invocation): Promise<number> {
  const { files, options, errorFile, timeoutMs } = invocation;
  const schema = await readSchema(files[0] as string);
  const documents = await readDocuments(invocation.documents);
  const texts = Object.entries(documents).map(([uri, { text }]) => [uri, text]);
  const error = errorFile === undefined ? undefined : (await readSource(errorFile)).text;
  const mayBeCompared = files.length > 2 || options.by !== undefined;
  return COMMANDS[command]({
    ...invocation,
    schema,
    documents,
    files: files.slice(1),
    toolFlag: options.tool,
    options: {
      ...options,
      tool: schema.definition ?? options.tool,
      documents: Object.fromEntries(texts),
      error,
    },
    checker: createChecker(timeoutMs, command === "batch" ? { mayBeCompared } : undefined),
  });
}
