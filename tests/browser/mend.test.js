import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, GOOD_ORDER, ORDER, response } from "./samples.js";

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
    const rows = await tab.texts(".tree > li");
    assert.deepEqual(
      rows.map((row) => row.endsWith("1 violation")),
      [false, false, false, false, true],
    );
    assert.match(rows[4], /^zip.*5 characters/);
    await tab.click("zip");
    assert.match((await tab.selection()).join(), /^Schema,"zip": \{/);
    await tab.click("1 violation");
    assert.deepEqual(await tab.selection(), ["Answer", '"123456"']);
    await tab.paste("Schema", { type: "boolean" });
    assert.doesNotMatch(await tab.waitFor("#explanation", "boolean"), /zip/);
  });

  it.once("marks a fault inside a recursion where it recurs, and not at the root", async (tab) => {
    const properties = { name: { type: "string" }, children: { items: { $ref: "#" } } };
    const schema = { properties, required: ["name"], additionalProperties: false };
    await tab.check(schema, { name: "a", children: [{ name: 1 }, { name: "b", children: [{ x: 1 }] }] });
    await tab.click("Schema explained");
    await tab.waitFor("#explanation", "cycle");
    assert.match((await tab.texts(".tree > .fails")).join("|"), /^each item[^|]*3 violations$/);
  });

  it("takes the document that a $ref needs, typed or dropped", async (tab) => {
    assert.match(await tab.check({ $ref: "https://example.com/id.json" }, "1"), /cannot be used/);
    await tab.click("Supply the document");
    await tab.page.keyboard.type('{"type": "string"}');
    await tab.click("Use it");
    assert.match(await tab.status(), /1 violation.*does not compile/);
    await tab.click("https://example.com/id.json");
    await tab.drop("dialog[open] textarea", "id.json", '{"type": "number"}');
    await tab.page.waitForFunction(() => document.querySelector("textarea").value.includes("number"));
    await tab.click("Use it");
    assert.match(await tab.status(), /^Matches/);
    await tab.click("https://example.com/id.json");
    await tab.click("Remove");
    assert.match(await tab.status(), /cannot be used/);
  });
});
