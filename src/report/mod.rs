//! What a check returns.

pub(crate) mod advice;
pub(crate) mod compose;
mod issue;
mod language;
mod note;
pub mod print;
mod verdict;
mod violation;

pub use compose::Checked;
pub use issue::{IssueCode, SchemaIssue, UncheckedFormat};
pub use language::SchemaLanguage;
pub use note::{Note, NoteKind};
pub use verdict::{Gate, Verdict};
pub use violation::{Branch, DocumentSpan, Hint, HintKind, Violation};

use std::borrow::Cow;
use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

pub use crate::assess::{Cause, Outcome, Severity, Status};
use crate::gates::GateName;
pub use crate::read::Side;

/// A name from a fixed set, such as a keyword or a headline.
pub type Name = Cow<'static, str>;

/// Whether an answer passed, and all that helps to act on that.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Report {
    /// Did it pass? This is the one field to test. With parts, it is the worst of theirs.
    pub outcome: Outcome,
    /// The library whose word `outcome` follows. Absent where it follows the violations and Ajv's verdict.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub gate: Option<GateName>,
    /// What `gates` says of Pydantic is no estimate, but the word of the caller's own class.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(skip))]
    pub has_validator: bool,
    /// What the JSON Schema specification says. An answer can be `valid` and still not pass.
    pub status: Status,
    /// The one thing to know first.
    pub cause: Cause,
    /// The cause and the outcome in a few words.
    pub headline: Name,
    /// How to show the headline.
    pub severity: Severity,
    /// Why a pass is less than it seems, such as a misspelt keyword, or another library that would refuse it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub caveat: Option<String>,
    /// The retry prompt has something to tell the model.
    pub retryable: bool,
    /// In the order of the text.
    pub violations: Vec<Violation>,
    /// Ajv's answer.
    pub verdict: Verdict,
    /// Why Ajv's answer seems to contradict the headline, or what it would be without the `$schema` line.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub verdict_caveat: Option<String>,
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
    /// What the schema is written in, if it is source code. Parts leave this out.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub language: Option<SchemaLanguage>,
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
            gate: None,
            has_validator: false,
            caveat: None,
            verdict_caveat: None,
            retryable: false,
            violations: Vec::new(),
            verdict,
            verdict_without_schema_line: None,
            gates: BTreeMap::new(),
            likely_gate: None,
            notes: Vec::new(),
            schema_issues: Vec::new(),
            unchecked_formats: Vec::new(),
            checked_nodes: 0,
            truncated: false,
            looks_like_batch: false,
            language: None,
            tools: Vec::new(),
            tool: None,
            decoded: None,
            parts: Vec::new(),
        }
    }

    /// Replaces the cause with one that came to light after the check, and all that follows from it.
    pub(crate) fn set_cause(&mut self, cause: Cause) {
        (self.cause, self.outcome) = (cause, cause.outcome(self.outcome));
        (self.headline, self.severity) = (cause.headline().into(), cause.severity());
        self.retryable = advice::has_corrections(self, cause.culprit());
    }

    /// The first note of this kind.
    pub fn note(&self, kind: NoteKind) -> Option<&Note> {
        self.notes.iter().find(|note| note.kind == kind)
    }

    /// The report of each part, or this one if it has none.
    pub fn each_part(&self) -> impl Iterator<Item = &Report> {
        let whole = if self.parts.is_empty() { Some(self) } else { None };
        self.parts.iter().map(|part| &part.report).chain(whole)
    }
}

/// One of several calls, choices or values.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Part {
    /// Such as `Call 2: timer`.
    pub label: String,
    /// The report on this part alone.
    pub report: Report,
}
