import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { rewriteFor } from "../../dist/misfit.js";
import { range, text } from "../support/helpers.js";
import { closed, holding, STRING } from "../support/schemas.js";

const NULL = { type: "null" };
const rewritten = (schema, target) => JSON.parse(rewriteFor(text(schema), target).text);

// Wide enough that work which grew with the square of the width would stall the suite.
describe("a schema that is very wide", () => {
  const WIDTH = 40_000;
  const keys = (prefix) => Object.fromEntries(range(WIDTH, (index) => [`${prefix}-${index}`, 1]));
  const halves = (from) => range(WIDTH, (index) => from + index + 0.5);
  const cases = [
    ["unknown keys", { ...keys("x"), ...holding(STRING) }, holding(STRING)],
    ["keys beside a union", { ...keys("x"), anyOf: [STRING, NULL] }, { anyOf: [STRING, NULL] }],
    [
      "keys to merge",
      {
        allOf: [
          { ...keys("x"), ...holding(STRING) },
          { ...keys("y"), required: ["a"] },
        ],
      },
      holding(STRING),
    ],
    ["enums to merge", { allOf: [{ enum: halves(0) }, { enum: halves(WIDTH) }] }, undefined],
  ];
  for (const [name, before, after] of cases) {
    test(`is rewritten with ${name}`, () => {
      const schema = closed({ a: before }, { required: [] });
      assert.deepEqual(rewritten(schema, "anthropic").properties.a, after);
    });
  }
});
