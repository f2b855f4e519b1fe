// Schemas as people keep them: in YAML, in an OpenAPI document, and across several files.
import assert from "node:assert/strict";
import { test } from "node:test";
import { createChecker } from "../../dist/misfit.js";
import { faults, issueCodes, noteOf, range, report, selected, text } from "../support/helpers.js";

const ORDER = `# An order 😀
type: object
properties:
  id: &id
    type: string # never a number
  parent: *id
  status: {enum: [no, on]}
  qty:
    <<: {type: integer, minimum: 5}
    minimum: 1
required:
- id
`;

const ref = (name) => ({ $ref: `#/components/schemas/${name}` });
const openapi = (schemas, version = "3.0.3", rest = {}) => ({
  openapi: version,
  components: { schemas },
  ...rest,
});
const object = (properties, required = Object.keys(properties)) => ({ type: "object", properties, required });
const outcomes = ({ status, verdict }) => `${status} ${verdict.outcome}`;

test("YAML is read as people save and paste it, with each rule found in its own text", () => {
  const savings = [
    ORDER,
    `\ufeff---\n${ORDER}...\n`.replaceAll("\n", "\r\n"),
    `Here it is:\n\`\`\`yaml\n${ORDER}\`\`\`\nThanks.`,
    ORDER.replace(/^/gm, "    "),
    `name: order\ninput_schema:\n${ORDER.replace(/^/gm, "  ")}`,
  ];
  for (const schema of savings) {
    const { violations, verdict } = report(schema, { parent: 1, status: false, qty: 0 });
    assert.deepEqual(
      violations.map(({ schemaSpan }) => selected(schema, schemaSpan).replace(/\s+/g, " ")),
      ["required: - id", "type: string", "enum: [no, on]", "minimum: 1"],
      schema,
    );
    assert.equal(verdict.message, "must have required property 'id'");
    assert.equal(outcomes(report(schema, { id: "a", status: "no", qty: 1 })), "valid accepted");
  }
  assert.deepEqual(faults(report(ORDER, {}, { unwrap: false })), ["$ required"]);
  assert.deepEqual(faults(report("{type: array, items: {type: string}}", [1])), ["$[0] type"]);
});

test("JSON inside YAML is not taken for the whole schema, even when the YAML is broken", () => {
  const schema = 'type: object\nproperties:\n  a: {"type": "object"}\nrequired: [a]\n';
  assert.deepEqual(faults(report(schema, {})), ["$ required"]);
  const { status, schemaIssues } = report(schema.replace("required", "   required"), {});
  assert.equal(status, "bad-schema");
  assert.match(schemaIssues[0].message, /cannot be read as YAML at line 4/);
});

test("YAML with quoted keys, or with no type in it, is not searched for JSON either", () => {
  assert.deepEqual(faults(report('"type": array\n"items": {"type": "string"}', '"a"')), ["$ type"]);
  assert.equal(report('items: {"type": "string"}\n  minItems: one', '"a"').status, "bad-schema");
});

test("broken JSON, code and prose are not taken for YAML", () => {
  for (const schema of ['{"type": string}', '{"enum": [a, b]}', '# mine\n{"minimum": NaN}']) {
    assert.match(report(schema, "1").schemaIssues[0].message, /is not JSON/, schema);
  }
  for (const schema of [
    'My schema: {"maximum": 0}',
    "minimum: -1,\nmaximum: 0,",
    'type: "json_schema", json_schema: {schema: {"maximum": 0}} })',
    "{properties: {}, maximum: 0}",
  ]) {
    const found = report(schema, "1");
    assert.deepEqual(faults(found), ["$ maximum"], schema);
    assert.doesNotMatch(text(found.notes), /YAML/);
  }
});

test("YAML's own traps are named", () => {
  const traps = [
    ["type: [string, null]", /Write "null" in quotes/],
    ["type: array\nitems:\n  $ref: #/$defs/a", /# starts a comment/],
    ["type: object\ndescription: Note: this", /put quotes around/],
    ['type: string\npattern: "^\\d+$"', /single quotes/],
    ["properties:\n\ta: {}", /not tabs/],
    ["properties:\n  a: &a\n    items: *a", /inside its own anchor/],
  ];
  for (const [schema, cause] of traps) assert.match(report(schema, "1").schemaIssues[0].message, cause);
  const doubling = range(40, (level) => `  a${level + 1}: &a${level + 1} {allOf: [*a${level}, *a${level}]}`);
  const flood = report(`$defs:\n  a0: &a0 {}\n${doubling.join("\n")}`, "1");
  assert.equal(flood.status, "too-large");
  assert.match(noteOf(flood, "limit").message, /aliases/);
});

const SHOP = openapi({
  Error: object({ id: { type: "string" }, message: { type: "string" } }),
  Entity: object({ id: { type: "string" } }),
  Line: object({ sku: { type: "string" }, qty: { type: "integer", minimum: 1 } }),
  Lines: { type: "array", items: ref("Line") },
  Orders: { type: "array", items: ref("Order") },
  Order: { allOf: [ref("Entity"), object({ lines: ref("Lines"), parent: ref("Order") }, ["lines"])] },
});

test("an OpenAPI document offers its schemas by name, the best fit first, and passes nothing unchosen", () => {
  const order = { id: "a", lines: [{ sku: "TEA", qty: 0 }] };
  const bestFits = [
    [order, "Order"],
    [[order], "Orders"],
    [order.lines, "Lines"],
    [{ sku: 1 }, "Line"],
    [{ id: "a" }, "Entity"],
  ];
  for (const [answer, name] of bestFits) {
    const found = report(SHOP, answer);
    assert.deepEqual([found.status, found.tools[0], found.tools.length], ["undecided", name, 6]);
    assert.match(noteOf(found, "choose-tool").message, new RegExp(`most like "${name}"`));
  }
  assert.equal(report(SHOP, order, { tool: "Basket" }).status, "undecided");
});

test("a chosen schema follows references into the document, for the list and the verdict", () => {
  const answer = { id: "a", lines: [], parent: { id: "b", lines: [{ sku: "TEA", qty: 0 }] } };
  for (const schema of [
    text(SHOP),
    `\`\`\`json\n${text(SHOP)}\n\`\`\``,
    text({ components: SHOP.components }),
  ]) {
    const { violations, verdict } = report(schema, answer, { tool: "Order" });
    assert.deepEqual(
      violations.map(({ path, schemaSpan }) => [path, selected(schema, schemaSpan)]),
      [["$.parent.lines[0].qty", '"minimum":1']],
    );
    assert.equal(verdict.instancePath, "/parent/lines/0/qty");
  }
});

test("schemas that were cut from a document keep their references", () => {
  const { schemas } = SHOP.components;
  for (const snippet of [{ schemas }, schemas]) {
    assert.deepEqual(faults(report(snippet, [{ sku: "TEA", qty: 0 }], { tool: "Lines" })), [
      "$[0].qty minimum",
    ]);
  }
  assert.deepEqual(faults(report("Order:\n  properties:\n    id: {type: string}", { id: 1 })), ["$.id type"]);
  assert.equal(report({ order: schemas.Line }, { sku: "TEA", qty: 1 }).status, "undecided");
});

test("OpenAPI's own ways of writing a schema are read by its version's rules", () => {
  const others = {
    Text: { type: "string" },
    "a/b c": object({ n: { maximum: 1 } }),
    Broken: { type: "nothing" },
  };
  const cases = [
    ["3.0.3", { type: "string", nullable: true }, null, 1],
    ["3.0.3", { type: "string", nullable: false }, "a", null],
    ["3.0.3", { type: "string", nullable: true, enum: ["a"] }, "a", null],
    ["3.0.3", { minimum: 0, exclusiveMinimum: true, maximum: 1, exclusiveMaximum: false }, 1, 0],
    ["3.0.3", { nullable: true, allOf: [ref("Text")] }, "a", null],
    ["3.0.3", { exclusiveMaximum: true, maximum: 1 }, 0.5, 1],
    ["3.0.3", { ...ref("Text"), maxLength: 1 }, "long", 1],
    ["3.1.0", { ...ref("Text"), maxLength: 1 }, "a", "long"],
    ["3.1.0", { type: ["number", "null"], exclusiveMinimum: 0 }, null, 0],
    ["3.1.0", { $ref: "#/components/schemas/a~1b%20c/properties/n" }, 1, 2],
    [
      "3.1.0",
      { $id: "https://example.com/a", items: ref("Text"), $defs: { Text: { const: 1 } } },
      ["a"],
      [1],
    ],
    ["3.0.3", { type: "integer", example: ref("Missing"), examples: { one: 1 }, xml: {}, "x-a": 1 }, 1, "a"],
    ["3.0.3", object({ nullable: { const: ref("Text") } }), { nullable: ref("Text") }, { nullable: "a" }],
  ];
  for (const [version, Own, good, bad] of cases) {
    const outcome = (answer) =>
      outcomes(report(openapi({ Own, ...others }, version), JSON.stringify(answer), { tool: "Own" }));
    assert.deepEqual([outcome(good), outcome(bad)], ["valid accepted", "invalid refused"], text(Own));
  }
  const ignored = report(openapi({ Own: { ...ref("Text"), maxLength: 1 }, ...others }), '"ab"', {
    tool: "Own",
  });
  assert.ok(ignored.notes.some(({ message }) => message.includes('beside "$ref" are ignored')));
  const dangling = text(openapi({ Own: { items: ref("Missing") } }));
  assert.match(selected(dangling, report(dangling, []).schemaIssues[0].span), /schemas\/Missing/);
});

test("schemas that are written out in an operation are offered too, also in Swagger 2", () => {
  const body = (schema) => ({ content: { "application/json": { schema } } });
  const post = {
    requestBody: body(object({ a: ref("A") })),
    responses: { 200: body(ref("A")), 400: body({}) },
  };
  const document = openapi({ A: { type: "string" } }, "3.1.0", { paths: { "/a": { post } } });
  assert.deepEqual(report(document, { a: 1 }).tools, ["POST /a request", "A"]);
  assert.deepEqual(faults(report(document, { a: 1 }, { tool: "POST /a request" })), ["$.a type"]);
  const swagger = `swagger: "2.0"
paths: {/a: {get: {responses: {200: {schema: {items: {$ref: "#/definitions/A"}}}}}}}
definitions:
  A: {type: string, x-nullable: true}`;
  assert.deepEqual(faults(report(swagger, [null, 1], { tool: "GET /a response 200" })), ["$[1] type"]);
});

test("a document with thousands of schemas that all refer to each other is offered and checked", () => {
  const schemas = range(3000, (index) => [
    `S${index}`,
    object({ [`k${index}`]: ref(`S${(index + 1) % 3000}`) }, []),
  ]);
  const document = openapi(Object.fromEntries(schemas));
  assert.equal(report(document, { k2999: { k0: 1 } }).tools[0], "S2999");
  assert.deepEqual(faults(report(document, { k2999: { k0: 1 } }, { tool: "S2999" })), ["$.k2999.k0 type"]);
});

test("a supplied document is asked for once, however references spell its address", () => {
  const node = text({
    properties: { next: { $ref: "./node.json" }, up: { $ref: "a/../node.json" } },
    type: "object",
  });
  assert.equal(report({ $ref: "./node.json" }, {}).schemaIssues[0].missingDocument, "node.json");
  for (const address of ["node.json", "./node.json", "././node.json#"]) {
    const found = report({ $ref: "./node.json" }, { next: { up: 1 } }, { documents: { [address]: node } });
    assert.deepEqual([faults(found), issueCodes(found)], [["$.next.up type"], []], address);
  }
});

test("a rule or a fault in a supplied document is pointed at there, in JSON or YAML", () => {
  const cases = [
    ['\ufeff{"title": "😀", "minimum": 2}', '"minimum": 2'],
    ["\ufefftitle: 😀\r\nminimum: 2\r\n", "minimum: 2"],
    ['{"minimum": "two"}', '"minimum": "two"'],
    ["items:\n  $ref: other.yaml", "$ref: other.yaml"],
    ['{"minimum": @}', "@"],
    ["minimum: 1\n  maximum: 2", ":"],
  ];
  for (const [document, expected] of cases) {
    const { violations, schemaIssues } = report({ $ref: "a.json" }, 1, {
      documents: { "./a.json": document },
    });
    const { inDocument } = violations[0] ?? schemaIssues[0];
    assert.deepEqual([inDocument.document, selected(document, inDocument.span)], ["./a.json", expected]);
  }
});

test("an explanation calls a union's branches by their names", async (context) => {
  const checker = createChecker();
  context.after(() => checker.close());
  const Pet = { oneOf: [{ title: "Cat" }, ref("Dog"), { properties: { kind: { const: "fish" } } }, {}] };
  const { nodes } = await checker.explain(text(openapi({ Pet, Dog: {} })), { tool: "Pet" });
  assert.deepEqual(
    nodes.filter(({ depth }) => depth === 1).map(({ label }) => label),
    ["Cat (option 1)", "Dog (option 2)", 'kind is "fish" (option 3)', "option 4"],
  );
});
