// npm run bench -- [--corpus FILE] [NAME...] runs the named measurements, or all of them: memory, fresh, cold,
// reports, warm, hot, steady, manifests, large, start, batch, printing, growth, features and bounds.
import os from "node:os";
import { parseArgs } from "node:util";
import { bounds } from "./bounds.js";
import { batch, printing, start } from "./command.js";
import { generateCorpus, readCorpus } from "./data.js";
import { features } from "./features.js";
import { manifests } from "./manifests.js";
import { growth, memory } from "./scale.js";
import { cold, fresh, hot, large, reports, steady, verified, warm } from "./speed.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpus: { type: "string" } },
});
const isWanted = (/** @type {string} */ name) => positionals.length === 0 || positionals.includes(name);

console.log(`Node ${process.version} on ${os.availableParallelism()} × ${os.cpus()[0]?.model}`);
if (isWanted("memory")) memory();
const races = Object.entries({ fresh, cold, reports, warm, hot, steady }).filter(([name]) => isWanted(name));
if (races.length > 0) {
  const cases = verified(values.corpus ? readCorpus(values.corpus) : generateCorpus(500));
  for (const [, run] of races) run(cases);
}
if (isWanted("manifests")) manifests();
if (isWanted("large")) large();
if (isWanted("start")) start();
if (isWanted("batch")) batch();
if (isWanted("printing")) printing();
if (isWanted("growth")) growth();
if (isWanted("features")) await features();
if (isWanted("bounds")) bounds();
