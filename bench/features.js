// Times each feature through each interface that has it, on a small input and on one a hundred times as large.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { root } from "../scripts/run.js";
import { FEATURES, SIZES } from "./feature-jobs.js";
import { misfit } from "./module.js";

const CLI = path.join(root, "dist/cli.js");
/** A figure is the best of at least so many rounds, and of as many more as fit in the time. */
const LEAST_ROUNDS = 3;
const LEAST_MS = 200;

/** @typedef {import("./feature-jobs.js").Feature} Feature */
/** @typedef {import("./feature-jobs.js").Input} Input */
/** @typedef {(feature: Feature, input: Input) => (() => unknown) | undefined} Interface Nothing if it lacks the feature. */

/** @param {string[]} [names] Only the features whose names have one of these words. */
export async function features(names) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-bench-"));
  const checker = misfit.createChecker({ timeoutMs: 60_000 });
  const client = new Client({ name: "bench", version: "0" });
  await client.connect(new StdioClientTransport({ command: process.execPath, args: [CLI, "mcp"] }));
  /** @type {Record<string, Interface>} */
  const interfaces = {
    module: (feature, input) =>
      feature.needsWorker ? undefined : () => feature.call(/** @type {never} */ (misfit), anew(input)),
    checker: (feature, input) => () => feature.call(checker, anew(input)),
    command: (feature, input) => asCommand(folder, feature, input),
    MCP: ({ mcp }, input) =>
      mcp &&
      (async () =>
        (await client.callTool({ name: mcp[0], arguments: { ...anew(input), ...mcp[1] } }))
          .structuredContent),
  };
  try {
    console.log("\nFeatures: ms on a small input, ms on a large one, and how many times as long that is");
    printRow("", "kB", Object.keys(interfaces));
    for (const [name, feature] of Object.entries(FEATURES)) {
      if (!names || names.some((word) => name.includes(word))) await measure(name, feature, interfaces);
    }
  } finally {
    checker.close();
    await client.close();
    fs.rmSync(folder, { recursive: true });
  }
}

/**
 * @param {string} name
 * @param {Feature} feature
 * @param {Record<string, Interface>} interfaces
 */
async function measure(name, feature, interfaces) {
  const inputs = SIZES.map(feature.input);
  const cells = [];
  for (const [through, prepare] of Object.entries(interfaces)) {
    const times = [];
    for (const input of inputs) {
      const run = prepare(feature, input);
      if (!run) continue;
      const result = JSON.stringify(await run());
      assert.ok(feature.shows.test(result), `${name}, ${through}: ${result?.slice(0, 500)}`);
      times.push(await best(run));
    }
    const [small, large] = times;
    cells.push(
      small && large ? `${ms(small)} ${ms(large)} ${`${(large / small).toFixed(0)}×`.padStart(4)}` : "",
    );
  }
  const kilobytes = inputs.map(({ schema, answer }) => Math.ceil(Buffer.byteLength(schema + answer) / 1000));
  printRow(name, kilobytes.join(", "), cells);
}

let calls = 0;

/**
 * A checker keeps the last schema compiled. One more blank makes it another, so that reading it is timed too.
 * @param {Input} input
 */
function anew({ schema, answer }) {
  return { schema: schema + " ".repeat(calls++ % 16), answer };
}

/**
 * @param {string} cwd
 * @param {Feature} feature
 * @param {Input} input
 */
function asCommand(cwd, { command }, input) {
  for (const [name, text] of Object.entries(input)) fs.writeFileSync(path.join(cwd, name), text);
  const run = (/** @type {string[]} */ ...flags) =>
    spawnSync(process.execPath, [CLI, ...command, ...flags], { cwd, encoding: "utf8", maxBuffer: 2 ** 28 });
  // The text for people is what is timed. The same result as JSON shows that the work is done.
  const { stdout, stderr, status } = run("--json");
  assert.ok(stdout, stderr);
  const result = JSON.parse(stdout);
  return () => {
    assert.equal(run().status, status);
    return result;
  };
}

/** @param {() => unknown} run */
async function best(run) {
  const [times, end] = [/** @type {number[]} */ ([]), performance.now() + LEAST_MS];
  while (times.length < LEAST_ROUNDS || performance.now() < end) {
    const start = performance.now();
    await run();
    times.push(performance.now() - start);
  }
  return Math.min(...times);
}

const ms = (/** @type {number} */ time) => time.toFixed(time < 1 ? 2 : time < 100 ? 1 : 0).padStart(5);

/**
 * @param {string} name
 * @param {string} sizes
 * @param {string[]} cells
 */
function printRow(name, sizes, cells) {
  console.log(`  ${name.padEnd(32)}${sizes.padStart(9)}${cells.map((cell) => cell.padStart(20)).join("")}`);
}

if (import.meta.filename === process.argv[1])
  await features(process.argv.length > 2 ? process.argv.slice(2) : undefined);
