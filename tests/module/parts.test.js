// Several tools, calls, choices and values.
import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, noteKinds, noteOf, report } from "../support/helpers.js";
import { chat, chatCall, chatTool, RESPONSES } from "../support/providers.js";

const TOOLS = {
  tools: [
    chatTool("weather", { required: ["city"] }),
    chatTool("timer", { required: ["minutes"] }),
    chatTool("now"),
  ],
};
const calls = (...list) =>
  chat({ tool_calls: list.map(([name, text], at) => chatCall(name, text, `c${at}`)) });
const outline = ({ parts }) => parts.map(({ label, report }) => `${label} ${report.status}`);

test("each call is checked against its own tool, and the whole describes the first that fails", () => {
  const result = report(
    TOOLS,
    calls(["weather", '{"city": 1}'], ["timer", "{}"], ["now", "{}"], ["timer", "{"]),
  );
  assert.deepEqual(outline(result), [
    "Call 1: weather valid",
    "Call 2: timer invalid",
    "Call 3: now valid",
    "Call 4: timer not-json",
  ]);
  assert.deepEqual(
    [result.status, faults(result), result.tool, result.tools],
    ["invalid", ["$ required"], "timer", ["weather", "timer"]],
  );
});

test("the whole is not valid while a part is invalid, even if the gate refuses every part", () => {
  const tools = [chatTool("a", { $schema: "http://json-schema.org/draft-07/schema#", required: ["x"] })];
  assert.equal(report(tools, calls(["a", '{"x": 1}'], ["a", "{}"])).status, "invalid");
});

test("the whole is not accepted while a part is refused", () => {
  const tools = [chatTool("a", { required: ["constructor"] }), chatTool("b", { multipleOf: 0.01 })];
  const { status, verdict } = report(tools, calls(["a", "{}"], ["b", "4.35"]));
  assert.deepEqual([status, verdict.keyword], ["invalid", "multipleOf"]);
});

test("a line that was cut off does not swallow the lines after it", () => {
  for (const cut of ['{"id": 1, "list": [', '{"id": 1, "te', '{"id": "a', '{"id": 1']) {
    for (const lines of [
      [cut, "{}", "{}"],
      ["{}", cut, "{}"],
    ]) {
      const isCut = report({}, lines.join("\r\n")).parts.map(({ report }) =>
        noteKinds(report).includes("cut-off"),
      );
      assert.deepEqual(
        isCut,
        lines.map((line) => line === cut),
        cut,
      );
    }
  }
});

test("interleaved calls in a stream are kept apart", () => {
  const pieces = [
    [0, "weather", '{"ci'],
    [1, "timer", '{"hou'],
    [0, undefined, 'ty": 1}'],
    [1, undefined, 'rs": 1}'],
  ];
  const chunk = ([index, name, text]) => ({
    choices: [{ delta: { tool_calls: [{ index, function: { name, arguments: text } }] } }],
  });
  const stream = pieces.map((piece) => `data: ${JSON.stringify(chunk(piece))}`).join("\n\n");
  assert.deepEqual(outline(report(TOOLS, stream)), ["Call 1: weather valid", "Call 2: timer invalid"]);
});

test("two calls to one tool are two parts, with every provider", () => {
  const twice = (list) => list.push(structuredClone(list.at(-1)));
  const lists = {
    "Anthropic call": (response) => response.content,
    "Gemini call": (response) => response.candidates[0].content.parts,
    "Ollama call": (response) => response.message.tool_calls,
    "Responses call": (response) => response.output,
  };
  for (const [name, listOf] of Object.entries(lists)) {
    const response = RESPONSES[name]("{}", {});
    twice(listOf(response));
    assert.deepEqual(outline(report({}, response)), ["Call 1: run valid", "Call 2: run valid"], name);
  }
});

test("choices, lines of responses and values in prose are parts too", () => {
  const schema = { type: "object", required: ["id"] };
  const choices = ['{"id": 1}', "{}"].map((content, index) => ({
    index,
    message: { role: "assistant", content },
  }));
  assert.deepEqual(outline(report(schema, { choices })), ["Choice 1 valid", "Choice 2 invalid"]);
  for (const provider of ["OpenAI batch", "Gemini batch", "Ollama"]) {
    const lines = ['{"id": 1}', "{}"]
      .map((content) => JSON.stringify(RESPONSES[provider](content)))
      .join("\n");
    assert.deepEqual(outline(report(schema, lines)), ["Answer 1 valid", "Answer 2 invalid"], provider);
  }
  const several = report(schema, 'First {"id": 1}, as in [2], then {}.');
  assert.deepEqual(
    [outline(several), several.parts.map(({ report }) => faults(report))],
    [
      ["Value 1 not-json", "Value 2 not-json"],
      [[], ["$ required"]],
    ],
  );
  assert.ok(noteKinds(several).includes("several-values"));
});

test("a call to a tool that is not defined says so", () => {
  const result = report(TOOLS, calls(["alarm", "{}"]));
  assert.deepEqual([result.status, result.verdict.outcome], ["undecided", "none"]);
  assert.match(noteOf(result, "unknown-tool").message, /"alarm" is not defined.*"weather" and "timer"/);
});

test("without a name, the option decides, then tool_choice, then the response format", () => {
  const format = { response_format: { json_schema: { name: "reply", schema: { required: ["text"] } } } };
  const forced = { tool_choice: { type: "function", function: { name: "timer" } } };
  assert.deepEqual(noteKinds(report(TOOLS, "{}")), ["choose-tool"]);
  assert.equal(report({ ...TOOLS, ...format }, "{}").tool, "reply");
  assert.equal(report({ ...TOOLS, ...format, ...forced }, "{}").tool, "timer");
  assert.equal(report({ ...TOOLS, ...format, ...forced }, "{}", { tool: "weather" }).tool, "weather");
});

test("a tool's result goes with its output schema", () => {
  const tool = { name: "run", inputSchema: { required: ["in"] }, outputSchema: { required: ["out"] } };
  assert.equal(report(tool, RESPONSES["MCP result"]("", { out: 1 })).status, "valid");
  assert.equal(report(tool, RESPONSES["MCP call"]("", { in: 1 })).status, "valid");
});
