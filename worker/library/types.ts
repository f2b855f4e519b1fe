// The module's public types. Those that the core makes are generated from Rust's, and the rest are here.
import type { Calls } from "./calls.ts";
import type {
  AllOptions,
  BatchSummary,
  Failure,
  Layout,
  Repair,
  Report,
  Row,
  Target,
  Use,
  Verdict,
  Warning,
} from "./generated.ts";

export type * from "./generated.ts";

/** The text of a schema or an answer. Bytes are UTF-8. */
export type Text = string | Uint8Array;

/**
 * A log in pieces of any size: strings, or a file's bytes. With its `size` in bytes, a long log is read ahead and shared among
 * several workers. So give none for a stream that may fall silent.
 */
export type Pieces = (AsyncIterable<Text> | Iterable<Text>) & { size?: number | undefined };

export interface Options extends Partial<AllOptions> {}

export interface ProviderOptions extends Options {
  /** What a bare schema describes. Default `"format"`. The `-tools` targets are tools whatever it says. */
  use?: Use;
  /** The provider's error, as pasted. The rewrite mends what it names, whatever the rules say. */
  error?: string;
}

/** `"as-sent"` rewrites each schema of a request for the mode that it is sent in. */
export type RewriteTarget = Target | "as-sent";

/** As `Repair`, with one edit for each default that was filled in. */
export interface Filled extends Repair {
  warnings: Warning[];
}

export interface BatchOptions extends Options {
  /** Gets the summary so far: after the first block, then up to ten times a second, and after the last. */
  onProgress?: (soFar: BatchSummary) => void;
  /** Gets every record that does not pass, some at a time. The run waits for a promise that it returns. */
  onFailures?: (failures: Failure[]) => void | Promise<void>;
}

export interface Schema {
  check(answer: Text): Report;
  /** Ajv's answer on this very text. It looks inside no wrapper; `check(answer).verdict` does. */
  verdict(answer: Text): Verdict;
  free(): void;
}

type InWorker<Functions> = {
  [Name in keyof Functions]: Functions[Name] extends (...given: infer Given) => infer Result
    ? (...given: Given) => Promise<Result>
    : never;
};

/**
 * The module's calls, run one at a time in a worker that is killed at the deadline and replaced.
 * A `check` that is cut short resolves with the status `"stopped"`; the other calls reject.
 */
export interface Checker extends InWorker<Calls> {
  /** Checks a log: JSON Lines, an array, values one after another, CSV or TSV. The deadline is for each record. */
  batch(schema: Text, log: Pieces, options?: BatchOptions): Promise<BatchSummary>;
  /** The text of one of a batch's records. A table's row comes as a JSON object. */
  record(log: Pieces, row: Row, layout: Layout): Promise<string>;
  /** Ends the running and waiting calls. A batch resolves with what it has. The checker stays usable. */
  stop(): void;
  close(): void;
}

export interface ToolCall {
  /** Default `"validate"`. */
  action?: "validate" | "paths" | "explain" | "normalize";
  schema: unknown;
  /** A value. `explain` needs none. */
  data?: unknown;
  /** Or JSON text, which keeps numbers exact. */
  dataText?: string;
  /** Fail the call on a keyword that the schema's draft does not define. Default `true`. */
  strictSchema?: boolean;
  /** Default 100, at most 1,000. */
  maxErrors?: number;
}
