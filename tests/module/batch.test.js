// Logs as people keep them, their true pass rates, and what changed between two runs.
import assert from "node:assert/strict";
import { after, test } from "node:test";
import { createChecker, failuresCsv, printBatch } from "../../dist/misfit.js";
import { range, text } from "../support/helpers.js";
import { chat, chatTool } from "../support/providers.js";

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

test("a field is offered where every output is prose, and where the schema names no key", async () => {
  const prose = range(5, (id) => ({ id: `${id}`, prompt: "Count.", completion: "No." }));
  assert.equal((await checker.batch(LENIENT, [lines(prose)])).at, "$.completion");
  assert.equal((await checker.batch(LENIENT, ['{"id": "a", "output": "No."}'])).at, "$.output");
  assert.equal((await checker.batch('{"type": "object"}', [lines(records(5))])).at, "$.output");
  assert.equal((await checker.batch(LENIENT, [lines(answers(5).map(text))])).at, "$");
});

test("one wrapped answer among good ones is a failure, and no reason to offer a field", async () => {
  const { at, total, valid } = await checker.batch(STRICT, [
    lines([{ qty: 1 }, { result: { qty: 1 } }, { qty: 2 }]),
  ]);
  assert.deepEqual([at, total, valid], [undefined, 3, 2]);
});

test("an array is one answer where the schema wants just that array", async () => {
  const list = text({ type: "array", items: JSON.parse(STRICT) });
  const totalOf = async (value) => (await checker.batch(list, [indented(value)])).total;
  assert.deepEqual([await totalOf(answers(3)), await totalOf([answers(3), answers(3)])], [1, 2]);
  const log = text(range(2, (id) => ({ id: `${id}`, output: text(answers(2)) })));
  assert.equal((await checker.batch(list, [log])).at, "$.output");
});

test("a broken record does not swallow the next, and a file that breaks off is not whole", async () => {
  const [first, second, third] = [1, 2, 3].map((qty) => indented({ qty, id: "a" }));
  const array = indented([{ qty: 1 }, { qty: 2 }]);
  const logs = [
    [[first, second.slice(0, -6), third].join("\n"), 3, 2],
    [array.slice(0, -1), 3, 2],
    [array.slice(0, -8), 2, 1],
  ];
  for (const [log, total, valid] of logs) {
    const summary = await checker.batch(STRICT, [log]);
    assert.deepEqual([summary.total, summary.valid, counts(summary)], [total, valid, { "Cut off": 1 }], log);
  }
});

test("a log that is laid out irregularly still has its true total", async () => {
  const [good, bad] = [text({ qty: 1 }), text({ qty: 0 })];
  const three = [{ qty: 1 }, { qty: 0 }, { qty: 2 }];
  const logs = [
    [`{"qty": 1,\n{"qty":\n{"id": [\n${good}`, 4, 1],
    [`[${good},\n${bad}]`, 2, 1],
    [`[${good}\n,${bad}\n,${good}]`, 3, 2],
    [[...range(6, () => good), indented({ qty: 1 })].join("\n"), 7, 7],
    [three.map(indented).join("\n---\n"), 3, 2],
    [three.map((value) => `\`\`\`json\n${indented(value)}\n\`\`\``).join("\n\n"), 3, 0],
    [three.map((value) => `Response: ${indented(chat({ content: text(value) }))}`).join("\n"), 3, 2],
    [`${indented({ qty: 1 })}}\n${indented({ qty: 1 })} Hope that helps`, 2, 0],
    [three.map((value) => `Run:\n${indented(chat({ content: text(value) }))}`).join("\n"), 3, 2],
    [three.map((value) => `Here it is:\n\`\`\`\n${indented(value)}\n\`\`\``).join("\n"), 3, 0],
    ['[\n{\n"qty": 1,\n"id": [\n{},\n{}\n]\n}\n]', 1, 0],
    [`[{'output': '${good}', 'p': '5" nail'}, {'output': '${good}', 'p': ''}]`, 2, 2, "output"],
    [`id,output\n1,"{""qty"": 1}"\n2,"{""qty"": 1}",{}\n3,"{""qty"": 1}"`, 3, 2, "output"],
    [`INFO {"n":1,"output":${good}}\nINFO {"n":2,"output":${bad}}`, 2, 1, "output"],
    [`output\n${good}\n${bad}\n${good}`, 3, 2, "output"],
    [`output\tid\n${good}\t1\n${bad}\t2`, 2, 1, "output"],
    [`output\n"{""qty"": 1}"\n""\n"{""qty"": 1}"`, 3, 2, "output"],
    [`{"score": NaN, "output": ${good}}\n{"score": 1, "output": NaN}`, 2, 1, "output"],
  ];
  for (const [log, total, valid, at] of logs) {
    const summary = await checker.batch(STRICT, [log], { at });
    assert.deepEqual([summary.total, summary.valid], [total, valid], log);
    if (at) assert.equal((await checker.batch(STRICT, [log])).at, "$.output", log);
  }
  const headless = await checker.batch(STRICT, ['1,Sorry\n2,"{""qty"": 1}"'], { at: "column2" });
  assert.deepEqual([headless.total, headless.valid], [2, 1]);
});

test("a record in which nothing was checked does not pass", async () => {
  const { total, valid, passed, failed } = await checker.batch(LENIENT, ['{"qty": 1}\n{"detail": "Busy"}']);
  assert.deepEqual([total, valid, passed, failed], [2, 1, 1, 0]);
  const { gates } = await checker.batch(LENIENT, ['{"detail": "Busy"}'], { gates: ["mcp"] });
  assert.equal(gates.mcp.accepted, 0);
});

test("failed requests, missing fields and each missing property have bars of their own", async () => {
  const log = lines([
    { custom_id: "a", response: { status_code: 200, body: chat({ content: "{}" }) } },
    { custom_id: "b", response: { status_code: 200, body: chat({ content: '{"x": 1}' }) } },
    { custom_id: "c", response: null, error: { message: "Expired." } },
    { custom_id: "d", result: { type: "canceled" } },
  ]);
  assert.deepEqual(counts(await checker.batch('{"required": ["x", "y"]}', [log])), {
    '$ required "y"': 2,
    '$ required "x"': 1,
    "Request failed": 2,
  });
  const summary = await checker.batch("{}", [lines([{ output: "1" }, { output: null }, {}])], {
    at: "output",
  });
  assert.deepEqual([summary.valid, summary.failed, counts(summary)], [1, 2, { "The field is missing": 2 }]);
});

test("without a usable schema or a chosen tool, the summary says why", async () => {
  const log = [`${lines(answers(3))}\nnope`];
  const tools = text([chatTool("a", {}), chatTool("b", {})]);
  assert.match((await checker.batch('{"type": "int"}', log)).problem, /"int"/);
  assert.match((await checker.batch("{", log)).problem, /schema/);
  assert.match((await checker.batch(tools, log)).problem, /Choose "a" or "b"/);
  assert.match(
    (await checker.batch(STRICT, [TABLES.CSV(records(3))], { at: "Output" })).problem,
    /\$\.Output is missing/,
  );
  const withError = await checker.batch(STRICT, ['{"out": 1}\n{"error": "Busy"}'], { at: "output" });
  assert.match(withError.problem, /\$\.output is missing/);
  assert.equal((await checker.batch(tools, log, { tool: "a" })).problem, undefined);
});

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

test("the failures that a repair would mend are counted", async () => {
  const log = ['{"qty": 1,}', '{"Qty": 2}', '{"qty": 0,}', '{"qty": 1', '{"qty": 1}'].join("\n");
  const { failed, repairable } = await checker.batch(STRICT, [log]);
  assert.deepEqual([failed, repairable], [4, 2]);
});

test("a gate's rate leaves out what did not arrive whole, and its refusals are failures", async () => {
  const schema = text({ properties: { on: { type: "string", format: "date" } } });
  const log = lines([{ on: "2025-03-01" }, { on: "March" }, chat({ content: "{}" }, "length")]);
  const summary = await checker.batch(schema, [log], { gates: ["mcp"] });
  assert.deepEqual(
    [summary.valid, summary.gates, Object.values(counts(summary))],
    [2, { mcp: { accepted: 1, unknown: 0 } }, [1, 1]],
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
