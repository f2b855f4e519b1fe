// The SDK ends the connection at a message that it finds too long. Here such a message only gets an error.
import { Transform } from "node:stream";

/** Far past the tool's own limits, whose words answer a shorter call, under that call's id. */
export const MOST_MESSAGE_BYTES = 64 * 1024 * 1024;

const LINE_FEED = 0x0a;

/** Passes lines on, and cuts off each that is too long. What is left of it is not JSON, which the SDK skips. */
export function cutLongLines(onCut: () => void): Transform {
  let length = 0;
  return new Transform({
    transform(chunk: Buffer, _, done) {
      for (let start = 0; start < chunk.length; ) {
        const lineEnd = chunk.indexOf(LINE_FEED, start);
        const piece = chunk.subarray(start, lineEnd < 0 ? chunk.length : lineEnd);
        length += piece.length;
        if (length <= MOST_MESSAGE_BYTES) this.push(piece);
        if (lineEnd < 0) break;
        this.push("\n");
        if (length > MOST_MESSAGE_BYTES) onCut();
        length = 0;
        start = lineEnd + 1;
      }
      done();
    },
  });
}
