import { decoderFor } from "../../worker/library/decode.ts";
import { MOST_BYTES } from "../../worker/library/input.ts";
import { messageOf } from "../../worker/wording/words.ts";
import { h } from "./dom.ts";

export function pickFile(take: (file: File) => void): void {
  const input = h("input", { type: "file" });
  input.onchange = () => {
    const file = input.files?.[0];
    if (file) take(file);
  };
  input.click();
}

/** Dragged text is left to the editors. */
export function acceptDrops(zone: HTMLElement, take: (files: File[]) => void): void {
  const claim = (event: DragEvent) => {
    if (!event.dataTransfer?.types.includes("Files")) return;
    event.preventDefault();
    event.stopPropagation();
    zone.classList.toggle("drop-target", event.type === "dragover");
    if (event.type === "drop") take([...event.dataTransfer.files]);
  };
  for (const type of ["dragover", "dragleave", "drop"] as const) zone.addEventListener(type, claim);
}

/** A file's text, or why there is none. Both, if some of it could not be read. */
type FileReading = { text: string; problem?: string } | { text?: undefined; problem: string };

export async function readFile(file: File): Promise<FileReading> {
  if (file.size > MOST_BYTES) {
    return { problem: `${file.name} is larger than the limit of 128 MiB. A batch can be of any size.` };
  }
  let bytes: Uint8Array;
  try {
    bytes = new Uint8Array(await file.arrayBuffer());
  } catch (error) {
    return { problem: `${file.name} could not be read. ${messageOf(error)}` };
  }
  const decoder = decoderFor(bytes);
  const text = decoder.decode(bytes);
  if (isWellFormed(bytes, decoder.encoding)) return { text };
  const encoding = decoder.encoding.toUpperCase();
  return { text, problem: `${file.name} is not valid ${encoding}. Bytes that could not be read show as �.` };
}

function isWellFormed(bytes: Uint8Array, encoding: string): boolean {
  try {
    new TextDecoder(encoding, { fatal: true }).decode(bytes);
    return true;
  } catch {
    return false;
  }
}

export function saveFile(name: string, type: string, ...parts: BlobPart[]): void {
  const href = URL.createObjectURL(new Blob(parts, { type }));
  h("a", { href, download: name }).click();
  // Some browsers read the blob only once the user has chosen a folder.
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
