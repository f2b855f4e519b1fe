// What `import "misfit"` gives.
import wasm from "embedded:wasm";
import { fromBase64 } from "./base64.ts";
import { type Calls, callsThrough, subject } from "./calls.ts";
import { checkerFor } from "./checker/checker.ts";
import { CompiledSchema, Core } from "./direct/core.ts";
import { refuseUnknown } from "./input.ts";
import { toolFor } from "./tool.ts";
import type { Checker, Options, Schema, Text, ToolCall, ToolResult } from "./types.ts";

export type * from "./types.ts";

const module = new WebAssembly.Module(fromBase64(wasm));
const core = Core.of(module);

/** On the caller's own thread. A `Checker` has the same calls, and can stop a pattern that backtracks. */
export const {
  attemptRewrite,
  check,
  checkProviders,
  compare,
  exitCode,
  explain,
  explainWith,
  failuresCsv,
  fields,
  fillDefaults,
  indent,
  markdown,
  offerRestore,
  print,
  printBatch,
  providersMarkdown,
  repair,
  restore,
  retryPrompt,
  rewriteFor,
  schemaOf,
  schemaTraits,
} = callsThrough<Calls>((describe) => core.run(describe()));

/** Compiles a schema for many answers. A bad schema shows in each report. */
export function compile(schema: Text, options?: Options): Schema {
  return new CompiledSchema(core, subject(schema, options));
}

/** The module's calls, in a worker that is killed at the deadline, ten seconds by default, and replaced. */
export function createChecker(options?: { timeoutMs?: number }): Checker {
  refuseUnknown(options ?? {}, ["timeoutMs"]);
  return checkerFor(module, options?.timeoutMs);
}

/** The tool that agents call. It always runs in a worker, under limits of its own, and never rejects. */
export const schemaTool: (call: ToolCall) => Promise<ToolResult> = toolFor(module);
