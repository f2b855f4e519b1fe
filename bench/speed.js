// Misfit against its peers: cold, warm and large.
import assert from "node:assert/strict";
import { INVOICES_SCHEMA, invoices } from "./data.js";
import { misfit } from "./module.js";
import { ajvPeer, PEERS } from "./peers.js";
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
 * A peer that throws is charged only the time until it did.
 * @template T
 * @param {() => T} run
 */
function attempt(run) {
  try {
    return run();
  } catch {
    return undefined;
  }
}

/** @param {Case[]} cases */
export function cold(cases) {
  const pairs = cases.map(({ schema, answers }, index) => ({
    schema,
    answer: answers[index % answers.length] ?? "",
  }));
  /** @type {Record<string, () => unknown>} */
  const contestants = {
    "Misfit check": () => pairs.map(({ schema, answer }) => misfit.check(schema, answer).status),
  };
  let serial = 0;
  for (const [name, peer] of Object.entries(PEERS)) {
    // ata-validator remembers schemas by their content, so each round's must be new to it.
    const fresh = (/** @type {string} */ schema) =>
      name === "ata-validator" ? schema.replace(/\{(?=\s*")/, `{"$comment":"${serial++}",`) : schema;
    contestants[name] = () => pairs.map(({ schema, answer }) => !attempt(() => peer(fresh(schema))(answer)));
  }
  const title = `Cold: a new schema and one answer, ${pairs.length} pairs`;
  printRace(title, race(contestants, 3), pairs.length);
  // The code generators take seconds a round, and leave their garbage to whoever runs next.
  const quick = Object.entries(contestants).filter(([name]) => /Misfit|cfworker/.test(name));
  printRace("Cold, the two fastest alone", race(Object.fromEntries(quick), 20), pairs.length);
}

/** @param {Case[]} cases */
export function warm(cases) {
  /** @param {import("./peers.js").Peer} peer */
  const contestant = (peer) => {
    const jobs = cases.flatMap(({ schema, answers }) => {
      const validate = peer(schema);
      return answers.map((answer) => ({ validate, answer }));
    });
    return () => jobs.reduce((count, { validate, answer }) => count + Number(!validate(answer)), 0);
  };
  const ours = contestant((text) => {
    const schema = misfit.compile(text);
    return (answer) => schema.verdict(answer);
  });
  const count = cases.reduce((sum, { answers }) => sum + answers.length, 0);
  const contestants = {
    "Misfit verdict": ours,
    Ajv: contestant(ajvPeer),
    "JSON.parse alone": contestant(() => JSON.parse),
  };
  printRace(`Warm: a compiled schema, ${count} answers`, race(contestants, 60), count);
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
