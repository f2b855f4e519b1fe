import assert from "node:assert/strict";
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, call, GOOD_ORDER, ORDER, response, tool } from "./samples.js";

const chunk = (content) => `data: ${JSON.stringify({ choices: [{ index: 0, delta: { content } }] })}\n\n`;

inBrowsers(["chromium", "firefox"], (it, browserName) => {
  it.once("joins a stream, and shows the value in its piece", async (tab) => {
    const stream = `${['{"i', 'd": ', "1234", "}"].map(chunk).join("")}data: [DONE]\n`;
    assert.match(await tab.check(ORDER, stream), /\/id must be string/);
    assert.match(await tab.text("#answer-reading"), /4 pieces/);
    await tab.click("Show the paste");
    await tab.click("Show in JSON");
    assert.deepEqual(await tab.selection(), ["Answer", "1234"]);
  });

  it("selects a value inside escaped arguments, in the model's text and in the paste", async (tab) => {
    const content = '{\r\n"id": "😀",\r\n"lines": "é"}';
    const calls = [{ type: "function", function: { name: "order", arguments: content } }];
    await tab.check(
      tool("order", ORDER),
      JSON.stringify(response({ tool_calls: calls })).replace("é", "\\u00e9"),
    );
    await tab.text("#model-text .underline");
    await tab.click("Show in JSON");
    assert.deepEqual(await tab.selection(), ["The model's text", '"é"']);
    assert.deepEqual(await tab.texts("#model-text .underline"), ['"é"']);
    await tab.click("Show the paste");
    assert.deepEqual(await tab.selection(), ["Answer", '\\"\\u00e9\\"']);
  });

  it.once("checks two tool calls, each against its own schema", async (tab) => {
    const tools = [tool("order", ORDER), tool("wait", { properties: { minutes: { maximum: 9 } } })];
    const calls = [call("order", GOOD_ORDER), call("wait", { minutes: 10 })];
    assert.match(await tab.check({ tools }, response({ tool_calls: calls })), /1 of 2 parts fails/);
    assert.deepEqual(await tab.paths(), ["$.minutes"]);
    await tab.click("Call 1: order");
    assert.match(await tab.text("#findings"), /accepted.*No violations/);
    await tab.press("F8");
    await tab.waitFor("#model-text .highlight", "10");
    assert.deepEqual(await tab.selection(), ["The model's text", "10"]);
    assert.deepEqual(await tab.texts('.parts [aria-pressed="true"]'), ["Call 2: wait"]);
    assert.match(await tab.check({ tools }, response({ tool_calls: [call("pay", {})] })), /not defined/);
  });

  it.once("lists a union's meant branch, with the others one click away", async (tab) => {
    const pet = (kind, trait) => ({ properties: { kind: { const: kind } }, required: ["kind", trait] });
    await tab.check({ oneOf: [pet("cat", "lives"), pet("dog", "tricks")] }, { kind: "dog" });
    assert.match((await tab.texts(".violation .message")).join("|"), /^[^|]*"tricks"[^|]*$/);
    await tab.click("Other branches");
    assert.match(await tab.waitFor(".branches", "lives"), /oneOf 1/);
  });

  it.once("names an answer that was cut off or refused", async (tab) => {
    assert.match(await tab.check(ORDER, response({ content: '{"lines": [' }, "length")), /^Cut off /);
    assert.deepEqual(await tab.paths(), []);
    assert.match(
      await tab.check(ORDER, response({ content: null, refusal: "No." })),
      /^Refused by the model/,
    );
  });

  it.once("reads a response as it stands on request", async (tab) => {
    assert.match(await tab.check(ORDER, response({ content: JSON.stringify(GOOD_ORDER) })), /accepted/);
    await tab.click("Read as it stands");
    assert.match(await tab.status(), /required property 'id'/);
    assert.equal(await tab.text("#answer-reading"), "Read as it stands.");
  });

  it("reads a dropped file alike with a byte-order mark, as UTF-16 and with Windows line ends", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    const expected = await tab.text("#findings");
    const text = `\ufeff${JSON.stringify(BAD_ORDER, null, 2).replaceAll("\n", "\r\n")}`;
    for (const bytes of [
      Buffer.from(text),
      Buffer.from(text, "utf16le"),
      Buffer.from(text, "utf16le").swap16(),
    ]) {
      await tab.check(ORDER, GOOD_ORDER);
      await tab.dropOn("Answer", "answer.json", [...bytes]);
      await tab.waitFor('[role="status"]', "2 violations");
      assert.equal(await tab.text("#findings"), expected);
    }
    await tab.dropOn("Schema", "latin.json", [...Buffer.from('{"title": "\xe9"}', "latin1")]);
    assert.match(await tab.waitFor("#notice", "latin.json"), /not valid UTF-8/);
  });

  it.once("takes a file that is dropped while the page is still starting", async (tab) => {
    await tab.page.evaluateOnNewDocument(() => {
      const drop = () => {
        const dataTransfer = { types: ["Files"], files: [new File(['"early"'], "answer.json")] };
        const event = Object.assign(new Event("drop", { bubbles: true, cancelable: true }), { dataTransfer });
        window.wasStarting = document.getElementById("status").textContent.startsWith("Starting");
        document.getElementById("answer-pane").dispatchEvent(event);
      };
      // The page makes its first worker before its editors.
      window.Worker = new Proxy(Worker, {
        construct(target, values) {
          if (!("wasStarting" in window)) drop();
          return new target(...values);
        },
      });
    });
    await tab.reload();
    await tab.waitFor("#findings", "early");
    assert.ok(await tab.page.evaluate(() => window.wasStarting));
  });

  // Puppeteer cannot answer Firefox's file picker.
  if (browserName !== "chromium") return;
  it("opens a file", async (tab, context) => {
    const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-"));
    context.after(() => fs.rmSync(folder, { recursive: true }));
    fs.writeFileSync(path.join(folder, "schema.json"), '{"type": "null"}');
    const [picker] = await Promise.all([tab.page.waitForFileChooser(), tab.click("Open")]);
    await picker.accept([path.join(folder, "schema.json")]);
    assert.match(await tab.waitFor('[role="status"]', "1 violation"), /must be null/);
  });
});
