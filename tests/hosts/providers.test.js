import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { holding, STRING } from "../support/schemas.js";
import { cli, misfit } from "./support/command.js";

const OPEN = { type: "object", properties: { a: STRING }, required: ["a"] };
const listing = (inputSchema) => ({
  tools: [
    { name: "x", inputSchema: holding(STRING) },
    { name: "y", inputSchema },
  ],
});
const pairs = (...keys) => JSON.stringify({ value: keys.map((key, value) => ({ key, value })) });
const FILES = {
  "counts.json": JSON.stringify({ type: "object", additionalProperties: { type: "integer", maximum: 1 } }),
  "pairs.json": pairs("a", "b"),
  "repeated.json": pairs("a", "a"),
  "open.json": OPEN,
  "closed.json": holding(STRING),
  "lost.json": holding({ $ref: "#/$defs/Lost" }),
  "broken.json": "{",
  "tools.json": listing(OPEN),
  "twice.json": { tools: [...listing(OPEN).tools, { name: "x" }] },
  "default.json": holding({ ...STRING, default: "c" }),
  "error.txt":
    "Invalid schema for response_format 'n': In context=('properties', 'a'), 'default' is not permitted.",
  "request.json": {
    model: "gpt-5",
    tools: [{ type: "function", function: { name: "x", parameters: OPEN } }],
  },
};

const EXIT_CODES = [
  ["providers closed.json", 0],
  ["providers open.json", 1],
  ["providers open.json --target gemini,openai-tools", 0],
  ["providers closed.json open.json --target anthropic", 1],
  ["providers request.json", 0],
  ["providers request.json --target openai", 1],
  ["providers tools.json", 0],
  ["providers twice.json", 1],
  ["providers default.json --target openai", 0],
  ["providers default.json --target openai --error error.txt", 1],
  ["rewrite default.json --target openai --error error.txt", 0],
  ["rewrite closed.json --target openai --error error.txt", 2],
  ["providers tools.json --target openai", 1],
  ["providers tools.json --target openai --tool x", 0],
  ["providers open.json --target as-sent", 2],
  ["providers closed.json broken.json", 2],
  ["providers closed.json missing.json", 2],
  ["providers open.json --target mistral", 2],
  ["rewrite open.json --target openai", 0],
  ["rewrite lost.json --target openai", 2],
  ["rewrite open.json", 2],
  ["rewrite open.json --target openai,anthropic --target gemini", 0],
  ["rewrite open.json --target openai,as-sent", 2],
  ["restore counts.json pairs.json --target openai,anthropic", 0],
  ["restore counts.json repeated.json --target openai", 1],
  ["restore lost.json pairs.json --target openai", 2],
  ["restore counts.json pairs.json", 2],
  ["explain open.json --target openai", 2],
];

for (const [command, code] of EXIT_CODES) {
  test(`misfit ${command} exits with ${code}`, () => {
    const { status, stderr } = misfit(command, FILES);
    assert.equal(status, code);
    assert.equal(stderr.startsWith("misfit: "), code === 2, stderr);
  });
}

test("without a target, each has one line, and so has each refusal", () => {
  const [targets, refusals] = misfit("providers tools.json", FILES)
    .stdout.split("\n\n")
    .map((paragraph) => paragraph.split("\n"));
  assert.equal(targets.length, 7);
  assert.match(targets[0], /as sent \(MCP clients\): accepted/);
  assert.deepEqual(
    refusals.map((line) => line.match(/refused \((.*)\) at # in y/)[1]),
    ["OpenAI strict", "Anthropic strict"],
  );
});

test("--json gives a line for each file, with the targets that were named", () => {
  const lines = misfit("providers open.json tools.json --target openai --json", FILES)
    .stdout.trim()
    .split("\n");
  const summary = ({ file, targets }) => [file, Object.keys(targets), targets.openai.findings[0].tool];
  assert.deepEqual(
    lines.map((line) => summary(JSON.parse(line))),
    [
      ["open.json", ["openai"], undefined],
      ["tools.json", ["openai"], "y"],
    ],
  );
});

test("rewrite prints only the new text on standard output", () => {
  const { stdout, stderr } = misfit(
    "rewrite - --target anthropic",
    {},
    { input: JSON.stringify(listing(OPEN)) },
  );
  assert.deepEqual(JSON.parse(stdout), listing(holding(STRING)));
  assert.match(stderr, /narrows at # in y: Closed/);
});

test("restore prints only the restored answer on standard output", () => {
  const { stdout } = misfit("restore counts.json pairs.json --target openai", FILES);
  assert.equal(stdout, '{"a":0,"b":1}\n');
});

const client = new Client({ name: "test", version: "1" });
const env = { NODE_OPTIONS: "--disallow-code-generation-from-strings" };
await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"], env }));
after(() => client.close());
const call = (name, args) => client.callTool({ name, arguments: args });

test("an agent checks a schema, rewrites it, and checks the result", async () => {
  const outcome = async (schema) =>
    (await call("check_providers", { schema, target: "openai" })).structuredContent.targets.openai.outcome;
  const { text, changes } = (await call("rewrite_schema", { schema: OPEN, target: "openai" }))
    .structuredContent;
  assert.deepEqual(
    [await outcome(OPEN), changes[0].effect, await outcome(text)],
    ["refused", "narrows", "accepted"],
  );
  const lost = await call("rewrite_schema", { schema: FILES["lost.json"], target: "openai" });
  assert.match(lost.structuredContent.reason, /Lost/);
});

test("an agent restores an answer, and learns of a constraint that the rewrite had moved", async () => {
  const restore = async (answer) => {
    const target = ["openai", "anthropic"];
    return (await call("restore_answer", { schema: FILES["counts.json"], answer, target })).structuredContent;
  };
  const [good, bad, cut] = await Promise.all([pairs("a"), pairs("a", "b", "c"), '{"value": ['].map(restore));
  assert.deepEqual([good.outcome, good.text], ["passed", '{"a":0}']);
  assert.deepEqual([bad.outcome, bad.violations[0].path], ["failed", "$.c"]);
  assert.deepEqual([cut.outcome, cut.text], ["failed", null]);
});

test("an agent's bad call is an error that names the cause", async () => {
  const calls = [
    ["check_providers", {}, /needs the schema/],
    ["check_providers", { schema: "{" }, /not JSON/],
    ["check_providers", { schema: OPEN, target: "mistral" }, /must be one of/],
    ["restore_answer", { schema: OPEN, target: "openai" }, /needs the answer/],
    ["rewrite_schema", { schema: OPEN, target: [] }, /one or more targets/],
    ["rewrite_schema", { schema: OPEN }, /Name a target/],
    ["rewrite_schema", { schema: " ".repeat(300_000), target: "openai" }, /256 KiB/],
  ];
  for (const [name, args, cause] of calls) {
    const { isError, content } = await call(name, args);
    assert.ok(isError);
    assert.match(content[0].text, cause);
  }
});
