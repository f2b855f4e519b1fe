// The calls in a worker, under a deadline.
import { CALLS, callsThrough, type Request, request, type Subject, subject } from "../calls.ts";
import { Core } from "../direct/core.ts";
import { snapshot } from "../input.ts";
import { Stopped } from "../thread/stopped.ts";
import { type CoreModule, Thread } from "../thread/thread.ts";
import type { Checker, Report, Span, Suspect } from "../types.ts";
import { runBatch } from "./batch.ts";
import { bytesBetween } from "./feed.ts";

export const DEFAULT_TIMEOUT_MS = 10_000;
/** Finding a pattern only compiles the schema, but in a new worker, perhaps on a busy machine. */
const LOCATE_TIMEOUT_MS = 3000;

export function checkerFor(
  module: CoreModule,
  timeoutMs = DEFAULT_TIMEOUT_MS,
  { mayBeCompared = true } = {},
): Checker & { start(): void } {
  if (!(timeoutMs > 0)) throw new TypeError("timeoutMs must be a number above zero.");
  const thread = new Thread(module);
  let batches = new AbortController();
  const endBatches = (reason: "stop" | "close") => {
    batches.abort(reason);
    batches = new AbortController();
  };

  return {
    ...callsThrough<Checker>(async (describe) => thread.run(copied(describe()), timeoutMs)),
    async check(...given) {
      const check = copied(CALLS.check(...given));
      try {
        return await thread.run(check, timeoutMs);
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        const span = await locatePattern(module, check.subject, error.pattern);
        return Core.of(await module).run(request<Report>({ stopped: { message: error.message, span } }));
      }
    },
    async batch(schema, pieces, { onProgress, onFailures, ...options } = {}) {
      const batch = {
        module,
        thread,
        timeoutMs,
        mayBeCompared,
        subject: subject(snapshot(schema), options),
        signal: batches.signal,
      };
      return runBatch(batch, pieces, { onProgress, onFailures });
    },
    async record(pieces, { start, end }, layout) {
      const bytes = await bytesBetween(pieces, start, end);
      return thread.run(request<string>({ record: layout }, undefined, bytes), timeoutMs);
    },
    start: () => thread.start(),
    stop() {
      endBatches("stop");
      thread.stop();
    },
    close() {
      endBatches("close");
      thread.close();
    },
  };
}

/** A request may wait its turn, by when the caller may have changed its bytes. */
function copied<Result>({ call, subject, text }: Request<Result>): Request<Result> {
  return { call, subject: subject && { ...subject, schema: snapshot(subject.schema) }, text: snapshot(text) };
}

/** Asks in a worker of its own, so that the answer does not wait behind other checks. */
async function locatePattern(module: CoreModule, subject?: Subject, pattern?: Suspect): Promise<Span | null> {
  if (pattern === undefined) return null;
  const thread = new Thread(module);
  const locate = request<Span | null>({ patternSpan: [pattern.source, pattern.copy] }, subject);
  const span = await thread.run(locate, LOCATE_TIMEOUT_MS).catch(() => null);
  thread.close();
  return span;
}
