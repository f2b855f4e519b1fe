// Whatever takes the place of the user's work can be taken back.
import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, fragmentOf, jsonLines, ORDER, tool } from "./samples.js";

const NEEDS_DOCUMENT = '{"$ref": "id.json"}';
const texts = async (tab) => [await tab.contents("Schema"), await tab.contents("Answer")];

async function supply(tab, text) {
  await tab.click("Supply the document");
  await tab.type(text);
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("undoes and redoes a replacement by key, wherever the focus is", async (tab) => {
    await tab.check("{}", '"mine"');
    await tab.page.focus("#answer-open");
    await tab.dropOn("Answer", "other.json", '"other"');
    await tab.waitFor("#set-aside", "answer from before other.json");
    await tab.select("#examples", "A union");
    await tab.press("Mod", "z");
    await tab.press("Mod", "z");
    assert.deepEqual(await texts(tab), ["{}", '"mine"']);
    assert.equal(await tab.text("#set-aside-text"), "Set aside: your answer from before Undo.");
    await tab.press("Mod", "Shift", "z");
    assert.deepEqual(await texts(tab), ["{}", '"other"']);
  });
});

inBrowsers(["chromium"], (it) => {
  it("sets the user's texts aside for an example, and the example not for the next", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    await tab.page.focus("#examples");
    for (const _ of [1, 2, 3, 4, 5, 6, 7]) await tab.press("ArrowDown");
    assert.match(await tab.contents("Answer"), /"circle"/);
    await tab.click("Bring it back");
    assert.deepEqual((await texts(tab)).map(JSON.parse), [ORDER, BAD_ORDER]);
    assert.equal(await tab.isVisible("#set-aside"), false);
  });

  it("sets documents and options aside for a link with the same texts", async (tab) => {
    await tab.check(NEEDS_DOCUMENT, '"soon"');
    await supply(tab, '{"format": "date"}');
    await tab.click("Use it");
    await tab.click("Check formats");
    await tab.follow(fragmentOf({ schema: NEEDS_DOCUMENT, answer: '"soon"' }));
    await tab.waitFor("#status", "cannot be used");
    await tab.reload();
    await tab.click("Bring it back");
    assert.match(await tab.status(), /1 violation/);
  });

  it("keeps what was typed for a document after Esc, and a document that was removed", async (tab) => {
    await tab.check(NEEDS_DOCUMENT, "1");
    await supply(tab, '{"type": "string"}');
    await tab.press("Escape");
    await tab.waitFor("#set-aside", "document for id.json");
    await tab.click("Supply the document");
    await tab.click("Use it");
    assert.match(await tab.status(), /1 violation/);
    await tab.click("id.json");
    await tab.click("Remove");
    await tab.click("Bring it back");
    assert.match(await tab.status(), /1 violation/);
  });

  it("discards one text for a double click, and can undo that", async (tab) => {
    for (const answer of ['"first"', '"second"', '"third"']) {
      await tab.paste("Answer", answer);
      await tab.click("Clear", 1);
    }
    await tab.click("Discard it", 0, { count: 2 });
    assert.equal(await tab.text("#set-aside-all"), "Show all 2");
    await tab.click("Undo");
    await tab.click("Show all 3");
    assert.deepEqual(await tab.texts("dialog[open] code"), ['"third"', '"second"', '"first"']);
    await tab.click("Bring it back", 2);
    assert.equal(await tab.contents("Answer"), '"first"');
  });

  it("asks what a file dropped outside the boxes is, and opens both of two", async (tab) => {
    await tab.check("{}", '"mine"');
    await tab.drop(".masthead", "a.json", "true");
    await tab.click("The schema");
    await tab.waitFor("#set-aside", "a.json");
    assert.deepEqual(await texts(tab), ["true", '"mine"']);
    await tab.dropAll("#answer-pane", { "reply.json": "1", "order.schema.json": '{"const": 1}' });
    await tab.waitFor("#set-aside", "reply.json");
    assert.deepEqual(await texts(tab), ['{"const": 1}', "1"]);
    await tab.dropAll("#schema-pane", { "b.json": "2", "c.json": '{"const": 2}' });
    await tab.click("c.json");
    await tab.waitFor("#set-aside", "b.json");
    assert.deepEqual(await texts(tab), ['{"const": 2}', "2"]);
    await tab.dropAll("#schema-pane", { a: "1", b: "2", c: "3" });
    assert.match(await tab.text("#notice"), /None of the 3 files/);
  });

  it("brings an answer back from a batch's row beside the corrected schema", async (tab) => {
    await tab.check(ORDER, '"mine"');
    await tab.dropOn("Answer", "run.jsonl", jsonLines({ id: 1 }));
    await tab.click("$.id");
    await tab.click("Line 1");
    await tab.waitFor("#set-aside", "line 1");
    await tab.paste("Schema", '{"type": "string"}');
    await tab.click("Bring it back");
    assert.deepEqual(await texts(tab), ['{"type": "string"}', '"mine"']);
  });

  it("brings a pick back with its schema, but not for a link", async (tab) => {
    const toolsOf = (...names) => JSON.stringify({ tools: names.map((name) => tool(name, { const: name })) });
    const openOther = async () => {
      await tab.dropOn("Schema", "other.json", toolsOf("c", "d"));
      await tab.waitFor("#tool", "Choose…cd");
    };
    await tab.check(toolsOf("a", "b"), "1");
    await tab.select("#tool", "b");

    await tab.paste("Schema", "{}");
    await tab.waitFor("#status", "accepted");
    await tab.press("Mod", "z");
    await tab.waitFor("#findings", 'Expected "b"');

    await openOther();
    await tab.select("#tool", "d");
    await tab.waitFor("#findings", 'Expected "d"');
    await tab.press("Mod", "z");
    await tab.waitFor("#findings", 'Expected "b"');

    await tab.dropOn("Schema", "plain.json", "{}");
    await tab.waitFor("#status", "accepted");
    await tab.reload();
    await tab.click("Bring it back");
    await tab.waitFor("#findings", 'Expected "b"');

    await tab.follow(fragmentOf({ schema: toolsOf("c", "d"), answer: "2" }));
    await tab.waitFor("#tool", "Choose…cd");
    assert.deepEqual(await tab.paths(), []);
  });

  it("closes a batch for an example or a link", async (tab) => {
    const ways = [
      () => tab.select("#examples", "A union"),
      () => tab.follow(fragmentOf({ schema: '{"const": 1}', answer: "2" })),
    ];
    for (const replace of ways) {
      await tab.dropOn("Answer", "run.jsonl", jsonLines({ id: 1 }));
      await tab.page.waitForSelector("#batch-tab", { visible: true });
      await replace();
      await tab.page.waitForSelector("#batch-tab", { hidden: true });
      await tab.status();
      assert.ok(await tab.isVisible("#status .verdict"));
    }
  });
});
