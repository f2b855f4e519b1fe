// Misfit against its peers: on new schemas, on compiled ones, and on a large answer.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { fileURLToPath } from "node:url";
import { INVOICES_SCHEMA, invoices } from "./data.js";
import { misfit } from "./module.js";
import { ajvPeer, attempt, PEERS } from "./peers.js";
import { printRace, race } from "./race.js";

/** @typedef {import("./data.js").Case} Case */

/**
 * The cases that Ajv can run, having checked that our verdicts on them are Ajv's.
 * @param {Case[]} corpus
 */
export function verified(corpus) {
  return corpus.filter(({ schema, answers }) => {
    const errors = attempt(() => answers.map(ajvPeer(schema)));
    for (const [index, error] of errors?.entries() ?? []) {
      const { instancePath, keyword, message } = error ?? {};
      const refusal = { outcome: "refused", code: "behavior_output_invalid", instancePath, keyword, message };
      assert.deepEqual(
        misfit.check(schema, answers[index] ?? "").verdict,
        error ? refusal : { outcome: "accepted" },
      );
    }
    return errors !== undefined && answers.length > 0;
  });
}

/**
 * So many cases, evenly spread.
 * @param {Case[]} cases
 * @param {number} count
 */
function sample(cases, count) {
  const stride = Math.max(1, Math.floor(cases.length / count));
  return cases.filter((_, index) => index % stride === 0).slice(0, count);
}

/** @param {Case[]} cases */
const pairsOf = (cases) =>
  cases.map(({ schema, answers }, index) => ({ schema, answer: answers[index % answers.length] ?? "" }));

/** @param {Case[]} cases */
export function fresh(cases) {
  const pairs = pairsOf(sample(cases, 320));
  const script = fileURLToPath(new URL("fresh.js", import.meta.url));
  for (const peer of ["Ajv", "@cfworker/json-schema"]) {
    const times = execFileSync(process.execPath, [script], { input: JSON.stringify({ peer, pairs }) });
    printRace(
      `Fresh process: ${pairs.length} new schemas, best of the first four rounds`,
      JSON.parse(String(times)),
      pairs.length,
    );
  }
}

/** @param {Case[]} cases */
export function cold(cases) {
  const pairs = pairsOf(cases);
  /** @type {Record<string, () => unknown>} */
  const contestants = {
    "Misfit check": () => pairs.map(({ schema, answer }) => misfit.check(schema, answer).status),
  };
  let serial = 0;
  for (const [name, peer] of Object.entries(PEERS)) {
    // ata-validator remembers schemas by their content, so each round's must be new to it.
    const renewed = (/** @type {string} */ schema) =>
      name === "ata-validator" ? schema.replace(/\{(?=\s*")/, `{"$comment":"${serial++}",`) : schema;
    contestants[name] = () =>
      pairs.map(({ schema, answer }) => !attempt(() => peer(renewed(schema))(answer)));
  }
  const title = `Cold: a new schema and one answer, ${pairs.length} pairs`;
  printRace(title, race(contestants, 3), pairs.length);
  // The code generators take seconds a round, and leave their garbage to whoever runs next.
  const quick = Object.entries(contestants).filter(([name]) => /Misfit|cfworker/.test(name));
  printRace("Cold, the two fastest alone", race(Object.fromEntries(quick), 20), pairs.length);
}

/**
 * Misfit and Ajv, each with the schemas compiled, and each schema's answers checked so many times in a row.
 * @param {Case[]} cases
 * @param {number} repeats
 * @param {"verdict" | "check"} call
 */
function compiledContestants(cases, repeats, call = "verdict") {
  /** @param {import("./peers.js").Peer} peer */
  const contestant = (peer) => {
    const jobs = cases.map(({ schema, answers }) => ({ validate: peer(schema), answers }));
    return () => {
      let results = 0;
      for (const { validate, answers } of jobs)
        for (let repeat = 0; repeat < repeats; repeat++)
          for (const answer of answers) results += Number(Boolean(validate(answer)));
      return results;
    };
  };
  const ours = contestant((text) => {
    const schema = misfit.compile(text);
    return call === "check" ? (answer) => schema.check(answer) : (answer) => schema.verdict(answer);
  });
  return { [`Misfit ${call}`]: ours, Ajv: contestant(ajvPeer) };
}

const answerCount = (/** @type {Case[]} */ cases) =>
  cases.reduce((sum, { answers }) => sum + answers.length, 0);

/**
 * Goes round all the schemas, so V8 never optimises the code that Ajv makes.
 * @param {Case[]} cases
 */
export function warm(cases) {
  const count = answerCount(cases);
  printRace(`Warm: ${cases.length} compiled schemas in turn`, race(compiledContestants(cases, 1), 20), count);
}

/**
 * As a gate runs, which is Ajv at its best.
 * @param {Case[]} cases
 */
export function hot(cases) {
  const [some, repeats] = [sample(cases, 320), 20];
  const title = `Hot: each of ${some.length} schemas' answers ${repeats} times in a row`;
  printRace(title, race(compiledContestants(some, repeats), 60), repeats * answerCount(some));
}

/**
 * Only the answers that Ajv accepts, or only the others.
 * @param {Case[]} cases
 * @param {boolean} areAccepted
 */
function onlyAnswers(cases, areAccepted) {
  const kept = cases.map(({ schema, answers }) => {
    const validate = ajvPeer(schema);
    return { schema, answers: answers.filter((answer) => (validate(answer) === null) === areAccepted) };
  });
  return kept.filter(({ answers }) => answers.length > 0);
}

/**
 * The whole report, where Ajv gives its first error at most.
 * @param {Case[]} cases
 */
export function reports(cases) {
  for (const areAccepted of [true, false]) {
    const [some, repeats] = [onlyAnswers(sample(cases, 320), areAccepted), 5];
    const title = `Reports: each of ${some.length} schemas' ${areAccepted ? "valid" : "refused"} answers ${repeats} times in a row`;
    printRace(title, race(compiledContestants(some, repeats, "check"), 40), repeats * answerCount(some));
  }
}

/** @param {Case[]} cases */
export function steady(cases) {
  const ratios = sample(onlyAnswers(cases, true), 30).map((one) => {
    const times = race(compiledContestants([one], Math.ceil(1000 / one.answers.length)), 30);
    return (times.Ajv ?? 0) / (times["Misfit verdict"] ?? 0);
  });
  const mean = Math.exp(ratios.reduce((sum, ratio) => sum + Math.log(ratio), 0) / ratios.length);
  const [middle, least, most] = [mean, Math.min(...ratios), Math.max(...ratios)].map((ratio) =>
    ratio.toFixed(2),
  );
  console.log(
    `\nSteady: one schema and its valid answers to 1,000 calls, for each of ${ratios.length} schemas`,
  );
  console.log(`  Misfit verdict is ${middle}× Ajv by geometric mean, from ${least}× to ${most}×`);
}

export function large() {
  const answer = invoices(10e6);
  const [schema, validate] = [misfit.compile(INVOICES_SCHEMA), ajvPeer(INVOICES_SCHEMA)];
  const contestants = {
    "Misfit verdict": () => assert.equal(schema.verdict(answer).outcome, "accepted"),
    "Misfit check": () => assert.equal(schema.check(answer).status, "valid"),
    Ajv: () => assert.equal(validate(answer), null),
  };
  printRace("Large: one valid answer of 10 MB", race(contestants, 15), 1);
}
