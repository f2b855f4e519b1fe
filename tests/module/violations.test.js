import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile } from "../../dist/misfit.js";
import { faults, noteKinds, range, report, selected } from "../support/helpers.js";

const SENTENCES = [
  [{ type: ["integer", "null"] }, '"7"', 'Expected an integer or null, but found the string "7".'],
  [{ type: "object" }, "[1]", "Expected an object, but found an array of 1 item."],
  [{ const: "a" }, '"b"', 'Expected "a", but found "b".'],
  [{ enum: [1, "x", null] }, "2", 'Expected one of 1, "x" or null, but found 2.'],
  [
    { enum: range(14) },
    "-1",
    "Expected one of 0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11 or 2 more, but found -1.",
  ],
  [{ exclusiveMaximum: 5 }, "5.0", "Expected less than 5, but found 5.0."],
  [{ multipleOf: 0.05 }, "0.07", "Expected a multiple of 0.05, but found 0.07."],
  [{ maxLength: 1 }, '"😀😀"', "Expected at most 1 character, but found 2."],
  [{ pattern: "^\\d+$" }, '"x"', 'Expected a match for the pattern /^\\d+$/, but found "x".'],
  [
    { format: "uuid", pattern: `^${"[0-9a-f]".repeat(8)}` },
    '"x"',
    'Expected a match for the pattern of the format "uuid", but found "x".',
  ],
  [{ minProperties: 2 }, "{}", "Expected at least 2 properties, but found 0."],
  [{ uniqueItems: true }, "[1, 2, 1.0]", "Expected no repeated items, but [0] and [2] are equal."],
  [{ contains: { const: 1 } }, "[2]", 'Expected at least 1 item to match "contains", but found 0.'],
  [{ prefixItems: [{}], items: false }, "[1, true]", "No item is allowed at index 1, but found true."],
  [{ required: ["id"] }, "{}", 'The required property "id" is missing.'],
  [
    { dependentRequired: { a: ["b"] } },
    '{"a": 1}',
    'The property "b" is missing, and is required because "a" is present.',
  ],
  [
    { properties: { a: {} }, additionalProperties: false },
    '{"z": 1}',
    'The property "z" is not allowed here; the schema has only "a".',
  ],
  [
    { propertyNames: { maxLength: 1 } },
    '{"ab": 1}',
    'The property name "ab" is not allowed: expected at most 1 character, but found 2.',
  ],
  [{ not: { type: "null" } }, "null", 'Found null, which the schema rules out with "not".'],
  [
    { oneOf: [{}, { type: "number" }] },
    "1",
    "Expected exactly one of the oneOf options to match, but options 1 and 2 both do.",
  ],
  [{ type: "number" }, '"\\u001b[2J"', 'Expected a number, but found the string "\\u001b[2J".'],
];

for (const [schema, answer, sentence] of SENTENCES) {
  test(`says: ${sentence}`, () => {
    assert.deepEqual(
      report(schema, answer).violations.map(({ message }) => message),
      [sentence],
    );
  });
}

test("a violation has both paths, and spans in both texts, after emoji and Windows line ends", () => {
  const schema = '{"properties": {"a/b": {"items": {"minimum": 1}}}}';
  const answer = '{\r\n "😀": "😀",\r\n "a/b": [1,\r\n  0]}';
  const [{ span, schemaSpan, ...violation }] = check(schema, answer).violations;
  assert.deepEqual(violation, {
    instancePath: "/a~1b/1",
    path: '$["a/b"][1]',
    schemaPath: "#/properties/a~1b/items/minimum",
    keyword: "minimum",
    message: "Expected at least 1, but found 0.",
  });
  assert.deepEqual([selected(answer, span), span.line, span.column], ["0", 4, 3]);
  assert.equal(selected(schema, schemaSpan), '"minimum": 1');
});

test("violations come in the order of the text, each once", () => {
  const twice = { $ref: "#/$defs/text" };
  const schema = {
    required: ["z"],
    properties: { b: twice, a: { allOf: [twice, twice] } },
    $defs: { text: { type: "string" } },
  };
  assert.deepEqual(faults(report(schema, { a: 1, b: 2 })), ["$ required", "$.a type", "$.b type"]);
});

test("maxErrors cuts the list, and says so only when it does", () => {
  const cut = (maxErrors) => report({ items: false }, [1, 2, 3], { maxErrors });
  assert.deepEqual([cut(2).violations.length, cut(2).truncated], [2, true]);
  assert.equal(cut(Number.POSITIVE_INFINITY).violations.length, 3);
  assert.deepEqual([cut(3).violations.length, cut(3).truncated], [3, false]);
});

const EXACT = [
  ['{"maximum": 9007199254740992}', "9007199254740993", "invalid"],
  ['{"minimum": 1e-400}', "0", "invalid"],
  ['{"minimum": -1e400}', "-1e401", "invalid"],
  ['{"multipleOf": 0.01}', "4.35", "valid"],
  ['{"multipleOf": 7}', "7e999999999", "valid"],
  ['{"multipleOf": 7}', "1e999999999", "invalid"],
  ['{"multipleOf": 1024}', "1e10", "valid"],
  ['{"multipleOf": 1024}', "1e9", "invalid"],
  [`{"multipleOf": ${"3".repeat(50)}}`, "9".repeat(100), "valid"],
  ['{"type": "integer"}', "1.00000000000000000001", "invalid"],
  ['{"type": "integer"}', "1.5e1", "valid"],
  ['{"const": 100}', "1.00e2", "valid"],
];

for (const [schema, answer, status] of EXACT) {
  test(`${answer.slice(0, 30)} is ${status} for ${schema.slice(0, 40)}`, () =>
    assert.equal(check(schema, answer).status, status));
}

test("a property that fails is not also called unevaluated", () => {
  const schema = { allOf: [{ properties: { a: { type: "string" } } }], unevaluatedProperties: false };
  assert.deepEqual(faults(report(schema, { a: 1, b: 1 })), ["$.a type", "$.b unevaluatedProperties"]);
});

test("a repeated key keeps its last value and gets a note", () => {
  const result = report(
    { properties: { n: { type: "string" } }, maxProperties: 1 },
    '{"n": "a", "\\u006e": 2}',
  );
  assert.deepEqual([faults(result), noteKinds(result)], [["$.n type"], ["duplicate-key"]]);
});

test("formats are listed as unchecked, and checked on request in the list only", () => {
  const schema = { prefixItems: [{ format: "date" }, { format: "colour" }] };
  const [plain, checked] = [false, true].map((formats) => report(schema, ["2025-02-30", "x"], { formats }));
  assert.deepEqual(
    [plain.status, plain.uncheckedFormats.map(({ format }) => format)],
    ["valid", ["date", "colour"]],
  );
  assert.deepEqual(checked.uncheckedFormats, [{ format: "colour", schemaPath: "#/prefixItems/1/format" }]);
  assert.deepEqual([faults(checked), checked.verdict.outcome], [["$[0] format"], "accepted"]);
});

const FORMATS = {
  "date-time": ["2016-12-31T15:59:60-08:00", "2025-03-04 09:30:00Z"],
  date: ["2024-02-29", "1900-02-29"],
  time: ["09:30:00.5+01:00", "09:30:00"],
  duration: ["P1Y2M3DT4H", "P1Y3D"],
  email: ["a.b@example.com", "a..b@example.com"],
  hostname: ["a-b.example", "a_b.example"],
  ipv4: ["192.0.2.1", "192.0.2.01"],
  ipv6: ["2001:db8::1", "2001::db8::1"],
  uri: ["urn:a:b", "/relative"],
  uuid: ["3e4666bf-d5e5-4aa7-b8ce-cefe41c7568a", "3e4666bfd5e54aa7b8cecefe41c7568a"],
};

for (const [format, strings] of Object.entries(FORMATS)) {
  test(`checks the format ${format}`, () => {
    assert.deepEqual(faults(report({ items: { format } }, strings, { formats: true })), ["$[1] format"]);
  });
}

test("bytes are read as UTF-8, and a bad byte is named", () => {
  const bytes = (string) => new TextEncoder().encode(string);
  assert.deepEqual(
    check(bytes('\ufeff{"maxLength": 1}'), bytes('\ufeff"éé"')),
    check('{"maxLength": 1}', '"éé"'),
  );
  const { status, notes } = check("{}", Uint8Array.of(0x22, 0xe9, 0x22));
  assert.deepEqual(
    [status, notes[0].message, notes[0].span.column],
    ["not-json", "The bytes from here on are not UTF-8.", 2],
  );
});

test("a caller's mistakes are thrown, and leave the module working", () => {
  assert.throws(() => check({ type: "string" }, "1"), /string or a Uint8Array/);
  assert.throws(() => check("{}", "1", { draft: "5" }), /Bad options/);
  const schema = compile("{}");
  schema.free();
  assert.throws(() => schema.check("1"), /freed/);
  assert.equal(check("{}", "1", { draft: undefined }).status, "valid");
});
