import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import { root } from "../../scripts/run.js";
import { serve } from "../../scripts/serve.js";

const pageFile = path.join(root, "dist", "misfit.html");

test("npm start serves the page alone, on loopback, at another port if the first is taken", async (context) => {
  const first = await serve(pageFile, 0);
  const second = await serve(pageFile, first.server.address().port);
  context.after(() => [first, second].map(({ server }) => server.close().closeAllConnections()));
  assert.equal(second.server.address().address, "127.0.0.1");
  assert.notEqual(second.url, first.url);
  assert.equal(await (await fetch(second.url)).text(), fs.readFileSync(pageFile, "utf8"));
  assert.equal((await fetch(`${second.url}package.json`)).status, 404);
});
