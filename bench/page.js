// node bench/page.js measures the built page in Chromium. Each time ends once the frame has been drawn.
import fs from "node:fs";
import os from "node:os";
import path from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import { ensureBrowsers, launch } from "../scripts/browsers.js";
import { root } from "../scripts/run.js";
import { pageFeatures } from "./page-features.js";

const OPENINGS = 7;
const KEYS = 40;
const BETWEEN_KEYS_MS = 100;
const file = path.join(root, "dist", "misfit.html");

/** @typedef {import("puppeteer-core").Page} Page */
/** @typedef {{ keys: number[], frames: number[], results: number[] }} Times */

/** Runs in the page. Notes when each key went down, when it was drawn, and when each result was. */
function recordTimes() {
  /** @type {Times} */
  const times = { keys: [], frames: [], results: [] };
  Object.assign(window, { times });
  const onceDrawn = (/** @type {number[]} */ list) =>
    requestAnimationFrame(() => setTimeout(() => list.push(performance.now())));
  addEventListener("keydown", ({ timeStamp }) => times.keys.push(timeStamp), true);
  addEventListener("beforeinput", () => onceDrawn(times.frames), true);
  new MutationObserver((changes) => {
    const isResult = changes.some(
      ({ target }) => target instanceof Element && target.matches("#status:has(.verdict)"),
    );
    if (isResult) onceDrawn(times.results);
  }).observe(document, { subtree: true, childList: true });
}

/**
 * Waits for a result later than the last key, and starts the record anew.
 * @param {Page} page
 * @returns {Promise<Times>}
 */
async function takeTimes(page) {
  await page.waitForFunction("times.results.at(-1) > (times.frames.at(-1) ?? 0) - 5", { polling: 100 });
  return /** @type {Promise<Times>} */ (
    page.evaluate(
      "({ keys: times.keys.splice(0), frames: times.frames.splice(0), results: times.results.splice(0) })",
    )
  );
}

/** @param {import("puppeteer-core").Browser} browser */
async function open(browser) {
  const page = await browser.newPage();
  await page.setViewport({ width: 1366, height: 700 });
  await page.evaluateOnNewDocument(recordTimes);
  await page.goto(pathToFileURL(file).href);
  const { results } = await takeTimes(page);
  return { page, firstResult: results[0] ?? Number.NaN };
}

/**
 * Types blanks before the first violation, which must leave the result as it is.
 * @param {Page} page
 * @param {string} expected
 */
async function type(page, expected) {
  await page.keyboard.press("F8");
  await page.keyboard.press("ArrowLeft");
  await page.evaluate("times.keys.length = 0");
  for (let key = 0; key < KEYS; key++)
    await Promise.all([page.keyboard.press("Space"), sleep(BETWEEN_KEYS_MS)]);
  const { keys, frames, results } = await takeTimes(page);
  const status = await page.$eval("#status", ({ textContent }) => textContent);
  if (!status.includes(expected)) throw new Error(`Expected "${expected}", but the page says "${status}".`);
  const delay = (/** @type {number | undefined} */ end, /** @type {number} */ key) =>
    (end ?? Number.NaN) - key;
  return {
    toFrame: keys.map((key, index) => delay(frames[index], key)),
    toResult: keys.map((key) =>
      delay(
        results.find((result) => result > key),
        key,
      ),
    ),
  };
}

/**
 * Puts a 10 MB order with 1,000 violations beside the example's schema.
 * @param {Page} page
 * @param {number} indent
 */
function dropLargeAnswer(page, indent) {
  return page.$eval(
    "#answer-pane",
    (pane, indent) => {
      const count = indent ? 172_000 : 310_000;
      const line = (/** @type {number} */ at) => ({
        sku: `ITEM-é-${at}`,
        qty: at % (count / 1000) === 0 ? 0 : 1,
      });
      const lines = Array.from({ length: count }, (_, at) => line(at));
      const dataTransfer = new DataTransfer();
      const text = JSON.stringify({ id: "A", status: "shipped", lines }, null, indent);
      dataTransfer.items.add(new File([text], "large.json"));
      pane.dispatchEvent(new DragEvent("drop", { dataTransfer }));
      return dataTransfer.files[0]?.size ?? 0;
    },
    indent,
  );
}

/** @param {number[]} times */
function spread(times) {
  const sorted = times.toSorted((a, b) => a - b);
  return `median ${sorted[sorted.length >> 1]?.toFixed(0)} ms, worst ${sorted.at(-1)?.toFixed(0)} ms`;
}

await ensureBrowsers(["chromium"]);
const browser = await launch();
try {
  console.log(`${await browser.version()}, ${os.availableParallelism()} cores of ${os.cpus()[0]?.model}`);
  console.log(`Size, gzipped: ${Math.ceil(gzipSync(fs.readFileSync(file)).length / 1000)} kB`);

  const openings = [];
  for (let round = 0; round < OPENINGS; round++) {
    const { page, firstResult } = await open(browser);
    openings.push(firstResult);
    await page.close();
  }
  console.log(`Opening to first result: ${spread(openings)}`);

  const { page } = await open(browser);
  console.log(`Key to result, ordinary pair: ${spread((await type(page, "3 violations")).toResult)}`);
  for (const indent of [2, 0]) {
    const bytes = await dropLargeAnswer(page, indent);
    await takeTimes(page);
    const { toFrame, toResult } = await type(page, ": 1,000 violations");
    console.log(`${(bytes / 1e6).toFixed(1)} MB ${indent ? "indented" : "on one line"}, 1,000 violations:`);
    console.log(`  key to frame: ${spread(toFrame)}; last key to result: ${toResult.at(-1)?.toFixed(0)} ms`);
  }
  await page.close();
  await pageFeatures(async () => (await open(browser)).page);
} finally {
  await browser.close();
}
