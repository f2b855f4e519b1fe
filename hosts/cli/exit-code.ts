import type { BatchGroup, BatchSummary, Report } from "../../worker/ts/types.ts";

export const EXIT = { passed: 0, failed: 1, trouble: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const CODES = { passed: EXIT.passed, failed: EXIT.failed, unchecked: EXIT.trouble };

export function exitCodeOf(report: Report): ExitCode {
  return CODES[report.outcome];
}

const FAILURES: BatchGroup["kind"][] = ["violation", "other", "cut-off", "refusal", "not-json"];

/** The same rule, with a batch's lines for parts. */
export function exitCodeOfBatch({ total, valid, refused, groups, complete }: BatchSummary): ExitCode {
  if (!complete || total === 0) return EXIT.trouble;
  if (refused > 0 || groups.some(({ kind }) => FAILURES.includes(kind))) return EXIT.failed;
  return valid === total ? EXIT.passed : EXIT.trouble;
}
