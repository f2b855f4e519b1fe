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

test("the server lists one read-only tool, with its parameters", async () => {
  const { tools } = await client.listTools();
  assert.deepEqual(
    tools.map(({ name, annotations }) => [name, annotations.readOnlyHint]),
    [["schema", true]],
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

test("the server ends with its input", () => {
  assert.deepEqual(misfit("mcp", {}, { input: "", timeout: 60_000 }), { status: 0, stdout: "", stderr: "" });
});
