// Every provider's shape, in several forms each, gives the result of the bare schema and answer.
import assert from "node:assert/strict";
import { test } from "node:test";
import { inspect } from "node:util";
import { compile } from "../../dist/misfit.js";
import { faults, noteKinds, noteOf, report, selected, text } from "../support/helpers.js";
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

test("any tail of a path is enough", () => {
  const request = REQUESTS["OpenAI Chat"](SCHEMA).response_format;
  const tools = REQUESTS["Bedrock tool"](SCHEMA).tool_config.tools;
  for (const tail of [
    request,
    request.json_schema,
    { schema: SCHEMA },
    tools,
    tools[0].tool_spec,
    { json: SCHEMA },
  ])
    assertLikeBare(tail, ANSWER, text(tail));

  const { choices } = RESPONSES["Chat call"](ANSWER);
  const calls = choices[0].message.tool_calls;
  const { content } = RESPONSES.Anthropic(ANSWER);
  const [candidate] = RESPONSES["Gemini call"](ANSWER, VALUE).candidates;
  const { output } = RESPONSES["Bedrock call"](ANSWER, VALUE);
  const tails = [
    choices,
    choices[0],
    choices[0].message,
    calls,
    calls[0],
    calls[0].function,
    content,
    content[1],
    { content },
    candidate,
    candidate.content,
  ];
  tails.push(
    candidate.content.parts,
    candidate.content.parts[0],
    output,
    output.message.content[0],
    output.message.content[0].tool_use,
  );
  tails.push(
    RESPONSES["OpenAI Responses"](ANSWER).output,
    { output_text: ANSWER },
    { choices: [{ message: { content: ANSWER } }] },
  );
  tails.push(`"arguments": ${JSON.stringify(ANSWER)},`, `"content": ${JSON.stringify(ANSWER)}`);
  tails.push(
    `ChatCompletionMessage(content=${python(ANSWER)}, refusal=None, role='assistant', tool_calls=None)`,
  );
  tails.push(
    `Candidate(content=Content(parts=[Part(text=${python(ANSWER)})], role='model'), finish_reason=<FinishReason.STOP: 'STOP'>)`,
  );
  for (const tail of tails) assertLikeBare(SCHEMA, tail, text(tail));
});

test("what consoles print in place of values does not get in the way, and is never taken for data", () => {
  const content = JSON.stringify({ ...VALUE, more: "x".repeat(80) }, null, 2);
  assertLikeBare(SCHEMA, inspect({ role: "assistant", content, annotations: [[[{}]]] }));
  const printed = `{'role': 'assistant', 'content': ${python(ANSWER)}, 'key': b'\\x00', 'at': datetime(2025, 1, 1, tzinfo=TzInfo(0))}`;
  assertLikeBare(SCHEMA, printed);
  assert.equal(
    report({}, inspect({ type: "tool_use", name: "run", input: { a: { b: {}, c: [{}, { d: 1 }] } } })).status,
    "not-json",
  );
});

test("a schema is found in code, fences, fragments and commands", () => {
  const request = text({ messages: [{ content: "it's" }], ...REQUESTS.Ollama(SCHEMA) });
  const pastes = [
    `const schema = ${text(SCHEMA).replace(/"(\w+)":/g, "$1: ")} as const; // v2`,
    `client.create(model=MODEL, messages=[{"role": "user", "content": prompt}], tools=${python([{ name: "run", input_schema: SCHEMA }])})`,
    `Use this:\n\`\`\`json\n${text(SCHEMA)}\n\`\`\``,
    `"parameters": ${text(SCHEMA)},`,
    text(SCHEMA).slice(1, -1),
    JSON.stringify(text(SCHEMA)),
    `curl -H "Key: \${KEY}" \\\n  --data-raw '${request.replaceAll("'", "'\\''")}'`,
    `curl -d ${JSON.stringify(request)} example.com`,
    `curl example.com -d @- <<EOF\n${request}\nEOF`,
  ];
  for (const pasted of pastes)
    assert.ok(noteOf(assertLikeBare(pasted, ANSWER, pasted), "unwrapped-schema"), pasted);
});

test("Gemini's dialect is converted, and only its own request's verdict is on the conversion", () => {
  const properties = {
    size: { type: "INTEGER", format: "enum", enum: ["1", "2"] },
    kind: { type: "STRING", enum: ["STRING"], nullable: true, items: null, any_of: null },
    tags: { type: "ARRAY", max_items: "1", items: { anyOf: [{ type: "NUMBER" }], nullable: true } },
  };
  const schema = { type: "OBJECT", properties, propertyOrdering: ["size"] };
  const answer = { size: 2, kind: null, tags: [null, 1] };
  const [inside, bare] = [
    report({ generationConfig: { responseSchema: schema } }, answer),
    report(schema, answer),
  ];
  assert.deepEqual(
    [faults(inside), inside.verdict.keyword, inside.uncheckedFormats],
    [["$.tags maxItems"], "maxItems", []],
  );
  assert.deepEqual([faults(bare), bare.verdict.outcome], [["$.tags maxItems"], "schema-refused"]);
  assert.equal(selected(text(schema), bare.violations[0].schemaSpan), '"max_items":"1"');
  assert.equal(report(schema, { kind: "STRING" }).status, "valid");
});

test("data that looks like a wrapper is left alone", () => {
  const message = { role: "assistant", content: ANSWER };
  const declared = { properties: { content: { maxLength: 1 } } };
  assert.deepEqual(faults(report({ allOf: [{ $ref: "#/$defs/m" }], $defs: { m: declared } }, message)), [
    "$.content maxLength",
  ]);
  assert.deepEqual(faults(report({ items: declared }, [message])), ["$[0].content maxLength"]);
  for (const data of [
    { response: ANSWER },
    { text: ANSWER },
    { output: VALUE },
    { name: "x", input: VALUE },
    JSON.stringify(ANSWER),
  ]) {
    assert.ok(!noteKinds(report(SCHEMA, data)).includes("unwrapped-answer"), text(data));
  }
});

test("a whole response is unwrapped even when the schema has a content of its own", () => {
  assert.deepEqual(
    faults(report({ properties: { content: { type: "null" } } }, RESPONSES.Anthropic('{"content": 1}'))),
    ["$.content type"],
  );
});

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

test("unwrap: false reads both texts as they stand", () => {
  assert.deepEqual(faults(report(SCHEMA, RESPONSES.Ollama(ANSWER), { unwrap: false })), ["$ required"]);
  assert.equal(report(REQUESTS.Cohere(SCHEMA), ANSWER, { unwrap: false }).status, "undecided");
  assert.equal(report(`// note\n${text(SCHEMA)}`, ANSWER, { unwrap: false }).status, "bad-schema");
  assert.equal(report(SCHEMA, `\ufeff${ANSWER}`, { unwrap: false }).status, "not-json");
});
