import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, issueCodes, noteKinds, noteOf, report, selected, text } from "../support/helpers.js";

const DRAFT_7 = "http://json-schema.org/draft-07/schema#";

const UNUSABLE = [
  [{ minLength: -1 }, "illegal-value", '"minLength":-1'],
  [{ prefixItems: 5 }, "illegal-value", '"prefixItems":5'],
  [{ type: "text" }, "illegal-value", '"type":"text"'],
  [{ properties: { a: "string" } }, "illegal-value", '"a":"string"'],
  [{ properties: { a: { required: true } } }, "illegal-value", '"required":true'],
  [{ pattern: "(" }, "broken-pattern", '"pattern":"("'],
  [{ pattern: "\\p{Greek}" }, "broken-pattern", '"pattern":"\\\\p{Greek}"'],
  [{ items: { $ref: "#/nowhere" } }, "broken-reference", '"$ref":"#/nowhere"'],
  [{ $ref: "https://example.com/a.json" }, "missing-document", '"$ref":"https://example.com/a.json"'],
  ['{"type": "string" "a": 1}', "syntax", '"'],
  ['{"properties": {"a": {"type": "string"}}', "syntax", ""],
  ['{"properties": {"a": {}}}, "required": ["a"]}', "syntax", ","],
  ["", "syntax", ""],
];

for (const [schema, code, place] of UNUSABLE) {
  test(`${text(schema) || "an empty text"} cannot be used, and the reason is pointed at`, () => {
    const { status, schemaIssues, verdict } = report(schema, "1");
    const [{ span, fatal, code: found }] = schemaIssues;
    assert.deepEqual([status, verdict.outcome, found, fatal], ["bad-schema", "schema-refused", code, true]);
    assert.equal(selected(text(schema), span), place);
  });
}

// Each: a schema, an answer with one fault under the liberty, and the issue that records it.
const LIBERTIES = [
  [{ items: { type: "string", nullable: true } }, [null, 1], "nullable", "$[1] type"],
  [{ dependencies: { a: ["b"] } }, { a: 1 }, "dependencies", "$ dependencies"],
  [{ $schema: "https://example.com/mine", prefixItems: [false] }, [1], "unknown-dialect", "$[0] false"],
  [{ $ref: "n", $defs: { a: { $id: "n", type: "null" }, b: { $id: "n" } } }, 1, "repeated-id", "$ type"],
  [{ items: [{ type: "null" }] }, [1, 2], "older-draft", "$[0] type"],
  [{ minimum: 1, exclusiveMinimum: true }, 1, "older-draft", "$ minimum"],
  [{ minimum: 0, exclusiveMinimum: true, const: 2 }, 1, "older-draft", "$ const"],
  [{ items: { pattern: "^\\p{L}\\-\\_$" } }, ["é-_", "p-_x"], "loose-pattern", "$[1] pattern"],
  [{ items: { pattern: "(?i)\\A(?P<w>a)(?P=w)\\Z" } }, ["Aa", "baa"], "loose-pattern", "$[1] pattern"],
  [{ items: { pattern: "^[\\w-.]{1}}$" } }, ["-}", "/}"], "loose-pattern", "$[1] pattern"],
];

for (const [schema, answer, code, fault] of LIBERTIES) {
  test(`${text(schema)} is read as it was meant`, () => {
    const result = report(schema, answer);
    assert.deepEqual([issueCodes(result), faults(result)], [[code], [fault]]);
  });
}

test("likely slips are pointed at, and other unknown keywords are not", () => {
  const result = report({ minimun: 1, max_length: 2, "x-order": 1, example: 3, type: "number" }, "0");
  assert.equal(result.status, "valid");
  assert.deepEqual(
    result.schemaIssues.map(({ message }) => message.match(/mean "(\w+)"/)[1]),
    ["minimum", "maxLength"],
  );
  assert.deepEqual(issueCodes(report({ $schema: DRAFT_7, prefixItems: [false] }, [1])), ["ignored-keyword"]);
});

test("the draft decides the list, and never the verdict", () => {
  const schema = { $ref: "#/definitions/a", type: "string", definitions: { a: {} } };
  const [old, current] = [{ draft: "7" }, {}].map((options) => report(schema, "1", options));
  assert.deepEqual([old.status, current.status, issueCodes(old)], ["valid", "invalid", ["ignored-keyword"]]);
  assert.deepEqual(old.verdict, current.verdict);
  assert.equal(report({ type: "integer" }, "1.0", { draft: "4" }).status, "invalid");
});

test("a schema of an older draft is listed, refused by the gate, and told what to change", () => {
  const result = report({ $schema: DRAFT_7, items: [{ type: "string" }], additionalItems: false }, [1, 2]);
  assert.deepEqual(faults(result), ["$[0] type", "$[1] additionalItems"]);
  assert.equal(result.verdict.message, `no schema with key or ref "${DRAFT_7}"`);
  const { message, span } = noteOf(result, "gate-refuses-schema");
  assert.match(message, /remove "\$schema"/);
  assert.equal(span.end - span.start, `"$schema":"${DRAFT_7}"`.length);
});

test("a missing document is named, and can be supplied", () => {
  const schema = { $id: "https://example.com/a/root", items: { $ref: "item#/$defs/n" } };
  const [{ missingDocument }] = report(schema, [1]).schemaIssues;
  const { violations, verdict } = report(schema, [1], {
    documents: { [missingDocument]: '{"$defs": {"n": {"minimum": 2}}}' },
  });
  assert.equal(violations[0].schemaPath, "https://example.com/a/item#/$defs/n/minimum");
  assert.deepEqual([violations[0].schemaSpan, verdict.outcome], [undefined, "schema-refused"]);
});

test("a meta-schema's vocabularies switch keywords off", () => {
  const $vocabulary = { "https://json-schema.org/draft/2020-12/vocab/applicator": true };
  const documents = { "urn:x:meta": text({ $vocabulary }) };
  const schema = { $schema: "urn:x:meta", prefixItems: [{ minimum: 5 }, false] };
  assert.deepEqual(faults(report(schema, [1, 1], { documents })), ["$[1] false"]);
});

test("$dynamicRef goes to the outermost anchor in scope", () => {
  const list = { $id: "list", items: { $dynamicRef: "#item" }, $defs: { any: { $dynamicAnchor: "item" } } };
  const schema = {
    $id: "https://example.com/r",
    $ref: "list",
    $defs: { list, text: { $dynamicAnchor: "item", type: "string" } },
  };
  assert.deepEqual(faults(report(schema, ["a", 1])), ["$[1] type"]);
});

test("a broken reference that nothing reaches does not stop the check", () => {
  const result = report({ type: "null", $defs: { unused: { $ref: "#/nowhere" } } }, "null");
  assert.deepEqual([result.status, result.schemaIssues[0].fatal], ["valid", false]);
});

test("in a draft without $defs, only what is referred to there must be legal", () => {
  const schema = (name) => ({
    $schema: DRAFT_7,
    $ref: `#/$defs/${name}`,
    $defs: { good: {}, bad: { required: true } },
  });
  assert.deepEqual(
    [report(schema("good"), "1").status, report(schema("bad"), "1").status],
    ["valid", "bad-schema"],
  );
});

test("a reference loop is reported with its stops, and is fatal once an answer reaches it", () => {
  const schema = {
    properties: { a: { $ref: "#/$defs/b" } },
    $defs: { b: { allOf: [{ $ref: "#/$defs/c" }] }, c: { $ref: "#/$defs/b" } },
  };
  const [past, into] = [{}, { a: 1 }].map((answer) => report(schema, answer));
  assert.deepEqual([past.status, issueCodes(past)], ["valid", ["reference-loop"]]);
  assert.deepEqual(
    [into.status, issueCodes(into), into.verdict.outcome],
    ["bad-schema", ["reference-loop"], "none"],
  );
  assert.match(into.schemaIssues[0].message, /#\/\$defs\/b → #\/\$defs\/c → #\/\$defs\/b/);
});

test("a schema that asks for nothing is never called valid, unless it is plainly meant", () => {
  for (const schema of [{ city: "Lyon" }, { title: "Dune", year: 1965 }, { model: "m", format: "json" }]) {
    const result = report(schema, "1");
    assert.deepEqual(
      [result.status, result.verdict.outcome, noteKinds(result)],
      ["undecided", "accepted", ["no-keywords"]],
    );
  }
  for (const schema of [{}, { description: "anything" }]) assert.equal(report(schema, "1").status, "valid");
});

test("for true and false the verdict asks for an object", () => {
  assert.deepEqual([report("true", "1").status, report("false", "1").status], ["valid", "invalid"]);
  assert.match(report("true", "1").verdict.message, /\{\} for true, or \{"not": \{\}\}/);
});
