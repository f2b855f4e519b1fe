// Hands an agent's call to the core as JSON text, in a worker.
import { Stopped, Thread } from "./thread/thread.ts";
import type { ToolCall, ToolResult } from "./types.ts";

/** The limits bound all other work to a fraction of this, so it is the patterns' share. */
const PATTERNS_MS = 1000;

export function toolFor(module: WebAssembly.Module): (call: ToolCall) => Promise<ToolResult> {
  const thread = new Thread(module);
  return async (call) => {
    const action = typeof call?.action === "string" ? call.action : "validate";
    try {
      return JSON.parse(await thread.run<string>({ tool: asText(call, action) }, PATTERNS_MS));
    } catch (error) {
      if (error instanceof Stopped) return failure(action, "stopped", error.message);
      // `JSON.stringify` runs out of stack long after the core's limit on nesting.
      if (error instanceof RangeError)
        return failure(action, "limit", "The call is past the limits on nesting or size.");
      return failure(action, "bad-call", error instanceof Error ? error.message : String(error));
    }
  };
}

function asText(call: ToolCall, action: string): object {
  const { schema, data, dataText, strictSchema, maxErrors } = call ?? {};
  const expect = (name: string, value: unknown, type: string) => {
    if (value != null && typeof value !== type) throw new TypeError(`${name} must be a ${type}.`);
  };
  expect("action", call?.action, "string");
  expect("dataText", dataText, "string");
  expect("strictSchema", strictSchema, "boolean");
  expect("maxErrors", maxErrors, "number");
  if (schema === undefined) throw new TypeError("The call needs a schema.");
  if (data != null && dataText != null) throw new TypeError("Give data or dataText, not both.");
  return {
    action,
    // A string is never a schema, so it is taken for a schema's text.
    schema: typeof schema === "string" ? schema : toJson(schema),
    data: dataText ?? (data === undefined ? null : toJson(data)),
    valueText: dataText != null,
    ...(strictSchema != null && { strictSchema }),
    ...(maxErrors != null && { maxErrors }),
  };
}

/** Refuses the numbers that `JSON.stringify` would quietly turn into null. */
function toJson(value: unknown): string {
  const json = JSON.stringify(value, (_, inner) => {
    if (typeof inner === "number" && !Number.isFinite(inner)) throw new TypeError(`JSON has no ${inner}.`);
    return inner;
  });
  if (json === undefined) throw new TypeError(`JSON has no ${typeof value}.`);
  return json;
}

function failure(action: string, code: "stopped" | "limit" | "bad-call", message: string): ToolResult {
  const empty =
    action === "explain" ? { nodes: [] } : action === "paths" ? { paths: [], errorCount: 0 } : { errors: [] };
  const outcome = action === "explain" ? {} : { valid: false, complete: false };
  return {
    action,
    ...outcome,
    ...empty,
    schemaIssues: [{ code, schemaPath: "#", message }],
    truncated: code !== "bad-call",
  };
}
