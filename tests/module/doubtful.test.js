// Pastes that could be read two ways. A real fault must never become a pass, nor a guess a repair.
import assert from "node:assert/strict";
import { test } from "node:test";
import { repair, schemaTool } from "../../dist/misfit.js";
import { faults, noteKinds, report, text } from "../support/helpers.js";
import { chat, chatCall, chatTool, RESPONSES, STREAMS } from "../support/providers.js";

const withKeys = (...keys) => ({
  type: "object",
  properties: { n: { type: "integer" }, ...Object.fromEntries(keys.map((key) => [key, {}])) },
});
const SCHEMA = withKeys();
const TOOLS = [chatTool("run", SCHEMA), chatTool("now")];
const BAD = '{"n": "x"}';
const FAULT = ["$.n type"];

test("an object with a key of the schema's own is data, whatever stands beside it", () => {
  const extras = [
    { name: "job", args: {} },
    { role: "assistant", content: '{"n": 1}' },
    { tool_calls: [chatCall("run", "{}")] },
  ];
  for (const extra of extras)
    assert.deepEqual(faults(report(SCHEMA, { n: "x", ...extra })), FAULT, text(extra));
  assert.deepEqual(faults(report({ items: { required: ["q"] } }, [{ q: 1 }, { type: "text", text: "[]" }])), [
    "$[1] required",
  ]);
});

test("plain data with a provider's words in it is valid", () => {
  const message = { role: "assistant", content: "hello" };
  const pairs = [
    [{ additionalProperties: { type: "string" } }, message],
    [{ items: { type: "object" } }, [message]],
    [{ properties: { id: { type: "integer" } } }, { id: 1, stop_reason: "timeout" }],
  ];
  for (const [schema, answer] of pairs) assert.equal(report(schema, answer).status, "valid", text(schema));
});

test("a whole response is unwrapped though the schema shares a key with it", () => {
  const shared = {
    choices: "OpenAI Chat",
    candidates: "Gemini",
    steps: "Gemini Interactions",
    response: "Ollama generate",
    output: "Bedrock",
    result: "Anthropic batch",
  };
  for (const [key, provider] of Object.entries(shared)) {
    const response = { id: "1", model: "m", ...RESPONSES[provider](BAD) };
    assert.deepEqual(
      faults(report(withKeys(key, "temperature"), { usage: {}, temperature: 1, ...response })),
      FAULT,
      key,
    );
  }
});

test("short tails are unwrapped", () => {
  const input = JSON.parse(BAD);
  const tails = [
    { message: { content: BAD } },
    { parts: [{ text: BAD }] },
    { arguments: BAD },
    { id: "toolu_1", name: "run", input },
    { name: "run", parameters: input },
  ];
  for (const tail of tails) assert.deepEqual(faults(report(TOOLS, tail)), FAULT, text(tail));
});

test("a response with nothing in it is not taken for data, nor is an empty choice dropped", () => {
  const choices = ['{"n": 1}', null].map((content, index) => ({
    index,
    message: { content },
    finish_reason: "stop",
  }));
  for (const answer of [
    { id: "1", ...chat({}) },
    { type: "message", role: "assistant", content: [], stop_reason: "end_turn" },
    { choices },
  ]) {
    assert.equal(report(SCHEMA, answer).status, "not-json", text(answer));
  }
});

test("a call without arguments has empty ones", () => {
  const call = (name) => ({ jsonrpc: "2.0", method: "tools/call", params: { name } });
  assert.deepEqual(
    [report(TOOLS, call("now")).status, report(TOOLS, call("nope")).cause],
    ["valid", "unknown-tool"],
  );
});

test("a log or stream that breaks off is not valid, though what it has so far would be", () => {
  const whole = text(chat({ tool_calls: [chatCall("run", '{"n": 1}'), chatCall("run", "{}", "second")] }));
  const stream = STREAMS["Anthropic call"]('{"n": 1}');
  const upTo = (source, word) => source.slice(0, source.indexOf(word));
  const endings = [
    [upTo(whole, "second"), "cut-off"],
    [upTo(stream, 'event: content_block_delta\ndata: {"type":"content_block_delta","index":2'), "cut-off"],
    [upTo(stream, 'sage_delta"'), "cut-off"],
    [
      `${upTo(stream, "event: message_delta")}data: {"type": "error", "error": {"message": "Overloaded"}}`,
      "failed",
    ],
  ];
  for (const [answer, kind] of endings) {
    const result = report(TOOLS, answer);
    assert.deepEqual(
      [result.status, noteKinds(result).includes(kind), repair(text(TOOLS), answer)],
      ["undecided", true, null],
      answer,
    );
  }
});

test("a stream is joined though every chunk has a reason to stop", () => {
  for (const reason of ["", "stop"]) {
    const stream = STREAMS.Chat('{"n": 1234567890}').replaceAll(
      '"finish_reason":null',
      `"finish_reason":"${reason}"`,
    );
    assert.equal(report(SCHEMA, stream).status, "valid");
  }
});

test("no piece of a stream is lost to a schema that shares its keys, or takes any", () => {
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

test("a schema in code is never replaced by one of its parts", () => {
  assert.equal(
    report('part = {"type": "object"}\nschema = {"type": "object", "properties": {"a": part}}', BAD).status,
    "bad-schema",
  );
});

test("a required beside a tool's parameters does not hide them", () => {
  assert.deepEqual(faults(report({ name: "run", parameters: SCHEMA, required: ["n"] }, BAD)), FAULT);
});

test("a result is never checked against a tool's input, nor a call against a namesake", () => {
  const result = RESPONSES["MCP result"]("", JSON.parse(BAD));
  const tool = (name) => ({ name, inputSchema: {}, outputSchema: SCHEMA });
  assert.deepEqual(faults(report([tool("a"), tool("b")], result, { tool: "a" })), FAULT);
  assert.ok(noteKinds(report({ name: "a", inputSchema: {} }, result)).includes("choose-tool"));
  const [namesakes, call] = [[chatTool("run", {}), chatTool("run", SCHEMA)], RESPONSES["Chat call"](BAD)];
  assert.deepEqual(
    [report(namesakes, call).status, faults(report(namesakes, call, { tool: "run #2" }))],
    ["undecided", FAULT],
  );
});

test("repair keeps away from stray brackets and refusals", () => {
  const answers = [
    '{"n": 1}, "m": 2}',
    'me": "x", "inner": {"n": 1}, "n": "bad"}',
    '1},{"n": 2}]',
    'I cannot help. It would look like {"n": 1}.',
  ];
  for (const answer of answers) assert.equal(repair(text(SCHEMA), answer), null, answer);
  assert.equal(repair(text(SCHEMA), 'Sorry, here it is again: {"n": 1}').text, '{"n": 1}');
});

test("repair does not change what a key or a value means", () => {
  const closed = (key) => ({ properties: { [key]: {} }, additionalProperties: false });
  const keys = {
    is_inactive: "is_active",
    min_price: "max_price",
    timeout_s: "timeout_ms",
    game: "name",
    adress: "address",
  };
  const pairs = Object.entries(keys).map(([written, declared]) => [closed(declared), { [written]: 1 }]);
  pairs.push([{ enum: ["1"] }, '"-1"'], [{ enum: ["A"] }, '"A-"'], [{ enum: ["1-10"] }, '"110"']);
  pairs.push([{ additionalProperties: { type: "integer" } }, { alice: null }]);
  pairs.push([
    { ...SCHEMA, dependentRequired: { m: ["n"] } },
    { m: 1, n: null },
  ]);
  for (const [schema, answer] of pairs)
    assert.deepEqual(repair(text(schema), text(answer)).edits, [], text(answer));
  assert.equal(repair(text(closed("home_address")), '{"HomeAddress": 1}').text, '{"home_address": 1}');
});

test("JSON that was encoded twice over is decoded all the way", () => {
  assert.equal(repair(text(SCHEMA), JSON.stringify(JSON.stringify('{"n": 1}'))).text, '{"n": 1}');
});

test("a branch is decided only once the defaults outside it are in", async () => {
  const schema = `{"properties": {"c": {"properties": {"m": {"default": "b"}}}},
    "if": {"properties": {"c": {"properties": {"m": {"const": "a"}}}}},
    "then": {"properties": {"x": {"default": 1}}}, "else": {"properties": {"y": {"default": 2}}}}`;
  assert.deepEqual((await schemaTool({ action: "normalize", schema, data: { c: {} } })).value, {
    c: { m: "b" },
    y: 2,
  });
});

test("the tool's summary of a not is true by itself", async () => {
  const { nodes } = await schemaTool({ action: "explain", schema: { not: { const: 1 } } });
  assert.equal(nodes[1].summary, "Must not be: 1.");
});
