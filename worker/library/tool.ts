// Hands an agent's call to the core as JSON text, in a worker.
import { request } from "./calls.ts";
import { refuseUnknown } from "./input.ts";
import { Stopped } from "./thread/stopped.ts";
import { Thread } from "./thread/thread.ts";
import type { ToolCall, ToolResult } from "./types.ts";

/** Within the tool's limits, only a pattern can take this long. */
const TIMEOUT_MS = 1000;

export function toolFor(module: WebAssembly.Module): (call: ToolCall) => Promise<ToolResult> {
  const thread = new Thread(module);
  return async (call) => {
    const action = typeof call?.action === "string" ? call.action : "validate";
    try {
      return await thread.run(request<ToolResult>({ tool: callForCore(call, action) }), TIMEOUT_MS);
    } catch (error) {
      if (error instanceof Stopped) return failure(action, "stopped", error.message);
      // `JSON.stringify` runs out of stack long after the core's limit on nesting.
      if (error instanceof RangeError)
        return failure(action, "limit", "The call is past the limits on nesting or size.");
      return failure(action, "bad-call", error instanceof Error ? error.message : String(error));
    }
  };
}

function callForCore(call: ToolCall, action: string): object {
  const { schema, data, dataText, strictSchema, maxErrors } = call ?? {};
  const expect = (name: string, value: unknown, type: string) => {
    if (value != null && typeof value !== type) throw new TypeError(`${name} must be a ${type}.`);
  };
  expect("action", call?.action, "string");
  expect("dataText", dataText, "string");
  expect("strictSchema", strictSchema, "boolean");
  expect("maxErrors", maxErrors, "number");
  if (schema === undefined) throw new TypeError("The call needs a schema.");
  refuseUnknown(call, ["action", "schema", "data", "dataText", "strictSchema", "maxErrors"]);
  if (data != null && dataText != null) throw new TypeError("Give data or dataText, not both.");
  const dataJson = data === undefined ? null : toJson(data);
  return {
    action,
    // A string is never a schema, so it is taken for a schema's text.
    schema: typeof schema === "string" ? schema : toJson(schema),
    data: dataText ?? dataJson,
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

/** A result with the fields that the action always has, and one issue. */
function failure(action: string, code: "stopped" | "limit" | "bad-call", message: string): ToolResult {
  const issue = { schemaIssues: [{ code, schemaPath: "#", message }], truncated: code !== "bad-call" };
  if (action === "explain") return { action, nodes: [], ...issue };
  const noErrors = action === "paths" ? { paths: [], errorCount: 0 } : { errors: [] };
  return { action, valid: false, complete: false, ...noErrors, ...issue };
}
