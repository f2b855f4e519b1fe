// npm run bench -- [--corpus FILE] [memory] [cold] [warm] [large] [growth]
import os from "node:os";
import { parseArgs } from "node:util";
import { generateCorpus, readCorpus } from "./data.js";
import { growth, memory } from "./scale.js";
import { cold, large, verified, warm } from "./speed.js";

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { corpus: { type: "string" } },
});
const isWanted = (/** @type {string} */ name) => positionals.length === 0 || positionals.includes(name);

console.log(`Node ${process.version} on ${os.availableParallelism()} × ${os.cpus()[0]?.model}`);
if (isWanted("memory")) memory();
if (isWanted("cold") || isWanted("warm")) {
  const cases = verified(values.corpus ? readCorpus(values.corpus) : generateCorpus(500));
  if (isWanted("cold")) cold(cases);
  if (isWanted("warm")) warm(cases);
}
if (isWanted("large")) large();
if (isWanted("growth")) growth();
