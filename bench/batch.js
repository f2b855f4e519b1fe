// node bench/batch.js [MEGABYTES] times `misfit batch` against `check` in a loop, and reads its peak memory.
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { root } from "../scripts/run.js";
import { INVOICE_SCHEMA, invoices } from "./data.js";
import { misfit } from "./module.js";

const PRINT_PEAK =
  'data:text/javascript,process.on("exit", () => console.error(process.resourceUsage().maxRSS))';

const megabytes = Number(process.argv[2] ?? 1000);
/** @type {string[]} About a megabyte of answers, of which every tenth has a fault. */
const lines = JSON.parse(invoices(1e6)).map((/** @type {object} */ invoice, /** @type {number} */ index) =>
  JSON.stringify(index % 10 ? invoice : { ...invoice, currency: "euro" }),
);

/** @param {() => void} work */
function secondsOf(work) {
  const start = performance.now();
  work();
  return (performance.now() - start) / 1000;
}

/** @param {number} copies */
function measure(copies) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-bench-"));
  const [schemaFile, file] = [path.join(folder, "schema.json"), path.join(folder, "answers.jsonl")];
  fs.writeFileSync(schemaFile, INVOICE_SCHEMA);
  for (let copy = 0; copy < copies; copy++) fs.appendFileSync(file, `${lines.join("\n")}\n`);

  const compiled = misfit.compile(INVOICE_SCHEMA);
  let valid = 0;
  const loop = secondsOf(() => {
    for (let copy = 0; copy < copies; copy++) {
      for (const line of lines) if (compiled.check(line).status === "valid") valid++;
    }
  });

  const args = ["--import", PRINT_PEAK, path.join(root, "dist/cli.js"), "batch", "--json", schemaFile, file];
  let printed = { stdout: "", stderr: "" };
  const batch = secondsOf(() => {
    printed = spawnSync(process.execPath, args, { encoding: "utf8" });
  });
  fs.rmSync(folder, { recursive: true });
  if (JSON.parse(printed.stdout).valid !== valid) throw new Error("The batch and the loop disagree.");

  const peak = Math.max(...printed.stderr.trim().split("\n").map(Number)) / 1024;
  console.log(
    `${copies} MB, ${copies * lines.length} answers: batch ${batch.toFixed(1)} s, loop ${loop.toFixed(1)} s,`,
    `speed ratio ${(loop / batch).toFixed(2)}, peak memory ${peak.toFixed(0)} MiB`,
  );
}

console.log(`Node ${process.version} on ${os.availableParallelism()} × ${os.cpus()[0]?.model}`);
measure(Math.ceil(megabytes / 10));
measure(megabytes);
