// Times each feature in the page, from dropping the files to the frame that shows the result, clicks included.
import { FEATURES, SIZES } from "./feature-jobs.js";

const ROUNDS = 3;

/** @typedef {import("./feature-jobs.js").InPage} InPage */

/**
 * Runs in the page. Gives the milliseconds that it took.
 * @param {import("./feature-jobs.js").Input} input
 * @param {InPage} inPage
 */
async function carryOut({ schema, answer }, { files = ["answer.txt"], steps }) {
  /** @type {<T>(find: () => T, what: string) => Promise<T>} */
  const until = async (find, what) => {
    for (const end = performance.now() + 30_000; performance.now() < end; ) {
      await new Promise(requestAnimationFrame);
      const found = find();
      if (found) return found;
    }
    throw new Error(`The page shows no "${what}".`);
  };
  const click = async (/** @type {string} */ name) => {
    const buttons = () => [
      ...(document.querySelector("dialog[open]") ?? document).querySelectorAll("button"),
    ];
    const isIt = (/** @type {HTMLButtonElement} */ button) =>
      (button.ariaLabel ?? button.textContent).startsWith(name) &&
      button.checkVisibility() &&
      !button.disabled &&
      !button.closest("[inert]");
    (await until(() => buttons().find(isIt), name))?.click();
  };
  const drop = (/** @type {string} */ pane, /** @type {string[]} */ names, /** @type {string} */ text) => {
    const dataTransfer = new DataTransfer();
    for (const name of names) dataTransfer.items.add(new File([text], name));
    document.getElementById(pane)?.dispatchEvent(new DragEvent("drop", { dataTransfer }));
  };

  await click("Clear the answer");
  await click("Clear the schema");
  await until(() => !document.querySelector("#status .verdict"), "empty status");
  const start = performance.now();
  drop("schema-pane", ["schema.txt"], schema);
  if (answer) drop("answer-pane", files, answer);
  for (const step of steps) {
    if (typeof step === "string") await click(step);
    else await until(() => document.querySelector(step[0])?.textContent.includes(step[1]), step[1]);
  }
  await new Promise((resolve) => setTimeout(resolve));
  return performance.now() - start;
}

/** @param {() => Promise<import("puppeteer-core").Page>} openTab */
export async function pageFeatures(openTab) {
  console.log("Features, in a new tab: ms on a small input, and on a large one");
  for (const [name, { input, page: inPage }] of Object.entries(FEATURES)) {
    if (!inPage) continue;
    const cells = [];
    for (const size of SIZES) {
      const times = [];
      while (times.length < ROUNDS) {
        const tab = await openTab();
        times.push(await tab.evaluate(carryOut, input(size), inPage));
        await tab.close();
      }
      cells.push(
        Math.min(...times)
          .toFixed(0)
          .padStart(7),
      );
    }
    console.log(`  ${name.padEnd(32)}${cells.join("")}`);
  }
}
