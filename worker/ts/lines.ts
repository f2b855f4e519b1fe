// Cuts a stream into blocks of whole lines. UTF-8 passes through untouched, so that the core can name a bad byte.
import { decoderFor } from "./decode.ts";
import { TOO_MANY_BYTES } from "./input.ts";
import type { Text } from "./types.ts";

type Pieces = AsyncIterable<Text> | Iterable<Text>;

const BLOCK_BYTES = 256 * 1024;
const NEWLINE = 0x0a;

export async function* blocks(pieces: Pieces): AsyncGenerator<Uint8Array> {
  let pending: Uint8Array[] = [];
  let size = 0;
  for await (let rest of asUtf8(pieces)) {
    while (rest.length > 0) {
      const end = rest.indexOf(NEWLINE, Math.max(0, BLOCK_BYTES - size)) + 1;
      const taken = rest.subarray(0, end || rest.length);
      // Of a line that is too large anyway, only the end is still kept.
      const kept = size < TOO_MANY_BYTES + BLOCK_BYTES ? taken : taken.subarray(end ? -1 : taken.length);
      pending.push(new Uint8Array(kept));
      size += kept.length;
      rest = rest.subarray(taken.length);
      if (end) {
        yield joined(pending, size);
        [pending, size] = [[], 0];
      }
    }
  }
  if (size > 0) yield joined(pending, size);
}

export function linesOf(block: Uint8Array): Uint8Array[] {
  const lines = [];
  for (let start = 0; start < block.length; ) {
    const end = block.indexOf(NEWLINE, start) + 1 || block.length;
    lines.push(block.subarray(start, end));
    start = end;
  }
  return lines;
}

async function* asUtf8(pieces: Pieces): AsyncGenerator<Uint8Array> {
  const encoder = new TextEncoder();
  let decoder: TextDecoder | undefined;
  let halfPair = "";
  for await (const piece of typeof pieces === "string" || pieces instanceof Uint8Array ? [pieces] : pieces) {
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

function joined(parts: Uint8Array[], size: number): Uint8Array {
  const whole = new Uint8Array(size);
  let at = 0;
  for (const part of parts) {
    whole.set(part, at);
    at += part.length;
  }
  return whole;
}
