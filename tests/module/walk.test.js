// The walk on answers and schemas that are wide, deep or random.
import assert from "node:assert/strict";
import { test } from "node:test";
import { generator } from "../parity/generate.js";
import { faults, range, report } from "../support/helpers.js";
import { seeded } from "../support/random.js";

test("the violations that are kept are the first in the text", () => {
  const schema = {
    allOf: [{ properties: { late: { items: false } } }, { properties: { early: { items: false } } }],
    required: ["id"],
  };
  const result = report(schema, { early: range(10), late: range(5000) });
  assert.deepEqual(faults(result), [
    "$ required",
    ...range(10, (index) => `$.early[${index}] items`),
    ...range(989, (index) => `$.late[${index}] items`),
  ]);
  assert.equal(result.truncated, true);
});

test("a fault that is reached by many routes takes the room of one", () => {
  const schema = { $defs: { a: { items: false } }, allOf: range(50, () => ({ $ref: "#/$defs/a" })) };
  const result = report(schema, range(100), { maxErrors: 100 });
  assert.deepEqual([result.violations.length, result.truncated], [100, false]);
});

test("on random pairs, a short list is the beginning of the whole one", () => {
  let cut = 0;
  for (let seed = 0; seed < 1500; seed++) {
    const generate = generator(seeded(seed));
    const [schema, answer] = [generate.schema(), generate.answer()];
    const [whole, short] = [report(schema, answer), report(schema, answer, { maxErrors: 1 })];
    if (whole.status !== "invalid") continue;
    assert.deepEqual(short.violations[0].span, whole.violations[0].span, `seed ${seed}`);
    assert.equal(short.truncated, whole.violations.length > 1, `seed ${seed}`);
    if (short.truncated) cut++;
  }
  assert.ok(cut > 50);
});

test("a list ends early where its paths are very long", () => {
  const key = "k".repeat(200_000);
  const { violations, truncated } = report({ additionalProperties: { items: false } }, { [key]: range(500) });
  assert.ok(truncated && violations.length > 10 && violations.length < 100);
  assert.equal(violations[10].instancePath, `/${key}/10`);
});

test("many rules on one wide object find their members", () => {
  const schema = {
    allOf: range(8000, (index) => ({
      properties: { [`key${index}`]: { type: "integer" } },
      required: [`key${index}`],
    })),
    dependentRequired: { key1: ["key2", "key7000"] },
    unevaluatedProperties: false,
  };
  const answer = {
    ...Object.fromEntries(range(8000, (index) => [`key${index}`, 1])),
    key20: "1",
    key7000: undefined,
    extra: 1,
  };
  assert.deepEqual(faults(report(schema, answer)).sort(), [
    "$ dependentRequired",
    "$ required",
    "$.extra unevaluatedProperties",
    "$.key20 type",
  ]);
});

const SELF = { $ref: "#" };
const child = (self, more) => ({ properties: { child: self, ...more } });
const tagged = (self) => ["a", "b"].map((kind) => child(self, { kind: { const: kind } }));

/** In each, two subschemas descend into the same child, so a plain walk would double at each level. */
const DOUBLING = {
  "oneOf with unevaluatedProperties": { oneOf: tagged(SELF), unevaluatedProperties: false },
  "anyOf with unevaluatedProperties": { anyOf: tagged(SELF), unevaluatedProperties: false },
  "oneOf with $dynamicRef": { $dynamicAnchor: "node", oneOf: tagged({ $dynamicRef: "#node" }) },
  allOf: { allOf: [child(SELF), tagged(SELF)[1]] },
  "if and else": { if: tagged(SELF)[0], else: tagged(SELF)[1] },
  "properties and patternProperties": { ...tagged(SELF)[1], patternProperties: { "^child$": SELF } },
};

for (const [name, schema] of Object.entries(DOUBLING)) {
  test(`a recursive ${name} is checked a hundred levels deep`, () => {
    const nest = (kind) => range(100).reduce((inner) => ({ child: inner, kind: "b" }), { kind });
    assert.equal(report(schema, nest("b")).status, "valid");
    const { status, violations } = report(schema, nest("c"));
    assert.deepEqual(
      [status, violations.map(({ instancePath }) => instancePath)],
      ["invalid", [`${"/child".repeat(100)}/kind`]],
    );
  });
}

test("a recursive union whose tag comes last is not exponential", () => {
  const node = (op) => ({
    type: "object",
    properties: { of: { $ref: "#" }, op: { const: op } },
    required: ["op"],
  });
  const schema = { anyOf: [{ type: "number" }, ...["neg", "abs", "sqrt"].map(node)] };
  const nest = (leaf) => range(60).reduce((of) => ({ of, op: "sqrt" }), leaf);
  assert.equal(report(schema, nest(1)).status, "valid");
  assert.deepEqual(faults(report(schema, nest("x"))), [`$${".of".repeat(60)} anyOf`]);
});
