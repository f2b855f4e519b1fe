#!/usr/bin/env node
import { version } from "../../package.json";
import { namingTheFlag, parseArguments } from "./arguments.ts";
import { EXIT } from "./exit-code.ts";
import { HELP } from "./help.ts";
import { complain, stderr, stdout } from "./terminal.ts";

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
  // Each command loads only what it needs, as loading takes longer than most checks.
  const { command } = invocation;
  if (command === "open") {
    await (await import("./commands/open.ts")).openPage((line) => stdout.line(line));
    return EXIT.passed;
  }
  if (command === "mcp") {
    (await import("../mcp/server.ts")).serve(complain);
    return EXIT.passed;
  }
  return (await import("./commands/run.ts")).runWithSchema(command, invocation);
}

try {
  process.exitCode = await run(process.argv.slice(2));
} catch (error) {
  complain(namingTheFlag(error));
  process.exitCode = EXIT.trouble;
}
