// The command, from the start of its process to the end, against what it would be compared with.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root } from "../scripts/run.js";
import { INVOICE_SCHEMA, invoiceLog } from "./data.js";
import { printRace, race } from "./race.js";

const CLI = path.join(root, "dist/cli.js");

/** @typedef {(exitCode: number, ...args: string[]) => string} RunNode It gives what the process printed. */

/**
 * @param {Record<string, string>} files
 * @param {(node: RunNode) => void} measure
 */
function among(files, measure) {
  const cwd = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-bench-"));
  try {
    for (const [name, text] of Object.entries(files)) fs.writeFileSync(path.join(cwd, name), text);
    measure((exitCode, ...args) => {
      const run = spawnSync(process.execPath, args, { cwd, encoding: "utf8", maxBuffer: 2 ** 26 });
      assert.equal(run.status, exitCode, run.stderr);
      return run.stdout;
    });
  } finally {
    fs.rmSync(cwd, { recursive: true });
  }
}

/**
 * Prints how many times as long as the first contestant each of the others takes.
 * @param {string} title
 * @param {Record<string, number>} times
 */
function printAgainstFirst(title, times) {
  const [baseline = Number.NaN] = Object.values(times);
  console.log(`\n${title}`);
  for (const [index, [name, ms]] of Object.entries(times).entries()) {
    const ratio = index > 0 ? `   ${(ms / baseline).toFixed(2)} times as long` : "";
    console.log(`  ${name.padEnd(24)}${`${ms.toFixed(1)} ms`.padStart(12)}${ratio}`);
  }
}

export function start() {
  const schema = JSON.stringify({ type: "object", properties: { id: { type: "integer" } } });
  among({ "schema.json": schema, "good.json": '{"id": 1}', "bad.json": '{"id": "1"}' }, (node) => {
    const contestants = {
      "node -e 0": () => node(0, "-e", "0"),
      "misfit --help": () => node(0, CLI, "--help"),
      "misfit check, valid": () => node(0, CLI, "check", "schema.json", "good.json"),
      "misfit check, invalid": () => node(1, CLI, "check", "schema.json", "bad.json"),
    };
    printAgainstFirst("Start: a whole process, for a tiny answer", race(contestants, 15));
  });
}

export function batch() {
  const records = 200_000;
  const log = invoiceLog(records);
  among({ "schema.json": INVOICE_SCHEMA, "log.jsonl": log }, (node) => {
    const ours = () => node(1, CLI, "batch", "schema.json", "log.jsonl", "--at", "$.output", "--json");
    const peer = () => node(0, path.join(root, "bench/ajv-batch.js"), "schema.json", "log.jsonl");
    const contestants = {
      "Misfit batch --at": () => assert.equal(JSON.parse(ours()).passed, 0.9 * records),
      "readline and Ajv": () => assert.equal(Number(peer()), 0.9 * records),
    };
    const bytes = Math.round(Buffer.byteLength(log) / records);
    const title = `Batch: a whole process, for 200,000 records of ${bytes} bytes, a tenth of them refused`;
    printRace(title, race(contestants, 3), 1);
  });
}

export function printing() {
  const rows = Array.from({ length: 1000 }, (_, id) => ({
    品名: `京都の抹茶と和菓子の詰め合わせ ${id}`,
    数量: "三つほどお願いします",
  }));
  const files = {
    "schema.json": JSON.stringify({ items: { properties: { 数量: { type: "integer" } } } }),
    "laid-out.json": JSON.stringify(rows, null, 2),
    "one-line.json": JSON.stringify(rows),
  };
  among(files, (node) => {
    for (const answer of ["laid-out.json", "one-line.json"]) {
      const check = (/** @type {string[]} */ ...flags) =>
        node(1, CLI, "check", "schema.json", answer, ...flags);
      const contestants = {
        "misfit check --json": () => assert.equal(JSON.parse(check("--json")).violations.length, rows.length),
        "misfit check": () => assert.match(check(), /1,000 violations/),
      };
      printAgainstFirst(`Printing: 1,000 violations with Japanese text, in ${answer}`, race(contestants, 5));
    }
  });
}
