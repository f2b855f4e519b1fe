// Compares the gates with the libraries on random schemas and answers.
// As a script: node tests/parity/gates/compare.js zod|zod3|mcp|pydantic SCHEMAS [FIRST-SEED]
import { AjvJsonSchemaValidator } from "@modelcontextprotocol/sdk/validation/ajv";
import { z } from "zod";
import { z as z3 } from "zod/v3";
import { zodToJsonSchema } from "zod-to-json-schema";
import { compile } from "../../../dist/misfit.js";
import { seeded } from "../../support/random.js";
import { generator } from "../generate.js";
import { models } from "./models.js";
import { askPydantic } from "./pydantic.js";
import { SAMPLES, slips } from "./values.js";

const ANSWERS_PER_SCHEMA = 20;
const ACCEPTED = { outcome: "accepted" };
const pointer = (path) =>
  path.map((part) => `/${`${part}`.replaceAll("~", "~0").replaceAll("/", "~1")}`).join("");

function answersFor(random, sample) {
  const slip = slips(random);
  return Array.from({ length: ANSWERS_PER_SCHEMA }, () =>
    JSON.stringify(random.chance(0.8) ? slip(sample()) : sample()),
  );
}

function zodCase(random) {
  const { root } = models(random, "zod");
  const answers = answersFor(random, root.sample);
  const judge = (answer) => {
    const issue = root.zod.safeParse(JSON.parse(answer)).error?.issues[0];
    if (!issue) return ACCEPTED;
    return {
      outcome: "refused",
      instancePath: pointer(issue.path),
      code: issue.code,
      message: issue.message,
    };
  };
  const schema = z.toJSONSchema(root.zod, { io: random.pick(["input", "output"]) });
  return { schema: JSON.stringify(schema), answers, expected: answers.map(judge) };
}

/** Zod 3 has other codes and sentences, so only its outcome is compared. */
function zod3Case(random) {
  const text = z3.string();
  const [field, samples] = random.pick([
    [text.date(), SAMPLES.date],
    [text.time(), SAMPLES.time],
    [text.datetime(), SAMPLES["date-time"]],
    [text.email(), SAMPLES.email],
    [text.url(), SAMPLES.uri],
    [text.uuid(), SAMPLES.uuid],
    [text.ip(), SAMPLES.ipv4],
    [z3.enum(["a", "ab"]).nullable(), [...SAMPLES.text, null]],
    [z3.number().int().min(1).default(1), SAMPLES.integer],
    [z3.tuple([text, z3.number()]), [["a", 1]]],
    [z3.array(text.optional()), [["a", "b"]]],
  ]);
  const model = z3.object({ field });
  const answers = answersFor(random, () => ({ field: random.pick(samples) }));
  const judge = (answer) => ({
    outcome: model.safeParse(JSON.parse(answer)).success ? "accepted" : "refused",
  });
  const schema = zodToJsonSchema(model, {
    $refStrategy: "none",
    target: random.pick(["jsonSchema7", "openApi3"]),
  });
  return { schema: JSON.stringify(schema), answers, expected: answers.map(judge) };
}

const TUPLE = [{ type: "string" }, { type: "integer" }];
const SMALL_SCHEMAS = [
  ...`date date-time time duration email uri uuid ipv4 ipv6 hostname byte json-pointer int32`
    .split(" ")
    .map((format) => [{ format }, SAMPLES[format]]),
  [{ format: "uri-reference" }, SAMPLES.uri],
  [{ format: "iso-date-time" }, SAMPLES["date-time"]],
  [{ format: "iso-time" }, SAMPLES.time],
  [
    { items: TUPLE, additionalItems: false },
    [
      ["a", 1],
      ["a", 1, 2],
    ],
  ],
  [{ items: TUPLE, additionalItems: { type: "integer" } }, [["a", 1, 2]]],
];

/** In turn: a format or a tuple, what Zod prints for either draft, and the odd schemas that the verdict is tested on. */
export function mcpInput(random, seed) {
  if (seed % 3 === 0) {
    const [schema, samples] = random.pick(SMALL_SCHEMAS);
    return { schema: JSON.stringify(schema), answers: answersFor(random, () => random.pick(samples)) };
  }
  if (seed % 3 === 1) {
    const { root } = models(random, "zod");
    const schema = z.toJSONSchema(root.zod, { target: random.pick(["draft-7", "draft-2020-12"]) });
    return { schema: JSON.stringify(schema), answers: answersFor(random, root.sample) };
  }
  const generate = generator(random);
  return { schema: generate.schema(), answers: Array.from({ length: ANSWERS_PER_SCHEMA }, generate.answer) };
}

function mcpCase(random, seed) {
  const { schema, answers } = mcpInput(random, seed);
  let validate;
  const judge = (answer) => {
    // Ajv would give a promise, which rejects later.
    if (JSON.parse(schema)?.$async) return { outcome: "none" };
    try {
      validate ??= quietly(() => new AjvJsonSchemaValidator().getValidator(JSON.parse(schema)));
      const { valid, errorMessage } = validate(JSON.parse(answer));
      return valid ? ACCEPTED : { outcome: "refused", allErrors: errorMessage };
    } catch (error) {
      return { outcome: "none", thrown: error.message };
    }
  };
  return { schema, answers, expected: answers.map(judge) };
}

/** Ajv warns of each format that it does not know. */
export function quietly(work) {
  const { warn } = console;
  console.warn = () => {};
  try {
    return work();
  } finally {
    console.warn = warn;
  }
}

function pydanticCases(randoms) {
  const asked = randoms.map((random) => {
    const { root, classes } = models(random, "python");
    return { source: classes.join("\n"), model: root.python, answers: answersFor(random, root.sample) };
  });
  return askPydantic(asked);
}

export function compare(library, schemas, firstSeed = 0) {
  const seeds = Array.from({ length: schemas }, (_, index) => firstSeed + index);
  const makeCase = { zod: zodCase, zod3: zod3Case, mcp: mcpCase }[library];
  const cases = makeCase
    ? seeds.map((seed) => makeCase(seeded(seed), seed))
    : pydanticCases(seeds.map(seeded));
  const gate = library === "zod3" ? "zod" : library;
  const result = {
    accepted: 0,
    refused: 0,
    codes: new Set(),
    undecided: [],
    wrongOutcome: [],
    wrongError: [],
    wrongWords: [],
  };
  for (const { schema, answers, expected } of cases) {
    const compiled = compile(schema, { unwrap: false, gates: [gate] });
    answers.forEach((answer, index) => {
      const [theirs, ours] = [expected[index], compiled.check(answer).gates[gate]];
      if (theirs.outcome !== "none") result[theirs.outcome] += 1;
      if (ours.code) result.codes.add(ours.code);
      result[difference(theirs, ours)]?.push({ schema, answer, theirs, ours });
    });
    compiled.free();
  }
  return result;
}

function difference(theirs, ours) {
  const differs = (field) => field in theirs && theirs[field] !== ours[field];
  if (differs("outcome")) return ours.outcome === "none" ? "undecided" : "wrongOutcome";
  if (differs("instancePath") || differs("code")) return "wrongError";
  if (theirs.allErrors && !theirs.allErrors.includes(ours.printed)) return "wrongError";
  return differs("message") || differs("printed") ? "wrongWords" : undefined;
}

if (import.meta.filename === process.argv[1]) {
  const [library, ...counts] = process.argv.slice(2);
  const { accepted, refused, codes, ...differences } = compare(library, ...counts.map(Number));
  const size = ({ schema, answer }) => schema.length + answer.length;
  for (const [kind, pairs] of Object.entries(differences)) {
    const oneOfEach = new Map();
    for (const pair of pairs.sort((a, b) => size(b) - size(a)))
      oneOfEach.set(`${pair.theirs.code} ${pair.ours.code}`, pair);
    for (const pair of oneOfEach.values()) console.log(kind, JSON.stringify(pair));
  }
  const counted = Object.entries(differences).map(([kind, pairs]) => [kind, pairs.length]);
  console.log({ accepted, refused, ...Object.fromEntries(counted) });
}
