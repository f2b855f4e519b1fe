// One file, checked.

import { CALLS } from "../../worker/library/calls.ts";
import type { BatchOptions, BatchSummary, Checker, FailuresPiece } from "../../worker/library/types.ts";
import { ask } from "../core.ts";
import { slicesOf } from "./source.ts";

export interface Run {
  file: File;
  summary: BatchSummary;
  /** Rows of CSV. A browser keeps large blobs on disk, so there can be any number. */
  failures: Blob[];
}

export async function runFile(
  checker: Checker,
  file: File,
  { schema, onRead, ...options }: BatchOptions & { schema: string; onRead(bytes: number): void },
): Promise<Run> {
  const failures: Blob[] = [];
  const keep = (piece: FailuresPiece) => void failures.push(new Blob([ask(CALLS.failuresCsv(piece))]));
  const summary = await checker.batch(schema, slicesOf(file, onRead), {
    ...options,
    onFailures: (found) => keep({ rows: [file.name, found] }),
  });
  if (!summary.complete) keep({ stop: file.name });
  return { file, summary, failures };
}
