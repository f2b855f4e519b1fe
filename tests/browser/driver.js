// Drives the built page as a user does: by names, keys, the clipboard and dropped files.
// Each action and each look first waits until the page has settled, so that no test depends on the machine's speed.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { browserNames, launch, PATIENCE_MS } from "../../scripts/browsers.js";
import { root } from "../../scripts/run.js";
import { recordOutput, stretchLongTimers, watchWork } from "./in-page.js";

export const pageFile = path.join(root, "dist", "misfit.html");
export const pageUrl = pathToFileURL(pageFile).href;

const MODIFIER = process.platform === "darwin" ? "Meta" : "Control";
const box = (name) => `[role="textbox"][aria-label="${name}"]`;
const asText = (value) => (typeof value === "string" ? value : JSON.stringify(value, null, 2));

/** `MISFIT_BROWSERS=chromium` leaves the other browser out. */
let chosen = process.env.MISFIT_BROWSERS?.split(",") ?? browserNames;
const isChosen = (name) => chosen.includes(name);

/** Defines this browser's tests of every file in one process, so that it starts once. */
export function testAllIn(name) {
  chosen = chosen.filter((other) => other === name);
  const folder = new URL(".", import.meta.url);
  const files = fs.readdirSync(folder).filter((file) => file.endsWith(".test.js"));
  for (const file of files) describe(file, () => import(new URL(file, folder)));
}

/** Each is started for the first test that needs it, and serves all the others of this process. */
const browsers = new Map();
after(async () => {
  for (const browser of browsers.values()) await (await browser).close();
});

function browserNamed(name) {
  if (!browsers.has(name)) browsers.set(name, launch(name));
  return browsers.get(name);
}

/**
 * Calls `define(it, browserName)` for each browser. `it` gives its test a new tab with the page open.
 * `it.once` is for a test of wording or logic, in which browsers do not differ. It runs in the first that is named.
 */
export function inBrowsers(names, define) {
  for (const name of names.filter(isChosen)) {
    describe(name, () => {
      const it = (title, body) =>
        test(title, async (context) => {
          const tab = await Tab.open(await browserNamed(name));
          context.after(() => tab.page.close());
          await body(tab, context);
          assert.deepEqual(tab.errors, []);
        });
      it.once = name === names[0] ? it : () => {};
      define(it, name);
    });
  }
}

export class Tab {
  errors = [];

  static async open(browser, url = pageUrl) {
    const tab = new Tab();
    tab.page = await browser.newPage();
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    tab.page.setDefaultTimeout(PATIENCE_MS);
    await tab.page.setViewport({ width: 1366, height: 700 });
    for (const script of [recordOutput, watchWork, stretchLongTimers])
      await tab.page.evaluateOnNewDocument(script);
    await tab.visit(url);
    return tab;
  }

  /** Goes to a copy of the page, and gives its first status. */
  async visit(url) {
    await this.#leave(() => this.page.goto(url));
    return this.status();
  }

  /** Waits until the function, which runs in the page, gives something true. */
  until(condition, ...values) {
    return this.page.waitForFunction(condition, { polling: 10 }, ...values);
  }

  async settle() {
    await this.until(() => window.isSettled());
  }

  /** Another tab of the same browser, for the rest of the test. */
  async openAnother(url, context) {
    const other = await Tab.open(this.page.browser(), url);
    context.after(() => other.page.close());
    return other;
  }

  /** The status area's text, once it has a result. */
  async status() {
    await this.until(
      () => window.isSettled() && !document.getElementById("status").textContent.startsWith("Still checking"),
    );
    return this.#read('[role="status"]');
  }

  async check(schema, answer) {
    await this.paste("Schema", schema);
    await this.paste("Answer", answer);
    return this.status();
  }

  async reload() {
    await this.#leave(() => this.page.reload());
    return this.status();
  }

  /** Over all that is in the box. */
  async paste(name, value) {
    await this.#selectAll(name);
    await this.pasteAtCursor(name, value);
  }

  async pasteAtCursor(name, value) {
    await this.settle();
    return this.page.$eval(
      box(name),
      (element, text) => {
        const event = new Event("paste", { bubbles: true, cancelable: true });
        element.dispatchEvent(Object.assign(event, { clipboardData: { getData: () => text } }));
      },
      asText(value),
    );
  }

  /** All of a box's text, also what is scrolled out of view. */
  async contents(name) {
    await this.#selectAll(name);
    return this.page.$eval(box(name), (element) => {
      let copied = "";
      const setData = (_, text) => {
        copied = text;
      };
      const event = new Event("copy", { bubbles: true, cancelable: true });
      element.dispatchEvent(Object.assign(event, { clipboardData: { clearData() {}, setData } }));
      return copied;
    });
  }

  /** Which box has the focus, and what is selected in it. */
  async selection() {
    await this.settle();
    return this.page.evaluate(() => [document.activeElement.ariaLabel, getSelection().toString()]);
  }

  async focus(name) {
    await this.settle();
    await this.page.focus(box(name));
  }

  /** `contents` is a string, an array of bytes, or `{ repeat, times }` for a large file. */
  drop(selector, name, contents) {
    return this.dropAll(selector, { [name]: contents });
  }

  /** Several files at once, by name. */
  async dropAll(selector, contentsByName) {
    await this.settle();
    return this.page.$eval(
      selector,
      (element, contentsByName) => {
        const files = Object.entries(contentsByName).map(([name, contents]) => {
          const pieces = contents.times
            ? [contents.repeat.repeat(contents.times), contents.end ?? ""]
            : [Array.isArray(contents) ? new Uint8Array(contents) : contents];
          return new File(pieces, name);
        });
        const dataTransfer = { types: ["Files"], files };
        const event = new Event("drop", { bubbles: true, cancelable: true });
        element.dispatchEvent(Object.assign(event, { dataTransfer }));
      },
      contentsByName,
    );
  }

  dropOn(name, fileName, contents) {
    return this.drop(box(name), fileName, contents);
  }

  /** Clicks the visible control whose text starts with this name. */
  async click(name, index = 0, options = {}) {
    const control = await this.until(
      (name, index) =>
        window.isSettled() &&
        [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, summary, label")]
          .filter((control) => control.checkVisibility() && !control.disabled && !control.closest("[inert]"))
          .filter((control) => control.textContent.trim().startsWith(name))[index],
      name,
      index,
    );
    await control.click(options);
  }

  async clickOn(selector) {
    await this.settle();
    await this.page.click(selector);
  }

  async select(selector, value) {
    await this.settle();
    assert.deepEqual(await this.page.select(selector, value), [value]);
  }

  /** The page's clock stands still meanwhile, since a pause between two keys would begin a new undo step. */
  async type(text) {
    await this.settle();
    await this.page.evaluate(() => {
      const now = performance.now();
      performance.now = () => now;
    });
    await this.page.keyboard.type(text);
    await this.page.evaluate(() => delete performance.now);
  }

  async press(...keys) {
    await this.settle();
    const held = keys.map((key) => (key === "Mod" ? MODIFIER : key));
    for (const key of held) await this.page.keyboard.down(key);
    for (const key of held.reverse()) await this.page.keyboard.up(key);
  }

  text(selector) {
    return this.waitFor(selector, "");
  }

  async texts(selector) {
    await this.settle();
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent.trim()));
  }

  paths() {
    return this.texts("#findings .violation .path");
  }

  /** Waits until the element's text has this in it, and gives the text. */
  async waitFor(selector, part) {
    await this.until(
      (selector, part) => window.isSettled() && document.querySelector(selector)?.textContent.includes(part),
      selector,
      part,
    );
    return this.#read(selector);
  }

  /** From now on a check's deadline and a notice's end come four times as soon as they do for a user. */
  async hurry() {
    await this.settle();
    await this.page.evaluate(() => Object.assign(window, { longTimerFactor: 1 / 4 }).longTimerFactor);
  }

  async isVisible(selector) {
    await this.settle();
    return this.page.$eval(selector, (element) => element.checkVisibility());
  }

  /** As when a link is pasted into the address bar of this tab. */
  async follow(fragment) {
    await this.settle();
    await this.page.evaluate((hash) => Object.assign(location, { hash }).hash, fragment);
  }

  copied() {
    return this.#take("copied");
  }

  saved() {
    return this.#take("saved");
  }

  #read(selector) {
    return this.page.$eval(selector, (element) => element.textContent.trim());
  }

  /** Firefox can report a navigation as done when the old page has only written its history entry. */
  async #leave(navigate) {
    await this.page.evaluate(() => Object.assign(window, { isOldPage: true }).isOldPage);
    await navigate();
    await this.until(() => !window.isOldPage && document.readyState === "complete");
  }

  async #take(name) {
    await this.until((name) => window[name], name);
    return this.page.evaluate((name) => {
      const value = window[name];
      delete window[name];
      return value;
    }, name);
  }

  async #selectAll(name) {
    await this.focus(name);
    await this.press("Mod", "a");
  }
}
