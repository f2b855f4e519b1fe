// Ajv itself gives each verdict that tests/cases/ajv.toml expects, and those that need a large schema.
import assert from "node:assert/strict";
import { test } from "node:test";
import { recordedCalls } from "../support/cases.js";
import { range, report, text } from "../support/helpers.js";
import { ajvGate } from "./ajv.js";

function verdictLikeAjvs(schema, answer) {
  const { verdict } = report(schema, answer);
  // Only Misfit says why there is none.
  const comparable = verdict.outcome === "none" ? { outcome: "none" } : verdict;
  assert.deepEqual(comparable, ajvGate(text(schema))(text(answer)));
  return verdict;
}

for (const { name, schema, answer } of recordedCalls("ajv")) {
  test(`Ajv agrees: ${name}`, () => {
    verdictLikeAjvs(schema, answer);
  });
}

test("a long required list does miss the empty name", () => {
  const schema = { required: ["", ...range(199, String)] };
  assert.equal(verdictLikeAjvs(schema, "{}").message, "must have required property ''");
  assert.deepEqual(report(schema, "{}").notes, []);
});

test("there is no verdict where Ajv has too many properties", () => {
  const schema = { properties: Object.fromEntries(range(3000, (n) => [`p${n}`, { type: "null" }])) };
  const { outcome, message } = verdictLikeAjvs(schema, "{}");
  assert.equal(outcome, "none");
  assert.match(message, /stack/);
});

test("there is no verdict where Ajv's words would have a lone surrogate", () => {
  const lone = "\ud800";
  const schemas = [
    { items: { $anchor: lone } },
    { required: [lone] },
    { dependentRequired: { a: [lone] } },
    { additionalProperties: { type: "number" } },
  ];
  for (const schema of schemas) {
    const answer = schema.additionalProperties ? { [lone]: null } : { a: 1 };
    assert.equal(report(schema, answer).verdict.outcome, "none", text(schema));
  }
});
