// Reading a paste: Format, folding, find, sentences, and the model's own text.
import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, GOOD_ORDER, ORDER, response } from "./samples.js";

const MODEL_TEXT = "The model's text";
const indented = (value) => JSON.stringify(value, null, 2);
const minifiedResponse = (content, reason) => JSON.stringify(response({ content }, reason));

inBrowsers(["chromium", "firefox"], (it) => {
  it("formats as one undoable step that keeps numbers and escapes", async (tab) => {
    const minified = '{"n":[1.50,1E400],"s":"\\u00e9\\/, {"}';
    await tab.check({ properties: { s: { type: "null" } } }, minified);
    await tab.click("Format", 1);
    await tab.waitFor("#findings", "line 6");
    assert.equal(
      await tab.contents("Answer"),
      '{\n  "n": [\n    1.50,\n    1E400\n  ],\n  "s": "\\u00e9\\/, {"\n}',
    );
    await tab.press("Mod", "z");
    assert.equal(await tab.contents("Answer"), minified);
  });

  it("shows the model's own text first, indented and underlined, and takes the next paste there", async (tab) => {
    await tab.check(ORDER, minifiedResponse(JSON.stringify(BAD_ORDER)));
    await tab.page.waitForSelector("#model-text", { visible: true });
    assert.deepEqual(await tab.texts("#model-text .underline"), ["7", "0"]);
    assert.equal(await tab.contents(MODEL_TEXT), indented(BAD_ORDER));
    await tab.pasteAtCursor(MODEL_TEXT, GOOD_ORDER);
    assert.match(await tab.status(), /^Matches/);
    assert.deepEqual([await tab.isVisible("#model-text"), (await tab.selection())[0]], [false, "Answer"]);
  });
});

inBrowsers(["chromium"], (it) => {
  it("shows the model's own text when it is broken or cut off, with the fault in it", async (tab) => {
    const broken = [
      [minifiedResponse('{"id":"A","lines":[@]}'), "@", "Show in answer"],
      [minifiedResponse('{"id":"A","lines":[{"qty":0},', "length"), "0", "Show in JSON"],
    ];
    for (const [answer, fault, control] of broken) {
      await tab.check(ORDER, answer);
      await tab.page.waitForSelector("#model-text", { visible: true });
      assert.match(await tab.contents(MODEL_TEXT), /^\{\n {2}"id": "A",\n {2}"lines": \[/);
      await tab.click(control);
      assert.ok((await tab.texts("#model-text .underline")).includes(fault));
      assert.equal((await tab.selection())[0], MODEL_TEXT);
    }
  });

  it("underlines prose and a fence in the model's own text, as one row above the violations", async (tab) => {
    await tab.check(ORDER, minifiedResponse(`Here:\n\`\`\`json\n${JSON.stringify(BAD_ORDER)}\n\`\`\``));
    await tab.page.waitForSelector("#model-text", { visible: true });
    assert.deepEqual(await tab.texts("#model-text .underline"), ["Here:", "```json", "7", "0"]);
    assert.equal((await tab.texts("#findings .note")).length, 1);
  });

  it("finds an escape as it is written, and counts the matches", async (tab) => {
    await tab.check("{}", String.raw`["a\nb\n", "\\d"]`);
    await tab.clickOn("#answer-find");
    for (const [wanted, count] of [
      ["\\n", /^[12] of 2$/],
      ["\\\\d", /^1 of 1$/],
      ["x", /^None found$/],
    ]) {
      await tab.press("Mod", "a");
      await tab.type(`${wanted}\n`);
      assert.match(await tab.text(".find-count"), count);
    }
    await tab.press("Escape");
    assert.deepEqual(await tab.texts(".find"), []);
  });

  it("takes a line break alone for no answer", async (tab) => {
    assert.match(await tab.check(ORDER, "\n"), /^Paste the model's answer/);
    await tab.waitFor("#providers", "OpenAI");
  });

  it("puts the sentence of line 1 below it, clear of the buttons", async (tab) => {
    await tab.check({ type: "string" }, "1");
    await tab.click("Show in JSON");
    await tab.until(() => {
      const [sentence, header] = [".at-caret", "#answer-pane > header"].map((selector) =>
        document.querySelector(selector)?.getBoundingClientRect(),
      );
      return sentence?.top >= header.bottom;
    });
  });

  it("lets no key or paste in the model's own text change the answer, and leads to the paste for that", async (tab) => {
    const pasted = minifiedResponse(JSON.stringify(BAD_ORDER));
    await tab.check(ORDER, pasted);
    await tab.page.waitForSelector("#model-text", { visible: true });
    await tab.click("Show in JSON", 1);
    await tab.type("10");
    await tab.pasteAtCursor(MODEL_TEXT, "10");
    await tab.waitFor("#notice", "Replace the whole answer");
    assert.equal(await tab.text("#answer-editor .cm-content"), pasted);
    await tab.click("Edit the paste");
    await tab.type("10");
    assert.match(await tab.status(), /1 violation/);
    assert.equal(await tab.isVisible("#model-text"), false);
    await tab.click("Show the model's own text");
    await tab.waitFor("#model-text", '"qty": 10');
  });

  it("gives an underline's sentence under the pointer and at the caret", async (tab) => {
    await tab.page.hover("#answer-editor .underline");
    assert.match(await tab.text(".cm-tooltip-hover"), /found "Shipped"/);
    await tab.page.mouse.move(0, 0);
    await (await tab.page.$$("#answer-editor .underline"))[2].click();
    assert.equal(await tab.text(".at-caret"), "Expected at least 1, but found 0.");
  });

  it("folds a block, says what it hides, and opens it for a value inside", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    await (
      await tab.page.$$('#answer-editor .cm-gutterElement:not([style*="hidden"]) .fold-marker')
    )[1].click();
    assert.match(await tab.waitFor("#answer-editor", "…"), /"lines": \[…1 inside\]/);
    await tab.click("Show in JSON", 1);
    assert.deepEqual(await tab.selection(), ["Answer", "0"]);
  });

  it("matches brackets past those in strings, and finds text that is out of view", async (tab) => {
    await tab.check("{}", '["]", "[", 1]');
    assert.equal(
      await tab.page.$$eval(".cm-matchingBracket", ([first]) => first.parentElement.firstChild === first),
      true,
    );
    await tab.paste("Answer", [...Array(3000).fill(0), "needle", ...Array(3000).fill(0)]);
    await tab.clickOn("#answer-find");
    await tab.type("needle\n");
    assert.equal(await tab.text(".cm-searchMatch-selected"), "needle");
  });

  it("offers the best fit of an OpenAPI document in YAML with one click", async (tab) => {
    const document = `openapi: 3.0.3
components:
  schemas:
    Pet: {properties: {name: {type: string}}}
    Line:
      properties:
        qty:
          minimum: 1`;
    assert.match(await tab.check(document, { qty: 0 }), /choose a schema/);
    await tab.click("Check against Line");
    await tab.click("Show the rule");
    assert.deepEqual(await tab.selection(), ["Schema", "minimum: 1"]);
  });

  it("shows a rule that is in a supplied document there", async (tab) => {
    await tab.check({ $ref: "./node.json" }, { next: 1 });
    await tab.click("Supply the document");
    await tab.type('{"type": "object", "properties": {"next": {"$ref": "./node.json"}}}');
    await tab.click("Use it");
    await tab.click("Show the rule");
    const selected = ({ value, selectionStart, selectionEnd }) => value.slice(selectionStart, selectionEnd);
    assert.equal(await tab.page.$eval("dialog[open] textarea", selected), '"type": "object"');
  });
});
