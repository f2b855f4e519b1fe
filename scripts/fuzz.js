// node scripts/fuzz.js [SECONDS] runs cargo-fuzz on the core, starting from tests/fuzz/seeds.txt.
import fs from "node:fs";
import path from "node:path";
import { root, run } from "./run.js";
import { installCargoTool } from "./setup.js";

const folder = path.join(root, "tests/fuzz");
const corpus = path.join(folder, "corpus/check");

fs.mkdirSync(corpus, { recursive: true });
const seeds = fs.readFileSync(path.join(folder, "seeds.txt"), "utf8").trim().split("\n");
for (const [index, seed] of seeds.entries())
  fs.writeFileSync(path.join(corpus, `seed-${index}`), seed.replace(" ⇒ ", "\0"));

installCargoTool("cargo-fuzz", "cargo-fuzz");
// Natively the core has no unsafe code for a sanitiser to check. A pattern may backtrack, so a timeout is no finding.
const fuzzer = [
  `-max_total_time=${process.argv[2] ?? 900}`,
  "-max_len=1500",
  "-fork=1",
  "-timeout=10",
  "-ignore_timeouts=1",
];
run(
  "cargo",
  "fuzz",
  "run",
  "--fuzz-dir",
  folder,
  "--sanitizer",
  "none",
  "--debug-assertions",
  "--release",
  "check",
  "--",
  ...fuzzer,
);
