// Reads a file a slice at a time, so that its size does not matter.
const SLICE_BYTES = 1024 * 1024;

export async function* slicesOf(file: File, onRead?: (bytes: number) => void): AsyncGenerator<Uint8Array> {
  for (let start = 0; start < file.size; start += SLICE_BYTES) {
    onRead?.(start);
    yield new Uint8Array(await file.slice(start, start + SLICE_BYTES).arrayBuffer());
  }
}
