import assert from "node:assert/strict";
import axe from "axe-core";
import { inBrowsers } from "./driver.js";
import { BACKTRACKING, BAD_ORDER, ORDER, RUNAWAY } from "./samples.js";

const example = (name) => async (tab) => {
  await tab.select("#examples", name);
  await tab.status();
};
const click = (name, awaited) => async (tab) => {
  await tab.click(name);
  if (awaited) await tab.text(awaited);
};

/** A walk through every view. Each step starts where the one before it ended. */
const TOUR = {
  "first screen": [],
  highlight: [click("Show in JSON")],
  field: [click("Choose what to check", "dialog[open]")],
  explanation: [click("Cancel"), click("Schema explained", ".tree")],
  repair: [click("Violations"), example("A chat reply to repair"), click("Repair", "dialog[open]")],
  applied: [click("Apply"), (tab) => tab.status()],
  calls: [example("A response with two tool calls"), (tab) => tab.text("#model-text .underline")],
  paste: [click("Show the paste"), click("Call 1"), (tab) => tab.press("F8"), (tab) => tab.press("Mod", "f")],
  union: [example("A union"), click("Other branches", ".branch-label")],
  disagreement: [example("Valid, but Ajv refuses it")],
  code: [example("A Pydantic class")],
  "JSON Schema": [click("JSON Schema", "#plain-schema .token-key")],
  values: [example("Forty answers, for a batch")],
  batch: [click("Check as batch"), click("$.status", ".lines")],
  "bad schema": [click("Close batch"), (tab) => tab.check({ $ref: "a.json", minimun: 1 }, "1")],
  document: [click("Supply the document")],
  running: [
    click("Cancel"),
    (tab) => tab.check(BACKTRACKING, '"a"'),
    (tab) => tab.paste("Answer", RUNAWAY),
    (tab) => tab.waitFor("#status", "Still"),
  ],
  empty: [click("Clear"), click("Clear"), (tab) => tab.status()],
  help: [click("Help")],
};

async function tour(tab, inspect) {
  for (const [view, steps] of Object.entries(TOUR)) {
    for (const step of steps) await step(tab);
    await inspect(view);
  }
}

async function tabTo(tab, name) {
  for (let presses = 0; presses < 40; presses++) {
    await tab.press("Tab");
    const focused = await tab.page.evaluate(
      ({ activeElement: at } = document) => at.ariaLabel ?? at.textContent,
    );
    if (focused === name) return;
  }
  assert.fail(`The Tab key does not reach ${name}.`);
}

inBrowsers(["chromium"], (it) => {
  for (const value of ["light", "dark"]) {
    it(`gives axe-core nothing to find in ${value}`, async (tab) => {
      await tab.page.emulateMediaFeatures([{ name: "prefers-color-scheme", value }]);
      await tab.page.evaluate(axe.source);
      const found = [];
      await tour(tab, async (view) => {
        const { violations } = await tab.page.evaluate(() => window.axe.run());
        found.push(
          ...violations.flatMap(({ id, nodes }) => nodes.map(({ target }) => `${view}: ${id} at ${target}`)),
        );
      });
      assert.deepEqual(found, []);
    });
  }

  it("fits a phone's width in every view", async (tab) => {
    await tab.page.setViewport({ width: 320, height: 640 });
    const overflowing = () =>
      [...document.querySelectorAll("html, .pane, .dialog-body")].filter(
        (box) => box.scrollWidth > box.clientWidth,
      ).length;
    await tour(tab, async (view) => assert.equal(await tab.page.evaluate(overflowing), 0, view));
  });

  it("names its text boxes Schema and Answer", async (tab) => {
    for (const name of ["Schema", "Answer"]) {
      assert.equal((await tab.page.$$(`::-p-aria([name="${name}"][role="textbox"])`)).length, 1, name);
    }
  });
});

inBrowsers(["chromium", "firefox"], (it) => {
  it("steps through the violations by key, and round again", async (tab) => {
    await tab.check(ORDER, { ...BAD_ORDER, extra: true });
    const steps = [
      [["F8"], "7"],
      [["F8"], "0"],
      [["Alt", "ArrowDown"], "true"],
      [["F8"], "7"],
      [["Shift", "F8"], "true"],
      [["Alt", "ArrowUp"], "0"],
    ];
    for (const [keys, value] of steps) {
      await tab.press(...keys);
      assert.deepEqual(await tab.selection(), ["Answer", value], keys.join("+"));
    }
    assert.deepEqual(await tab.texts("[aria-current] .path"), ["$.lines[1].qty"]);
  });

  it("works by keyboard alone, with no trap in the editors", async (tab) => {
    await tab.focus("Schema");
    await tabTo(tab, "Answer");
    await tabTo(tab, "Show in JSON");
    await tab.press("Enter");
    assert.deepEqual(await tab.selection(), ["Answer", '"Shipped"']);
    await tabTo(tab, "Violations");
    await tab.press("ArrowRight");
    assert.match(await tab.text(".tree"), /^the answer/);
    await tabTo(tab, "Repair");
    await tab.press("Enter");
    await tab.text("dialog[open]");
    await tab.press("Enter");
    assert.match(await tab.status(), /1 violation/);
  });

  it.once("answers the common questions in its help", async (tab) => {
    await tab.click("Help");
    const questions = (await tab.texts("dialog[open] h3")).join(" ");
    for (const topic of ["counts as a schema", "not compile", "differ", "length", "not checked", "freeze"]) {
      assert.ok(questions.includes(topic), topic);
    }
    const licences = await tab.text(".licences");
    for (const part of [
      "@codemirror/view. Copyright",
      "brotli-dec-wasm",
      "serde_json",
      "Permission is hereby",
    ]) {
      assert.ok(licences.includes(part), part);
    }
  });
});
