// The CSV of a batch's failing records. It is written beside its target, which it replaces only at the end.
import { fstatSync, type Stats } from "node:fs";
import fs from "node:fs/promises";
import path from "node:path";
import type { FailuresPiece } from "../../worker/library/types.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { failuresCsv } from "./core.ts";

export interface FailuresFile {
  add(piece: FailuresPiece): Promise<void>;
  /** Puts the rows in the target's place. */
  keep(): Promise<void>;
  /** Cleans up. Without `keep` before it, the target stays as it was. */
  close(): Promise<void>;
}

/** It is refused if it is one of the inputs, of which `-` is standard input. */
export async function openFailuresFile(file: string, inputs: string[]): Promise<FailuresFile> {
  const existing = await statsOf(file);
  const isTarget = (input?: Stats) => input?.dev === existing?.dev && input?.ino === existing?.ino;
  const sources = await Promise.all(inputs.map((input) => (input === "-" ? fstatSync(0) : statsOf(input))));
  if (existing?.isFile() && sources.some(isTarget)) {
    throw new Error(`--failures would overwrite ${file}, which is an input.`);
  }
  // Nothing shows which file a pipe was fed from, as in `cat run.csv | misfit batch …`.
  const isPiped = sources.some((source) => source !== undefined && !source.isFile());
  if (existing?.isFile() && existing.size > 0 && isPiped && !(await isExport(file))) {
    throw new Error(`--failures would overwrite ${file}, which is no earlier export and may be the input.`);
  }
  const explain = (error: unknown): never => {
    throw new Error(`Cannot write ${file} (${messageOf(error)}).`);
  };
  const target = await fs.realpath(file).catch(() => file);
  // A device or a pipe, such as /dev/stdout, cannot be replaced, and has nothing to lose.
  const draft = existing && !existing.isFile() ? undefined : draftBeside(target);
  const handle = await fs.open(draft ?? file, draft ? "wx" : "w", existing?.mode).catch(explain);
  const add = (piece: FailuresPiece) => handle.writeFile(failuresCsv(piece)).catch(explain);
  const close = async () => {
    await handle.close();
    if (draft) await fs.rm(draft, { force: true });
  };
  await add("header").catch((error) => close().then(() => Promise.reject(error)));
  return {
    add,
    async keep() {
      await handle.close();
      if (draft) await fs.rename(draft, target).catch(explain);
    },
    close,
  };
}

function statsOf(file: string): Promise<Stats | undefined> {
  return fs.stat(file).catch(() => undefined);
}

function draftBeside(target: string): string {
  return path.join(path.dirname(target), `.misfit-${crypto.randomUUID()}.part`);
}

async function isExport(file: string): Promise<boolean> {
  const header = Buffer.from(failuresCsv("header"));
  const handle = await fs.open(file);
  const { buffer } = await handle.read(Buffer.alloc(header.length)).finally(() => handle.close());
  return buffer.equals(header);
}
