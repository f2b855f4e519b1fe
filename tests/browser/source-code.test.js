import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";

const LINE = `from pydantic import BaseModel, Field

class Line(BaseModel):
    qty: int = Field(ge=1)  # never none
`;
const TRIP = "from .places import Place\n\nclass Trip(BaseModel):\n    to: Place\n";

inBrowsers(["chromium", "firefox"], (it) => {
  it("goes from a pasted class to the rule in it", async (tab) => {
    assert.match(await tab.check(LINE, { qty: 0 }), /Pydantic would refuse it.*greater_than_equal.*Ajv's/s);
    assert.deepEqual(await tab.paths(), ["$.qty"]);
    await tab.click("Show the rule");
    assert.deepEqual(await tab.selection(), ["Schema", "ge=1"]);
  });

  it.once("selects a Zod method, for a violation and for a provider's finding", async (tab) => {
    await tab.check("z.strictObject({ qty: z.number().min(1) })", { qty: 0 });
    await tab.click("Show the rule");
    assert.deepEqual(await tab.selection(), ["Schema", ".min(1)"]);
    await tab.click("Providers");
    await tab.clickOn('#providers button[value="anthropic"]');
    await tab.click("Show in schema");
    assert.deepEqual(await tab.selection(), ["Schema", ".min(1)"]);
  });

  it.once("lets the library decide, until the user chooses Ajv", async (tab) => {
    await tab.check(LINE, { qty: "2" });
    assert.deepEqual(await tab.texts("#status .match.bad"), []);
    await tab.select("#gate", "none");
    assert.match(await tab.status(), /^Does not match/);
  });

  it.once("colours code, shows its JSON Schema, and hides what is for JSON", async (tab) => {
    const shown = () =>
      Promise.all(["#plain-schema-tab", "#schema-format", "#draft-option"].map((id) => tab.isVisible(id)));
    await tab.check(LINE, { qty: 1 });
    assert.deepEqual(await tab.texts("#schema-editor .token-keyword"), ["from", "import", "class"]);
    assert.deepEqual(await tab.texts("#schema-editor .token-comment"), ["# never none"]);
    assert.deepEqual(await shown(), [true, false, false]);
    await tab.click("JSON Schema");
    await tab.waitFor("#plain-schema-editor", "minimum");
    await tab.clickOn("#copy-plain-schema");
    assert.equal(JSON.parse(await tab.copied()).properties.qty.minimum, 1);
    await tab.check({ type: "object" }, {});
    assert.deepEqual(await shown(), [false, true, true]);
    assert.ok(await tab.isVisible("#findings"));
  });

  it.once("offers the definitions", async (tab) => {
    await tab.check(`${LINE}\nclass Note(BaseModel):\n    text: str\n`, { text: 1 });
    await tab.select("#tool", "Note");
    await tab.status();
    assert.deepEqual(await tab.paths(), ["$.text"]);
  });

  it.once("underlines a name from another file, and takes that file", async (tab) => {
    assert.match(await tab.check(TRIP, { to: { city: 1 } }), /^Fits, but/);
    assert.deepEqual(await tab.texts("#schema-editor .underline"), ["Place"]);
    await tab.click("Supply ");
    await tab.page.type("dialog[open] textarea", "class Place(BaseModel):\n    city: str");
    await tab.click("Use it");
    await tab.waitFor("#findings", "$.to.city");
    assert.deepEqual(await tab.texts("#schema-editor .underline"), []);
  });

  it.once("puts a pasted traceback above a missing file, and offers no validator for it", async (tab) => {
    const error =
      "1 validation error for Trip\nto\n  Field required [type=missing, input_value={...}, input_type=dict]";
    assert.match(await tab.check(TRIP, error), /^An error message/);
    const rows = await tab.texts("#findings .row");
    assert.match(rows[0], /error message/);
    assert.match(rows.at(-1), /places\.py/);
    assert.equal(await tab.isVisible("#gate-option"), false);
    assert.equal(await tab.isVisible("#answer-format"), false);
  });

  it.once("tells a batch's unchecked answers from its failures, under tabs with whole words", async (tab) => {
    await tab.paste("Schema", TRIP);
    await tab.dropOn("Answer", "run.jsonl", '{"to": 1}\n{"to": 2}\n{}\n');
    await tab.waitFor("#batch-state", "Checked");
    assert.match(await tab.text(".batch-notice"), /^2 answers could not be fully checked/);
    assert.deepEqual(await tab.texts(".group:has(.bar.not-failed) .group-count"), ["2"]);
    await tab.page.setViewport({ width: 320, height: 568 });
    const brokenNames = (tabs) =>
      tabs
        .filter((name) => {
          const range = new Range();
          range.selectNodeContents(name);
          const lines = new Set([...range.getClientRects()].map(({ top }) => top));
          return lines.size > name.textContent.split(" ").length;
        })
        .map((name) => name.textContent);
    assert.deepEqual(await tab.page.$$eval('[role="tab"]', brokenNames), []);
    await tab.dropAll("#answer-pane", { "a.jsonl": '{"to": 1}\n{}\n', "b.jsonl": "{}\n{}\n" });
    assert.match(await tab.waitFor("#batch-chart", "b.jsonl"), /1 answer in A could not be fully checked/);
  });

  it.once("gives a rewrite to copy, and never in place of the code", async (tab) => {
    await tab.check(LINE, { qty: 1 });
    await tab.click("Providers");
    await tab.click("Rewrite for OpenAI");
    await tab.waitFor("dialog[open]", "Your code stays");
    assert.deepEqual(await tab.texts("dialog[open] footer button"), ["Cancel", "Copy"]);
    await tab.click("Copy");
    assert.equal(JSON.parse(await tab.copied()).additionalProperties, false);
    assert.equal(await tab.contents("Schema"), LINE);
  });

  it.once("has the first violation of each language's example in view", async (tab) => {
    for (const name of ["A Pydantic class", "A Zod schema", "A TypeScript type"]) {
      await tab.select("#examples", name);
      await tab.status();
      const isInView = await tab.page.$eval(
        "#findings .violation",
        (row) =>
          row.getBoundingClientRect().bottom <= row.closest("#findings").getBoundingClientRect().bottom,
      );
      assert.ok(isInView, name);
    }
  });
});
