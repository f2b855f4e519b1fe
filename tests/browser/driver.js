// Drives the built page as a user does: by names, keys, the clipboard and dropped files.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, describe, test } from "node:test";
import { pathToFileURL } from "node:url";
import { browserNames, launch } from "../../scripts/browsers.js";
import { root } from "../../scripts/run.js";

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

/** Runs in the page. Keeps what is copied and saved where a test can read it. */
function recordOutput() {
  if (navigator.clipboard)
    navigator.clipboard.writeText = async (text) => Object.assign(window, { copied: text });
  const blobs = new Map();
  const createUrl = URL.createObjectURL;
  URL.createObjectURL = (blob) => {
    const url = createUrl(blob);
    blobs.set(url, blob);
    return url;
  };
  HTMLAnchorElement.prototype.click = function () {
    blobs
      .get(this.href)
      .text()
      .then((text) => Object.assign(window, { saved: { name: this.download, text } }));
  };
}

export class Tab {
  errors = [];

  static async open(browser, url = pageUrl) {
    const tab = new Tab();
    tab.page = await browser.newPage();
    tab.page.on("pageerror", (error) => tab.errors.push(error.message));
    await tab.page.setViewport({ width: 1366, height: 700 });
    await tab.page.evaluateOnNewDocument(recordOutput);
    await tab.page.goto(url);
    await tab.status();
    return tab;
  }

  /** Another tab of the same browser, for the rest of the test. */
  async openAnother(url, context) {
    const other = await Tab.open(this.page.browser(), url);
    context.after(() => other.page.close());
    return other;
  }

  /** The status area's text, once it has a result. */
  async status() {
    await this.page.waitForFunction(
      () =>
        /^(?!Starting|Checking|Still checking)./.test(document.querySelector('[role="status"]').textContent),
      { polling: 10 },
    );
    return this.text('[role="status"]');
  }

  async check(schema, answer) {
    await this.paste("Schema", schema);
    await this.paste("Answer", answer);
    return this.status();
  }

  async reload() {
    // Firefox can report the reload as done when the old page has only written its history entry.
    await this.page.evaluate(() => Object.assign(window, { isOldPage: true }).isOldPage);
    await this.page.reload();
    await this.page.waitForFunction(() => !window.isOldPage && document.readyState === "complete", {
      polling: 10,
    });
    return this.status();
  }

  /** Over all that is in the box. */
  async paste(name, value) {
    await this.#selectAll(name);
    await this.pasteAtCursor(name, value);
  }

  pasteAtCursor(name, value) {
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
  selection() {
    return this.page.evaluate(() => [document.activeElement.ariaLabel, getSelection().toString()]);
  }

  focus(name) {
    return this.page.focus(box(name));
  }

  /** `contents` is a string, an array of bytes, or `{ repeat, times }` for a large file. */
  drop(selector, name, contents) {
    return this.dropAll(selector, { [name]: contents });
  }

  /** Several files at once, by name. */
  dropAll(selector, contentsByName) {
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
    const control = await this.page.waitForFunction(
      (name, index) =>
        [...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button, summary, label")]
          .filter((control) => control.checkVisibility() && !control.disabled && !control.closest("[inert]"))
          .filter((control) => control.textContent.trim().startsWith(name))[index],
      { polling: 10 },
      name,
      index,
    );
    await control.click(options);
  }

  async press(...keys) {
    const held = keys.map((key) => (key === "Mod" ? MODIFIER : key));
    for (const key of held) await this.page.keyboard.down(key);
    for (const key of held.reverse()) await this.page.keyboard.up(key);
  }

  async text(selector) {
    await this.page.waitForSelector(selector);
    return this.page.$eval(selector, (element) => element.textContent.trim());
  }

  texts(selector) {
    return this.page.$$eval(selector, (elements) => elements.map((element) => element.textContent.trim()));
  }

  paths() {
    return this.texts("#findings .violation .path");
  }

  /** Waits until the element's text has this in it, and gives the text. */
  async waitFor(selector, part) {
    await this.page.waitForFunction(
      (selector, part) => document.querySelector(selector)?.textContent.includes(part),
      { polling: 10 },
      selector,
      part,
    );
    return this.text(selector);
  }

  /** From now on the page's timers of four seconds or more run ten times as fast. */
  hurry() {
    return this.page.evaluate(() => {
      const wait = setTimeout;
      window.setTimeout = (act, delay) => wait(act, delay >= 4000 ? delay / 10 : delay);
    });
  }

  isVisible(selector) {
    return this.page.$eval(selector, (element) => element.checkVisibility());
  }

  /** As when a link is pasted into the address bar of this tab. */
  follow(fragment) {
    return this.page.evaluate((hash) => Object.assign(location, { hash }).hash, fragment);
  }

  copied() {
    return this.#take("copied");
  }

  saved() {
    return this.#take("saved");
  }

  async #take(name) {
    await this.page.waitForFunction((name) => window[name], { polling: 10 }, name);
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
