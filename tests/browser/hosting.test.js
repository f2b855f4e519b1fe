import assert from "node:assert/strict";
import { once } from "node:events";
import fs from "node:fs";
import http from "node:http";
import os from "node:os";
import path from "node:path";
import { pathToFileURL } from "node:url";
import { root } from "../../scripts/run.js";
import { inBrowsers, pageFile } from "./driver.js";

const built = (name) => fs.readFileSync(path.join(root, "dist", "site", name), "utf8");
const policyOf = (html) => html.match(/"Content-Security-Policy" content="(.*?)"/)[1];

/**
 * Serves dist/site in a folder, with the caching that GitHub Pages asks for.
 * `site.exceptions` has other answers by path, each as a status, headers and a body.
 */
async function host(context, exceptions = {}) {
  const site = { page: built("index.html"), exceptions };
  const server = http.createServer(({ url }, response) => {
    const [status, headers, text] = site.exceptions[url] ?? [];
    if (status) return response.writeHead(status, headers).end(text);
    const [type, body] = url.endsWith(".js")
      ? ["javascript", built("service-worker.js")]
      : ["html", site.page];
    response.writeHead(200, { "Content-Type": `text/${type}`, "Cache-Control": "max-age=600" }).end(body);
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  site.url = `http://127.0.0.1:${server.address().port}/misfit/`;
  site.goOffline = () => server.close().closeAllConnections();
  context.after(site.goOffline);
  return site;
}

async function visit(tab, url) {
  await tab.visit(url);
  await tab.page.evaluate(async () => (await navigator.serviceWorker.ready).scope);
}

async function downloadAndOpen(tab, context) {
  await tab.check({ title: "my-own-schema" }, '"my-own-answer"');
  await tab.click("Download this page");
  const { name, text } = await tab.saved();
  assert.doesNotMatch(text, /my-own-/);
  assert.equal(policyOf(text), policyOf(fs.readFileSync(pageFile, "utf8")));
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), "misfit-"));
  context.after(() => fs.rmSync(folder, { recursive: true }));
  fs.writeFileSync(path.join(folder, name), text);
  const copy = await tab.openAnother(pathToFileURL(path.join(folder, name)).href, context);
  assert.match(await copy.status(), /3 violations/);
  assert.deepEqual(copy.errors, []);
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("reloads a hosted copy offline after one visit", async (tab, context) => {
    const site = await host(context);
    await visit(tab, site.url);
    await tab.check({ type: "string" }, "1");
    site.goOffline();
    assert.match(await tab.reload(), /must be string/);
  });

  it("picks up a new version, and then has that one offline", async (tab, context) => {
    const site = await host(context);
    await visit(tab, site.url);
    site.page = site.page.replace("<title>", "<title>New ");
    await tab.reload();
    assert.match(await tab.page.title(), /^New /);
    await tab.until(
      async (url) => (await (await caches.match(url)).text()).includes("<title>New "),
      site.url,
    );
    site.goOffline();
    await tab.reload();
    assert.match(await tab.page.title(), /^New /);
  });

  it("reloads, online and offline, from a host that has only index.html or redirects to it", async (tab, context) => {
    for (const folder of [[404], [302, { Location: "/misfit/index.html" }]]) {
      const site = await host(context, { "/misfit/": folder });
      await visit(tab, `${site.url}index.html`);
      assert.match(await tab.reload(), /3 violations/);
      await visit(tab, site.url);
      site.goOffline();
      assert.match(await tab.reload(), /3 violations/);
    }
  });

  it("works offline on a host that serves the folder without its slash", async (tab, context) => {
    const away = [308, { Location: "/misfit" }];
    const site = await host(context, {
      "/service-worker.js": [404],
      "/misfit/": away,
      "/misfit/index.html": away,
    });
    await tab.visit(site.url.slice(0, -1));
    assert.ok((await tab.waitFor("#notice", "offline")).includes(site.url));
    await tab.until(
      async (url) => (await navigator.serviceWorker.getRegistration(url)).active?.state === "activated",
      site.url,
    );
    site.goOffline();
    assert.match(await tab.reload(), /3 violations/);
  });

  it.once("says so if a host has no service worker for it", async (tab, context) => {
    const site = await host(context, { "/misfit/service-worker.js": [404] });
    await tab.visit(site.url);
    await tab.waitFor("#notice", "will not open offline");
  });

  it("lets a host ask for a sign-in, and does not keep that page as its own", async (tab, context) => {
    const site = await host(context);
    await visit(tab, site.url);
    const form = [200, { "Content-Type": "text/html" }, "<title>Sign in</title>"];
    for (const [index, answer] of [[302, { Location: "/sign-in" }], form].entries()) {
      site.exceptions = { "/misfit/": answer, "/sign-in": form };
      await tab.page.goto(site.url);
      assert.equal(await tab.page.title(), "Sign in", `case ${index}`);
    }
    site.goOffline();
    assert.match(await tab.reload(), /3 violations/);
  });

  it.once("shows the tab's newest work in a page that the Back button revives", async (tab, context) => {
    const site = await host(context);
    await visit(tab, site.url);
    await tab.check({ const: 1 }, '"older"');
    await visit(tab, `${site.url}?later`);
    await tab.paste("Answer", '"newer"');
    await tab.status();
    await tab.page.goBack();
    await tab.until(() => location.search === "");
    await tab.waitFor("#findings", "newer");
  });

  it("saves itself as a working file, without the user's text", downloadAndOpen);

  it.once("saves a hosted copy as the same single file", async (tab, context) => {
    await tab.visit((await host(context)).url);
    await downloadAndOpen(tab, context);
  });
});
