// A link's fragment is "v1." and then the work as JSON, compressed as zlib, in base64url.
import { fromBase64 } from "../../worker/ts/base64.ts";
import { type Work, workFrom } from "./work.ts";

const VERSION = "1";
const FRAGMENT = /^#v(\d+)\.(.*)$/s;
/** Half of what Firefox allows in an address. */
const MOST_CHARACTERS = 500_000;
/** A short link can unpack to gigabytes. */
const MOST_BYTES = 16 * 1024 * 1024;

const TOO_LARGE = "A link holds at most 16 MiB of text, compressed to 500,000 characters.";

class LinkError extends Error {}

export function isLink(fragment: string): boolean {
  return FRAGMENT.test(fragment);
}

export async function fragmentOf(work: Work): Promise<string> {
  const json = new Blob([JSON.stringify(work)]);
  const tooLarge = new LinkError(`These texts are too large for a link. ${TOO_LARGE}`);
  if (json.size > MOST_BYTES) throw tooLarge;
  const packed = await new Response(
    json.stream().pipeThrough(new CompressionStream("deflate")),
  ).arrayBuffer();
  if (packed.byteLength > (MOST_CHARACTERS * 3) / 4) throw tooLarge;
  const base64 = btoa(Array.from(new Uint8Array(packed), (byte) => String.fromCharCode(byte)).join(""));
  return `#v${VERSION}.${base64.replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "")}`;
}

/** Rejects with a message for the user. */
export async function workOf(fragment: string): Promise<Work> {
  const [, version, payload = ""] = FRAGMENT.exec(fragment) ?? [];
  if (version !== VERSION) {
    throw new LinkError(`This link is of format version ${version}, and this page reads version ${VERSION}.`);
  }
  const work = await unpack(payload).then(workFrom, (error) => {
    if (error instanceof LinkError) throw error;
  });
  if (!work) throw new LinkError("This link is damaged. It may have been cut short when it was sent.");
  return work;
}

async function unpack(payload: string): Promise<unknown> {
  const tooLarge = new LinkError(`This link is too large to open. ${TOO_LARGE}`);
  if (payload.length > MOST_CHARACTERS) throw tooLarge;
  const packed = new Blob([fromBase64(payload.replaceAll("-", "+").replaceAll("_", "/"))]);
  const pieces: BlobPart[] = [];
  let size = 0;
  const collector = new WritableStream<Uint8Array<ArrayBuffer>>({
    write(piece) {
      size += piece.length;
      if (size > MOST_BYTES) throw tooLarge;
      pieces.push(piece);
    },
  });
  await packed.stream().pipeThrough(new DecompressionStream("deflate")).pipeTo(collector);
  return JSON.parse(await new Blob(pieces).text());
}
