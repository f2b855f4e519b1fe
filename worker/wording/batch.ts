// How the page and the command speak of a batch.
import type { BatchSummary, Difference, Layout, Rate, Row } from "../library/types.ts";
import { counted, numeral, percentage } from "./words.ts";

export function layoutName(layout: Layout): string {
  if (layout.kind === "table") return layout.delimiter === "\t" ? "TSV" : "CSV";
  return { lines: "JSON Lines", values: "one JSON value after another", array: "a JSON array" }[layout.kind];
}

/** Outside JSON Lines, records can share a line or take several, so their number says more. */
export function rowName({ line, number, id }: Row, layout: Layout): string {
  const place = layout.kind === "lines" ? `line ${numeral(line)}` : `record ${numeral(number)}`;
  const details = [layout.kind !== "lines" && line > 1 && `line ${numeral(line)}`, id].filter(Boolean);
  return details.length > 0 ? `${place} (${details.join(", ")})` : place;
}

/** Why the run has no pass rate, if it has none. */
export function whyNoRate({ at, problem, total, complete }: BatchSummary): string | undefined {
  if (at !== undefined) return "The records seem to hold the answer in a field, so there is no rate yet.";
  if (problem !== undefined) return `No record could be checked. ${problem}`;
  return total === 0 && complete ? "It holds no answers." : undefined;
}

export function repairRemark({ failed, repairable }: BatchSummary): string | undefined {
  if (failed === 0) return undefined;
  return `Repair would mend ${repairable > 0 ? numeral(repairable) : "none"} of ${counted(failed, "failure")}.`;
}

export function shareOf({ count, total }: Rate): string {
  return percentage(count, total);
}

export function intervalOf({ interval: [low, high] }: Rate): string {
  return `95% interval ${(100 * low).toFixed(1)} to ${(100 * high).toFixed(1)}%`;
}

export function pointsOf(share: number): string {
  const points = Math.abs(100 * share).toFixed(1);
  return `${Number(points) === 0 ? "" : share > 0 ? "+" : "−"}${points}`;
}

export const TRENDS = { better: "better", worse: "worse", "within-chance": "within chance" } as const;

export function conclusionOf(
  { trend, difference, interval: [low, high] }: Difference,
  second: string,
): string {
  const size = `${pointsOf(difference)} points (95% interval ${pointsOf(low)} to ${pointsOf(high)})`;
  return trend === "within-chance"
    ? `The difference is within chance: ${size}.`
    : `${second} is ${trend}: ${size}.`;
}
