// node scripts/fuzz.js [SECONDS] runs cargo-fuzz on the core, starting from tests/fuzz/seeds.txt and tests/cases.
import fs from "node:fs";
import path from "node:path";
import { recordedCalls } from "../tests/support/cases.js";
import { root, run } from "./run.js";
import { installCargoTool } from "./setup.js";

const MOST_BYTES = 1500;

const folder = path.join(root, "tests/fuzz");
const corpus = path.join(folder, "corpus/check");

fs.mkdirSync(corpus, { recursive: true });
for (const [index, seed] of [...ownSeeds(), ...seedsFromCases()].entries())
  fs.writeFileSync(path.join(corpus, `seed-${index}`), seed);

installCargoTool("cargo-fuzz");
const fuzzer = [`-max_total_time=${process.argv[2] ?? 900}`, `-max_len=${MOST_BYTES}`, "-timeout=30"];
// Natively the core has no unsafe code for a sanitiser to check.
const build = [
  "--fuzz-dir",
  folder,
  "--sanitizer",
  "none",
  "--debug-assertions",
  "--release",
  "--codegen-units=16",
];
run("cargo", "fuzz", "run", ...build, "check", "--", ...fuzzer);

/** A seed is a schema, a zero byte, and an answer. */
function ownSeeds() {
  const lines = fs.readFileSync(path.join(folder, "seeds.txt"), "utf8").trim().split("\n");
  return lines.map((line) => line.replace(" ⇒ ", "\0").replaceAll("⏎", "\n"));
}

function seedsFromCases() {
  const seeds = recordedCalls().map(({ schema, answer }) => `${schema}\0${answer ?? ""}`);
  return new Set(seeds.filter((seed) => Buffer.byteLength(seed) <= MOST_BYTES));
}
