import assert from "node:assert/strict";
import { test } from "node:test";
import { check } from "../../dist/misfit.js";
import { misfit } from "./support/command.js";

const schema = '{"properties": {"é": {"type": "integer"}}}';
const answer = '{\r\n"é": "ü"\r\n}';
const reportOf = (args, files, options) => JSON.parse(misfit(`check --json ${args}`, files, options).stdout);

test("--json prints the module's report, here of standard input", () => {
  assert.deepEqual(reportOf("schema -", { schema }, { input: answer }), check(schema, answer));
});

test("--json prints a line for each of several answers, with its file", () => {
  const { stdout } = misfit("check --json schema a b", { schema, a: answer, b: "{}" });
  const reports = stdout.trim().split("\n").map(JSON.parse);
  assert.deepEqual(reports, [
    { file: "a", ...check(schema, answer) },
    { file: "b", ...check(schema, "{}") },
  ]);
});

test("files are decoded by their byte-order mark", () => {
  const encodings = [
    (text) => Buffer.from(`\ufeff${text}`),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le"),
    (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  ];
  for (const encode of encodings) {
    assert.deepEqual(reportOf("s a", { s: encode(schema), a: encode(answer) }), check(schema, answer));
  }
});

test("a file in another encoding is reported, never guessed at", () => {
  const files = {
    schema,
    latin: Buffer.from('{"a": "café"}', "latin1"),
    odd: Buffer.from([0xff, 0xfe, 0x31]),
  };
  const { status, stdout } = misfit("check schema latin", files);
  assert.equal(status, 1);
  assert.match(stdout, /^latin:1:11: .*not UTF-8/);
  assert.equal(misfit("repair schema latin", files).stdout, "");
  assert.match(misfit("check schema schema --document a=latin", files).stderr, /latin is not UTF-8/);
  assert.match(misfit("check schema odd", files).stderr, /odd .* not valid UTF-16/);
});

const twoTools = { tools: ["a", "b"].map((name) => ({ name, input_schema: { required: [name] } })) };
const FLAGS = [
  ["--draft 4", { const: 1, type: "integer" }, "2", "invalid", "valid"],
  ["--formats", { format: "email" }, '"nobody"', "valid", "invalid"],
  ["--tool b", twoTools, '{"b": 1}', "undecided", "valid"],
  [
    "--no-unwrap",
    { required: ["a"] },
    { choices: [{ message: { content: '{"a":1}' } }] },
    "valid",
    "invalid",
  ],
  ["--document urn:x:n?a=b=n.json", { $ref: "urn:x:n?a=b" }, "null", "bad-schema", "invalid"],
  ["--document n.json", { $ref: "n.json" }, "1", "bad-schema", "valid"],
];

for (const [flag, s, a, without, withFlag] of FLAGS) {
  test(`${flag} turns ${without} into ${withFlag}`, () => {
    const files = { s, a, "n.json": { type: "number" } };
    assert.deepEqual(
      [reportOf("s a", files).status, reportOf(`s a ${flag}`, files).status],
      [without, withFlag],
    );
  });
}

test("--max-errors cuts the list, and says so", () => {
  const { stdout } = misfit("check s a --max-errors 2", { s: { items: false }, a: [1, 2, 3] });
  assert.match(stdout, /^a: invalid, more than 2 violations/m);
});

test("each part is printed, and what is said of the schema only once", () => {
  const { stdout } = misfit("check s a", { s: '{"required": ["n"], "minProperites": 1}', a: '{"n": 1}\n{}' });
  assert.match(stdout, /^a, Value 1: .*^a:2:1: \$: .*^a, Value 2: /ms);
  assert.equal(stdout.match(/^s:1:21: schema warning: .*minProperties/gm).length, 1);
});

test("what is said of the schema is not repeated for a second answer", () => {
  const { stdout } = misfit("check s a b", { s: '{"type": "array", "minItem": 1}', a: "[]", b: "[]" });
  assert.equal(stdout.match(/schema warning/g).length, 1);
  assert.match(stdout, /accepted\n\nb: valid/);
});

test("a note is framed in the text that it is about", () => {
  const { stdout } = misfit("check s a", { s: "{}", a: '{"n": 1,}' });
  assert.match(stdout, /^a:1:8: syntax: .*\n {4}1 \| \{"n": 1,\}\n {6}\| {8}\^\n/);
});

test("a missing document and an open choice of tool name their flags", () => {
  assert.match(misfit("check s a", { s: { $ref: "n.json" }, a: "1" }).stdout, /--document n\.json=FILE/);
  assert.match(misfit("check s a", { s: twoTools, a: "{}" }).stdout, /--tool NAME/);
});

test("a YAML OpenAPI document is checked by a schema's name, and a rule in another file is placed there", () => {
  const files = {
    "api.yaml":
      "openapi: 3.1.0\ncomponents:\n  schemas:\n    A: {}\n    Order:\n      items: {$ref: ./line.yaml}",
    "line.yaml": "title: Line\nminimum: 1",
    "bad.yaml": "title: Line\nminimum: one",
    answer: "[0]",
  };
  const run = (document) => misfit(`check api.yaml answer --tool Order --document ${document}`, files);
  assert.match(run("./line.yaml").stdout, /rule: minimum, at \.\/line\.yaml:2:1/);
  assert.match(run("line.yaml=bad.yaml").stdout, /bad\.yaml:2:1: schema error.*\n.*minimum: one/);
});
