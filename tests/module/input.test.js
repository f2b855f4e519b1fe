// What JavaScript can hand in that the core's types cannot hold.
import assert from "node:assert/strict";
import { test } from "node:test";
import { check, compile } from "../../dist/misfit.js";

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
  const schema = compile("{}");
  schema.free();
  assert.throws(() => schema.check("1"), /freed/);
  assert.equal(check("{}", "1", { draft: undefined }).status, "valid");
});
