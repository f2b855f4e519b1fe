// Holds the bytes of a log that the core has not taken yet. UTF-8 passes untouched, so that the core can name a bad byte.
import { decoderFor } from "../decode.ts";
import { TOO_MANY_BYTES } from "../input.ts";
import type { Pieces } from "../types.ts";

const BLOCK_BYTES = 256 * 1024;

export class Feed {
  /** The bytes from the first record that the core has not checked yet. */
  block: Uint8Array = new Uint8Array();
  /** The log ends with this block. */
  isLast = false;
  readonly #pieces: AsyncGenerator<Uint8Array>;
  #offset = 0;
  #wanted = BLOCK_BYTES;

  constructor(pieces: Pieces) {
    this.#pieces = inSlices(asUtf8(pieces));
  }

  async fill(): Promise<void> {
    const parts = [this.block];
    let size = this.block.length;
    while (size < this.#wanted && !this.isLast) {
      const { value, done } = await this.#pieces.next();
      this.isLast = done === true;
      if (value) parts.push(value);
      size += value?.length ?? 0;
    }
    if (parts.length > 1) this.block = joined(parts);
  }

  /** Drops what lies before this offset of the log. */
  moveTo(offset: number): void {
    this.block = this.block.slice(offset - this.#offset);
    this.#offset = offset;
  }

  /** What is left is the start of one record. Doubling keeps the work on a long one linear. */
  askForMore(): void {
    this.#wanted = Math.min(Math.max(BLOCK_BYTES, 2 * this.block.length), TOO_MANY_BYTES);
  }

  async close(): Promise<void> {
    await this.#pieces.return(undefined);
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

/** Copies, since a caller may fill the same buffer again. */
async function* inSlices(pieces: AsyncIterable<Uint8Array>): AsyncGenerator<Uint8Array> {
  for await (const piece of pieces) {
    for (let start = 0; start < piece.length; start += BLOCK_BYTES) {
      yield new Uint8Array(piece.subarray(start, start + BLOCK_BYTES));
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
