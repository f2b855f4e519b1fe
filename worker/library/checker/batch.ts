// Feeds a log to the worker a block at a time. The core splits and checks the records, and adds them up.
import { type Request, request, type Subject } from "../calls.ts";
import { Core } from "../direct/core.ts";
import type { Cursor, Order, Tally } from "../generated.ts";
import { TOO_MANY_BYTES } from "../input.ts";
import { Stopped } from "../thread/stopped.ts";
import type { CoreModule, Thread } from "../thread/thread.ts";
import type { BatchOptions, BatchSummary, Pieces } from "../types.ts";
import { BLOCK_BYTES, type Block, Feed } from "./feed.ts";
import { Lookahead } from "./lookahead.ts";

/** A block takes milliseconds. One that takes this long is checked again record by record, to find the slow one. */
const BLOCK_TIMEOUT_MS = 1000;
/** Splitting runs no pattern, so it needs no tight deadline. */
const SPLIT_TIMEOUT_MS = 60_000;
const SUM_EVERY_MS = 100;
/** Enough for most records, so that taking one does not copy the rest of its block. */
const RECORD_BYTES = 4096;

interface Batch {
  module: CoreModule;
  thread: Thread;
  /** For each record. */
  timeoutMs: number;
  subject: Subject;
  /** Keeping each record's id takes time, and only a comparison needs them. */
  mayBeCompared: boolean;
  /** Its reason is `"close"` if the worker may not be used again. */
  signal: AbortSignal;
}

export async function runBatch(
  batch: Batch,
  pieces: Pieces,
  { onProgress, onFailures }: BatchOptions,
): Promise<BatchSummary> {
  const feed = new Feed(pieces, batch.signal);
  // The sum is made on this thread, so that it outlives a worker that is killed. Adding runs no pattern.
  const core = Core.of(await batch.module);
  const lookahead = new Lookahead({ ...batch, feed, pieces });
  const tallies: Tally[] = [];
  let summary: BatchSummary | undefined;
  let dueAt = 0;

  function sum(complete: boolean): BatchSummary {
    const began = performance.now();
    summary = core.run(request<BatchSummary>({ sum: { summary, tallies: tallies.splice(0), complete } }));
    // A summary of very many groups or cases is slow to copy, so that takes at most a tenth of the time.
    dueAt = began + Math.max(SUM_EVERY_MS, 10 * (performance.now() - began));
    return summary;
  }

  function report(): void {
    const soFar = sum(false);
    // The next sum starts from this object, so the caller gets lists that it may sort or cut.
    onProgress?.({ ...soFar, groups: [...soFar.groups] });
  }

  try {
    const [empty, order] = await begin(batch, feed);
    summary = empty;
    const first = { ...order, listsFailures: onFailures !== undefined, listsCases: batch.mayBeCompared };
    for await (const tally of talliesOf(batch, feed, first, lookahead)) {
      tallies.push({ ...tally, failures: [] });
      if (tally.failures.length > 0) await onFailures?.(tally.failures);
      if (performance.now() >= dueAt) report();
    }
    if (onProgress && tallies.length > 0) report();
  } catch (error) {
    if (!(error instanceof Stopped && batch.signal.aborted)) throw error;
  } finally {
    lookahead.close();
    await feed.close();
  }
  return sum(!batch.signal.aborted);
}

/** The core says how much of the log it needs to see, which is more where records are long. */
async function begin(batch: Batch, feed: Feed): Promise<[BatchSummary, Order]> {
  let size = BLOCK_BYTES + 1;
  while (true) {
    const start = await feed.take(size);
    const survey = request<[number, [BatchSummary, Order]]>("beginBatch", batch.subject, start.bytes);
    const [needs, begun] = await ask(batch, survey, start, SPLIT_TIMEOUT_MS);
    if (needs <= start.bytes.length || start.isLast || start.isInterrupted) return begun;
    size = needs;
  }
}

async function* talliesOf(
  batch: Batch,
  feed: Feed,
  first: Order,
  lookahead: Lookahead,
): AsyncGenerator<Tally> {
  const blockTimeoutMs = timeoutOfBlock(batch, first);
  const requestFor = (cursor: Cursor, block: Block) => tallyRequest(batch, { ...first, cursor }, block);
  let { cursor } = first;
  let size = BLOCK_BYTES;
  /** The end of a block that was too slow. */
  let slowUntil = 0;

  function check(block: Block, timeoutMs: number, order: Partial<Order>): Promise<Tally> {
    return ask(batch, tallyRequest(batch, { ...first, cursor, ...order }, block), block, timeoutMs);
  }

  while (true) {
    feed.moveTo(cursor.offset);
    const block = await feed.take(size);
    // A block is larger than usual only for the sake of one long record, which gets a record's deadline.
    const onlyFirst = !block.isInterrupted && (cursor.offset < slowUntil || size > BLOCK_BYTES);
    let tally: Tally;
    try {
      const isUsual = !onlyFirst && size === BLOCK_BYTES && !batch.signal.aborted;
      const early = isUsual ? await lookahead.tallyAt(cursor, block, requestFor, blockTimeoutMs) : undefined;
      tally = early ?? (await check(block, onlyFirst ? batch.timeoutMs : blockTimeoutMs, { onlyFirst }));
    } catch (error) {
      if (!(error instanceof Stopped) || batch.signal.aborted) throw error;
      if (!onlyFirst) {
        lookahead.forget();
        [slowUntil, size] = [cursor.offset + Math.max(1, block.bytes.length), RECORD_BYTES];
        continue;
      }
      tally = await check(block, SPLIT_TIMEOUT_MS, { onlyFirst, unchecked: ["stopped", error.message] });
    }
    yield tally;
    if (block.isInterrupted || (block.isLast && (!onlyFirst || tally.counts.total === 0))) return;
    const usualSize = tally.cursor.offset < slowUntil ? RECORD_BYTES : BLOCK_BYTES;
    // Where the block held no whole record, doubling it keeps the work on a long one linear.
    size = tally.cursor.offset > cursor.offset ? usualSize : Math.min(2 * size, TOO_MANY_BYTES);
    cursor = tally.cursor;
  }
}

function timeoutOfBlock(batch: Batch, order: Order): number {
  return order.unchecked ? SPLIT_TIMEOUT_MS : Math.min(BLOCK_TIMEOUT_MS, batch.timeoutMs);
}

function tallyRequest(batch: Batch, order: Order, { bytes, isLast }: Block): Request<Tally> {
  return { ...request<Tally>({ tally: { ...order, isLast } }, batch.subject, bytes), isUnwatched: true };
}

/** What had arrived when the wait for more was stopped is still checked. */
async function ask<Reply>(batch: Batch, request: Request<Reply>, block: Block, timeoutMs: number) {
  if (batch.signal.aborted && (!block.isInterrupted || batch.signal.reason === "close")) {
    throw new Stopped(await batch.module, { reason: "caller" });
  }
  return batch.thread.run({ ...request, isUnwatched: true }, timeoutMs);
}
