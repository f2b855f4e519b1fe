// The words and colours of a report's two answers.
import type { Report, Status, Verdict } from "../../worker/ts/types.ts";
import { counted } from "../../www/ui/words.ts";
import type { Piece } from "./terminal.ts";

const STATUSES: Record<Status, Piece> = {
  valid: ["green", "valid"],
  invalid: ["red", "invalid"],
  "not-json": ["red", "not JSON"],
  undecided: ["yellow", "undecided"],
  "bad-schema": ["yellow", "not checked, because the schema cannot be used"],
  "too-large": ["yellow", "past a limit"],
  stopped: ["yellow", "stopped"],
};

export function describeStatus({ status, violations, truncated }: Report): Piece[] {
  const count = counted(violations.length, "violation");
  if (truncated) return [STATUSES[status], `, more than ${count} (see --max-errors)`];
  return [STATUSES[status], violations.length > 0 ? `, ${count}` : ""];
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
