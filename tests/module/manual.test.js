// Runs the examples in the docs. A comment on a line of its own is what the code above it prints.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import { test } from "node:test";
import { root } from "../../scripts/run.js";
import { noteKinds, report } from "../support/helpers.js";
import { examplesOf } from "../support/manual.js";

for (const page of ["../README.md", "module.md", "providers.md", "schema-tool.md", "gates.md"]) {
  test(`the examples in ${page} print what they say`, () => {
    const examples = examplesOf(page).filter(({ language }) => language === "js");
    assert.ok(examples.length > 0);
    for (const { body } of examples) {
      const printed = execFileSync(process.execPath, ["--input-type=module", "--eval", body], {
        cwd: root,
        encoding: "utf8",
      });
      assert.deepEqual(printed.trimEnd().split("\n"), body.match(/(?<=^\/\/ ).*/gm));
    }
  });
}

test("the table of disagreements is true", () => {
  const page = fs.readFileSync(`${root}/docs/exactness.md`, "utf8");
  const rows = [...page.matchAll(/\| `([^`]+)` +\| `([^`]+)` +\| (\w+) +\| (\w+) +\|$/gm)];
  assert.ok(rows.length >= 10);
  for (const [, schema, answer, status, outcome] of rows) {
    const result = report(schema, answer);
    assert.deepEqual(
      [result.status, result.verdict.outcome, noteKinds(result)],
      [status, outcome, ["disagreement"]],
      schema,
    );
  }
});
