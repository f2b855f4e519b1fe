import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "./source/zod.js";

test("random Zod code gives Zod's own schema, outcome and first error, without being run", () => {
  const { accepted, refused, undecided, wrongSchema, wrongOutcome, wrongError } = compare(400);
  assert.deepEqual([undecided, wrongSchema, wrongOutcome, wrongError].flat().slice(0, 3), []);
  assert.ok(accepted > 500 && refused > 500);
});
