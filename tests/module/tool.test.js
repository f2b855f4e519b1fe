// The agents' tool on JavaScript's values, and at its limits. tests/cases/tool.toml has the rest.
import assert from "node:assert/strict";
import { test } from "node:test";
import { schemaTool } from "../../dist/misfit.js";
import { issueCodes, range } from "../support/helpers.js";

test("a result has the fields of its action, and no others", async () => {
  const { errors, ...rest } = await schemaTool({ schema: { minimum: 1 }, data: 0 });
  assert.deepEqual(rest, {
    action: "validate",
    valid: false,
    complete: true,
    supportedSubsetValid: false,
    schemaIssues: [],
    checkedNodes: 1,
    truncated: false,
  });
  assert.deepEqual(Object.keys(errors[0]).sort(), ["instancePath", "keyword", "message", "schemaPath"]);
});

test("a string is data and not its text, and null is data too", async () => {
  assert.equal((await schemaTool({ schema: { type: "object" }, data: "{}" })).valid, false);
  assert.equal((await schemaTool({ schema: { type: "null" }, data: null })).valid, true);
});

test("validity that is left open is null", async () => {
  assert.equal((await schemaTool({ schema: { maximun: 5 }, data: 1, strictSchema: false })).valid, null);
});

const normalize = (schema, data) => schemaTool({ action: "normalize", schema, data });
const withDefault = (name, value) => ({ properties: { [name]: { default: value } } });

test("normalize fills a copy", async () => {
  const data = { rows: [{}] };
  const { value } = await normalize({ properties: { rows: { items: withDefault("n", 1) } } }, data);
  assert.deepEqual([value, data], [{ rows: [{ n: 1 }] }, { rows: [{}] }]);
});

test("__proto__ is an ordinary key", async () => {
  const { value } = await normalize(
    JSON.parse('{"properties": {"__proto__": {"default": {"admin": true}}}}'),
    {},
  );
  assert.deepEqual([Object.keys(value), value.admin], [["__proto__"], undefined]);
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
