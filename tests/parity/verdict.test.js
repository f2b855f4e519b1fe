import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "./compare.js";

const PAIRS = 30_000;
const { outcomes, keywords, undecided, wrong } = compare(PAIRS);

test("no verdict on random pairs differs from Ajv's in outcome, path, keyword or sentence", () => {
  assert.deepEqual(wrong.slice(0, 3), []);
});

test("nearly every pair that Ajv decides gets a verdict", () => {
  const count = Object.values(undecided).reduce((sum, some) => sum + some, 0);
  assert.ok(count < PAIRS / 200, JSON.stringify(undecided));
});

test("the pairs reach every outcome, and every keyword that can come first", () => {
  assert.deepEqual(Object.keys(outcomes).sort(), ["accepted", "none", "refused", "schema-refused"]);
  const expected = `additionalProperties const contains dependencies dependentRequired enum exclusiveMaximum
    exclusiveMinimum items maxItems maxLength maxProperties maximum minItems minLength minProperties minimum multipleOf
    not oneOf pattern required type unevaluatedItems unevaluatedProperties uniqueItems`.split(/\s+/);
  assert.deepEqual(Object.keys(keywords).sort(), [...expected, "false schema"].sort());
});
