import assert from "node:assert/strict";
import { once } from "node:events";
import http from "node:http";
import { inBrowsers } from "./driver.js";
import { jsonLines, tool } from "./samples.js";

/** A server that should never hear from the page. */
async function listen(context) {
  const requests = [];
  const server = http.createServer((request, response) => {
    requests.push(request.url);
    response.writeHead(200, { "Access-Control-Allow-Origin": "*" }).end("{}");
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  context.after(() => server.close());
  return { requests, url: `http://127.0.0.1:${server.address().port}/` };
}

inBrowsers(["chromium", "firefox"], (it) => {
  it("makes no request, also for a $ref", async (tab, context) => {
    const { requests, url } = await listen(context);
    tab.page.on(
      "request",
      (request) => /^(file|blob|data):/.test(request.url()) || requests.push(request.url()),
    );
    await tab.reload();
    assert.match(await tab.check({ $schema: `${url}meta`, $ref: `${url}a.json` }, "1"), /cannot be used/);
    await tab.click("Copy link");
    await tab.copied();
    assert.deepEqual(requests, []);
  });

  it("is forbidden by its policy to connect, to load and to evaluate", async (tab, context) => {
    const { requests, url } = await listen(context);
    await tab.page.evaluate((url) => {
      const blocked = new Set();
      document.addEventListener("securitypolicyviolation", ({ effectiveDirective }) => {
        document.title = [...blocked.add(effectiveDirective)].sort().join(" ");
      });
      fetch(url).catch(() => {});
      new Image().src = url;
      // The driver's own calls are exempt from the policy. A string given to a timer is not.
      setTimeout("window.hasEvaluated = true");
    }, url);
    await tab.waitFor("title", "connect-src img-src script-src");
    assert.equal(await tab.page.evaluate(() => window.hasEvaluated), undefined);
    assert.deepEqual(requests, []);
    // Firefox also reports each refusal as an error of the page.
    tab.errors = tab.errors.filter((error) => !error.startsWith("Content-Security-Policy"));
  });

  it("keeps markup in keys, values, names and files as text", async (tab) => {
    const markup = "<img src=x><i>a";
    const schema = { properties: { [markup]: { const: markup, description: markup, format: markup } } };
    const showsAsText = async (selector) => {
      await tab.waitFor(selector, markup);
      assert.deepEqual(await tab.texts("img:not(.cm-widgetBuffer), i"), []);
    };
    await tab.check({ tools: [tool(markup, schema), tool("other", {})] }, `{"${markup}": "${markup}!",}`);
    await tab.select("#tool", markup);
    for (const selector of [".violation .path", ".violation .message", "#schema-reading"])
      await showsAsText(selector);
    await tab.click("Repair");
    await showsAsText("dialog[open]");
    await tab.click("Apply");
    await showsAsText('[role="status"]');
    await tab.click("Schema explained");
    await showsAsText(".tree");
    await tab.dropOn("Answer", `${markup}.jsonl`, jsonLines({ [markup]: 1 }));
    await showsAsText("#batch-chart");
  });
});
