import assert from "node:assert/strict";
import { test } from "node:test";
import { importSource } from "./support/source.js";

const { RunningCalls } = await importSource("hosts/dsh/running-calls.ts");

const never = () => new Promise(() => {});
const executionIn = (id, signal = new AbortController().signal) => ({
  callId: "1",
  name: "bash",
  agent: { session: { id } },
  signal,
});

test("a call is stuck from the threshold on, in its own session only", (context) => {
  context.mock.timers.enable({ apis: ["Date"] });
  const calls = new RunningCalls();
  calls.run(executionIn("a"), never);
  context.mock.timers.tick(14_999);
  assert.deepEqual(calls.stuck("a", 15_000), []);
  context.mock.timers.tick(1);
  assert.deepEqual(calls.stuck("a", 15_000), [{ callId: "1", name: "bash", runningMs: 15_000 }]);
  assert.deepEqual([calls.stuck("b", 15_000), calls.skip("b", "1")], [[], false]);
});

test("the wait for approval does not count", async (context) => {
  context.mock.timers.enable({ apis: ["Date"] });
  const [calls, execution] = [new RunningCalls(), executionIn("a")];
  calls.run(execution, never);
  await calls.awaitApproval(execution, async () => {
    context.mock.timers.tick(60_000);
    assert.deepEqual(calls.stuck("a", 1000), []);
  });
  context.mock.timers.tick(1000);
  assert.equal(calls.stuck("a", 1000)[0].runningMs, 1000);
});

test("a skip aborts the tool and ends the call, though the tool never settles", async () => {
  const [calls, execution] = [new RunningCalls(), executionIn("a")];
  const callers = execution.signal;
  const running = calls.run(execution, never);
  const tools = execution.signal;
  assert.equal(calls.skip("a", "1"), true);
  assert.equal((await running).error.info.code, "TOOL_SKIPPED");
  assert.deepEqual([tools.aborted, callers.aborted, execution.signal === callers], [true, false, true]);
  assert.equal(calls.skip("a", "1"), false);
});

test("the user's Stop still reaches the tool, whose own result stands", async () => {
  const [calls, stop] = [new RunningCalls(), new AbortController()];
  const execution = executionIn("a", stop.signal);
  const tool = () =>
    new Promise((resolve) => execution.signal.addEventListener("abort", () => resolve("stopped")));
  const running = calls.run(execution, tool);
  stop.abort();
  assert.equal(await running, "stopped");
});
