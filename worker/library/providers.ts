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

export const REWRITE_TARGETS: readonly RewriteTarget[] = [...TARGETS, "as-sent"];

/** A `Question` of worker/src/providers.rs, as JSON. */
export function checkQuestion(options?: ProviderOptions): string {
  return JSON.stringify({ check: options?.use ?? "format" });
}

/** Another `Question`. */
export function rewriteQuestion(target: RewriteTarget, options?: ProviderOptions): string {
  if (target === "as-sent") return JSON.stringify("rewriteAsSent");
  return JSON.stringify({ rewrite: [String(target), options?.use ?? "format"] });
}

export function withoutReason(result: Rewrite | NoRewrite): Rewrite | null {
  return "reason" in result ? null : result;
}
