// Feeds JSON Lines to the worker a block at a time, and adds up the core's tallies.
import { blocks, linesOf } from "./lines.ts";
import { Stopped, type Subject, type Thread } from "./thread.ts";
import type { BatchGroup, BatchSummary, Text } from "./types.ts";

/** A block takes milliseconds. One that takes this long is checked again line by line, to find the slow one. */
const BLOCK_TIMEOUT_MS = 1000;
/** These two bound the memory, whatever the file's size. */
const MOST_GROUPS = 1000;
const MOST_LINES = 1000;

/** As `Tally` in src/batch.rs. */
interface Tally {
  total: number;
  valid: number;
  accepted: number;
  refused: number;
  groups: Omit<BatchGroup, "count">[];
}

interface Run {
  thread: Thread;
  timeoutMs: number;
  subject: Subject;
  signal: AbortSignal;
}

export async function runBatch(
  run: Run,
  text: AsyncIterable<Text> | Iterable<Text>,
  onProgress?: (soFar: BatchSummary) => void,
): Promise<BatchSummary> {
  const totals = new Totals();
  let line = 1;
  for await (const block of blocks(text)) {
    for await (const tally of tallies(run, block, line)) {
      totals.add(tally);
      onProgress?.(totals.summary(false));
    }
    if (run.signal.aborted) return totals.summary(false);
    line += linesOf(block).length;
  }
  return totals.summary(!run.signal.aborted);
}

async function* tallies(run: Run, block: Uint8Array, firstLine: number): AsyncGenerator<Tally> {
  const attempt = (lines: Uint8Array, first: number, timeoutMs: number) =>
    run.thread.run<Tally>({ tally: [run.subject, lines, first] }, timeoutMs).catch((error) => {
      if (error instanceof Stopped) return error;
      throw error;
    });
  if (run.signal.aborted) return;
  const whole = await attempt(block, firstLine, Math.min(BLOCK_TIMEOUT_MS, run.timeoutMs));
  if (!(whole instanceof Stopped)) return yield whole;
  for (const [index, line] of linesOf(block).entries()) {
    const single = run.signal.aborted
      ? undefined
      : await attempt(line.slice(), firstLine + index, run.timeoutMs);
    if (!single || run.signal.aborted) return;
    yield single instanceof Stopped ? stoppedLine(firstLine + index, single) : single;
  }
}

function stoppedLine(line: number, { message }: Stopped): Tally {
  const group = { kind: "stopped", label: "Stopped at the deadline", example: message } as const;
  return { total: 1, valid: 0, accepted: 0, refused: 0, groups: [{ ...group, lines: [line] }] };
}

class Totals {
  readonly #counts = { total: 0, valid: 0, accepted: 0, refused: 0 };
  readonly #groups = new Map<string, BatchGroup>();

  add(tally: Tally): void {
    for (const count of ["total", "valid", "accepted", "refused"] as const)
      this.#counts[count] += tally[count];
    const others = new Set<number>();
    for (const group of tally.groups) {
      const hasRoom =
        group.kind !== "violation" || this.#groups.size < MOST_GROUPS || this.#groups.has(group.label);
      if (hasRoom) this.#addGroup(group);
      else for (const line of group.lines) others.add(line);
    }
    if (others.size > 0) {
      const example = `More than ${MOST_GROUPS} different failures were found.`;
      this.#addGroup({
        kind: "other",
        label: "Other violations",
        example,
        lines: [...others].sort((a, b) => a - b),
      });
    }
  }

  #addGroup(group: Tally["groups"][number]): void {
    const known = this.#groups.get(group.label) ?? { ...group, count: 0, lines: [] };
    const room = MOST_LINES - known.lines.length;
    const lines = room > 0 ? known.lines.concat(group.lines.slice(0, room)) : known.lines;
    this.#groups.set(group.label, { ...known, count: known.count + group.lines.length, lines });
  }

  summary(complete: boolean): BatchSummary {
    return {
      ...this.#counts,
      groups: [...this.#groups.values()].sort((a, b) => b.count - a.count),
      complete,
    };
  }
}
