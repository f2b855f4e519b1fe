// No key loses work. tests/page runs many more sequences, on the model alone.
import assert from "node:assert/strict";
import { runSequence } from "../support/sequences.js";
import { inBrowsers } from "./driver.js";
import { fragmentOf } from "./samples.js";

const BOXES = { schema: "Schema", answer: "Answer" };

/** Carries out a sequence's actions with the page's own controls. */
function userOf(tab) {
  const kept = async () => {
    await tab.settle();
    return tab.page.evaluate(() => {
      dispatchEvent(new Event("beforeunload"));
      return JSON.parse(sessionStorage.getItem("misfit.3"));
    });
  };
  const untilKept = (text) =>
    tab.until((text) => {
      dispatchEvent(new Event("beforeunload"));
      return JSON.stringify(JSON.parse(sessionStorage.getItem("misfit.3")).work).includes(text);
    }, text);
  // Not with the pointer, whose second click on one spot would be taken for half of a double click.
  const press = (selector) =>
    tab.page.$eval(selector, (control) => {
      const isThere = control.checkVisibility();
      if (isThere) control.click();
      return isThere;
    });
  const focus = (side) => (side ? tab.focus(BOXES[side]) : tab.page.focus("#copy-link"));
  const typeDocument = async (text) => {
    if ((await tab.texts("#documents button")).length === 0) {
      await user.openLink({ schema: "{}", answer: "linked", options: { documents: { "a.json": "{}" } } });
    }
    await press("#documents button");
    await tab.type(text);
  };
  const user = {
    kept,
    async type(side, text) {
      await focus(side);
      await tab.press("Mod", "End");
      await tab.type(text);
    },
    async openFile(side, text) {
      await tab.dropOn(BOXES[side], "file.json", text);
      await untilKept(text);
    },
    clear: (side) => press(`#${side}-clear`),
    openExample: () => tab.select("#examples", "A union"),
    async openLink(work) {
      await tab.follow(fragmentOf(work));
      await untilKept(JSON.stringify(work.options));
    },
    async supply(_, text) {
      await typeDocument(text);
      await tab.click("Use it");
    },
    async reloadInDialog(_, text) {
      await typeDocument(text);
      const { work } = await kept();
      await tab.reload();
      assert.deepEqual((await kept()).work, work);
    },
    async chooseField(at) {
      await tab.status();
      await tab.page.$eval("#choose-field", (control) => control.click());
      await tab.text("dialog[open]");
      await tab.press("Mod", "a");
      await tab.type(`${at}\n`);
    },
    bringBack: () => press("#bring-back"),
    async discard() {
      const before = await kept();
      if (!(await press("#discard"))) return undefined;
      const left = (await kept()).setAside.map((entry) => JSON.stringify(entry));
      return before.setAside.findLast((entry) => !left.includes(JSON.stringify(entry)));
    },
    undo: (side) => focus(side).then(() => tab.press("Mod", "z")),
    redo: (side) => focus(side).then(() => tab.press("Mod", "Shift", "z")),
    async reload() {
      const { work } = await kept();
      assert.deepEqual(
        [await tab.contents("Schema"), await tab.contents("Answer")],
        [work.schema, work.answer],
      );
      await tab.reload();
      assert.deepEqual((await kept()).work, work);
    },
  };
  return user;
}

inBrowsers(["chromium", "firefox"], (it) => {
  for (const seed of [1, 2]) {
    it(`loses nothing in random sequence ${seed}`, (tab) => runSequence(seed, 40, userOf(tab)));
  }

  it("keeps the user's work through a link, Bring it back, an undo and a reload", async (tab) => {
    await tab.check('{"const": "mine"}', '"mine"');
    await userOf(tab).openLink({ schema: "{}", answer: "1", options: { formats: true } });
    await tab.click("Bring it back");
    await tab.press("Mod", "z");
    await tab.reload();
    assert.equal(await tab.contents("Answer"), "1");
    await tab.click("Bring it back");
    assert.deepEqual(
      [await tab.contents("Schema"), await tab.contents("Answer")],
      ['{"const": "mine"}', '"mine"'],
    );
  });

  it("undoes a typed word in the answer, and leaves a later document and option alone", async (tab) => {
    await tab.check('{"$ref": "day.json"}', '"soon"');
    await tab.press("ArrowLeft");
    await tab.type("er");
    await tab.click("Supply the document");
    await tab.type('{"format": "date"}');
    await tab.click("Use it");
    await tab.click("Check formats");
    await tab.focus("Answer");
    await tab.press("Mod", "z");
    await tab.waitFor("#findings .violation", '"soon"');
    await tab.press("Mod", "Shift", "z");
    await tab.type("!");
    await tab.waitFor("#findings .violation", '"sooner!"');
  });

  it("keeps what is typed in the open document dialog through a reload", async (tab) => {
    await tab.check('{"$ref": "id.json"}', "1");
    await tab.click("Supply the document");
    await tab.type('{"type": "string"}');
    await tab.reload();
    await tab.click("Bring it back");
    assert.match(await tab.status(), /1 violation/);
  });
});
