// Compares what Misfit reads from random Zod code with what Zod does when it runs that code.
// As a script: node tests/parity/source/zod.js DEFINITIONS [FIRST-SEED]
import { isDeepStrictEqual as same } from "node:util";
import { z } from "zod";
import { compile, schemaOf } from "../../../dist/misfit.js";
import { seeded } from "../../support/random.js";
import { slips } from "../gates/values.js";
import { definitions } from "./zod-definitions.js";

const ANSWERS_PER_DEFINITION = 10;

function ruling(schema, answer) {
  let issue;
  try {
    issue = schema.safeParse(JSON.parse(answer)).error?.issues[0];
  } catch {
    // Zod throws where the sides of an intersection give different values.
    return { outcome: "none" };
  }
  if (!issue) return { outcome: "accepted" };
  const path = [...issue.path, ...(issue.keys?.slice(0, 1) ?? [])];
  const instancePath = path.map((key) => `/${`${key}`.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");
  return { outcome: "refused", instancePath, code: issue.code, message: issue.message };
}

export function compare(count, firstSeed = 0) {
  const result = {
    accepted: 0,
    refused: 0,
    undecided: [],
    wrongSchema: [],
    wrongOutcome: [],
    wrongError: [],
  };
  for (let seed = firstSeed; seed < firstSeed + count; seed++) {
    const random = seeded(seed);
    const { code, sample } = definitions(random);
    const schema = new Function("z", `${code} return Root;`)(z);
    const [printed, read] = [z.toJSONSchema(schema, { io: "input" }), schemaOf(code, { tool: "Root" })];
    if (!read || read.unread.length > 0 || !same(JSON.parse(read.text), { ...printed })) {
      result.wrongSchema.push({
        seed,
        code,
        expected: JSON.stringify(printed),
        found: read?.text.replace(/\n */g, ""),
      });
    }
    const checker = compile(code, { tool: "Root" });
    for (let turn = 0; turn < ANSWERS_PER_DEFINITION; turn++) {
      const answer = JSON.stringify(random.chance(0.5) ? slips(random)(sample()) : sample());
      const [expected, found] = [ruling(schema, answer), checker.check(answer).gates?.zod];
      const difference = { seed, code, answer, expected, found };
      const isDoubted = found?.outcome === "none" && found.message.includes("intersection");
      if (isDoubted || (expected.outcome === "none" && found?.outcome === "refused")) continue;
      if (expected.outcome !== "none") result[expected.outcome]++;
      if (!found || found.outcome === "none") result.undecided.push(difference);
      else if (found.outcome !== expected.outcome) result.wrongOutcome.push(difference);
      else if (Object.keys(expected).some((key) => found[key] !== expected[key]))
        result.wrongError.push(difference);
    }
    checker.free();
  }
  return result;
}

if (process.argv[1] === import.meta.filename) {
  for (const [name, found] of Object.entries(compare(...process.argv.slice(2).map(Number)))) {
    console.log(name, found.length ?? found);
    const shortest = Array.isArray(found) ? found.sort((a, b) => a.code.length - b.code.length) : [];
    for (const difference of shortest.slice(0, 4)) console.log(JSON.stringify(difference));
  }
}
