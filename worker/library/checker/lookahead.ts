// Checks the coming blocks of a log in several workers, while the batch still takes their tallies in order.
//
// Finding where a block's last record ends takes a small part of the time of checking it, so that is done here. A tally
// is used only if the batch then asks for that very block. So the summary is that of a single worker.
import { type Request, request } from "../calls.ts";
import { Core } from "../direct/core.ts";
import type { Cursor, Tally } from "../generated.ts";
import { processors } from "../thread/spawn.ts";
import { type CoreModule, Thread } from "../thread/thread.ts";
import type { Pieces } from "../types.ts";
import { BLOCK_BYTES, type Block, type Feed } from "./feed.ts";

/** Each takes memory of its own, and the one thread that feeds them cannot keep many more busy. */
const MOST_WORKERS = 4;
/** A shorter log is done before more workers would pay for their start. */
const LEAST_SHARED_BYTES = 4 * 1024 * 1024;
/** With more blocks waiting, a worker is never idle. */
const BLOCKS_PER_WORKER = 3;

type RequestFor = (cursor: Cursor, block: Block) => Request<Tally>;

interface Sent {
  request: Request<Tally>;
  tally: Promise<Tally>;
  /** Where the block after it starts. */
  next: Cursor;
}

interface Plan {
  module: CoreModule;
  /** The batch's own worker, which takes its share. */
  thread: Thread;
  pieces: Pieces;
  feed: Feed;
}

export class Lookahead {
  readonly #plan: Plan;
  readonly #others: Thread[];
  readonly #sent: Sent[] = [];

  constructor(plan: Plan) {
    this.#plan = plan;
    const { pieces } = plan;
    const size =
      typeof pieces === "string" || pieces instanceof Uint8Array ? pieces.length : (pieces.size ?? 0);
    const workers = size < LEAST_SHARED_BYTES ? 1 : Math.min(MOST_WORKERS, processors());
    this.#others = Array.from({ length: workers - 1 }, () => new Thread(plan.module));
    for (const thread of this.#others) thread.start();
  }

  /** The tally of the block at this cursor, or nothing if the caller is to check the block itself. */
  async tallyAt(
    cursor: Cursor,
    block: Block,
    requestFor: RequestFor,
    timeoutMs: number,
  ): Promise<Tally | undefined> {
    const [first] = this.#sent;
    if (first && first.request.call !== requestFor(cursor, block).call) this.forget();
    if (this.#others.length === 0) return undefined;
    await this.#sendBlocks(cursor, requestFor, timeoutMs);
    return this.#sent.shift()?.tally;
  }

  /** Drops the blocks that were sent. The batch's own worker finishes its few, since it may have other calls too. */
  forget(): void {
    this.#sent.length = 0;
    for (const thread of this.#others) thread.stop();
  }

  close(): void {
    this.forget();
    for (const thread of this.#others) thread.close();
  }

  async #sendBlocks(current: Cursor, requestFor: RequestFor, timeoutMs: number): Promise<void> {
    const { feed, module, thread: own } = this.#plan;
    const threads = [own, ...this.#others];
    const core = Core.of(await module);
    while (this.#sent.length < BLOCKS_PER_WORKER * threads.length) {
      const cursor = this.#sent.at(-1)?.next ?? current;
      const block = await feed.take(BLOCK_BYTES, cursor.offset - current.offset);
      if (block.isInterrupted || block.isLast || block.bytes.length < BLOCK_BYTES) return;
      const next = core.run(request<Cursor>({ cursorAfter: cursor }, undefined, block.bytes));
      if (next.offset === cursor.offset) return;
      const thread = threads.reduce((best, other) => (other.load < best.load ? other : best));
      const sent = requestFor(cursor, block);
      const tally = thread.run(sent, timeoutMs);
      // Nobody waits for the tally of a block that is forgotten.
      tally.catch(() => {});
      this.#sent.push({ request: sent, tally, next });
    }
  }
}
