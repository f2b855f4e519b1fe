import schema from "@deepseek-ai/schemastery";
import type { Context } from "./host.ts";

export const SECTION = "toolcall-compat";

export const Config = schema.object({
  enabled: schema
    .boolean()
    .default(true)
    .description("Remove sandbox_permissions and justification from calls that ask for nothing."),
  renderEscapes: schema
    .boolean()
    .default(true)
    .description("Show escapes as characters in an expanded call."),
  stuckAfterMs: schema
    .number()
    .min(1000)
    .max(600_000)
    .default(15_000)
    .description("Offer to skip a call that has run this long."),
});

export type Settings = ReturnType<typeof Config>;

/** The current settings: the row's config, under the user's settings file where DSH has one. */
export function watchSettings(ctx: Context, config: Settings): () => Settings {
  const section = ctx.settings.register?.(SECTION, Config, { base: config });
  return () => section?.get() ?? config;
}
