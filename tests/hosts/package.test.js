// The packed package, installed outside the checkout and used as a dependency.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import fs from "node:fs";
import path from "node:path";
import { test } from "node:test";
import * as vite from "vite";
import { launch, PATIENCE_MS } from "../../scripts/browsers.js";
import { root } from "../../scripts/run.js";
import { examplesOf } from "../support/manual.js";
import { pack, scratch } from "./support/scratch.js";

const USE = `import { check, createChecker, schemaTool } from "misfit";
  async function use() {
    const schema = '{"type": "string"}';
    const checker = createChecker({ timeoutMs: 3000 });
    const runaway = await checker.check('{"pattern": "^(?=a)(a+)+$"}', '"${"a".repeat(60)}!"');
    const next = await checker.check(schema, '"a"');
    const tool = await schemaTool({ schema, data: 1 });
    return [check(schema, "1").status, runaway.status, next.status, tool.valid].join(" ");
  }`;
const USED = "invalid stopped valid false";

const app = scratch({
  "package.json": { type: "module" },
  "schema.json": { type: "integer" },
  "program.js": `${USE} console.log(await use());`,
  "main.js": `${USE} use().then((text) => { document.body.innerHTML = "<output>" + text + "</output>"; });`,
  "index.html": '<!doctype html><script type="module" src="/main.js"></script>',
  "tsconfig.json": {
    compilerOptions: { strict: true, noEmit: true, module: "nodenext", lib: ["es2022"], types: [] },
  },
  "typed.ts": `${USE}
    import { compile, repair, retryPrompt, type Report } from "misfit";
    const report: Report = compile("{}", { draft: "7" }).check(new Uint8Array());
    export const prompt: string = retryPrompt(repair("{}", "1")?.report ?? report);
    // @ts-expect-error
    check("{}", { a: 1 });
    // @ts-expect-error
    report.verdict.message;`,
});
const tarball = pack();
// The timeout is for a process that never ends.
const run = (command, args, options) =>
  execFileSync(command, args, { cwd: app, encoding: "utf8", timeout: 120_000, ...options });
run("npm", ["install", "--offline", "--no-audit", "--silent", tarball]);

test("it brings no other package, and holds the page", () => {
  const installed = fs.readdirSync(path.join(app, "node_modules")).filter((name) => !name.startsWith("."));
  assert.deepEqual(installed, ["misfit"]);
  assert.ok(fs.existsSync(path.join(app, "node_modules/misfit/dist/misfit.html")));
});

test("the command runs, and serves MCP", () => {
  const command = path.join(app, "node_modules/.bin/misfit");
  assert.match(run(command, ["check", "schema.json", "-"], { input: "1" }), /<stdin>: valid/);
  const ping = `${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "ping" })}\n`;
  assert.deepEqual(JSON.parse(run(command, ["mcp"], { input: ping })).result, {});
});

test("the manual's global install gives the command", () => {
  const prefix = scratch();
  const { body } = examplesOf("command-line.md").find(({ body }) => body.includes("--global"));
  const env = { ...process.env, npm_config_prefix: prefix, npm_config_offline: "true" };
  run("sh", ["-ec", body], { cwd: path.dirname(tarball), env });
  assert.match(run(path.join(prefix, "bin/misfit"), ["--help"]), /Usage:/);
});

test("a program imports the module, and ends without closing its workers", () => {
  assert.equal(run(process.execPath, ["program.js"]), `${USED}\n`);
});

test("the types need no other declarations, and catch mistakes", () => {
  assert.equal(run(process.execPath, [path.join(root, "node_modules/typescript/bin/tsc")]), "");
});

test("the module works in a Vite app, in development and when built", async (context) => {
  const browser = await launch("chromium");
  context.after(() => browser.close());
  const config = {
    root: app,
    logLevel: "error",
    server: { host: "127.0.0.1", port: 0 },
    preview: { port: 0 },
  };
  const shownBy = async (server) => {
    context.after(() => server.close());
    const page = await browser.newPage();
    page.setDefaultTimeout(PATIENCE_MS);
    await page.goto(server.resolvedUrls.local[0]);
    return (await page.waitForSelector("output")).evaluate((output) => output.textContent);
  };

  assert.equal(await shownBy(await (await vite.createServer(config)).listen()), USED);
  await vite.build(config);
  assert.equal(await shownBy(await vite.preview(config)), USED);
});
