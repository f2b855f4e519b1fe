//! What is worth knowing and is not a violation.

use serde::{Deserialize, Serialize};

use super::{Severity, Side};
use crate::read::schemas::target::Destination;
use crate::text::json::Span;

/// Something worth knowing that is not a violation.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Note {
    /// For programs.
    pub kind: NoteKind,
    /// How to show it.
    pub severity: Severity,
    /// For people.
    pub message: String,
    /// The text that it is about, and that `span` points into.
    pub about: Side,
    /// Where, if it has a place.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub span: Option<Span>,
    /// What `span` points at, in the report's `decoded`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoded_span: Option<Span>,
    /// A value for the option `at`. The likeliest offer comes first.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// On a note about the schema: the subschema that it, or a pasted provider's error, is about.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_path: Option<String>,
    /// On a note about a provider's error: where the schema must have been sent, and so what to rewrite it for.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub destination: Option<Destination>,
}

impl Note {
    pub(crate) fn new(kind: NoteKind, about: Side, message: String, span: Option<Span>) -> Note {
        Note {
            kind,
            severity: kind.severity(),
            message,
            about,
            span,
            decoded_span: None,
            at: None,
            schema_path: None,
            destination: None,
        }
    }
}

/// What a note is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum NoteKind {
    /// Where the schema was found, or how it was cleaned.
    UnwrappedSchema,
    /// Where the answer was found.
    UnwrappedAnswer,
    /// A departure from JSON.
    Syntax,
    /// The answer ends early, or is not known to have ended well.
    CutOff,
    /// The model declined, or was filtered.
    Refusal,
    /// The provider or the tool reports an error.
    Failed,
    /// The place in the schema that the provider's error is about.
    RefusedHere,
    /// Another fault of the schema, which that provider would report next.
    RefusedNext,
    /// A constraint stands only in a description, where nothing enforces it.
    Unenforced,
    /// The wrapper has nothing to check: it is queued, no call was made, or only a built-in tool was used.
    NoAnswer,
    /// A tool call was written into the reply, where the caller's code will not see it.
    CallAsText,
    /// The model repeated itself until the limit.
    Runaway,
    /// Streamed calls have one index, so a client will join them.
    SharedIndex,
    /// A string that fits the schema holds a piece of a call's markup.
    LeakedMarkup,
    /// The server could not parse what the model wrote, and its error quotes that.
    RejectedByServer,
    /// What a pasted exception says: the place in the schema that it is about, or that a fitting answer was refused.
    ReportedError,
    /// The schema names none of the answer's keys.
    NothingChecked,
    /// The answer fits, but the schema says nothing of most of its keys.
    LittleDescribed,
    /// The answer seems to be at the note's `at`.
    AnswerInside,
    /// A console printed `[Object]` or the like.
    Elided,
    /// The text is an exception or a validator's error, and quotes no answer.
    NotAnAnswer,
    /// The schema and the answer seem to be in each other's place.
    Swapped,
    /// The schema's text is source code.
    SourceCode,
    /// A string has `\f` or `\b` where the model meant a backslash.
    SuspectEscape,
    /// A key looks like a misspelling of an optional one.
    NearKey,
    /// The text holds more than one value.
    SeveralValues,
    /// An object repeats a key.
    DuplicateKey,
    /// A value could not be mapped back from the shape of a rewrite.
    NotRestored,
    /// The schema asks for nothing.
    NoKeywords,
    /// The answer is the schema, sent back.
    SchemaEcho,
    /// The answer is one level further in.
    ExtraLevel,
    /// The call names no tool that is defined.
    UnknownTool,
    /// Nothing says which of several schemas applies.
    ChooseTool,
    /// A limit was reached.
    Limit,
    /// Valid but refused, or invalid but accepted.
    Disagreement,
    /// The list can read the schema and Ajv cannot.
    GateRefusesSchema,
    /// Ajv would backtrack on a pattern for far longer than the deadline.
    GateWouldHang,
    /// A value lacks its `format`, which was not asked to be checked.
    FormatMismatch,
    /// The clients of MCP's SDKs would not all do the same with the answer.
    ClientsDiffer,
}

impl NoteKind {
    fn severity(self) -> Severity {
        use NoteKind::*;
        match self {
            UnwrappedSchema | UnwrappedAnswer => Severity::Info,
            Syntax | CutOff | Refusal | Failed | RefusedHere | NoAnswer | CallAsText | UnknownTool
            | NotRestored => Severity::Error,
            _ => Severity::Warning,
        }
    }
}
