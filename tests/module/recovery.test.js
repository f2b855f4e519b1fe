import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { check, compile, createChecker } from "../../dist/misfit.js";

const DEEP = "[".repeat(250) + "]".repeat(250);

test("a call that runs out of stack costs only that call", () => {
  const source = Buffer.from('{"type": "array", "items": {"$ref": "#"}}');
  const [schema, freed] = [compile(source), compile("{}")];
  freed.free();
  source.fill(0);
  let overflows = 0;
  // Fills the stack, and tries again at each level on the way out until there is room.
  const descend = () => {
    try {
      return descend();
    } catch (error) {
      assert.ok(error instanceof RangeError, error);
      if (error.stack.includes("wasm")) overflows++;
      return overflows < 3 ? schema.check(DEEP) : undefined;
    }
  };
  descend();
  assert.equal(overflows, 3);
  assert.equal(schema.check(DEEP).status, "valid");
  assert.equal(schema.verdict("[1]").message, "must be array");
  assert.equal(check("false", "1").status, "invalid");
  assert.throws(() => freed.check("1"), /freed/);
  schema.free();
});

test("a call that runs out of memory costs only that call", () => {
  const script = `
    import { compile } from ${JSON.stringify(import.meta.resolve("../../dist/misfit.js"))};
    const schema = compile('{"type": "object"}');
    for (const ones of [5e6, 40e6, 1]) {
      try {
        console.log(schema.verdict("[" + "1,".repeat(ones) + "1]").message);
      } catch (error) {
        console.log(error.message.match(/lack of memory/)?.[0]);
      }
    }`;
  const output = execFileSync(process.execPath, [
    "--wasm-max-mem-pages=600",
    "--input-type=module",
    "-e",
    script,
  ]);
  assert.deepEqual(String(output).trim().split("\n"), ["lack of memory", "lack of memory", "must be object"]);
});

test("a queued check does not see later changes to the caller's buffers", async () => {
  const checker = createChecker();
  const [schema, answer] = [Buffer.from('{"const": 1}'), Buffer.from("1")];
  const queued = checker.check(schema, answer);
  schema.fill(0);
  answer.write("2");
  assert.equal((await queued).status, "valid");
  checker.close();
});
