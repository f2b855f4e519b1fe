import assert from "node:assert/strict";
import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { cli, misfit } from "./support/command.js";
import { scratch } from "./support/scratch.js";

const s = { properties: { n: { type: "integer", minimum: 1 }, unit: { default: "kg" } } };

test("--help names every command, and --version the package's version", () => {
  const { status, stdout } = misfit("check --help");
  assert.equal(status, 0);
  for (const command of ["check", "batch", "repair", "normalize", "explain", "open", "mcp"]) {
    assert.ok(stdout.includes(`misfit ${command} `), command);
  }
  const { version } = JSON.parse(fs.readFileSync(new URL("../../package.json", import.meta.url)));
  assert.equal(misfit("--version").stdout, `${version}\n`);
});

test("repair prints only the text on standard output, and exits by the report on it", () => {
  const { status, stdout, stderr } = misfit("repair s a", { s, a: "```json\n{n: 0,}\n```" });
  assert.deepEqual([status, stdout], [1, '{"n": 0}\n']);
  assert.match(stderr, /^<repaired>:1:7: \$\.n: /m);
});

test("repair does not finish an answer that was cut off", () => {
  const { status, stdout, stderr } = misfit("repair s a", { s, a: '{"n": 1' });
  assert.deepEqual([status, stdout], [1, ""]);
  assert.match(stderr, /cut off.*cannot be repaired/s);
});

test("normalize keeps numbers exact, and is not held to the agents' limits", () => {
  const a = `{"n": 12345678901234567890.0, "note": "${"x".repeat(300_000)}"}`;
  const { status, stdout } = misfit("normalize s a", { s, a });
  assert.deepEqual([status, stdout], [0, `${a.slice(0, -1)}, "unit": "kg"}\n`]);
});

test("normalize warns of defaults that conflict", () => {
  const allOf = [1, 2].map((value) => ({ properties: { n: { default: value } } }));
  const { stdout, stderr } = misfit("normalize s a", { s: { allOf }, a: "{}" });
  assert.equal(stdout, "{}\n");
  assert.match(stderr, /^warning at \/n: /m);
});

test("explain gives the tree as JSON, and exits with 2 for a bad schema", () => {
  const { nodes } = JSON.parse(misfit("explain s --json", { s }).stdout);
  assert.deepEqual(
    nodes.map((node) => node.path),
    ["", "/n", "/unit"],
  );
  const { status, stdout } = misfit("explain s", { s: { type: "int" } });
  assert.equal(status, 2);
  assert.match(stdout, /^s:1:2: schema error: /);
});

test("batch --json sums up standard input, in UTF-16 too, past bad and slow lines", () => {
  const lines = ['{"n": 1}', "", '{"n": 0}', "Sorry.", `"${"a".repeat(60)}!"`, '{"n": -1}'];
  const input = Buffer.from(`\ufeff${lines.join("\r\n")}`, "utf16le");
  const { stdout } = misfit(
    "batch s - --json --timeout 3",
    { s: { ...s, pattern: "^(?=a)(a+)+$" } },
    { input },
  );
  const { total, valid, groups, complete } = JSON.parse(stdout);
  assert.deepEqual([total, valid, complete], [5, 1, true]);
  assert.deepEqual(Object.fromEntries(groups.map((group) => [group.path ?? group.kind, group.lines])), {
    "$.n": [3, 6],
    "not-json": [4],
    stopped: [5],
  });
});

test("batch skips a byte-order mark, and counts a line that is not UTF-8 as not JSON", () => {
  const a = Buffer.concat([Buffer.from("\ufeff{}\n"), Buffer.from('"café"\n{}', "latin1")]);
  const { valid, groups } = JSON.parse(misfit("batch s a --json", { s, a }).stdout);
  assert.deepEqual([valid, groups[0].kind, groups[0].lines], [2, "not-json", [2]]);
  assert.match(groups[0].example, /UTF-8/);
});

test("batch does not pass an empty file, and names a bad schema's fault", () => {
  const empty = misfit("batch s a", { s, a: "\n" });
  assert.deepEqual([empty.status, empty.stderr], [2, "misfit: a: The log holds no answers.\n"]);
  assert.match(misfit("batch s a", { s: { type: "int" }, a: "1" }).stderr, /^s:1:2: schema error: /);
});

const logOf = (...outputs) =>
  outputs.map((n, index) => JSON.stringify({ id: `q${index}`, output: JSON.stringify({ n }) })).join("\n");

test("batch gives no rate for records that hold the answer in a field, and says what to add", () => {
  const { status, stdout, stderr } = misfit("batch s a", { s, a: logOf(1, 0) });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /add --at '\$\.output'/);
  assert.match(
    misfit("batch s a --at $.output", { s, a: logOf(1, 0) }).stdout,
    /line 2 \(q1\).*1 \(50%\) valid/s,
  );
});

test("batch says why, and gives no rate, where no tool is chosen", () => {
  const tools = ["a", "b"].map((name) => ({ name, input_schema: s }));
  const { status, stdout, stderr } = misfit("batch tools a", { tools, a: "{}\n{}" });
  assert.deepEqual([status, stdout], [2, ""]);
  assert.match(stderr, /Choose "a" or "b"/);
});

test("--min-pass sets the exit code, and takes no share for a percentage", () => {
  const a = logOf(...Array(993).fill(1), ...Array(7).fill(0));
  const codes = ["99.3", "99.31%", "0.98", "all"].map(
    (bar) => misfit(`batch s a --at output --min-pass ${bar}`, { s, a }).status,
  );
  assert.deepEqual(codes, [0, 1, 2, 2]);
  const run = (flags) => misfit(`batch s a --at output ${flags}`, { s, a });
  assert.match(run("--min-pass 0.98").stderr, /^misfit: --min-pass: expected a percentage/);
  assert.match(run("--min-pass 0.98%").stdout, /Outcome: passed\n$/);
  assert.equal(JSON.parse(run("--min-pass 99 --json").stdout).outcome, "passed");
});

test("a second --at for one file is refused, since only one of the two would be checked", () => {
  for (const command of ["check", "batch"]) {
    const { status, stderr } = misfit(`${command} s a --at id --at output`, { s, a: logOf(1) });
    assert.deepEqual([status, /Give --at once/.test(stderr)], [2, true]);
  }
});

test("--failures writes every failing record, and never over an input", () => {
  const cwd = scratch({ s, a: logOf(1, ...Array(1500).fill(0)) });
  const run = (file) =>
    spawnSync(process.execPath, [cli, "batch", "s", "a", "--at", "output", "--failures", file], { cwd });
  assert.deepEqual([run("./a").status, run("out.csv").status], [2, 1]);
  const rows = fs.readFileSync(path.join(cwd, "out.csv"), "utf8").trimEnd().split("\r\n");
  assert.deepEqual(
    [rows.length, rows.at(-1)],
    [1501, '"a","1501","1501","q1500","violation","$.n","Expected at least 1, but found 0."'],
  );
});

test("batch compares two runs, and calls no win that is within chance", () => {
  const files = { s, a: logOf(0, 0, 1, 1), b: logOf(0, 1, 1, 1) };
  assert.match(
    misfit("batch s a b --at output", files).stdout,
    /A, a: 50% pass.*B, b: 75% pass.*within chance/s,
  );
  const { comparison, runs } = JSON.parse(misfit("batch s a b --at output --json", files).stdout);
  assert.deepEqual([comparison.passed.difference, runs.map(({ file }) => file)], [0.25, ["a", "b"]]);
});

test("a long file, which several workers share, is summed up like the same log from a pipe", () => {
  const lines = Array.from({ length: 30_000 }, (_, id) =>
    JSON.stringify({ id, n: id % 7, pad: "x".repeat(200) }),
  );
  lines[14_000] = "";
  lines[18_000] = JSON.stringify({ n: 0, pad: "x".repeat(600_000) });
  lines[22_000] = `"${"a".repeat(60)}!"`;
  const files = { s: { ...s, pattern: "^(?=a)(a+)+$" }, log: lines.join("\n") };
  const summaryOf = (log, options) =>
    JSON.parse(misfit(`batch s ${log} --json --timeout 3`, files, options).stdout);
  const summary = summaryOf("log");
  assert.deepEqual([summary.total, summary.complete], [29_999, true]);
  assert.deepEqual(summary.groups.find(({ kind }) => kind === "stopped").lines, [22_001]);
  assert.deepEqual(summary, summaryOf("-", { input: files.log }));
});

test("Ctrl+C ends a batch with what it has, though its input stays open", async () => {
  const child = spawn(process.execPath, [cli, "batch", "s", "-", "--json"], { cwd: scratch({ s }) });
  // More than a pipe and a block hold, so some lines have been checked when it is all written.
  await new Promise((resolve) => child.stdin.write('{"n": 1}\n'.repeat(200_000), resolve));
  child.kill("SIGINT");
  const [{ total, complete }, [status]] = await Promise.all([json(child.stdout), once(child, "close")]);
  assert.deepEqual([status, complete, total > 0], [2, false, true]);
});

test("open hands the page to the desktop", {
  skip: process.platform !== "linux" && "uses xdg-open",
}, async () => {
  const bin = scratch({ "xdg-open": '#!/bin/sh\necho "$1" > "$0.part" && mv "$0.part" "$0.url"\n' });
  fs.chmodSync(path.join(bin, "xdg-open"), 0o755);
  const { status, stdout } = misfit("open", {}, { env: { PATH: `${bin}:${process.env.PATH}` } });
  assert.equal(status, 0);
  const opened = path.join(bin, "xdg-open.url");
  for (let tries = 0; tries < 600 && !fs.existsSync(opened); tries++) await setTimeout(50);
  const url = fs.readFileSync(opened, "utf8").trim();
  assert.ok(stdout.includes(url));
  assert.match(fs.readFileSync(fileURLToPath(url), "utf8"), /<title>Misfit/);
});
