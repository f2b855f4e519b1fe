// Reads the user's files.
import { createReadStream, existsSync, statSync } from "node:fs";
import { addAbortSignal } from "node:stream";
import { getSystemErrorMap } from "node:util";
import { decoderFor } from "../../worker/library/decode.ts";
import { TOO_MANY_BYTES } from "../../worker/library/input.ts";
import type { NamedText, Pieces, Text } from "../../worker/library/types.ts";

/** Past the core's limit even in UTF-16, so an endless stream ends here. */
const MOST_BYTES = 2 * TOO_MANY_BYTES;
/** Each piece passes through several generators, so a long log is read in fewer than at the usual 64 KiB. */
const PIECE_BYTES = 1024 * 1024;

export interface Source extends NamedText {
  /** What the module gets: the text, or the bytes if they are not UTF-8, so that it reports where. */
  content: Text;
  /** For a schema: the `Invoice` of `models.py:Invoice`. */
  definition?: string;
}

export const nameOf = (file: string) => (file === "-" ? "<stdin>" : file);

/** The signal ends the pieces early, even while the stream is silent. */
async function* readPieces(file: string, signal?: AbortSignal): AsyncGenerator<Buffer> {
  try {
    const stream = file === "-" ? process.stdin : createReadStream(file, { highWaterMark: PIECE_BYTES });
    yield* signal ? addAbortSignal(signal, stream) : stream;
  } catch (error) {
    if (signal?.aborted) return;
    const { code, errno = 0, message } = error as NodeJS.ErrnoException;
    const cause = code === "EISDIR" ? "it is a directory" : (getSystemErrorMap().get(errno)?.[1] ?? message);
    throw new Error(`Cannot read ${nameOf(file)}: ${cause}.`);
  }
}

/** A pipe has no size, so it is not read ahead. */
export function readLog(file: string, signal: AbortSignal): Pieces {
  const size = file !== "-" && existsSync(file) ? statSync(file).size : undefined;
  return Object.assign(readPieces(file, signal), { size });
}

export async function readSource(file: string): Promise<Source> {
  const [name, bytes] = [nameOf(file), await readBytes(file)];
  const decoder = decoderFor(bytes);
  try {
    const text = new TextDecoder(decoder.encoding, { fatal: true }).decode(bytes);
    return { name, text, content: text };
  } catch {
    if (decoder.encoding !== "utf-8") throw new Error(`${name} starts as UTF-16, but is not valid UTF-16.`);
    return { name, text: new TextDecoder("utf-8", { ignoreBOM: true }).decode(bytes), content: bytes };
  }
}

/** Takes `FILE:NAME` apart, unless a file has that very name. So a colon in a name, or after a drive, is safe. */
export async function readSchema(operand: string): Promise<Source> {
  const [, file, definition] = operand.match(/^(.+):([^:/\\]+)$/s) ?? [];
  if (file === undefined || existsSync(operand) || !existsSync(file)) return readSource(operand);
  return { ...(await readSource(file)), definition };
}

export async function readDocuments(
  files: [uri: string, file: string][],
): Promise<Record<string, NamedText>> {
  const documents = new Map<string, NamedText>();
  for (const [uri, file] of files) {
    const { name, content } = await readSource(file);
    if (typeof content !== "string") throw new Error(`${name} is not UTF-8.`);
    documents.set(uri, { name, text: content });
  }
  return Object.fromEntries(documents);
}

async function readBytes(file: string): Promise<Buffer> {
  const pieces: Buffer[] = [];
  let length = 0;
  for await (const piece of readPieces(file)) {
    pieces.push(piece);
    length += piece.length;
    if (length > MOST_BYTES) {
      throw new Error(
        `${nameOf(file)} is larger than the limit of 128 MiB. For JSON Lines, use misfit batch.`,
      );
    }
  }
  return Buffer.concat(pieces, length);
}
