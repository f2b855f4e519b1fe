// Runs each example of docs/command-line.md among the files that the page names.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { test } from "node:test";
import { examplesOf } from "../support/manual.js";
import { pathWithCommand } from "./support/command.js";
import { scratch } from "./support/scratch.js";

const examples = examplesOf("command-line.md");
const cwd = scratch(
  Object.fromEntries(examples.filter(({ name }) => name).map(({ name, body }) => [name, body])),
);
const env = { PATH: pathWithCommand() };
const sessions = examples.filter(({ language }) => language === "console");

for (const [, command, printed] of sessions.map(({ body }) => body.match(/^\$ (.*)\n([\s\S]*)$/))) {
  test(command, () => {
    assert.equal(
      spawnSync("sh", ["-c", `exec 2>&1; ${command}`], { cwd, env, encoding: "utf8" }).stdout,
      printed,
    );
  });
}

test("the page has an example of each command that prints a result", () => {
  const shown = new Set(sessions.map(({ body }) => body.match(/misfit (\w+)/)[1]));
  assert.deepEqual([...shown].sort(), [
    "batch",
    "check",
    "explain",
    "normalize",
    "providers",
    "repair",
    "rewrite",
    "schema",
  ]);
});
