/** The decoder for a file that starts with these bytes: UTF-16 by its byte-order mark, or else UTF-8. */
export function decoderFor(start: Uint8Array): TextDecoder {
  // UTF-8 has neither byte, so the first of the mark is enough.
  if (start[0] === 0xff) return new TextDecoder("utf-16le");
  if (start[0] === 0xfe) return new TextDecoder("utf-16be");
  return new TextDecoder("utf-8");
}
