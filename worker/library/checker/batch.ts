// Feeds a log to the worker a block at a time. The core splits and checks the records, and adds them up.
import { type Request, request, type Subject } from "../calls.ts";
import { Core } from "../direct/core.ts";
import type { Order, Tally } from "../generated.ts";
import { Stopped } from "../thread/stopped.ts";
import type { CoreModule, Thread } from "../thread/thread.ts";
import type { BatchOptions, BatchSummary, Pieces } from "../types.ts";
import { Feed } from "./feed.ts";

/** A block takes milliseconds. One that takes this long is checked again record by record, to find the slow one. */
const BLOCK_TIMEOUT_MS = 1000;
/** Splitting runs no pattern, so it needs no tight deadline. */
const SPLIT_TIMEOUT_MS = 60_000;
const SUM_EVERY_MS = 100;

interface Batch {
  module: CoreModule;
  thread: Thread;
  /** For each record. */
  timeoutMs: number;
  subject: Subject;
  signal: AbortSignal;
}

export async function runBatch(
  batch: Batch,
  pieces: Pieces,
  { onProgress, onFailures }: BatchOptions,
): Promise<BatchSummary> {
  const feed = new Feed(pieces);
  // The sum is made on this thread, so that it outlives a worker that is killed. Adding runs no pattern.
  const core = Core.of(await batch.module);
  const tallies: Tally[] = [];
  let summary: BatchSummary | undefined;
  let dueAt = 0;

  function sum(complete: boolean): BatchSummary {
    const began = performance.now();
    summary = core.run(request<BatchSummary>({ sum: { summary, tallies: tallies.splice(0), complete } }));
    // A summary of very many groups is slow to copy, so that takes at most a tenth of the time.
    dueAt = began + Math.max(SUM_EVERY_MS, 10 * (performance.now() - began));
    return summary;
  }

  function report(): void {
    const soFar = sum(false);
    // The next sum starts from this object, so the caller gets lists that it may sort or cut.
    onProgress?.({ ...soFar, groups: [...soFar.groups] });
  }

  try {
    await feed.fill();
    const begin = request<[BatchSummary, Order]>("beginBatch", batch.subject, feed.block);
    const [empty, order] = await ask(batch, begin, SPLIT_TIMEOUT_MS);
    summary = empty;
    for await (const tally of talliesOf(batch, feed, { ...order, listsFailures: onFailures !== undefined })) {
      tallies.push({ ...tally, failures: [] });
      if (tally.failures.length > 0) await onFailures?.(tally.failures);
      if (performance.now() >= dueAt) report();
    }
    if (tallies.length > 0) report();
  } catch (error) {
    if (!(error instanceof Stopped && batch.signal.aborted)) throw error;
  } finally {
    await feed.close();
  }
  return sum(!batch.signal.aborted);
}

async function* talliesOf(batch: Batch, feed: Feed, first: Order): AsyncGenerator<Tally> {
  let { cursor } = first;
  const blockTimeoutMs = first.unchecked ? SPLIT_TIMEOUT_MS : Math.min(BLOCK_TIMEOUT_MS, batch.timeoutMs);

  /** Has the core take records off the feed. */
  async function take(timeoutMs: number, order: Partial<Order>): Promise<Tally> {
    const whole = { ...first, cursor, isLast: feed.isLast, ...order };
    const tally = await ask(batch, request<Tally>({ tally: whole }, batch.subject, feed.block), timeoutMs);
    cursor = tally.cursor;
    feed.moveTo(cursor.offset);
    return tally;
  }

  /** The same, but a deadline or a crash is given back and not thrown. */
  async function attempt(timeoutMs: number, order: Partial<Order>): Promise<Tally | Stopped> {
    try {
      return await take(timeoutMs, order);
    } catch (error) {
      if (error instanceof Stopped && !batch.signal.aborted) return error;
      throw error;
    }
  }

  async function* recordByRecord(): AsyncGenerator<Tally> {
    while (true) {
      let tally = await attempt(batch.timeoutMs, { onlyFirst: true });
      if (tally instanceof Stopped) {
        tally = await take(SPLIT_TIMEOUT_MS, { onlyFirst: true, unchecked: ["stopped", tally.message] });
      }
      if (tally.counts.total === 0) return;
      yield tally;
    }
  }

  feed.moveTo(cursor.offset);
  do {
    await feed.fill();
    const tally = await attempt(blockTimeoutMs, {});
    if (tally instanceof Stopped) yield* recordByRecord();
    else yield tally;
    feed.askForMore();
  } while (!feed.isLast);
}

async function ask<Reply>(batch: Batch, request: Request<Reply>, timeoutMs: number): Promise<Reply> {
  if (batch.signal.aborted) throw new Stopped("caller", "The batch was stopped.");
  return batch.thread.run({ ...request, isUnwatched: true }, timeoutMs);
}
