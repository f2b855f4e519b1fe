import assert from "node:assert/strict";
import fs from "node:fs";
import { test } from "node:test";
import { check } from "../../dist/misfit.js";
import { compare } from "./gates/compare.js";

const none = (...differences) => assert.deepEqual(differences.flat().slice(0, 3), []);

test("the Zod gate gives Zod 4's outcome, path, code and sentence on random schemas", () => {
  const { accepted, codes, undecided, wrongOutcome, wrongError, wrongWords } = compare("zod", 600);
  none(undecided, wrongOutcome, wrongError, wrongWords);
  assert.ok(accepted > 2000);
  const expected = `invalid_format invalid_key invalid_type invalid_union invalid_value not_multiple_of too_big
    too_small unrecognized_keys`;
  assert.deepEqual([...codes].sort(), expected.split(/\s+/));
});

test("it gives Zod 3's outcome on what zod-to-json-schema prints", () => {
  const { accepted, refused, undecided, wrongOutcome } = compare("zod3", 200);
  none(undecided, wrongOutcome);
  assert.ok(accepted > 500 && refused > 500);
});

test("the MCP gate gives the SDK's outcome and one of its errors, or none", () => {
  const { accepted, refused, codes, undecided, wrongOutcome, wrongError } = compare("mcp", 600);
  none(wrongOutcome, wrongError);
  // A third of the schemas are odd on purpose, with loops and broken references.
  assert.ok(undecided.length < (accepted + refused) / 10, `${undecided.length} have no estimate`);
  assert.ok(codes.has("format") && codes.has("additionalItems"));
});

// Each line is a model with one field, and what Pydantic 2.14.4 said of some values for it.
const recorded = fs
  .readFileSync(new URL("gates/pydantic.jsonl", import.meta.url), "utf8")
  .trim()
  .split("\n");
for (const { type, schema, results } of recorded.map((line) => JSON.parse(line))) {
  test(`the Pydantic gate says what Pydantic said of ${type}`, () => {
    const estimate = ([field]) => {
      const { gates, likelyGate } = check(JSON.stringify(schema), JSON.stringify({ field }), {
        likelyGate: true,
      });
      return [field, gates[likelyGate].printed ?? gates.pydantic.outcome];
    };
    assert.deepEqual(results.map(estimate), results);
  });
}
