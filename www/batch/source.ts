// Reads a batch a slice at a time, so that its size does not matter.
import { decodePieces } from "../../worker/ts/decode.ts";
import { MOST_BYTES } from "../../worker/ts/input.ts";

const SLICE_BYTES = 1024 * 1024;

export interface Source {
  /** JSON Lines. */
  file: File;
  /** What a row is called: pasted values do not keep their line numbers. */
  noun: "Line" | "Value";
  isPasted: boolean;
}

export async function* slicesOf(file: File, onRead?: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    onRead?.(start);
    yield new Uint8Array(await file.slice(start, start + SLICE_BYTES).arrayBuffer());
  }
}

/** Counted from 1. */
export async function lineOf(file: File, number: number): Promise<string> {
  let toSkip = number - 1;
  let line = "";
  for await (const piece of decodePieces(slicesOf(file))) {
    let start = 0;
    let end = piece.indexOf("\n");
    for (; toSkip > 0 && end >= 0; toSkip--) {
      start = end + 1;
      end = piece.indexOf("\n", start);
    }
    if (toSkip > 0) continue;
    line += piece.slice(start, end < 0 ? undefined : end);
    if (line.length > MOST_BYTES) throw new Error("It is larger than the limit of 128 MiB.");
    if (end >= 0) break;
  }
  return line.replace(/\r$/, "");
}
