// Hints, repair, filled defaults and the retry prompt.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createChecker, repair, retryPrompt } from "../../dist/misfit.js";
import { noteKinds, report, selected, text } from "../support/helpers.js";
import { chat, chatCall, chatTool } from "../support/providers.js";

const SCHEMA = text({
  type: "object",
  properties: {
    name: { type: "string" },
    unit_price: { type: "number" },
    count: { type: "integer" },
    state: { enum: ["IN_STOCK", "active", "ok", "OK"] },
    tags: { type: "array", items: { type: "boolean" } },
    line1: {},
  },
  required: ["name"],
  additionalProperties: false,
});

// The answer, its hints, and its repair, which is the answer itself where a change would be a guess.
const SLIPS = [
  ['{"name": "a",  "count": "12"}', ["quoted-scalar"], '{"name": "a",  "count": 12}'],
  ['{"name": "a", "count": "1.5"}', [undefined]],
  ['{"name": "a", "count": "007"}', [undefined]],
  ['{"name": "a", "tags": "[\\"true\\"]"}', ["encoded-json"], '{"name": "a", "tags": [true]}'],
  ['"{\\"name\\": \\"a\\"}"', ["encoded-json"], '{"name": "a"}'],
  [
    '{"count": null, "name": "a",\n "tags": null, "state": null}',
    ["null-for-optional", "null-for-optional", "null-for-optional"],
    '{"name": "a"}',
  ],
  ['{"name": null}', [undefined]],
  [
    '{"Name": "a", "unitPrice": 1.50}',
    ["near-key", "near-key", "near-key"],
    '{"name": "a", "unit_price": 1.50}',
  ],
  ['{"nmae": "a"}', ["near-key", "near-key"]],
  ['{"name": "a", "Name": "b"}', [undefined]],
  ['{"Name": "a", "NAME": "b"}', ["near-key", "near-key", "near-key"]],
  ['{"name": "a", "line2": 1}', [undefined]],
  ['{"name": "a", "state": "in stock"}', ["near-value"], '{"name": "a", "state": "IN_STOCK"}'],
  ['{"name": "a", "state": "actve"}', ["near-value"]],
  ['{"name": "a", "state": "Ok"}', ["near-value"]],
  ['{"result": {"name": "a"}}', [undefined, undefined], '{"name": "a"}'],
  ["Sure:\n```json\n{name: 'it\\'s', // who\n  count: 1e2,}\n```", [], '{"name": "it\'s", \n  "count": 1e2}'],
  ["{}", [undefined]],
];

for (const [answer, hints, repaired = answer] of SLIPS) {
  test(`hints and repair for ${JSON.stringify(answer)}`, () => {
    assert.deepEqual(
      report(SCHEMA, answer).violations.map(({ hint }) => hint?.kind),
      hints,
    );
    const result = repair(SCHEMA, answer);
    assert.deepEqual([result.text, result.edits.length > 0], [repaired, repaired !== answer]);
    assert.equal(result.report.status, repaired === answer ? "invalid" : "valid");
  });
}

test("a null that another schema requires is not called optional", () => {
  const schema = { allOf: [{ properties: { a: { type: "string" } } }, { required: ["a"] }] };
  assert.equal(report(schema, { a: null }).violations[0].hint, undefined);
});

test("a repair gives the model's text, and its edits point into the paste", () => {
  const pasted = text(chat({ content: '{"name": "é", "count": "3",}' }));
  const { text: mended, edits } = repair(SCHEMA, pasted);
  assert.deepEqual(
    [mended, edits.slice(1).map(({ span }) => selected(pasted, span))],
    ['{"name": "é", "count": 3}', ['\\"3\\"', ","]],
  );
  assert.match(edits[0].message, /out of its wrapper/);
});

test("the report on a repaired call is against that call's tool", () => {
  const tools = text([chatTool("a", { required: ["x"] }), chatTool("b", { required: ["y"] })]);
  assert.equal(
    repair(tools, text(chat({ tool_calls: [chatCall("b", '{"y": 1,}')] }))).report.status,
    "valid",
  );
});

test("nothing is made of an answer that is cut off, refused, doubled or ambiguous", () => {
  const answers = [
    '{"name": "a"',
    chat({ content: "{}" }, "length"),
    chat({ refusal: "No." }),
    "{} {}",
    '{"name": "C:\\dir"}',
    '{"name": "a", "count": 2 * 3}',
  ];
  for (const answer of answers) assert.equal(repair(SCHEMA, text(answer)), null, text(answer));
});

test("an extra level and an echoed schema get notes", () => {
  assert.deepEqual(noteKinds(report(SCHEMA, [{ name: "a" }])), ["extra-level"]);
  assert.deepEqual(noteKinds(report(SCHEMA, { type: "object", properties: { name: "a" } })), ["extra-level"]);
  assert.deepEqual(noteKinds(report(SCHEMA, { type: "object", properties: { name: { type: "string" } } })), [
    "schema-echo",
  ]);
});

test("a map's own key is no extra level", () => {
  const schema = text({ properties: { name: {} }, additionalProperties: { required: ["id"] } });
  assert.deepEqual(
    [noteKinds(report(schema, { first: { name: 1 } })), repair(schema, '{"first": {"name": 1}}').edits],
    [[], []],
  );
});

test("the retry prompt lists the faults, briefly", () => {
  assert.equal(
    retryPrompt(report(SCHEMA, '{"count": "1",}')),
    [
      "Your answer was not accepted:",
      "- JSON does not allow trailing commas.",
      '- $: The required property "name" is missing.',
      '- $.count: Expected an integer, but found the string "1". Leave out the quotes.',
      "Send the whole corrected answer as JSON only, with no other text.",
    ].join("\n"),
  );
  assert.match(retryPrompt(report({ items: false }, Array(50).fill(0))), /\$\[19\].*\n- …and 30 more\./);
  assert.equal(retryPrompt(report(SCHEMA, { name: "a" })), "");
});

const checker = createChecker();
after(() => checker.close());

test("defaults are filled into the text, which otherwise stays as it was", async () => {
  const schema = text({
    properties: { unit: { default: "C" }, at: { default: {}, properties: { x: { default: 0 } } } },
  });
  const filled = await checker.fillDefaults(schema, '{\n  "n": 1.50\n}');
  assert.deepEqual(
    [filled.text, filled.edits.length],
    ['{\n  "n": 1.50,\n  "unit": "C",\n  "at": {"x": 0}\n}', 3],
  );
  assert.equal(await checker.fillDefaults(schema, "{"), null);
});
