// Inputs built to exhaust time, memory or the stack. As a script it prints each one's status and time.
import assert from "node:assert/strict";
import { check, repair } from "../../dist/misfit.js";
import { range, text } from "./helpers.js";

const keyed = (count, make) => Object.fromEntries(range(count, (index) => [`key${index}`, make(index)]));
const chain = (length, link, end) => ({
  $ref: "#/$defs/key0",
  $defs: keyed(length + 1, (index) => (index === length ? end : link({ $ref: `#/$defs/key${index + 1}` }))),
});
const WORDS = () =>
  range(20_000, (index) => `${index.toString(26).replace(/\d/g, (digit) => "qrstuvwxyz"[digit])}-value`);

/** Each: the status, and a function that makes the schema and the answer. */
export const EXTREMES = {
  "200,000 nested brackets": ["too-large", () => [{}, "[".repeat(200_000)]],
  "200,000 nested brackets in prose": ["too-large", () => [{}, `See ${"[".repeat(200_000)}`]],
  "a pattern of 50,000 nested groups": [
    "too-large",
    () => [{ pattern: `${"(".repeat(50_000)}a${")".repeat(50_000)}` }, '"a"'],
  ],
  "a pattern of 250 nested groups": [
    "valid",
    () => [{ pattern: `${"(?:".repeat(250)}a${")?".repeat(250)}` }, '"a"'],
  ],
  "a pattern of 3,900 alternatives": ["valid", () => [{ pattern: `^(${range(3900).join("|")})$` }, '"3899"']],
  "a pattern of 200,000 letters": ["invalid", () => [{ pattern: "a.".repeat(100_000) }, '"a"']],
  "a pattern on a string of 20 MB": ["valid", () => [{ pattern: "^[a-z]*$" }, `"${"a".repeat(20e6)}"`]],
  "references that double 60 times": [
    "too-large",
    () => [chain(60, (next) => ({ allOf: [next, next] }), { type: "number" }), "1"],
  ],
  "failing unions that double 60 times": [
    "too-large",
    () => [chain(60, (next) => ({ anyOf: [next, next] }), { type: "null" }), "1"],
  ],
  "a chain of 20,000 references": ["too-large", () => [chain(20_000, (next) => next, {}), "1"]],
  "a chain of 20,000 unions": ["too-large", () => [chain(20_000, (next) => ({ anyOf: [next] }), {}), "1"]],
  "a chain of 20,000 conditions": [
    "too-large",
    () => [chain(20_000, (next) => ({ if: next, else: false, unevaluatedItems: false }), {}), "[]"],
  ],
  "a chain of 20,000 properties": [
    "valid",
    () => [chain(20_000, (next) => ({ properties: { a: next } }), {}), "{}"],
  ],
  "1e999999999": ["invalid", () => [{ type: "integer", multipleOf: 0.3, maximum: 1 }, "1e999999999"]],
  "a number of 5,000,000 digits": ["invalid", () => [{ multipleOf: 7.7, enum: [1] }, "1".repeat(5e6)]],
  "uniqueItems over 200,000 objects": [
    "valid",
    () => [{ uniqueItems: true }, range(200_000, (id) => ({ id, tags: [id % 7] }))],
  ],
  "uniqueItems over 200,000 near twins": [
    "valid",
    () => [{ uniqueItems: true }, `[${range(200_000, (n) => `1.${"0".repeat(20)}${n}1`)}]`],
  ],
  "300,000 violations": ["invalid", () => [{ items: { type: "string" } }, range(300_000)]],
  "50,000 properties": [
    "invalid",
    () => [
      { properties: keyed(50_000, () => ({ type: "string" })), required: Object.keys(keyed(50_000, Number)) },
      keyed(50_000, Number),
    ],
  ],
  "50,000 misspelt properties": [
    "invalid",
    () => [
      { properties: keyed(50_000, () => ({})), additionalProperties: false },
      text(keyed(50_000, Number)).replaceAll("key", "kye"),
    ],
  ],
  "50,000 formats and unknown keywords": [
    "valid",
    () => [{ properties: keyed(50_000, (n) => ({ format: "x", [`minimun${n}`]: 1 })) }, "{}"],
  ],
  "one key 200,000 times": ["valid", () => [{ maxProperties: 1 }, `{${range(200_000, () => '"a":1')}}`]],
  "a 20,000-value enum over 100,000 items": [
    "valid",
    () => [{ items: { enum: WORDS() } }, range(5).flatMap(WORDS)],
  ],
  "the same with every item misspelt": [
    "invalid",
    () => [
      { items: { enum: WORDS() } },
      range(5)
        .flatMap(WORDS)
        .map((word) => `${word}x`),
    ],
  ],
  "a union of 1,000 tags over 2,000 items": [
    "invalid",
    () => [
      { items: { oneOf: range(1000, (n) => ({ properties: { t: { const: n } } })) } },
      range(2000, () => ({ t: "x" })),
    ],
  ],
  "lone surrogates": [
    "invalid",
    () => ['{"properties": {"\\ud800": {"pattern": "^a"}}}', '{"\\ud800": "\\udc00", "\udc00": "\ud800"}'],
  ],
  "invalid UTF-8": ["not-json", () => [{}, Uint8Array.of(0x5b, 0xff, 0xfe, 0x5d)]],
  "empty text": ["bad-schema", () => ["", ""]],
  "2 MB of unclosed braces": ["not-json", () => [{}, "so { and {{ ".repeat(170_000)]],
  "2 MB of unclosed comments and quotes": ["not-json", () => [{}, `x ${"{/* {“ [<a.b ".repeat(150_000)}`]],
  "2 MB of reasoning tags": ["not-json", () => [{}, "a <think></think> </thought>".repeat(70_000)]],
  "2 MB of small values": ["too-large", () => [{}, "{} ".repeat(700_000)]],
  "a stream of 100,000 events": [
    "valid",
    () => [
      { minLength: 100_000 },
      ['\\"', ...range(100_000, () => "a"), '\\"']
        .map((piece) => `data: {"choices":[{"delta":{"content":"${piece}"}}]}\n\n`)
        .concat("data: [DONE]\n\n")
        .join(""),
    ],
  ],
  "2 MB of dashes after curl": ["bad-schema", () => [`curl ${" -d".repeat(700_000)}`, "1"]],
  "100 MB of one-digit items": ["valid", () => [{ items: { type: "integer" } }, `[${"1,".repeat(50e6)}1]`]],
  "50 MB of comments": ["not-json", () => [{}, `[${"/**/".repeat(12e6)}]`]],
};

if (import.meta.filename === process.argv[1]) {
  for (const [name, [, make]] of Object.entries(EXTREMES)) {
    const [schema, answer] = make().map((value) => (value instanceof Uint8Array ? value : text(value)));
    const start = performance.now();
    const { status } = check(schema, answer);
    console.log(`${name}\t${status}\t${Math.round(performance.now() - start)} ms`);
    if (answer.length < 5e6) repair(schema, answer);
    assert.equal(check('{"type": "null"}', "null").status, "valid");
  }
}
