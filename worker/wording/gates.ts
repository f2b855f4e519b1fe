// The validators that Misfit knows, which the options call gates: Ajv, and three libraries that it estimates.
import type { Gate, GateName, Report } from "../library/types.ts";

export const GATE_LABELS: Record<GateName, string> = {
  pydantic: "Pydantic",
  zod: "Zod",
  mcp: "MCP TypeScript SDK 1",
};
export const GATE_NAMES = Object.keys(GATE_LABELS) as GateName[];

/** The values of the option `gate`. */
export const DECIDERS = ["ajv", ...GATE_NAMES] as const;

export function gatesOf({ gates = {} }: Report): [GateName, Gate][] {
  return Object.entries(gates) as [GateName, Gate][];
}

export function refusingGates(report: Report): GateName[] {
  return gatesOf(report)
    .filter(([, gate]) => gate.outcome === "refused")
    .map(([name]) => name);
}
