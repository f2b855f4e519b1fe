// Budgets that only a large input reaches. bench/bounds.js times inputs of the same kinds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, checkProviders, restore, rewriteFor } from "../../dist/misfit.js";

const json = JSON.stringify;
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const keyed = (count, make) => Object.fromEntries(times(count, (index) => [`key${index}`, make(index)]));
const says = (report, words) =>
  report.notes.some((note) => note.kind === "limit" && note.message.includes(words));

test("a pattern's states draw on the steps of both walks", () => {
  const report = check(json({ pattern: `^${"b?".repeat(8000)}b{8000}$` }), json("b".repeat(8000)));
  assert.equal(report.outcome, "unchecked");
  assert.equal(report.verdict.outcome, "none");
  assert.ok(report.notes.some((note) => note.kind === "limit" && note.message.includes("more steps")));
});

test("a string with more states than the cache holds gets JavaScript's answer", () => {
  const noise = times(6000, (index) => (index * 7919).toString(2)).join("");
  for (const pattern of ["1[01]{18}$", "1[01]{18}x", "^[01]*1[01]{18}$"]) {
    for (const ending of [`1${"0".repeat(18)}`, "0".repeat(19), `${"1".repeat(19)}x0`]) {
      const expected = new RegExp(pattern, "u").test(noise + ending) ? "passed" : "failed";
      assert.equal(check(json({ pattern }), json(noise + ending)).outcome, expected, `${pattern} ${ending}`);
    }
  }
});

test("later parts go without the decoded text, and keep their violations", () => {
  const content = times(300, () => json({ n: "one", pad: "p".repeat(300) })).join("\n");
  const reply = { object: "chat.completion", choices: [{ message: { role: "assistant", content } }] };
  const { parts } = check(json({ properties: { n: { type: "integer" } } }), json(reply), { decode: true });
  assert.equal(parts[0].report.decoded, content);
  assert.equal(parts[299].report.decoded, undefined);
  assert.ok(
    !says(parts[0].report, "limit on decoded text") && says(parts[299].report, "limit on decoded text"),
  );
  assert.equal(parts[299].report.violations[0].decodedSpan, undefined);
  assert.ok(parts.every(({ report }) => report.violations.length === 1));
});

test("later parts are offered a document's schemas in its own order", () => {
  const schemas = keyed(1000, (index) => ({ properties: { [`field${index}`]: { type: "integer" } } }));
  const document = json({ openapi: "3.0.3", info: {}, components: { schemas } });
  const { parts, outcome } = check(document, '{"field7": 1}\n'.repeat(200));
  assert.notEqual(outcome, "passed");
  assert.equal(parts[0].report.tools[0], "key7");
  assert.equal(parts[199].report.tools[0], "key0");
});

test("findings under a long key are cut short, and all are counted", () => {
  const inner = { type: "object", properties: keyed(400, () => ({ not: {} })) };
  const under = (key) =>
    checkProviders(json({ type: "object", properties: { [key]: inner } })).targets.openai;
  const [short, long] = [under("k"), under("k".repeat(30_000))];
  assert.deepEqual([short.truncated, long.truncated], [false, true]);
  assert.ok(long.findings.length < short.findings.length);
  assert.deepEqual([long.outcome, long.summary], ["refused", short.summary]);
});

test("the parts of one paste share their steps", () => {
  const schema = json({ items: { allOf: times(3000, () => ({ minimum: 0 })) } });
  const value = json(times(400, () => 1));
  assert.equal(check(schema, `${value}\n`.repeat(2)).parts[1].report.status, "not-json");
  const report = check(schema, `${value}\n`.repeat(100));
  assert.equal(report.cause, "too-large");
  assert.ok(report.parts.length < 20);
});

test("a report says when its search for hints has run out", () => {
  const schema = json({ items: { enum: times(8000, (index) => `colour_${index}`) } });
  const misses = (count) => check(schema, json(times(count, (index) => `color_${index}`)));
  assert.ok(!says(misses(3), "hints may be missing"));
  assert.ok(says(misses(300), "hints may be missing"));
});

test("later errors are not traced through a large schema, and say so", () => {
  const schema = json({
    type: "object",
    description: "d".repeat(400_000),
    properties: { a: { type: "string" } },
  });
  const message =
    "Invalid schema for response_format 'x': In context=(), 'additionalProperties' is required to be supplied and to be false.";
  const { parts } = check(
    schema,
    `${json({ error: { message, type: "invalid_request_error" } })}\n`.repeat(5),
  );
  const isTraced = ({ report }) => report.notes.some((note) => note.kind === "refused-here");
  assert.deepEqual(parts.map(isTraced), [true, true, true, false, false]);
  assert.ok(says(parts[4].report, "Paste this one alone"));
});

test("a rewrite lists every change under a long key, the later ones at a shorter path", () => {
  const inner = { type: "object", properties: keyed(400, () => ({ type: "integer", minimum: 1 })) };
  const under = (key) =>
    rewriteFor(json({ type: "object", properties: { [key]: inner } }), "anthropic").changes;
  const [short, long] = [under("k"), under("k".repeat(30_000))];
  const gist = ({ effect, message, span }) => [
    effect,
    message,
    span.end - span.start < 20 ? span.end - span.start : 0,
  ];
  assert.deepEqual(long.slice(0, 400).map(gist), short.slice(0, 400).map(gist));
  assert.equal(long.length, short.length);
  assert.ok(long.some(({ schemaPath }) => schemaPath === "#/properties"));
  assert.ok(json(long).length < 9e6);
});

test("constraints in descriptions under a long key are all checked and marked", () => {
  const key = "k".repeat(30_000);
  const inner = { properties: keyed(400, () => ({ type: "integer", description: "{minimum: 1}" })) };
  const { violations } = check(json({ properties: { [key]: inner } }), json({ [key]: { key399: 0 } }));
  assert.match(violations[0].unenforced, /only as text/);
});

test("an answer that takes too many steps to map back is unchecked", () => {
  const branch = (index) => ({ type: "object", properties: { [`k${index}`]: { type: "string" } } });
  const list = { type: "array", items: { anyOf: times(300, branch) } };
  const schema = json({ type: "object", properties: { list }, required: ["list"] });
  const restored = (count) => restore(schema, json({ list: times(count, () => ({ k0: null })) }), "openai");
  assert.equal(restored(10).report.outcome, "passed");
  const { report, edits } = restored(8000);
  assert.deepEqual([report.outcome, report.cause, edits], ["unchecked", "too-large", []]);
  assert.ok(says(report, "more steps"));
});
