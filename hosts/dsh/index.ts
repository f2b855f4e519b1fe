// The plugin's entry point in DSH's own process.
import { schemaTool, type ToolCall } from "../../worker/library/index.ts";
import { TOOL_DESCRIPTION, TOOL_NAME, TOOL_PARAMETERS } from "../tool-definition.ts";
import { answerPage } from "./bridge.ts";
import { withoutEscalation, withoutIdleEscalations } from "./compat.ts";
import type { Context } from "./host.ts";
import { RunningCalls } from "./running-calls.ts";
import { SECTION, type Settings, watchSettings } from "./settings.ts";

export { Config } from "./settings.ts";
export const name = SECTION;
export const inject = ["tools", "sessions", "settings"];

export function apply(ctx: Context, config: Settings): void {
  const settings = watchSettings(ctx, config);

  ctx.tools.register({
    name: TOOL_NAME,
    description: TOOL_DESCRIPTION,
    parameters: TOOL_PARAMETERS,
    isConcurrencySafe: () => true,
    // As text, because DSH refuses values such as -0 that a schema's default may hold.
    execute: async (call: ToolCall) => JSON.stringify(await schemaTool(withoutEscalation(call))),
    output: { schema: { type: "string" }, render: (_: unknown, text: string) => [{ type: "text", text }] },
  });

  ctx.on("llm/stream", ({ sessionId, tools }, next) => {
    const session = sessionId === undefined ? undefined : ctx.sessions.get(sessionId);
    const currentMode = () => ctx.get("sandboxPolicy")?.resolve({ session }).mode;
    return settings().enabled ? withoutIdleEscalations(next(), tools, currentMode) : next();
  });

  // Without DSH's web page, nobody can press Skip.
  ctx.inject(["connection"], (ctx) => {
    const calls = new RunningCalls();
    ctx.on("tools/execute", (execution, next) => calls.run(execution, next));
    ctx.on("approval/request", (request, next) => calls.awaitApproval(request, next), { prepend: true });
    answerPage(ctx, calls, settings);
  });
}
