// Owns a worker: starts it, sends it one request at a time, and kills it at the deadline.

import type { Layout, Order, Run } from "../generated.ts";
import type { Text } from "../types.ts";
import { type NativeWorker, spawn } from "./spawn.ts";

/** The compiled module. A worker can start while it is still on its way. */
export type Core = WebAssembly.Module | Promise<WebAssembly.Module>;

export interface Subject {
  schema: Text;
  /** As JSON. */
  options: string | undefined;
}

/** As `Request` in worker/src/worker.rs. */
export type Request =
  | Partial<Record<"check" | "repair" | "fillDefaults", [Subject, Text]>>
  | { survey: [Subject, Uint8Array] }
  | { tally: [Subject, Uint8Array, Order] }
  | { record: [Uint8Array, Layout] }
  | { compare: [Run, Run] }
  | { explain: Subject }
  | { providers: [Subject, string] }
  | { patternSpan: [Subject, string] }
  | { indent: string }
  | { retryPrompt: string }
  | { tool: object };

/** As `Suspect` in worker/src/watch.rs. */
interface Suspect {
  source: string;
  isRunning: boolean;
}

/** gloo-worker's own envelopes, and news of a pattern. */
type FromWorker =
  | "WorkerLoaded"
  | { ProcessOutput: [number, { value: unknown } | { mistake: string }] }
  | { Pattern: Suspect | undefined };

const SHOWN_CHARACTERS = 100;

export class Stopped extends Error {
  override name = "Stopped";
  readonly by: "deadline" | "caller" | "crash";
  /** The pattern that the message names. */
  readonly pattern: string | undefined;

  constructor(by: Stopped["by"], message: string, suspect?: Suspect) {
    super(suspect ? `${message} ${blame(suspect)}` : message);
    this.by = by;
    this.pattern = suspect?.source;
  }
}

function blame({ source, isRunning }: Suspect): string {
  const shown = JSON.stringify(
    source.length > SHOWN_CHARACTERS ? `${source.slice(0, SHOWN_CHARACTERS)}…` : source,
  );
  const cause = isRunning ? `The pattern ${shown} was running.` : `The likely cause is the pattern ${shown}.`;
  return `${cause} A pattern that backtracks can hang Ajv too.`;
}

interface Job {
  request: Request;
  timeoutMs: number;
  suspect?: Suspect | undefined;
  resolve(value: unknown): void;
  reject(error: unknown): void;
}

/** `setTimeout` fires at once for anything longer. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export class Thread {
  readonly #module: Core;
  #worker: NativeWorker | undefined;
  #isLoaded = false;
  readonly #waiting: Job[] = [];
  #running: Job | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(module: Core) {
    this.#module = module;
  }

  /** Starts the worker ahead of the first request. */
  start(): void {
    this.#worker ??= this.#spawn();
    this.#advance();
  }

  /** The time counts from when the worker takes the request, not while it waits its turn. */
  run<T>(request: Request, timeoutMs: number): Promise<T> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ request, timeoutMs, resolve, reject });
      this.#advance();
    });
  }

  /** Ends every job. A worker that is idle or still loading is kept. */
  stop(): void {
    const stopped = new Stopped("caller", "The check was stopped.");
    for (const job of this.#waiting.splice(0)) job.reject(stopped);
    if (this.#running) this.#kill(stopped);
    this.#advance();
  }

  close(): void {
    this.stop();
    this.#kill(undefined);
  }

  #advance(): void {
    if (this.#waiting.length > 0) this.#worker ??= this.#spawn();
    const job = this.#isLoaded && !this.#running ? this.#waiting.shift() : undefined;
    if (job) {
      this.#running = job;
      this.#worker?.post({ ProcessInput: [0, job.request] });
      this.#timer = setTimeout(() => this.#expire(job), Math.min(job.timeoutMs, LONGEST_DELAY_MS));
    }
    this.#worker?.setBusy(this.#running !== undefined || this.#waiting.length > 0);
  }

  #expire(job: Job): void {
    // If this thread was the busy one, the reply may be next in line.
    this.#timer = setTimeout(() => {
      this.#kill(
        new Stopped("deadline", `The check was stopped after ${job.timeoutMs / 1000} s.`, job.suspect),
      );
      this.#advance();
    }, 1);
  }

  #spawn(): NativeWorker {
    const worker = spawn(
      (message) => worker === this.#worker && this.#receive(message as FromWorker),
      (cause) => worker === this.#worker && this.#crash(cause),
    );
    Promise.resolve(this.#module).then(
      worker.post,
      (error) => worker === this.#worker && this.#crash(String(error)),
    );
    return worker;
  }

  #receive(message: FromWorker): void {
    if (message === "WorkerLoaded") {
      this.#isLoaded = true;
    } else if ("Pattern" in message) {
      if (this.#running) this.#running.suspect = message.Pattern;
    } else {
      const [, reply] = message.ProcessOutput;
      const job = this.#finish();
      if ("mistake" in reply) job?.reject(new TypeError(reply.mistake));
      else job?.resolve(reply.value);
    }
    this.#advance();
  }

  #crash(cause: string): void {
    // A worker that cannot start costs a job too, or it would be started for ever.
    this.#running ??= this.#waiting.shift();
    this.#kill(
      new Stopped("crash", `The worker crashed (${cause}), and was replaced.`, this.#running?.suspect),
    );
    this.#advance();
  }

  #kill(reason: Stopped | undefined): void {
    this.#worker?.kill();
    this.#worker = undefined;
    this.#isLoaded = false;
    this.#finish()?.reject(reason);
  }

  #finish(): Job | undefined {
    clearTimeout(this.#timer);
    const job = this.#running;
    this.#running = undefined;
    return job;
  }
}
