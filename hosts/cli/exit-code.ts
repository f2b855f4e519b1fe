import type { Report } from "../../worker/library/types.ts";

export const EXIT = { passed: 0, failed: 1, trouble: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const CODES = { passed: EXIT.passed, failed: EXIT.failed, unchecked: EXIT.trouble };

export function exitCodeOf(report: Report): ExitCode {
  return CODES[report.outcome];
}
