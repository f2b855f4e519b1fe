// From a provider's error to its place in the schema. Each schema has a decoy with a like fault before the real one.
import assert from "node:assert/strict";
import { test } from "node:test";
import { noteKinds, range, report, selected, text } from "../support/helpers.js";
import { chain, closed, holding, INTEGER, many, nested, ref, STRING } from "../support/schemas.js";

const A = "#/properties/a";
const B = "#/properties/b";
const open = (properties, more) => ({ type: "object", properties, ...more });
const pair = (a, b, more) => closed({ a, b }, more);
const twice = (schema) => pair(schema, schema);
const list = (items, more) => ({ type: "array", items, ...more });

const format = (rest) => `Invalid schema for response_format 'ticket': ${rest}`;
const inB = (rest) => format(`In context=('properties', 'b'), ${rest}`);
const call = (rest) => `Invalid schema for function 'file_ticket': ${rest}`;
const output = (rest) => `output_config.format.schema: ${rest}`;
const payload = (name, path, cause = "Cannot find field.") =>
  `Invalid JSON payload received. Unknown name "${name}" at 'generation_config.response_schema${path}': ${cause}`;
const declared = (rest) => `* GenerateContentRequest.tools[0].function_declarations[0].parameters${rest}`;
const REQUIRED =
  "'required' is required to be supplied and to be an array including every key in properties.";

const ERRORS = [
  [inB("'additionalProperties' is required to be supplied and to be false."), twice(open({})), B],
  [inB(`${REQUIRED} Missing 'a'.`), twice(holding(STRING, { required: [] })), B],
  [
    format(`In context=(), ${REQUIRED} Extra required key 'c' supplied.`),
    holding(STRING, { required: ["a", "c"] }),
    "#",
  ],
  [
    format(`In context=(), ${REQUIRED} Extra required key 'b' supplied.`),
    twice({ type: "object", additionalProperties: STRING }),
    B,
  ],
  [inB("schema must have a 'type' key."), twice({}), B],
  [inB("'oneOf' is not permitted."), twice({ oneOf: [STRING] }), B],
  [call("In context=('properties', 'b'), 'allOf' is not permitted."), twice({ allOf: [STRING] }), B],
  [format("context=(), Unsupported keywords ('not',)."), holding({ ...STRING, not: {} }, { not: {} }), "#"],
  [
    format("In context=('anyOf', '1'), 'uniqueItems' is not permitted."),
    holding(ref("Y"), {
      $defs: { X: { anyOf: [STRING, INTEGER] }, Y: { anyOf: [STRING, list(STRING, { uniqueItems: true })] } },
    }),
    "#/$defs/Y/anyOf/1",
  ],
  [
    format("In context=('properties', 'b', 'type', '0'), array schema missing items."),
    twice({ type: ["array", "null"] }),
    B,
  ],
  [inB("'uri' is not a valid format."), twice({ ...STRING, format: "uri" }), B],
  [format(`schema must be a JSON Schema of 'type: "object"', got 'type: "array"'.`), list(STRING), "#"],
  [format("In context=(), object schema missing properties."), { type: "object" }, "#"],
  [
    "$ref cannot have keywords {'description'}",
    pair({ $ref: "#", title: "T" }, { $ref: "#", description: "D" }),
    B,
  ],
  [
    inB("reference can only point to definitions defined at the top level of the schema."),
    pair(STRING, { $ref: A }),
    B,
  ],
  [inB("remote references are not permitted."), twice({ $ref: "https://example.com/x" }), B],
  ["reference to component '#/$defs/Y' which was not found", pair(ref("X"), ref("Y")), B],
  [
    inB('" is not allowed in string literals for structured outputs (strict=true).'),
    twice({ ...STRING, const: '"' }),
    B,
  ],
  [
    "Invalid JSON schema: regex lookaround is not supported. Found at $.properties.b.items.anyOf[0].pattern.",
    twice(list({ anyOf: [{ ...STRING, pattern: "(?!x)" }] })),
    `${B}/items/anyOf/0`,
  ],
  [format("11 levels of nesting exceeds limit of 10."), nested(11), "#"],
  [
    format("Expected at most 1000 enum values in total within a single schema."),
    holding({ ...INTEGER, enum: range(1001) }),
    "#",
  ],
  [
    call(
      "schema must have type 'object' and not have 'oneOf'/'anyOf'/'allOf'/'enum'/'not' at the top level.",
    ),
    open({}, { anyOf: [{}] }),
    "#",
  ],
  [
    call("[{'type': 'integer'}] is not of type 'object', 'boolean'."),
    pair(list([STRING]), list([INTEGER])),
    B,
  ],
  [call("[] is not of type 'object'"), holding(open([])), A],
  [
    call("'^\\\\p{Lu}$' is not a 'regex'."),
    pair({ ...STRING, pattern: "\\p{Sc}" }, { ...STRING, pattern: "^\\p{Lu}$" }),
    B,
  ],

  [
    output("For 'object' type, 'additionalProperties' must be explicitly set to false"),
    pair(STRING, open({})),
    B,
  ],
  [
    "tools.0.custom: For 'object' type, 'additionalProperties: object' is not supported.",
    pair(open({}), open({}, { additionalProperties: STRING })),
    B,
  ],
  [
    output("For 'number' type, property 'minimum' is not supported"),
    pair({ ...INTEGER, minimum: 1 }, { type: "number", minimum: 1 }),
    B,
  ],
  [
    "tools.0.custom: For 'integer' type, properties maximum, minimum are not supported",
    pair({ ...INTEGER, minimum: 1 }, { ...INTEGER, minimum: 1, maximum: 2 }),
    B,
  ],
  [
    "output_format.schema: For 'array' type, property 'uniqueItems' is not supported",
    pair(list(STRING, { maxItems: 1 }), list(STRING, { uniqueItems: true })),
    B,
  ],
  [
    output("For 'array' type, 'minItems' values other than 0 or 1 are not supported (got: [2, 5])"),
    pair(list(STRING, { minItems: 3 }), list(STRING, { minItems: 2 })),
    B,
  ],
  [
    output("For 'object' type, property 'x-b' is not supported"),
    pair(closed({}, { "x-a": 1 }), closed({}, { "x-b": 1 })),
    B,
  ],
  ["tools.0.custom: For 'object' type, property 'properties' is not supported", pair({}, true), B],
  [
    output("For 'string' type, format 'iri' is not supported"),
    pair({ ...STRING, format: "byte" }, { ...STRING, format: "iri" }),
    B,
  ],
  [output("Schema type 'oneOf' is not supported"), pair(STRING, { oneOf: [STRING] }), B],
  [output("Schema keyword 'not' is not supported"), pair(STRING, { ...STRING, not: {} }), B],
  [
    output("For 'anyOf', 'minLength, type' is not supported"),
    pair({ ...STRING, anyOf: [STRING] }, { ...STRING, minLength: 1, anyOf: [STRING] }),
    B,
  ],
  [
    output("Invalid schema: Enum value 'low' does not match declared type '['string', 'null']'"),
    pair({ type: ["string", "null"], enum: ["open"] }, { type: ["string", "null"], enum: ["low"] }),
    B,
  ],
  [output("Empty schema ({}) that accepts any JSON value is not supported."), pair({ title: "A" }, {}), B],
  [
    "tools.0.custom: Invalid schema: Schema type is missing for schema: {'default': None, 'title': 'B'}",
    pair({ default: null, title: "A" }, { default: null, title: "B" }),
    B,
  ],
  [
    "tools.0.custom: Invalid schema: Circular reference detected in schema definitions: Link -> Link.",
    chain(ref("Link")),
    ["#/$defs/Link", "#/$defs/Link/properties/next"],
  ],
  [output("Invalid schema: Reference to non-existent definition: #/$defs/Y"), pair(ref("X"), ref("Y")), B],
  [
    output("Invalid regex in pattern field: Quantifier '?' without preceding element"),
    pair({ ...STRING, pattern: "a" }, { ...STRING, pattern: "(?=a)" }),
    B,
  ],
  [
    output("Unsupported regex feature in pattern field: pattern is too complex for structured output"),
    pair({ ...STRING, pattern: "a" }, { ...STRING, pattern: ".{1,500}" }),
    B,
  ],
  [
    "Schemas contains too many optional parameters (25), which would make grammar compilation inefficient.",
    closed(many(25, STRING), { required: [] }),
    "#",
  ],
  [
    "Schemas contains too many parameters with union types (17 parameters with type arrays or anyOf).",
    closed(many(17, { anyOf: [STRING] })),
    "#",
  ],
  ["Too many strict tools (21). The maximum number of strict tools supported is 20.", holding(STRING), "#"],
  ["The compiled grammar is too large, which would cause performance issues.", holding(STRING), "#"],
  [
    "tools.0.custom.input_schema: input_schema does not support oneOf, allOf, or anyOf at the top level",
    open({}, { allOf: [{}] }),
    "#",
  ],
  [
    "tools.0.custom.input_schema.properties: Property keys should match pattern '^[a-zA-Z0-9_.-]{1,64}$'",
    open({ a: STRING, "b c": STRING }),
    "#/properties/b c",
  ],
  [
    "tools.0.custom.input_schema: JSON schema is invalid. It must match JSON Schema draft 2020-12.",
    pair(STRING, list([STRING])),
    B,
  ],
  ["tools.0.custom.input_schema.type: Field required", { properties: {} }, "#"],

  [
    "ref loops are only supported if they include optional values, but a ref loop of required fields was found at $defs.Link.properties.next",
    chain(ref("Link")),
    "#/$defs/Link/properties/next",
  ],
  [
    "reference to undefined schema at properties.a.b.anyOf.0",
    closed({ a: ref("X"), "a.b": { anyOf: [ref("X")] } }),
    "#/properties/a.b/anyOf/0",
  ],
  [
    "schema at top-level requires unspecified property 'c'",
    holding(open({}, { required: ["c"] }), { required: ["c"] }),
    "#",
  ],
  ["schema at properties.b.items must be a boolean or an object", twice(list([STRING])), B],
  [
    "The specified schema produces a constraint that has too many states for serving.",
    holding(list(STRING, { maxItems: 2000 })),
    "#",
  ],
  ["Request contains an invalid argument.", holding(list(STRING, { maxItems: 2000 })), "#"],
  [payload("additionalProperties", ".properties[1].value.items"), twice(list(holding(STRING))), `${B}/items`],
  [
    payload("$schema", ""),
    { $schema: "https://json-schema.org/draft/2020-12/schema", ...open({ a: STRING }) },
    "#",
  ],
  [
    payload("type", ".properties[1].value", "Proto field is not repeating, cannot start list."),
    twice({ type: ["string", "null"] }),
    B,
  ],
  [
    "Invalid value at 'tools[0].function_declarations[0].parameters.properties[1].value.enum[0]' (TYPE_STRING), 1",
    twice({ ...INTEGER, enum: [1] }),
    B,
  ],
  [declared(".properties[b].enum: only allowed for STRING type"), twice({ enum: ["x"] }), B],
  [declared(".properties[b].enum[0]: cannot be empty"), twice({ ...STRING, enum: [""] }), B],
  [
    declared(".properties[b].enum: should be non-empty for STRING type with enum format"),
    twice({ ...STRING, format: "enum" }),
    B,
  ],
  [declared(".properties[b].items.items: missing field."), twice(list({ type: "array" })), `${B}/items`],
  [
    declared(".properties[b].items: field predicate failed: $type == Type.ARRAY"),
    twice({ items: STRING }),
    B,
  ],
  [
    declared(".properties[b].properties: only allowed for OBJECT type"),
    twice({ properties: { c: STRING } }),
    B,
  ],
  [declared(".required[1]: property is not defined"), holding(STRING, { required: ["a", "c"] }), "#"],
  [
    '* GenerateContentRequest.generation_config.response_schema.properties["b"].properties: should be non-empty for OBJECT type',
    twice({ type: "object" }),
    B,
  ],
  [
    declared(".properties[b].type: must be specified when not using one_of, any_of or all_of fields"),
    twice({}),
    B,
  ],
  [
    "Unable to submit request because `file_ticket` functionDeclaration `parameters.b.a` schema specified other fields alongside any_of.",
    twice(holding({ title: "A", anyOf: [STRING] })),
    `${B}/properties/a`,
  ],
];

const pythonString = (message) => `'${message.replace(/['\\]/g, "\\$&")}'`;
const WRAPPINGS = {
  "a sentence": (message) => message,
  "a body": (message) => JSON.stringify({ error: { message, code: 400 } }, null, 2),
  "a Python exception": (message) =>
    `BadRequestError: Error code: 400 - {'error': {'message': ${pythonString(message)}}}`,
  "a JavaScript exception": (message) =>
    `BadRequestError: 400 ${message}\n    at APIError.generate (error.mjs:41:20)`,
  "a gateway's body": (message) =>
    text({
      error: {
        message: "Provider returned error",
        code: 400,
        metadata: { raw: text({ error: { message } }) },
      },
    }),
};

const ofKind = ({ notes }, wanted) => notes.filter(({ kind }) => kind === wanted);
const pathsOf = (notes) => notes.map(({ schemaPath }) => schemaPath);

for (const [message, schema, place] of ERRORS) {
  test(message, () => {
    for (const [name, wrap] of Object.entries(WRAPPINGS)) {
      const result = report(schema, wrap(message));
      assert.ok(noteKinds(result).includes("failed"), name);
      assert.deepEqual(pathsOf(ofKind(result, "refused-here")), [place].flat(), name);
      assert.deepEqual([result.violations, result.status === "valid"], [[], false], name);
    }
  });
}

test("the faults that the provider would report next follow, each with its span", () => {
  const schema = text(
    pair({ ...STRING, format: "uri" }, list(STRING, { uniqueItems: true }), { required: ["a"] }),
  );
  const result = report(schema, inB("'uniqueItems' is not permitted."));
  const [blamed] = ofKind(result, "refused-here");
  assert.deepEqual(
    [selected(schema, blamed.span), blamed.destination],
    ['"uniqueItems":true', { target: "openai", use: "format" }],
  );
  assert.deepEqual(
    ofKind(result, "refused-next").map(({ span }) => selected(schema, span)),
    ['"required":["a"]', '"format":"uri"'],
  );
});

test("each line of Gemini's error has its place", () => {
  const message = [0, 1].map((index) => payload("const", `.properties[${index}].value`)).join("\n");
  assert.deepEqual(
    pathsOf(ofKind(report(twice({ const: "x" }), WRAPPINGS["a body"](message)), "refused-here")),
    [A, B],
  );
});

test("among a request's tools, the one that is named or counted is blamed", () => {
  const tools = ["one", "two"].map((name) => ({
    name,
    strict: true,
    input_schema: holding({ ...INTEGER, minimum: 1 }),
  }));
  const counted = report(
    { tools: [{ type: "web_search", name: "web" }, ...tools] },
    "tools.2.custom: For 'integer' type, property 'minimum' is not supported",
  );
  assert.match(ofKind(counted, "refused-here")[0].message, /in "two"/);
  assert.match(ofKind(counted, "refused-next")[0].message, /in "one"/);
  const functions = ["one", "file_ticket"].map((name) => ({ name, parameters: holding({ type: "array" }) }));
  const named = report({ functions }, call("In context=('properties', 'a'), array schema missing items."));
  assert.match(ofKind(named, "refused-here")[0].message, /in "file_ticket"/);
});

test("an error that nothing matches says so, and blames no place", () => {
  const [note] = ofKind(
    report(holding(STRING), output("Schema keyword 'not' is not supported")),
    "refused-here",
  );
  assert.match(note.message, /nothing in this one matches/);
  assert.equal(note.schemaPath, undefined);
  assert.deepEqual(
    ofKind(report(open({}), { error: { message: "Rate limit reached", code: 429 } }), "refused-here"),
    [],
  );
});

test("an answer that quotes such an error is still an answer", () => {
  const answer = text({ a: inB("'oneOf' is not permitted.") });
  assert.equal(report(holding(STRING), answer).status, "valid");
  for (const wrapped of [
    answer,
    `Here you are:\n\`\`\`json\n${answer}\n\`\`\``,
    text({ choices: [{ message: { role: "assistant", content: answer }, finish_reason: "stop" }] }),
  ]) {
    assert.ok(
      !noteKinds(report(holding(STRING), wrapped)).some((kind) => ["failed", "refused-here"].includes(kind)),
    );
  }
});
