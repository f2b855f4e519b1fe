import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support/source.js";

const { withoutIdleEscalations, changedCalls } = await importSource("hosts/dsh/compat.ts");
const { renderEscapes } = await importSource("hosts/dsh/client/escapes.ts");

const offered = { enum: ["workspace-write", "danger-full-access", "network"] };
const TOOLS = [
  { name: "bash", parameters: { properties: { sandbox_permissions: offered, justification: {} } } },
  { name: "refund", parameters: { properties: { justification: {} } } },
  { name: "read", parameters: { properties: {} } },
];
const blockEnd = (id, name, text) => ({
  type: "block-end",
  block: { type: "tool-call", id, name, arguments: text },
});

async function rewritten(text, name = "bash", mode = "workspace-write") {
  const { value } = await withoutIdleEscalations([blockEnd("1", name, text)], TOOLS, () => mode).next();
  return value.block.arguments;
}

const BOTH = ["sandbox_permissions", "justification"];
const CALLS = [
  ["both blank", "bash", "workspace-write", "", "", []],
  ["both null", "bash", "workspace-write", null, null, []],
  ["a blank reason", "bash", "workspace-write", "danger-full-access", " \n", []],
  ["no reason", "bash", "workspace-write", "danger-full-access", undefined, []],
  ["no mode", "bash", "workspace-write", undefined, "why", []],
  ["the same mode", "bash", "workspace-write", "workspace-write", "why", []],
  ["a narrower mode", "bash", "danger-full-access", "workspace-write", "why", []],
  ["no such mode", "bash", "workspace-write", "use_default", "why", []],
  ["a wider mode", "bash", "workspace-write", "danger-full-access", "why", BOTH],
  ["wider than read-only", "bash", "read-only", "workspace-write", "why", BOTH],
  ["a new mode that the tool offers", "bash", "workspace-write", "network", "why", BOTH],
  ["a tool that takes neither", "read", "workspace-write", undefined, "why", []],
  ["the tool's own reason", "refund", "workspace-write", undefined, "why", ["justification"]],
  ["the tool's own reason, blank", "refund", "workspace-write", undefined, "", ["justification"]],
  ["the tool's own reason beside a mode", "refund", "read-only", "workspace-write", "why", ["justification"]],
];

for (const [name, tool, mode, sandbox_permissions, justification, kept] of CALLS) {
  test(`${name}: keeps ${kept.join(" and ") || "neither"}`, async () => {
    const text = await rewritten(JSON.stringify({ sandbox_permissions, justification }), tool, mode);
    assert.deepEqual(Object.keys(JSON.parse(text)), kept);
  });
}

const TEXTS = [
  ['{"n":9007199254740993,"justification":"","x":1.0e0}', '{"n":9007199254740993,"x":1.0e0}'],
  ['{\n  "justification": "",\n  "s": "\\u00e9\\/"\n}', '{\n  "s": "\\u00e9\\/"\n}'],
  ['{ "a" : -0 , "sandbox_permissions": null, "justification": null }', '{ "a" : -0 }'],
  ['{"justification":"a","a":1,"justific\\u0061tion":"b","a":2}', '{"a":1,"a":2}'],
  ['{"inner":{"justification":""},"justification":""}', '{"inner":{"justification":""}}'],
  ['{"command":"echo \\"justification\\": 1"}'],
  ['{"justification":"", "cut": "of'],
  ['["justification"]'],
  ["null"],
  [""],
];

for (const [before, after = before] of TEXTS) {
  test(`all other text is kept: ${JSON.stringify(before)}`, async () =>
    assert.equal(await rewritten(before), after));
}

test("a session's log shows which calls were changed", () => {
  const call = (id, streamed, kept) => [
    ...[...streamed].map((argumentsDelta) => ({ type: "tool-call-delta", id, argumentsDelta })),
    blockEnd(id, "bash", kept),
  ];
  const chunks = [
    ...call("changed", '{"justification":""}', "{}"),
    ...call("kept", '{"justification":"why"}', '{"justification":"why"}'),
    ...call("respaced", '{"justification": "why"}', '{"justification":"why"}'),
  ];
  assert.deepEqual(changedCalls(chunks.map((chunk) => ({ type: "assistant/chunk", data: { chunk } }))), [
    "changed",
  ]);
});

test("escapes are shown as characters, once, and only in JSON", () => {
  assert.equal(
    renderEscapes(String.raw`["a\nb\t\"\u00e9\ud83d\ude00", "C:\\new"]`),
    '["a\nb\t"é😀", "C:\\new"]',
  );
  for (const text of [String.raw`C:\new`, String.raw`"\u001b \u202e \ud83d \r"`])
    assert.equal(renderEscapes(text), text);
});
