// A record that holds the answer in a field, and the causes that the core names.
import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, ORDER, response } from "./samples.js";

inBrowsers(["chromium"], (it) => {
  it("offers the field in one click, keeps the choice in view, and takes it back", async (tab) => {
    const record = { id: "q1", prompt: "Take the order.", output: JSON.stringify(BAD_ORDER) };
    assert.match(await tab.check(ORDER, record), /The answer seems to be in a field/);
    await tab.click("Check $.output");
    await tab.waitFor('[role="status"]', "Does not match: 2 violations");
    await tab.reload();
    assert.match(await tab.text("#field-choice"), /^Checking only \$\.output/);
    await tab.click("Check the whole answer");
    await tab.waitFor('[role="status"]', "in a field");
    assert.equal(await tab.isVisible("#field-choice"), false);
  });

  it("lets the user choose any field or the whole, where nothing was offered", async (tab) => {
    assert.match(await tab.check({ type: "object" }, { meta: {}, note: [1] }), /^Matches/);
    await tab.click("Choose what to check");
    await tab.click("$.note");
    assert.match(await tab.status(), /must be object/);
    await tab.click("Choose what to check");
    await tab.text("dialog[open]");
    await tab.press("Mod", "a");
    await tab.type("$.meta\n");
    assert.match(await tab.status(), /^Matches/);
    assert.match(await tab.text("#field-choice"), /^Checking only \$\.meta/);
  });

  it("takes the user's word that the whole value is the answer", async (tab) => {
    await tab.check(ORDER, { id: "q1", prompt: "Take the order.", output: JSON.stringify(BAD_ORDER) });
    await tab.click("The whole value is the answer");
    assert.match(await tab.status(), /^Does not match/);
    assert.deepEqual(await tab.paths(), ["$.prompt", "$.output"]);
    await tab.click("Let Misfit find the answer");
    assert.match(await tab.status(), /in a field/);
  });

  it("keeps the way back to the whole answer in view once the field is missing", async (tab) => {
    await tab.check(ORDER, { prompt: "Take the order.", output: BAD_ORDER });
    await tab.click("Check $.output");
    await tab.paste("Answer", { id: "A" });
    assert.match(await tab.status(), /missing/);
    assert.ok(await tab.isVisible("#end-field-choice"));
    await tab.click("Clear", 1);
    await tab.reload();
    assert.ok(await tab.isVisible("#end-field-choice"));
  });

  it("offers Retry exactly where the core has a prompt", async (tab) => {
    const canRetry = async (answer) => {
      await tab.check(ORDER, answer);
      return tab.isVisible("#retry");
    };
    assert.equal(await canRetry(response({ content: '{"id": "A"}' }, "length")), true);
    assert.equal(await canRetry({ error: { message: "Slow down." } }), false);
  });
});
