// Answers the plugin's browser half.
import { changedCalls } from "./compat.ts";
import type { Context } from "./host.ts";
import { CHANNEL, type Endpoints } from "./protocol.ts";
import type { RunningCalls } from "./running-calls.ts";
import type { Settings } from "./settings.ts";

export function answerPage(ctx: Context, calls: RunningCalls, settings: () => Settings): void {
  const endpoints: Endpoints = {
    async decorations({ sessionId }) {
      // A session that is only being read is not in memory.
      const session =
        ctx.sessions.get(sessionId) ?? (await ctx.get("sessionPersistence")?.inspect(sessionId));
      return { changedCalls: changedCalls(session?.events ?? []), renderEscapes: settings().renderEscapes };
    },
    stuck: async ({ sessionId }) => calls.stuck(sessionId, settings().stuckAfterMs),
    skip: async ({ sessionId, callId }) => calls.skip(sessionId, callId),
  };

  const answer = async (endpoint: string, request: unknown) => {
    if (!Object.hasOwn(endpoints, endpoint)) throw new Error(`Misfit has no endpoint "${endpoint}".`);
    return { ok: true, value: await endpoints[endpoint as keyof Endpoints](request as never) };
  };
  ctx.connection.rpc.handle(CHANNEL, answer, { authority: "loopback" });
}
