// What `import "misfit"` gives.
import { checkerFor } from "./checker/checker.ts";
import { module } from "./direct/calls.ts";
import { toolFor } from "./tool.ts";
import type { Checker, ToolCall, ToolResult } from "./types.ts";

export {
  attemptRewrite,
  check,
  checkProviders,
  compile,
  repair,
  retryPrompt,
  rewriteFor,
} from "./direct/calls.ts";
export type * from "./types.ts";

/** The same calls in a worker that is killed at the deadline, ten seconds by default, and replaced. */
export function createChecker(options?: { timeoutMs?: number }): Checker {
  return checkerFor(module, options?.timeoutMs);
}

/** The tool that agents call. It always runs in a worker, under limits of its own, and never rejects. */
export const schemaTool: (call: ToolCall) => Promise<ToolResult> = toolFor(module);
