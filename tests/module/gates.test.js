import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../../dist/misfit.js";

const ALL = ["pydantic", "zod", "mcp"];
const DRAFT_7 = "http://json-schema.org/draft-07/schema#";
const text = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const run = (schema, answer, options = { gates: ALL }) => check(text(schema), text(answer), options);
const model = (properties, more) => ({
  type: "object",
  properties,
  required: Object.keys(properties),
  ...more,
});
const outcomes = ({ gates }) => ALL.map((name) => gates[name].outcome);
const mismatches = (report) => report.notes.filter((note) => note.kind === "format-mismatch");
const DATE = { type: "string", format: "date" };
const INTEGER = { type: "integer" };

test("no gate is estimated unless asked for, and none changes the list or the verdict", () => {
  const [schema, answer] = [model({ qty: INTEGER }), { qty: "2" }];
  const { gates, outcomeByGate, ...rest } = run(schema, answer);
  delete rest.violations[0].letThrough;
  assert.deepEqual(run(schema, answer, {}), rest);
  assert.deepEqual(outcomes({ gates }), ["accepted", "refused", "refused"]);
  assert.deepEqual(outcomeByGate, { pydantic: "passed", zod: "failed", mcp: "failed" });
  assert.throws(() => run(schema, answer, { gates: ["joi"] }), /joi.*pydantic/);
});

test("a refusal points into the pasted text, also inside a wrapper", () => {
  const content = JSON.stringify({ due: "March 1, 2025" });
  const pasted = JSON.stringify({
    choices: [{ finish_reason: "stop", message: { role: "assistant", content } }],
  });
  const { status, gates } = run(model({ due: DATE }), pasted);
  assert.equal(status, "valid");
  assert.deepEqual(
    ALL.map((name) => [gates[name].printed, pasted.slice(gates[name].span.start, gates[name].span.end)]),
    [
      "due: Input should be a valid date or datetime, invalid character in year [type=date_from_datetime_parsing]",
      "due: Invalid ISO date [invalid_format]",
      'data/due must match format "date"',
    ].map((printed) => [printed, String.raw`\"March 1, 2025\"`]),
  );
});

const LET_THROUGH = [
  [model({ qty: INTEGER }), { qty: "2" }, { pydantic: 'Pydantic turns "2" into 2.' }],
  [model({ on: { type: "boolean" } }), { on: "yes" }, { pydantic: 'Pydantic turns "yes" into True.' }],
  [model({ due: DATE }), { due: 86400 }, { pydantic: "Pydantic reads 86400 as a date." }],
  [
    model({ qty: { anyOf: [INTEGER, { type: "null" }] } }),
    { qty: "2" },
    { pydantic: 'Pydantic turns "2" into 2.' },
  ],
  [model({ a: {} }, { additionalProperties: false }), { a: 1, b: 1 }, { zod: "Zod drops this key." }],
  [
    model({ a: {}, unit: { default: "C" } }),
    { a: 1 },
    { pydantic: 'Pydantic fills in the default, "C".', zod: 'Zod fills in the default, "C".' },
  ],
  [
    { type: "array", items: INTEGER, uniqueItems: true },
    [1, 1],
    { pydantic: "Pydantic makes a set of this, and drops the repeats." },
  ],
  [
    { type: "array", prefixItems: [INTEGER] },
    [null],
    { mcp: "The MCP client reads every schema as Ajv reads draft 7, and does not see this." },
  ],
  [model({ qty: { type: "integer", minimum: 5 } }), { qty: "2" }, undefined],
];
for (const [schema, answer, expected] of LET_THROUGH) {
  test(`${text(answer)} is let through by ${Object.keys(expected ?? { nothing: 0 })}`, () => {
    assert.deepEqual(
      run(schema, answer).violations.map((violation) => violation.letThrough),
      [expected],
    );
  });
}

test("a violation is said to be let through even where the gate refuses another", () => {
  const { violations, gates } = run(model({ a: INTEGER, b: INTEGER, c: INTEGER }), { a: "x", b: "2" });
  assert.equal(gates.pydantic.instancePath, "/a");
  assert.deepEqual(
    violations.map((violation) => Boolean(violation.letThrough)),
    [false, false, true],
  );
});

const NO_ESTIMATE = [
  [
    "pydantic",
    model({ a: { type: "string", not: { const: "x" } } }),
    /"not" at #\/properties\/a, which Pydantic/,
  ],
  ["zod", model({ a: {} }, { if: {} }), /"if" at its root, which Zod/],
  ["zod", model({ a: { type: "array", uniqueItems: true } }), /"uniqueItems"/],
  ["pydantic", model({ a: { oneOf: [INTEGER, DATE] } }), /"oneOf"/],
  ["pydantic", model({ a: {} }, { definitions: {} }), /"definitions"/],
  ["pydantic", { properties: { a: {} } }, /"properties"/],
  ["pydantic", model({ a: { type: "string", format: "ipv4network" } }), /format "ipv4network" is not known/],
  ["pydantic", model({ a: { type: "string", pattern: "^\\w+$" } }), /beyond ASCII/],
  ["mcp", model({ a: { type: "string", format: "uri-template" } }), /rarer formats/],
  ["mcp", model({ a: { nullable: true } }), /cannot compile.*"nullable" cannot be used/],
  ["zod", { $ref: "#/$defs/lost" }, /cannot be used/],
];
for (const [gate, schema, reason] of NO_ESTIMATE) {
  test(`${gate} has no estimate for ${text(schema)}`, () => {
    const { outcome, message } = run(schema, { a: "José" }).gates[gate];
    assert.equal(outcome, "none");
    assert.match(message, reason);
  });
}

test("Pydantic accepts under a larger union only what it would whether that has Decimal or float | str", () => {
  const [number, string, list] = [{ type: "number", minimum: 0 }, { type: "string" }, { type: "array" }];
  const outcome = (anyOf, a) => run(model({ a: { anyOf } }), { a }).gates.pydantic.outcome;
  const each = (anyOf) => ["1.5", 2, [], "abc", "-1", true, -1, {}].map((a) => outcome(anyOf, a)).join(" ");
  const ambiguous = "accepted accepted accepted none none none refused refused";
  assert.deepEqual([each([number, string, list]), each([number, list, string])], [ambiguous, ambiguous]);
  // Decimal prints its number first, and another option may take the value anyway.
  assert.equal(outcome([string, number, list], "abc"), "accepted");
  assert.equal(outcome([number, string, { type: "boolean" }], "yes"), "accepted");
  const { gates, violations } = run(model({ a: { anyOf: [number, string, list] } }), { a: true });
  assert.match(gates.pydantic.message, /Decimal/);
  assert.equal(violations[0].letThrough, undefined);
});

test("a check that ends early still has an entry for each gate", () => {
  assert.deepEqual(outcomes(run("{", {})), ["none", "none", "none"]);
  assert.deepEqual(outcomes(run({}, "[".repeat(300))), ["none", "none", "none"]);
});

test("references that loop or double end in no estimate", () => {
  const twice = (next) => ({ anyOf: [{ $ref: next }, { $ref: next }] });
  const levels = Array.from({ length: 40 }, (_, level) => [level, twice(`#/$defs/${level + 1}`)]);
  const doubling = { $ref: "#/$defs/0", $defs: { ...Object.fromEntries(levels), 40: INTEGER } };
  for (const schema of [twice("#"), doubling])
    assert.deepEqual(outcomes(run(schema, [])), ["none", "none", "none"]);
});

test("the deepest answer is read under a recursive union", () => {
  const tree = { anyOf: [INTEGER, { type: "array", items: { $ref: "#" } }] };
  const nested = (depth) => `${"[".repeat(depth)}1${"]".repeat(depth)}`;
  assert.deepEqual(outcomes(run(tree, nested(200))), ["accepted", "accepted", "accepted"]);
  assert.equal(run(tree, nested(256)).gates.zod.outcome, "accepted");
  assert.equal(run(tree, nested(201)).gates.pydantic.code, "json_invalid");
});

test("text that is not JSON is refused before any schema is applied", () => {
  const { gates } = run(model({ a: INTEGER }), '```json\n{"a": 1}\n```');
  assert.deepEqual(
    ALL.map((name) => gates[name].code),
    ["json_invalid", "SyntaxError", "SyntaxError"],
  );
});

test("Pydantic reads NaN, so it is not said to refuse it", () => {
  for (const number of ["NaN", "Infinity", "-Infinity"]) {
    assert.deepEqual(outcomes(run(model({ a: { type: "number" } }), `{"a": ${number}}`)), [
      "none",
      "refused",
      "refused",
    ]);
  }
  assert.equal(run({}, "{a: NaN}").gates.pydantic.code, "json_invalid");
});

test("a gate that accepts the JSON of an answer that was cut off does not pass it", () => {
  const message = { role: "assistant", content: '{"a": 1}' };
  const report = run(model({ a: INTEGER }), { choices: [{ finish_reason: "length", message }] });
  assert.deepEqual([report.gates.zod.outcome, report.outcomeByGate.zod], ["accepted", "failed"]);
});

test("a gate accepts several calls only if it accepts each", () => {
  const tools = [{ type: "function", function: { name: "plan", parameters: model({ due: DATE }) } }];
  const call = (due) => ({ type: "function", function: { name: "plan", arguments: text({ due }) } });
  const message = { role: "assistant", tool_calls: [call("2025-03-01"), call("soon")] };
  const report = run({ tools }, { choices: [{ finish_reason: "tool_calls", message }] });
  assert.deepEqual(
    [report, ...report.parts.map((part) => part.report)].map(({ gates }) => gates.zod.outcome),
    ["refused", "accepted", "refused"],
  );
  assert.deepEqual([report.outcome, report.outcomeByGate.zod], ["passed", "failed"]);
});

const TITLED = model({ due_date: { title: "Due Date", type: "string" } }, { title: "Task" });
const ORIGINS = [
  ["pydantic", TITLED],
  ["pydantic", { name: "plan", inputSchema: TITLED }],
  ["mcp", { name: "plan", outputSchema: TITLED }],
  ["mcp", { name: "plan", inputSchema: model({ a: {} }) }],
  ["zod", model({ a: INTEGER }, { $schema: DRAFT_7, additionalProperties: false })],
  ["zod", model({ a: { type: "integer", maximum: Number.MAX_SAFE_INTEGER } })],
  [undefined, model({ a: INTEGER }, { additionalProperties: false })],
  [undefined, model({ ...TITLED.properties, a: INTEGER })],
  [undefined, { name: "plan", input_schema: model({ a: { title: "The first" } }) }],
  [undefined, model({ a: INTEGER }, { $schema: DRAFT_7, $id: "urn:x:a", additionalProperties: false })],
];
for (const [gate, schema] of ORIGINS) {
  test(`${text(schema)} likely came from ${gate ?? "no library"}`, () => {
    const { likelyGate, gates = {} } = run(schema, { a: 1 }, { likelyGate: true });
    assert.deepEqual([likelyGate, Object.keys(gates)], [gate, gate ? [gate] : []]);
  });
}

test("a value that lacks its format is a warning at its place, and stays out of the list and the verdict", () => {
  const answer = '{"due": "soon", "others": ["2025-03-01", "never"]}';
  const schema = model({ due: { anyOf: [DATE, { type: "null" }] }, others: { items: DATE } });
  const report = run(schema, answer, {});
  assert.deepEqual([report.status, report.verdict.outcome, report.violations], ["valid", "accepted", []]);
  assert.deepEqual(
    mismatches(report).map(({ span }) => answer.slice(span.start, span.end)),
    ['"soon"', '"never"'],
  );
  assert.match(mismatches(report)[0].message, /format date, such as "2025-03-04", but found "soon"/);
  const checked = run(schema, answer, { formats: true });
  assert.deepEqual([checked.violations.length, mismatches(checked)], [2, []]);
});

test("there is no such warning where another branch fits, or the format is only a condition", () => {
  const either = { anyOf: [DATE, { type: "string", format: "email" }] };
  for (const schema of [either, { if: DATE, else: {} }]) {
    assert.deepEqual(mismatches(run(schema, '"a@example.com"', {})), []);
  }
  assert.equal(mismatches(run(either, '"soon"', {})).length, 1);
});

test("where Ajv refuses the $schema line, the report has its answer without it", () => {
  const schema = model({ a: INTEGER });
  for (const answer of [{ a: 1 }, { a: "x" }, "{"]) {
    const report = run({ $schema: DRAFT_7, ...schema }, answer, {});
    assert.equal(report.verdict.outcome, "schema-refused");
    assert.deepEqual(report.verdictWithoutSchemaLine, run(schema, answer, {}).verdict);
  }
  const withTuple = run({ $schema: DRAFT_7, items: [INTEGER] }, [1], {});
  assert.match(withTuple.verdictWithoutSchemaLine.message, /data\/items must be object/);
  assert.equal(run(schema, { a: 1 }, {}).verdictWithoutSchemaLine, undefined);
});
