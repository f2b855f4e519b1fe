// Written by `node scripts/types.js` from the Rust types of the same names. Edit those.

/** Whether a request would be taken. */
export type Acceptance = "accepted" | "doubtful" | "refused";

/** Settings for a check. `draft`, `formats` and `documents` change the list, and never the verdict. */
export type AllOptions = {
  /** Look inside requests, responses, fences and prose. On by default. */
  unwrap: boolean;
  /** The draft of a schema that has no `$schema`. By default 2020-12. */
  draft?: Draft;
  /** One of `Report.tools`, for an answer that names none. */
  tool?: string;
  /**
   * Where the answer is in the pasted value, or in each record of a batch. A string there is the model's text.
   * `[*]` picks the records of a list, as in `$.results[*].output`.
   */
  at?: string;
  /** For a batch: the field whose values split the log into runs, such as `$.model`. */
  by?: string;
  /** For a batch: the field that names a record's case in every run. By default `question_id`, `id` or the like. */
  id?: string;
  /** Also check `format`, in the list only. Off by default. */
  formats: boolean;
  /** Schema texts by URI, for `$ref`s in the list. Nothing is ever fetched. */
  documents: { [key in string]: string };
  /** How many violations to keep: at least one, and by default 1,000. */
  maxErrors: number;
  /** Fill in `Report.decoded`. */
  decode: boolean;
  /** Whose word `Report.outcome` follows. By default, the violations and Ajv's verdict. */
  gate?: Decider;
  /** The other gates to estimate, in `Report.gates`. */
  gates: Array<GateName>;
  /** Also estimate the gate that the schema most likely came from. */
  likelyGate: boolean;
};

export type AppliedDefault = { path: string; value: unknown };

/**
 * How to show one run's summary, or a comparison of runs, and what they must reach.
 *
 * ```
 * use misfit::{BatchCommand, Log, Outcome, Schema};
 *
 * let summary = Schema::new(r#"{"minimum": 1}"#, Default::default()).batch(b"1\n2\n3\n0\n");
 * let logs = [Log { file: "run.jsonl".into(), summary }];
 * let printed = BatchCommand { min_pass: Some(75.0), ..Default::default() }.run(&logs);
 * assert_eq!(printed.outcome, Outcome::Passed);
 * assert!(printed.stdout.contains("run.jsonl: 4 answers, 3 (75%) passed"));
 * ```
 */
export type BatchCommand = {
  /** By default, a bar chart. */
  format: BatchFormat;
  /**
   * The percentage of records that must pass. By default all of a single run's must. In a comparison it holds for
   * the later run, and by default there is no such bar.
   * In JSON, a number up to 1 is refused as a likely share: write `98` for 98%, or `"0.5%"`.
   */
  minPass?: number | string;
  /** Of the runs that the option `by` gave, the one that the others are compared with. By default, the first. */
  baseline?: string;
  /** Where standard output goes. */
  stdout: Terminal;
  /** Where standard error goes. */
  stderr: Terminal;
};

/** What a `BatchCommand` prints. */
export type BatchFormat = "text" | "json" | "csv" | "markdown";

/** The records that fail in one way. */
export type BatchGroup = {
  /** The worst outcome among its records. It is `passed` for a mere remark, as that Ajv refuses the schema's draft. */
  outcome: Outcome;
  /** For programs. */
  kind: GroupKind;
  /** For people, and unique among the groups: `$.lines[*].qty minimum`, or "Cut off". */
  label: string;
  /** For a violation: its JSONPath with `[*]` for every index. */
  path?: string;
  /** For a violation: its keyword. */
  keyword?: string;
  /** For a missing property: its name. */
  property?: string;
  /** The message of the first failure. */
  example: string;
  /** How many records fail this way. A record can be in several groups. */
  count: number;
  /** Those records, in order. A summary keeps the first 1,000. */
  rows: Array<Row>;
  /** The lines on which `rows` start. */
  lines: Array<number>;
  /** There are more records than `rows`. */
  truncated: boolean;
};

/** How a log fared. It is plain data, so it outlives a worker that is killed, and tallies can come from any worker. */
export type BatchSummary = {
  /** `passed` if every record passes and `failed` if any fails. A log with no rate, or not read to its end, is `unchecked`. */
  outcome: Outcome;
  /** For each library, such as Pydantic, whose answer was estimated. */
  gates?: { [key in GateName]?: GateCounts };
  /** The field that was checked, as the option `at` named it. Without it, each whole record was. */
  field?: string;
  /** The part of `field` that starts at a record, which is the `at` for checking one record alone. */
  fieldInRecord?: string;
  /** The records seem to hold their answer here. Pass it as the option `at`: until then, none counts as valid. */
  at?: string;
  /** Why the counts mean nothing: no record could be held to a schema, or the file is damaged. */
  problem?: string;
  /** The `problem`, if it lies in how the file was written. */
  damage?: string;
  /** For people: why the counts are no pass rate. It is there with `at` or `problem`, and for an empty log. */
  whyNoRate?: string;
  /** For people: how many of the failures a repair would mend, if there are any. */
  repairRemark?: string;
  /** How the log is laid out. */
  layout: Layout;
  /** Values for the option `at`, the likeliest first. */
  fields: Array<Field>;
  /** Values for the option `by`, the likeliest first. */
  splits: Array<string>;
  /** The ways in which records fail, the commonest first. */
  groups: Array<BatchGroup>;
  /** `false` while the run goes on, and if it was stopped. */
  complete: boolean;
  /** Where the records have their ids. */
  ids: Ids;
  /** The records that have an id, for pairing them with another run's. */
  cases?: Cases;
  /** The `cases` would take over 32 MiB, as two million short ids do, so none are kept. */
  isTooLongToPair?: boolean;
  /** The option `by`. */
  by?: string;
  /** One for each value at `by`, in the order of their first records. There are none if there are over 50. */
  runs?: Array<NamedRun>;
  /** All records. A blank line or an empty row is not a record. */
  total: number;
  /** Those that are valid by the specification. */
  valid: number;
  /** Those that Ajv accepts. */
  accepted: number;
  /** Those that Ajv refuses. For the rest it refuses the schema, or there is no verdict. */
  refused: number;
  /** Those whose outcome is `passed`. */
  passed: number;
  /** Those whose outcome is `failed`. */
  failed: number;
  /** Those whose outcome is `unchecked`. They count against the pass rate too. */
  unchecked: number;
  /** Those for which there was a usable schema, and the field that `at` names. */
  compared: number;
  /** The failed ones that would pass after a repair. */
  repairable: number;
};

/** A union's branch that does not seem to be the one meant. */
export type Branch = {
  /** Such as `oneOf 2: Dog`. */
  label: string;
  /** Its first few. */
  violations: Array<Violation>;
};

/** Some cases, in the order of the first run. */
export type CaseList = {
  /** How many there are. */
  count: number;
  /** The first 1,000. */
  cases: Array<ListedCase>;
};

/** The records that have an id, packed for a comparison to read. */
export type Cases = string;

/** What most needs attention. Of several that apply, it is the first here. */
export type Cause =
  | "too-large"
  | "stopped"
  | "swapped"
  | "bad-schema"
  | "not-an-answer"
  | "failed"
  | "refusal"
  | "elided"
  | "cut-off"
  | "missing-field"
  | "call-as-text"
  | "no-answer"
  | "not-restored"
  | "unknown-tool"
  | "choose-tool"
  | "answer-inside"
  | "not-json"
  | "violation"
  | "unread"
  | "no-keywords"
  | "incomplete"
  | "nothing-checked"
  | "dropped-words"
  | "gate-only"
  | "match";

/** One thing that a rewrite did. */
export type Change = {
  /** What it does to the set of valid answers. */
  effect: ChangeEffect;
  /** `#` and the pointer of the subschema, in the original. */
  schemaPath: string;
  /** For people. */
  message: string;
  /** In the pasted schema. */
  span: Span;
  /** Which of the paste's schemas, if it has several. */
  tool?: string;
};

/** What a change does to the set of valid answers. */
export type ChangeEffect = "widens" | "re-encodes" | "narrows" | "keeps";

/**
 * One step of a command, with all that it needs to name places and quote lines.
 *
 * ```
 * use misfit::Schema;
 * use misfit::print::{Command, NamedText, Task};
 *
 * let text = r#"{"type": "array"}"#;
 * let command = Command::new(Task::Repair, NamedText { name: "list.json".into(), text: text.into() });
 * let printed = command.run(&Schema::new(text, Default::default()), "[1, 2,]".into());
 * assert_eq!((&*printed.stdout, printed.outcome.exit_code()), ("[1, 2]\n", 0));
 * ```
 */
export type Command = {
  /** What to do. */
  task: Task;
  /** The schema, for its name and to quote from. */
  schema: NamedText;
  /** The name and text of each entry of the option `documents`, by address. */
  documents: { [key in string]: NamedText };
  /** What to call the answer. */
  answerName: string;
  /** Print the result as one line of JSON. */
  json: boolean;
  /** In JSON, the value of a member `file`, which tells several results apart. */
  file?: string;
  /** `Printed.said` of the step before, so that remarks on the schema are not repeated. */
  said: Array<string>;
  /** Where standard output goes. */
  stdout: Terminal;
  /** Where standard error goes. */
  stderr: Terminal;
};

/** Two runs side by side. */
export type Comparison = {
  /** Whether the second run, "B", passes. It fails if it is worse beyond chance, and `objections` has any other reason. */
  outcome: Outcome;
  /** Why else B does not pass: it lacks records, say, or a run has no rate. */
  objections: Array<Objection>;
  /** The share of records that pass. */
  passed: Difference;
  /** Each way of failing that either run has, the largest change first. */
  groups: Array<Difference>;
  /** For people: whether B is better or worse, and by how much. */
  conclusion: string;
  /** For people: the interval of each run's pass rate. */
  intervals: [string, string];
  /** The runs case by case, if their records have ids. */
  pairs?: Pairs;
  /** How many of the first run's records the second lacks. Without `pairs`, how many fewer it has. */
  lacking: number;
  /** For people: how the runs were compared. */
  method: string;
};

/** What one provider would make of a schema. */
export type Compatibility = {
  /** Such as `OpenAI strict`. */
  label: string;
  /** Whether the request would be taken. */
  outcome: Acceptance;
  /** The findings in a few words: `2 faults, 1 not enforced`. */
  summary: string;
  /** What the outcome does not cover, such as a server whose rules may differ, or a request that was not converted. */
  caveat?: string;
  /** The gravest effect first, and within each in the order of the schema. */
  findings: Array<Finding>;
  /** There are more findings than were kept. */
  truncated: boolean;
};

/** How many records came out each way. */
export type Counts = {
  /** All records. A blank line or an empty row is not a record. */
  total: number;
  /** Those that are valid by the specification. */
  valid: number;
  /** Those that Ajv accepts. */
  accepted: number;
  /** Those that Ajv refuses. For the rest it refuses the schema, or there is no verdict. */
  refused: number;
  /** Those whose outcome is `passed`. */
  passed: number;
  /** Those whose outcome is `failed`. */
  failed: number;
  /** Those whose outcome is `unchecked`. They count against the pass rate too. */
  unchecked: number;
  /** Those for which there was a usable schema, and the field that `at` names. */
  compared: number;
  /** The failed ones that would pass after a repair. */
  repairable: number;
};

/** How far a log has been read. It is plain data, so a host can kill a worker and go on in another. */
export type Cursor = {
  /** How the log is laid out. */
  layout: Layout;
  /** The bytes before the cursor. */
  offset: number;
  line: number;
  records: number;
  isInArray: boolean;
  descent: Descent;
  /** The rest of this line belongs to a record that was too large. */
  isSkipping: boolean;
  /** The whole log stands in a code fence. */
  isFenced: boolean;
};

/** Who decides whether an answer passes. */
export type Decider = "ajv" | "pydantic" | "zod" | "mcp";

/** Where in the document the cursor is. */
export type Descent = {
  /** The objects and arrays that are open along the path, the outermost first. */
  entered: Array<Entered>;
  /** How deep the cursor is in a value that the path does not lead into. */
  aside: number;
};

/** Where a schema was sent, and as what. */
export type Destination = {
  /** The provider and its mode. */
  target: Target;
  /** Whether as a format or as a tool. */
  use: Use;
};

/** One share in both runs. */
export type Difference = {
  /** What is counted. */
  label: string;
  /** In the first run. */
  before: Rate;
  /** In the second. */
  after: Rate;
  /** The second share less the first. */
  difference: number;
  /** For people: the same in percentage points, such as `+2.5`. */
  points: string;
  /** The difference's 95% interval, for independent samples. */
  interval: [number, number];
  /** Which way it went, if the interval leaves out zero. For the pass rate of paired runs, if the paired test says so. */
  trend: Trend;
};

/** A place in a document that the caller supplied. */
export type DocumentSpan = {
  /** Its key in `Options.documents`. */
  document: string;
  /** In that document's text. */
  span: Span;
};

/** A version of the JSON Schema specification. */
export type Draft = "4" | "6" | "7" | "2019-09" | "2020-12";

/** One change to the text. */
export type Edit = {
  /** What was done. */
  message: string;
  /** Where, in the pasted answer. */
  span: Span;
};

/** What a provider does about a part of a schema. */
export type Effect = "refused" | "doubtful" | "degraded" | "unenforced";

export type Entered = {
  /** The index of the current item. */
  index: number;
  /** The current member's name is the path's next step. */
  named: boolean;
  /** The path has been followed into one of its members or items. */
  followed: boolean;
  /** The current item has begun. */
  has_item: boolean;
};

/** One schema of the tree. The tree is a list in document order, nested by `depth`. */
export type ExplainedNode = {
  /** An RFC 6901 pointer into the data, with `*` for any item or other member. */
  path: string;
  /** Where the rules are, after following `$ref`. */
  schemaPath: string;
  /** Zero for the root. */
  depth: number;
  /** Its role under its parent. */
  label: string;
  /** What it asks for. */
  summary: string;
  /** In the pasted schema. */
  span?: Span;
  /** The index of the node that explains the same definition. This one then has no nodes below it. */
  sameAs?: number;
  /** With an answer: the indices of its violations that break these rules, or are inside `same_as` from here. */
  violations?: Array<number>;
};

/** A schema as a tree of constraints in plain words. */
export type Explanation = {
  /** Empty if the schema cannot be used, or no tool is chosen. */
  nodes: Array<ExplainedNode>;
  /** As in a report. */
  schemaIssues: Array<SchemaIssue>;
  /** How the schema was read. */
  notes: Array<Note>;
  /** The tree is larger than what is given. */
  truncated: boolean;
};

export type FailingPath = { path: string; keywords: Array<string> };

/** One record that does not pass. */
export type Failure = {
  /** As in its report. */
  cause: Cause;
  /** The JSONPath of the first violation, if that is the cause. */
  path?: string;
  /** One sentence on the cause. */
  message: string;
  /** Its value at the option `by`. */
  run?: string;
  /** Which record it is, from 1. */
  number: number;
  /** The line on which it starts, from 1. */
  line: number;
  /** Its first byte, in the log as UTF-8. */
  start: number;
  /** The byte after its last. */
  end: number;
  /** Its `custom_id`, `question_id`, `id` or the like, or what the option `id` names. */
  id?: string;
};

/** A piece of the CSV that lists every record that does not pass. It comes in pieces, to be written as they are found. */
export type FailuresPiece = "header" | { rows: [string, Array<Failure>] } | { stop: string };

/** A field of a log's records. */
export type Field = {
  /** As JSONPath. */
  path: string;
  /** The start of its value in the first record that has one. */
  sample: string;
};

/** One place where a provider's rule applies. */
export type Finding = {
  /** What the provider does. */
  effect: Effect;
  /** The rule's name in `docs/provider-rules.md`. */
  rule: string;
  /** `#` and the pointer of the subschema. A limit on the whole schema is at its root. */
  schemaPath: string;
  /** The keyword that is at fault, or missing. */
  keyword?: string;
  /** One sentence on what to change. */
  message: string;
  /** What is uncertain about the rule. */
  doubt?: string;
  /** In the pasted schema. */
  span: Span;
  /** Which of the paste's schemas, if it has several. */
  tool?: string;
  /** The evidence for the rule, with its date if it has one. */
  source: string;
};

/** An estimate of what a library would say. It cannot see custom validators or strict modes. */
export type Gate =
  | { outcome: "accepted" }
  | {
      outcome: "refused";
      /** An RFC 6901 pointer. Pydantic and Zod point at a missing key itself. */
      instancePath: string;
      /** The library's name for the error, such as `missing` or `invalid_type`. */
      code: string;
      /** The library's sentence. */
      message: string;
      /** The place, the sentence and the code on one line, to match with a traceback. */
      printed: string;
      /** The value in the pasted answer, or the object that lacks it. Absent for text that is not JSON. */
      span?: Span;
      /** What `span` points at, in `Report.decoded`. */
      decodedSpan?: Span;
    }
  | {
      outcome: "none";
      /** Why not. */
      message: string;
    };

/** What one library, such as Pydantic, would make of the records. */
export type GateCounts = {
  /** Those that arrived whole, and that it accepts. */
  accepted: number;
  /** Those for which it has no estimate. */
  unknown: number;
};

/** A library that refuses answers. */
export type GateName = "pydantic" | "zod" | "mcp";

/** The kind of failure that a group has. */
export type GroupKind =
  | "violation"
  | "cut-off"
  | "refusal"
  | "failed"
  | "no-answer"
  | "not-json"
  | "gate-only"
  | "undecided"
  | "bad-schema"
  | "too-large"
  | "stopped"
  | "other";

/** A slip that models often make. */
export type Hint = {
  /** For programs. */
  kind: HintKind;
  /** What to do about it. */
  message: string;
};

/** The slips that get a hint. */
export type HintKind =
  "encoded-json" | "quoted-scalar" | "null-for-optional" | "near-key" | "near-value" | "leaked-markup";

/** Where a log's records have their ids. */
export type Ids = "usual" | "inAnswers" | { at: string };

/** What an issue is about. */
export type IssueCode =
  | "syntax"
  | "illegal-value"
  | "broken-pattern"
  | "missing-document"
  | "unreadable-document"
  | "broken-reference"
  | "unknown-vocabulary"
  | "reference-loop"
  | "limit"
  | "nullable"
  | "dependencies"
  | "unknown-dialect"
  | "repeated-id"
  | "older-draft"
  | "loose-pattern"
  | "misspelt-keyword"
  | "unknown-keyword"
  | "ignored-keyword"
  | "unread"
  | "unsupported-keyword"
  | "bad-call"
  | "not-json"
  | "stopped";

/** How the records of a log are laid out. */
export type Layout =
  | { kind: "lines" }
  | { kind: "values" }
  | { kind: "array" }
  | {
      kind: "nested";
      /** Their path, such as `$.results[*]`. */
      items: string;
    }
  | {
      kind: "table";
      /** A comma, a semicolon or a tab. */
      delimiter: string;
      /** The columns' names. One without a name is `column3`, and one that shares its name `output (column 3)`. */
      columns: Array<string>;
    };

/** One case of a `CaseList`. */
export type ListedCase = {
  /** What both runs call it. */
  id: string;
  /** Its record that fails, if a group has kept that row. */
  row?: Row;
  /** That group's label. */
  label?: string;
};

/** A log that has been checked. */
export type Log = {
  /** What the output calls it. */
  file: string;
  /** How it fared. */
  summary: BatchSummary;
};

/** The records of a log that have one value at the option `by`. */
export type NamedRun = {
  /** That value. The records that have none are a run without a name. */
  name?: string;
  /** How they fared. */
  summary: BatchSummary;
};

/** A text, and what the output calls it. */
export type NamedText = {
  /** Such as its path. */
  name: string;
  /** What spans point into. */
  text: string;
};

/** Why a schema cannot be rewritten. */
export type NoRewrite = {
  /** For people. */
  reason: string;
};

/** Something worth knowing that is not a violation. */
export type Note = {
  /** For programs. */
  kind: NoteKind;
  /** How to show it. */
  severity: Severity;
  /** For people. */
  message: string;
  /** The text that it is about, and that `span` points into. */
  about: Side;
  /** Where, if it has a place. */
  span?: Span;
  /** What `span` points at, in the report's `decoded`. */
  decodedSpan?: Span;
  /** A value for the option `at`. The likeliest offer comes first. */
  at?: string;
  /** On a note about the schema: the subschema that it, or a pasted provider's error, is about. */
  schemaPath?: string;
  /** On a note about a provider's error: where the schema must have been sent, and so what to rewrite it for. */
  destination?: Destination;
};

/** What a note is about. */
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
  | "no-answer"
  | "call-as-text"
  | "runaway"
  | "shared-index"
  | "leaked-markup"
  | "rejected-by-server"
  | "reported-error"
  | "nothing-checked"
  | "little-described"
  | "answer-inside"
  | "elided"
  | "not-an-answer"
  | "swapped"
  | "source-code"
  | "suspect-escape"
  | "near-key"
  | "several-values"
  | "duplicate-key"
  | "not-restored"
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
  | "clients-differ";

/** A reason why a run does not pass, such as that it lacks records. */
export type Objection = {
  /** What it makes of the run: `failed` or `unchecked`. */
  outcome: Outcome;
  /** For people. */
  message: string;
};

/** What to do with a block of a log. */
export type Order = {
  /** Where the block starts. */
  cursor: Cursor;
  /** The log ends with this block. */
  isLast: boolean;
  /** Take only the first record, as a host does to find the one that is slow. */
  onlyFirst: boolean;
  /** Count the records under this cause and sentence, and do not check them. */
  unchecked?: [Cause, string];
  /** Fill in `Tally.failures`. */
  listsFailures: boolean;
  /** Fill in `Tally.cases`, which only a comparison of runs needs. */
  listsCases: boolean;
};

/** The one answer to "did it pass?". Later ones are worse, so the worst of several is their `max`. */
export type Outcome = "passed" | "unchecked" | "failed";

/** How the cases of a first run fared in a second. */
export type Pairs = {
  /** The cases that both runs have. */
  count: number;
  /** Those that pass only in the first. Their rows are in the second. */
  broke: CaseList;
  /** Those that pass only in the second. Their rows are in the first. */
  mended: CaseList;
  /** The cases that only the first run has. */
  missing: CaseList;
  /** How many only the second has. */
  added: number;
  /** Of McNemar's exact test, two-sided. */
  pValue: number;
};

/** One of several calls, choices or values. */
export type Part = {
  /** Such as `Call 2: timer`. */
  label: string;
  /** The report on this part alone. */
  report: Report;
};

/** The JSON Schema that a paste stands for. */
export type PlainSchema = {
  /** As JSON. For source code, it is what the library would print. */
  text: string;
  /** What the paste is written in. */
  language: SchemaLanguage;
  /** What could not be read or cannot be run: imports, computed values and custom validators. */
  unread: Array<UnreadPlace>;
};

/** What a `Command` printed. */
export type Printed = {
  /** The exit code is that of the worst outcome of all steps. */
  outcome: Outcome;
  /** To be written first. */
  stdout: string;
  /** To be written after it. */
  stderr: string;
  /** The remarks on the schema that have been printed so far. */
  said: Array<string>;
};

/** What each provider would make of a schema. */
export type ProviderReport = {
  /** For each target, every schema of the paste as if it were sent there. */
  targets: Record<Target, Compatibility>;
  /**
   * For a request: each of its schemas under the mode that it is sent in, and the request's own limits. For an
   * MCP `tools/list`: what the specification and its clients demand.
   */
  asSent?: Compatibility;
  /** Why nothing could be checked. Every target then refuses, with this as its one finding. */
  problem?: string;
  /** When the rules were last revised, as YYYY-MM-DD. */
  rulesDate: string;
};

/** A share of a run's records. */
export type Rate = {
  /** The records that are counted. */
  count: number;
  /** All of the run's records. */
  total: number;
  /** The share's 95% interval, from 0 to 1. */
  interval: [number, number];
};

/** The model's text after some edits, without any API wrapper. */
export type Repair = {
  /** The new text. */
  text: string;
  /** Empty when there was nothing to do. */
  edits: Array<Edit>;
  /** The report on the new text. Its `outcome` is never `passed` if words that may matter were dropped. */
  report: Report;
  /** After filling in defaults: those that were left out, and why. */
  warnings?: Array<Warning>;
};

/** Whether an answer passed, and all that helps to act on that. */
export type Report = {
  /** Did it pass? This is the one field to test. With parts, it is the worst of theirs. */
  outcome: Outcome;
  /** The library whose word `outcome` follows. Absent where it follows the violations and Ajv's verdict. */
  gate?: GateName;
  /** What the JSON Schema specification says. An answer can be `valid` and still not pass. */
  status: Status;
  /** The one thing to know first. */
  cause: Cause;
  /** The cause and the outcome in a few words. */
  headline: string;
  /** How to show the headline. */
  severity: Severity;
  /** Why a pass is less than it seems, such as a misspelt keyword, or another library that would refuse it. */
  caveat?: string;
  /** The retry prompt has something to tell the model. */
  retryable: boolean;
  /** In the order of the text. */
  violations: Array<Violation>;
  /** Ajv's answer. */
  verdict: Verdict;
  /** Why Ajv's answer seems to contradict the headline, or what it would be without the `$schema` line. */
  verdictCaveat?: string;
  /** Where Ajv refuses the schema's `$schema`: its answer with that line taken out. */
  verdictWithoutSchemaLine?: Verdict;
  /** On request: what other libraries would say. */
  gates?: { [key in GateName]?: Gate };
  /** On request: the one of `gates` that the schema most likely came from, if it shows any sign. */
  likelyGate?: GateName;
  /** How the texts were read, and what else is worth knowing. */
  notes: Array<Note>;
  /** Faults of the schema, liberties taken with it, and likely slips. */
  schemaIssues: Array<SchemaIssue>;
  /** Each `format` that was not checked. */
  uncheckedFormats: Array<UncheckedFormat>;
  /** Pairs of a subschema and a value that were looked at. */
  checkedNodes: number;
  /** There are more violations than were kept. */
  truncated: boolean;
  /** The text is a log of many records, and is better checked as a batch. */
  looksLikeBatch?: boolean;
  /** What the schema is written in, if it is source code. Parts leave this out. */
  language?: SchemaLanguage;
  /** The choices for `Options.tool`, if there are several. */
  tools?: Array<string>;
  /** Which of `tools` was used. */
  tool?: string;
  /** On request: the model's own text, if it was pasted escaped or in pieces. */
  decoded?: string;
  /** One for each of several calls, choices or values. The other fields then describe the first that fails. */
  parts?: Array<Part>;
};

/** An answer that has the shape of a rewrite, mapped back. */
export type RestoreOffer = {
  /** What that rewrite is for, such as `OpenAI strict`. */
  label: string;
  /** As `restore` gives it. */
  restored: Repair;
};

/** A schema that a target accepts. */
export type Rewrite = {
  /**
   * The pasted text, with each of its schemas rewritten in place. Only the JSON, if that stood in a
   * form that cannot be edited in place.
   */
  text: string;
  /** The lossy ones first. Empty if the target needs none. */
  changes: Array<Change>;
  /** The check of `text`, into which its spans point. Doubts that nothing mends are still there. */
  after: Compatibility;
};

/** What a schema is to be rewritten for. The default rewrites each schema of a request for the mode that it is sent in. */
export type RewriteRequest = {
  /** Those that must all take the result. With none, each schema of a request keeps the mode that it is sent in. */
  target: Target | Array<Target> | "as-sent";
  /** What a bare schema is for. */
  use?: Use;
  /** The provider's error, as pasted. The rewrite mends what it names, whatever the rules say. */
  error?: string;
};

/** Where a record is in its log. */
export type Row = {
  /** Which record it is, from 1. */
  number: number;
  /** The line on which it starts, from 1. */
  line: number;
  /** Its first byte, in the log as UTF-8. */
  start: number;
  /** The byte after its last. */
  end: number;
  /** Its `custom_id`, `question_id`, `id` or the like, or what the option `id` names. */
  id?: string;
};

/** A fault of the schema, a liberty taken with it, or a likely slip. */
export type SchemaIssue = {
  /** For programs. */
  code: IssueCode;
  /** As in `Violation.schemaPath`. */
  schemaPath: string;
  /** For people. */
  message: string;
  /** In the pasted schema. */
  span: Span;
  /** The schema cannot be used. */
  fatal: boolean;
  /** The key under which `Options.documents` would satisfy this `$ref` or import. */
  missingDocument?: string;
  /** Where the issue is, if that is in one of `Options.documents`. */
  inDocument?: DocumentSpan;
};

/** What a pasted schema is written in. */
export type SchemaLanguage = "json" | "yaml" | "pydantic" | "zod" | "typescript";

/** What a pasted schema has, that an option or a call depends on. */
export type SchemaTraits = {
  /** Without a `default`, there is none to fill in. */
  hasDefaults: boolean;
  /** With a `$schema`, the option `draft` changes nothing. */
  namesDraft: boolean;
};

/** How a note or a cause should be shown. */
export type Severity = "info" | "warning" | "error";

/** One of the two texts. */
export type Side = "schema" | "answer";

/** A place in a text. What stands there is `text.slice(start, end)` in JavaScript, and `&text[span.bytes()]` in Rust. */
export type Span = {
  /** In UTF-16 units from the start of the text. */
  start: number;
  /** Just past the last character, in UTF-16 units from the start of the text. */
  end: number;
  /** The line of `start`, from 1. */
  line: number;
  /** The column of `start` in UTF-16 units, from 1. */
  column: number;
};

/**
 * What the JSON Schema specification says of the answer. To learn whether it passed, read `Outcome`.
 * Of several that apply, it is the first here.
 */
export type Status = "too-large" | "stopped" | "bad-schema" | "not-json" | "invalid" | "undecided" | "valid";

/** What ended a check. */
export type StopReason = { deadline: number } | "caller" | { crash: string } | { noProcess: string };

/** Why a host ended a check. Its `Display` is a sentence or two for the user. */
export type Stoppage = {
  /** What went wrong. */
  reason: StopReason;
  /** The pattern to blame. */
  pattern?: Suspect;
};

/** A pattern, as `watchPatterns` named it. */
export type Suspect = {
  /** As the schema has it. */
  source: string;
  /** Which place in the schema it is, if several have the same pattern. */
  copy: number;
  /** `false` if the host did not follow each of its many matches, and so only suspects it. */
  isRunning: boolean;
};

/** How the records of one block fared. */
export type Tally = {
  /** How many records came out each way. */
  counts: Counts;
  /** For each library, such as Pydantic, whose answer was estimated. */
  gates: { [key in GateName]?: GateCounts };
  /** In the order of their first records. */
  groups: Array<BatchGroup>;
  /** On request: every record that does not pass. */
  failures: Array<Failure>;
  /** Why the first record that is not in `counts.compared` is not: no usable schema, or a missing field. */
  problem?: string;
  /** The first damage to the file that leaves more than one record in doubt. */
  damage?: string;
  /** The records that have an id, in order. */
  cases: Cases;
  /** With the option `by`: the same records again, for each value that they have there. */
  runs: Array<[string | null, Tally]>;
  /** Where the next block starts. The bytes after it are of a record that is not whole yet. */
  cursor: Cursor;
};

/** A provider, in one of the modes that have rules of their own. */
export type Target =
  "openai" | "openai-tools" | "anthropic" | "anthropic-tools" | "gemini" | "gemini-openapi";

/** What a `Command` does. */
export type Task =
  | { report: Report }
  | "repair"
  | "normalize"
  | "explain"
  | "schema"
  | "review"
  | {
      providers: {
        /** The targets to judge the schema for. */
        targets: Array<Target>;
        /** Also judge a request in the mode that it is sent in. */
        asSent: boolean;
        /** What a bare schema is for. */
        usage: Use;
        /** The provider's error, as pasted. */
        error?: string;
      };
    }
  | { rewrite: RewriteRequest }
  | { restore: RewriteRequest };

/** Where the text will be shown. The default suits a pipe or a file: no colour, and 100 columns. */
export type Terminal = {
  /** Whether to use ANSI colours. */
  colour: boolean;
  /** The columns that a quoted line of the user's text is cut to. */
  width: number;
};

export type ToolError = { instancePath: string; schemaPath: string; keyword: string; message: string };

export type ToolIssue = { code: IssueCode; schemaPath: string; message: string };

/** What the tool returns. Every `path` in it is an RFC 6901 pointer into the data. */
export type ToolResult = {
  action: string;
  /** Null when nothing failed but not everything was checked. */
  valid?: boolean | null;
  complete?: boolean;
  supportedSubsetValid?: boolean;
  errors?: Array<ToolError>;
  paths?: Array<FailingPath>;
  errorCount?: number;
  nodes?: Array<ExplainedNode>;
  value?: unknown;
  /** `value` as JSON text with its numbers exact, when the call gave `dataText`. */
  valueText?: string;
  appliedDefaults?: Array<AppliedDefault>;
  warnings?: Array<Warning>;
  /** Also why a call could not be carried out: the codes `bad-call`, `not-json`, `limit` and `stopped`. */
  schemaIssues: Array<ToolIssue>;
  /** Each `format`, since the tool checks none. */
  uncheckedFormats?: Array<UncheckedFormat>;
  checkedNodes?: number;
  /** A limit cut the result short. Such a result is never valid. */
  truncated: boolean;
};

/** How the second run stands against the first. */
export type Trend = "better" | "worse" | "within-chance";

/** A `format` that was not checked. */
export type UncheckedFormat = {
  /** Its name. */
  format: string;
  /** As in `Violation.schemaPath`. */
  schemaPath: string;
};

/** A place in source code that the JSON Schema does not stand for. */
export type UnreadPlace = {
  /** For people. */
  message: string;
  /** In the pasted code. */
  span: Span;
  /** The key under which `Options.documents` would supply it. */
  missingDocument?: string;
};

/** What a schema describes. Several rules hold for only one of the two. */
export type Use = "format" | "tool";

/** What Ajv 8 for 2020-12 answers, with `strict` and `validateFormats` off. */
export type Verdict =
  | { outcome: "accepted" }
  | {
      outcome: "refused";
      /** Always `behavior_output_invalid`. */
      code: "behavior_output_invalid";
      /** An RFC 6901 pointer. */
      instancePath: string;
      /** `json` for text that is not JSON. */
      keyword: string;
      /** Ajv's sentence. */
      message: string;
    }
  | {
      outcome: "schema-refused";
      /** Ajv's reason. */
      message: string;
    }
  | {
      outcome: "none";
      /** Why not. */
      message: string;
    };

/** One thing that does not fit. */
export type Violation = {
  /** An RFC 6901 pointer. `required` points at the object; an unwanted member at that member. */
  instancePath: string;
  /** Where the value is, as a JSONPath such as `$.items[0].qty`. */
  path: string;
  /** `#` and a pointer to the keyword, after the address if it is in another document. */
  schemaPath: string;
  /** The keyword, or `false` for that schema. */
  keyword: string;
  /** One sentence: what was wanted, and what was found. */
  message: string;
  /**
   * The value, in the pasted answer.
   *
   * ```
   * let answer = r#"{"café": "crème"}"#;
   * let report = misfit::check(r#"{"additionalProperties": false}"#, answer, &Default::default());
   * assert_eq!(&answer[report.violations[0].span.bytes()], r#""crème""#);
   * ```
   */
  span: Span;
  /** The keyword and its value, in the pasted schema. */
  schemaSpan?: Span;
  /** The keyword and its value, if the rule is in one of `Options.documents`. */
  inDocument?: DocumentSpan;
  /** The value, in `Report.decoded`. */
  decodedSpan?: Span;
  /** The slip that this looks like. */
  hint?: Hint;
  /** On the first violation of a failed union: the branches that were not listed. */
  otherBranches?: Array<Branch>;
  /** For each of `Report.gates` that would let this through: why. */
  letThrough?: { [key in GateName]?: string };
  /** Where the schema came in a request whose provider does not enforce this keyword: a sentence that says so. */
  unenforced?: string;
};

/** A default that was left out. */
export type Warning = {
  /** An RFC 6901 pointer to where it would have gone. */
  path: string;
  /** Why it was left out. */
  message: string;
};
