// The calls that run in a worker, under a deadline.
import { optionsJson, snapshot } from "../input.ts";
import { checkQuestion, rewriteQuestion, withoutReason } from "../providers.ts";
import { Stopped } from "../thread/stopped.ts";
import { type CoreModule, type Request, type Subject, Thread } from "../thread/thread.ts";
import type { BatchSummary, Checker, Options, Report, Span, Text } from "../types.ts";
import { runBatch } from "./batch.ts";
import { bytesBetween } from "./feed.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
/** Finding a pattern only compiles the schema. */
const LOCATE_TIMEOUT_MS = 500;

export function checkerFor(module: CoreModule, timeoutMs = DEFAULT_TIMEOUT_MS): Checker & { start(): void } {
  if (!(timeoutMs > 0)) throw new TypeError("timeoutMs must be a number above zero.");
  const thread = new Thread(module);
  let batches = new AbortController();
  const run = <T>(request: Request) => thread.run<T>(request, timeoutMs);
  const subjectOf = (schema: Text, options?: Options): Subject => ({
    schema: snapshot(schema),
    options: optionsJson(options),
  });
  const askProviders = async (schema: Text, options: Options | undefined, question: string) =>
    JSON.parse(await run<string>({ providers: [subjectOf(schema, options), question] }));
  const attemptRewrite: Checker["attemptRewrite"] = (schema, target, options) =>
    askProviders(schema, options, rewriteQuestion(target, options));
  const endBatches = () => {
    batches.abort();
    batches = new AbortController();
  };

  return {
    async check(schema, answer, options) {
      const subject = subjectOf(schema, options);
      try {
        return await run({ check: [subject, snapshot(answer)] });
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        return stoppedReport(error, await locatePattern(module, subject, error.pattern));
      }
    },
    repair: async (schema, answer, options) =>
      run({ repair: [subjectOf(schema, options), snapshot(answer)] }),
    fillDefaults: async (schema, answer, options) =>
      run({ fillDefaults: [subjectOf(schema, options), snapshot(answer)] }),
    explain: async (schema, options) => run({ explain: subjectOf(schema, options) }),
    checkProviders: (schema, options) => askProviders(schema, options, checkQuestion(options)),
    attemptRewrite,
    rewriteFor: (schema, target, options) => attemptRewrite(schema, target, options).then(withoutReason),
    indent: async (text) => run({ indent: text }),
    retryPrompt: async (report) => run({ retryPrompt: JSON.stringify(report) }),
    batch: async (schema, pieces, options) =>
      runBatch(
        { thread, timeoutMs, subject: subjectOf(schema, options), signal: batches.signal },
        pieces,
        options,
      ),
    record: async (pieces, { start, end }, layout) =>
      run({ record: [await bytesBetween(pieces, start, end), layout] }),
    compare: async (before, after, { gate } = {}) => {
      const countsOf = ({ total, passed, gates, groups }: BatchSummary) => ({
        total,
        passed: gate ? (gates?.[gate]?.accepted ?? 0) : passed,
        groups: groups.map(({ label, count }) => ({ label, count })),
      });
      return run({ compare: [countsOf(before), countsOf(after)] });
    },
    start: () => thread.start(),
    stop() {
      endBatches();
      thread.stop();
    },
    close() {
      endBatches();
      thread.close();
    },
  };
}

/** Asks in a worker of its own, so that the answer does not wait behind other checks. */
async function locatePattern(module: CoreModule, subject: Subject, pattern?: string): Promise<Span | null> {
  if (pattern === undefined) return null;
  const thread = new Thread(module);
  const span = await thread
    .run<Span | null>({ patternSpan: [subject, pattern] }, LOCATE_TIMEOUT_MS)
    .catch(() => null);
  thread.close();
  return span;
}

function stoppedReport({ message }: Stopped, span: Span | null): Report {
  return {
    status: "stopped",
    cause: "stopped",
    headline: "Check stopped",
    severity: "warning",
    outcome: "unchecked",
    retryable: false,
    violations: [],
    verdict: { outcome: "none", message },
    notes: [{ kind: "limit", severity: "warning", about: "schema", message, ...(span && { span }) }],
    schemaIssues: [],
    uncheckedFormats: [],
    checkedNodes: 0,
    truncated: false,
  };
}
