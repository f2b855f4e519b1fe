import { partsOf } from "../../worker/ts/parts.ts";
import type { BatchGroup, BatchSummary, Report } from "../../worker/ts/types.ts";

export const EXIT = { passed: 0, failed: 1, trouble: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

/** One part that fails is enough to fail the answer, whatever became of the others. */
export function exitCodeOf(report: Report): ExitCode {
  const parts = partsOf(report);
  const fails = ({ status, verdict }: Report) =>
    status === "invalid" || status === "not-json" || verdict.outcome === "refused";
  if (parts.some(fails)) return EXIT.failed;
  return parts.every(({ status }) => status === "valid") ? EXIT.passed : EXIT.trouble;
}

const FAILURES: BatchGroup["kind"][] = ["violation", "other", "cut-off", "refusal", "not-json"];

/** The same rule, with a batch's lines for parts. */
export function exitCodeOfBatch({ total, valid, refused, groups, complete }: BatchSummary): ExitCode {
  if (!complete || total === 0) return EXIT.trouble;
  if (refused > 0 || groups.some(({ kind }) => FAILURES.includes(kind))) return EXIT.failed;
  return valid === total ? EXIT.passed : EXIT.trouble;
}
