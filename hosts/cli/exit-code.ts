import type { Outcome } from "../../worker/library/types.ts";

export const EXIT = { passed: 0, failed: 1, trouble: 2 } as const;

export type ExitCode = (typeof EXIT)[keyof typeof EXIT];

const CODES = { passed: EXIT.passed, failed: EXIT.failed, unchecked: EXIT.trouble };

export function exitCodeOf(outcome: Outcome): ExitCode {
  return CODES[outcome];
}

export function worse(one: ExitCode, other: ExitCode): ExitCode {
  return one > other ? one : other;
}
