//! What a check returns.

mod cause;
mod note;

pub use cause::{Cause, Outcome, Severity};
pub use note::{Note, NoteKind, Side};

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::gates::GateName;
use crate::json::Span;

/// A name from a fixed set, such as a keyword or a note's kind.
pub type Name = Cow<'static, str>;

/// By the specification. The first that applies.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Status {
    /// Past a limit, which a note names.
    TooLarge,
    /// A host killed the check. The core never gives this.
    Stopped,
    /// The schema cannot be used.
    BadSchema,
    /// The model's text is not JSON as sent. Violations of the value found in it are still listed.
    NotJson,
    /// There is a violation.
    Invalid,
    /// Nothing failed, but not everything could be checked.
    Undecided,
    /// All of it was checked, and it fits.
    Valid,
}

/// Both answers about one text, and all that helps to act on them.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Report {
    /// The specification's answer.
    pub status: Status,
    /// The one thing to know first.
    pub cause: Cause,
    /// The cause in a few words.
    pub headline: Name,
    /// How to show the headline.
    pub severity: Severity,
    /// What an exit code should make of it. With parts, the worst of theirs.
    pub outcome: Outcome,
    /// The retry prompt has something to tell the model.
    pub retryable: bool,
    /// In the order of the text.
    pub violations: Vec<Violation>,
    /// Ajv's answer.
    pub verdict: Verdict,
    /// Where Ajv refuses the schema's `$schema`: its answer with that line taken out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_without_schema_line: Option<Verdict>,
    /// On request: what other libraries would say.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub gates: BTreeMap<GateName, Gate>,
    /// On request: the one of `gates` that the schema most likely came from, if it shows any sign.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub likely_gate: Option<GateName>,
    /// For each of `gates`: the `outcome` if that gate decides, in place of the list and the verdict.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub outcome_by_gate: BTreeMap<GateName, Outcome>,
    /// How the texts were read, and what else is worth knowing.
    pub notes: Vec<Note>,
    /// Faults of the schema, liberties taken with it, and likely slips.
    pub schema_issues: Vec<SchemaIssue>,
    /// Each `format` that was not checked.
    pub unchecked_formats: Vec<UncheckedFormat>,
    /// Pairs of a subschema and a value that were looked at.
    pub checked_nodes: u64,
    /// There are more violations than were kept.
    pub truncated: bool,
    /// The text is a log of many records, and is better checked as a batch.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub looks_like_batch: bool,
    /// The choices for [`Options::tool`](crate::Options::tool), if there are several.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub tools: Vec<String>,
    /// Which of `tools` was used.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tool: Option<String>,
    /// On request: the model's own text, if it was pasted escaped or in pieces.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoded: Option<String>,
    /// One for each of several calls, choices or values. The other fields then describe the first that fails.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub parts: Vec<Part>,
}

impl Report {
    pub(crate) fn new(status: Status, cause: Cause, outcome: Outcome, verdict: Verdict) -> Report {
        Report {
            status,
            cause,
            headline: cause.headline().into(),
            severity: cause.severity(),
            outcome,
            retryable: false,
            violations: Vec::new(),
            verdict,
            verdict_without_schema_line: None,
            gates: BTreeMap::new(),
            likely_gate: None,
            outcome_by_gate: BTreeMap::new(),
            notes: Vec::new(),
            schema_issues: Vec::new(),
            unchecked_formats: Vec::new(),
            checked_nodes: 0,
            truncated: false,
            looks_like_batch: false,
            tools: Vec::new(),
            tool: None,
            decoded: None,
            parts: Vec::new(),
        }
    }

    /// The first note of this kind.
    pub fn note(&self, kind: NoteKind) -> Option<&Note> {
        self.notes.iter().find(|note| note.kind == kind)
    }

    /// The report of each part, or this one if it has none.
    pub fn each_part(&self) -> impl Iterator<Item = &Report> {
        self.parts.iter().map(|part| &part.report).chain(Some(self).filter(|_| self.parts.is_empty()))
    }
}

/// One of several calls, choices or values.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Part {
    /// Such as `Call 2: timer`.
    pub label: String,
    /// The report on this part alone.
    pub report: Report,
}

/// What Ajv 8 for 2020-12 answers, with `strict` and `validateFormats` off.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "outcome", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Verdict {
    /// The gate lets the answer through.
    Accepted,
    /// The gate refuses the answer, with its first error.
    Refused {
        /// Always `behavior_output_invalid`.
        #[cfg_attr(test, ts(type = r#""behavior_output_invalid""#))]
        code: Name,
        /// An RFC 6901 pointer.
        instance_path: String,
        /// `json` for text that is not JSON.
        keyword: Name,
        /// Ajv's sentence.
        message: String,
    },
    /// The schema does not compile.
    SchemaRefused {
        /// Ajv's reason.
        message: String,
    },
    /// There is no verdict.
    None {
        /// Why not.
        message: String,
    },
}

impl Verdict {
    pub(crate) fn refused(instance_path: String, keyword: &'static str, message: String) -> Verdict {
        Verdict::Refused {
            code: "behavior_output_invalid".into(),
            instance_path,
            keyword: keyword.into(),
            message,
        }
    }
}

/// An estimate of what a library would say. It cannot see custom validators or strict modes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(tag = "outcome", rename_all = "kebab-case", rename_all_fields = "camelCase")]
pub enum Gate {
    /// It takes the answer.
    Accepted,
    /// It refuses the answer, with its first error.
    Refused {
        /// An RFC 6901 pointer. Pydantic and Zod point at a missing key itself.
        instance_path: String,
        /// The library's name for the error, such as `missing` or `invalid_type`.
        code: Name,
        /// The library's sentence.
        message: String,
        /// The place, the sentence and the code on one line, to match with a traceback.
        printed: String,
        /// The value in the pasted answer, or the object that lacks it. Absent for text that is not JSON.
        #[serde(skip_serializing_if = "Option::is_none")]
        span: Option<Span>,
        /// The same place in [`Report::decoded`].
        #[serde(skip_serializing_if = "Option::is_none")]
        decoded_span: Option<Span>,
    },
    /// There is no estimate.
    None {
        /// Why not.
        message: String,
    },
}

/// One thing that does not fit.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct Violation {
    /// An RFC 6901 pointer. `required` points at the object; an unwanted member at that member.
    pub instance_path: String,
    /// The same place as JSONPath.
    pub path: String,
    /// `#` and a pointer to the keyword, after the address if it is in another document.
    pub schema_path: String,
    /// The keyword, or `false` for that schema.
    pub keyword: Name,
    /// One sentence: what was wanted, and what was found.
    pub message: String,
    /// The value, in the pasted answer.
    pub span: Span,
    /// The keyword and its value, in the pasted schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_span: Option<Span>,
    /// The same, where the rule is in one of [`Options::documents`](crate::Options::documents).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_document: Option<DocumentSpan>,
    /// The value, in [`Report::decoded`].
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoded_span: Option<Span>,
    /// The slip that this looks like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// On the first violation of a failed union: the branches that were not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub other_branches: Vec<Branch>,
    /// For each of [`Report::gates`] that would let this through: why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub let_through: BTreeMap<GateName, String>,
    /// Where the schema came in a request whose provider does not enforce this keyword: a sentence that says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unenforced: Option<String>,
}

/// A union's branch that does not seem to be the one meant.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Branch {
    /// Such as `oneOf 2: Dog`.
    pub label: String,
    /// Its first few.
    pub violations: Vec<Violation>,
}

/// A slip that models often make.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Hint {
    /// For programs.
    pub kind: HintKind,
    /// What to do about it.
    pub message: String,
}

/// The slips that get a hint.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum HintKind {
    /// A string holds the JSON that was wanted.
    EncodedJson,
    /// A number or a boolean is in quotes.
    QuotedScalar,
    /// An optional property is null, and may not be.
    NullForOptional,
    /// A key looks like a misspelling.
    NearKey,
    /// A value looks like a misspelling of one that is listed.
    NearValue,
}

/// A fault of the schema, a liberty taken with it, or a likely slip.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
pub struct SchemaIssue {
    /// For programs.
    pub code: Name,
    /// As in [`Violation::schema_path`].
    pub schema_path: String,
    /// For people.
    pub message: String,
    /// In the pasted schema.
    pub span: Span,
    /// The schema cannot be used.
    pub fatal: bool,
    /// The key under which [`Options::documents`](crate::Options::documents) would satisfy this `$ref`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_document: Option<String>,
    /// Where the issue is, if that is in one of [`Options::documents`](crate::Options::documents).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_document: Option<DocumentSpan>,
}

/// A place in a document that the caller supplied.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct DocumentSpan {
    /// Its key in [`Options::documents`](crate::Options::documents).
    pub document: String,
    /// In that document's text.
    pub span: Span,
}

/// A `format` that was not checked.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct UncheckedFormat {
    /// Its name.
    pub format: String,
    /// As in [`Violation::schema_path`].
    pub schema_path: String,
}
