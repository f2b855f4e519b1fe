// Seeded properties of how pastes are read.
import assert from "node:assert/strict";
import { test } from "node:test";
import { compile } from "../../dist/misfit.js";
import { faults, range, report, text } from "../support/helpers.js";
import { RESPONSES, STREAMS } from "../support/providers.js";
import { seeded } from "../support/random.js";

const ANSWER = '{"qty": "x"}';
const SHARED_KEYS = ["id", "name", "content", "choices", "output", "result", "response", "error"];

const schemaWith = (keys) => ({
  type: "object",
  properties: { qty: { type: "integer" }, ...Object.fromEntries(keys.map((key) => [key, {}])) },
});
const wrappers = (answer) => [
  ...Object.entries(RESPONSES).map(([name, wrap]) => [name, text(wrap(answer, JSON.parse(answer)))]),
  ...Object.entries(STREAMS).map(([name, stream]) => [`${name} stream`, stream(answer)]),
];

/** Every object in the providers' responses and events, at any depth. */
function providerObjects() {
  const found = [];
  const collect = (_, value) => {
    if (value?.constructor === Object && Object.keys(value).length > 0) found.push(value);
    return value;
  };
  for (const [, pasted] of wrappers(ANSWER)) {
    const lines = pasted.startsWith("[") ? [pasted] : pasted.match(/\{.*\}/g);
    for (const line of lines) JSON.parse(line, collect);
  }
  return [...found, { error: { message: "No." } }, { content: ANSWER, additional_kwargs: {} }];
}

test("clean JSON whose top-level keys the schema names gets the same report with unwrap on and off, unless it may hide a failure", () => {
  const objects = providerObjects();
  const { pick, below } = seeded(1);
  for (const round of range(3000)) {
    const answer = Object.assign(
      {},
      objects[round] ?? pick(objects),
      ...range(below(3), () => pick(objects)),
    );
    const rules = [{}, {}, { type: "string" }, { type: "object" }, { maxLength: 3 }];
    const schema = { properties: Object.fromEntries(Object.keys(answer).map((key) => [key, pick(rules)])) };
    const [unwrapped, asItStands] = [report(schema, answer), report(schema, answer, { unwrap: false })];
    if (unwrapped.cause === "answer-inside" && asItStands.status === "valid") {
      const offered = unwrapped.notes.filter(({ at }) => at).map(({ at }) => report(schema, answer, { at }));
      assert.ok(
        offered.some(({ outcome }) => outcome !== "passed"),
        text(answer),
      );
    } else if (Object.keys(answer).length === 1 && answer.error?.message) {
      assert.equal(unwrapped.cause, "failed", text(answer));
    } else {
      assert.deepEqual(unwrapped, asItStands, text(answer));
    }
  }
});

/** For each stream, what its first event with an ending has. */
const ENDING = /"finish_?[rR]eason": ?"|"stop_?[rR]eason":"|\.completed"|"done":true|"type":"finish"/;

test("no response or stream that is cut before its ending is valid", () => {
  for (const schema of [{ type: "object" }, schemaWith([]), schemaWith(SHARED_KEYS)]) {
    const compiled = compile(text(schema));
    for (const [name, pasted] of wrappers('{"qty": 1}')) {
      const isLineByLine = name.endsWith("stream") && !pasted.startsWith("[");
      const endingAt = pasted.search(ENDING);
      const whole = isLineByLine ? endingAt + `${pasted.slice(endingAt)}\n`.indexOf("\n") : pasted.length;
      assert.ok(!isLineByLine || endingAt > 0, name);
      for (const length of range(whole)) {
        assert.notEqual(
          compiled.check(pasted.slice(0, length)).status,
          "valid",
          `${name}: ${pasted.slice(0, length)}`,
        );
      }
    }
    compiled.free();
  }
});

test("every protocol gives the same result under a schema that shares its keys", () => {
  const { below } = seeded(2);
  const subsets = [
    ...SHARED_KEYS.map((key) => [key]),
    SHARED_KEYS,
    ...range(10, () => SHARED_KEYS.filter(() => below(2))),
  ];
  for (const [name, pasted] of wrappers(ANSWER)) {
    for (const keys of subsets) {
      const result = report(schemaWith(keys), pasted);
      assert.deepEqual(
        [result.cause, faults(result), result.parts],
        ["violation", ["$.qty type"], undefined],
        `${name}: ${keys}`,
      );
    }
  }
});
