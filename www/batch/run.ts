// One file, checked.
import type { BatchOptions, BatchSummary, Checker } from "../../worker/library/types.ts";
import { csvOfFailures, csvOfStop } from "../../worker/wording/csv.ts";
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
  const summary = await checker.batch(schema, slicesOf(file, onRead), {
    ...options,
    onFailures: (found) => void failures.push(new Blob([csvOfFailures(file.name, found)])),
  });
  if (!summary.complete) failures.push(new Blob([csvOfStop(file.name)]));
  return { file, summary, failures };
}
