// What JavaScript can hand in that the core's types cannot hold.
import assert from "node:assert/strict";
import { test } from "node:test";

const misfit = await import("../../dist/misfit.js");
const { check, compile, createChecker } = misfit;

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

test("maxErrors can be Infinity", () => {
  const { violations } = check('{"items": false}', "[1, 2, 3]", { maxErrors: Number.POSITIVE_INFINITY });
  assert.equal(violations.length, 3);
});

test("a caller's mistakes are thrown, and leave the module working", () => {
  assert.throws(() => check({ type: "string" }, "1"), /string or a Uint8Array/);
  assert.throws(() => check("{}", "1", { draft: "5" }), /Bad options/);
  assert.throws(() => check("{}", "1", { gates: ["joi"] }), /joi.*pydantic/);
  assert.throws(() => misfit.checkProviders("{}", { use: "answer" }), TypeError);
  assert.throws(() => misfit.rewriteFor("{}", "mistral"), /mistral/);
  const schema = compile("{}");
  schema.free();
  assert.throws(() => schema.check("1"), /freed/);
  assert.equal(check("{}", "1", { draft: undefined }).status, "valid");
});

test("an option that is unknown or has a wrong value is named, in every call", async () => {
  const naming = (name) => ({ name: "TypeError", message: new RegExp(`at "${name}"`) });
  const checker = createChecker();
  const summary = await checker.batch("{}", ["1"], { onProgress() {}, onFailures() {} });
  const CALLS = {
    check: ["{}", "1"],
    repair: ["{}", "1"],
    fillDefaults: ["{}", "1"],
    explain: ["{}"],
    checkProviders: ["{}"],
    rewriteFor: ["{}", "openai"],
    attemptRewrite: ["{}", "openai"],
    restore: ["{}", "1", "openai"],
    offerRestore: ["{}", "1"],
    compare: [summary, summary],
  };
  for (const [name, given] of Object.entries(CALLS)) {
    assert.deepEqual(await checker[name](...given), misfit[name](...given), name);
    assert.throws(() => misfit[name](...given, { format: true }), naming("format"));
    await assert.rejects(checker[name](...given, { format: true }), naming("format"));
  }
  assert.throws(() => compile("{}", { maxErrors: "5", formats: true }), naming("maxErrors"));
  assert.throws(() => createChecker({ timeout: 5 }), naming("timeout"));
  await assert.rejects(checker.batch("{}", ["1"], { onprogress() {} }), naming("onprogress"));
  assert.equal(check("true", "1", { use: "tool" }).status, "valid");
  checker.close();
});

test("the module and a checker offer the same calls", () => {
  const without = (names, object) => Object.keys(object).filter((name) => !names.includes(name));
  assert.deepEqual(
    without(["compile", "createChecker", "schemaTool"], misfit),
    without(["batch", "record", "start", "stop", "close"], createChecker()).sort(),
  );
});
