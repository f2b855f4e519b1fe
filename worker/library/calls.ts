// The one definition of the module's calls. Each only describes a request: `direct/` answers it on the caller's
// thread, and `checker/` in a worker. What a call does is in src/api/call.rs.
import { admit, optionsJson, refuseUnknown } from "./input.ts";
import type {
  BatchCommand,
  BatchSummary,
  Command,
  Comparison,
  Explanation,
  FailuresPiece,
  Field,
  Filled,
  GateName,
  Log,
  NoRewrite,
  Options,
  Outcome,
  PlainSchema,
  Printed,
  ProviderOptions,
  ProviderReport,
  Repair,
  Report,
  RestoreOffer,
  Rewrite,
  RewriteRequest,
  RewriteTarget,
  SchemaTraits,
  Target,
  Text,
} from "./types.ts";

export const CALLS = {
  /** Whether the answer passes (`outcome`), every violation, and Ajv's verdict. */
  check: (schema: Text, answer: Text, options?: Options) =>
    request<Report>("check", subject(schema, options), admit(answer)),
  /** Mends the slips that have a single reading. `null` for an answer that is cut off, refused or doubled. */
  repair: (schema: Text, answer: Text, options?: Options) =>
    request<Repair | null>("repair", subject(schema, options), admit(answer)),
  /** Adds the schema's defaults. `null` unless the answer is one whole JSON value and the schema can be used. */
  fillDefaults: (schema: Text, answer: Text, options?: Options) =>
    request<Filled | null>("fillDefaults", subject(schema, options), admit(answer)),
  /** The schema's constraints in plain words. */
  explain: (schema: Text, options?: Options) => request<Explanation>("explain", subject(schema, options)),
  /** The JSON Schema that a paste stands for: for source code, what its library prints. `null` if there is none. */
  schemaOf: (schema: Text, options?: Options) =>
    request<PlainSchema | null>("schemaOf", subject(schema, options)),
  /** As `explain`, with the constraints that an answer breaks marked. `part` is an index of `Report.parts`, or else 0. */
  explainWith: (schema: Text, answer: Text, part: number, options?: Options) =>
    request<Explanation>({ explainWith: { part } }, subject(schema, options), admit(answer)),
  /** What the schema has that an option or a call depends on. `null` while there are several to choose from. */
  schemaTraits: (schema: Text, options?: Options) =>
    request<SchemaTraits | null>("schemaTraits", subject(schema, options)),
  /** Values for the option `at`: up to 200 fields of the pasted value, the outermost first. */
  fields: (answer: Text) => request<Field[]>("fields", undefined, admit(answer)),
  /** What each provider would refuse, restrict or ignore in a schema, or in a whole request. */
  checkProviders: (schema: Text, options?: ProviderOptions) =>
    request<ProviderReport>(
      { checkProviders: { use: options?.use, error: options?.error } },
      subject(schema, options),
    ),
  /** The schema, changed as little as the target needs, or every target of a list. `null` if that cannot be done. */
  rewriteFor: (schema: Text, target: RewriteTarget | Target[], options?: ProviderOptions) =>
    request<Rewrite | null>({ rewriteFor: rewriteRequest(target, options) }, subject(schema, options)),
  /** As `rewriteFor`, with the reason where there is no rewrite. */
  attemptRewrite: (schema: Text, target: RewriteTarget | Target[], options?: ProviderOptions) =>
    request<Rewrite | NoRewrite>(
      { attemptRewrite: rewriteRequest(target, options) },
      subject(schema, options),
    ),
  /** An answer to that rewrite, in the schema's own shape and checked against it. `null` without one whole answer. */
  restore: (schema: Text, answer: Text, target: RewriteTarget | Target[], options?: ProviderOptions) =>
    request<Repair | null>(
      { restore: rewriteRequest(target, options) },
      subject(schema, options),
      admit(answer),
    ),
  /** As `restore`, where nobody says which rewrite was sent. `null` unless the answer has the shape of one. */
  offerRestore: (schema: Text, answer: Text, options?: Options) =>
    request<RestoreOffer | null>("offerRestore", subject(schema, options), admit(answer)),
  /** A short message that tells the model what to correct. Empty if the model is not at fault. */
  retryPrompt: (report: Report) => request<string>({ retryPrompt: report }),
  /** Lays JSON out for reading. Only the white space between tokens changes. */
  indent: (text: string) => request<string>("indent", undefined, admit(text)),
  /** The report and the start of both texts as Markdown, for a bug report. */
  markdown: (report: Report, schema: string, answer: string, options: Options = {}) =>
    request<string>(
      { markdown: { report, schema, options: JSON.parse(optionsJson(options) ?? "{}") } },
      undefined,
      admit(answer),
    ),
  /** A provider check as Markdown, with the findings of `target`. By default that is the mode of a request. */
  providersMarkdown: (schema: string, target?: Target, options?: ProviderOptions) =>
    request<string>(
      { providersMarkdown: { target, use: options?.use } },
      subject(schema, options),
      admit(schema),
    ),
  /** What the command `misfit` prints for one step, such as the report on one answer. */
  print: (
    command: Pick<Command, "task" | "schema"> & Partial<Command>,
    schema: Text,
    answer: Text = "",
    options?: Options,
  ) => request<Printed>({ print: command }, subject(schema, options), admit(answer)),
  /** The exit code for the worst of these: 1 if any failed, or else 2 if any is unchecked, or else 0. */
  exitCode: (outcomes: Outcome[]) => request<number>({ exitCode: outcomes }),
  /**
   * Whether a second batch holds up against a first (`outcome`), and what changed, case by case if they have ids.
   * With a `gate`, a record passes if that library accepts it.
   */
  compare: (before: BatchSummary, after: BatchSummary, options: { gate?: GateName } = {}) => {
    refuseUnknown(options, ["gate"]);
    return request<Comparison>({ compare: [before, after, options.gate ?? null] });
  },
  /** What `misfit batch` prints for one log, or for two that it compares, and the outcome with `minPass`. */
  printBatch: (logs: Log[], options?: Partial<BatchCommand>) =>
    request<Printed>({ printBatch: [logs, options ?? {}] }),
  /** A piece of the CSV that lists every record that does not pass. */
  failuresCsv: (piece: FailuresPiece) => request<string>({ failuresCsv: piece }),
};

type Table = typeof CALLS;

/** The calls as functions that give their results. */
export type Calls = {
  [Name in keyof Table]: Table[Name] extends (...given: infer Given) => Request<infer Result>
    ? (...given: Given) => Result
    : never;
};

/** Makes a function of each call. `run` builds the request itself, so that it can throw or reject on a bad argument. */
export function callsThrough<Functions>(run: (describe: () => Request) => unknown): Functions {
  const table: Record<string, (...given: never[]) => Request> = CALLS;
  const functions = Object.entries(table).map(([name, describe]) => [
    name,
    (...given: never[]) => run(() => describe(...given)),
  ]);
  return Object.fromEntries(functions);
}

/** As `Request` in worker/src/worker.rs. */
export interface Request<Result = unknown> {
  /** A `Call` of src/api/call.rs, as JSON. */
  call: string;
  subject: Subject | undefined;
  /** The answer, or a block of a log. */
  text: Text;
  /** The worker does not post which pattern is running, as a batch has too many matches for that. */
  isUnwatched?: boolean;
  /** Never set. It only carries the type of the result. */
  result?: Result;
}

/** The schema that a request is about. */
export interface Subject {
  schema: Text;
  /** As JSON. */
  options: string | undefined;
}

export function request<Result>(call: string | object, subject?: Subject, text: Text = ""): Request<Result> {
  return { call: typeof call === "string" ? `"${call}"` : wellFormedJson(call), subject, text };
}

export function subject(schema: Text, options?: Options): Subject {
  return { schema: admit(schema), options: optionsJson(options) };
}

export function rewriteRequest(target: RewriteTarget | Target[], options?: ProviderOptions): RewriteRequest {
  return { target, use: options?.use ?? undefined, error: options?.error };
}

/** Rust's strings cannot hold a lone surrogate, so it becomes U+FFFD, as in any text that crosses as UTF-8. */
function wellFormedJson(value: object): string {
  const json = JSON.stringify(value);
  if (!json.includes("\\ud")) return json;
  return JSON.stringify(value, (_, inner) => (typeof inner === "string" ? inner.toWellFormed() : inner));
}
