// The names of the providers' modes, for hosts that list them.
import type { RewriteTarget, Target } from "./types.ts";

export const TARGETS: readonly Target[] = [
  "openai",
  "openai-tools",
  "anthropic",
  "anthropic-tools",
  "gemini",
  "gemini-openapi",
];

export const REWRITE_TARGETS: readonly RewriteTarget[] = [...TARGETS, "as-sent"];
