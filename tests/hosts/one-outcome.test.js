// The module, a batch, the command and the MCP server get the same inputs, and must give one outcome.
import assert from "node:assert/strict";
import fs from "node:fs";
import { after, test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { check, createChecker, repair } from "../../dist/misfit.js";
import { cli, misfit } from "./support/command.js";

const client = new Client({ name: "test", version: "1" });
await client.connect(new StdioClientTransport({ command: process.execPath, args: [cli, "mcp"] }));
const checker = createChecker();
after(() => {
  checker.close();
  return client.close();
});

const OUTCOME_OF_EXIT_CODE = ["passed", "failed", "unchecked"];
const textOf = (value) => (typeof value === "string" ? value : JSON.stringify(value));
const flagsOf = (options) => Object.entries(options).flatMap(([name, value]) => [`--${name}`, value]);
const overMcp = async (call) =>
  (await client.callTool({ name: "check_answer", arguments: call })).structuredContent;
const byCommand = (command, files, options = {}) =>
  OUTCOME_OF_EXIT_CODE[misfit([command, "schema", "answer", ...flagsOf(options)], files).status];

const object = (properties, required = []) => ({ type: "object", properties, required });
const PERSON = object({ name: { type: "string" }, age: { type: "integer", minimum: 0 } });
const MEMBER = object({ role: { type: "string" }, age: { type: "integer", minimum: 0 } });
const LABEL = object({ label: { enum: ["pos", "neg"] } }, ["label"]);
const DUE = object({ due: { type: "string", format: "date" } });
const tools = (...names) => ({
  tools: names.map((name) => ({ type: "function", function: { name, parameters: PERSON } })),
});
const reply = (message, finish_reason = "stop") => ({
  choices: [{ finish_reason, message: { role: "assistant", ...message } }],
});
const calling = (name) =>
  reply({ tool_calls: [{ type: "function", function: { name, arguments: "{}" } }] }, "tool_calls");

const GRADED = { text: "A fine film", label: "pos", output: { label: "meh" } };
const SPAN = { name: "llm.call", span_id: "7f", attributes: { "output.value": '{"name":"Ada","age":-4}' } };
const MESSAGE = { role: "assistant", content: '{"age":-4}' };

/** The cause, the outcome, the schema, the answer and the options. */
const CASES = [
  ["match", "passed", PERSON, { name: "Ada" }],
  ["violation", "failed", PERSON, { age: -4 }],
  ["not-json", "failed", PERSON, "{'name': 'Ada'}"],
  ["gate-only", "failed", { multipleOf: 0.01 }, "4.35"],
  ["gate-only", "passed", { $schema: "http://json-schema.org/draft-07/schema#", ...PERSON }, { age: 1 }],
  ["too-large", "unchecked", { type: "array" }, "[".repeat(300) + "]".repeat(300)],
  ["swapped", "unchecked", { name: "Ada", age: 36 }, PERSON],
  ["bad-schema", "unchecked", { type: "int" }, "1"],
  ["not-an-answer", "unchecked", PERSON, "ValidationError: 1 validation error for Person"],
  [
    "failed",
    "failed",
    PERSON,
    { error: { message: "Rate limit reached", type: "rate_limit_error", code: "rate_limit_exceeded" } },
  ],
  ["refusal", "failed", PERSON, reply({ content: null, refusal: "I can't help with that." })],
  ["elided", "failed", object({ tags: { type: "array" } }), "{ tags: [ [Object] ] }"],
  ["cut-off", "failed", PERSON, reply({ content: '{"age":1}' }, "length")],
  ["missing-field", "failed", PERSON, { id: 1 }, { at: "$.output" }],
  [
    "call-as-text",
    "failed",
    tools("add"),
    reply({ content: '<tool_call>{"name":"add","arguments":{"age":1}}</tool_call>' }),
  ],
  ["no-answer", "failed", tools("add"), reply({ content: "Whom shall I add?" })],
  ["unknown-tool", "unchecked", tools("add"), calling("remove")],
  ["choose-tool", "unchecked", tools("add", "update"), { age: 1 }],
  ["unread", "unchecked", "const Code = z.object({ code: z.string().refine(isKnown) });", { code: "a" }],
  ["no-keywords", "unchecked", { name: "Ada" }, "1"],
  ["incomplete", "unchecked", { pattern: "^(?=.)\\p{L}" }, '"\\ud800"'],
  ["nothing-checked", "unchecked", PERSON, { colour: "red" }],

  // The record fits the schema, and the answer inside it does not.
  ["answer-inside", "unchecked", LABEL, GRADED],
  ["violation", "failed", LABEL, GRADED, { at: "$.output" }],
  ["match", "passed", LABEL, GRADED, { at: "$" }],
  ["answer-inside", "unchecked", PERSON, SPAN],
  ["answer-inside", "unchecked", MEMBER, { output: MESSAGE }, { at: "$.output" }],
  ["violation", "failed", MEMBER, { output: MESSAGE }, { at: "$.output.content" }],

  // The option `gate` says whose word counts.
  ["violation", "passed", PERSON, { age: "4" }, { gate: "pydantic" }],
  ["violation", "failed", PERSON, { age: "4" }, { gate: "ajv" }],
  ["match", "passed", DUE, { due: "soon" }],
  ["match", "failed", DUE, { due: "soon" }, { gate: "zod" }],
];

for (const [cause, outcome, schemaValue, answerValue, options = {}] of CASES) {
  const [schema, answer] = [textOf(schemaValue), textOf(answerValue)];
  test(`${cause} is ${outcome} everywhere: ${answer.slice(0, 40)} ${flagsOf(options).join(" ")}`, async () => {
    const report = check(schema, answer, options);
    const { passed, failed } = await checker.batch(schema, [new TextEncoder().encode(answer)], options);
    const outcomes = {
      module: report.outcome,
      batch: (passed > 0 && "passed") || (failed > 0 && "failed") || "unchecked",
      command: byCommand("check", { schema, answer }, options),
      batchCommand: byCommand("batch", { schema, answer }, options),
      mcp: (await overMcp({ schema, answer, ...options })).outcome,
    };
    const everywhere = Object.fromEntries(Object.keys(outcomes).map((way) => [way, outcome]));
    // A log in which no record has the field gets no pass rate, since the likely fault is the path.
    if (cause === "missing-field") everywhere.batchCommand = "unchecked";
    assert.deepEqual({ cause: report.cause, ...outcomes }, { cause, ...everywhere });
  });
}

test("a repair that drops words of doubt is unchecked everywhere", async () => {
  const schema = textOf(PERSON);
  const answer = 'I couldn\'t find a person. If there were one, it would look like this: {"name": "Ada"}';
  const { report } = repair(schema, answer);
  assert.deepEqual(
    [
      report.cause,
      report.outcome,
      byCommand("repair", { schema, answer }),
      (await overMcp({ schema, answer })).repair.outcome,
    ],
    ["dropped-words", "unchecked", "unchecked", "unchecked"],
  );
});

test("check_answer gives the outcome first, and tells agents to read it", async () => {
  assert.equal(Object.keys(await overMcp({ schema: "true", answer: "1" }))[0], "outcome");
  const { description } = (await client.listTools()).tools.find(({ name }) => name === "check_answer");
  assert.match(description, /Only `outcome: "passed"` is a pass/);
});

test("every cause has a case here", () => {
  const types = fs.readFileSync(new URL("../../worker/library/generated.ts", import.meta.url), "utf8");
  const causes = Array.from(types.match(/type Cause =[^;]*/)[0].matchAll(/"(.+?)"/g), ([, cause]) => cause);
  // MCP's deadline is ten seconds and cannot be set, so exit-codes.test.js has the case for "stopped".
  // Only `restore` gives "not-restored", and restore.toml has its cases.
  const covered = new Set([...CASES.map(([cause]) => cause), "dropped-words", "stopped", "not-restored"]);
  assert.deepEqual([...covered].sort(), causes.sort());
});
