import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { createChecker } from "../../dist/misfit.js";
import { EXTREMES } from "../support/extremes.js";
import { noteOf, range, report, text } from "../support/helpers.js";

const MIB = 1024 * 1024;
const nested = (depth) => "[".repeat(depth) + "]".repeat(depth);

test("extreme inputs get their status within 1 GiB of memory, and the module works afterwards", () => {
  const script = fileURLToPath(new URL("../support/extremes.js", import.meta.url));
  const pages = (1024 * MIB) / 65536;
  const output = execFileSync(process.execPath, [
    ...process.execArgv.filter((flag) => !flag.startsWith("--test")),
    `--wasm-max-mem-pages=${pages}`,
    "--max-old-space-size=1024",
    script,
  ]);
  const statuses = output
    .toString()
    .trim()
    .split("\n")
    .map((line) => line.split("\t").slice(0, 2));
  assert.deepEqual(
    statuses,
    Object.entries(EXTREMES).map(([name, [status]]) => [name, status]),
  );
});

const EDGES = [
  ["the answer's nesting", /256 levels/, (over) => ["{}", nested(256 + over)]],
  ["the schema's nesting", /256 levels/, (over) => [`{"default": ${nested(255 + over)}}`, "1"]],
  ["the schema's size", /16 MiB/, (over) => ["{}".padEnd(16 * MIB + over), "1"]],
  ["the answer's size", /128 MiB/, (over) => ["{}", "1".padEnd(128 * MIB + over)]],
  ["an exponent's length", /30 digits/, (over) => ["{}", `1e${"9".repeat(30 + over)}`]],
  ["a divisor's length", /1,000 digits/, (over) => [`{"multipleOf": ${"7".repeat(1000 + over)}}`, "0"]],
];

for (const [name, limit, make] of EDGES) {
  test(`${name} is allowed up to its limit, which a note names`, () => {
    assert.equal(report(...make(0)).status, "valid");
    const past = report(...make(1));
    assert.equal(past.status, "too-large");
    assert.match(noteOf(past, "limit").message, limit);
  });
}

test("a recursive schema checks the deepest answer, here and in a worker", async () => {
  const schema = text({
    $ref: "#/$defs/a",
    $defs: {
      a: { anyOf: [{ type: "null" }, { allOf: [{ $ref: "#/$defs/b" }] }] },
      b: { type: "array", items: { $ref: "#/$defs/a" } },
    },
  });
  const checker = createChecker();
  for (const check of [report, checker.check]) {
    const [valid, invalid] = [
      await check(schema, nested(256)),
      await check(schema, nested(256).replace("[]", "[1]")),
    ];
    assert.deepEqual([valid.status, valid.verdict.outcome], ["valid", "accepted"]);
    assert.deepEqual(
      [invalid.violations[0].instancePath, invalid.verdict.outcome],
      ["/0".repeat(256), "refused"],
    );
  }
  checker.close();
});

test("the deepest schemas compile", () => {
  for (const keyword of ["not", "items", "if", "propertyNames", "additionalProperties"]) {
    const schema = range(254).reduce(
      (inner) => ({ [keyword]: inner, else: { title: "" }, ...(keyword === "if" && { else: false }) }),
      { type: "array" },
    );
    assert.equal(report(schema, nested(255)).status, "valid", keyword);
  }
});
