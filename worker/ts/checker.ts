import { runBatch } from "./batch.ts";
import { admit, optionsJson } from "./input.ts";
import { type Request, Stopped, type Subject, Thread } from "./thread.ts";
import type { Checker, Note, Options, Report, Text } from "./types.ts";

const DEFAULT_TIMEOUT_MS = 10_000;
/** Naming the cause only compiles the schema. */
const WHY_SLOW_MS = 500;

export function checkerFor(module: WebAssembly.Module, timeoutMs = DEFAULT_TIMEOUT_MS): Checker {
  if (!(timeoutMs > 0)) throw new TypeError("timeoutMs must be a number above zero.");
  const thread = new Thread(module);
  let stops = new AbortController();
  const run = <T>(request: Request) => thread.run<T>(request, timeoutMs);
  const subjectOf = (schema: Text, options?: Options): Subject => ({
    schema: admit(schema),
    options: optionsJson(options),
  });
  const endBatches = () => {
    stops.abort();
    stops = new AbortController();
  };

  return {
    async check(schema, answer, options) {
      const subject = subjectOf(schema, options);
      try {
        return await run({ check: [subject, admit(answer)] });
      } catch (error) {
        if (!(error instanceof Stopped)) throw error;
        return stoppedReport(error, error.by === "deadline" ? await whySlow(module, subject) : undefined);
      }
    },
    repair: async (schema, answer, options) => run({ repair: [subjectOf(schema, options), admit(answer)] }),
    fillDefaults: async (schema, answer, options) =>
      run({ fillDefaults: [subjectOf(schema, options), admit(answer)] }),
    explain: async (schema, options) => run({ explain: subjectOf(schema, options) }),
    retryPrompt: async (report) => run({ retryPrompt: JSON.stringify(report) }),
    batch: async (schema, text, options) =>
      runBatch(
        { thread, timeoutMs, subject: subjectOf(schema, options), signal: stops.signal },
        text,
        options?.onProgress,
      ),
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
async function whySlow(module: WebAssembly.Module, subject: Subject): Promise<Note | undefined> {
  const thread = new Thread(module);
  const note = await thread.run<Note>({ whySlow: subject }, WHY_SLOW_MS).catch(() => undefined);
  thread.close();
  return note;
}

function stoppedReport(stopped: Stopped, cause: Note | undefined): Report {
  const message = cause ? `${stopped.message} ${cause.message}` : stopped.message;
  return {
    status: "stopped",
    violations: [],
    verdict: { outcome: "none", message: stopped.message },
    notes: [{ kind: "limit", about: "schema", ...cause, message }],
    schemaIssues: [],
    uncheckedFormats: [],
    checkedNodes: 0,
    truncated: false,
  };
}
