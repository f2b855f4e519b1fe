// How the page and the command speak of a batch.
import type { BatchSummary, Difference, Layout, Rate, Row } from "../library/types.ts";
import { counted, numeral, percentage } from "./words.ts";

export function layoutName(layout: Layout): string {
  if (layout.kind === "table") return layout.delimiter === "\t" ? "TSV" : "CSV";
  return { lines: "JSON Lines", values: "one JSON value after another", array: "a JSON array" }[layout.kind];
}

/** Outside JSON Lines, records can share a line or take several, so their number says more. */
export function rowName({ line, number, id }: Row, layout: Layout): string {
  const lineName = `line ${numeral(line)}`;
  const name = layout.kind === "lines" ? lineName : `record ${numeral(number)}`;
  const details: string[] = [];
  if (layout.kind !== "lines" && line > 1) details.push(lineName);
  if (id) details.push(id);
  return details.length > 0 ? `${name} (${details.join(", ")})` : name;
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

export function fractionOf({ count, total }: Rate): number {
  return count / total;
}

export function percentageOf({ count, total }: Rate): string {
  return percentage(count, total);
}

/** The rate that a comparison's longest bar stands for. */
export function largestFraction(groups: Difference[]): number {
  return Math.max(...groups.flatMap(({ before, after }) => [fractionOf(before), fractionOf(after)]));
}

export function intervalOf({ interval: [low, high] }: Rate): string {
  return `95% interval ${(100 * low).toFixed(1)} to ${(100 * high).toFixed(1)}%`;
}

/** A difference between two fractions, in percentage points with their sign. */
export function pointsOf(difference: number): string {
  const points = Math.abs(100 * difference).toFixed(1);
  if (Number(points) === 0) return points;
  return difference > 0 ? `+${points}` : `−${points}`;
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
