// Feeds a log to the worker a block at a time. The core splits and checks the records.

import type { Order, Survey, Tally } from "../generated.ts";
import { Stopped, type Subject, type Thread } from "../thread/thread.ts";
import type { BatchOptions, BatchSummary, Pieces } from "../types.ts";
import { Feed } from "./feed.ts";
import { Totals } from "./totals.ts";

/** A block takes milliseconds. One that takes this long is checked again record by record, to find the slow one. */
const BLOCK_TIMEOUT_MS = 1000;
/** Splitting runs no pattern, so it needs no tight deadline. */
const SPLIT_TIMEOUT_MS = 60_000;

interface Job {
  thread: Thread;
  timeoutMs: number;
  subject: Subject;
  signal: AbortSignal;
}

export async function runBatch(job: Job, pieces: Pieces, options: BatchOptions = {}): Promise<BatchSummary> {
  const feed = new Feed(pieces);
  const totals = new Totals();
  try {
    await feed.fill();
    const survey = await ask<Survey>(job, { survey: [job.subject, feed.block] }, SPLIT_TIMEOUT_MS);
    totals.begin(survey);
    for await (const tally of tallies(job, feed, survey, options.onFailures !== undefined)) {
      totals.add(tally);
      if (tally.failures.length > 0) await options.onFailures?.(tally.failures);
      options.onProgress?.(totals.summary(false));
    }
  } catch (error) {
    if (!(error instanceof Stopped && job.signal.aborted)) throw error;
  } finally {
    await feed.close();
  }
  return totals.summary(!job.signal.aborted);
}

async function* tallies(job: Job, feed: Feed, survey: Survey, listsFailures: boolean): AsyncGenerator<Tally> {
  const awaitsField: Order["unchecked"] = survey.at
    ? ["answer-inside", `The records seem to hold their answer at ${survey.at}.`]
    : undefined;
  let { cursor } = survey;
  const take = async (timeoutMs: number, order: Partial<Order>) => {
    const whole = { cursor, isLast: feed.isLast, onlyFirst: false, listsFailures, ...order };
    const tally = await ask<Tally>(job, { tally: [job.subject, feed.block, whole] }, timeoutMs);
    cursor = tally.cursor;
    feed.moveTo(cursor.offset);
    return tally;
  };
  const orElse = (instead: (stopped: Stopped) => Promise<Tally> | undefined) => (error: unknown) => {
    if (error instanceof Stopped && !job.signal.aborted) return instead(error);
    throw error;
  };
  const skip = ({ message }: Stopped) =>
    take(SPLIT_TIMEOUT_MS, { onlyFirst: true, unchecked: ["stopped", message] });

  feed.moveTo(cursor.offset);
  do {
    await feed.fill();
    const timeoutMs = awaitsField ? SPLIT_TIMEOUT_MS : Math.min(BLOCK_TIMEOUT_MS, job.timeoutMs);
    const whole = await take(timeoutMs, { unchecked: awaitsField }).catch(orElse(() => undefined));
    if (whole) yield whole;
    while (!whole) {
      const single = await take(job.timeoutMs, { onlyFirst: true }).catch(orElse(skip));
      if (!single?.counts.total) break;
      yield single;
    }
    feed.askForMore();
  } while (!feed.isLast);
}

async function ask<Reply>({ thread, signal }: Job, ...request: Parameters<Thread["run"]>): Promise<Reply> {
  if (signal.aborted) throw new Stopped("caller", "The batch was stopped.");
  return thread.run<Reply>(...request);
}
