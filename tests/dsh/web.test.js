// One visit to DSH's page. The tests are its steps, in order.
import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { launch } from "../../scripts/browsers.js";
import { installDsh } from "./support/harness.js";
import { startModel } from "./support/model.js";

const model = await startModel();
const dsh = await installDsh(model);
// This leaves a workspace behind, which the page would otherwise ask for in a native dialog.
await dsh.runHeadless();
const browser = await launch("chromium");
let web;
after(async () => {
  await browser.close();
  await web?.stop();
  model.close();
});

const page = await browser.newPage();
await page.setViewport({ width: 1200, height: 1100 });

const card = (id) => `[data-chat-call-id="${id}"]`;
const textOf = (selector) => page.$eval(selector, (element) => element.textContent);
const badgeOn = (id) => page.waitForSelector(`${card(id)} ::-p-text(compat bypass)`, { visible: true });

async function send(...calls) {
  const ids = model.willCall(...calls);
  await page.locator("textarea").fill("Do the task.");
  await page.locator('button[aria-label="Send message"]').click();
  return ids;
}

async function turnEnds(lastId) {
  await model.hears(lastId);
  await page.waitForSelector('button[aria-label="Send message"]');
}

async function expand(id) {
  await page.locator(`${card(id)} [aria-expanded=false]`).click();
  await page.waitForSelector(`${card(id)} ::-p-text(OUT)`);
}

async function start(settings, env) {
  await web?.stop();
  dsh.setSettings(settings);
  web = await dsh.startWeb(env);
  await page.goto(web.url);
  await page.locator("button::-p-text(Continue)").click();
  await page.waitForSelector("[role=dialog]", { hidden: true });
}

/** Rejects once the process is gone. Skip does not wait for that. */
async function watch(pid) {
  for (let tries = 0; tries < 300; tries++) {
    process.kill(pid, 0);
    await setTimeout(100);
  }
}

let changed;
let untouched;

test("a changed call has a yellow badge on its card, and other calls have none", async () => {
  // Commands run unconfined, because not every machine has a sandbox for them.
  await start("toolcall-compat: { stuckAfterMs: 1000 }", { DSH_PERMISSION_MODE: "danger-full-access" });
  [changed, untouched] = await send(
    ["bash", { command: "echo hi", description: "Say hi", sandbox_permissions: "", justification: "" }],
    ["schema", { schema: { type: "string" }, data: 'one\n"two" C:\\new' }],
  );
  await turnEnds(untouched);
  const badge = await badgeOn(changed);
  assert.equal(
    await badge.evaluate((element) => getComputedStyle(element).backgroundColor),
    "rgb(253, 224, 71)",
  );
  assert.doesNotMatch(await textOf(card(untouched)), /compat bypass/);
  assert.equal(model.resultOf(changed), "hi\n");
});

test("an expanded call shows escapes as characters", async () => {
  await expand(untouched);
  assert.ok((await textOf(card(untouched))).includes('one\n"two" C:\\new'));
});

test("Skip ends a call that hangs, and the model is told not to retry it", async () => {
  const [id] = await send([
    "bash",
    { command: "echo $$ > pid; exec sleep 600", description: "Wait", timeoutMs: 600_000 },
  ]);
  await page.waitForSelector("::-p-text(The bash call may be unresponsive)", { visible: true });
  await page.locator("button::-p-text(Skip)").click();
  await turnEnds(id);
  assert.match(model.resultOf(id), /skipped .* because it was unresponsive\. Do not retry it/);
  await page.waitForSelector("button::-p-text(Skip)", { hidden: true });

  const pid = Number(fs.readFileSync(path.join(dsh.workspace, "pid"), "utf8"));
  await assert.rejects(watch(pid), { code: "ESRCH" });
});

test("the badge outlives a restart, and `renderEscapes: false` leaves escapes alone", async () => {
  await start("toolcall-compat: { renderEscapes: false, stuckAfterMs: 1000 }");
  await page.locator("[role=treeitem]:not([aria-expanded])::-p-text(Do the task)").click();
  await badgeOn(changed);
  await expand(untouched);
  assert.ok((await textOf(card(untouched))).includes(String.raw`one\n\"two\" C:\\new`));
});

test("a real request for more rights goes to the user", async () => {
  await page.locator("button::-p-text(New Session)").click();
  await page.waitForSelector(card(changed), { hidden: true });
  const request = {
    sandbox_permissions: "danger-full-access",
    justification: "The file is needed elsewhere.",
  };
  const [id] = await send(["write", { file_path: "allowed", content: "written", ...request }]);
  await page.waitForSelector("::-p-text(The file is needed elsewhere.)", { visible: true });
  assert.ok(!fs.existsSync(path.join(dsh.workspace, "allowed")));
  await page.locator("button::-p-text(Allow)").click();
  await turnEnds(id);
  assert.ok(fs.existsSync(path.join(dsh.workspace, "allowed")));
  assert.doesNotMatch(await textOf(card(id)), /compat bypass/);
});
