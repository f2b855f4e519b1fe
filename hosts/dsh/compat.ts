// Some models fill in `sandbox_permissions` and `justification` on every call. DSH rejects each such call
// that is not a real request for more rights, and the model sends it again.
import type { Chunk, SessionEvent, ToolSchema } from "./host.ts";
import { membersOf, withoutMembers } from "./members.ts";

const PERMISSIONS = "sandbox_permissions";
const JUSTIFICATION = "justification";
/** From the narrowest to the widest. */
const MODES = ["read-only", "workspace-write", "danger-full-access"];

export async function* withoutIdleEscalations(
  chunks: AsyncIterable<Chunk>,
  tools: ToolSchema[] | undefined,
  currentMode: () => string | undefined,
): AsyncGenerator<Chunk> {
  for await (const chunk of chunks) {
    if (chunk.type === "block-end" && chunk.block.type === "tool-call") {
      const { block } = chunk;
      const tool = tools?.find(({ name }) => name === block.name);
      const text = withoutMembers(
        block.arguments,
        idleMembers(membersOf(block.arguments), tool, currentMode()),
      );
      yield text === block.arguments ? chunk : { ...chunk, block: { ...block, arguments: text } };
    } else {
      yield chunk;
    }
  }
}

/** For Misfit's own tool, which needs no rights, and would refuse the two as unknown arguments. */
export function withoutEscalation<Call>(call: Call): Call {
  return call instanceof Object ? { ...call, [PERMISSIONS]: undefined, [JUSTIFICATION]: undefined } : call;
}

/** Removing them never grants anything: the call then runs with the rights that the session has. */
function idleMembers(
  call: Record<string, unknown>,
  tool: ToolSchema | undefined,
  mode: string | undefined,
): string[] {
  const declared = tool?.parameters?.properties ?? {};
  const ownsJustification = JUSTIFICATION in declared && !(PERMISSIONS in declared);
  const reason = call[JUSTIFICATION];
  const hasReason = !ownsJustification && typeof reason === "string" && reason.trim() !== "";
  if (hasReason && isWider(call[PERMISSIONS], mode, declared[PERMISSIONS]?.enum)) return [];
  return (ownsJustification ? [PERMISSIONS] : [PERMISSIONS, JUSTIFICATION]).filter((name) => name in call);
}

function isWider(asked: unknown, current = "read-only", offered: unknown[] = []): boolean {
  if (asked === current) return false;
  const rank = MODES.indexOf(asked as string);
  // If the tool offers a mode that this plugin does not know, the call is left as it is.
  if (rank < 0) return offered.includes(asked);
  return rank > MODES.indexOf(current);
}

/**
 * The calls of a session that were changed. Its log holds both what the model streamed and what was kept,
 * so the badges outlive a restart without a record of their own.
 */
export function changedCalls(events: readonly SessionEvent[]): string[] {
  const streamed = new Map<string, string>();
  const changed: string[] = [];
  for (const { type, data } of events) {
    const chunk = type === "assistant/chunk" ? data.chunk : undefined;
    if (chunk?.type === "tool-call-delta")
      streamed.set(chunk.id, (streamed.get(chunk.id) ?? "") + chunk.argumentsDelta);
    if (chunk?.type === "finish") streamed.clear();
    if (chunk?.type !== "block-end" || chunk.block.type !== "tool-call") continue;
    const [sent, kept] = [streamed.get(chunk.block.id) ?? "", chunk.block.arguments];
    const wasRemoved = (name: string) => name in membersOf(sent) && !(name in membersOf(kept));
    if (sent !== kept && [PERMISSIONS, JUSTIFICATION].some(wasRemoved)) changed.push(chunk.block.id);
  }
  return changed;
}
