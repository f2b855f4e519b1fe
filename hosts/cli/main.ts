#!/usr/bin/env node
import { version } from "../../package.json";
import { createChecker } from "../../worker/library/index.ts";
import { type Invocation, parseArguments } from "./arguments.ts";
import { batch } from "./commands/batch.ts";
import { openPage } from "./commands/open.ts";
import { check, explain, normalize, providers, repair, rewrite } from "./commands/printed.ts";
import { EXIT } from "./exit-code.ts";
import { HELP } from "./help.ts";
import { readDocuments, readSource } from "./source.ts";
import { complain, stderr, stdout } from "./terminal.ts";

const SCHEMA_COMMANDS = { check, batch, explain, providers, rewrite, normalize, repair };

async function run({
  command,
  files,
  documents,
  options,
  timeoutMs,
  ...settings
}: Invocation): Promise<number> {
  switch (command) {
    case "help":
      stdout.lines(HELP);
      return EXIT.passed;
    case "version":
      stdout.line(version);
      return EXIT.passed;
    case "open":
      return openPage();
    case "mcp":
      // The SDK is a bundle of its own, which the other commands need not load.
      (await import("../mcp/server.ts")).serve(complain);
      return EXIT.passed;
    default: {
      const schema = { ...(await readSource(files[0] as string)), documents: await readDocuments(documents) };
      const texts = [...schema.documents].map(([uri, { text }]) => [uri, text]);
      return SCHEMA_COMMANDS[command]({
        schema,
        files: files.slice(1),
        options: { ...options, documents: Object.fromEntries(texts) },
        ...settings,
        checker: createChecker({ timeoutMs }),
      });
    }
  }
}

try {
  const words = process.argv.slice(2);
  if (words.length > 0) {
    process.exitCode = await run(parseArguments(words));
  } else {
    stderr.lines(HELP);
    process.exitCode = EXIT.trouble;
  }
} catch (error) {
  complain(error);
  process.exitCode = EXIT.trouble;
}
