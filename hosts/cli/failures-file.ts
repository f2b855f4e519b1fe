// The CSV of a batch's failing records, written as they are found.
import fs from "node:fs/promises";
import { failuresCsv } from "../../worker/library/index.ts";
import type { FailuresPiece } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";

export class FailuresFile {
  readonly #handle: fs.FileHandle;

  private constructor(handle: fs.FileHandle) {
    this.#handle = handle;
  }

  /** It is refused if it would overwrite one of the inputs. */
  static async open(file: string, inputs: string[]): Promise<FailuresFile> {
    const identity = (name: string) =>
      fs.stat(name).then(
        ({ dev, ino }) => `${dev} ${ino}`,
        () => undefined,
      );
    const own = await identity(file);
    if (own && (await Promise.all(inputs.map(identity))).includes(own)) {
      throw new Error(`--failures would overwrite ${file}, which is an input.`);
    }
    try {
      const handle = await fs.open(file, "w");
      await handle.writeFile(failuresCsv("header"));
      return new FailuresFile(handle);
    } catch (error) {
      throw new Error(`Cannot write ${file} (${messageOf(error)}).`);
    }
  }

  add(piece: FailuresPiece): Promise<void> {
    return this.#handle.writeFile(failuresCsv(piece));
  }

  close(): Promise<void> {
    return this.#handle.close();
  }
}
