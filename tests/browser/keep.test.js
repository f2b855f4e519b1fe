import assert from "node:assert/strict";
import { randomBytes } from "node:crypto";
import { inBrowsers, pageUrl } from "./driver.js";
import { BAD_ORDER, fragmentOf, ORDER } from "./samples.js";

/** People have links like this one. It must open for ever, so never make it anew. */
const VERSION_1_LINK =
  "#v1.eJwtjMEJxDAMBFsJ-74KXIs-5qKQPBwZSSEEI0gZ-V2LV8Jhzr-dZXYb7L1yyUhohKpSWX1jI6SpEeZ8jbSIluwdeutMiAi8kHc7Wf_zYRNciqjKOX0_z03onlTfZDekNq4MyfXgiB-Lhi4C";

const LARGE_ANSWER = `[\n${`"${"x".repeat(108)}",\n`.repeat(60_000)}0]`;

const wouldAsk = (tab) =>
  tab.page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));

/** Too large for session storage as it stands: 6.7 MB. */
async function openLargeAnswer(tab) {
  await tab.dropOn("Answer", "large.json", LARGE_ANSWER);
  await tab.waitFor("#findings", "maxItems");
  await tab.until(() => Object.keys(sessionStorage).some((key) => key.includes("text")));
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("keeps the texts and options through a reload, for this tab only", async (tab, context) => {
    await tab.check({ format: "date" }, '"😀"');
    await tab.click("Check formats");
    await tab.status();
    assert.match(await tab.reload(), /1 violation/);
    assert.equal(await tab.contents("Answer"), '"😀"');
    assert.equal(await tab.page.evaluate(() => localStorage.length), 0);
    assert.match(await (await tab.openAnother(pageUrl, context)).status(), /3 violations/);
  });

  it.once("keeps a text that is too large for session storage, and then a small one", async (tab) => {
    await tab.paste("Schema", { maxItems: 1 });
    await openLargeAnswer(tab);
    await tab.reload();
    assert.match(await tab.text("#findings"), /60,?001/);
    await tab.paste("Answer", "[]");
    assert.match(await tab.reload(), /accepted/);
  });

  it("brings back the newest work, however large, after leaving the page for a link", async (tab) => {
    await tab.check({ maxItems: 1 }, "[]");
    await tab.reload();
    await openLargeAnswer(tab);
    await tab.paste("Schema", { maxItems: 2 });
    await tab.page.goto("about:blank");
    await tab.visit(pageUrl + VERSION_1_LINK);
    await tab.click("Bring it back");
    assert.match(await tab.waitFor("#findings", "maxItems"), /at most 2 .*60,?001/);
  });

  it("keeps a text that does not compress through a reload, and never an older one", async (tab) => {
    const openNoise = async (count) => {
      const lines = randomBytes(60 * count)
        .toString("base64")
        .match(/.{80}/g);
      await tab.dropOn("Answer", "noise.json", JSON.stringify(lines, null, 1));
      await tab.waitFor("#findings", `found ${count}`);
    };
    tab.page.on("dialog", (dialog) => dialog.accept());
    await tab.paste("Schema", { maxItems: 1 });
    await openNoise(75_000);
    await tab.reload();
    assert.match(await tab.text("#findings"), /75000/);
    await tab.page.evaluate(() => {
      history.replaceState = () => {
        throw new Error("too large");
      };
    });
    await openNoise(75_001);
    await tab.reload();
    assert.match(await tab.text("#notice"), /too large for this tab/);
    assert.equal(await tab.contents("Answer"), "");
  });

  it("asks before leaving with a text that session storage cannot keep, and then keeps no older one", async (tab) => {
    await tab.check({ type: "number" }, '"older"');
    await tab.reload();
    assert.equal(await wouldAsk(tab), false);
    await tab.page.evaluate(() => sessionStorage.setItem("filler", "x".repeat(4_900_000)));
    await tab.paste(
      "Answer",
      JSON.stringify(randomBytes(600_000).toString("base64").match(/.{80}/g), null, 1),
    );
    assert.equal(await wouldAsk(tab), true);
    tab.page.on("dialog", (dialog) => dialog.accept());
    await tab.page.goto("about:blank");
    await tab.visit(pageUrl);
    assert.match(await tab.waitFor("#notice", "text"), /too large for this tab/);
    assert.equal(await tab.contents("Answer"), "");
    assert.match(await tab.contents("Schema"), /number/);
  });

  it("opens what version 0.1 stored in a tab, in either of its places", async (tab) => {
    const stored = (answer) =>
      JSON.stringify([
        {
          schema: '{"$ref": "a.json"}',
          answer,
          options: { formats: true, documents: { "a.json": '{"format": "date"}' } },
        },
        { schema: '{"type": "null"}', answer: "7", options: { draft: "7" } },
      ]);
    for (const inHistory of [undefined, stored('"from the history"')]) {
      await tab.page.evaluate(
        (inSession, inHistory) => {
          // The page that is open must not save over it on its way out.
          Storage.prototype.removeItem = () => {};
          sessionStorage.clear();
          sessionStorage.setItem("misfit", inSession);
          Storage.prototype.setItem = () => {};
          if (inHistory) history.replaceState({ misfit: inHistory }, "");
          history.replaceState = () => {};
        },
        stored('"from the session"'),
        inHistory,
      );
      await tab.reload();
      await tab.reload();
      assert.match(
        await tab.text("#findings .violation"),
        inHistory ? /from the history/ : /from the session/,
      );
      await tab.click("Bring it back");
      assert.match(await tab.status(), /must be null/);
      assert.equal(await tab.page.$eval("#draft", ({ value }) => value), "7");
    }
  });

  it.once("keeps what is set aside when the storage is full, and says so if it cannot", async (tab) => {
    tab.page.on("dialog", (dialog) => dialog.accept());
    await tab.page.evaluate(() => sessionStorage.setItem("filler", "x".repeat(5_150_000)));
    const openFiles = async (...letters) => {
      for (const letter of letters) {
        await tab.dropOn("Answer", `${letter}.json`, `"${letter.repeat(50_000)}"`);
        await tab.waitFor("#answer-editor", letter.repeat(9));
      }
    };
    await openFiles("a", "b", "c", "d");
    await tab.reload();
    assert.equal(await tab.text("#set-aside-all"), "Show all 3");
    await tab.page.evaluate(() => {
      history.replaceState = () => {
        throw new Error("too large");
      };
    });
    await openFiles("e");
    await tab.waitFor("#notice", "storage is full");
  });

  it.once("copies the amber caveats with a report", async (tab) => {
    await tab.check({ type: "object", requried: ["id"] }, {});
    await tab.click("Copy report");
    assert.match(await tab.copied(), /\*\*Result:\*\* passed[^\n]*\n\n[^\n]*"requried"[^\n]*\n\n\*\*Ajv/);
  });

  it("shares a provider check as it is seen: in a report, a link and a reload", async (tab, context) => {
    await tab.check({ type: "array", items: { type: "string" } }, "\n");
    await tab.waitFor("#providers", "Sent as");
    await tab.clickOn('#providers [value="anthropic"]');
    await tab.select("#providers select", "tool");
    const seen = (tab) => tab.waitFor('#providers [value="anthropic"][aria-pressed="true"]', "refused");
    const before = await seen(tab);
    await tab.click("Copy report");
    assert.match(
      await tab.copied(),
      /^## Misfit provider check\n\n\*\*Anthropic strict:\*\* refused.*a tool's arguments/s,
    );
    await tab.click("Copy link");
    const link = await tab.copied();
    await tab.reload();
    assert.equal(await seen(tab), before);
    const other = await tab.openAnother(`${link}).`, context);
    assert.equal(await seen(other), before);
    assert.equal(await other.page.$eval("#providers select", ({ value }) => value), "tool");
  });

  it.once("copies a report as Markdown, in which the user's text is inert", async (tab) => {
    await tab.check(
      { additionalProperties: { type: "number" } },
      { "`a`": "<img src=x> ``` [b](c) @name #12" },
    );
    await tab.click("Copy report");
    const report = await tab.copied();
    assert.match(report, /behavior_output_invalid.*must be number/);
    assert.ok(report.includes('- `` $["`a`"] `` (line 2, column 10): '), report);
    assert.ok(report.includes("\\<img src=x\\> \\`\\`\\` \\[b\\](c)"), report);
    assert.ok(report.includes(' `@name` `#12".`'), report);
    assert.match(report, /### Answer\n\n````json\n\{/);
  });

  it.once("offers the text to copy by hand when the clipboard is withheld", async (tab) => {
    await tab.page.evaluate(() => {
      navigator.clipboard.writeText = () => Promise.reject(new Error("denied"));
    });
    await tab.click("Copy report");
    await tab.text("dialog[open]");
    assert.match(await tab.page.$eval("textarea", ({ value }) => value), /^## Misfit report/);
  });

  it("makes a link only when asked, and says what it holds and who can open it", async (tab, context) => {
    await tab.check({ format: "date" }, '"😀"');
    await tab.click("Check formats");
    await tab.status();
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
    await tab.follow(VERSION_1_LINK);
    await tab.waitFor("#findings", "$.day");
    assert.equal(await tab.contents("Answer"), '{"day": "tomorrow 😀"}');
    await tab.reload();
    await tab.click("Bring it back");
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), BAD_ORDER);
  });

  it("opens a link that was percent-encoded on its way", async (tab) => {
    await tab.follow(VERSION_1_LINK.replace(".", "%2E").replaceAll("-", "%2d"));
    await tab.waitFor("#findings", "$.day");
  });

  it("explains a link that it cannot open, and leaves the text alone", async (tab) => {
    await tab.check(ORDER, BAD_ORDER);
    const links = [
      [VERSION_1_LINK.slice(0, -9), "damaged"],
      ["#v1.%%%", "damaged"],
      [VERSION_1_LINK.replace(".", ""), "damaged"],
      [VERSION_1_LINK.replace("v1", ""), "damaged"],
      [fragmentOf('{"schema": 1}'), "damaged"],
      ["#v3.abc", "version 3"],
      [fragmentOf(" ".repeat(17 * 2 ** 20)), "too large"],
      [`#v1.${"A".repeat(500_001)}`, "too large"],
    ];
    for (const [fragment, cause] of links) {
      await tab.follow(fragment);
      assert.match(await tab.waitFor("#notice", cause), /as it was/);
      await tab.click("Dismiss");
    }
    assert.deepEqual(JSON.parse(await tab.contents("Answer")), BAD_ORDER);
  });

  it.once("refuses to make a link that could not be opened", async (tab) => {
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
