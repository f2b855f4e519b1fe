// `misfit batch` as the gate of a release: two runs, the exit code, and the files that it writes.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { range } from "../support/helpers.js";
import { exampleOf } from "../support/manual.js";
import { misfit, pathWithCommand } from "./support/command.js";
import { scratch } from "./support/scratch.js";

const s = { type: "object", properties: { n: { minimum: 1 } }, required: ["n"] };
/** The first `failing` cases fail. */
const records = (failing, total = 100, more = () => ({})) =>
  range(total, (index) => ({
    question_id: `q${index}`,
    output: JSON.stringify({ n: Number(index >= failing) }),
    ...more(index),
  }));
const lines = (values) => `${values.map((value) => JSON.stringify(value)).join("\n")}\n`;
const log = (...given) => lines(records(...given));
const withoutIds = (failing, total) => log(failing, total, () => ({ question_id: undefined }));

function shell(command, cwd, env) {
  return spawnSync("sh", ["-c", command], {
    cwd,
    env: { PATH: pathWithCommand(), ...env },
    encoding: "utf8",
  });
}

for (const [name, a, b, flags, status, said] of [
  ["better", log(30), log(4), "", 0, /B is better: \+26\.0 points \(0 broke, 26 mended, p < 0\.001\)/],
  ["worse", log(4), log(30), "", 1, /Broke: 26 cases\n {2}q4 {2}\$\.n minimum.*b is worse than a/s],
  ["worse by five cases, which chance can do", log(30), log(35), "", 0, /within chance/],
  ["worse by six", log(30), log(36), "", 1, /p = 0\.031/],
  ["the same without ids", withoutIds(30), withoutIds(36), "", 0, /independent samples.*95% interval/s],
  ["in another order", log(30), lines(records(30).reverse()), "", 0, /0 broke, 0 mended/],
  ["better, but below the bar", log(30), log(4), "--min-pass 97", 1, /below 97%/],
  ["above the bar that the first misses", log(30), log(4), "--min-pass 96", 0, /better/],
  ["short of cases", log(4), log(0, 90), "", 1, /Missing from B: 10 cases.*lacks 10 records/s],
  ["shorter, without ids", withoutIds(4), withoutIds(0, 90), "", 1, /lacks 10 records/],
  ["longer", log(4, 90), log(4), "", 0, /leaves out 10 cases/],
  ["too broken to show its ids", log(0), `${log(0, 92)}${"{\n".repeat(8)}`, "", 1, /8 broke/],
  ["paired by a field that is not there", log(4), log(4), "--id case", 2, /cannot be paired by \$\.case/],
  ["in another field", log(4), log(4).replaceAll("output", "text"), "--at text", 0, /\$\.output.*\$\.text/s],
  ["empty", log(4), "\n", "", 2, /b: The log holds no answers/],
]) {
  test(`a second run that is ${name} exits with ${status}`, () => {
    const run = misfit(`batch s a b --at output ${flags}`.trim(), { s, a, b });
    assert.match(run.stdout + run.stderr, said);
    assert.equal(run.status, status);
  });
}

test("--by holds each run of a log to the first, or to the baseline", () => {
  const of = (model, failing) => records(failing, 100, () => ({ model }));
  const a = JSON.stringify({ results: [...of("old", 30), ...of("new", 4), ...of("next", 5)] });
  const run = (flags) => misfit(`batch s a --at results[*].output --by model ${flags}`, { s, a });
  const { outcome, runs, comparisons } = JSON.parse(run("--json").stdout);
  assert.deepEqual(
    [outcome, runs.map(({ file }) => file), comparisons.map(({ pairs }) => pairs.mended.count)],
    ["passed", ["old", "new", "next"], [26, 25]],
  );
  assert.deepEqual([run("--baseline new").status, run("--baseline newer").status], [1, 2]);
});

test("the manual's recipe fails a regression and passes a gain, and the user's words stay text", () => {
  const ids = (index) => ({ question_id: `@team <b>[${index}](https://example.com)\n# x` });
  const gate = (before, after) => {
    const logs = { "baseline.jsonl": log(before, 100, ids), "candidate.jsonl": log(after, 100, ids) };
    const cwd = scratch({ "schema.json": s, ...logs });
    const { status } = shell(exampleOf("batches.md", "gate.sh"), cwd, { GITHUB_STEP_SUMMARY: "summary.md" });
    return { status, markdown: fs.readFileSync(path.join(cwd, "summary.md"), "utf8") };
  };
  const [gain, regression] = [gate(30, 4), gate(1, 9)];
  assert.deepEqual([gain.status, regression.status], [0, 1]);
  assert.match(gain.markdown, /^## Misfit: passed/);
  assert.match(regression.markdown, /^## Misfit: failed.*### Broke: 8 cases\n\n- `@team/s);
  assert.doesNotMatch(regression.markdown.replace(/`.*?`/g, ""), /@team|<b>|https|# x/);
});

for (const [name, command] of [
  ["a log on standard input", "misfit batch s - --at output --failures a < a"],
  ["a log in a pipe", "cat a | misfit batch s - --at output --failures a"],
  ["a document", "misfit batch s a --at output --document d --failures d"],
  ["an export, if the log's name is mistyped", "misfit batch s b --at output --failures old.csv"],
  ["an export, if the field's is", "misfit batch s a --at outptu --failures old.csv"],
]) {
  test(`--failures does not destroy ${name}`, { skip: process.platform === "win32" }, () => {
    const files = { s: JSON.stringify(s), a: log(4), d: "{}", "old.csv": "earlier" };
    const cwd = scratch(files);
    assert.equal(shell(command, cwd).status, 2);
    const found = fs.readdirSync(cwd).map((file) => [file, fs.readFileSync(path.join(cwd, file), "utf8")]);
    assert.deepEqual(Object.fromEntries(found), files);
  });
}

test("a table that Excel saved in its own encoding has no rate, and is told how to get one", () => {
  const a = Buffer.from('note,output\r\ncafé,"{""n"": 1}"\r\n', "latin1");
  const { status, stdout, stderr } = misfit("batch s a --at output", { s, a });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /Line 2 is not UTF-8.*"CSV UTF-8"/);
});
