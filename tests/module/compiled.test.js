// A compiled schema copies the report that most passing answers share, where `check` makes each anew.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile } from "../../dist/misfit.js";
import { text } from "../support/helpers.js";

const SCHEMA = text({
  properties: { day: { format: "date", minLenght: 1 }, tags: { items: { type: "string" } } },
});

test("a compiled schema's reports are those of check, whatever was checked before", () => {
  const answers = [
    { tags: [] },
    { tags: ["a", "b"] },
    { tags: [1] },
    { day: "Monday" },
    { tags: ["a"] },
    { tags: [], a: 1, b: 2 },
    { tag: [], day: "2025-01-01" },
  ].map(text);
  for (const options of [{}, { gates: ["pydantic", "zod"] }]) {
    const schema = compile(SCHEMA, options);
    for (const answer of [...answers, ...answers])
      assert.equal(JSON.stringify(schema.check(answer)), JSON.stringify(check(SCHEMA, answer, options)));
  }
});

test("a call to another tool does not get the first one's report", () => {
  const tools = text(["a", "b"].map((name) => ({ name, input_schema: { properties: { [name]: {} } } })));
  const schema = compile(tools);
  for (const name of ["a", "b", "a"]) {
    const call = text({ type: "tool_use", id: "toolu_1", name, input: { [name]: 1 } });
    assert.deepEqual(schema.check(call), check(tools, call));
  }
});

test("changing a report changes no later one", () => {
  const schema = compile(SCHEMA);
  const first = schema.check('{"tags": []}');
  first.schemaIssues[0].span.start = -1;
  first.notes.push("mine");
  first.verdict.outcome = "mine";
  assert.deepEqual(schema.check('{"tags": []}'), check(SCHEMA, '{"tags": []}'));
});
