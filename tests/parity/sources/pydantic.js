// Compares what Misfit reads from random Python classes with what Pydantic makes of them.
// As a script: node tests/parity/sources/pydantic.js DEFINITIONS [FIRST-SEED]
import { isDeepStrictEqual } from "node:util";
import { compile, schemaOf } from "../../../dist/misfit.js";
import { seeded } from "../../support/random.js";
import { askPydantic } from "../gates/pydantic.js";
import { slips } from "../gates/values.js";
import { pythonClasses } from "./python.js";

const ANSWERS_PER_DEFINITION = 10;

function caseOf(seed) {
  const random = seeded(seed);
  const { source, model, sample } = pythonClasses(random);
  const slip = slips(random);
  const answer = () => JSON.stringify(random.chance(0.5) ? slip(sample()) : sample());
  return { seed, source, model, answers: Array.from({ length: ANSWERS_PER_DEFINITION }, answer) };
}

export function compare(definitions, firstSeed = 0) {
  const cases = askPydantic(Array.from({ length: definitions }, (_, index) => caseOf(firstSeed + index)));
  const result = {
    accepted: 0,
    refused: 0,
    wrongSchema: [],
    undecided: [],
    wrongOutcome: [],
    wrongPlace: [],
  };
  for (const { seed, source, model, schema, answers, expected } of cases) {
    const options = { tool: model, unwrap: false };
    const [ours, theirs] = [JSON.parse(schemaOf(source, options).text), JSON.parse(schema)];
    if (!isDeepStrictEqual(ours, theirs)) result.wrongSchema.push({ seed, source, ours, theirs });
    const compiled = compile(source, options);
    answers.forEach((answer, index) => {
      const [ours, theirs] = [compiled.check(answer).gates.pydantic, expected[index]];
      result[theirs.outcome] += 1;
      result[difference(ours, theirs)]?.push({ seed, source, answer, ours, theirs });
    });
    compiled.free();
  }
  return result;
}

function difference(ours, theirs) {
  if (ours.outcome !== theirs.outcome) return ours.outcome === "none" ? "undecided" : "wrongOutcome";
  return "instancePath" in theirs && theirs.instancePath !== ours.instancePath ? "wrongPlace" : undefined;
}

if (import.meta.filename === process.argv[1]) {
  const { accepted, refused, ...differences } = compare(...process.argv.slice(2).map(Number));
  for (const [kind, found] of Object.entries(differences)) {
    const shortest = found.toSorted((one, other) => one.source.length - other.source.length).slice(0, 5);
    for (const { source, ...rest } of shortest) console.log(`${kind}\n${source}\n${JSON.stringify(rest)}\n`);
  }
  const counted = Object.entries(differences).map(([kind, found]) => [kind, found.length]);
  console.log({ accepted, refused, ...Object.fromEntries(counted) });
}
