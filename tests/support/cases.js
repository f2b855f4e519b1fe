// The cases in tests/cases, as tests/cases.rs ran them. Nothing in JavaScript reads the tables themselves.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { run } from "../../scripts/run.js";

/**
 * Each call that the cases make, with the result that the native core gave.
 * @param {string} [table] Only this one, named without `.toml`.
 * @returns {{ table: string, name: string, call: any, schema: string, options: any, answer: string | null, result: any }[]}
 */
export function recordedCalls(table) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-cases-"));
  const file = path.join(folder, "calls.jsonl");
  process.env.RECORD = file;
  if (table) process.env.TABLE = table;
  try {
    run("cargo", "test", "--quiet", "--locked", "--test", "cases", "every_case_holds");
    const lines = fs.readFileSync(file, "utf8").trim().split("\n");
    return lines.map((line) => JSON.parse(line));
  } finally {
    fs.rmSync(folder, { recursive: true });
  }
}
