// What the direct calls and the checker share in asking about providers.
import type { NoRewrite, ProviderOptions, Rewrite, RewriteTarget, Target } from "./types.ts";

export const TARGETS: readonly Target[] = [
  "openai",
  "openai-tools",
  "anthropic",
  "anthropic-tools",
  "gemini",
  "gemini-openapi",
];

/** Both are as `Question` in worker/src/providers.rs. */
export function checkQuestion(options?: ProviderOptions): string {
  return JSON.stringify({ check: options?.use ?? "format" });
}

export function rewriteQuestion(target: RewriteTarget, options?: ProviderOptions): string {
  const rewrite = [String(target), options?.use ?? "format"];
  return JSON.stringify(target === "as-sent" ? "rewriteAsSent" : { rewrite });
}

export function withoutReason(result: Rewrite | NoRewrite): Rewrite | null {
  return "reason" in result ? null : result;
}
