import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";

const STOCK = { type: "object", additionalProperties: { type: "integer", minimum: 1 } };
const SCHEMA = JSON.stringify(
  { type: "object", properties: { stock: STOCK, note: { type: "string" } }, required: ["stock"] },
  null,
  2,
);
const answerWith = (...keys) => JSON.stringify({ stock: keys.map((key) => ({ key, value: 4 })), note: null });

inBrowsers(["chromium", "firefox"], (it) => {
  it("offers to restore an answer that has a rewrite's shape", async (tab) => {
    await tab.check(SCHEMA, answerWith("nails", "screws"));
    await tab.waitFor("#findings .offer", "rewrite for OpenAI strict");
    await tab.click("Restore");
    assert.match(await tab.text("dialog[open]"), /2 edits.*list of pairs.*Matches the schema/s);
    await tab.click("Apply");
    assert.match(await tab.status(), /Matches the schema/);
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), { stock: { nails: 4, screws: 4 } });
    assert.doesNotMatch(await tab.text("#findings"), /Restore/);
  });

  it("does not restore an answer whose pairs repeat a key", async (tab) => {
    await tab.check(SCHEMA, answerWith("nails", "nails"));
    await tab.waitFor("#findings .offer", "Restore");
    await tab.click("Restore");
    const dialog = await tab.text("dialog[open]");
    assert.match(dialog, /Could not be restored.*"nails".*more than once/s);
    assert.doesNotMatch(dialog, /Apply/);
  });

  it("rewrites one schema for all three providers", async (tab) => {
    await tab.check(SCHEMA, "{}");
    await tab.click("Providers");
    await tab.waitFor("#providers", "Rewrite for all");
    await tab.click("Rewrite for all");
    assert.match(await tab.text("dialog[open]"), /OpenAI strict, Anthropic strict and Gemini.*accepted/s);
    await tab.click("Apply");
    await tab.waitFor('#providers [value="anthropic"]', "accepted");
    assert.doesNotMatch(await tab.text("#providers"), /Rewrite for all/);
  });
});
