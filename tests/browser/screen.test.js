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
    await tab.page.select("#tool", "order");
    await tab.dropOn("Answer", "a-file-with-a-long-name.json", JSON.stringify({ id: 7, lines }, null, 2));
    await tab.waitFor("#status", "2 violations");
    const inSight = (selector, size) =>
      tab.page.waitForFunction(isInSight, { polling: 10, timeout: 5000 }, selector).catch(() => {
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
    await tab.page.select("#tool", "tags");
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

  it("lets a notice leave by itself", async (tab) => {
    await tab.hurry();
    await tab.click("Copy report");
    await tab.copied();
    await tab.page.waitForSelector("#notice:empty");
  });
});
