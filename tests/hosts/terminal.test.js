import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { text } from "node:stream/consumers";
import { test } from "node:test";
import stringWidth from "string-width";
import { cli, misfit } from "./support/command.js";
import { scratch } from "./support/scratch.js";

const RAW_CONTROL = /(?![\n\t]|\r\n)[\p{Cc}\p{Bidi_Control}]/u;
/** Clears the screen, in seven bits and in eight, and turns the text around. */
const HOSTILE = "\x1b[2J\x9b2J\x7f\u202e";

/** Stands in for a terminal, which Node cannot open by itself. */
const AS_TERMINAL = `import { WriteStream } from "node:tty";
  const { hasColors, getColorDepth } = WriteStream.prototype;
  Object.assign(process.stdout, { isTTY: true, columns: 40, hasColors, getColorDepth });`;
const onTerminal = (more) => ({
  env: {
    TERM: "xterm",
    NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(AS_TERMINAL)}`,
    ...more,
  },
});

function frameOf(answer, options) {
  const { stdout } = misfit("check s a", { s: { items: { type: "string" } }, a: answer }, options);
  return stdout.split("\n").filter((line) => /^[ \d]+ \| /.test(line));
}

const FRAMES = [
  ["tabs and CRLF", '[\r\n\t\t"a",\t7\r\n]'],
  ["wide and combining characters", '["京都 👩‍👩‍👧 e\u0301", 7]'],
  ["control characters", '["\x9b\u202e", 7]'],
  ["the middle of a very long line", `[${'"京都",'.repeat(50_000)}7${',"😀"'.repeat(50_000)}]`],
  ["the end of a very long line", `[${'"😀",'.repeat(50_000)}7]`],
];

for (const [name, answer] of FRAMES) {
  test(`the caret stands under the value: ${name}`, () => {
    const [line, marks] = frameOf(answer);
    assert.equal(marks, `      | ${" ".repeat(stringWidth(line.split("7")[0]) - 8)}^`);
    assert.ok(stringWidth(line) <= 100);
    assert.doesNotMatch(line, /\\ud|\\r/);
  });
}

test("a frame is cut to the terminal's width", () => {
  const [line, marks] = frameOf(`[[${"1,".repeat(500)}1]]`, onTerminal({ NO_COLOR: "1" }));
  assert.match(line, /…$/);
  assert.deepEqual([line.length, marks.length], [39, 39]);
});

test("there is colour on a terminal, and nowhere else", () => {
  const isColoured = (options) =>
    misfit("check s a", { s: "false", a: "1" }, options).stdout.includes("\x1b[");
  assert.equal(isColoured(onTerminal()), true);
  assert.equal(isColoured(onTerminal({ NO_COLOR: "1" })), false);
  assert.equal(isColoured({ env: { TERM: "xterm", FORCE_COLOR: "1" } }), false);
});

const hostileFiles = {
  s: { properties: { [HOSTILE]: { enum: [HOSTILE] }, d: { default: HOSTILE, format: HOSTILE } } },
  [`a${HOSTILE}`]: `{\r${JSON.stringify(HOSTILE)}: "\x9b"}`,
  raw: `{"${HOSTILE}": 1}\x07`,
};

for (const command of [
  "check",
  "batch",
  "batch --csv",
  "repair",
  "normalize",
  "check --json",
  "repair --json",
]) {
  test(`${command} prints no control character raw`, () => {
    for (const file of [`a${HOSTILE}`, "raw", `missing${HOSTILE}`]) {
      const { stdout, stderr } = misfit(`${command} s ${file}`, hostileFiles);
      assert.notEqual(stdout + stderr, "");
      assert.doesNotMatch(stdout + stderr, RAW_CONTROL);
    }
  });
}

test("explain and a mistaken flag print no control character raw", () => {
  assert.match(misfit("explain s", hostileFiles).stdout, /\\u009b2J\\u007f\\u202e/);
  assert.match(misfit([`--${HOSTILE}`]).stderr, /\\u001b\[2J\\u009b2J/);
});

test("escaping does not change the value of JSON output", () => {
  const { stdout } = misfit(`normalize s a${HOSTILE}`, hostileFiles);
  assert.deepEqual(JSON.parse(stdout), { [HOSTILE]: "\x9b", d: HOSTILE });
});

test("a reader that leaves early causes no error, and no other exit code", async () => {
  const cwd = scratch({ s: { items: { type: "string" } }, a: Array(1000).fill(1) });
  const child = spawn(process.execPath, [cli, "check", "s", "a"], { cwd });
  child.stdout.destroy();
  const [stderr, [status]] = await Promise.all([text(child.stderr), once(child, "close")]);
  assert.deepEqual([status, stderr], [1, ""]);
});
