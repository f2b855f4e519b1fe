# Written by `node scripts/types.js` from the Rust types of the same names. Edit those.
"""The types of Misfit's results. A field that the JSON leaves out is `None`, `False` or empty."""

from __future__ import annotations

from typing import Literal

from . import _methods
from ._result import Result

Acceptance = Literal["accepted", "doubtful", "refused"]
"""Whether a request would be taken."""

Cases = str
"""The records that have an id, packed for a comparison to read."""

Cause = Literal[
    "too-large",
    "stopped",
    "swapped",
    "bad-schema",
    "not-an-answer",
    "failed",
    "refusal",
    "elided",
    "cut-off",
    "missing-field",
    "call-as-text",
    "no-answer",
    "not-restored",
    "unknown-tool",
    "choose-tool",
    "answer-inside",
    "not-json",
    "violation",
    "unread",
    "no-keywords",
    "incomplete",
    "nothing-checked",
    "dropped-words",
    "gate-only",
    "match",
]
"""What most needs attention. Of several that apply, it is the first here."""

ChangeEffect = Literal["widens", "re-encodes", "narrows", "keeps"]
"""What a change does to the set of valid answers."""

Decider = Literal["ajv", "pydantic", "zod", "mcp"]
"""Who decides whether an answer passes."""

Draft = Literal["4", "6", "7", "2019-09", "2020-12"]
"""A version of the JSON Schema specification."""

Effect = Literal["refused", "doubtful", "degraded", "unenforced"]
"""What a provider does about a part of a schema."""

GateName = Literal["pydantic", "zod", "mcp"]
"""A library that refuses answers."""

GroupKind = Literal[
    "violation",
    "cut-off",
    "refusal",
    "failed",
    "no-answer",
    "not-json",
    "gate-only",
    "undecided",
    "bad-schema",
    "too-large",
    "stopped",
    "other",
]
"""The kind of failure that a group has."""

HintKind = Literal[
    "encoded-json",
    "quoted-scalar",
    "null-for-optional",
    "near-key",
    "near-value",
    "leaked-markup",
]
"""The slips that get a hint."""

Ids = Literal["usual", "inAnswers"] | dict[str, str]
"""Where a log's records have their ids."""

IssueCode = Literal[
    "syntax",
    "illegal-value",
    "broken-pattern",
    "missing-document",
    "unreadable-document",
    "broken-reference",
    "unknown-vocabulary",
    "reference-loop",
    "limit",
    "nullable",
    "dependencies",
    "unknown-dialect",
    "repeated-id",
    "older-draft",
    "loose-pattern",
    "misspelt-keyword",
    "unknown-keyword",
    "ignored-keyword",
    "unread",
    "unsupported-keyword",
    "bad-call",
    "not-json",
    "stopped",
]
"""What an issue is about."""

NoteKind = Literal[
    "unwrapped-schema",
    "unwrapped-answer",
    "syntax",
    "cut-off",
    "refusal",
    "failed",
    "refused-here",
    "refused-next",
    "unenforced",
    "no-answer",
    "call-as-text",
    "runaway",
    "shared-index",
    "leaked-markup",
    "rejected-by-server",
    "reported-error",
    "nothing-checked",
    "little-described",
    "answer-inside",
    "elided",
    "not-an-answer",
    "swapped",
    "source-code",
    "suspect-escape",
    "near-key",
    "several-values",
    "duplicate-key",
    "not-restored",
    "no-keywords",
    "schema-echo",
    "extra-level",
    "unknown-tool",
    "choose-tool",
    "limit",
    "disagreement",
    "gate-refuses-schema",
    "gate-would-hang",
    "format-mismatch",
    "clients-differ",
]
"""What a note is about."""

Outcome = Literal["passed", "unchecked", "failed"]
"""The one answer to "did it pass?". Later ones are worse, so the worst of several is their `max`."""

SchemaLanguage = Literal["json", "yaml", "pydantic", "zod", "typescript"]
"""What a pasted schema is written in."""

Severity = Literal["info", "warning", "error"]
"""How a note or a cause should be shown."""

Side = Literal["schema", "answer"]
"""One of the two texts."""

Status = Literal["too-large", "stopped", "bad-schema", "not-json", "invalid", "undecided", "valid"]
"""What the JSON Schema specification says of the answer. To learn whether it passed, read `Outcome`. Of several that apply, it is the first here."""

Target = Literal["openai", "openai-tools", "anthropic", "anthropic-tools", "gemini", "gemini-openapi"]
"""A provider, in one of the modes that have rules of their own."""

Trend = Literal["better", "worse", "within-chance"]
"""How the second run stands against the first."""

Use = Literal["format", "tool"]
"""What a schema describes. Several rules hold for only one of the two."""


class BatchGroup(Result):
    """The records that fail in one way."""

    outcome: Outcome
    """The worst outcome among its records. It is `passed` for a mere remark, as that Ajv refuses the schema's draft."""
    kind: GroupKind
    """For programs."""
    label: str
    """For people, and unique among the groups: `$.lines[*].qty minimum`, or "Cut off"."""
    path: str | None
    """For a violation: its JSONPath with `[*]` for every index."""
    keyword: str | None
    """For a violation: its keyword."""
    property: str | None
    """For a missing property: its name."""
    example: str
    """The message of the first failure."""
    count: int
    """How many records fail this way. A record can be in several groups."""
    rows: list[Row]
    """Those records, in order. A summary keeps the first 1,000."""
    lines: list[int]
    """The lines on which `rows` start."""
    truncated: bool
    """There are more records than `rows`."""


class BatchSummary(_methods.BatchSummaryMethods):
    """How a log fared. It is plain data, so it outlives a worker that is killed, and tallies can come from any worker."""

    outcome: Outcome
    """`passed` if every record passes and `failed` if any fails. A log with no rate, or not read to its end, is `unchecked`."""
    gates: dict[GateName, GateCounts]
    """For each library, such as Pydantic, whose answer was estimated."""
    field: str | None
    """The field that was checked, as the option `at` named it. Without it, each whole record was."""
    field_in_record: str | None
    """The part of `field` that starts at a record, which is the `at` for checking one record alone."""
    at: str | None
    """The records seem to hold their answer here. Pass it as the option `at`: until then, none counts as valid."""
    problem: str | None
    """Why the counts mean nothing: no record could be held to a schema, or the file is damaged."""
    damage: str | None
    """The `problem`, if it lies in how the file was written."""
    why_no_rate: str | None
    """For people: why the counts are no pass rate. It is there with `at` or `problem`, and for an empty log."""
    repair_remark: str | None
    """For people: how many of the failures a repair would mend, if there are any."""
    layout: Layout
    """How the log is laid out."""
    fields: list[Field]
    """Values for the option `at`, the likeliest first."""
    splits: list[str]
    """Values for the option `by`, the likeliest first."""
    groups: list[BatchGroup]
    """The ways in which records fail, the commonest first."""
    complete: bool
    """`false` while the run goes on, and if it was stopped."""
    ids: Ids
    """Where the records have their ids."""
    cases: Cases | None
    """The records that have an id, for pairing them with another run's."""
    is_too_long_to_pair: bool
    """The `cases` would take over 32 MiB, as two million short ids do, so none are kept."""
    by: str | None
    """The option `by`."""
    runs: list[NamedRun]
    """One for each value at `by`, in the order of their first records. There are none if there are over 50."""
    total: int
    """All records. A blank line or an empty row is not a record."""
    valid: int
    """Those that are valid by the specification."""
    accepted: int
    """Those that Ajv accepts."""
    refused: int
    """Those that Ajv refuses. For the rest it refuses the schema, or there is no verdict."""
    passed: int
    """Those whose outcome is `passed`."""
    failed: int
    """Those whose outcome is `failed`."""
    unchecked: int
    """Those whose outcome is `unchecked`. They count against the pass rate too."""
    compared: int
    """Those for which there was a usable schema, and the field that `at` names."""
    repairable: int
    """The failed ones that would pass after a repair."""


class Branch(Result):
    """A union's branch that does not seem to be the one meant."""

    label: str
    """Such as `oneOf 2: Dog`."""
    violations: list[Violation]
    """Its first few."""


class CaseList(Result):
    """Some cases, in the order of the first run."""

    count: int
    """How many there are."""
    cases: list[ListedCase]
    """The first 1,000."""


class Change(Result):
    """One thing that a rewrite did."""

    effect: ChangeEffect
    """What it does to the set of valid answers."""
    schema_path: str
    """`#` and the pointer of the subschema, in the original."""
    message: str
    """For people."""
    span: Span
    """In the pasted schema."""
    tool: str | None
    """Which of the paste's schemas, if it has several."""


class Comparison(_methods.ComparisonMethods):
    """Two runs side by side."""

    outcome: Outcome
    """Whether the second run, "B", passes. It fails if it is worse beyond chance, and `objections` has any other reason."""
    objections: list[Objection]
    """Why else B does not pass: it lacks records, say, or a run has no rate."""
    passed: Difference
    """The share of records that pass."""
    groups: list[Difference]
    """Each way of failing that either run has, the largest change first."""
    conclusion: str
    """For people: whether B is better or worse, and by how much."""
    intervals: tuple[str, str]
    """For people: the interval of each run's pass rate."""
    pairs: Pairs | None
    """The runs case by case, if their records have ids."""
    lacking: int
    """How many of the first run's records the second lacks. Without `pairs`, how many fewer it has."""
    method: str
    """For people: how the runs were compared."""


class Compatibility(Result):
    """What one provider would make of a schema."""

    label: str
    """Such as `OpenAI strict`."""
    outcome: Acceptance
    """Whether the request would be taken."""
    summary: str
    """The findings in a few words: `2 faults, 1 not enforced`."""
    caveat: str | None
    """What the outcome does not cover, such as a server whose rules may differ, or a request that was not converted."""
    findings: list[Finding]
    """The gravest effect first, and within each in the order of the schema."""
    truncated: bool
    """There are more findings than were kept."""


class Destination(Result):
    """Where a schema was sent, and as what."""

    target: Target
    """The provider and its mode."""
    use: Use
    """Whether as a format or as a tool."""


class Difference(Result):
    """One share in both runs."""

    label: str
    """What is counted."""
    before: Rate
    """In the first run."""
    after: Rate
    """In the second."""
    difference: float
    """The second share less the first."""
    points: str
    """For people: the same in percentage points, such as `+2.5`."""
    interval: tuple[float, float]
    """The difference's 95% interval, for independent samples."""
    trend: Trend
    """Which way it went, if the interval leaves out zero. For the pass rate of paired runs, if the paired test says so."""


class DocumentSpan(Result):
    """A place in a document that the caller supplied."""

    document: str
    """Its key in `Options.documents`."""
    span: Span
    """In that document's text."""


class Edit(Result):
    """One change to the text."""

    message: str
    """What was done."""
    span: Span
    """Where, in the pasted answer."""


class Failure(Result):
    """One record that does not pass."""

    cause: Cause
    """As in its report."""
    path: str | None
    """The JSONPath of the first violation, if that is the cause."""
    message: str
    """One sentence on the cause."""
    run: str | None
    """Its value at the option `by`."""
    number: int
    """Which record it is, from 1."""
    line: int
    """The line on which it starts, from 1."""
    start: int
    """Its first byte, in the log as UTF-8."""
    end: int
    """The byte after its last."""
    id: str | None
    """Its `custom_id`, `question_id`, `id` or the like, or what the option `id` names."""


class Field(Result):
    """A field of a log's records."""

    path: str
    """As JSONPath."""
    sample: str
    """The start of its value in the first record that has one."""


class Finding(Result):
    """One place where a provider's rule applies."""

    effect: Effect
    """What the provider does."""
    rule: str
    """The rule's name in `docs/provider-rules.md`."""
    schema_path: str
    """`#` and the pointer of the subschema. A limit on the whole schema is at its root."""
    keyword: str | None
    """The keyword that is at fault, or missing."""
    message: str
    """One sentence on what to change."""
    doubt: str | None
    """What is uncertain about the rule."""
    span: Span
    """In the pasted schema."""
    tool: str | None
    """Which of the paste's schemas, if it has several."""
    source: str
    """The evidence for the rule, with its date if it has one."""


class Gate(Result):
    """An estimate of what a library would say. It cannot see custom validators or strict modes."""

    outcome: Literal["accepted", "refused", "none"]
    instance_path: str | None
    """An RFC 6901 pointer. Pydantic and Zod point at a missing key itself."""
    code: str | None
    """The library's name for the error, such as `missing` or `invalid_type`."""
    message: str | None
    """The library's sentence. Or: Why not."""
    printed: str | None
    """The place, the sentence and the code on one line, to match with a traceback."""
    span: Span | None
    """The value in the pasted answer, or the object that lacks it. Absent for text that is not JSON."""
    decoded_span: Span | None
    """What `span` points at, in `Report.decoded`."""


class GateCounts(Result):
    """What one library, such as Pydantic, would make of the records."""

    accepted: int
    """Those that arrived whole, and that it accepts."""
    unknown: int
    """Those for which it has no estimate."""


class Hint(Result):
    """A slip that models often make."""

    kind: HintKind
    """For programs."""
    message: str
    """What to do about it."""


class Layout(Result):
    """How the records of a log are laid out."""

    kind: Literal["lines", "values", "array", "nested", "table", "given"]
    items: str | None
    """Their path, such as `$.results[*]`."""
    delimiter: str | None
    """A comma, a semicolon or a tab."""
    columns: list[str]
    """The columns' names. One without a name is `column3`, and one that shares its name `output (column 3)`."""


class ListedCase(Result):
    """One case of a `CaseList`."""

    id: str
    """What both runs call it."""
    row: Row | None
    """Its record that fails, if a group has kept that row."""
    label: str | None
    """That group's label."""


class NamedRun(Result):
    """The records of a log that have one value at the option `by`."""

    name: str | None
    """That value. The records that have none are a run without a name."""
    summary: BatchSummary
    """How they fared."""


class Note(Result):
    """Something worth knowing that is not a violation."""

    kind: NoteKind
    """For programs."""
    severity: Severity
    """How to show it."""
    message: str
    """For people."""
    about: Side
    """The text that it is about, and that `span` points into."""
    span: Span | None
    """Where, if it has a place."""
    decoded_span: Span | None
    """What `span` points at, in the report's `decoded`."""
    at: str | None
    """A value for the option `at`. The likeliest offer comes first."""
    schema_path: str | None
    """On a note about the schema: the subschema that it, or a pasted provider's error, is about."""
    destination: Destination | None
    """On a note about a provider's error: where the schema must have been sent, and so what to rewrite it for."""


class Objection(Result):
    """A reason why a run does not pass, such as that it lacks records."""

    outcome: Outcome
    """What it makes of the run: `failed` or `unchecked`."""
    message: str
    """For people."""


class Pairs(Result):
    """How the cases of a first run fared in a second."""

    count: int
    """The cases that both runs have."""
    broke: CaseList
    """Those that pass only in the first. Their rows are in the second."""
    mended: CaseList
    """Those that pass only in the second. Their rows are in the first."""
    missing: CaseList
    """The cases that only the first run has."""
    added: int
    """How many only the second has."""
    p_value: float
    """Of McNemar's exact test, two-sided."""


class Part(Result):
    """One of several calls, choices or values."""

    label: str
    """Such as `Call 2: timer`."""
    report: Report
    """The report on this part alone."""


class PlainSchema(Result):
    """The JSON Schema that a paste stands for."""

    text: str
    """As JSON. For source code, it is what the library would print."""
    language: SchemaLanguage
    """What the paste is written in."""
    unread: list[UnreadPlace]
    """What could not be read or cannot be run: imports, computed values and custom validators."""


class ProviderReport(_methods.ProviderReportMethods):
    """What each provider would make of a schema."""

    targets: dict[Target, Compatibility]
    """For each target, every schema of the paste as if it were sent there."""
    as_sent: Compatibility | None
    """For a request: each of its schemas under the mode that it is sent in, and the request's own limits. For an MCP `tools/list`: what the specification and its clients demand."""
    problem: str | None
    """Why nothing could be checked. Every target then refuses, with this as its one finding."""
    rules_date: str
    """When the rules were last revised, as YYYY-MM-DD."""


class Rate(Result):
    """A share of a run's records."""

    count: int
    """The records that are counted."""
    total: int
    """All of the run's records."""
    interval: tuple[float, float]
    """The share's 95% interval, from 0 to 1."""


class Repair(_methods.RepairMethods):
    """The model's text after some edits, without any API wrapper."""

    text: str
    """The new text."""
    edits: list[Edit]
    """Empty when there was nothing to do."""
    report: Report
    """The report on the new text. Its `outcome` is never `passed` if words that may matter were dropped."""
    warnings: list[Warning]
    """After filling in defaults: those that were left out, and why."""


class Report(_methods.ReportMethods):
    """Whether an answer passed, and all that helps to act on that."""

    outcome: Outcome
    """Did it pass? This is the one field to test. With parts, it is the worst of theirs."""
    gate: GateName | None
    """The library whose word `outcome` follows. Absent where it follows the violations and Ajv's verdict."""
    status: Status
    """What the JSON Schema specification says. An answer can be `valid` and still not pass."""
    cause: Cause
    """The one thing to know first."""
    headline: str
    """The cause and the outcome in a few words."""
    severity: Severity
    """How to show the headline."""
    caveat: str | None
    """Why a pass is less than it seems, such as a misspelt keyword, or another library that would refuse it."""
    retryable: bool
    """The retry prompt has something to tell the model."""
    violations: list[Violation]
    """In the order of the text."""
    verdict: Verdict
    """Ajv's answer."""
    verdict_caveat: str | None
    """Why Ajv's answer seems to contradict the headline, or what it would be without the `$schema` line."""
    verdict_without_schema_line: Verdict | None
    """Where Ajv refuses the schema's `$schema`: its answer with that line taken out."""
    gates: dict[GateName, Gate]
    """On request: what other libraries would say."""
    likely_gate: GateName | None
    """On request: the one of `gates` that the schema most likely came from, if it shows any sign."""
    notes: list[Note]
    """How the texts were read, and what else is worth knowing."""
    schema_issues: list[SchemaIssue]
    """Faults of the schema, liberties taken with it, and likely slips."""
    unchecked_formats: list[UncheckedFormat]
    """Each `format` that was not checked."""
    checked_nodes: int
    """Pairs of a subschema and a value that were looked at."""
    truncated: bool
    """There are more violations than were kept."""
    looks_like_batch: bool
    """The text is a log of many records, and is better checked as a batch."""
    language: SchemaLanguage | None
    """What the schema is written in, if it is source code. Parts leave this out."""
    tools: list[str]
    """The choices for `Options.tool`, if there are several."""
    tool: str | None
    """Which of `tools` was used."""
    decoded: str | None
    """On request: the model's own text, if it was pasted escaped or in pieces."""
    parts: list[Part]
    """One for each of several calls, choices or values. The other fields then describe the first that fails."""


class Rewrite(Result):
    """A schema that a target accepts."""

    text: str
    """The pasted text, with each of its schemas rewritten in place. Only the JSON, if that stood in a form that cannot be edited in place."""
    changes: list[Change]
    """The lossy ones first. Empty if the target needs none."""
    after: Compatibility
    """The check of `text`, into which its spans point. Doubts that nothing mends are still there."""


class Row(Result):
    """Where a record is in its log."""

    number: int
    """Which record it is, from 1."""
    line: int
    """The line on which it starts, from 1."""
    start: int
    """Its first byte, in the log as UTF-8."""
    end: int
    """The byte after its last."""
    id: str | None
    """Its `custom_id`, `question_id`, `id` or the like, or what the option `id` names."""


class SchemaIssue(Result):
    """A fault of the schema, a liberty taken with it, or a likely slip."""

    code: IssueCode
    """For programs."""
    schema_path: str
    """As in `Violation.schema_path`."""
    message: str
    """For people."""
    span: Span
    """In the pasted schema."""
    fatal: bool
    """The schema cannot be used."""
    missing_document: str | None
    """The key under which `Options.documents` would satisfy this `$ref` or import."""
    in_document: DocumentSpan | None
    """Where the issue is, if that is in one of `Options.documents`."""


class Span(Result):
    """A place in a text. What stands there is `text[span.start : span.end]`."""

    start: int
    """In characters from the start of the text."""
    end: int
    """Just past the last character, in characters from the start of the text."""
    line: int
    """The line of `start`, from 1."""
    column: int
    """The column of `start` in characters, from 1."""


class UncheckedFormat(Result):
    """A `format` that was not checked."""

    format: str
    """Its name."""
    schema_path: str
    """As in `Violation.schema_path`."""


class UnreadPlace(Result):
    """A place in source code that the JSON Schema does not stand for."""

    message: str
    """For people."""
    span: Span
    """In the pasted code."""
    missing_document: str | None
    """The key under which `Options.documents` would supply it."""


class Verdict(_methods.VerdictMethods):
    """What Ajv 8 for 2020-12 answers, with `strict` and `validateFormats` off."""

    outcome: Literal["accepted", "refused", "schema-refused", "none"]
    code: Literal["behavior_output_invalid"] | None
    """Always `behavior_output_invalid`."""
    instance_path: str | None
    """An RFC 6901 pointer."""
    keyword: str | None
    """`json` for text that is not JSON."""
    message: str | None
    """Ajv's sentence. Or: Ajv's reason. Or: Why not."""


class Violation(Result):
    """One thing that does not fit."""

    instance_path: str
    """An RFC 6901 pointer. `required` points at the object; an unwanted member at that member."""
    path: str
    """Where the value is, as a JSONPath such as `$.items[0].qty`."""
    schema_path: str
    """`#` and a pointer to the keyword, after the address if it is in another document."""
    keyword: str
    """The keyword, or `false` for that schema."""
    message: str
    """One sentence: what was wanted, and what was found."""
    span: Span
    """The value, in the pasted answer."""
    schema_span: Span | None
    """The keyword and its value, in the pasted schema."""
    in_document: DocumentSpan | None
    """The keyword and its value, if the rule is in one of `Options.documents`."""
    decoded_span: Span | None
    """The value, in `Report.decoded`."""
    hint: Hint | None
    """The slip that this looks like."""
    other_branches: list[Branch]
    """On the first violation of a failed union: the branches that were not listed."""
    let_through: dict[GateName, str]
    """For each of `Report.gates` that would let this through: why."""
    unenforced: str | None
    """Where the schema came in a request whose provider does not enforce this keyword: a sentence that says so."""


class Warning(Result):
    """A default that was left out."""

    path: str
    """An RFC 6901 pointer to where it would have gone."""
    message: str
    """Why it was left out."""
