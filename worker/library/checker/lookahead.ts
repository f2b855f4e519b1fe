// Checks the coming blocks of a log in other workers, while the batch still takes their tallies in order.
//
// A block's cursor is known only once the block before it is done, so here it is guessed, which is easy for
// JSON Lines. A tally is used only if its guess proves exact. So the summary is that of a single worker.
import type { Request } from "../calls.ts";
import type { Cursor, Tally } from "../generated.ts";
import { type CoreModule, Thread } from "../thread/thread.ts";
import { BLOCK_BYTES, type Block, type Feed } from "./feed.ts";

/** A shorter log is done before more workers would pay for their start. */
const START_OFFSET = 2 * 1024 * 1024;
/** With a second block waiting, a worker is never idle. */
const BLOCKS_PER_WORKER = 2;
/** A blank line, or a record of several lines, spoils a guess. A log that keeps doing so is left to one worker. */
const MOST_MISSES = 3;
const LINE_FEED = 0x0a;

interface Guess {
  request: Request<Tally>;
  tally: Promise<Tally>;
  /** Where the block after it is expected to start. */
  next: Cursor | undefined;
}

interface Plan {
  module: CoreModule;
  workers: number;
  feed: Feed;
  /** For each block. */
  timeoutMs: number;
  requestFor(cursor: Cursor, block: Block): Request<Tally>;
}

export class Lookahead {
  readonly #plan: Plan;
  readonly #threads: Thread[];
  readonly #guesses: Guess[] = [];
  #sent = 0;
  #misses = 0;

  constructor(plan: Plan) {
    this.#plan = plan;
    this.#threads = Array.from({ length: plan.workers }, () => new Thread(plan.module));
  }

  /** The tally of the block at this cursor, or nothing if the caller is to check the block itself. */
  async tallyAt(cursor: Cursor, block: Block): Promise<Tally | undefined> {
    const [guess] = this.#guesses;
    if (guess && guess.request.call !== this.#plan.requestFor(cursor, block).call) {
      this.#misses++;
      this.close();
    }
    const isWorthIt = this.#threads.length > 1 && cursor.offset >= START_OFFSET && this.#misses < MOST_MISSES;
    const mayBeLines = cursor.layout.kind === "lines" || cursor.layout.kind === "values";
    if (!isWorthIt || !mayBeLines) return undefined;
    await this.#sendBlocks(cursor);
    return this.#guesses.shift()?.tally;
  }

  /** Ends the workers and forgets their blocks. They start again if they are needed. */
  close(): void {
    this.#guesses.length = 0;
    for (const thread of this.#threads) thread.close();
  }

  async #sendBlocks(current: Cursor): Promise<void> {
    const { feed, requestFor, timeoutMs } = this.#plan;
    while (this.#guesses.length < BLOCKS_PER_WORKER * this.#threads.length) {
      const cursor = this.#guesses.length > 0 ? this.#guesses.at(-1)?.next : current;
      if (!cursor) return;
      const block = await feed.take(BLOCK_BYTES, cursor.offset - current.offset);
      if (block.isInterrupted || block.bytes.length < BLOCK_BYTES) return;
      const request = requestFor(cursor, block);
      const thread = this.#threads[this.#sent++ % this.#threads.length] as Thread;
      const tally = thread.run(request, timeoutMs);
      // Nobody waits for the tally of a wrong guess.
      tally.catch(() => {});
      this.#guesses.push({ request, tally, next: cursorAfter(cursor, block.bytes) });
    }
  }
}

/** Where the cursor stands after a block, if each of its whole lines is a record. */
function cursorAfter(cursor: Cursor, bytes: Uint8Array): Cursor | undefined {
  let [lines, length] = [0, 0];
  for (let end = bytes.indexOf(LINE_FEED); end >= 0; end = bytes.indexOf(LINE_FEED, length)) {
    lines++;
    length = end + 1;
  }
  if (lines === 0) return undefined;
  const { offset, line, records } = cursor;
  return { ...cursor, offset: offset + length, line: line + lines, records: records + lines };
}
