// A value as JSON, compressed as zlib, in base64url. Links carry it, and a tab stores large texts so.
import { fromBase64 } from "../../worker/library/base64.ts";

/** A multiple of three, so that pieces of base64 join without padding. */
const BYTES_AT_A_TIME = 3 * 4096;

export class TooLarge extends Error {}

export async function pack(value: unknown, mostBytes: number, signal?: AbortSignal): Promise<string> {
  const json = new Blob([JSON.stringify(value)]);
  if (json.size > mostBytes) throw new TooLarge();
  const compressed = json.stream().pipeThrough(new CompressionStream("deflate"), { signal });
  const bytes = new Uint8Array(await new Response(compressed).arrayBuffer());
  let base64 = "";
  for (let start = 0; start < bytes.length; start += BYTES_AT_A_TIME) {
    base64 += btoa(String.fromCharCode(...bytes.subarray(start, start + BYTES_AT_A_TIME)));
  }
  return base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

/** A short text can unpack to gigabytes, so it ends at `mostBytes`. */
export async function unpack(packed: string, mostBytes: number): Promise<unknown> {
  const compressed = new Blob([fromBase64(packed.replaceAll("-", "+").replaceAll("_", "/"))]);
  const pieces: BlobPart[] = [];
  let size = 0;
  const collector = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(piece) {
      size += piece.length;
      if (size > mostBytes) throw new TooLarge();
      pieces.push(piece);
    },
  });
  await compressed.stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(collector);
  return JSON.parse(await new Blob(pieces).text());
}
