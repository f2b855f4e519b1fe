// The words and colours of a report's status, its verdict and its estimates.
import type { Gate, Report, Status, Verdict } from "../../worker/library/types.ts";
import { detailOfGate } from "../../worker/wording/gates.ts";
import { counted } from "../../worker/wording/words.ts";
import type { Piece } from "./terminal.ts";

const COLOURS = { info: "green", warning: "yellow", error: "red" } as const;

const STATUSES: Record<Status, string> = {
  valid: "valid",
  invalid: "invalid",
  "not-json": "not JSON",
  undecided: "undecided",
  "bad-schema": "not checked, because the schema cannot be used",
  "too-large": "past a limit",
  stopped: "stopped",
};
/** For these the status is enough. Any other cause is told by the report's headline. */
const PLAIN_CAUSES: Report["cause"][] = [
  "match",
  "gate-only",
  "violation",
  "not-json",
  "bad-schema",
  "too-large",
  "stopped",
];

export function describeStatus({
  status,
  cause,
  headline,
  severity,
  violations,
  truncated,
}: Report): Piece[] {
  const words = PLAIN_CAUSES.includes(cause)
    ? STATUSES[status]
    : headline.replace(/^./, (first) => first.toLowerCase());
  const count = counted(violations.length, "violation");
  if (cause === "answer-inside") return [[COLOURS[severity], words]];
  if (truncated) return [[COLOURS[severity], words], `, more than ${count} (see --max-errors)`];
  return [[COLOURS[severity], words], violations.length > 0 ? `, ${count}` : ""];
}

export function describeVerdict(verdict: Verdict): Piece[] {
  switch (verdict.outcome) {
    case "accepted":
      return [["green", "accepted"]];
    case "refused": {
      const place = verdict.instancePath && ` at ${verdict.instancePath}`;
      return [["red", "refused"], ` (${verdict.code})${place}: ${verdict.message}`];
    }
    case "schema-refused":
      return [["yellow", "schema refused"], `: ${verdict.message}`];
    case "none":
      return [["yellow", "none"], `: ${verdict.message}`];
  }
}

const GATE_COLOURS = { accepted: "green", refused: "red", none: "yellow" } as const;

export function describeGate(gate: Gate): Piece[] {
  const detail = detailOfGate(gate);
  return [[GATE_COLOURS[gate.outcome], gate.outcome], detail ? `: ${detail}` : ""];
}
