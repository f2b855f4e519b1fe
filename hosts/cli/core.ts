// The core, for a process that may live for a tenth of a second. Importing dist/misfit.js instead would parse
// and decode megabytes of base64, which takes several times as long as a small check.
import { readFileSync } from "node:fs";
import { runInNewContext } from "node:vm";
import { CALLS, type Calls, callsThrough, type Request } from "../../worker/library/calls.ts";
import { checkerFor, DEFAULT_TIMEOUT_MS } from "../../worker/library/checker/checker.ts";
import { Core } from "../../worker/library/direct/core.ts";
import type { Checker } from "../../worker/library/types.ts";

/**
 * How long a call may run on this thread before it is made again in a worker. In a new process, the rewrite of a large
 * schema can take half a second, and that work should not be thrown away.
 */
const TRY_MS = 1000;
/** Longer texts may well outlast the try, and beside their check a worker's start hardly shows. */
const MOST_TRIED_LENGTH = 256 * 1024;

const module = new WebAssembly.Module(readFileSync(new URL("misfit.wasm", import.meta.url)));
const core = Core.of(module);

export const { exitCode, failuresCsv, print, printBatch } = callsThrough<Calls>((describe) =>
  core.run(describe()),
);

export type CommandChecker = Pick<Checker, "check" | "print" | "batch" | "stop">;

/**
 * Most commands make one short call, which is over before a worker could start. So the first call is tried on
 * this thread. Later ones go to the worker, which keeps the schema compiled between them.
 */
export function createChecker(
  timeoutMs = DEFAULT_TIMEOUT_MS,
  batches?: { mayBeCompared: boolean },
): CommandChecker {
  const checker = checkerFor(module, timeoutMs, batches);
  // A batch is sure to need the worker, which can start while the schema is looked over.
  if (batches) checker.start();
  let calls = 0;
  const tryFirst = <Result>(request: Request<Result>) =>
    calls++ === 0 ? tryHere(request, Math.min(TRY_MS, timeoutMs)) : undefined;
  return {
    ...checker,
    check: async (...given) => tryFirst(CALLS.check(...given)) ?? checker.check(...given),
    print: async (...given) => tryFirst(CALLS.print(...given)) ?? checker.print(...given),
  };
}

/** Gives nothing for a call that is slow or fails. The worker has a deeper stack, and can say what stopped it. */
function tryHere<Result>(request: Request<Result>, timeoutMs: number): Result | undefined {
  if (request.text.length + (request.subject?.schema.length ?? 0) > MOST_TRIED_LENGTH) return undefined;
  try {
    // `vm` is no sandbox here. It is Node's one way to interrupt synchronous code.
    return runInNewContext("run()", { run: () => core.run(request) }, { timeout: Math.ceil(timeoutMs) });
  } catch {
    return undefined;
  }
}
