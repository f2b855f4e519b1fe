// Every provider's shape, in several forms each, gives the result of the bare schema and answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { compile } from "../../dist/misfit.js";
import { faults, noteKinds, report, selected, text } from "../support/helpers.js";
import { REQUESTS, RESPONSES, STREAMS } from "../support/providers.js";

const SCHEMA = {
  type: "object",
  properties: { who: { type: "string" }, qty: { minimum: 1 } },
  required: ["who"],
};
const VALUE = { who: 'Zoë "😀"\nO\'Neil', qty: -7 };
const ANSWER = text(VALUE);
const BARE = report(SCHEMA, ANSWER);

function mapObjects(value, change) {
  if (value === SCHEMA || value === VALUE || value === null || typeof value !== "object") return value;
  if (Array.isArray(value)) return value.map((item) => mapObjects(item, change));
  return Object.fromEntries(
    change(Object.entries(value).map(([key, inner]) => [key, mapObjects(inner, change)])),
  );
}

function python(value) {
  if (typeof value === "string")
    return `'${JSON.stringify(value)
      .slice(1, -1)
      .replace(/\\(.)|'/g, (all, escaped) => (escaped === '"' ? '"' : escaped ? all : "\\'"))}'`;
  if (Array.isArray(value)) return `[${value.map(python).join(", ")}]`;
  if (value === null || typeof value !== "object")
    return { null: "None", true: "True", false: "False" }[value] ?? `${value}`;
  return `{${Object.entries(value)
    .map(([key, inner]) => `'${key}': ${python(inner)}`)
    .join(", ")}}`;
}

const camel = (key) => key.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
const FORMS = {
  compact: text,
  "indented, with Windows line ends": (value) => JSON.stringify(value, null, "\t").replaceAll("\n", "\r\n"),
  "in camelCase": (value) =>
    text(mapObjects(value, (entries) => entries.map(([key, inner]) => [camel(key), inner]))),
  reversed: (value) => text(mapObjects(value, (entries) => entries.reverse())),
  "printed by Python": python,
  "printed by Node": (value) => inspect({ ...value, usage: undefined }, { depth: null, breakLength: 20 }),
  "in a log line": (value) => `12:00:01 [info] got ${text(value)} in 3 ms\n`,
  "with a byte-order mark": (value) => `\ufeff${text(value)}`,
};

function assertLikeBare(schema, answer, form) {
  const result = report(schema, answer);
  assert.deepEqual(
    [result.status, faults(result), result.verdict, result.parts],
    ["invalid", faults(BARE), BARE.verdict, undefined],
    form,
  );
  return result;
}

for (const [name, wrap] of Object.entries(REQUESTS)) {
  test(`finds the schema in ${name}`, () => {
    for (const [form, write] of Object.entries(FORMS)) {
      const pasted = write(wrap(SCHEMA));
      const result = assertLikeBare(pasted, ANSWER, form);
      assert.match(selected(pasted, result.violations[0].schemaSpan), /^[\\"']*minimum[\\"']*: ?1$/, form);
      assert.ok(
        result.notes.some(({ message }) => message.includes("was found at $.")),
        form,
      );
    }
  });
}

for (const [name, wrap] of Object.entries(RESPONSES)) {
  test(`finds the answer in ${name}`, () => {
    for (const [form, write] of Object.entries(FORMS)) {
      const pasted = write(wrap(ANSWER, VALUE));
      const result = assertLikeBare(SCHEMA, pasted, form);
      assert.deepEqual(
        [selected(pasted, result.violations[0].span), noteKinds(result)],
        ["-7", ["unwrapped-answer"]],
        form,
      );
    }
  });
}

for (const [name, stream] of Object.entries(STREAMS)) {
  test(`joins the ${name} stream`, () => {
    const tools = {
      tools: [
        { name: "other", input_schema: {} },
        { name: "run", input_schema: SCHEMA },
      ],
    };
    for (const pasted of [stream(ANSWER), stream(ANSWER).replaceAll("\n", "\r\n")]) {
      assertLikeBare(name.endsWith("call") ? tools : SCHEMA, pasted);
      const { decoded, violations } = report(SCHEMA, pasted, { decode: true });
      assert.deepEqual([decoded, selected(decoded, violations[0].decodedSpan)], [ANSWER, "-7"]);
      assert.match(selected(pasted, violations[0].span), /^-(.*)7$/s);
    }
  });
}

test("a compiled schema's verdict finds the schema in a request, and takes the answer as it stands", () => {
  const schema = compile(text(REQUESTS["OpenAI Chat"](SCHEMA)));
  const response = text(RESPONSES["OpenAI Chat"](ANSWER));
  assert.deepEqual(schema.verdict(ANSWER), BARE.verdict);
  assert.deepEqual(
    [schema.verdict(response).keyword, schema.check(response).verdict],
    ["required", BARE.verdict],
  );
  assert.equal(schema.verdict(`\`\`\`json\n${ANSWER}\n\`\`\``).keyword, "json");
});

test("no piece of a stream is lost to a schema that shares its keys, or takes any", () => {
  const withKeys = (...keys) => ({
    type: "object",
    properties: { n: { type: "integer" }, ...Object.fromEntries(keys.map((key) => [key, {}])) },
  });
  const answer = '{"n": "a long text without any brace in it"}';
  const schemas = [
    withKeys("type", "index", "id", "model"),
    withKeys("delta"),
    { additionalProperties: { type: "integer" } },
  ];
  for (const [name, stream] of Object.entries(STREAMS)) {
    for (const schema of schemas)
      assert.equal(report(schema, stream(answer), { decode: true }).decoded, answer, name);
  }
});

test("wherever a valid answer is cut, it is named as cut off and has no violation", () => {
  const schema = {
    type: "object",
    properties: { n: { minimum: 1 }, list: { minItems: 3, items: { enum: ["red", 100] } } },
    required: ["n", "last"],
  };
  const whole = '{"list": ["red", 100, "r\\u0065d"], "n": 0.5e1, "last": [true, null]}';
  assert.equal(report(schema, whole).status, "valid");
  for (let length = 1; length < whole.length; length++) {
    for (const pasted of [whole.slice(0, length), `Here:\n\`\`\`json\n${whole.slice(0, length)}`]) {
      const result = report(schema, pasted);
      assert.deepEqual(
        [result.status, faults(result), noteKinds(result).includes("cut-off")],
        ["not-json", [], true],
        pasted,
      );
    }
  }
});
