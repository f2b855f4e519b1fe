// One YAML schema in each way that people save it, and documents too large for tests/cases.
import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, noteOf, range, report, selected } from "../support/helpers.js";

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
});

test("YAML whose aliases double at each level meets a limit", () => {
  const doubling = range(40, (level) => `  a${level + 1}: &a${level + 1} {allOf: [*a${level}, *a${level}]}`);
  const flood = report(`$defs:\n  a0: &a0 {}\n${doubling.join("\n")}`, "1");
  assert.equal(flood.status, "too-large");
  assert.match(noteOf(flood, "limit").message, /aliases/);
});

test("a document with thousands of schemas that all refer to each other is offered and checked", () => {
  const schemas = range(3000, (index) => [
    `S${index}`,
    { type: "object", properties: { [`k${index}`]: ref(`S${(index + 1) % 3000}`) }, required: [] },
  ]);
  const document = { openapi: "3.0.3", components: { schemas: Object.fromEntries(schemas) } };
  assert.equal(report(document, { k2999: { k0: 1 } }).tools[0], "S2999");
  assert.deepEqual(faults(report(document, { k2999: { k0: 1 } }, { tool: "S2999" })), ["$.k2999.k0 type"]);
});
