import assert from "node:assert/strict";
import { after, test } from "node:test";
import { compile, createChecker, schemaTool } from "../../dist/misfit.js";
import { noteOf, range, report, selected, text } from "../support/helpers.js";

const ADDRESS = String.raw`^(https?://)?([a-z.-]+)\.([a-z]{2,6})([/\w .-]*)*/?$`;
const LONG_PATH = "https://www.example.com/products/kitchen/stainless-steel-kettles";
const letters = (count) => "a".repeat(count);

/** Each: the pattern, a string, and the list's status. */
const HANGING = [
  [ADDRESS, `${LONG_PATH}?page=2`, "invalid"],
  ["^(a+)+$", `${letters(40)}!`, "invalid"],
  ["^(a*)*$", `${letters(100_000)}!`, "invalid"],
  [String.raw`^(\p{L}+\s?)*$`, `${"é京".repeat(30)}!`, "invalid"],
  // It matches in the end, but only after the first alternative has been tried in every way.
  ["^(?:(a+)+b|a*)$", letters(60), "valid"],
  [String.raw`\s+$`, `${" ".repeat(1e6)}!`, "invalid"],
  ["^.*a.*a.*a.*b$", letters(5000), "invalid"],
];

for (const [pattern, string, status] of HANGING) {
  test(`/${pattern}/ is matched at once, and Ajv is said to hang`, () => {
    const schema = text({ properties: { id: { pattern: "^x$" } }, items: { pattern } });
    const result = report(schema, [string]);
    assert.deepEqual([result.status, result.verdict.outcome], [status, "none"]);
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

test("Ajv does not hang on a string that an earlier error keeps from the pattern", () => {
  const result = report({ maxLength: 20, pattern: "^(a+)+$" }, `"${letters(60)}!"`);
  assert.deepEqual([result.verdict.keyword, result.notes], ["maxLength", []]);
});

test("a key can hang Ajv too", () => {
  const result = report({ patternProperties: { "^(a+)+$": false } }, { [`${letters(60)}!`]: 1 });
  assert.equal(result.status, "valid");
  assert.ok(noteOf(result, "gate-would-hang"));
});

test("there is no verdict where a repeat fills JavaScript's stack", () => {
  const [pattern, string] = [String.raw`^(.|\n)*$`, letters(10e6)];
  assert.throws(() => new RegExp(pattern, "u").test(string), RangeError);
  const result = report({ pattern }, `"${string}"`);
  assert.deepEqual([result.status, result.verdict.outcome], ["valid", "none"]);
  assert.equal(report({ pattern: "^.*$" }, `"${string}"`).verdict.outcome, "accepted");
});

test("a pattern in Python's spelling is linear too", () => {
  assert.equal(report({ pattern: String.raw`\A(?P<run>a+)+\Z` }, `"${letters(60)}!"`).status, "invalid");
});

const hasty = createChecker({ timeoutMs: 1500 });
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
