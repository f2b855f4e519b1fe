// Patterns on long strings, against JavaScript's own engine, and under a deadline.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { compile, createChecker, schemaTool } from "../../dist/misfit.js";
import { noteOf, range, report, selected, text } from "../support/helpers.js";

const ADDRESS = String.raw`^(https?://)?([a-z.-]+)\.([a-z]{2,6})([/\w .-]*)*/?$`;
const LONG_PATH = "https://www.example.com/products/kitchen/stainless-steel-kettles";
const letters = (count) => "a".repeat(count);

/** Each: a pattern, and a string that it does not match. */
const HANGING = [
  ["^(a*)*$", `${letters(100_000)}!`],
  [String.raw`\s+$`, `${" ".repeat(1e6)}!`],
  ["^.*a.*a.*a.*b$", letters(5000)],
];

for (const [pattern, string] of HANGING) {
  test(`/${pattern}/ is matched at once, and Ajv is said to hang`, () => {
    const schema = text({ properties: { id: { pattern: "^x$" } }, items: { pattern } });
    const result = report(schema, [string]);
    assert.deepEqual([result.status, result.verdict.outcome], ["invalid", "none"]);
    assert.equal(selected(schema, noteOf(result, "gate-would-hang").span), JSON.stringify(pattern));
    assert.match(compile(schema).verdict(text([string])).message, /would hang/);
  });
}

/** JavaScript's own engine answers each of these, which shows that it is harmless. */
const HARMLESS = [
  [ADDRESS, LONG_PATH],
  [ADDRESS, "https://example.com/a?page=2"],
  ["^(a+)+$", letters(100_000)],
  ["^(a+)+$", `${letters(18)}!`],
  ["^(?:a*|(a+)+b)$", letters(60)],
  ["^(a+?)+?", `${letters(60)}!`],
  ["^[a-z]+(-[a-z]+)*$", `${"ab-".repeat(50_000)}!`],
  [String.raw`\s+$`, `${"a ".repeat(500_000)}!`],
  // V8 sees that the string is too short, has only Latin-1, or has begun.
  ["^(a?){60}a{60}$", letters(60)],
  ["^(a+)+€$", letters(60)],
  ["^(a+)+^b", letters(60)],
  [String.raw`^(a+)+\p{Script=Han}$`, letters(60)],
];

for (const [pattern, string] of HARMLESS) {
  test(`/${pattern}/ on ${string.length} characters has Ajv's verdict`, () => {
    const result = report({ pattern }, JSON.stringify(string));
    assert.equal(result.verdict.outcome, new RegExp(pattern, "u").test(string) ? "accepted" : "refused");
    assert.equal(noteOf(result, "gate-would-hang"), undefined);
  });
}

test("there is no verdict where a repeat fills JavaScript's stack", () => {
  const [pattern, string] = [String.raw`^(.|\n)*$`, letters(10e6)];
  assert.throws(() => new RegExp(pattern, "u").test(string), RangeError);
  const result = report({ pattern }, `"${string}"`);
  assert.deepEqual([result.status, result.verdict.outcome], ["valid", "none"]);
  assert.equal(report({ pattern: "^.*$" }, `"${string}"`).verdict.outcome, "accepted");
});

const hasty = createChecker({ timeoutMs: 3000 });
after(() => hasty.close());

const EMAIL = String.raw`^(?!\.)([a-z]+\.?)*@([a-z]+\.)+[a-z]{2,}$`;
const RUNAWAY = String.raw`^(a+)+\1$`;
const SUSPECTS = text({
  properties: { to: { items: { pattern: EMAIL } }, id: { items: { pattern: RUNAWAY } } },
});

for (const [name, answer] of Object.entries({
  "and not one that never ran": { id: [`${letters(60)}!`] },
  "after thousands of harmless matches": {
    to: range(3000, () => "ann@example.org"),
    id: [...range(3000, () => letters(12)), `${letters(60)}!`],
  },
})) {
  test(`a stopped check names the pattern that was running, ${name}`, async () => {
    const { status, notes } = await hasty.check(SUSPECTS, text(answer));
    assert.equal(status, "stopped");
    assert.ok(
      notes[0].message.includes(`The pattern ${JSON.stringify(RUNAWAY)} was running.`),
      notes[0].message,
    );
    assert.equal(selected(SUSPECTS, notes[0].span), JSON.stringify(RUNAWAY));
  });
}

test("a stopped check blames no pattern when none was running", async () => {
  const instant = createChecker({ timeoutMs: 1 });
  const answer = `[${"[1],".repeat(3e6)}1]`;
  const { notes } = await instant.check(text({ pattern: RUNAWAY, items: { items: { minimum: 0 } } }), answer);
  instant.close();
  assert.deepEqual(
    notes.map(({ message }) => message),
    ["The check was stopped after 0.001 s."],
  );
});

test("the tool names the pattern that was running", async () => {
  const { schemaIssues } = await schemaTool({ schema: SUSPECTS, data: { id: [`${letters(60)}!`] } });
  assert.ok(schemaIssues[0].message.includes(JSON.stringify(RUNAWAY)));
});
