// The validators that Misfit knows, which the options call gates: Ajv, and three libraries that it estimates.
import type { Gate, GateName, Options, Report } from "../library/types.ts";

export const GATE_LABELS: Record<GateName, string> = {
  pydantic: "Pydantic",
  zod: "Zod",
  mcp: "MCP TypeScript SDK 1",
};
export const GATE_NAMES = Object.keys(GATE_LABELS) as GateName[];

/** The values of the option `gate`. */
export const DECIDERS = ["ajv", ...GATE_NAMES] as const;

/** As on the page, the library that the schema likely came from is estimated, unless the user has named one. */
export function withLikelyLibrary<Given extends Options>(options: Given): Given {
  return { ...options, likelyGate: (options.gate ?? "ajv") === "ajv" };
}

export function gatesOf({ gates = {} }: Report): [GateName, Gate][] {
  return Object.entries(gates) as [GateName, Gate][];
}

export function refusingGates(report: Report): GateName[] {
  return gatesOf(report)
    .filter(([, gate]) => gate.outcome === "refused")
    .map(([name]) => name);
}
