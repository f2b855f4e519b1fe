import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root, run } from "./run.js";

/** More would mostly cost memory: a browser is several processes, and some tests take a gigabyte. */
const MOST_AT_ONCE = 4;

/** @param {string} suite a folder of tests/ */
export function filesOf(suite) {
  const names = fs.readdirSync(path.join(root, "tests", suite)).filter((name) => name.endsWith(".test.js"));
  return names.map((name) => path.join("tests", suite, name));
}

/**
 * @param {string[]} files
 * @param {number} [atOnce]
 */
export function runNodeTests(files, atOnce = Math.min(os.availableParallelism(), MOST_AT_ONCE)) {
  run(process.execPath, "--test", `--test-concurrency=${atOnce}`, "--test-reporter=spec", ...files);
}
