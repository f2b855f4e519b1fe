// The CSV of a batch's failing records, written as they are found.
import fs from "node:fs/promises";
import { failuresCsv } from "../../worker/library/index.ts";
import type { FailuresPiece } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";

export interface FailuresFile {
  add(piece: FailuresPiece): Promise<void>;
  close(): Promise<void>;
}

/** It is refused if it would overwrite one of the inputs. */
export async function openFailuresFile(file: string, inputs: string[]): Promise<FailuresFile> {
  const own = await identityOf(file);
  if (own && (await Promise.all(inputs.map(identityOf))).includes(own)) {
    throw new Error(`--failures would overwrite ${file}, which is an input.`);
  }
  try {
    const handle = await fs.open(file, "w");
    await handle.writeFile(failuresCsv("header"));
    return { add: (piece) => handle.writeFile(failuresCsv(piece)), close: () => handle.close() };
  } catch (error) {
    throw new Error(`Cannot write ${file} (${messageOf(error)}).`);
  }
}

/** The same for all paths and links to one file. */
async function identityOf(file: string): Promise<string | undefined> {
  const stats = await fs.stat(file).catch(() => undefined);
  return stats && `${stats.dev} ${stats.ino}`;
}
