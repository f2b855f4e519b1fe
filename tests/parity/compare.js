// Compares our verdicts with Ajv's on random pairs. As a script: node tests/parity/compare.js PAIRS [FIRST-SEED]
import { isDeepStrictEqual } from "node:util";
import { compile } from "../../dist/misfit.js";
import { seeded } from "../support/random.js";
import { ajvGate } from "./ajv.js";
import { generator } from "./generate.js";

const ANSWERS_PER_SCHEMA = 20;

export function compare(pairs, firstSeed = 0) {
  const result = { outcomes: {}, keywords: {}, undecided: {}, wrong: [] };
  const count = (tally, key) => {
    tally[key] = (tally[key] ?? 0) + 1;
  };
  for (let seed = firstSeed; seed < firstSeed + pairs / ANSWERS_PER_SCHEMA; seed++) {
    const generate = generator(seeded(seed));
    const schema = generate.schema();
    const [gate, compiled] = [ajvGate(schema), compile(schema, { unwrap: false })];
    for (const answer of Array.from({ length: ANSWERS_PER_SCHEMA }, generate.answer)) {
      const [theirs, ours] = [gate(answer), compiled.check(answer).verdict];
      count(result.outcomes, theirs.outcome);
      if (theirs.keyword) count(result.keywords, theirs.keyword);
      if (ours.outcome === "none" && theirs.outcome !== "none") count(result.undecided, ours.message);
      const isRight = ours.outcome === "none" || isDeepStrictEqual(ours, theirs);
      if (!isRight || !isDeepStrictEqual(ours, compiled.verdict(answer)))
        result.wrong.push({ seed, schema, answer, theirs, ours });
    }
    compiled.free();
  }
  return result;
}

if (import.meta.filename === process.argv[1]) {
  const { wrong, outcomes, undecided } = compare(...process.argv.slice(2).map(Number));
  const shortest = wrong.sort((a, b) => a.schema.length - b.schema.length);
  const oneOfEach = [...new Map(shortest.map((pair) => [pair.seed, pair])).values()];
  for (const pair of oneOfEach.slice(0, 12)) console.log(pair);
  console.log({ ajv: outcomes, noVerdictWhereAjvHasOne: undecided, wrong: wrong.length });
  process.exitCode = wrong.length > 0 ? 1 : 0;
}
