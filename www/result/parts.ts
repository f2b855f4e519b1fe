import type { Report } from "../../worker/library/types.ts";

/** The report of each part, or this one if it has none. */
export function partsOf(report: Report): Report[] {
  return report.parts?.map((part) => part.report) ?? [report];
}
