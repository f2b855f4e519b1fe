/** The text of a schema or an answer. Bytes are UTF-8. */
export type Text = string | Uint8Array;

export interface Options {
  /** Look inside requests, responses, fences and prose. `false` reads both texts as they stand. Default `true`. */
  unwrap?: boolean;
  /** The draft of a schema that has no `$schema`. Default `"2020-12"`. */
  draft?: "4" | "6" | "7" | "2019-09" | "2020-12";
  /** One of `Report.tools`, for an answer that names none. */
  tool?: string;
  /** The JSONPath of the answer in the pasted value, or in each record. A string there is the model's text. */
  at?: string;
  /** Also check `format`, in the list only. Default `false`. */
  formats?: boolean;
  /** Schema texts by URI, for `$ref`s in the list. Nothing is ever fetched. */
  documents?: Record<string, string>;
  /** How many violations to keep, at least one. Default 1,000. */
  maxErrors?: number;
  /** Fill in `Report.decoded` and `Violation.decodedSpan`. Default `false`. */
  decode?: boolean;
  /** The other gates to estimate, in `Report.gates`. None by default. */
  gates?: GateName[];
  /** Also estimate the gate that the schema most likely came from. Default `false`. */
  likelyGate?: boolean;
}

export type GateName = "pydantic" | "zod" | "mcp";

/** An estimate of what a library would say. It cannot see custom validators or strict modes. */
export type Gate =
  | { outcome: "accepted" }
  | {
      outcome: "refused";
      /** RFC 6901. Pydantic and Zod point at a missing key itself. */
      instancePath: string;
      /** The library's name for its first error, such as `"missing"` or `"invalid_type"`. */
      code: string;
      message: string;
      /** The place, the sentence and the code on one line, to match with a traceback. */
      printed: string;
      /** The value in the pasted answer, or the object that lacks it. Absent for text that is not JSON. */
      span?: Span;
      /** The same place in `Report.decoded`. */
      decodedSpan?: Span;
    }
  | { outcome: "none"; message: string };

/** `text.slice(start, end)` is the place. `line` and `column` count from 1. */
export interface Span {
  start: number;
  end: number;
  line: number;
  column: number;
}

export type Status = "too-large" | "stopped" | "bad-schema" | "not-json" | "invalid" | "undecided" | "valid";

export interface Report {
  /** By the specification. `"valid"` only if the model's text is JSON as sent and all of it was checked. */
  status: Status;
  cause: string;
  headline: string;
  severity: "info" | "warning" | "error";
  outcome: "passed" | "unchecked" | "failed";
  retryable: boolean;
  /** In the order of the text. */
  violations: Violation[];
  verdict: Verdict;
  /** Where Ajv refuses the schema's `$schema`: its answer with that line taken out. */
  verdictWithoutSchemaLine?: Verdict;
  /** With `Options.gates` or `Options.likelyGate`: what other libraries would say. */
  gates?: Partial<Record<GateName, Gate>>;
  /** With `Options.likelyGate`: the one of `gates` that the schema most likely came from, if it shows any sign. */
  likelyGate?: GateName;
  /** For each of `gates`: the `outcome` if that gate decides, in place of the list and the verdict. */
  outcomeByGate?: Partial<Record<GateName, Report["outcome"]>>;
  notes: Note[];
  schemaIssues: SchemaIssue[];
  uncheckedFormats: { format: string; schemaPath: string }[];
  checkedNodes: number;
  /** There are more violations than `maxErrors`. */
  truncated: boolean;
  /** The choices for `Options.tool`, when the schema's text holds several schemas. */
  tools?: string[];
  /** Which of `tools` this answer was checked against. */
  tool?: string;
  /** With `Options.decode`: the model's own text, if it was pasted escaped or in pieces. */
  decoded?: string;
  /** One for each of several calls, choices or values. The fields above then describe the first that fails. */
  parts?: { label: string; report: Report }[];
}

/** What Ajv 8 for 2020-12 answers, with `strict` and `validateFormats` off. */
export type Verdict =
  | { outcome: "accepted" }
  | {
      outcome: "refused";
      code: "behavior_output_invalid";
      instancePath: string;
      /** `"json"` for text that is not JSON. */
      keyword: string;
      message: string;
    }
  | { outcome: "schema-refused"; message: string }
  | { outcome: "none"; message: string };

export interface Violation {
  /** RFC 6901. `required` points at the object; an unwanted member at that member. */
  instancePath: string;
  /** The same place as JSONPath: `$.lines[1].qty`. */
  path: string;
  schemaPath: string;
  keyword: string;
  message: string;
  /** The value, in the pasted answer. */
  span: Span;
  /** The keyword and its value, in the pasted schema. Absent if the rule is in another document. */
  schemaSpan?: Span;
  /** The same, where the rule is in one of `Options.documents`. */
  inDocument?: DocumentSpan;
  /** The value, in `Report.decoded`. */
  decodedSpan?: Span;
  hint?: { kind: HintKind; message: string };
  /** On the first violation of a failed `anyOf` or `oneOf`: the first faults of the branches not listed. */
  otherBranches?: { label: string; violations: Violation[] }[];
  /** For each of `Report.gates` that would let this through: why. */
  letThrough?: Partial<Record<GateName, string>>;
  /** Where the schema came in a request whose provider does not enforce this keyword: a sentence that says so. */
  unenforced?: string;
}

export type HintKind =
  "encoded-json" | "quoted-scalar" | "null-for-optional" | "near-key" | "near-value" | (string & {});

export interface Note {
  kind: NoteKind;
  severity: "info" | "warning" | "error";
  decodedSpan?: Span;
  at?: string;
  schemaPath?: string;
  destination?: Destination;
  message: string;
  /** The text that the note is about, and that `span` points into. */
  about: "schema" | "answer";
  span?: Span;
}

export type NoteKind =
  | "unwrapped-schema"
  | "unwrapped-answer"
  | "syntax"
  | "cut-off"
  | "refusal"
  | "failed"
  | "refused-here"
  | "refused-next"
  | "unenforced"
  | "several-values"
  | "duplicate-key"
  | "no-keywords"
  | "schema-echo"
  | "extra-level"
  | "unknown-tool"
  | "choose-tool"
  | "limit"
  | "disagreement"
  | "gate-refuses-schema"
  | "gate-would-hang"
  | "format-mismatch"
  | (string & {});

export interface SchemaIssue {
  code: string;
  schemaPath: string;
  message: string;
  span: Span;
  /** The schema cannot be used. Otherwise the issue is a liberty taken or a likely slip. */
  fatal: boolean;
  /** The key under which `Options.documents` would satisfy this `$ref`. */
  missingDocument?: string;
  /** Where the issue is, if that is in one of `Options.documents`. */
  inDocument?: DocumentSpan;
}

/** A place in a document that the caller supplied. */
export interface DocumentSpan {
  /** Its key in `Options.documents`. */
  document: string;
  span: Span;
}

export interface Edit {
  message: string;
  /** In the pasted answer. */
  span: Span;
}

/** The model's text after the edits, without any API wrapper, and the report on that. */
export interface Repair {
  text: string;
  /** Empty when nothing could be mended. */
  edits: Edit[];
  report: Report;
}

/** As `Repair`, with one edit for each default that was filled in. */
export interface Filled extends Repair {
  /** Defaults that were left out, and why. `path` is an RFC 6901 pointer. */
  warnings: { path: string; message: string }[];
}

/** One schema of the constraint tree. The tree is a list in document order, nested by `depth`. */
export interface ExplainedNode {
  /** An RFC 6901 pointer into the data, with `*` for any item or other member. */
  path: string;
  /** Where the rules are, after following `$ref`. A violation belongs here if its `schemaPath` is this plus its keyword. */
  schemaPath: string;
  depth: number;
  /** Its role under its parent: a property's name, "each item", "option 2". */
  label: string;
  summary: string;
  /** In the pasted schema. */
  span?: Span;
}

export interface Explanation {
  /** Empty if the schema cannot be used, or no tool is chosen. */
  nodes: ExplainedNode[];
  schemaIssues: SchemaIssue[];
  notes: Note[];
  truncated: boolean;
}

export interface BatchGroup {
  /** `"violation"` groups have a path and a keyword. `"other"` collects what came after the first 1,000 groups. */
  kind:
    | "violation"
    | "cut-off"
    | "refusal"
    | "not-json"
    | "gate-only"
    | "undecided"
    | "bad-schema"
    | "too-large"
    | "stopped"
    | "other";
  /** For people: `$.lines[*].qty minimum`, or "Cut off". */
  label: string;
  /** JSONPath with `[*]` for every index. */
  path?: string;
  keyword?: string;
  /** The message of the group's first failure. */
  example: string;
  /** How many lines fail this way. A line can be in several groups. */
  count: number;
  /** The first 1,000 of them, counted from 1. */
  lines: number[];
}

export interface BatchSummary {
  /** Lines that are not blank. */
  total: number;
  /** Lines that are valid by the specification. */
  valid: number;
  /** Lines that the verdict accepts. */
  accepted: number;
  /** Lines that it refuses. The rest have a refused schema, or no verdict. */
  refused: number;
  /** Largest first. */
  groups: BatchGroup[];
  /** `false` while the run goes on, and if it was stopped. */
  complete: boolean;
}

export interface BatchOptions extends Options {
  onProgress?: (soFar: BatchSummary) => void;
}

export type Target =
  "openai" | "openai-tools" | "anthropic" | "anthropic-tools" | "gemini" | "gemini-openapi";
/** `"as-sent"` rewrites each schema of a request for the mode that it is sent in. */
export type RewriteTarget = Target | "as-sent";
export type Use = "format" | "tool";
export type Acceptance = "accepted" | "doubtful" | "refused";
export type Effect = "refused" | "doubtful" | "degraded" | "unenforced";
export type ChangeEffect = "widens" | "re-encodes" | "narrows" | "keeps";

export interface ProviderOptions extends Options {
  /** What a bare schema describes. Default `"format"`. The `-tools` targets are tools whatever it says. */
  use?: Use;
}

export interface Destination {
  target: Target;
  use: Use;
}

export interface ProviderReport {
  targets: Record<Target, Compatibility>;
  /** For a request: each of its schemas under the mode that it is sent in, and the request's own limits. */
  asSent?: Compatibility;
  /** Why nothing could be checked. Every target then refuses. */
  problem?: string;
  rulesDate: string;
}

export interface Compatibility {
  label: string;
  outcome: Acceptance;
  summary: string;
  /** Where the rules that were applied may not be the server's own. */
  caveat?: string;
  /** The gravest effect first. */
  findings: Finding[];
  truncated: boolean;
}

export interface Finding {
  effect: Effect;
  rule: string;
  schemaPath: string;
  keyword?: string;
  message: string;
  doubt?: string;
  span: Span;
  tool?: string;
  source: string;
}

export interface Rewrite {
  text: string;
  /** The lossy ones first. */
  changes: Change[];
  /** The check of `text`. */
  after: Compatibility;
}

export interface Change {
  effect: ChangeEffect;
  schemaPath: string;
  message: string;
  span: Span;
  tool?: string;
}

export interface NoRewrite {
  reason: string;
}

export interface Schema {
  check(answer: Text): Report;
  /** The verdict alone, without the cost of the list. */
  verdict(answer: Text): Verdict;
  free(): void;
}

/**
 * Calls that run one at a time in a worker, which is killed at the deadline and replaced.
 * A `check` that is cut short resolves with the status `"stopped"`; the other calls reject.
 */
export interface Checker {
  check(schema: Text, answer: Text, options?: Options): Promise<Report>;
  repair(schema: Text, answer: Text, options?: Options): Promise<Repair | null>;
  retryPrompt(report: Report): Promise<string>;
  /** Lays JSON out for reading. Only the white space between tokens changes. */
  indent(text: string): Promise<string>;
  explain(schema: Text, options?: Options): Promise<Explanation>;
  checkProviders(schema: Text, options?: ProviderOptions): Promise<ProviderReport>;
  rewriteFor(schema: Text, target: RewriteTarget, options?: ProviderOptions): Promise<Rewrite | null>;
  /** The same, with the reason where there is no rewrite. */
  attemptRewrite(
    schema: Text,
    target: RewriteTarget,
    options?: ProviderOptions,
  ): Promise<Rewrite | NoRewrite>;
  /** `null` unless the answer is one whole JSON value and the schema can be used. */
  fillDefaults(schema: Text, answer: Text, options?: Options): Promise<Filled | null>;
  /** Checks JSON Lines, given in pieces of any size: strings, or a file's bytes. The deadline applies to each line. */
  batch(
    schema: Text,
    text: AsyncIterable<Text> | Iterable<Text>,
    options?: BatchOptions,
  ): Promise<BatchSummary>;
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

/** Every `path` here is an RFC 6901 pointer into the data. */
export interface ToolResult {
  action: string;
  /** Also why a call could not be carried out: the codes `bad-call`, `not-json`, `limit` and `stopped`. */
  schemaIssues: { code: "unsupported-keyword" | (string & {}); schemaPath: string; message: string }[];
  /** A limit cut the result short. Such a result is never valid. */
  truncated: boolean;
  /** `null` if nothing failed but not everything was checked. */
  valid?: boolean | null;
  complete?: boolean;
  supportedSubsetValid?: boolean;
  errors?: { instancePath: string; schemaPath: string; keyword: string; message: string }[];
  checkedNodes?: number;
  paths?: { path: string; keywords: string[] }[];
  errorCount?: number;
  nodes?: { path: string; schemaPath: string; depth: number; label: string; summary: string }[];
  value?: unknown;
  /** `value` as JSON text with its numbers exact, when the call gave `dataText`. */
  valueText?: string;
  /** Each `format`, since the tool checks none. */
  uncheckedFormats?: { format: string; schemaPath: string }[];
  appliedDefaults?: { path: string; value: unknown }[];
  warnings?: { path: string; message: string }[];
}
