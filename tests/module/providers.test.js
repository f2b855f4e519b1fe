import assert from "node:assert/strict";
import fs from "node:fs";
import { describe, test } from "node:test";
import { checkProviders, createChecker, rewriteFor } from "../../dist/misfit.js";
import { noteOf, range, report, selected, text } from "../support/helpers.js";
import { chain, closed, holding, INTEGER, many, nested, ref, STRING } from "../support/schemas.js";

const A = "#/properties/a";
const LINK = "#/$defs/Link/properties/next";
const list = (items, more) => ({ type: "array", items, ...more });
const pattern = (source) => holding({ ...STRING, pattern: source });
const open = (properties, more) => ({ type: "object", properties, ...more });
const words = (count, length = 0) => range(count, (index) => `w${index}`.padEnd(length, "x"));

/** By target: the rule, the effect, the subschema, the schema, and its use if that is not "format". */
const FINDINGS = {
  openai: [
    ["oa-root", "refused", "#", list(STRING)],
    ["oa-closed", "refused", A, holding(open({}))],
    ["oa-map", "refused", A, holding({ type: "object", additionalProperties: INTEGER })],
    ["oa-properties", "refused", "#", { type: "object", additionalProperties: false }],
    ["oa-required", "refused", "#", holding(STRING, { required: [] })],
    ["oa-required-extra", "refused", "#", holding(STRING, { required: ["a", "b"] })],
    ["oa-type", "refused", `${A}/items`, holding(list({}))],
    ["oa-items", "refused", A, holding({ type: ["array", "null"], prefixItems: [STRING] })],
    ["oa-oneof", "refused", A, holding({ oneOf: [STRING, INTEGER] })],
    ["oa-allof", "refused", A, holding({ allOf: [STRING, { minLength: 1 }] })],
    ["oa-keyword", "refused", A, holding({ ...STRING, not: { const: "" } })],
    ["oa-sdk-only", "doubtful", A, holding(list(false, { prefixItems: [STRING, INTEGER] }))],
    ["oa-format", "refused", A, holding({ type: ["string", "null"], format: "uri" })],
    ["oa-ref-sibling", "refused", A, holding({ ...ref("B"), title: "B" }, { $defs: { B: STRING } })],
    ["oa-ref-target", "refused", A, holding({ $ref: "https://example.com/b.json" })],
    ["oa-regex", "refused", A, pattern("(?<!x)y")],
    ["oa-literal", "refused", A, holding({ ...STRING, const: "two\nlines" })],
    ["oa-enum-conflict", "refused", A, holding({ ...STRING, enum: ["ab", "AB"], pattern: "^[a-z]+$" })],
    ["oa-depth", "refused", "#", nested(11)],
    ["oa-size", "refused", "#", closed(many(5001, STRING))],
    ["oa-size", "refused", "#", holding({ ...STRING, enum: words(200, 601) })],
    ["oa-enum-count", "refused", "#", closed(many(2, { ...STRING, enum: words(501) }))],
    ["oa-enum-chars", "doubtful", A, holding({ ...STRING, enum: words(300, 60) })],
    ["oa-empty-object", "degraded", A, holding(closed({}))],
  ],
  "openai-tools": [
    ["oat-root-type", "refused", "#", { properties: {} }],
    ["oat-root-combinator", "doubtful", "#", open({ a: STRING }, { allOf: [{ required: ["a"] }] })],
    ["oat-items", "refused", `${A}/not`, open({ a: { not: { type: "array" } } })],
    ["oat-regex", "refused", A, pattern("(?<year>\\d+)")],
    ["oat-regex", "refused", "#", open({}, { patternProperties: { "\\p{L}": STRING } })],
    ["oat-lookaround", "doubtful", A, pattern("(?=a)")],
    ["oat-meta", "refused", "#", open([])],
    ["oat-advisory", "unenforced", A, open({ a: { enum: [1] } })],
  ],
  anthropic: [
    ["an-closed", "refused", "#", holding(STRING, { additionalProperties: true })],
    ["an-number", "refused", A, holding({ ...INTEGER, maximum: 1 })],
    ["an-array", "refused", A, holding(list(STRING, { minItems: 2 }))],
    ["an-length", "doubtful", A, holding({ ...STRING, maxLength: 9 })],
    ["an-object-keyword", "refused", "#", holding(STRING, { "x-team": "ops" })],
    ["an-nullable", "degraded", A, holding({ ...STRING, nullable: true })],
    ["an-oneof", "refused", A, holding({ oneOf: [STRING, INTEGER] })],
    ["an-not", "refused", A, holding({ ...STRING, not: {} })],
    ["an-anyof-sibling", "refused", A, holding({ ...STRING, anyOf: [{ const: "x" }] })],
    ["an-allof", "refused", A, holding({ allOf: [ref("B"), STRING] }, { $defs: { B: STRING } })],
    ["an-allof", "doubtful", A, holding({ allOf: [STRING, { pattern: "a" }] })],
    ["an-type", "refused", A, holding({ description: "Anything" })],
    ["an-enum-type", "refused", A, holding({ ...STRING, enum: ["x", 1] })],
    ["an-enum-value", "refused", A, holding({ const: [1] })],
    ["an-format", "refused", A, holding({ ...STRING, format: "binary" })],
    ["an-regex", "refused", A, pattern("(a)\\1")],
    ["an-recursion", "refused", `${LINK}/items`, chain(list(ref("Link")))],
    ["an-recursion", "doubtful", `${A}/items`, holding(list({ $ref: "#" }))],
    ["an-ref", "refused", "#", holding(STRING, { $defs: {}, definitions: {} })],
    ["an-optional-count", "doubtful", "#", closed(many(25, STRING), { required: [] })],
    ["an-union-count", "doubtful", "#", closed(many(17, { anyOf: [STRING, { type: "null" }] }))],
    ["an-grammar", "doubtful", "#", closed(many(11, STRING), { required: [] })],
    ["an-root", "doubtful", "#", STRING],
    ["an-meta", "doubtful", A, holding({ type: "str" })],
    ["an-empty-object", "degraded", A, holding(closed({}))],
    ["an-enum-case", "unenforced", A, holding({ enum: ["on"] })],
    ["moved-constraint", "unenforced", A, holding({ ...INTEGER, description: "Seats\n\n{minimum: 1}" })],
    ["ant-root-type", "refused", "#", { anyOf: [holding(STRING)] }, "tool"],
  ],
  "anthropic-tools": [
    ["ant-root-combinator", "refused", "#", open({}, { oneOf: [{ required: ["a"] }] })],
    ["ant-key", "refused", "#/properties/$top", open({ $top: INTEGER })],
    ["ant-meta", "refused", A, open({ a: { minimum: 0, exclusiveMinimum: true } })],
    ["ant-advisory", "unenforced", A, open({ a: { minimum: 0 } })],
  ],
  gemini: [
    ["ge-root", "refused", "#", STRING, "tool"],
    ["ge-ref-loop", "refused", `${LINK}/items`, chain(list(ref("Link"), { minItems: 1 }))],
    ["ge-ref-loop", "doubtful", `${LINK}/anyOf/0`, chain({ anyOf: [ref("Link"), { type: "null" }] })],
    ["ge-ref", "refused", A, holding(ref("Lost"))],
    ["ge-required", "refused", "#", open({}, { required: ["a"] })],
    ["ge-shape", "refused", A, holding(list([STRING]))],
    ["ge-meta", "doubtful", A, holding({ ...STRING, required: true })],
    ["ge-size", "doubtful", "#", closed(many(2, list(STRING, { maxItems: 500 })))],
    ["ge-const", "unenforced", A, holding({ const: 1 })],
    ["ge-ignored", "unenforced", A, holding({ ...STRING, format: "email" })],
    ["ge-oneof", "unenforced", A, holding({ oneOf: [STRING, INTEGER] })],
    ["ge-anyof-enum", "unenforced", A, holding({ anyOf: [{ enum: ["x"] }, { enum: ["y"] }] }), "tool"],
  ],
  "gemini-openapi": [
    ["go-unknown-key", "refused", A, open({ a: { ...STRING, const: "x" } })],
    ["go-unknown-key", "doubtful", "#", holding(STRING)],
    ["go-hidden", "doubtful", A, open({ a: { oneOf: [STRING, INTEGER] } })],
    ["go-list", "refused", A, open({ a: { type: ["string", "null"] } })],
    ["go-enum-value", "refused", A, open({ a: { type: "boolean", enum: [true] } })],
    ["go-enum-type", "refused", A, open({ a: { enum: ["x"] } }), "tool"],
    ["go-enum-empty", "refused", A, open({ a: { ...STRING, enum: ["", "x"] } })],
    ["go-items", "refused", A, open({ a: { type: "ARRAY" } })],
    ["go-misplaced", "refused", A, open({ a: { ...STRING, items: STRING } })],
    ["go-required", "refused", "#", open({ a: STRING }, { required: ["b"] })],
    ["go-anyof-sibling", "doubtful", A, open({ a: { anyOf: [STRING, INTEGER], title: "A" } })],
    ["go-empty-object", "doubtful", A, open({ a: { type: "object" } })],
    ["go-type", "doubtful", A, open({ a: {} })],
    ["go-meta", "doubtful", A, open({ a: { type: "text" } })],
    ["go-name", "doubtful", "#/properties/a-b", open({ "a-b": STRING }), "tool"],
  ],
};

/** Rules that only a whole request can meet. They are tested below. */
const OF_REQUESTS = ["oat-auto-strict", "an-tool-count"];

const refusedAt = ({ findings }) =>
  findings.filter(({ effect }) => effect === "refused").map(({ schemaPath }) => schemaPath);

for (const [target, rows] of Object.entries(FINDINGS)) {
  describe(target, () => {
    for (const [rule, effect, schemaPath, schema, use] of rows) {
      test(`${rule} is ${effect}`, () => {
        const found = checkProviders(text(schema), { use }).targets[target];
        const finding = found.findings.find((one) => one.rule === rule && one.schemaPath === schemaPath);
        assert.equal(finding?.effect, effect, JSON.stringify(found.findings));
        assert.deepEqual([...new Set(refusedAt(found))], effect === "refused" ? [schemaPath] : []);
        assert.ok(
          finding.span.end > finding.span.start &&
            finding.source &&
            !/{keyword}|{detail}/.test(finding.message),
        );
      });
    }
  });
}

test("each rule of the manual has a case", () => {
  const manual = fs.readFileSync(new URL("../../docs/provider-rules.md", import.meta.url), "utf8");
  const listed = new Set([...manual.matchAll(/^\| `([a-z-]+)` \|/gm)].map(([, rule]) => rule));
  const tested = new Set([
    ...Object.values(FINDINGS).flatMap((rows) => rows.map(([rule]) => rule)),
    ...OF_REQUESTS,
  ]);
  assert.deepEqual([...listed].sort(), [...tested].sort());
});

test("names of properties, and data, are not keywords", () => {
  const data = { oneOf: [], minimum: 1, $ref: "#/nowhere" };
  const schema = closed({
    pattern: STRING,
    oneOf: STRING,
    $ref: STRING,
    not: { ...STRING, default: data, examples: [data] },
  });
  const { targets } = checkProviders(text(schema));
  for (const target of ["openai", "anthropic", "gemini"]) assert.deepEqual(targets[target].findings, []);
});

test("what only looks like a forbidden pattern or limit is accepted", () => {
  for (const schema of [
    pattern("\\(?=x[(?!]\\\\b[\\b]"),
    nested(10),
    holding({ ...INTEGER, format: "uint32" }),
  ]) {
    const { openai, anthropic } = checkProviders(text(schema)).targets;
    assert.deepEqual([openai.outcome, anthropic.outcome], ["accepted", "accepted"]);
  }
});

test("every finding is listed at once, the gravest first, with a span on its keyword", () => {
  const schema = JSON.stringify(
    holding({ ...STRING, description: "é😀", minLength: 1, format: "iri" }, { minProperties: 1 }),
    null,
    1,
  );
  const { findings, summary } = checkProviders(schema).targets.anthropic;
  assert.deepEqual(
    findings.map(({ effect, span }) => `${effect} ${selected(schema, span)}`),
    [
      'refused "minProperties": 1',
      'refused "format": "iri"',
      'doubtful "minLength": 1',
      'unenforced "minLength": 1',
    ],
  );
  assert.equal(summary, "2 faults, 1 doubt, 1 not enforced");
});

test("a text that holds no schema is never accepted", () => {
  for (const [schema, options] of [
    ["{"],
    [""],
    [text({ tools: [tool("a", {}), tool("b", {})] }), { tool: "c" }],
  ]) {
    const { problem, targets } = checkProviders(schema, options);
    assert.match(problem, /not JSON|No schema is called "c"/);
    assert.ok(Object.values(targets).every(({ outcome }) => outcome === "refused"));
  }
  assert.throws(() => checkProviders("{}", { use: "answer" }), TypeError);
  assert.throws(() => rewriteFor("{}", "mistral"), /mistral/);
});

function tool(name, parameters, strict) {
  return { type: "function", function: { name, parameters, strict } };
}
const claude = (model, tools) => ({ model, messages: [], tools });
const strictTool = (schema, index) => ({ name: `t${index}`, input_schema: schema, strict: true });
const asSent = (request) => checkProviders(text(request)).asSent;
const OPEN = open({ a: STRING });

describe("a whole request", () => {
  test("each tool is judged in its own mode", () => {
    const { label, findings } = asSent({
      model: "gpt-4o",
      tools: [tool("loose", OPEN), tool("tight", OPEN, true)],
    });
    assert.equal(label, "OpenAI strict and OpenAI plain tools");
    assert.deepEqual(
      findings.map(({ tool, rule }) => `${tool} ${rule}`),
      ["tight oa-closed", "tight oa-required", "loose oat-advisory"],
    );
  });

  const bedrock = (spec) => ({
    modelId: "us.anthropic.claude-sonnet-4-5",
    toolConfig: { tools: [{ toolSpec: spec }] },
  });
  const MODES = [
    [
      { response_format: { type: "json_schema", json_schema: { name: "n", strict: true, schema: OPEN } } },
      "OpenAI strict",
    ],
    [
      { input: "", text: { format: { type: "json_schema", name: "n", strict: true, schema: OPEN } } },
      "OpenAI strict",
    ],
    [{ name: "n", input_schema: OPEN }, "Anthropic plain tools"],
    [{ output_config: { format: { type: "json_schema", schema: OPEN } } }, "Anthropic strict"],
    [bedrock({ name: "n", strict: true, inputSchema: { json: OPEN } }), "Anthropic strict"],
    [{ generationConfig: { responseSchema: OPEN } }, "Gemini OpenAPI"],
    [
      { tools: [{ function_declarations: [{ name: "n", parameters_json_schema: OPEN }] }] },
      "Gemini JSON Schema",
    ],
    [
      { model: "gemini-3-flash", input: "", tools: [{ type: "function", name: "n", parameters: OPEN }] },
      "Gemini JSON Schema",
    ],
    [{ tools: [{ name: "n", inputSchema: OPEN }] }, undefined],
    [{ model: "llama3", format: OPEN }, undefined],
    [OPEN, undefined],
  ];
  for (const [request, label] of MODES) {
    test(`${text(request).slice(0, 60)} is for ${label ?? "no known provider"}`, () =>
      assert.equal(asSent(request)?.label, label));
  }

  test("limits count over all its strict schemas, and depend on the model", () => {
    const optional = range(5, () => closed(many(5, STRING), { required: [] })).map(strictTool);
    const tools = range(21, () => holding(STRING)).map(strictTool);
    for (const [list, rule] of [
      [optional, "an-optional-count"],
      [tools, "an-tool-count"],
    ]) {
      const [finding] = asSent(claude("claude-sonnet-4-6", list)).findings;
      assert.deepEqual([finding.rule, finding.effect, finding.tool], [rule, "refused", list.at(-1).name]);
      assert.equal(asSent(claude("claude-sonnet-5-6", list)).outcome, "accepted");
      assert.equal(asSent(claude("claude-sonnet-4-6", list.slice(0, 2))).outcome, "accepted");
    }
    const batch = [tools.slice(0, 11), tools.slice(11)].map((some) => ({
      params: claude("claude-sonnet-4-6", some),
    }));
    assert.equal(asSent({ requests: batch }).outcome, "accepted");
  });

  test("the endpoint settles what depends on it", () => {
    const union = open({ a: STRING }, { anyOf: [{ required: ["a"] }] });
    const responses = (model, strict) => ({
      model,
      input: "",
      tools: [{ type: "function", name: "n", parameters: union, strict }],
    });
    assert.equal(asSent({ model: "gpt-5", tools: [tool("n", union)] }).outcome, "refused");
    assert.equal(asSent(responses("gpt-4.1", false)).outcome, "refused");
    assert.equal(asSent(responses("gpt-5", false)).outcome, "accepted");
    assert.deepEqual(
      asSent(responses("gpt-5")).findings.map(({ rule }) => rule),
      ["oat-auto-strict"],
    );
    const curl = (host) =>
      `curl https://${host}.googleapis.com/v1 -d '${text({ generationConfig: { responseSchema: holding(STRING) } })}'`;
    assert.deepEqual(
      [asSent(curl("generativelanguage")).outcome, asSent(curl("aiplatform")).outcome],
      ["refused", "accepted"],
    );
  });

  test("another vendor's model is named, and nothing is called refused for it", () => {
    const { outcome, caveat } = asSent({ model: "qwen3", tools: [tool("n", OPEN, true)] });
    assert.equal(outcome, "doubtful");
    assert.match(caveat, /"qwen3".*OpenAI's rules were applied/);
  });
});

describe("beside an answer", () => {
  const excuses = (request, answer) => report(request, answer).violations.map(({ unenforced }) => unenforced);
  const SCHEMA = closed({
    code: { ...STRING, pattern: "^X" },
    size: { enum: ["Small"] },
    seats: { ...INTEGER, maximum: 1 },
  });
  const ANSWER = { code: "y", size: "small", seats: 2 };

  test("a violation says so where the provider does not enforce the keyword", () => {
    const [code, ...enforced] = excuses({ generationConfig: { responseJsonSchema: SCHEMA } }, ANSWER);
    assert.match(code, /Gemini.*does not enforce "pattern"/);
    assert.deepEqual(enforced, [undefined, undefined]);
    const anthropic = { output_config: { format: { schema: SCHEMA } } };
    assert.match(excuses(anthropic, ANSWER)[1], /the case/);
    assert.equal(excuses(anthropic, { ...ANSWER, size: "big" })[1], undefined);
    for (const excuse of excuses(tool("n", SCHEMA), ANSWER)) assert.match(excuse, /without "strict"/);
  });

  test("nothing is claimed of a bare schema, a strict one or another vendor's model", () => {
    for (const request of [SCHEMA, tool("n", SCHEMA, true), { model: "qwen3", tools: [tool("n", SCHEMA)] }]) {
      assert.deepEqual(excuses(request, ANSWER), [undefined, undefined, undefined]);
    }
  });

  test("a constraint that an SDK moved into a description is pointed out", () => {
    const schema = (description) =>
      text({ name: "n", strict: true, input_schema: holding({ ...INTEGER, description }) });
    const note = noteOf(report(schema("{minimum: 1}"), { a: 0 }), "unenforced");
    assert.deepEqual(
      [note.schemaPath, selected(schema("{minimum: 1}"), note.span)],
      [A, '"description":"{minimum: 1}"'],
    );
    assert.equal(noteOf(report(schema("{name: Ada}"), { a: 0 }), "unenforced"), undefined);
  });
});

test("a checker gives the same from its worker", async (context) => {
  const checker = createChecker();
  context.after(() => checker.close());
  assert.deepEqual(
    await checker.checkProviders(text(OPEN), { use: "tool" }),
    checkProviders(text(OPEN), { use: "tool" }),
  );
  assert.deepEqual(await checker.rewriteFor(text(OPEN), "openai"), rewriteFor(text(OPEN), "openai"));
});
