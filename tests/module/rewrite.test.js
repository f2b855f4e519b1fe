import assert from "node:assert/strict";
import { describe, test } from "node:test";
import { attemptRewrite, checkProviders, rewriteFor } from "../../dist/misfit.js";
import { range, report, selected, text } from "../support/helpers.js";
import { chain, closed, holding, INTEGER, many, nested, ref, STRING } from "../support/schemas.js";

const NULL = { type: "null" };
const open = (properties, more) => ({ type: "object", properties, ...more });
const list = (items, more) => ({ type: "array", items, ...more });
const effectsOf = ({ changes }) => [...new Set(changes.map(({ effect }) => effect))].join(" ");
const rewritten = (schema, target, options) => JSON.parse(rewriteFor(text(schema), target, options).text);
const tagged = (tag) => closed({ kind: { ...STRING, const: tag } });

/** By target: a property before and after, what the changes do, and the use if that is not "format". */
const PROPERTIES = {
  openai: [
    [{ enum: ["x", null] }, { type: ["string", "null"], enum: ["x", null] }, "keeps"],
    [{ oneOf: [tagged("x"), tagged("y")] }, { anyOf: [tagged("x"), tagged("y")] }, "keeps"],
    [
      { oneOf: [INTEGER, { type: "number" }] },
      { anyOf: [INTEGER, { type: "number" }], description: "Exactly one of the alternatives must fit." },
      "widens",
    ],
    [
      {
        allOf: [
          { ...INTEGER, minimum: 1 },
          { minimum: 3, maximum: 9 },
        ],
      },
      { ...INTEGER, minimum: 3, maximum: 9 },
      "keeps",
    ],
    [{ allOf: [holding(STRING), closed({ b: STRING })] }, closed({ a: STRING, b: STRING }), "widens keeps"],
    [
      { ...STRING, description: "Home", format: "uri" },
      { ...STRING, description: "Home\n\n{format: uri}" },
      "widens",
    ],
    [
      closed({ b: { ...STRING, enum: ["x"] } }, { required: [] }),
      closed({ b: { type: ["string", "null"], enum: ["x", null] } }),
      "re-encodes",
    ],
    [
      closed({ b: { ...INTEGER, default: 1 } }, { required: [] }),
      closed({ b: { ...INTEGER, default: 1 } }),
      "narrows",
    ],
    [list([STRING, STRING], { additionalItems: false }), list(STRING, { maxItems: 2 }), "keeps"],
    [{ type: "object" }, { ...STRING, description: "A JSON object, written as a string." }, "re-encodes"],
    [
      { type: "object", additionalProperties: INTEGER, default: {} },
      list(closed({ key: STRING, value: INTEGER }), {
        description: "A map, as a list of pairs. No key may repeat.",
      }),
      "re-encodes",
    ],
  ],
  "openai-tools": [
    [{ type: "array" }, list({}), "keeps"],
    [{ pattern: "(?<y>\\d+)-(?<m>\\d)" }, { pattern: "(\\d+)-(\\d)" }, "keeps"],
    [{ pattern: "\\p{L}" }, { description: "{pattern: \\p{L}}" }, "widens"],
  ],
  anthropic: [
    [{ ...INTEGER, exclusiveMinimum: 0, maximum: 3 }, { ...INTEGER, enum: [1, 2, 3] }, "keeps"],
    [
      { type: "number", minimum: 0, maximum: 1 },
      { type: "number", description: "{minimum: 0, maximum: 1}" },
      "widens",
    ],
    [list(STRING, { minItems: 2 }), list(STRING, { minItems: 1, description: "{minItems: 2}" }), "widens"],
    [{ type: ["string", "null"], enum: ["x", 1, null] }, { enum: ["x", null] }, "keeps"],
    [
      { ...STRING, anyOf: [{ format: "date" }, { format: "time" }] },
      {
        anyOf: [
          { ...STRING, format: "date" },
          { ...STRING, format: "time" },
        ],
      },
      "keeps",
    ],
    [
      holding(STRING, { nullable: true, "x-team": 1 }),
      holding(STRING, { type: ["object", "null"] }),
      "keeps",
    ],
  ],
  "anthropic-tools": [
    [{ minimum: 1, exclusiveMinimum: true }, { exclusiveMinimum: 1 }, "keeps"],
    [open({ b: { type: "str", required: true } }), open({ b: STRING }, { required: ["b"] }), "keeps"],
  ],
  gemini: [
    [list([STRING], { additionalItems: INTEGER }), list(INTEGER, { prefixItems: [STRING] }), "keeps"],
    [open({}, { required: ["b"] }), open({ b: {} }, { required: ["b"] }), "keeps"],
    [list(STRING, { maxItems: 1000 }), list(STRING, { description: "{maxItems: 1000}" }), "widens"],
  ],
  "gemini-openapi": [
    [{ type: ["string", "null"] }, { ...STRING, nullable: true }, "keeps"],
    [{ anyOf: [STRING, NULL], title: "A" }, { ...STRING, title: "A", nullable: true }, "keeps"],
    [
      { type: ["integer", "string"], minLength: 1 },
      { anyOf: [INTEGER, { ...STRING, minLength: 1 }] },
      "keeps",
    ],
    [{ const: "x" }, { ...STRING, enum: ["x"] }, "keeps"],
    [{ ...INTEGER, exclusiveMaximum: 5 }, { ...INTEGER, maximum: 4 }, "keeps"],
    [{ ...INTEGER, enum: [1, 2] }, { type: "INTEGER", enum: ["1", "2"] }, "keeps"],
    [{ ...INTEGER, enum: [1, 2] }, { ...INTEGER, description: "{enum: [1,2]}" }, "widens", "tool"],
  ],
};

for (const [target, rows] of Object.entries(PROPERTIES)) {
  describe(target, () => {
    for (const [before, after, effects, use] of rows) {
      test(text(before), () => {
        const schema = target === "gemini-openapi" ? open({ a: before }) : holding(before);
        const rewrite = rewriteFor(text(schema), target, { use });
        assert.deepEqual([JSON.parse(rewrite.text).properties.a, effectsOf(rewrite)], [after, effects]);
        assert.equal(rewrite.after.outcome, "accepted");
      });
    }
  });
}

test("a schema that the target accepts comes back as it was pasted", () => {
  const schema = `schema = {'type': 'object', 'properties': {'a': {'const': 1.0}}}  # mine`;
  for (const target of ["openai-tools", "anthropic-tools", "gemini"]) {
    const { text, changes } = rewriteFor(schema, target);
    assert.deepEqual([text, changes], [schema, []]);
  }
});

test("order, spelling and layout stay where nothing changed, and what is new follows them", () => {
  const lines = (...all) => all.join("\r\n");
  const head = ["{", '\t"properties": {', '\t\t"b": { "type": "number", "maximum": 1.50e1 },', ""];
  const before = lines(
    ...head,
    '\t\t"\\u00e9": { "$ref": "#/$defs/A" }',
    "\t},",
    '\t"type": "object",',
    '\t"$defs": {',
    '\t\t"A": {',
    '\t\t\t"type": "array"',
    "\t\t}",
    "\t}",
    "}",
    "",
  );
  const after = lines(
    ...head,
    '\t\t"\\u00e9": {',
    '\t\t\t"type": "array",',
    '\t\t\t"items": {}',
    "\t\t}",
    "\t},",
    '\t"type": "object"',
    "}",
    "",
  );
  const rewrite = rewriteFor(before, "gemini-openapi");
  assert.equal(rewrite.text, after);
  const added = rewrite.changes.find(({ message }) => message.includes('"items"'));
  assert.deepEqual([added.schemaPath, selected(before, added.span)], ["#/$defs/A", '"A"']);
});

test("a root that is no object is wrapped, and its recursion follows it", () => {
  const Root = list({ anyOf: [STRING, ref("Root")] });
  assert.deepEqual(
    rewritten(list({ anyOf: [STRING, { $ref: "#" }] }), "openai"),
    closed({ value: ref("Root") }, { $defs: { Root } }),
  );
});

test("a plain tool's root union becomes one object that loses no answer", () => {
  const union = { oneOf: [closed({ id: INTEGER, a: STRING }), closed({ id: STRING, b: STRING })] };
  const { properties, required } = rewritten(union, "anthropic-tools");
  assert.deepEqual(
    [properties, required],
    [{ id: { anyOf: [INTEGER, STRING] }, a: STRING, b: STRING }, ["id"]],
  );
  const either = open({ a: STRING, b: STRING }, { anyOf: [{ required: ["a"] }, { required: ["b"] }] });
  assert.equal(effectsOf(rewriteFor(text(either), "anthropic-tools")), "keeps");
});

test("arguments are renamed without clashing", () => {
  const schema = rewritten(closed({ a_b: STRING, "a b": INTEGER, "a[b]": NULL }), "anthropic-tools");
  assert.deepEqual(schema, closed({ a_b: STRING, a_b_2: INTEGER, a_b_3: NULL }));
});

test("references to anchors, deep places and supplied documents become definitions", () => {
  const schema = closed({
    a: { $anchor: "x", ...STRING },
    b: { $ref: "#x" },
    c: { $ref: "#/properties/a" },
    d: { $ref: "other.json" },
  });
  const { properties, $defs } = rewritten(schema, "openai", { documents: { "other.json": text(INTEGER) } });
  assert.deepEqual(
    [properties, $defs],
    [
      { a: ref("a"), b: ref("a"), c: ref("a"), d: ref("schema") },
      { a: STRING, schema: INTEGER },
    ],
  );
});

test("recursion is unrolled, and ends where an answer can", () => {
  const link = (depth) => ({ id: 1, next: depth === 1 ? null : link(depth - 1) });
  const rewrite = rewriteFor(text(chain({ anyOf: [ref("Link"), NULL] })), "anthropic");
  assert.deepEqual(
    [3, 4].map((depth) => report(rewrite.text, { a: link(depth) }).status),
    ["valid", "invalid"],
  );
  assert.equal(effectsOf(rewrite), "narrows keeps");
  assert.deepEqual(rewritten(chain(ref("Link")), "gemini").$defs.Link.required, ["id"]);
});

test("a recursive reference with something beside it stays a reference", () => {
  const next = (link) =>
    rewritten(chain({ anyOf: [link, NULL] }), "openai").$defs.Link.properties.next.anyOf[0];
  assert.deepEqual(next({ allOf: [ref("Link")], title: "Next" }), { title: "Next", anyOf: [ref("Link")] });
  assert.deepEqual(next({ ...ref("Link"), type: "object" }), ref("Link"));
  assert.deepEqual(next({ allOf: [ref("Link"), { required: ["id"] }] }), {
    description: '{required: ["id"]}',
    anyOf: [ref("Link")],
  });
});

test("the limits on a whole schema are met", () => {
  const cases = [
    [nested(25), "openai", "keeps"],
    [
      closed({ a: { ...INTEGER, enum: range(900) }, b: { ...INTEGER, enum: range(200) } }),
      "openai",
      "widens",
    ],
    [closed(many(30, STRING), { required: [] }), "anthropic", "narrows"],
    [closed(many(20, { type: ["string", "null"] })), "anthropic", "narrows"],
  ];
  for (const [schema, target, effects] of cases) {
    const rewrite = rewriteFor(text(schema), target);
    assert.deepEqual([rewrite.after.outcome, effectsOf(rewrite)], ["accepted", effects]);
  }
});

test("where there is no rewrite, the reason is given", () => {
  const doubling = range(40, (level) => [
    `D${level}`,
    level === 39 ? STRING : closed(many(2, ref(`D${level + 1}`))),
  ]);
  const endingInFalse = range(300, (level) => [`D${level}`, level === 299 ? false : ref(`D${level + 1}`)]);
  const cases = [
    [holding(ref("D0"), { $defs: Object.fromEntries(doubling) }), "gemini-openapi", /many times larger/],
    [holding(ref("Lost")), "openai", /At #\/properties\/a.*Lost/],
    [holding(ref("Lost")), "gemini-openapi", /Lost/],
    [chain(ref("Link")), "anthropic", /finite depth/],
    [holding({ type: "text" }), "anthropic-tools", /"type"/],
    [{ type: "array", $dynamicAnchor: "x", items: { $dynamicRef: "#x" } }, "openai-tools", /plain "\$ref"/],
    [open({ a: { type: "array" }, b: ref("Lost") }), "openai-tools", /could not be used.*Lost/],
    [holding(ref("D0"), { $defs: Object.fromEntries(endingInFalse) }), "openai", /never end/],
    ["{", "gemini", /not JSON/],
    [holding(STRING), "as-sent", /name a target/],
  ];
  for (const [schema, target, reason] of cases) {
    assert.match(attemptRewrite(text(schema), target).reason, reason);
    assert.equal(rewriteFor(text(schema), target), null);
  }
});

test("a pattern that only JavaScript cannot compile, or a supplied document, does not stop a rewrite", () => {
  const options = { documents: { "other.json": text(INTEGER) } };
  for (const b of [{ pattern: "(?P<x>a)" }, { $ref: "other.json" }])
    assert.deepEqual(
      rewritten(open({ a: { type: "array" }, b }), "openai-tools", options).properties.a,
      list({}),
    );
});

test("keywords that the schema's draft ignores may work either way under a oneOf", () => {
  const schema = (a) =>
    open({ a }, { $schema: "http://json-schema.org/draft-07/schema#", $defs: { A: STRING } });
  const beside = { ...ref("A"), minLength: 2 };
  const told = (a) => text(rewriteFor(text(schema(a)), "anthropic").changes);
  assert.match(told({ oneOf: [beside, STRING] }), /can also make invalid answers valid/);
  assert.doesNotMatch(told(beside), /can also make invalid answers valid/);
});

test("a property that no value fits is removed, and the change says so", () => {
  const { text: result, changes } = rewriteFor(text(open({ a: STRING, b: false })), "gemini-openapi");
  assert.deepEqual([JSON.parse(result), changes[0].effect], [open({ a: STRING }), "widens"]);
  assert.match(changes[0].message, /Removed the property "b"/);
});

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

describe("in a wrapper", () => {
  const OPEN = open({ a: STRING }, { required: ["a"] });

  test("each input of an MCP tools/list is rewritten in place, or only the one that is picked", () => {
    const listing = (first, second) => ({
      result: {
        tools: [
          { name: "x", inputSchema: first, outputSchema: OPEN },
          { name: "y", inputSchema: second },
        ],
      },
    });
    assert.deepEqual(rewritten(listing(OPEN, OPEN), "openai"), listing(holding(STRING), holding(STRING)));
    const { text: picked, changes } = rewriteFor(text(listing(OPEN, OPEN)), "openai", { tool: "y" });
    assert.deepEqual(
      [JSON.parse(picked), changes.map(({ tool }) => tool)],
      [listing(OPEN, holding(STRING)), ["y"]],
    );
  });

  test("as sent, only the strict tool is closed", () => {
    const request = (strict) => ({
      model: "claude-haiku-4-5",
      tools: [
        { name: "x", input_schema: OPEN },
        { name: "y", strict: true, input_schema: strict },
      ],
    });
    assert.deepEqual(rewritten(request(OPEN), "as-sent"), request(holding(STRING)));
  });

  test("a schema in a string stays in one, and the text around JSON stays", () => {
    const bedrock = (schema) => ({
      outputConfig: { textFormat: { structure: { jsonSchema: { schema: text(schema) } } } },
    });
    assert.deepEqual(rewritten(bedrock(OPEN), "anthropic"), bedrock(holding(STRING)));
    const code = (schema) => `const schema = ${text(schema)};\n`;
    assert.equal(rewriteFor(code(OPEN), "openai").text, code(holding(STRING)));
  });

  test("YAML, and the chosen schema of an OpenAPI document, come back as JSON", () => {
    assert.deepEqual(
      rewritten("type: object\nproperties:\n  a: {type: string}\nrequired: [a]\n", "openai"),
      holding(STRING),
    );
    const document = {
      openapi: "3.1.0",
      components: { schemas: { A: open({ a: { $ref: "#/components/schemas/B" } }), B: STRING } },
    };
    assert.match(checkProviders(text(document)).problem, /Choose one.*"A" and "B"/);
    const { text: alone, after } = rewriteFor(text(document), "anthropic", { tool: "A" });
    assert.deepEqual([after.outcome, report(alone, { a: 1 }).violations.length], ["accepted", 1]);
  });

  test("a Python dict comes back as JSON", () => {
    const python = "{'name': 'x', 'strict': True, 'parameters': {'type': 'object', 'properties': {},}}";
    assert.deepEqual(rewritten(python, "openai"), {
      name: "x",
      strict: true,
      parameters: open({}, { additionalProperties: false }),
    });
  });
});

test("Gemini's dialect is converted for other targets, and kept for its own", () => {
  const dialect = {
    type: "OBJECT",
    properties: { a: { type: "ARRAY", nullable: true, min_items: "1" } },
    required: ["a"],
  };
  assert.equal(checkProviders(text(dialect)).targets.openai.outcome, "refused");
  assert.deepEqual(rewritten(dialect, "openai-tools").properties.a, {
    type: ["array", "null"],
    minItems: 1,
    items: {},
  });
  assert.deepEqual(rewritten(dialect, "gemini-openapi").properties.a, { ...dialect.properties.a, items: {} });
});

test("a doubt that nothing mends changes nothing, even in a request to Gemini", () => {
  const request = { generationConfig: { responseSchema: closed(many(11, STRING), { required: [] }) } };
  const { changes, after } = rewriteFor(text(request), "anthropic");
  assert.deepEqual([changes, after.outcome], [[], "doubtful"]);
});
