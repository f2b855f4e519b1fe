import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, range, report } from "../support/helpers.js";

const pet = (kind, properties) => ({
  type: "object",
  properties: { kind: { const: kind }, ...properties },
  required: ["kind", ...Object.keys(properties)],
});
const PETS = {
  oneOf: [{ $ref: "#/$defs/Cat" }, { $ref: "#/$defs/Dog" }, { type: "null" }],
  $defs: { Cat: pet("cat", { lives: { maximum: 9 }, name: {} }), Dog: pet("dog", { kg: { maximum: 120 } }) },
};

test("the tag picks the branch, even against the keys, and the others are kept beside it", () => {
  const result = report(PETS, { kind: "dog", kg: 400, lives: 1, name: "x" });
  assert.deepEqual(faults(result), ["$.kg maximum"]);
  assert.deepEqual(
    result.violations[0].otherBranches.map((branch) => [branch.label, faults(branch)]),
    [
      ['oneOf 1: kind is "cat"', ["$.kind const"]],
      ["oneOf 3: null", ["$ type"]],
    ],
  );
});

test("an unknown tag is one violation that names the allowed tags", () => {
  const { violations } = report(PETS, { kind: "Dog" });
  assert.deepEqual(
    violations.map(({ path, message, hint }) => [path, message, hint.kind]),
    [["$.kind", 'The tag "Dog" is unknown; expected "cat" or "dog".', "near-value"]],
  );
});

test("without a tag, the keys pick the branch", () => {
  assert.deepEqual(faults(report(PETS, { kg: 3 })), ["$ required"]);
  assert.match(report(PETS, { kg: 3 }).violations[0].schemaPath, /Dog/);
});

test("a tag is found through nested unions", () => {
  const schema = { anyOf: [{ anyOf: [pet("a", {}), pet("b", { n: { type: "null" } })] }, pet("c", {})] };
  assert.deepEqual(faults(report(schema, { kind: "b", n: 1 })), ["$.n type"]);
  assert.match(report(schema, { kind: "z" }).violations[0].message, /"a", "b" or "c"/);
});

test("an enum that every branch shares is no tag", () => {
  const unit = { enum: ["C", "F"] };
  const schema = {
    anyOf: [{ properties: { unit }, required: ["low"] }, { properties: { unit, high: { type: "number" } } }],
  };
  assert.deepEqual(faults(report(schema, { unit: "K", high: "x" })), ["$.unit enum", "$.high type"]);
});

test("when no branch has the value's type or value, one sentence lists them all", () => {
  const say = (schema, answer) => report(schema, answer).violations.map(({ message }) => message);
  assert.deepEqual(say({ anyOf: [{ type: "integer" }, { type: "null" }] }, "[]"), [
    "Expected an integer or null, but found an empty array.",
  ]);
  assert.deepEqual(say({ oneOf: [{ const: "a" }, { enum: ["b", "c"] }] }, '"z"'), [
    'Expected one of "a", "b" or "c", but found "z".',
  ]);
});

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
