// What is on the screen is true, current and within reach.
import assert from "node:assert/strict";
import { inBrowsers } from "./driver.js";
import { BAD_ORDER, call, GOOD_ORDER, ORDER, response, tool } from "./samples.js";

const TOOLS = { tools: [tool("order", ORDER), tool("tags", { additionalProperties: { type: "string" } })] };

/** Phones upright and on their side, tablets, laptops at 200% and 150% zoom, and desktops. */
const WINDOWS = [
  "320x568",
  "390x844",
  "667x320",
  "844x390",
  "683x350",
  "768x1024",
  "820x700",
  "928x480",
  "960x540",
  "1280x600",
  "1920x1080",
];

/** Runs in the page. The controls that are covered or cut off even after the scrolling that a user can do. */
function unreachableControls() {
  const isScrolledByUser = (box) => /auto|scroll/.test(getComputedStyle(box).overflowY);
  const controls = [...document.querySelectorAll("button, select, input, summary")];
  const isUnreachable = (control) => {
    control.scrollIntoView({ block: "center" });
    for (let box = control.parentElement; box !== document.body; box = box.parentElement) {
      if (!isScrolledByUser(box)) box.scrollTo(0, 0);
    }
    const { left, top, width, height } = control.getBoundingClientRect();
    return !control.contains(document.elementFromPoint(left + width / 2, top + height / 2));
  };
  return controls
    .filter(
      (control) => control.checkVisibility({ visibilityProperty: true }) && !control.closest(".cm-tooltip"),
    )
    .filter(isUnreachable)
    .map((control) => control.id || control.textContent);
}

/** Runs in the page. */
function isInSight(selector) {
  const element = document.querySelector(selector);
  const { left, top, height } = element?.getClientRects()[0] ?? {};
  return element?.contains(document.elementFromPoint(left + 2, top + height / 2));
}

inBrowsers(["chromium"], (it) => {
  it("has every control within reach, the shown value in sight and a way back, in any window", async (tab) => {
    const lines = Array.from({ length: 60 }, (_, index) => ({ qty: index === 50 ? 0 : 1 }));
    await tab.check(TOOLS, "1");
    await tab.select("#tool", "order");
    await tab.dropOn("Answer", "a-file-with-a-long-name.json", JSON.stringify({ id: 7, lines }, null, 2));
    await tab.waitFor("#status", "2 violations");
    const inSight = (selector, size) =>
      tab.until(isInSight, selector).catch(() => {
        assert.fail(`${selector} is out of sight at ${size}`);
      });
    for (const size of WINDOWS) {
      const [width, height] = size.split("x").map(Number);
      await tab.page.setViewport({ width, height });
      await tab.click("Copy link");
      await tab.copied();
      await tab.page.evaluate(() => new Promise((drawn) => requestAnimationFrame(() => setTimeout(drawn))));
      await tab.page.$eval("#answer-editor .cm-scroller", (scroller) => scroller.scrollTo(0, 0));
      assert.deepEqual(await tab.page.evaluate(unreachableControls), [], size);
      assert.ok(await tab.page.$eval("#findings", (list) => list.clientHeight >= 128), size);
      await tab.page.$$eval(".violation button", (buttons) => buttons[2].scrollIntoView({ block: "center" }));
      await tab.click("Show in JSON", 1);
      await inSight(".highlight", size);
      await inSight(".way-back button", size);
      await tab.click("Back to the list");
      await inSight("[aria-current] button:focus", size);
    }
  });

  it("goes back to the row on Esc, and selects no whole object", async (tab) => {
    await tab.check(ORDER, { lines: [] });
    await tab.click("Show in JSON");
    assert.deepEqual(await tab.selection(), ["Answer", ""]);
    await tab.press("Escape");
    assert.equal(await tab.text(":focus"), "Show in JSON");
  });

  it("keeps its place in the list through an edit, and not for another answer", async (tab) => {
    const tags = Object.fromEntries(Array.from({ length: 150 }, (_, index) => [`k${index}`, index]));
    const calls = response({ tool_calls: [call("order", BAD_ORDER), call("tags", tags)] });
    const place = async () => [
      await tab.text('.parts [aria-pressed="true"]'),
      await tab.page.$eval("#findings", ({ scrollTop }) => scrollTop),
    ];
    await tab.check(TOOLS, calls);
    await tab.click("Call 2");
    await tab.click("Show 50 more");
    await tab.page.$eval("#findings", (list) => list.scrollTo(0, 9500));
    await tab.focus("Answer");
    await tab.press("Space");
    await tab.status();
    assert.deepEqual(await place(), ["Call 2: tags", 9500]);
    await tab.paste("Answer", calls);
    await tab.status();
    assert.deepEqual(await place(), ["Call 1: order", 0]);
  });

  it("shows the schema that is in use, not a pick that the answer overrules", async (tab) => {
    await tab.check(TOOLS, GOOD_ORDER);
    await tab.select("#tool", "tags");
    await tab.paste("Answer", response({ tool_calls: [call("order", GOOD_ORDER)] }));
    await tab.status();
    assert.equal(await tab.text("#tool option:checked"), "order (named by the answer)");
  });

  it("is not plainly green for a misspelt keyword, or where Ajv takes a cut-off answer", async (tab) => {
    assert.match(await tab.check({ type: "object", requried: ["id"] }, {}), /"requried" is not a keyword/);
    assert.deepEqual(await tab.texts("#status .match.good"), []);
    const cutOff = response({ content: JSON.stringify(GOOD_ORDER) }, "length");
    assert.match(
      await tab.check(ORDER, cutOff),
      /^Cut off.*accepted.*cannot tell that the answer was cut off/,
    );
    assert.deepEqual(await tab.texts("#status .good"), []);
  });

  it("has the first violation in view at 1366 by 768, under the longest status", async (tab) => {
    await tab.page.setViewport({ width: 1366, height: 768 });
    const content = `Here:\n\`\`\`json\n${JSON.stringify(BAD_ORDER)}\n\`\`\``;
    await tab.check({ $schema: "http://json-schema.org/draft-07/schema#", ...ORDER }, response({ content }));
    await tab.select("#gate", "all");
    await tab.waitFor("#gates", "Zod");
    assert.ok(await tab.page.evaluate(isInSight, ".violation .row-controls"));
  });

  it("cuts neither the status at 200% zoom nor a tab's name at 320 pixels", async (tab) => {
    await tab.check({ $schema: "http://json-schema.org/draft-07/schema#", ...ORDER }, BAD_ORDER);
    await tab.select("#gate", "all");
    await tab.status();
    await tab.page.setViewport({ width: 683, height: 350 });
    const isCut = (boxes) => boxes.some((box) => box.scrollHeight > box.clientHeight);
    assert.equal(await tab.page.$$eval("#status-frame, #gates", isCut), false);
    await tab.dropOn("Answer", "run.jsonl", "{}\n{}\n");
    await tab.page.waitForSelector("#batch-tab", { visible: true });
    await tab.page.setViewport({ width: 320, height: 568 });
    const lineCounts = (tabs) =>
      tabs.map((name) => {
        const range = new Range();
        range.selectNodeContents(name);
        return range.getClientRects().length;
      });
    assert.deepEqual(await tab.page.$$eval('[role="tab"]:not([hidden])', lineCounts), [1, 1, 1, 1]);
  });

  it("shows only the controls that apply", async (tab) => {
    const assertShown = async (expected) => {
      const shown = (controls) => controls.filter((control) => control.checkVisibility()).map(({ id }) => id);
      await tab.settle();
      const ids = await tab.page.$$eval("#result > footer :is(button, input, select)", shown);
      assert.equal(ids.join(" "), expected);
    };
    await tab.check({ $schema: "https://json-schema.org/draft/2020-12/schema", type: "object" }, {});
    await assertShown("copy-report gate");
    await tab.check(
      { properties: { day: { format: "date", default: "" } }, required: ["day"] },
      "```\n{}\n```",
    );
    await assertShown("repair retry fill-defaults copy-report gate formats as-it-stands draft");
    await tab.click("Clear");
    await assertShown("");
    for (const id of ["#schema-clear", "#schema-format"]) assert.equal(await tab.isVisible(id), false, id);
  });

  it("gives the focus back after Dismiss", async (tab) => {
    await tab.click("Copy report");
    await tab.click("Dismiss");
    assert.equal(await tab.text(":focus"), "Copy report");
  });

  it("lets a notice leave by itself", async (tab) => {
    await tab.hurry();
    await tab.click("Copy report");
    await tab.copied();
    await tab.page.waitForSelector("#notice:empty");
  });
});
