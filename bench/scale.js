// How time and memory grow with the input.
import assert from "node:assert/strict";
import { INVOICES_SCHEMA, invoices } from "./data.js";
import { memoryBytes, misfit } from "./module.js";
import { race } from "./race.js";

const range = (/** @type {number} */ length) => Array.from({ length }, (_, index) => index);
const keyed = (/** @type {number} */ count, /** @type {unknown} */ value) =>
  Object.fromEntries(range(count).map((index) => [`key${index}`, value]));

/** @type {Record<string, (scale: number) => [schema: string, answer: string, violations: number]>} */
const GROWING = {
  "answer, 1 to 10 MB": (scale) => [INVOICES_SCHEMA, invoices(scale * 1e6), 0],
  "schema, 5,000 to 50,000 properties": (scale) => [
    JSON.stringify({ properties: keyed(scale * 5000, { type: "integer", minimum: 0 }) }),
    '{"key7":1}',
    0,
  ],
  "violations, 3,000 to 30,000": (scale) => [
    '{"items":{"type":"string"}}',
    JSON.stringify(range(scale * 3000)),
    scale * 3000,
  ],
  "prose of unclosed braces, 0.2 to 2 MB": (scale) => [
    '{"required":["a"]}',
    `${'so { then {"x and '.repeat(scale * 11_111)}\n{"b":1}`,
    1,
  ],
};

export function growth() {
  console.log("\nGrowth: time for ten times the input");
  for (const [name, make] of Object.entries(GROWING)) {
    const at = (/** @type {number} */ scale) => {
      const [schema, answer, violations] = make(scale);
      return () =>
        assert.equal(misfit.check(schema, answer, { maxErrors: 1e6 }).violations.length, violations);
    };
    const { small = 0, large = 0 } = race({ small: at(1), large: at(10) }, 9);
    console.log(`  ${name.padEnd(40)}${(large / small).toFixed(1)}× (${large.toFixed(0)} ms)`);
  }
}

/** Must run before anything else has grown the memory. */
export function memory() {
  const megabytes = () => `${(memoryBytes() / 1e6).toFixed(1)} MB`;
  const faulty = invoices(500).replace('"qty":1', '"qty":"1"');
  const calls = (/** @type {number} */ count) => {
    for (let call = 0; call < count; call++)
      assert.equal(misfit.check(INVOICES_SCHEMA, faulty).status, "invalid");
  };
  calls(1000);
  const early = megabytes();
  calls(999_000);
  console.log(`\nMemory\n  after 1,000 calls ${early}, after 1,000,000 calls ${megabytes()}`);
  assert.equal(misfit.check(INVOICES_SCHEMA, invoices(100e6)).status, "valid");
  console.log(`  peak for an answer of 100 MB: ${megabytes()}`);
}
