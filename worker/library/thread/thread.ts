// Owns a worker: starts it, sends it one request at a time, and kills it at the deadline.
import type { Request } from "../calls.ts";
import type { Stoppage, StopReason, Suspect } from "../types.ts";
import { type NativeWorker, spawn } from "./spawn.ts";
import { Stopped } from "./stopped.ts";

/** The compiled module. A worker can start while it is still on its way. */
export type CoreModule = WebAssembly.Module | Promise<WebAssembly.Module>;

type Reply = { json: string } | { mistake: string };

/** gloo-worker's own envelopes, and news of a pattern. */
type FromWorker = "WorkerLoaded" | { ProcessOutput: [number, Reply] } | { Pattern: Suspect | undefined };

/** A request, and the promise that waits for its reply. */
interface Call {
  request: Request;
  timeoutMs: number;
  /** The pattern to blame if the worker is killed now. */
  suspect?: Suspect | undefined;
  end(ending: Reply | Stoppage): void;
}

/** `setTimeout` fires at once for anything longer. */
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export class Thread {
  readonly #module: CoreModule;
  #worker: NativeWorker | undefined;
  #isLoaded = false;
  readonly #waiting: Call[] = [];
  #running: Call | undefined;
  #timer: ReturnType<typeof setTimeout> | undefined;

  constructor(module: CoreModule) {
    this.#module = module;
  }

  /** How many calls it has not answered yet. */
  get load(): number {
    return this.#waiting.length + (this.#running ? 1 : 0);
  }

  /** Starts the worker ahead of the first request. */
  start(): void {
    this.#worker ??= this.#spawn();
    this.#advance();
  }

  /** The time counts from when the worker takes the request, not while it waits its turn. */
  async run<Result>(request: Request<Result>, timeoutMs: number): Promise<Result> {
    const ending = await new Promise<Reply | Stoppage>((end) => {
      this.#waiting.push({ request, timeoutMs, end });
      this.#advance();
    });
    if ("json" in ending) return JSON.parse(ending.json);
    if ("mistake" in ending) throw new TypeError(ending.mistake);
    throw new Stopped(await this.#module, ending);
  }

  /** Ends every call. A worker that is idle or still loading is kept. */
  stop(): void {
    for (const call of this.#waiting.splice(0)) call.end({ reason: "caller" });
    if (this.#running) this.#kill("caller");
    this.#advance();
  }

  close(): void {
    this.stop();
    this.#kill("caller");
  }

  #advance(): void {
    if (this.#waiting.length > 0) this.#worker ??= this.#spawn();
    const isFree = this.#isLoaded && !this.#running;
    const call = isFree ? this.#waiting.shift() : undefined;
    if (call) {
      this.#running = call;
      // Posting a view would copy all of its buffer, twice. A copy of its own can be handed over.
      const text =
        typeof call.request.text === "string" ? call.request.text : new Uint8Array(call.request.text);
      const handedOver = typeof text === "string" ? [] : [text.buffer as ArrayBuffer];
      this.#worker?.post({ ProcessInput: [0, { ...call.request, text }] }, handedOver);
      this.#timer = setTimeout(() => this.#expire(call), Math.min(call.timeoutMs, LONGEST_DELAY_MS));
    }
    this.#worker?.setBusy(this.load > 0);
  }

  #expire(call: Call): void {
    // One more turn of the event loop: the reply may have come while the caller's thread was busy.
    this.#timer = setTimeout(() => {
      this.#kill({ deadline: call.timeoutMs / 1000 });
      this.#advance();
    }, 1);
  }

  #spawn(): NativeWorker {
    // A worker that has been replaced can still send its last messages.
    const onMessage = (message: unknown) => {
      if (worker === this.#worker) this.#receive(message as FromWorker);
    };
    const onCrash = (cause: unknown) => {
      if (worker === this.#worker) this.#crash(String(cause));
    };
    const worker = spawn(onMessage, onCrash);
    Promise.resolve(this.#module).then(worker.post, onCrash);
    return worker;
  }

  #receive(message: FromWorker): void {
    if (message === "WorkerLoaded") {
      this.#isLoaded = true;
    } else if ("Pattern" in message) {
      if (this.#running) this.#running.suspect = message.Pattern;
    } else {
      const [, reply] = message.ProcessOutput;
      this.#finish()?.end(reply);
    }
    this.#advance();
  }

  #crash(cause: string): void {
    // A worker that cannot start fails a waiting call too, or it would be restarted for ever.
    this.#running ??= this.#waiting.shift();
    this.#kill({ crash: cause });
    this.#advance();
  }

  #kill(reason: StopReason): void {
    this.#worker?.kill();
    this.#worker = undefined;
    this.#isLoaded = false;
    const call = this.#finish();
    call?.end({ reason, pattern: call.suspect });
  }

  #finish(): Call | undefined {
    clearTimeout(this.#timer);
    const call = this.#running;
    this.#running = undefined;
    return call;
  }
}
