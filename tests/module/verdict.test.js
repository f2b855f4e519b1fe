// Each of Ajv's oddities by name, with its example. The expected outcome is also held to Ajv itself.
import assert from "node:assert/strict";
import { test } from "node:test";
import { ajvGate } from "../parity/ajv.js";
import { noteOf, range, report, text } from "../support/helpers.js";

const X = { properties: { x: true } };

// Name, schema, answer, Ajv's sentence or "accepted", and what the note on the disagreement says, if there is one.
const ODDITIES = [
  [
    "a type is deferred to its group",
    { type: "string", minLength: 1, enum: ["a"] },
    "5",
    "must be equal to one of the allowed values",
  ],
  [
    "integer keys come first",
    { additionalProperties: { maximum: 0, minimum: 0 } },
    '{"b": 1, "2": -1}',
    "must be >= 0",
  ],
  [
    "a repeated key keeps its first place",
    { additionalProperties: { maximum: 0, minimum: 0 } },
    '{"a": 0, "b": 1, "a": -1}',
    "must be >= 0",
  ],
  ["numbers print as JavaScript's", '{"minimum": 1e21}', "1", "must be >= 1e+21"],
  [
    "nullable shows only in a list of types",
    { type: ["string"], nullable: true },
    "1",
    "must be string,null",
  ],
  [
    "a union gives its first branch's error",
    { anyOf: [{ type: "null" }, { minimum: 5 }] },
    "1",
    "must be null",
  ],
  [
    "contains gives an item's error in branch mode",
    { anyOf: [{ contains: { type: "null" } }] },
    "[1]",
    "must be null",
  ],
  [
    "uniqueItems names a later twin for typed items",
    { items: { type: "number" }, uniqueItems: true },
    "[1, 1, 1]",
    "must NOT have duplicate items (items ## 2 and 1 are identical)",
  ],
  [
    "multipleOf divides doubles",
    { multipleOf: 0.01 },
    "4.35",
    "must be multiple of 0.01",
    /^4.35 is a multiple of 0.01, but Ajv divides in floating point/,
  ],
  ["a remainder can be lost", { multipleOf: 3 }, "1e17", "accepted", /floating point/],
  [
    "numbers are doubles",
    '{"maximum": 9007199254740992}',
    "9007199254740993",
    "accepted",
    /rounds numbers to doubles/,
  ],
  ["inherited names are present", { required: ["constructor"] }, "{}", "accepted", /in every object/],
  [
    "an inherited name has no type",
    { properties: { valueOf: { type: "string" } } },
    "{}",
    "must be string",
    /in every object/,
  ],
  [
    "__proto__ is ignored in properties",
    '{"properties": {"__proto__": false}}',
    '{"__proto__": 1}',
    "accepted",
    /__proto__/,
  ],
  ["the empty name is never missed", { required: [""] }, "{}", "accepted", /named ""/],
  [
    "but a long list misses it",
    { required: ["", ...range(199, String)] },
    "{}",
    "must have required property ''",
  ],
  [
    "own constructors break equality",
    { const: { constructor: {} } },
    { constructor: {} },
    "must be equal to constant",
    /"constructor"/,
  ],
  [
    "prefixItems reads a stale flag",
    { prefixItems: [{ type: "string" }], contains: { const: "x" } },
    "[]",
    "accepted",
    /empty or short array/,
  ],
  [
    "contains reads a stale flag",
    { items: { contains: { const: 1 } } },
    "[[1], []]",
    "accepted",
    /empty or short array/,
  ],
  [
    "propertyNames reads a stale flag",
    { propertyNames: { maxLength: 20 }, properties: { constructor: false } },
    "{}",
    "accepted",
  ],
  [
    "typed uniqueItems skips other types",
    { prefixItems: [true, true], items: { type: "string" }, uniqueItems: true },
    "[1, 1]",
    "accepted",
    /only items of the type/,
  ],
  [
    "a lone if evaluates nothing",
    { if: X, unevaluatedProperties: false },
    { x: 1 },
    "must NOT have unevaluated properties",
    /record of what was evaluated/,
  ],
  [
    "contains evaluates every item",
    { contains: { const: 1 }, unevaluatedItems: false },
    "[1, 2]",
    "accepted",
    /record of what was evaluated/,
  ],
  [
    "a cell of all items counts as true",
    { anyOf: [{ items: true }], unevaluatedItems: false },
    "[1, 2]",
    "must NOT have more than true items",
    /record of what/,
  ],
  [
    "$dynamicRef calls the current unit",
    { type: "array", items: { $dynamicRef: "#/$defs/n" }, $defs: { n: {} } },
    "[1]",
    "must be array",
    /\$dynamicRef/,
  ],
];

for (const [name, schema, answer, expected, disagreement] of ODDITIES) {
  test(name, () => {
    const result = report(schema, answer);
    assert.equal(result.verdict.message ?? result.verdict.outcome, expected);
    assert.deepEqual(result.verdict, ajvGate(text(schema))(text(answer)));
    assert.match(noteOf(result, "disagreement")?.message ?? "", disagreement ?? /^$/);
  });
}

const REFUSED_SCHEMAS = [
  [
    { type: "text" },
    /^schema is invalid: data\/type must be equal .*, data\/type must match a schema in anyOf$/,
  ],
  [{ id: "x" }, /^NOT SUPPORTED: keyword "id"/],
  [{ enum: [] }, /^enum must have non-empty array$/],
  [{ nullable: true }, /^"nullable" cannot be used without "type"$/],
  [{ pattern: "a\\-b" }, /^Invalid regular expression: \/a\\-b\/u: Invalid escape$/],
  [{ $anchor: "top", items: { $ref: "#top" } }, /^can't resolve reference #top from id #$/],
  [{ $defs: { a: { $id: "n" }, b: { $id: "n" } } }, /^reference "n" resolves to more than one schema$/],
  [{ $id: "urn:thing" }, /^URN without nid/],
  [{ items: { $async: true, type: "null" } }, /^async schema in sync schema$/],
  [{ $ref: "#/other", other: { required: 1 } }, /^required value must be \["array"\]$/],
];

for (const [schema, message] of REFUSED_SCHEMAS) {
  test(`Ajv does not compile ${text(schema)}`, () => {
    const { verdict } = report(schema, "1");
    assert.match(verdict.message, message);
    assert.deepEqual(verdict, ajvGate(text(schema))("1"));
  });
}

const NO_VERDICT = [
  ["returns a promise", { $async: true, type: "null" }, "1", /promise/],
  ["loops", { $ref: "#" }, "1", /stack/],
  [
    "marks a key in an unset cell",
    {
      if: { required: ["x"] },
      else: { type: "object" },
      anyOf: [{ ...X, required: ["x"] }, {}],
      patternProperties: { k: { type: "number" } },
    },
    { k: 1 },
    /TypeError/,
  ],
  ["reads a cell that it dropped", { if: true, else: { not: true, anyOf: [X] } }, "1", /always fails/],
  [
    "has too many properties",
    { properties: Object.fromEntries(range(3000, (n) => [`p${n}`, { type: "null" }])) },
    "{}",
    /stack/,
  ],
];

for (const [name, schema, answer, reason] of NO_VERDICT) {
  test(`there is no verdict where Ajv ${name}`, () => {
    const { verdict } = report(schema, answer);
    assert.equal(verdict.outcome, "none");
    assert.match(verdict.message, reason);
    assert.equal(ajvGate(text(schema))(text(answer)).outcome, "none");
  });
}

test("there is no verdict where Ajv's words would have a lone surrogate", () => {
  const lone = "\ud800";
  const schemas = [
    { items: { $anchor: lone } },
    { required: [lone] },
    { dependentRequired: { a: [lone] } },
    { additionalProperties: { type: "number" } },
  ];
  for (const schema of schemas) {
    const answer = schema.additionalProperties ? { [lone]: null } : { a: 1 };
    assert.equal(report(schema, answer).verdict.outcome, "none", text(schema));
  }
});
