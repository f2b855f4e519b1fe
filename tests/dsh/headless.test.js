import assert from "node:assert/strict";
import fs from "node:fs";
import path from "node:path";
import { after, beforeEach, test } from "node:test";
import { exampleOf } from "../support/manual.js";
import { installDsh } from "./support/harness.js";
import { startModel } from "./support/model.js";

const model = await startModel();
after(() => model.close());
const dsh = await installDsh(model);
beforeEach(() => dsh.setSettings(""));

const write = (name, more) => ["write", { file_path: name, content: "written", ...more }];
const wasWritten = (name) => fs.existsSync(path.join(dsh.workspace, name));

test("the model is offered the schema tool, and gets its results", async () => {
  const schema = { properties: { qty: { type: "integer", default: 1 } } };
  const ids = model.willCall(
    ["schema", { schema, data: { qty: "2" } }],
    ["schema", { action: "normalize", schema, data: {}, sandbox_permissions: "", justification: "" }],
    ["schema", { schema: { pattern: "^(a+)+$" }, data: `${"a".repeat(60)}!` }],
    ["schema", '{"schema": '],
    ["schema", exampleOf("dsh.md", "call")],
  );
  await dsh.runHeadless();
  const [invalid, normalized, runaway, malformed, documented] = ids.map((id) =>
    JSON.parse(model.resultOf(id)),
  );

  assert.ok(model.tools().find(({ name }) => name === "schema").parameters.properties.dataText);
  assert.equal(invalid.errors[0].instancePath, "/qty");
  assert.deepEqual([normalized.valid, normalized.value], [true, { qty: 1 }]);
  assert.equal(runaway.valid, false);
  assert.equal(malformed.schemaIssues[0].code, "bad-call");
  assert.deepEqual(documented, { ...documented, ...JSON.parse(exampleOf("dsh.md", "result")) });
});

test("a pair that asks for nothing is removed, and the call runs", async () => {
  const pairs = {
    blank: { sandbox_permissions: "danger-full-access", justification: " " },
    nulls: { sandbox_permissions: null, justification: null },
    unpaired: { justification: "To write it." },
    same: { sandbox_permissions: "workspace-write", justification: "To write it." },
    narrower: { sandbox_permissions: "read-only", justification: "To write it." },
  };
  const ids = model.willCall(...Object.entries(pairs).map(([name, pair]) => write(name, pair)));
  await dsh.runHeadless();
  for (const [index, name] of Object.keys(pairs).entries()) {
    assert.equal(model.argumentsOf(ids[index]), JSON.stringify(write(name)[1]));
    assert.ok(wasWritten(name), name);
  }
});

test("the other arguments keep their text, with the manual's settings", async () => {
  dsh.setSettings(exampleOf("dsh.md", "settings"));
  const rest = '"command" : "echo caf\\u00e9",\n "description":"Greet", "timeoutMs": 5.0e4';
  const [id] = model.willCall(["bash", `{ "justification": "", ${rest}, "sandbox_permissions": "" }`]);
  await dsh.runHeadless({ DSH_PERMISSION_MODE: "danger-full-access" });
  assert.equal(model.argumentsOf(id), `{ ${rest} }`);
  assert.equal(model.resultOf(id), "café\n");
});

test("a request that is wider than the session's mode is kept, and needs approval", async () => {
  const [id] = model.willCall(
    write("wider", { sandbox_permissions: "workspace-write", justification: "To write it." }),
  );
  await dsh.runHeadless({ DSH_PERMISSION_MODE: "read-only" });
  assert.match(model.argumentsOf(id), /"sandbox_permissions":"workspace-write"/);
  assert.match(model.resultOf(id), /requires approval/);
  assert.ok(!wasWritten("wider"));
});

test("with `enabled: false` DSH rejects a bad pair, as it does without the plugin", async () => {
  dsh.setSettings("toolcall-compat: { enabled: false }");
  const [id] = model.willCall(write("disabled", { justification: "" }));
  await dsh.runHeadless();
  assert.match(model.resultOf(id), /invalid escalation/);
  assert.ok(!wasWritten("disabled"));
});

test("stuckAfterMs is from 1 to 600 seconds", async () => {
  const runWith = (ms) => {
    dsh.setSettings(`toolcall-compat: { stuckAfterMs: ${ms} }`);
    return dsh.runHeadless();
  };
  await assert.rejects(runWith(999), /stuckAfterMs expected number >= 1000/);
  await assert.rejects(runWith(600_001), /stuckAfterMs expected number <= 600000/);
  assert.match((await runWith(600_000)).stdout, /All done/);
});
