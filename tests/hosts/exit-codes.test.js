import assert from "node:assert/strict";
import { test } from "node:test";
import { misfit } from "./support/command.js";

const integer = { type: "integer" };
const draft7 = { $schema: "http://json-schema.org/draft-07/schema#", ...integer };
const tools = { tools: [{ type: "function", function: { name: "count", parameters: { required: ["n"] } } }] };
const calling = (...calls) => ({
  choices: [
    {
      message: {
        role: "assistant",
        tool_calls: calls.map(([name, text]) => ({ type: "function", function: { name, arguments: text } })),
      },
    },
  ],
});

const cutOff = (content) => ({
  choices: [{ finish_reason: "length", message: { role: "assistant", content } }],
});

const CASES = [
  ["valid and accepted", integer, "1", 0],
  ["valid, under a schema that Ajv refuses", draft7, "1", 0],
  ["valid, with no verdict", { $async: true, ...integer }, "1", 0],
  ["invalid", integer, '"1"', 1],
  ["invalid, under a schema that Ajv refuses", draft7, "1.5", 1],
  ["invalid but accepted", { maximum: 9007199254740992 }, "9007199254740993", 1],
  ["valid but refused", { multipleOf: 0.01 }, "4.35", 1],
  ["not JSON", integer, "Sure!", 1],
  ["every call valid", tools, calling(["count", '{"n":1}'], ["count", '{"n":2}']), 0],
  ["the second call invalid", tools, calling(["count", '{"n":1}'], ["count", "{}"]), 1],
  ["an unknown tool, then an invalid call", tools, calling(["other", "{}"], ["count", "{}"]), 1],
  ["a valid call, then an unknown tool", tools, calling(["count", '{"n":1}'], ["other", "{}"]), 2],
  ["invalid, but Pydantic accepts it", integer, '"1"', 0, "--gate pydantic"],
  ["valid, but Zod refuses it", { type: "string", format: "date" }, '"soon"', 1, "--gate zod"],
  ["an MCP client accepts what was cut off", integer, cutOff("1"), 1, "--gate mcp"],
  ["Pydantic has no estimate", { ...integer, not: { const: 2 } }, "1", 2, "--gate pydantic"],
  ["Zod accepts, under a schema without keywords", { name: "Ada" }, "1", 2, "--gate zod"],
  ["invalid, with Ajv named", integer, '"1"', 1, "--gate ajv"],
  ["a bad schema", { type: "int" }, "1", 2],
  ["a schema without keywords", { name: "Ada" }, "1", 2],
  ["past a limit", { type: "array" }, "[".repeat(300) + "]".repeat(300), 2],
  ["past the deadline", { pattern: "^(?=a)(a+)+$" }, `"${"a".repeat(60)}!"`, 2, "--timeout 0.2"],
];

for (const [name, schema, answer, code, flags = ""] of CASES) {
  for (const command of ["check", "batch"]) {
    test(`${command} exits with ${code}: ${name}`, () => {
      assert.equal(misfit(`${command} schema answer ${flags}`, { schema, answer }).status, code);
    });
  }
}

test("--gate prints the library's first error, and why it lets a violation through", () => {
  const schema = { type: "object", properties: { qty: integer, due: { type: "string", format: "date" } } };
  const { stdout } = misfit("check schema answer --gate pydantic", {
    schema,
    answer: { qty: "2", due: "soon" },
  });
  assert.match(stdout, /let through: Pydantic turns "2" into 2\./);
  assert.match(stdout, /^Pydantic \(an estimate\): refused: due: .*\[type=date_from_datetime_parsing\]$/m);
});

test("the likely library's line is printed unasked, and does not decide", () => {
  const due = { title: "Due", type: "string", format: "date" };
  const files = { schema: { title: "Bill", type: "object", properties: { due } }, answer: { due: "soon" } };
  const { status, stdout } = misfit("check schema answer", files);
  assert.equal(status, 0);
  assert.match(stdout, /^answer: valid$.*^Pydantic \(an estimate\): refused: due: /ms);
  assert.doesNotMatch(misfit("check schema answer --gate pydantic", files).stdout, /^answer: valid$/m);
});

test("of several answers a failure decides before an unchecked one, and a missing file before both", () => {
  const files = { schema: integer, good: "1", bad: "null", deep: "[".repeat(300) + "]".repeat(300) };
  const codes = ["bad good", "deep good", "deep bad"].map(
    (names) => misfit(`check schema ${names}`, files).status,
  );
  assert.deepEqual(codes, [1, 2, 1]);
  const { status, stdout, stderr } = misfit("check schema missing bad good", files);
  assert.equal(status, 2);
  assert.match(stdout, /^bad: invalid.*^good: valid/ms);
  assert.equal(stderr, "misfit: Cannot read missing: no such file or directory.\n");
});

const MISTAKES = [
  ["", /Usage:/],
  ["validate a b", /"validate" is not a command/],
  ["--json", /Name a command/],
  ["check schema", /A file is missing\. Usage: misfit check SCHEMA ANSWER\.\.\./],
  ["repair schema a b", /Too many files/],
  ["check schema .", /Cannot read \.: it is a directory/],
  ["batch schema missing", /Cannot read missing: no such file/],
  ["check - -", /Only one file can be standard input/],
  ["check a b --strict", /Unknown option '--strict'/],
  ["check a b --draft 3", /--draft must be one of 4, 6, 7, 2019-09, 2020-12, but is "3"/],
  ["check a b --gate joi", /--gate must be one of ajv, pydantic, zod, mcp/],
  ["check a b --max-errors 0", /--max-errors must be a whole number/],
  ["check a b --timeout soon", /--timeout must be a number of seconds/],
  ["check a b --csv", /Only "batch" takes --csv/],
  ["batch a b --csv --json", /not both/],
  ["mcp --formats", /"mcp" does not take --formats/],
];

for (const [args, message] of MISTAKES) {
  test(`"misfit ${args}" exits with 2 and says why`, () => {
    const { status, stdout, stderr } = misfit(args, { schema: integer });
    assert.deepEqual([status, stdout], [2, ""]);
    assert.match(stderr, message);
  });
}
