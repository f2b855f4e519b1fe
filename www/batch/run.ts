// One file, checked.

import { CALLS } from "../../worker/library/calls.ts";
import type { BatchOptions, BatchSummary, Checker, FailuresPiece } from "../../worker/library/types.ts";
import { ask } from "../core.ts";
import { slicesOf } from "./source.ts";

export interface Run {
  file: File;
  /** What the page and the exports call it. */
  name: string;
  summary: BatchSummary;
  /** Rows of CSV. A browser keeps large blobs on disk, so there can be any number. */
  failures: Blob[];
}

/** Two runs are often each a `results.json`, in folders of their own. */
export function namesOf(files: File[]): string[] {
  const areAlike = files[0]?.name === files[1]?.name;
  return files.map(({ name }, side) => (areAlike ? `${name} (${side ? "B" : "A"})` : name));
}

export async function runFile(
  checker: Checker,
  file: File,
  {
    schema,
    name,
    onRead,
    ...options
  }: BatchOptions & { schema: string; name: string; onRead(bytes: number): void },
): Promise<Run> {
  const failures: Blob[] = [];
  const keep = (piece: FailuresPiece) => void failures.push(new Blob([ask(CALLS.failuresCsv(piece))]));
  const pieces = Object.assign(slicesOf(file, onRead), { size: file.size });
  const summary = await checker.batch(schema, pieces, {
    ...options,
    onFailures: (found) => keep({ rows: [name, found] }),
  });
  if (!summary.complete) keep({ stop: name });
  return { file, name, summary, failures };
}
