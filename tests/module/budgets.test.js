// Budgets that only a large input reaches. bench/bounds.js times inputs of the same kinds.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, checkProviders } from "../../dist/misfit.js";

const json = JSON.stringify;
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
const keyed = (count, make) => Object.fromEntries(times(count, (index) => [`key${index}`, make(index)]));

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
