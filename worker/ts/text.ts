import type { Text } from "./types.ts";

/** Just past the core's largest limit. The rest of a longer text need not be copied for it to be refused. */
export const TOO_MANY_BYTES = 128 * 1024 * 1024 + 4;

/** The text, cut where it is too large anyway. Anything else is the caller's mistake. */
export function admit(text: Text): Text {
  if (typeof text === "string") return text.length > TOO_MANY_BYTES ? text.slice(0, TOO_MANY_BYTES) : text;
  if (ArrayBuffer.isView(text) && text.BYTES_PER_ELEMENT === 1) return text.subarray(0, TOO_MANY_BYTES);
  throw new TypeError(
    "A schema or an answer must be a string or a Uint8Array. For a value, use JSON.stringify.",
  );
}
