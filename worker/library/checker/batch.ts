// Feeds a log to the worker a block at a time. The core splits and checks the records.
import { type Request, request, type Subject } from "../calls.ts";
import type { Order, Survey, Tally } from "../generated.ts";
import { Stopped } from "../thread/stopped.ts";
import type { Thread } from "../thread/thread.ts";
import type { BatchOptions, BatchSummary, Pieces } from "../types.ts";
import { Feed } from "./feed.ts";
import { Totals } from "./totals.ts";

/** A block takes milliseconds. One that takes this long is checked again record by record, to find the slow one. */
const BLOCK_TIMEOUT_MS = 1000;
/** Splitting runs no pattern, so it needs no tight deadline. */
const SPLIT_TIMEOUT_MS = 60_000;

interface Batch {
  thread: Thread;
  /** For each record. */
  timeoutMs: number;
  subject: Subject;
  signal: AbortSignal;
}

export async function runBatch(
  batch: Batch,
  pieces: Pieces,
  options: BatchOptions = {},
): Promise<BatchSummary> {
  const feed = new Feed(pieces);
  const totals = new Totals();
  try {
    await feed.fill();
    const survey = await ask(batch, request<Survey>("survey", batch.subject, feed.block), SPLIT_TIMEOUT_MS);
    totals.begin(survey);
    for await (const tally of tallies(batch, feed, survey, options.onFailures !== undefined)) {
      totals.add(tally);
      if (tally.failures.length > 0) await options.onFailures?.(tally.failures);
      options.onProgress?.(totals.summary(false));
    }
  } catch (error) {
    if (!(error instanceof Stopped && batch.signal.aborted)) throw error;
  } finally {
    await feed.close();
  }
  return totals.summary(!batch.signal.aborted);
}

async function* tallies(
  batch: Batch,
  feed: Feed,
  survey: Survey,
  listsFailures: boolean,
): AsyncGenerator<Tally> {
  let { cursor } = survey;

  /** Has the core take records off the feed. */
  async function take(timeoutMs: number, order: Partial<Order>): Promise<Tally> {
    const whole = { cursor, isLast: feed.isLast, onlyFirst: false, listsFailures, ...order };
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

  function attemptBlock(): Promise<Tally | Stopped> {
    if (!survey.at) return attempt(Math.min(BLOCK_TIMEOUT_MS, batch.timeoutMs), {});
    const reason = `The records seem to hold their answer at ${survey.at}.`;
    return attempt(SPLIT_TIMEOUT_MS, { unchecked: ["answer-inside", reason] });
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
    const tally = await attemptBlock();
    if (tally instanceof Stopped) yield* recordByRecord();
    else yield tally;
    feed.askForMore();
  } while (!feed.isLast);
}

async function ask<Reply>(
  { thread, signal }: Batch,
  request: Request<Reply>,
  timeoutMs: number,
): Promise<Reply> {
  if (signal.aborted) throw new Stopped("caller", "The batch was stopped.");
  return thread.run({ ...request, isUnwatched: true }, timeoutMs);
}
