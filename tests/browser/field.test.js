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

  it("enables Retry exactly where the core has a prompt", async (tab) => {
    const canRetry = async (answer) => {
      await tab.check(ORDER, answer);
      return tab.page.$eval("#retry", (button) => !button.disabled);
    };
    assert.equal(await canRetry(response({ content: '{"id": "A"}' }, "length")), true);
    assert.equal(await canRetry({ error: { message: "Slow down." } }), false);
  });
});
