import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BACKTRACKING, BAD_ORDER, call, GOOD_ORDER, jsonLines, ORDER, RUNAWAY, response } from "./samples.js";

const batchLine = (message, reason) => ({ custom_id: "1", response: { body: response(message, reason) } });
const RUN = jsonLines(
  GOOD_ORDER,
  BAD_ORDER,
  "",
  { id: "😀", lines: [{ qty: -5 }] },
  batchLine({ content: JSON.stringify(GOOD_ORDER) }),
  batchLine({ content: '{"id": "A' }, "length"),
  batchLine({ content: null, refusal: "No." }),
  "Sorry.",
);

async function run(tab, schema, contents) {
  await tab.paste("Schema", schema);
  await tab.dropOn("Answer", "run.jsonl", contents);
  return tab.waitFor("#batch-state", "Checked");
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("gives a file's pass rates, and groups its failures", async (tab) => {
    assert.equal(await run(tab, ORDER, RUN), "Checked 7 answers, read as JSON Lines.");
    assert.equal(await tab.text("#batch-outcome"), "Failed");
    assert.deepEqual(await tab.texts(".rates > p"), [
      "28.6% pass 2 of 7",
      "28.6% match the schema 2 of 7",
      "28.6% accepted by Ajv 2 of 7",
    ]);
    assert.deepEqual(await tab.texts(".group > summary"), [
      "$.lines[*].qty minimum 2",
      "$.id type 1",
      "Cut off 1",
      "Refused by the model 1",
      "Not JSON 1",
    ]);
  });

  it("opens a bar's rows, and a row in the editor, without losing the text that was there", async (tab) => {
    await tab.paste("Answer", '"mine"');
    await run(tab, ORDER, [...Buffer.from(`\ufeff${RUN.replaceAll("\n", "\r\n")}`, "utf16le")]);
    await tab.click("$.lines[*].qty");
    await tab.click("Line 4");
    await tab.click("Show in JSON");
    assert.deepEqual(await tab.selection(), ["Answer", "-5"]);
    await tab.click("Back to the batch");
    await tab.click("Line 2");
    await tab.waitFor('[role="status"]', "2 violations");
    await tab.click("Bring it back");
    assert.equal(await tab.contents("Answer"), '"mine"');
  });

  it("finds a row far into a large file", async (tab) => {
    const file = { repeat: jsonLines({ id: "é😀" }), times: 200_000, end: '{"id": 42}' };
    assert.match(await run(tab, ORDER, file), /^Checked 200,001 answers/);
    assert.match(await tab.text(".rates"), /^99\.9%/);
    await tab.click("$.id");
    await tab.click("Line 200,001");
    await tab.waitFor("#notice", "in the editor");
    assert.equal(await tab.contents("Answer"), '{"id": 42}');
  });

  it("counts a line that is not UTF-8 as not JSON", async (tab) => {
    await run(tab, ORDER, [...Buffer.from(jsonLines({ id: "\xe9" }, GOOD_ORDER), "latin1")]);
    assert.deepEqual(await tab.texts(".group > summary"), ["Not JSON 1"]);
  });

  it.once("runs again when the schema changes", async (tab) => {
    await run(tab, ORDER, jsonLines(GOOD_ORDER, BAD_ORDER));
    await tab.paste("Schema", { type: "object" });
    assert.match(await tab.waitFor("#batch-chart", "100%"), /2 of 2/);
  });

  it.once("keeps pasted values as one answer until asked, however they are laid out", async (tab) => {
    const values = [GOOD_ORDER, BAD_ORDER, GOOD_ORDER];
    const responses = values.map((value) => response({ content: JSON.stringify(value) }));
    const pretty = (all) => all.map((value) => JSON.stringify(value, null, 2)).join("\n");
    const sideBySide = values.map((value) => JSON.stringify(value)).join(" ");
    for (const text of [
      jsonLines(...values),
      pretty(values),
      sideBySide,
      JSON.stringify(values, null, 2),
      jsonLines(...responses),
      pretty(responses),
    ]) {
      assert.match(await tab.check(ORDER, text), /behavior_output_invalid/);
      await tab.click("Check as batch");
      assert.match(await tab.waitFor("#batch-chart", "match"), /2 of 3.*2 of 3/, text);
      await tab.click("Close batch");
    }
    await tab.check(ORDER, pretty(Array(1200).fill(GOOD_ORDER)));
    await tab.click("Check as batch");
    assert.match(await tab.waitFor("#batch-chart", "match"), /1,200 of 1,200/);
  });

  it.once("takes the figures away when the pasted text is edited, and runs again on request", async (tab) => {
    await tab.check(ORDER, jsonLines(GOOD_ORDER, BAD_ORDER));
    await tab.click("Check as batch");
    await tab.waitFor("#batch-chart", "1 of 2");
    await tab.paste("Answer", jsonLines(GOOD_ORDER, GOOD_ORDER, BAD_ORDER));
    await tab.waitFor("#batch-state", "has changed");
    assert.equal(await tab.text("#batch-chart"), "");
    await tab.click("Run again");
    await tab.waitFor("#batch-chart", "2 of 3");
  });

  it("gives a table no rate until its column is picked, and opens a row at that column", async (tab) => {
    const row = (id, order) => `${id};"${JSON.stringify(order).replaceAll('"', '""')}"\r\n`;
    await tab.paste("Schema", ORDER);
    await tab.dropOn("Answer", "run.csv", `id;output\r\n${row("q1", GOOD_ORDER)}${row("q2", BAD_ORDER)}`);
    await tab.waitFor("#batch-state", "no rate yet");
    assert.deepEqual(await tab.texts("#batch-fields > :first-child option"), [
      "$.output",
      "$.id",
      "the whole record",
    ]);
    assert.deepEqual(
      [await tab.text(".batch-sample"), await tab.text("#batch-chart")],
      [JSON.stringify(GOOD_ORDER), ""],
    );
    await tab.click("Check this field");
    await tab.waitFor("#batch-chart", "1 of 2");
    await tab.click("$.id");
    await tab.click("Record 2 (line 3, q2)");
    await tab.waitFor('[role="status"]', "2 violations");
    assert.match(await tab.text("#field-choice"), /^Checking only \$\.output/);
  });

  it("exports every failing record, past the rows that a bar keeps", async (tab) => {
    await run(tab, ORDER, { repeat: jsonLines({ id: 7 }), times: 1500 });
    await tab.click("Export failures");
    const rows = (await tab.saved()).text.trimEnd().split("\r\n");
    assert.equal(rows.length, 1501);
    assert.match(rows.at(-1), /^"run\.jsonl","1500","1500","7","violation","\$\.id","Expected a string/);
  });

  it.once("compares two runs, and calls only a change beyond chance a win", async (tab) => {
    const runOf = (good, bad) =>
      jsonLines(...Array(good).fill(GOOD_ORDER), ...Array(bad).fill(BAD_ORDER), "No.");
    await tab.paste("Schema", ORDER);
    await tab.dropAll("#answer-pane", { "old.jsonl": runOf(59, 40), "new.jsonl": runOf(94, 5) });
    assert.match(await tab.waitFor(".batch-notice", "better"), /^B is better: \+35\.0 points/);
    assert.match(await tab.text(".rates"), /59% pass in A: old\.jsonl.*95% interval 49\.2 to 68\.1%.*94%/);
    assert.deepEqual(await tab.texts(".group-change"), [
      "−35.0, better",
      "−35.0, better",
      "0.0, within chance",
    ]);
    await tab.click("Export CSV");
    assert.match((await tab.saved()).text, /"Passed","59","100","94","100","0\.35"/);
  });

  const cases = (failing, field, more) =>
    Array.from({ length: 20 }, (_, index) => ({
      question_id: `q${index}`,
      [field]: JSON.stringify(index < failing ? BAD_ORDER : GOOD_ORDER),
      ...more,
    }));

  it.once("compares two arrays case by case, each at its own field", async (tab) => {
    await tab.paste("Schema", ORDER);
    const [a, b] = [cases(1, "output"), cases(9, "completion")].map((run) => JSON.stringify(run));
    await tab.dropAll("#answer-pane", { "a.json": a, "b.json": b });
    await tab.click("Neither: compare two runs");
    for (const name of ["a.json", "b.json"]) {
      await tab.waitFor("#batch-state", `${name}: The records seem`);
      await tab.click("Check this field");
    }
    assert.match(await tab.waitFor(".batch-notice", "worse"), /8 broke, 0 mended/);
    await tab.click("Cases that broke");
    await tab.click("q1");
    await tab.waitFor('[role="status"]', "2 violations");
    assert.match(await tab.text("#field-choice"), /^Checking only \$\.completion/);
  });

  it.once("splits one log into runs", async (tab) => {
    await tab.paste("Schema", ORDER);
    const log = jsonLines(...cases(9, "output", { model: "old" }), ...cases(1, "output", { model: "new" }));
    await tab.dropOn("Answer", "run.jsonl", log);
    await tab.waitFor("#batch-state", "no rate yet");
    await tab.click("Check this field");
    await tab.waitFor("#batch-chart", "30 of 40");
    await tab.select("#batch-by", "$.model");
    await tab.waitFor(".batch-notice", "better");
    assert.match(await tab.text(".rates"), /55% pass in A: old.*95% pass in B: new/);
    assert.equal(await tab.text("#batch-outcome"), "Passed: B is no worse");
    await tab.click("Export Markdown");
    assert.match((await tab.saved()).text, /### Mended: 8 cases/);
  });

  it.once("says why there is no rate under a schema that cannot be used", async (tab) => {
    await tab.paste("Schema", { type: "int" });
    await tab.dropOn("Answer", "run.jsonl", RUN);
    assert.match(await tab.waitFor("#batch-state", "No record could be checked"), /"int"/);
    assert.equal(await tab.text("#batch-chart"), "");
  });

  it.once("offers no batch for the calls of one response", async (tab) => {
    await tab.check(ORDER, response({ tool_calls: [call("a", GOOD_ORDER), call("b", BAD_ORDER)] }));
    assert.equal((await tab.texts(".parts > button")).length, 2);
    assert.deepEqual(await tab.texts(".offer"), []);
  });

  it("exports JSON, and CSV that holds no formula", async (tab) => {
    await run(tab, { additionalProperties: false }, jsonLines({ "a;=1+1": 0 }, {}));
    await tab.click("Export JSON");
    const { total, valid, groups } = JSON.parse((await tab.saved()).text);
    assert.deepEqual([total, valid, groups[0].lines], [2, 1, [1]]);
    await tab.click("Export CSV");
    const { text } = await tab.saved();
    assert.match(text, /^"count","kind".*\r\n"1","violation",.*a;'=1\+1/);
    assert.doesNotMatch(text, /(^|[,;\t])"?[=+\-@]/m);
  });

  it("shows progress, and stops on request", async (tab) => {
    await tab.check(BACKTRACKING, '"a"');
    await tab.dropOn("Answer", "run.jsonl", jsonLines('"a"', RUNAWAY, RUNAWAY, RUNAWAY));
    // The page does not settle until this batch is stopped.
    await tab.until(() => document.getElementById("batch-chart").textContent.includes("1 of 1"));
    assert.ok(await (await tab.page.$("#batch-progress")).isVisible());
    await tab.page.click("#batch-stop");
    assert.equal(await tab.waitFor("#batch-state", "Stopped"), "Stopped after 1 answer.");
    assert.match(await tab.text(".batch-notice"), /Stopped before the end of run\.jsonl/);
    for (const [name, mark] of [
      ["Export JSON", /"complete": false/],
      ["Export CSV", /"incomplete"/],
      ["Export failures", /"incomplete"/],
    ]) {
      await tab.click(name);
      assert.match((await tab.saved()).text, mark);
    }
  });

  it("counts a line that runs into the deadline, and goes on", async (tab) => {
    await tab.paste("Answer", '"a"');
    await tab.hurry();
    assert.match(await run(tab, BACKTRACKING, jsonLines('"a"', RUNAWAY, '"aa"')), /^Checked 3 answers/);
    assert.deepEqual(await tab.texts(".group > summary"), ["Stopped at the deadline 1"]);
  });
});
