// Logs that cross the worker in several blocks, the callbacks, and comparisons. tests/cases/batches.toml has the rest.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { compare, createChecker, failuresCsv, printBatch } from "../../dist/misfit.js";
import { range, text } from "../support/helpers.js";

const checker = createChecker();
after(() => checker.close());

const LENIENT = text({ type: "object", properties: { id: { type: "string" }, qty: { minimum: 1 } } });
const STRICT = text({ ...JSON.parse(LENIENT), required: ["qty"], additionalProperties: false });
/** Every fifth fails. The strings have all that could mislead a splitter. */
const answers = (count) => range(count, (index) => ({ id: `é "]},{[\\;\t\n${index}`, qty: index % 5 }));
const records = (count) =>
  answers(count).map((answer, index) => ({ id: `q${index}`, prompt: "Count {qty}.", output: text(answer) }));
const lines = (values) => values.map((value) => JSON.stringify(value)).join("\n");
const indented = (value) => JSON.stringify(value, null, 2);
const table = (rows, delimiter, end = "\n") =>
  [Object.keys(rows[0]), ...rows.map(Object.values)]
    .map(
      (cells) =>
        cells.map((cell) => (/^\w*$/.test(cell) ? cell : `"${cell.replaceAll('"', '""')}"`)).join(delimiter) +
        end,
    )
    .join("");
const counts = ({ groups }) => Object.fromEntries(groups.map(({ label, count }) => [label, count]));

const LAYOUTS = {
  "JSON Lines": ["lines", lines],
  "an indented array": ["array", indented],
  "an array on one line": ["array", text],
  "indented values": ["values", (values) => values.map(indented).join("\r\n")],
  "JSON Lines in a fence": ["lines", (values) => `\`\`\`jsonl\n${lines(values)}\n\`\`\`\n`],
  "an array below a comment": ["array", (values) => `// Run 7\n${indented(values)}`],
  "values side by side": ["values", (values) => values.map(text).join("")],
  "an array's items without its brackets": ["values", (values) => values.map(text).join(",\n")],
};
const TABLES = {
  CSV: (rows) => table(rows, ","),
  "CSV with semicolons, as Excel saves it": (rows) =>
    `\ufeffsep=;\r\nRun 7;;\r\n;;\r\n${table(rows, ";", "\r\n")};;\r\n`,
  TSV: (rows) => table(rows, "\t"),
  "CSV with pandas' index": (rows) =>
    table(
      rows.map((row, index) => ({ "": `${index}`, ...row })),
      ",",
    ),
  "CSV of one column": (rows) =>
    table(
      rows.map(({ output }) => ({ output })),
      ",",
    ),
  "CSV with indented answers": (rows) =>
    table(
      rows.map((row) => ({ ...row, output: indented(JSON.parse(row.output)) })),
      ",",
    ),
};

// Enough records for several blocks, so that some are split between two.
const MANY = 10_000;

for (const [name, [kind, write]] of Object.entries(LAYOUTS)) {
  test(`answers in ${name} get their true rate`, async () => {
    const { total, valid, at, layout } = await checker.batch(STRICT, [write(answers(MANY))]);
    assert.deepEqual([total, valid, at, layout.kind], [MANY, 0.8 * MANY, undefined, kind]);
  });
}

for (const [name, write] of [
  ...Object.entries(LAYOUTS).map(([name, [, write]]) => [name, write]),
  ...Object.entries(TABLES),
]) {
  test(`records in ${name} have no rate until their field is chosen`, async () => {
    const log = [write(records(MANY))];
    for (const schema of [LENIENT, STRICT]) {
      const offer = await checker.batch(schema, log);
      assert.deepEqual(
        [offer.valid, offer.accepted, offer.at, offer.fields[0].path],
        [0, 0, "$.output", "$.output"],
      );
      assert.match(offer.fields[0].sample, /"qty": ?0/);
    }
    const { total, valid, groups, layout } = await checker.batch(STRICT, log, { at: "$.output" });
    assert.deepEqual([total, valid, groups.length], [MANY, 0.8 * MANY, 1]);
    const row = groups[0].rows.at(-1);
    assert.deepEqual([row.number, row.id ?? "q4995"], [4996, "q4995"]);
    assert.deepEqual(
      JSON.parse(JSON.parse(await checker.record(log, row, layout)).output),
      answers(4996).at(-1),
    );
  });
}

test("every failing record is handed out, though a group's list is cut and says so", async () => {
  const failures = [];
  const onFailures = (found) => void failures.push(...found);
  const { groups } = await checker.batch(STRICT, [lines(records(MANY))], { at: "$.output", onFailures });
  const { line, id, cause, path, message } = failures.at(-1);
  assert.deepEqual([groups[0].count, groups[0].lines.length, groups[0].truncated], [2000, 1000, true]);
  assert.deepEqual(
    [failures.length, line, id, cause, path, message],
    [2000, 9996, "q9995", "violation", "$.qty", "Expected at least 1, but found 0."],
  );
});

test("a comparison calls a change better or worse only beyond chance", async () => {
  const run = (total, low, broken) =>
    checker.batch(STRICT, [
      range(total, (index) =>
        index < low ? '{"qty": 0}' : index < low + broken ? "No." : '{"qty": 1}',
      ).join("\n"),
    ]);
  const { passed, groups } = await checker.compare(await run(1000, 200, 10), await run(500, 25, 7));
  assert.deepEqual(
    [passed, ...groups].map(({ label, trend }) => `${label} ${trend}`),
    ["Passed better", "$.qty minimum better", "Not JSON within-chance"],
  );
  // 56 of 70 against 48 of 80 is the first example in Newcombe's paper of 1998, which gives 0.0524 to 0.3339.
  const { interval } = (await checker.compare(await run(80, 32, 0), await run(70, 14, 0))).passed;
  assert.deepEqual(
    interval.map((end) => end.toFixed(4)),
    ["0.0524", "0.3339"],
  );
});

test("a log's outcome is that of its worst record, unless a bar is set or it has no rate", async () => {
  const [good, bad, unseen] = ['{"qty": 1}', '{"qty": 0}', '{"detail": "Busy"}'];
  const LOGS = [
    [[good, good], "passed", "passed"],
    [[good, bad], "failed", "passed"],
    [[good, unseen], "unchecked", "passed"],
    [[good, unseen, bad], "failed", "failed"],
    [[], "unchecked", "unchecked"],
    [records(3).map(text), "unchecked", "unchecked"],
  ];
  for (const [log, outcome, withBar] of LOGS) {
    const summary = await checker.batch(LENIENT, [log.join("\n")]);
    const printed = printBatch([{ file: "log", summary }], { minPass: 50 });
    assert.deepEqual([summary.outcome, printed.outcome], [outcome, withBar], log.join());
  }
});

test("progress starts early, ends with every record, and is never a pass", async () => {
  const seen = [];
  const summary = await checker.batch("true", ["1\n".repeat(140_000)], {
    onProgress: (soFar) => seen.push(soFar),
  });
  assert.ok(seen[0].total < 140_000 && seen.every(({ outcome }) => outcome === "unchecked"));
  assert.deepEqual([seen.at(-1).total, summary.outcome], [140_000, "passed"]);
});

test("the CSV of failures has a row for each, and nothing that a spreadsheet would run", async () => {
  let csv = failuresCsv("header");
  await checker.batch(STRICT, ['{"id": "=1+1", "qty": 0}'], {
    onFailures: (found) => {
      csv += failuresCsv({ rows: ["-log", found] });
    },
  });
  assert.deepEqual(csv.split("\r\n"), [
    '\ufeff"file","line","record","id","cause","path","message"',
    `"'-log","1","1","'=1+1","violation","$.qty","Expected at least 1, but found 0."`,
    "",
  ]);
});

test("with the option gate, that library decides what passes, and each other record has a bar", async () => {
  const run = async (rule, values) => {
    const failures = [];
    const summary = await checker.batch(text({ type: "object", properties: { a: rule } }), [lines(values)], {
      gate: "pydantic",
      onFailures: (found) => void failures.push(...found.map(({ message }) => message)),
    });
    return { ...summary, bars: Object.keys(counts(summary)), failures };
  };
  const lenient = await run({ type: "integer" }, [{ a: "1" }]);
  assert.deepEqual([lenient.outcome, lenient.valid, lenient.failures], ["passed", 0, []]);
  const strict = await run({ type: "string", format: "date" }, [{ a: "2025-03-01" }, { a: "soon" }]);
  assert.deepEqual(
    [strict.outcome, strict.passed, strict.bars, strict.failures.length],
    ["failed", 1, ["Pydantic would refuse it, though it is valid"], 1],
  );
  const unknown = await run({ not: { const: 2 } }, [{ a: 1 }]);
  assert.deepEqual(
    [unknown.outcome, unknown.bars],
    ["unchecked", ["Pydantic might refuse it: there is no estimate"]],
  );
});

test("a stop counts what had arrived from a source that has gone silent", async () => {
  async function* slow() {
    yield '{"qty": 1}\n{"qty": 0}\n{"qty": 1}\n{"qt';
    checker.stop();
    await new Promise(() => {});
  }
  const { total, passed, complete } = await checker.batch(STRICT, slow());
  assert.deepEqual([total, passed, complete], [3, 2, false]);
});

test("a list inside a document streams, in pieces of any size, whatever the length of its records", async () => {
  const long = records(30).map((record, index) => ({ prompt: "x".repeat(index % 7 ? 10 : 300_000), record }));
  const log = text({ run: { results: long }, config: {} });
  const cut = (size) => range(Math.ceil(log.length / size), (at) => log.slice(at * size, (at + 1) * size));
  const { at } = await checker.batch(STRICT, cut(70_001));
  const whole = await checker.batch(STRICT, [log], { at });
  assert.deepEqual([at, whole.total, whole.valid], ["$.run.results[*].record.output", 30, 24]);
  assert.deepEqual(await checker.batch(STRICT, cut(9973), { at }), whole);
});

test("a long log whose size is known is shared among workers, and summed up like one whose size is not", async () => {
  const many = records(5000).map((record) => ({ ...record, prompt: "Count them. ".repeat(80) }));
  many[2500].prompt = "Count them. ".repeat(50_000);
  for (const log of [lines(many), indented(many), TABLES.CSV(many)]) {
    assert.ok(log.length > 4 * 1024 * 1024);
    const summaryOf = (pieces) => checker.batch(STRICT, pieces, { at: "$.output" });
    const shared = await summaryOf(log);
    assert.deepEqual([shared.total, shared.passed, compare(shared, shared).pairs.count], [5000, 4000, 5000]);
    assert.deepEqual(shared, await summaryOf([log]));
  }
});
