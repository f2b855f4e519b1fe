// Holds the bytes of a log that the core has not taken yet. UTF-8 passes untouched, so that the core can name a bad byte.
import { decoderFor } from "../decode.ts";
import type { Pieces } from "../types.ts";

export const BLOCK_BYTES = 256 * 1024;
const SPARE_BYTES = 32 * BLOCK_BYTES;

/** Some bytes from the first record that the core has not checked yet. */
export interface Block {
  bytes: Uint8Array;
  /** The log ends with them. */
  isLast: boolean;
  /** The run was stopped while it waited for more, and these are all that had arrived. */
  isInterrupted: boolean;
}

export class Feed {
  readonly #pieces: AsyncGenerator<Uint8Array>;
  readonly #signal: AbortSignal;
  #held: Uint8Array = new Uint8Array();
  #offset = 0;
  #hasEnded = false;
  #isInterrupted = false;

  constructor(pieces: Pieces, signal: AbortSignal) {
    this.#pieces = inSlices(asUtf8(pieces));
    this.#signal = signal;
  }

  /** The next bytes, which stay in the feed until `moveTo` passes them. `skipped` bytes come before them. */
  async take(size: number, skipped = 0): Promise<Block> {
    const end = skipped + size;
    while (this.#held.length < end && !this.#hasEnded && !this.#signal.aborted) {
      const next = await this.#nextUnlessStopped();
      this.#isInterrupted = next === undefined;
      this.#hasEnded = next?.done === true;
      if (next?.value) this.#append(next.value);
    }
    const [isInterrupted, { length }] = [this.#isInterrupted, this.#held];
    const bytes = this.#held.subarray(skipped, isInterrupted ? length : end);
    return { bytes, isLast: this.#hasEnded && length <= end, isInterrupted };
  }

  /** Copies, since a caller may fill its buffer again. Blocks are views, so nothing is ever written over. */
  #append(piece: Uint8Array): void {
    const length = this.#held.length + piece.length;
    if (this.#held.byteOffset + length > this.#held.buffer.byteLength) {
      const larger = new Uint8Array(length + Math.max(length, SPARE_BYTES));
      larger.set(this.#held);
      this.#held = larger.subarray(0, this.#held.length);
    }
    this.#held = new Uint8Array(this.#held.buffer, this.#held.byteOffset, length);
    this.#held.set(piece, length - piece.length);
  }

  /** Drops what lies before this offset of the log. */
  moveTo(offset: number): void {
    this.#held = this.#held.subarray(offset - this.#offset);
    this.#offset = offset;
  }

  async close(): Promise<void> {
    const closing = this.#pieces.return(undefined);
    // A source that has gone silent closes only after its next piece, which may never come.
    if (this.#isInterrupted) closing.catch(() => {});
    else await closing;
  }

  #nextUnlessStopped(): Promise<IteratorResult<Uint8Array, undefined> | undefined> {
    return new Promise((resolve, reject) => {
      const stop = () => resolve(undefined);
      this.#signal.addEventListener("abort", stop);
      const forget = () => this.#signal.removeEventListener("abort", stop);
      this.#pieces.next().then(resolve, reject).finally(forget);
    });
  }
}

/** The bytes between two offsets of a log, as UTF-8. */
export async function bytesBetween(pieces: Pieces, start: number, end: number): Promise<Uint8Array> {
  const parts: Uint8Array[] = [];
  let offset = 0;
  for await (const piece of asUtf8(pieces)) {
    if (offset + piece.length > start) parts.push(piece.slice(Math.max(0, start - offset), end - offset));
    offset += piece.length;
    if (offset >= end) break;
  }
  return joined(parts);
}

/** So that a log which is given as one piece is not copied whole. */
async function* inSlices(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) {
    for (let start = 0; start < piece.length; start += BLOCK_BYTES) {
      yield piece.subarray(start, start + BLOCK_BYTES);
    }
  }
}

async function* asUtf8(pieces: Pieces): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let decoder: TextDecoder | undefined;
  let halfPair = "";
  const isOnePiece = typeof pieces === "string" || pieces instanceof Uint8Array;
  for await (const piece of isOnePiece ? [pieces] : pieces) {
    if (typeof piece === "string") {
      // A piece can end between the halves of a surrogate pair.
      const text = halfPair + piece;
      halfPair = /[\ud800-\udbff]/.test(text.slice(-1)) ? text.slice(-1) : "";
      yield encoder.encode(halfPair ? text.slice(0, -1) : text);
    } else {
      decoder ??= decoderFor(piece);
      yield decoder.encoding === "utf-8" ? piece : encoder.encode(decoder.decode(piece, { stream: true }));
    }
  }
  yield encoder.encode(halfPair + (decoder?.decode() ?? ""));
}

function joined(parts: Uint8Array[]): Uint8Array {
  const whole = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
