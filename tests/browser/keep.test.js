import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { deflateSync } from "node:zlib";
import { inBrowsers, pageUrl } from "./driver.js";
import { BAD_ORDER, ORDER } from "./samples.js";

/** People have links like this one. It must open for ever, so never make it anew. */
const VERSION_1_LINK =
  "#v1.eJwtjMEJxDAMBFsJ-74KXIs-5qKQPBwZSSEEI0gZ-V2LV8Jhzr-dZXYb7L1yyUhohKpSWX1jI6SpEeZ8jbSIluwdeutMiAi8kHc7Wf_zYRNciqjKOX0_z03onlTfZDekNq4MyfXgiB-Lhi4C";

const linkOf = (text) => `#v1.${deflateSync(text).toString("base64url")}`;
const follow = (tab, fragment) =>
  tab.page.evaluate((hash) => Object.assign(location, { hash }).hash, fragment);

inBrowsers(["chromium", "firefox"], (it) => {
  it("keeps the texts and options through a reload, for this tab only", async (tab, context) => {
    await tab.click("Check formats");
    await tab.check({ format: "date" }, '"😀"');
    assert.match(await tab.reload(), /1 violation/);
    assert.equal(await tab.contents("Answer"), '"😀"');
    assert.equal(await tab.page.evaluate(() => localStorage.length), 0);
    assert.match(await (await tab.openAnother(pageUrl, context)).status(), /3 violations/);
  });

  it("keeps a text that is too large for session storage, and then a small one", async (tab) => {
    await tab.paste("Schema", { maxItems: 1 });
    await tab.dropOn("Answer", "large.json", `[\n${`"${"x".repeat(96)}",\n`.repeat(60_000)}0]`);
    await tab.waitFor("#findings", "maxItems");
    await tab.reload();
    assert.match(await tab.text("#findings"), /60,?001/);
    await tab.paste("Answer", "[]");
    assert.match(await tab.reload(), /accepted/);
  });

  it("asks before leaving with a text that is too large to keep", async (tab) => {
    const wouldAsk = () =>
      tab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
    await tab.paste("Schema", { type: "number" });
    assert.equal(await wouldAsk(), false);
    await tab.dropOn("Answer", "huge.json", { repeat: `${" ".repeat(99)}\n`, times: 170_000, end: "1" });
    await tab.waitFor('[role="status"]', "accepted");
    assert.equal(await wouldAsk(), true);
    await tab.click("Clear", 1);
  });

  it("sets the user's text aside for an example", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    await tab.page.select("#examples", "A union");
    assert.match(await tab.status(), /1 violation/);
    await tab.click("Bring it back");
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), BAD_ORDER);
  });

  it("copies a report as Markdown, in which the user's text is inert", async (tab) => {
    await tab.check({ additionalProperties: { type: "number" } }, { "`a`": "<img src=x> ``` [b](c)" });
    await tab.click("Copy report");
    const report = await tab.copied();
    assert.match(report, /behavior_output_invalid.*must be number/);
    assert.ok(report.includes('- `` $["`a`"] `` (line 2, column 10): '), report);
    assert.ok(report.includes("\\<img src=x\\> \\`\\`\\` \\[b\\](c)"), report);
    assert.match(report, /### Answer\n\n````json\n\{/);
  });

  it("offers the text to copy by hand when the clipboard is withheld", async (tab) => {
    await tab.page.evaluate(() => {
      navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
    });
    await tab.click("Copy report");
    await tab.text("dialog[open]");
    assert.match(await tab.page.$eval("textarea", ({ value }) => value), /^## Misfit report/);
  });

  it("makes a link only when asked, and says what it holds and who can open it", async (tab, context) => {
    await tab.click("Check formats");
    await tab.check({ format: "date" }, '"😀"');
    assert.equal(await tab.page.evaluate(() => location.href), pageUrl);
    await tab.click("Copy link");
    const link = await tab.copied();
    assert.match(
      await tab.waitFor("#notice", "copied"),
      /holds both of your texts.*this file at the same path/,
    );
    const other = await tab.openAnother(link, context);
    assert.match(await other.status(), /1 violation/);
    assert.equal(await other.contents("Answer"), '"😀"');
  });

  it("opens a version 1 link, and keeps the tab's own text, also through a reload", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    await follow(tab, VERSION_1_LINK);
    await tab.waitFor("#findings", "$.day");
    assert.equal(await tab.contents("Answer"), '{"day": "tomorrow 😀"}');
    await tab.reload();
    await tab.click("Bring it back");
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), BAD_ORDER);
  });

  it("explains a link that it cannot open, and leaves the text alone", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    const links = [
      [VERSION_1_LINK.slice(0, -9), "damaged"],
      ["#v1.%%%", "damaged"],
      [linkOf('{"schema": 1}'), "damaged"],
      ["#v2.abc", "version 2"],
      [linkOf(" ".repeat(17 * 2 ** 20)), "too large"],
      [`#v1.${"A".repeat(500_001)}`, "too large"],
    ];
    for (const [fragment, cause] of links) {
      await follow(tab, fragment);
      assert.match(await tab.waitFor("#notice", cause), /as it was/);
      await tab.click("Dismiss");
    }
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), BAD_ORDER);
  });

  it("refuses to make a link that could not be opened", async (tab) => {
    await tab.check(
      "{}",
      JSON.stringify(
        randomBytes(400_000)
          .toString("base64")
          .match(/.{1,80}/g),
        null,
        1,
      ),
    );
    await tab.click("Copy link");
    assert.match(await tab.waitFor("#notice", "link"), /too large for a link/);
  });
});
