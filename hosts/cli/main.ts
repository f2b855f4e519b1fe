#!/usr/bin/env node
import { version } from "../../package.json";
import { createChecker } from "../../worker/library/index.ts";
import { parseArguments } from "./arguments.ts";
import { batch } from "./commands/batch.ts";
import { openPage } from "./commands/open.ts";
import {
  check,
  explain,
  normalize,
  plainSchema,
  providers,
  repair,
  restore,
  rewrite,
} from "./commands/printed.ts";
import { EXIT } from "./exit-code.ts";
import { HELP } from "./help.ts";
import { readDocuments, readSchema, readSource } from "./source.ts";
import { complain, stderr, stdout } from "./terminal.ts";

const SCHEMA_COMMANDS = {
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

async function run(words: string[]): Promise<number> {
  if (words.length === 0) {
    stderr.printed(HELP);
    return EXIT.trouble;
  }
  const invocation = parseArguments(words);
  if (invocation === "help" || invocation === "version") {
    stdout.printed(invocation === "help" ? HELP : `${version}\n`);
    return EXIT.passed;
  }
  const { command, files, options, errorFile, timeoutMs } = invocation;
  if (command === "open") return openPage();
  if (command === "mcp") {
    // The SDK is a bundle of its own, which the other commands need not load.
    (await import("../mcp/server.ts")).serve(complain);
    return EXIT.passed;
  }
  const schema = await readSchema(files[0] as string);
  const documents = await readDocuments(invocation.documents);
  const texts = Object.entries(documents).map(([uri, { text }]) => [uri, text]);
  const error = errorFile === undefined ? undefined : (await readSource(errorFile)).text;
  return SCHEMA_COMMANDS[command]({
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
    checker: createChecker({ timeoutMs }),
  });
}

try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  complain(error);
  process.exitCode = EXIT.trouble;
}
