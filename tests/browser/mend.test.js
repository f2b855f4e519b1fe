import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, call, GOOD_ORDER, ORDER, response, tool } from "./samples.js";

inBrowsers(["chromium", "firefox"], (it) => {
  it("previews a repair, and applies it as one undoable step", async (tab) => {
    const reply = '```json\n{"id": "A", "lines": [{"qty": "2"},]}\n```';
    await tab.check(ORDER, reply);
    await tab.click("Repair");
    assert.match(await tab.text("dialog[open]"), /quotes around 2.*trailing comma.*accepted/s);
    await tab.click("Cancel");
    assert.equal(await tab.contents("Answer"), reply);
    await tab.click("Repair");
    await tab.text("dialog[open]");
    await tab.click("Apply");
    assert.match(await tab.status(), /accepted/);
    assert.equal(await tab.contents("Answer"), '{"id": "A", "lines": [{"qty": 2}]}');
    await tab.press("Mod", "z");
    assert.equal(await tab.contents("Answer"), reply);
  });

  it.once("says that a wrapper goes, and why there is no repair", async (tab) => {
    const answers = [
      [response({ content: '{"id": "A",}' }), /API wrapper/],
      ['{"id": "A", "lines": [', /without guessing/],
      [{ lines: [] }, /never invents/],
    ];
    for (const [answer, expected] of answers) {
      await tab.check(ORDER, answer);
      await tab.click("Repair");
      assert.match(await tab.text("dialog[open]"), expected);
      await tab.press("Escape");
    }
  });

  it.once("decodes JSON inside a string only on a click", async (tab) => {
    assert.match(await tab.check(ORDER, JSON.stringify(JSON.stringify(GOOD_ORDER))), /must be object/);
    await tab.click("Decode it");
    await tab.click("Apply");
    assert.match(await tab.status(), /accepted/);
  });

  it.once("copies a retry prompt", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    await tab.click("Retry prompt");
    await tab.text("dialog[open]");
    await tab.click("Copy");
    assert.match(await tab.copied(), /\$\.id.*\$\.lines\[1\]\.qty/s);
  });

  it.once("previews the defaults, and fills them in as one undoable step", async (tab) => {
    await tab.check({ properties: { unit: { default: "kg" } } }, '{"n": 1.50}');
    await tab.click("Fill defaults");
    assert.match(await tab.text("dialog[open]"), /"unit"/);
    await tab.click("Apply");
    assert.equal(await tab.contents("Answer"), '{"n": 1.50, "unit": "kg"}');
    await tab.click("Undo");
    assert.equal(await tab.contents("Answer"), '{"n": 1.50}');
  });

  it.once("explains the schema, and marks only the field that fails", async (tab) => {
    const place = { $ref: "#/$defs/place" };
    const $defs = { place: { properties: { zip: { maxLength: 5 } } } };
    await tab.check(
      { properties: { from: place, to: place }, $defs },
      { from: { zip: "1" }, to: { zip: "123456" } },
    );
    await tab.click("Schema explained");
    await tab.waitFor("#explanation", "zip");
    const [definition, use] = await tab.texts(".tree > .fails");
    assert.match(definition, /^zip.*5 characters.*1 violation at \$\.to\.zip$/);
    assert.match(use, /^to.*The same as #\/\$defs\/place.*1 violation inside$/);
    await tab.click("Go to it");
    assert.equal(await tab.text(":focus"), "from");
    await tab.click("zip");
    assert.match((await tab.selection()).join(), /^Schema,"zip": \{/);
    await tab.click("1 violation");
    assert.deepEqual(await tab.selection(), ["Answer", '"123456"']);
    await tab.paste("Schema", { type: "boolean" });
    assert.doesNotMatch(await tab.waitFor("#explanation", "boolean"), /zip/);
  });

  it.once(
    "explains a recursive union once, and marks the branch that was used and a missing field",
    async (tab) => {
      const names = ["Add", "Sub", "Mul", "Div", "Pow", "Min", "Max"];
      const operand = { anyOf: [...names.map((name) => ({ $ref: `#/$defs/${name}` })), { type: "number" }] };
      const operation = (title) => ({
        title,
        type: "object",
        properties: { op: { const: title.toLowerCase() }, left: operand, right: operand },
        required: ["op", "left", "right"],
      });
      const $defs = Object.fromEntries(names.map((name) => [name, operation(name)]));
      await tab.check(
        { properties: { sum: operand, last: { type: "string" } }, $defs },
        { sum: { op: "mul", left: 1 } },
      );
      await tab.click("Schema explained");
      await tab.waitFor("#explanation", "cycle");
      const rows = await tab.texts(".tree > li");
      assert.match(rows.at(-1), /^last/);
      const marked = rows.findIndex((row) => row.endsWith("violation"));
      assert.match(rows[marked], /^right/);
      assert.match(
        rows.slice(0, marked).findLast((row) => row.startsWith("op ")),
        /"mul"/,
      );
    },
  );

  it.once(
    "gives after Apply the result that it previewed, for a chosen field and for one of several tools",
    async (tab) => {
      const line = { properties: { qty: { type: "integer" }, unit: { default: "kg" } }, required: ["qty"] };
      const tools = { tools: [tool("order", ORDER), tool("line", line)] };
      const setUps = [
        async () => {
          await tab.check(line, { prompt: "One line.", output: { qty: "2" } });
          await tab.click("Check $.output");
        },
        async () => {
          await tab.check(tools, response({ tool_calls: [call("line", { qty: "2" })] }));
        },
      ];
      for (const setUp of setUps) {
        for (const [mend, result] of [
          ["Repair", /^Matches/],
          ["Fill defaults", /1 violation/],
        ]) {
          await tab.select("#examples", "A union");
          await setUp();
          await tab.status();
          await tab.click(mend);
          const previewed = await tab.text("dialog[open] .status");
          await tab.click("Apply");
          assert.equal(await tab.status(), previewed);
          assert.match(previewed, result);
        }
      }
    },
  );

  it.once("leaves out a default that the model gave under another spelling, and says why", async (tab) => {
    await tab.check({ properties: { id: {}, currency: { default: "USD" } } }, { id: 1, Currency: "EUR" });
    await tab.click("Fill defaults");
    assert.match(
      await tab.text("dialog[open]"),
      /nothing to fill in.*Left out.*"Currency", which seems to mean/s,
    );
  });

  it("takes the document that a $ref needs, typed or dropped", async (tab) => {
    assert.match(await tab.check({ $ref: "https://example.com/id.json" }, "1"), /cannot be used/);
    await tab.click("Supply the document");
    await tab.type('{"type": "string"}');
    await tab.click("Use it");
    assert.match(await tab.status(), /1 violation.*does not compile/);
    await tab.click("https://example.com/id.json");
    await tab.drop("dialog[open] textarea", "id.json", '{"type": "number"}');
    await tab.until(() => document.querySelector("textarea").value.includes("number"));
    await tab.click("Use it");
    assert.match(await tab.status(), /^Matches/);
    await tab.click("https://example.com/id.json");
    await tab.click("Remove");
    assert.match(await tab.status(), /cannot be used/);
  });
});
