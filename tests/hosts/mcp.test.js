import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { schemaTool } from "../../dist/misfit.js";
import { exampleOf } from "../support/manual.js";
import { misfit, pathWithCommand } from "./support/command.js";

// The server is started as the manual says, in a Node that forbids dynamic code.
const server = JSON.parse(exampleOf("mcp.md", "config")).mcpServers.misfit;
const env = { PATH: pathWithCommand(), NODE_OPTIONS: "--disallow-code-generation-from-strings" };
const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ ...server, env }));
after(() => client.close());

const call = (args) => client.callTool({ name: "schema", arguments: args });

test("the server lists five read-only tools, and their parameters", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    [
      ["schema", true],
      ["check_answer", true],
      ["check_providers", true],
      ["rewrite_schema", true],
      ["restore_answer", true],
    ],
  );
  assert.deepEqual(Object.keys(tools[0].inputSchema.properties), [
    "action",
    "schema",
    "data",
    "dataText",
    "strictSchema",
    "maxErrors",
  ]);
});

for (const action of ["validate", "paths", "explain", "normalize"]) {
  test(`${action} gives the module's result, as text and as a value`, async () => {
    const schema = { properties: { a: { type: "string" }, b: { default: 1 } }, additionalProperties: false };
    const args = { action, schema, data: JSON.parse('{"a": 1, "__proto__": 2}') };
    const { content, structuredContent, isError } = await call(args);
    const expected = await schemaTool(args);
    assert.deepEqual([JSON.parse(content[0].text), structuredContent, isError], [expected, expected, false]);
  });
}

test("the manual's call gives the manual's result", async () => {
  const { structuredContent } = await call(JSON.parse(exampleOf("mcp.md", "call")));
  assert.deepEqual(structuredContent, JSON.parse(exampleOf("mcp.md", "result")));
});

test("a bad call is an error that names its cause", async () => {
  const { isError, content } = await call({ schema: {}, data: 1, maxErrors: "many" });
  assert.equal(isError, true);
  assert.match(content[0].text, /maxErrors must be a number/);
});

test("a runaway pattern is stopped, and the next call is answered", async () => {
  const stopped = await call({ schema: { pattern: "^(?=a)(a+)+$" }, data: `${"a".repeat(60)}!` });
  assert.deepEqual([stopped.structuredContent.valid, stopped.structuredContent.truncated], [false, true]);
  assert.equal((await call({ schema: true, data: null })).structuredContent.valid, true);
});

test("a message of 20 MB gets the tool's answer, and the next call is answered", async () => {
  const { structuredContent } = await call({ schema: {}, data: "a".repeat(20e6) });
  assert.match(structuredContent.schemaIssues[0].message, /larger than the limit/);
  assert.equal((await call({ schema: true, data: null })).structuredContent.valid, true);
});

test("a message that is too long to read gets an error, and the next is answered", () => {
  const ping = (id, padding) =>
    `${JSON.stringify({ jsonrpc: "2.0", id, method: "ping", params: { padding } })}\n`;
  const { stdout } = misfit("mcp", {}, { input: ping(1, "a".repeat(70e6)) + ping(2, ""), timeout: 60_000 });
  const [refusal, next] = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual([refusal.error.message, next.id], ["The message is larger than the limit of 64 MiB.", 2]);
});

const checkAnswer = (args) => client.callTool({ name: "check_answer", arguments: args });

test("check_answer gives the manual's result for the manual's call, as text and as a value", async () => {
  const { content, structuredContent } = await checkAnswer(JSON.parse(exampleOf("mcp.md", "answer-call")));
  const expected = JSON.parse(exampleOf("mcp.md", "answer-result"));
  assert.deepEqual([JSON.parse(content[0].text), structuredContent], [expected, expected]);
});

test("check_answer takes values for texts, and lists only the parts that fail", async () => {
  const parameters = { type: "object", properties: { due: { type: "string", format: "date" } } };
  const schema = { tools: [{ name: "plan", input_schema: parameters }] };
  const use = (due) => ({ type: "tool_use", id: "a", name: "plan", input: { due } });
  const content = [use("2025-03-01"), use("soon")];
  const answer = { type: "message", role: "assistant", stop_reason: "tool_use", content };
  const { partCount, parts, estimates } = (await checkAnswer({ schema, answer, gate: "zod" }))
    .structuredContent;
  assert.deepEqual([partCount, parts.map(({ label }) => label)], [2, ["Call 2: plan"]]);
  assert.deepEqual(estimates, {
    zod: { outcome: "refused", message: "due: Invalid ISO date [invalid_format]" },
  });
});

test("check_answer cuts a long list, and says so", async () => {
  const call = { schema: '{"items": false}', answer: JSON.stringify(Array(50).fill(0)) };
  const { violations, truncated } = (await checkAnswer(call)).structuredContent;
  assert.deepEqual([violations.length, truncated], [20, true]);
});

test("a bad call of check_answer is an error that names its cause", async () => {
  for (const [call, cause] of [
    [{ schema: "{}" }, /needs the answer/],
    [{ schema: "{}", answer: "1", gate: "joi" }, /"gate".*one of `ajv`, `pydantic`, `zod`, `mcp`/],
    [{ schema: "{}", answer: "1", maxErrors: 0 }, /maxErrors must be a whole number/],
  ]) {
    const { isError, content } = await checkAnswer(call);
    assert.equal(isError, true);
    assert.match(content[0].text, cause);
  }
});

test("every tool refuses an argument that it does not know, and names it", async () => {
  for (const { name } of (await client.listTools()).tools) {
    const { isError, content } = await client.callTool({ name, arguments: { schema: "{}", formats: true } });
    assert.deepEqual([name, isError, /formats.*unknown/.test(content[0].text)], [name, true, true]);
  }
});

test("the server ends with its input", () => {
  assert.deepEqual(misfit("mcp", {}, { input: "", timeout: 60_000 }), { status: 0, stdout: "", stderr: "" });
});

test("the tools take source code, and the files that it imports", async () => {
  const schema = "from .places import Place\n\nclass Trip(BaseModel):\n    to: Place\n";
  const documents = { "places.py": "class Place(BaseModel):\n    city: str\n" };
  const ask = async (name, more) =>
    (await client.callTool({ name, arguments: { schema, ...more } })).structuredContent;
  const answer = '{"to": {"city": "Oslo"}}';
  const { outcome, schemaIssues } = await ask("check_answer", { answer });
  assert.deepEqual([outcome, schemaIssues[0].line], ["unchecked", 4]);
  assert.match(schemaIssues[0].missingDocument, /places\.py$/);
  const supplied = await ask("check_answer", { answer, documents });
  assert.deepEqual([supplied.outcome, supplied.gate], ["passed", "pydantic"]);
  const { text } = await ask("rewrite_schema", { target: "openai", documents });
  assert.equal(JSON.parse(text).$defs.Place.additionalProperties, false);
});
