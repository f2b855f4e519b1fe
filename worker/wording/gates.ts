// Ajv and the gates that are estimated, as the page and the hosts name and describe them.
import type { Gate, GateName, Report, Verdict } from "../library/types.ts";

export const GATE_LABELS: Record<GateName, string> = { pydantic: "Pydantic", zod: "Zod", mcp: "MCP client" };
export const GATE_NAMES = Object.keys(GATE_LABELS) as GateName[];

export const ESTIMATE_CAVEAT = "It cannot see custom validators or strict modes.";

export function gateNamed(name: unknown): GateName | undefined {
  return GATE_NAMES.find((known) => known === name);
}

export function gatesOf({ gates = {} }: Report): [GateName, Gate][] {
  return Object.entries(gates) as [GateName, Gate][];
}

export function refusingGates(report: Report): GateName[] {
  return gatesOf(report)
    .filter(([, gate]) => gate.outcome === "refused")
    .map(([name]) => name);
}

/** The library's first error, or why there is no estimate. */
export function detailOfGate(gate: Gate): string | undefined {
  if (gate.outcome === "accepted") return undefined;
  return gate.outcome === "refused" ? gate.printed : gate.message;
}

/** Ajv's error, after its place in the answer. Text that is not JSON has no such place. */
export function refusalOf({ keyword, instancePath, message }: Verdict & { outcome: "refused" }): string {
  return keyword === "json" ? message : `${instancePath || "(root)"} ${message}`;
}

/** Where Ajv refuses the `$schema` line: whether that is all, and what it would answer without it. */
export function aboutSchemaLine({ verdictWithoutSchemaLine: verdict }: Report): string | undefined {
  const onlyCause = 'The "$schema" line is the only cause. Without it, Ajv would';
  switch (verdict?.outcome) {
    case undefined:
      return undefined;
    case "accepted":
      return `${onlyCause} accept the answer.`;
    case "refused":
      return `${onlyCause} refuse the answer: ${refusalOf(verdict)}`;
    case "schema-refused":
      return `The "$schema" line is not the only cause. Without it: ${verdict.message}`;
    case "none":
      return `Without the "$schema" line there would be no verdict. ${verdict.message}`;
  }
}
