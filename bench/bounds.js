// Inputs far below the limits whose cost could be a product of two sizes. Each runs in a process of its own.
import { spawnSync } from "node:child_process";
import { misfit } from "./module.js";

const MOST_MS = 3000;
const MOST_MEGABYTES = 600;

/** @type {<T>(length: number, make: (index: number) => T) => T[]} */
const times = (length, make) => Array.from({ length }, (_, index) => make(index));
/** @type {(count: number, make: (index: number) => unknown) => object} */
const keyed = (count, make) => Object.fromEntries(times(count, (index) => [`key${index}`, make(index)]));
const text = (/** @type {unknown} */ value) => (typeof value === "string" ? value : JSON.stringify(value));

/** @typedef {(schema: unknown, answer: unknown) => Promise<unknown>} Call */

/** @type {Call} */
const check = async (schema, answer) => misfit.check(text(schema), text(answer)).status;
/** @type {Call} */
const repair = async (schema, answer) => misfit.repair(text(schema), text(answer))?.report.status;
/** @type {Call} */
const batch = async (schema, lines) =>
  (await misfit.createChecker().batch(text(schema), [text(lines)])).valid;
/** @type {Call} */
const fill = async (schema, answer) =>
  (await misfit.createChecker().fillDefaults(text(schema), text(answer)))?.edits.length;
/** @type {Call} */
const repairable = async (schema, lines) =>
  (await misfit.createChecker().batch(text(schema), [text(lines)])).repairable;

const LONG_KEY = "k".repeat(200_000);
const formats = () => ({ properties: keyed(5000, () => ({ type: "string", format: "date" })) });
const defaults = (/** @type {unknown} */ value) => ({
  allOf: times(20_000, (index) => ({ properties: { [`key${index}`]: { default: value } } })),
});
const branch = (/** @type {string} */ kind) => ({
  properties: { child: { $ref: "#" }, kind: { const: kind } },
});
const chunk = (/** @type {string} */ content, /** @type {string | null} */ finish_reason = null) =>
  `data: ${text({ object: "chat.completion.chunk", choices: [{ index: 0, delta: { content }, finish_reason }] })}\n\n`;
const openApi = (/** @type {object} */ schemas) => ({ openapi: "3.0.3", info: {}, components: { schemas } });
const colours = () => times(8000, (index) => `colour_${index}`);
const lines = (/** @type {number} */ count, /** @type {(index: number) => unknown} */ make) =>
  times(count, (index) => text(make(index))).join("\n");
/** Zeros and ones in no order, so that each place is a new state of a pattern that looks at the last twenty. */
const noise = () => times(1000, (index) => (index * 7919).toString(2)).join("");
/** Each of 30 definitions refers twice to the next. */
const doubling = () => ({
  $ref: "#/$defs/key0",
  $defs: keyed(31, (index) =>
    index < 30 ? { allOf: times(2, () => ({ $ref: `#/$defs/key${index + 1}` })) } : { type: "object" },
  ),
});
const object = (/** @type {object} */ properties) => ({ type: "object", properties });
const wide = () => object(keyed(5000, () => object({ a: { type: "string" } })));
const underLongKey = (/** @type {object} */ schema) =>
  object({ [LONG_KEY]: object(keyed(2000, () => schema)) });
const OPEN_OBJECT_ERROR = {
  error: {
    type: "invalid_request_error",
    message:
      "Invalid schema for response_format 'x': In context=(), 'additionalProperties' is required to be supplied and to be false.",
  },
};

/** @type {Record<string, [expected: unknown, run: () => Promise<unknown>]>} */
const CASES = {
  "a URL pattern on an address with a query": [
    "invalid",
    () =>
      check(
        { pattern: String.raw`^(https?://)?([a-z.-]+)\.([a-z]{2,6})([/\w .-]*)*/?$` },
        '"https://www.example.com/products/kitchen/stainless-steel-kettles?page=2"',
      ),
  ],
  "^(.|\\n)*$ on 10 MB": ["valid", () => check({ pattern: "^(.|\\n)*$" }, `"${"a".repeat(10e6)}"`)],
  "5,000 formats, and 1,000 values": [
    "not-json",
    () => check(formats(), '{"key1": "2026-01-01"}\n'.repeat(1000)),
  ],
  "5,000 formats, and a batch of 50,000 lines": [
    50_000,
    () => batch(formats(), '{"key1": "2026-01-01"}\n'.repeat(50_000)),
  ],
  "a long key above 2,000 violations": [
    "invalid",
    () => check({ additionalProperties: { items: { type: "string" } } }, { [LONG_KEY]: times(2000, Number) }),
  ],
  "the same key in the schema": [
    "invalid",
    () =>
      check(
        { $defs: { [LONG_KEY]: { type: "string" } }, items: { $ref: `#/$defs/${LONG_KEY}` } },
        times(2000, Number),
      ),
  ],
  "the same above failed unions": [
    "invalid",
    () =>
      check(
        { additionalProperties: { items: { anyOf: times(20, (index) => ({ required: [`key${index}`] })) } } },
        { [LONG_KEY]: times(2000, () => ({})) },
      ),
  ],
  "the same above 5,000 formats and misspelt keywords": [
    "valid",
    () =>
      check(
        { properties: { [LONG_KEY]: { properties: keyed(5000, () => ({ format: "x", minimun: 1 })) } } },
        {},
      ),
  ],
  "the same above 2,000 repeated keys": [
    "valid",
    () => check({ required: [LONG_KEY] }, `{"${LONG_KEY}": {${times(2000, () => '"a": 1')}}}`),
  ],
  "the same in a batch": [
    0,
    () =>
      batch({ additionalProperties: { additionalProperties: false } }, { [LONG_KEY]: keyed(2000, Number) }),
  ],
  "the same in a repair": [
    "valid",
    () =>
      repair({ additionalProperties: { items: { type: "integer" } } }, { [LONG_KEY]: times(2000, String) }),
  ],
  "the same above 2,000 defaults": [
    2000,
    () =>
      fill(
        { additionalProperties: { items: { properties: { a: { default: 1 } } } } },
        { [LONG_KEY]: times(2000, () => ({})) },
      ),
  ],
  "defaults in an allOf of 20,000 branches": [20_000, () => fill(defaults(1), {})],
  "the same, each an object": [20_000, () => fill(defaults({}), {})],
  "a recursive oneOf with unevaluatedProperties, 30 deep": [
    "valid",
    () =>
      check(
        { oneOf: [branch("a"), branch("b")], unevaluatedProperties: false },
        `${'{"child":'.repeat(30)}{"kind":"b"}${',"kind":"b"}'.repeat(30)}`,
      ),
  ],
  "30,000 keys that fit no branch of an anyOf of 3,000": [
    "invalid",
    () =>
      check(
        { anyOf: times(3000, (index) => ({ required: [`other${index}`], additionalProperties: false })) },
        keyed(30_000, Number),
      ),
  ],
  "20,000 keys, each with a dependent schema": [
    "valid",
    () =>
      check({ dependentSchemas: keyed(20_000, () => ({ required: ["key19999"] })) }, keyed(20_000, Number)),
  ],
  "a stream of 50,000 blank chunks": [
    "valid",
    () => check({ required: ["a"] }, chunk(" ").repeat(50_000) + chunk('{"a": 1}', "stop")),
  ],
  "a message-like answer of 30,000 keys, under an anyOf of 3,000": [
    "valid",
    () =>
      check(
        { anyOf: times(3000, (index) => ({ properties: { [`other${index}`]: { type: "string" } } })) },
        { role: "assistant", content: "Hello", ...keyed(30_000, Number) },
      ),
  ],
  "repeats of nothing within each other": [
    "too-large",
    () => check({ pattern: "(?:(?:(?:x|){900}){900}){900}" }, '"x"'),
  ],
  "2,000 patterns that each count past 9,000": [
    "valid",
    () => check({ allOf: times(2000, (index) => ({ pattern: `^\\w{1,${9000 + index}}$` })) }, '"word"'),
  ],
  "a pattern with 20,000 states alive at once": [
    "too-large",
    () => check({ pattern: "[a-z]{20000}!" }, `"${"z".repeat(40_000)}"`),
  ],
  "1,000 patterns that each reach a new state at each character": [
    "too-large",
    () =>
      check({ allOf: times(1000, (index) => ({ not: { pattern: `1[01]{20}x${index}` } })) }, `"${noise()}"`),
  ],
  "900 values in one reply of 2 MB, decoded": [
    900,
    async () => {
      const stream = chunk(
        lines(900, () => ({ note: "n".repeat(2000) })),
        "stop",
      );
      return misfit.check(text({ required: ["note"] }), stream, { decode: true }).parts?.length;
    },
  ],
  "a long key above 5,000 findings of providers": [
    "refused",
    async () => misfit.checkProviders(text({ properties: { [LONG_KEY]: formats() } })).targets.openai.outcome,
  ],
  "10,000 OpenAPI schemas, and 900 values": [
    "not-json",
    () => check(openApi(keyed(10_000, () => ({ properties: { id: {} } }))), '{"id": 1}\n'.repeat(900)),
  ],
  "30,000 OpenAPI schemas that refer to one enum of 8,000": [
    "undecided",
    () => {
      const referrers = keyed(30_000, () => ({ $ref: "#/components/schemas/Colour" }));
      return check(openApi({ Colour: { enum: colours() }, ...referrers }), '"colour_7999"');
    },
  ],
  "an enum of 8,000, and 1,000 values that each miss it ten times": [
    "not-json",
    () =>
      check(
        { items: { enum: colours() } },
        lines(1000, () => times(10, (index) => `color_${index}`)),
      ),
  ],
  "the same enum, and a batch of 8,000 in capitals": [
    8000,
    () =>
      repairable(
        { properties: { c: { enum: colours() } } },
        lines(8000, (index) => ({ c: `COLOUR_${index}` })),
      ),
  ],
  "3,000 properties, and a batch of 3,000 keys in capitals": [
    3000,
    () =>
      repairable(
        { properties: keyed(3000, () => ({})), additionalProperties: false },
        lines(3000, (index) => ({ [`KEY${index}`]: 1 })),
      ),
  ],
  "a repair of encoded JSON that 5,000 rules refuse": [
    "valid",
    () =>
      repair({ allOf: times(5000, () => ({ type: "object" })) }, JSON.stringify(text(keyed(20_000, Number)))),
  ],
  "100 values, each with 18 million steps of work": [
    "too-large",
    () =>
      check(
        { items: { allOf: times(20_000, (index) => ({ minimum: -index })) } },
        lines(100, () => times(300, () => 1)),
      ),
  ],
  "references that double 30 times, and a batch of 300": [0, () => batch(doubling(), "{}\n".repeat(300))],
  "5,000 properties, and a batch of 10,000 answers in prose": [
    10_000,
    async () => {
      const log = lines(10_000, () => ({ output: 'Here is key1: {"key1": {}}' }));
      return (await misfit.createChecker().batch(text(wide()), [log], { at: "$.output" })).repairable;
    },
  ],
  "the same, and 500 errors of a provider": [
    "not-json",
    () =>
      check(
        wide(),
        lines(500, () => OPEN_OBJECT_ERROR),
      ),
  ],
  "the same, and defaults for 20,000 rows": [
    0,
    () =>
      fill(
        { items: wide() },
        times(20_000, () => ({})),
      ),
  ],
  "a long key above 2,000 changes of a rewrite": [
    2003,
    async () =>
      misfit.rewriteFor(text(underLongKey({ type: "integer", minimum: 1 })), "anthropic")?.changes.length,
  ],
  "the same above 2,000 constraints in descriptions": [
    "valid",
    () => check(underLongKey({ type: "integer", description: "{minimum: 1}" }), {}),
  ],
  "restoring 10,000 values under an anyOf of 500": [
    "too-large",
    async () => {
      const anyOf = times(500, (index) => object({ [`key${index}`]: { type: "string" } }));
      const answer = { value: times(10_000, () => ({ key0: null })) };
      return misfit.restore(text({ type: "array", items: { anyOf } }), text(answer), "openai")?.report.cause;
    },
  ],
  "a pattern too large for an automaton, that would backtrack": [
    "invalid",
    () => check({ pattern: "^(a+)+$|b{200000}" }, `"${"a".repeat(100_000)}!"`),
  ],
  "a Zod pattern that ignores case, and would backtrack": [
    "invalid",
    () => check("const Name = z.string().regex(/^([a-z]+ ?)*$/i)", `"${"a".repeat(100_000)}!"`),
  ],
  "a Zod default whose list doubles 40 times": [
    "too-large",
    () => {
      const lists = times(40, (index) => `const list${index + 1} = [list${index}, list${index}];`);
      return check(
        `const list0 = [1]; ${lists.join(" ")} const A = z.object({ a: z.any().default(list40) });`,
        {},
      );
    },
  ],
};

export function bounds() {
  console.log(`\nBounds: each within ${MOST_MS / 1000} s and ${MOST_MEGABYTES} MB`);
  for (const [name, [expected]] of Object.entries(CASES)) {
    const { stdout } = spawnSync(process.execPath, [import.meta.filename, name], { timeout: 10 * MOST_MS });
    const {
      result = "no result",
      ms = Number.NaN,
      megabytes = Number.NaN,
    } = JSON.parse(String(stdout) || "{}");
    const holds = result === expected && ms <= MOST_MS && megabytes <= MOST_MEGABYTES;
    if (!holds) process.exitCode = 1;
    const figures = `${ms.toFixed(0).padStart(6)} ms${megabytes.toFixed(0).padStart(6)} MB`;
    console.log(`  ${name.padEnd(64)}${figures}${holds ? "" : `   MISSED, with ${result}`}`);
  }
}

if (import.meta.filename === process.argv[1]) {
  const start = performance.now();
  const result = await CASES[process.argv[2] ?? ""]?.[1]();
  console.log(
    text({ result, ms: performance.now() - start, megabytes: process.resourceUsage().maxRSS / 1000 }),
  );
}
