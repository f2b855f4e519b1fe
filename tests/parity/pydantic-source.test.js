import assert from "node:assert/strict";
import { test } from "node:test";
import { compare } from "./sources/pydantic.js";

test("random Python classes give the schema that Pydantic prints, and its outcome and first error", () => {
  const { accepted, refused, ...differences } = compare(300);
  assert.deepEqual(Object.values(differences).flat().slice(0, 2), []);
  assert.ok(accepted > 500 && refused > 500, `${accepted} accepted, and ${refused} refused`);
});
