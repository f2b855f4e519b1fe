import assert from "node:assert/strict";
import { after, test } from "node:test";
import { check, createChecker } from "../../dist/misfit.js";
import { range, selected, text } from "../support/helpers.js";
import { chat } from "../support/providers.js";

const RUNAWAY_SCHEMA = '{"properties": {"id": {"pattern": "^x$"}}, "pattern": "^(?=a)(a+)+$"}';
const RUNAWAY = `"${"a".repeat(60)}!"`;

const [patient, hasty] = [createChecker(), createChecker({ timeoutMs: 3000 })];
after(() => [patient, hasty].map((checker) => checker.close()));

test("the worker gives the same report as a direct call, for strings and bytes", async () => {
  const [schema, answer] = [
    '{"anyOf": [{"type": "null"}, {"items": {"format": "date", "type": "string"}}]}',
    '["é", 1,]',
  ];
  assert.deepEqual(await patient.check(schema, answer), check(schema, answer));
  assert.deepEqual(
    await patient.check(Buffer.from(schema), Buffer.from(answer), { maxErrors: 1 }),
    check(schema, answer),
  );
});

test("a runaway pattern is killed and named, and the check behind it still runs", async () => {
  const [stopped, next] = await Promise.all([
    hasty.check(RUNAWAY_SCHEMA, RUNAWAY),
    hasty.check(RUNAWAY_SCHEMA, '"aa"'),
  ]);
  assert.deepEqual([stopped.status, stopped.verdict.outcome, next.status], ["stopped", "none", "valid"]);
  assert.equal(selected(RUNAWAY_SCHEMA, stopped.notes[0].span), '"^(?=a)(a+)+$"');
});

test("stop ends the running and waiting calls, and the checker goes on", async () => {
  await patient.check("{}", "1");
  const [running, waiting] = [patient.check(RUNAWAY_SCHEMA, RUNAWAY), patient.repair("{}", "1")];
  patient.stop();
  await assert.rejects(waiting, { name: "Stopped" });
  assert.equal((await running).status, "stopped");
  assert.equal((await patient.check("{}", "1")).status, "valid");
});

test("a caller's mistakes are rejected", async () => {
  await assert.rejects(patient.check("{}", "1", { maxErrors: -1 }), /Bad options/);
  await assert.rejects(patient.check("{}", {}), TypeError);
  assert.throws(() => createChecker({ timeoutMs: 0 }), TypeError);
});

const outline = ({ groups }) => groups.map(({ label, count, lines }) => [label, count, lines.slice(0, 3)]);

test("a batch groups its failures, whatever the size of its pieces", async () => {
  const schema = text({
    properties: { lines: { items: { properties: { "q[1]": { multipleOf: 0.01, minimum: 1 } } } } },
  });
  const lines = (...quantities) =>
    text({ lines: quantities.map((quantity) => ({ "q[1]": quantity, by: "😀" })) });
  const file = [
    lines(1),
    lines(0, 0),
    "",
    text(chat({ content: lines(1, 0) })),
    '{"lines": [',
    "nope",
    text(chat({ refusal: "No." })),
    lines(4.35),
  ].join("\r\n");
  const utf16 = Buffer.from(`\ufeff${file}`, "utf16le");
  for (const pieces of [
    [file],
    file.split(""),
    [...Buffer.from(`\ufeff${file}`)].map((byte) => Uint8Array.of(byte)),
    [utf16.subarray(0, 1), utf16.subarray(1)],
  ]) {
    const { groups, total, valid, accepted, refused, complete } = await patient.batch(schema, pieces);
    assert.deepEqual([total, valid, accepted, refused, complete], [7, 2, 1, 6, true]);
    assert.deepEqual(outline({ groups }), [
      ['$.lines[*]["q[1]"] minimum', 2, [2, 4]],
      ["Cut off", 1, [5]],
      ["Not JSON", 1, [6]],
      ["Refused by the model", 1, [7]],
      ["Valid, but not accepted by Ajv", 1, [8]],
    ]);
  }
});

test("a batch counts a line that is not UTF-8 or runs into the deadline, and goes on", async () => {
  const summary = await hasty.batch(RUNAWAY_SCHEMA, [Buffer.from(`"a"\n${RUNAWAY}\n"é"\n"a"`, "latin1")]);
  assert.deepEqual(
    [summary.total, summary.valid, outline(summary)],
    [
      4,
      2,
      [
        ["Stopped at the deadline", 1, [2]],
        ["Not JSON", 1, [3]],
      ],
    ],
  );
});

test("a long batch keeps its line numbers, and a bounded number of groups and lines", async () => {
  const file = range(40_000, (line) => (line < 39_999 ? `{"key${line % 1500}": 0, "same": 0}` : "nope")).join(
    "\n",
  );
  const { groups } = await patient.batch('{"additionalProperties": false}', [file]);
  const group = (label) => groups.find((found) => found.label === label);
  assert.deepEqual([groups.length, group("Not JSON").lines], [1002, [40_000]]);
  assert.deepEqual(
    [groups[0].label, groups[0].count, groups[0].lines.length],
    ["$.same additionalProperties", 39_999, 1000],
  );
  assert.ok(group("Other violations").count > 10_000);
});

test("a batch that is stopped gives what it has", async () => {
  const summary = await patient.batch(
    "{}",
    range(20, () => "1\n".repeat(200_000)),
    { onProgress: () => patient.stop() },
  );
  assert.ok(!summary.complete && summary.total > 0 && summary.total < 4_000_000);
});
