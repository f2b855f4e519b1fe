// Text that is not JSON as the model sent it, and answers that stop short.
import assert from "node:assert/strict";
import { test } from "node:test";
import { faults, noteKinds, report, selected, text } from "../support/helpers.js";
import { chat, RESPONSES, STREAMS } from "../support/providers.js";

const SCHEMA = {
  type: "object",
  properties: { n: { minimum: 1 }, list: { minItems: 3, items: { enum: ["red", 100] } } },
  required: ["n", "last"],
};
const JSON_TEXT = '{"n": 0, "last": true}';

const MESSY = {
  "a fence": `\`\`\`json\r\n${JSON_TEXT}\r\n\`\`\``,
  "inline code": `\`${JSON_TEXT}\``,
  "prose with brackets of its own": `See [1] and {this, then "that:\n${JSON_TEXT}\nDone :}`,
  reasoning: `<thinking>Try {"n": 5}.</thinking>${JSON_TEXT}`,
  "reasoning without its opening tag": `Try {"n": 5} or {"n": "x\n</think>\n${JSON_TEXT}`,
  "a tool-call tag": `<tool_call>{"name": "run", "arguments": ${JSON_TEXT}}</tool_call>`,
  "comments and a trailing comma": '{"n": 0, /* } */ "last": true, // "\n}',
  "Python's literals": "{'n': 0, 'last': (True, None)}",
  "JavaScript's literals": "{n: 0, last: 'it\\'s'}",
  "curly quotes and a no-break space": "{“n”:\u00a00, “last”: 1}",
  "no braces": '"n": 0, "last": true',
};

for (const [name, answer] of Object.entries(MESSY)) {
  test(`with ${name}, the violations are listed and the verdict refuses the text`, () => {
    for (const pasted of [answer, ...(name === "no braces" ? [] : [text(chat({ content: answer }))])]) {
      const result = report(SCHEMA, pasted);
      assert.deepEqual(
        [result.status, faults(result), result.verdict.keyword, result.parts],
        ["not-json", ["$.n minimum"], "json", undefined],
      );
      assert.equal(selected(pasted, result.violations[0].span), "0");
    }
  });
}

test("each slip is pointed at, and the verdict names the first", () => {
  const answer = '{"a": [1,], // note\n "b": 2,}';
  const { notes, verdict } = report({}, answer);
  assert.deepEqual(
    notes.map(({ kind, span }) => [kind, selected(answer, span)]),
    [
      ["syntax", ","],
      ["syntax", "// note"],
      ["syntax", ","],
    ],
  );
  assert.equal(verdict.message, "not JSON at line 1, column 9: JSON does not allow trailing commas.");
});

const BROKEN = [
  ['{"a": 1;\n "b": {"n": 0}}', 1, 8, 'Expected a comma or "}", but found ";".'],
  ['{"a" 1}', 1, 6, 'Expected a colon after the key, but found "1".'],
  ['{"a": NaN}', 1, 7, "JSON has no NaN."],
  ["[01]", 1, 2, 'A JSON number has no leading zero, and needs digits after "-", "." and "e".'],
  ["Hello there", 1, 1, 'Expected a JSON value, but found "Hello".'],
  [" ", 1, 2, "The text is empty."],
];

for (const [answer, line, column, cause] of BROKEN) {
  test(`broken JSON gets its place and cause: ${cause}`, () => {
    const { status, notes, violations } = report(SCHEMA, answer);
    assert.deepEqual([status, violations], ["not-json", []]);
    assert.deepEqual(
      notes.map(({ span, message }) => [span.line, span.column, message]),
      [[line, column, cause]],
    );
  });
}

test("wherever a valid answer is cut, it is named as cut off and has no violation", () => {
  const whole = '{"list": ["red", 100, "r\\u0065d"], "n": 0.5e1, "last": [true, null]}';
  assert.equal(report(SCHEMA, whole).status, "valid");
  for (let length = 1; length < whole.length; length++) {
    for (const pasted of [whole.slice(0, length), `Here:\n\`\`\`json\n${whole.slice(0, length)}`]) {
      const result = report(SCHEMA, pasted);
      assert.deepEqual(
        [result.status, faults(result), noteKinds(result).includes("cut-off")],
        ["not-json", [], true],
        pasted,
      );
    }
  }
});

test("a file that was cut off inside a string is refused for that, not for its last line end", () => {
  assert.match(report(SCHEMA, '{"n": "a\n').verdict.message, /ends before the JSON does/);
});

test("what is wrong before the cut is listed", () => {
  assert.deepEqual(faults(report(SCHEMA, '{"n": 0, "list": ["blue", "re')), [
    "$.n minimum",
    "$.list[0] enum",
  ]);
});

test("a stop reason names a cut or a refusal, and whole JSON is then not called valid", () => {
  const cutCall = { ...RESPONSES["Anthropic call"]("", { n: 1 }), stop_reason: "max_tokens" };
  const incomplete = {
    ...RESPONSES["OpenAI Responses"]('{"n"'),
    status: "incomplete",
    incomplete_details: { reason: "content_filter" },
  };
  const endings = [
    [cutCall, "undecided", "cut-off"],
    [chat({ content: '{"n": 1, "last": 1}' }, "length"), "undecided", "cut-off"],
    [chat({ content: "" }, "length"), "not-json", "cut-off"],
    [STREAMS.Chat('{"n": 1, "la'), "not-json", "cut-off"],
    [text(chat({ content: '{"n": 1, "last": 1}' })).slice(0, 100), "not-json", "cut-off"],
    ["<think>Let me see", "not-json", "cut-off"],
    [chat({ refusal: "No." }), "not-json", "refusal"],
    [incomplete, "not-json", "refusal"],
    [{ candidates: [{ finishReason: "SAFETY" }] }, "not-json", "refusal"],
    [{ promptFeedback: { blockReason: "OTHER" } }, "not-json", "refusal"],
    ["I’m sorry, but I can’t help with that.", "not-json", "refusal"],
    [{ custom_id: "1", response: null, error: { message: "Expired." } }, "not-json", "failed"],
  ];
  for (const [answer, status, kind] of endings) {
    const result = report(SCHEMA, answer);
    assert.deepEqual(
      [result.status, faults(result), noteKinds(result).includes(kind)],
      [status, [], true],
      text(answer),
    );
  }
});

test("a scalar in a fence is found", () => {
  assert.deepEqual(faults(report({ maximum: 1 }, "```json\n42\n```")), ["$ maximum"]);
});
