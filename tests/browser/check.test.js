import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, GOOD_ORDER, ORDER, tool } from "./samples.js";

const FORMAT = { type: "json_schema", name: "order", schema: ORDER };
const WRAPPERS = {
  "$.response_format.json_schema.schema": {
    model: "m",
    response_format: { type: "json_schema", json_schema: { name: "order", schema: ORDER } },
  },
  "$.text.format.schema": { model: "m", text: { format: FORMAT } },
  "$.output_config.format.schema": { output_config: { format: { type: "json_schema", schema: ORDER } } },
  "$.function.parameters": tool("order", ORDER),
  "$.tools[0].function.parameters": { model: "m", tools: [tool("order", ORDER)] },
  "$.input_schema": { name: "order", input_schema: ORDER },
  "$.tools[0].input_schema": { model: "m", tools: [{ name: "order", input_schema: ORDER }] },
};

inBrowsers(["chromium", "firefox"], (it) => {
  it("opens with a checked example, in view without scrolling", async (tab) => {
    assert.match(await tab.status(), /3 violations/);
    assert.equal((await tab.texts("#answer-editor .underline")).length, 3);
    assert.equal((await tab.texts('[role="status"]')).length, 1);
    assert.ok(await tab.page.evaluate(() => document.documentElement.scrollHeight <= innerHeight));
  });

  it.once("lists every violation, and gives Ajv's first as the verdict", async (tab) => {
    assert.match(
      await tab.check(ORDER, BAD_ORDER),
      /2 violations.*behavior_output_invalid \/id must be string/,
    );
    assert.deepEqual(await tab.paths(), ["$.id", "$.lines[1].qty"]);
    assert.deepEqual(await tab.texts("#answer-editor .underline"), ["7", "0"]);
    assert.match(await tab.check(ORDER, GOOD_ORDER), /^Matches the schema.*accepted$/);
    assert.deepEqual(await tab.texts(".underline"), []);
  });

  it("checks as the user types", async (tab) => {
    await tab.check({ maximum: 50 }, "5");
    await tab.type("1");
    assert.match(await tab.status(), /must be <= 50/);
    await tab.press("Backspace");
    assert.match(await tab.status(), /accepted/);
  });

  it("takes a paste of any length into the example as the whole text", async (tab) => {
    await tab.pasteAtCursor("Schema", ORDER);
    await tab.pasteAtCursor("Answer", "{}");
    assert.deepEqual(JSON.parse(await tab.contents("Schema")), ORDER);
    assert.equal(await tab.contents("Answer"), "{}");
  });

  it.once("finds the schema in each wrapper, and says where", async (tab) => {
    for (const [path, wrapper] of Object.entries(WRAPPERS)) {
      assert.match(await tab.check(wrapper, BAD_ORDER), /2 violations/, path);
      assert.ok((await tab.text("#schema-reading")).includes(`found at ${path}.`), path);
    }
  });

  it.once("offers a choice between tools, and forgets it with the schema", async (tab) => {
    const tools = [tool("order", ORDER), tool("ping", { type: "object" })];
    assert.match(await tab.check({ tools }, BAD_ORDER), /choose a schema/);
    await tab.select("#tool", "order");
    assert.match(await tab.status(), /2 violations/);
    await tab.select("#tool", "ping");
    assert.match(await tab.status(), /accepted/);
    await tab.paste("Schema", tool("order", ORDER));
    assert.match(await tab.status(), /2 violations/);
  });

  it("selects exactly the value, after emoji and with Windows line ends", async (tab) => {
    const schema = JSON.stringify({ title: "😀", additionalProperties: { type: "number" } }, null, 1);
    await tab.check(
      schema.replaceAll("\n", "\r\n"),
      '{\r\n"👩‍👩‍👧": 1,\r\n"é😀": "a😀b",\r\n"c": [\r\n1]\r\n}',
    );
    await tab.click("Show in JSON");
    assert.deepEqual(await tab.selection(), ["Answer", '"a😀b"']);
    assert.deepEqual(await tab.texts(".highlight"), ['"a😀b"']);
    await tab.click("Show in JSON", 1);
    assert.deepEqual(await tab.texts(".highlight"), ["[", "1]"]);
    await tab.click("Show the rule");
    assert.deepEqual(await tab.selection(), ["Schema", '"type": "number"']);
  });

  it("scrolls to a value that is far down", async (tab) => {
    await tab.check({ items: { type: "number" } }, ["first", ...Array(5000).fill(0), "last"]);
    for (const [index, value] of ['"first"', '"last"'].entries()) {
      await tab.click("Show in JSON", index);
      await tab.waitFor(".highlight", value);
      assert.deepEqual(await tab.selection(), ["Answer", value]);
      assert.ok(await (await tab.page.$(".highlight")).isIntersectingViewport());
    }
  });

  it.once(
    "lists violations in spite of a comment and a trailing comma, and refuses the text",
    async (tab) => {
      const status = await tab.check(ORDER, '{\n"id": 7, // seven\n}');
      assert.match(status, /Not JSON as sent: 1 violation.*behavior_output_invalid/);
      assert.deepEqual(await tab.texts("#answer-editor .underline"), ["7", ",", "// seven"]);
      assert.match(await tab.check(ORDER, '{\n"id": @}'), /line 2, column 7/);
    },
  );

  it.once("points into a schema that cannot be used", async (tab) => {
    assert.match(await tab.check({ minLength: -1, minimun: 1 }, "1"), /cannot be used.*does not compile/);
    assert.deepEqual(await tab.texts("#schema-editor .underline"), ['"minLength": -1', '"minimun": 1']);
    await tab.click("Show in schema");
    assert.deepEqual(await tab.selection(), ["Schema", '"minLength": -1']);
  });

  it.once("offers to swap a value and a schema in the wrong boxes", async (tab) => {
    assert.match(await tab.check({ lines: [] }, ORDER), /seem to be swapped/);
    await tab.click("Swap");
    assert.match(await tab.status(), /must have required property 'id'/);
  });

  it.once("names the cause when the list and the verdict disagree", async (tab) => {
    assert.match(await tab.check({ multipleOf: 0.01 }, "4.35"), /^Matches.*behavior_output_invalid/);
    assert.match(await tab.text(".note"), /floating point/);
    assert.match(await tab.check("true", "1"), /\{"not": \{\}\}/);
  });

  it.once("checks formats, and reads another draft, only when asked", async (tab) => {
    assert.match(await tab.check({ format: "date" }, '"soon"'), /^Matches/);
    assert.match(await tab.text("#findings"), /1 format not enforced: date/);
    await tab.click("Check formats");
    assert.match(await tab.status(), /1 violation.*accepted/);
    assert.match(await tab.check({ const: 1 }, "2"), /1 violation/);
    await tab.select("#draft", "4");
    assert.doesNotMatch(await tab.status(), /1 violation/);
  });

  it.once("reaches the last of more violations than are kept", async (tab) => {
    const status = await tab.check({ items: { type: "string" } }, JSON.stringify([...Array(1500).keys()]));
    assert.match(status, /more than 1,000 violations/);
    await tab.click("Show 900 more");
    assert.equal((await tab.paths()).at(-1), "$[999]");
  });

  it("checks nesting up to the limit, and names the limit past it", async (tab) => {
    const tree = {
      $defs: { tree: { anyOf: [{ type: "null" }, { type: "array", items: { $ref: "#/$defs/tree" } }] } },
    };
    const schema = { ...tree, $ref: "#/$defs/tree" };
    const nested = (depth, leaf) => "[".repeat(depth) + leaf + "]".repeat(depth);
    assert.match(await tab.check(schema, nested(256, "null")), /^Matches.*accepted/);
    assert.match(await tab.check(schema, nested(256, "1")), /1 violation.*behavior_output_invalid/);
    assert.match(await tab.check(schema, nested(257, "null")), /Too large.*256/);
    const deepSchema = `${'{"items":'.repeat(255)}{"type":"null"}${"}".repeat(255)}`;
    assert.match(await tab.check(deepSchema, nested(255, "1")), /1 violation/);
  });
});
