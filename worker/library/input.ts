// What callers hand in, made ready for the core.
import type { Draft, ProviderOptions, Text } from "./types.ts";

export const DRAFTS: readonly Draft[] = ["4", "6", "7", "2019-09", "2020-12"];

/** The core counts in 32 bits. */
const MOST_ERRORS = 2 ** 31;

/** The core's largest limit. */
export const MOST_BYTES = 128 * 1024 * 1024;
/** A text is cut to this length before it is copied. That is still over the limit, so the core refuses it. */
export const TOO_MANY_BYTES = MOST_BYTES + 4;

/** The text, cut where it is too large anyway. Anything else is the caller's mistake. */
export function admit(text: Text): Text {
  if (typeof text === "string") return text.length > TOO_MANY_BYTES ? text.slice(0, TOO_MANY_BYTES) : text;
  if (ArrayBuffer.isView(text) && text.BYTES_PER_ELEMENT === 1) return text.subarray(0, TOO_MANY_BYTES);
  throw new TypeError(
    "A schema or an answer must be a string or a Uint8Array. For a value, use JSON.stringify.",
  );
}

/** As `admit`, but bytes are copied, since the caller may change them before they are read. */
export function snapshot(text: Text): Text {
  const admitted = admit(text);
  return typeof admitted === "string" ? admitted : new Uint8Array(admitted);
}

/** Options as the core reads them. It refuses any that it does not know. */
export function optionsJson(options: ProviderOptions | undefined): string | undefined {
  if (!options) return undefined;
  // `use` and `error` are arguments of the calls about providers, and one object may serve those and others.
  const { use: _use, error: _error, ...sent }: Record<string, unknown> = { ...options };
  // JSON has no Infinity, which is a natural `maxErrors`.
  if ((options.maxErrors ?? 0) > MOST_ERRORS) sent.maxErrors = MOST_ERRORS;
  // JSON would drop a function, and a misspelt `onProgress` would go unnoticed. No option takes this value instead.
  for (const name in sent) if (typeof sent[name] === "function") sent[name] = [[]];
  return JSON.stringify(sent);
}

/** For options that the core never sees, and so cannot refuse itself. */
export function refuseUnknown(given: object, known: string[]): void {
  const [name] =
    Object.entries(given).find(([name, value]) => value !== undefined && !known.includes(name)) ?? [];
  if (name === undefined) return;
  throw new TypeError(
    `Bad options, at ${JSON.stringify(name)}: unknown field, expected ${known.join(", ")}.`,
  );
}
