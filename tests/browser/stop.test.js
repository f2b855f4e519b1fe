import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BACKTRACKING, RUNAWAY, tool } from "./samples.js";

async function startRunaway(tab) {
  await tab.check(BACKTRACKING, '"a"');
  await tab.paste("Answer", RUNAWAY);
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("kills a backtracking pattern at ten seconds, and checks again afterwards", async (tab) => {
    await tab.page.evaluate(() => {
      const { terminate } = Worker.prototype;
      Worker.prototype.terminate = function () {
        window.hasKilled = true;
        terminate.call(this);
      };
    });
    await tab.check(BACKTRACKING, '"a"');
    await tab.page.evaluate(() => delete window.hasKilled);
    await tab.hurry();
    await tab.paste("Answer", RUNAWAY);
    assert.match(await tab.status(), /stopped after 10 s.*backtracks/);
    assert.ok(await tab.page.evaluate(() => window.hasKilled));
    await tab.click("Show in schema");
    assert.deepEqual(await tab.selection(), ["Schema", '"^(?=a)(a+)+$"']);
    assert.equal(await tab.contents("Answer"), RUNAWAY);
    await tab.paste("Answer", '"aaa"');
    assert.match(await tab.status(), /accepted/);
  });

  it("shows that a check is running, stops it on request, and can run it again", async (tab) => {
    await tab.check({ tools: [tool("slow", BACKTRACKING), tool("quick", { type: "string" })] }, RUNAWAY);
    await tab.select("#tool", "slow");
    await tab.waitFor('[role="status"]', "Still checking");
    await tab.click("Stop");
    const status = await tab.status();
    assert.match(status, /stopped.*The pattern "\^\(\?=a\)\(a\+\)\+\$" was running/);
    assert.doesNotMatch(status, /10 s/);
    await tab.click("Run again");
    await tab.click("Stop");
    await tab.status();
    assert.ok(await tab.isVisible("#tool"));
    await tab.select("#tool", "quick");
    assert.match(await tab.status(), /accepted/);
  });

  it.once("points at the copy of a repeated pattern that was running", async (tab) => {
    const schema = `{"properties": {\n"a": ${JSON.stringify(BACKTRACKING)},\n"b": ${JSON.stringify(BACKTRACKING)}}}`;
    await tab.paste("Schema", schema);
    await tab.paste("Answer", `{"a": "a", "b": ${RUNAWAY}}`);
    await tab.click("Stop");
    await tab.status();
    assert.match(await tab.text("#findings .place"), /^line 3,/);
  });

  it.once("takes the old result away while a key is held down", async (tab) => {
    await tab.check(BACKTRACKING, '"a"');
    await tab.press("Mod", "a");
    await tab.page.$eval(
      "#answer-editor .cm-content",
      (box, runaway) => {
        const paste = (text) =>
          box.dispatchEvent(Object.assign(new Event("paste"), { clipboardData: { getData: () => text } }));
        setInterval(() => paste(" "), 30);
        paste(runaway);
      },
      RUNAWAY,
    );
    await tab.until(() => !document.querySelector(".result").textContent.includes("Matches"));
  });

  it.once("never shows the old result for new text, and an edit replaces the running check", async (tab) => {
    await startRunaway(tab);
    assert.match(await tab.page.$eval('[role="status"]', (status) => status.textContent), /hecking/);
    await tab.waitFor('[role="status"]', "Still checking");
    assert.doesNotMatch(await tab.text(".result"), /accepted|No violations/);
    await tab.press("ArrowLeft");
    await tab.press("Backspace");
    assert.match(await tab.status(), /accepted/);
  });

  it.once("replaces a worker that crashes", async (tab) => {
    await tab.check({ type: "string" }, '"a"');
    await tab.page.evaluate(() => {
      const { postMessage } = Worker.prototype;
      Worker.prototype.postMessage = function () {
        Worker.prototype.postMessage = postMessage;
        setTimeout(() => this.dispatchEvent(new ErrorEvent("error", { message: "out of memory" })));
      };
    });
    await tab.paste("Answer", '"b"');
    assert.match(await tab.status(), /crashed \(out of memory\)/);
    await tab.paste("Answer", '"c"');
    assert.match(await tab.status(), /accepted/);
  });
});
