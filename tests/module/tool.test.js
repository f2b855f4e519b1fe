import assert from "node:assert/strict";
import { test } from "node:test";
import { schemaTool } from "../../dist/misfit.js";
import { issueCodes, range } from "../support/helpers.js";

const ORDER = {
  properties: { lines: { items: { properties: { "a/b": { type: "integer", minimum: 1 } } } } },
  required: ["id"],
};
const BAD_ORDER = { lines: [{ "a/b": 0.5 }] };

test("validate gives errors with both pointers", async () => {
  const { errors, ...rest } = await schemaTool({ schema: ORDER, data: BAD_ORDER });
  assert.deepEqual(rest, {
    action: "validate",
    valid: false,
    complete: true,
    supportedSubsetValid: false,
    schemaIssues: [],
    checkedNodes: 4,
    truncated: false,
  });
  assert.deepEqual(errors.at(-1), {
    instancePath: "/lines/0/a~1b",
    schemaPath: "#/properties/lines/items/properties/a~1b/minimum",
    keyword: "minimum",
    message: "Expected at least 1, but found 0.5.",
  });
});

test("paths gives only paths and keywords", async () => {
  const { paths, errorCount, errors } = await schemaTool({ action: "paths", schema: ORDER, data: BAD_ORDER });
  assert.deepEqual(paths, [
    { path: "", keywords: ["required"] },
    { path: "/lines/0/a~1b", keywords: ["type", "minimum"] },
  ]);
  assert.deepEqual([errorCount, errors], [3, undefined]);
});

test("data is never unwrapped or decoded, and dataText keeps numbers exact", async () => {
  assert.equal((await schemaTool({ schema: { type: "object" }, data: "{}" })).valid, false);
  assert.equal((await schemaTool({ schema: { type: "null" }, data: null })).valid, true);
  assert.equal(
    (await schemaTool({ schema: { maximum: 2 ** 53 }, dataText: "9007199254740993" })).valid,
    false,
  );
  assert.deepEqual(issueCodes(await schemaTool({ schema: {}, dataText: "[1,]" })), ["not-json"]);
});

test("explain follows references and marks cycles", async () => {
  const node = {
    type: "object",
    properties: { name: { type: "string", maxLength: 9 }, kids: { items: { $ref: "#/$defs/node" } } },
    required: ["name"],
  };
  const { nodes } = await schemaTool({
    action: "explain",
    schema: { $ref: "#/$defs/node", $defs: { node } },
  });
  assert.deepEqual(
    nodes.map(({ depth, path, schemaPath, summary }) => [depth, path, schemaPath, summary]),
    [
      [0, "", "#/$defs/node", 'An object; needs "name".'],
      [1, "/name", "#/$defs/node/properties/name", "Required. A string; at most 9 characters."],
      [1, "/kids", "#/$defs/node/properties/kids", "Optional. As below."],
      [2, "/kids/*", "#/$defs/node", "The same as #/$defs/node again: a cycle."],
    ],
  );
});

const normalize = (schema, data) => schemaTool({ action: "normalize", schema, data });
const withDefault = (name, value, more) => ({ properties: { [name]: { default: value }, ...more } });

test("normalize fills defaults through $ref, allOf and items, in a copy, and then validates", async () => {
  const schema = {
    allOf: [{ properties: { rows: { items: { $ref: "#/$defs/row" } } } }],
    required: ["id"],
    $defs: { row: withDefault("n", 1) },
  };
  const data = { rows: [{}, { n: null }] };
  const { value, appliedDefaults, errors } = await normalize(schema, data);
  assert.deepEqual(
    [value, appliedDefaults],
    [{ rows: [{ n: 1 }, { n: null }] }, [{ path: "/rows/0/n", value: 1 }]],
  );
  assert.deepEqual([data.rows[0], errors.map(({ keyword }) => keyword)], [{}, ["required"]]);
});

test("a default in a branch is applied only if the data decides the branch", async () => {
  const schema = { anyOf: ["a", "b"].map((kind) => withDefault("n", kind, { kind: { const: kind } })) };
  assert.deepEqual((await normalize(schema, { kind: "b" })).value, { kind: "b", n: "b" });
  const { value, warnings } = await normalize(schema, {});
  assert.deepEqual([value, warnings.map(({ path }) => path)], [{}, ["/n"]]);
});

test("a condition waits for the default that it looks at", async () => {
  const schema =
    JSON.parse(`{"properties": {"kind": {"default": "b"}}, "if": {"properties": {"kind": {"const": "a"}}},
    "then": {"properties": {"n": {"default": 1}}}, "else": {"properties": {"n": {"default": 2}}}}`);
  const { value, warnings } = await normalize(schema, {});
  assert.deepEqual([value, warnings], [{ kind: "b", n: 2 }, []]);
});

test("conflicting and endless defaults are warnings", async () => {
  const conflict = await normalize(
    { allOf: [withDefault("n", 1), withDefault("n", 2), withDefault("m", 1), withDefault("m", 1)] },
    {},
  );
  assert.deepEqual(
    [conflict.value, conflict.warnings],
    [{ m: 1 }, [{ path: "/n", message: "The defaults 1 and 2 conflict." }]],
  );
  const endless = await normalize({ properties: { next: { $ref: "#", default: {} } } }, {});
  assert.deepEqual([endless.value, endless.warnings.map(({ path }) => path)], [{ next: {} }, ["/next/next"]]);
});

test("__proto__ is an ordinary key", async () => {
  const { value } = await normalize(
    JSON.parse('{"properties": {"__proto__": {"default": {"admin": true}}}}'),
    {},
  );
  assert.deepEqual([Object.keys(value), value.admin], [["__proto__"], undefined]);
});

test("an unsupported keyword fails a strict call, and otherwise leaves validity open", async () => {
  const call = (data, strictSchema) =>
    schemaTool({ schema: { type: "number", maximun: 5 }, data, strictSchema });
  const outcome = ({ valid, complete, supportedSubsetValid }) => [valid, complete, supportedSubsetValid];
  assert.deepEqual(
    (await call(1)).schemaIssues.map(({ code, schemaPath }) => [code, schemaPath]),
    [["unsupported-keyword", "#/maximun"]],
  );
  assert.deepEqual(outcome(await call(1)), [false, false, undefined]);
  assert.deepEqual(outcome(await call(1, false)), [null, false, true]);
  assert.deepEqual(outcome(await call("a", false)), [false, false, false]);
  const older = { $schema: "http://json-schema.org/draft-07/schema#", prefixItems: [{}] };
  assert.deepEqual(issueCodes(await schemaTool({ schema: older, data: [] })), ["unsupported-keyword"]);
});

test("what generators print only to describe passes a strict call", async () => {
  const pet = (kind) => ({ properties: { kind: { const: kind } }, required: ["kind"], xml: { name: kind } });
  const schema = {
    $schema: "http://json-schema.org/draft-07/schema#",
    id: "Pet",
    oneOf: [pet("cat"), pet("dog")],
    discriminator: { propertyName: "kind" },
    example: { kind: "cat" },
    externalDocs: { url: "https://example.com" },
    deprecated: true,
    "x-order": 1,
  };
  const { valid, complete, schemaIssues } = await schemaTool({ schema, data: { kind: "dog" } });
  assert.deepEqual([valid, complete, schemaIssues], [true, true, []]);
  assert.equal((await schemaTool({ schema, data: { kind: "cow" } })).errors.length, 1);
  // Pydantic prints a bound on a union under its own name, and that does constrain.
  assert.deepEqual(issueCodes(await schemaTool({ schema: { gt: 3 }, data: 1 })), ["unsupported-keyword"]);
});

test("a bad call is answered, never thrown", async () => {
  const cyclic = {};
  cyclic.self = cyclic;
  const calls = [
    undefined,
    null,
    { data: 1 },
    { schema: {} },
    { action: "run", schema: {}, data: 1 },
    { schema: {}, data: cyclic },
  ];
  calls.push(
    { schema: {}, data: Number.NaN },
    { schema: {}, data: 1, dataText: "1" },
    { schema: {}, data: 1, maxErrors: 0 },
  );
  for (const call of calls) {
    const result = await schemaTool(call);
    assert.deepEqual([result.valid, issueCodes(result)], [false, ["bad-call"]]);
  }
});

const nest = (depth) => range(depth - 1).reduce((inner) => [inner], []);
const chain = (length) => ({
  $ref: "#/$defs/1",
  $defs: Object.fromEntries(
    range(length, (n) => [n + 1, n + 1 < length ? { $ref: `#/$defs/${n + 2}` } : {}]),
  ),
});

const EDGES = {
  "the schema's text": (over) => ({
    schema: { title: "a".repeat(256 * 1024 - '{"title":""}'.length + over) },
    data: 1,
  }),
  "the data's text": (over) => ({ schema: {}, dataText: "1".padEnd(256 * 1024 + over) }),
  "the schema's nesting": (over) => ({ schema: { default: nest(63 + over) }, data: 1 }),
  "the data's nesting": (over) => ({ schema: {}, data: nest(64 + over) }),
  "a $ref chain": (over) => ({ schema: chain(64 + over), data: 1 }),
  "schema nodes": (over) => ({ schema: { allOf: Array(9999 + over).fill({}) }, data: 1 }),
  "nodes visited": (over) => ({ schema: { items: {} }, data: Array(99_999 + over).fill(0) }),
};

for (const [name, make] of Object.entries(EDGES)) {
  test(`the limit on ${name} holds on both sides of its edge`, async () => {
    const [at, past] = [await schemaTool(make(0)), await schemaTool(make(1))];
    assert.deepEqual([at.valid, at.truncated], [true, false]);
    assert.deepEqual(
      [past.valid === true, past.truncated, past.complete, issueCodes(past)],
      [false, true, false, ["limit"]],
    );
  });
}

test("errors are kept up to 100 by default, and never past 1,000", async () => {
  for (const [count, maxErrors, kept] of [
    [100, undefined, 100],
    [101, undefined, 100],
    [1000, 1000, 1000],
    [1001, 5000, 1000],
  ]) {
    const { errors, truncated } = await schemaTool({
      schema: { items: false },
      data: range(count),
      maxErrors,
    });
    assert.deepEqual([errors.length, truncated], [kept, count > kept]);
  }
});

test("the output is cut at 1 MiB, and not before", async () => {
  const size = (result) => Buffer.byteLength(JSON.stringify(result));
  const call = (key, action) =>
    schemaTool({
      action,
      schema: { additionalProperties: { items: false } },
      data: { ["k".repeat(key)]: range(1000) },
      maxErrors: 1000,
    });
  const longest = Math.floor((2 ** 20 - size(await call(0))) / 1000);
  const [at, past] = [await call(longest), await call(longest + 1)];
  assert.deepEqual(
    [at.truncated, past.truncated, size(past) <= 2 ** 20, past.errors.length > 900],
    [false, true, true, true],
  );

  const grown = await normalize({ items: withDefault("text", "a".repeat(1000)) }, Array(2000).fill({}));
  assert.deepEqual([grown.truncated, grown.valid === true, size(grown) <= 2 ** 20], [true, false, true]);
});

test("a runaway pattern is killed, and the next call works", async () => {
  const call = (length) =>
    schemaTool({ schema: { pattern: "^(?=a)(a+)+$" }, data: `${"a".repeat(length)}!` });
  const stopped = await call(60);
  assert.deepEqual([stopped.valid, stopped.truncated, issueCodes(stopped)], [false, true, ["stopped"]]);
  assert.equal((await call(10)).errors[0].keyword, "pattern");
});
