//! What does not fit, in words.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::Name;
use crate::gates::GateName;
use crate::text::json::Span;

/// One thing that does not fit.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Violation {
    /// An RFC 6901 pointer. `required` points at the object; an unwanted member at that member.
    pub instance_path: String,
    /// Where the value is, as a JSONPath such as `$.items[0].qty`.
    pub path: String,
    /// `#` and a pointer to the keyword, after the address if it is in another document.
    pub schema_path: String,
    /// The keyword, or `false` for that schema.
    pub keyword: Name,
    /// One sentence: what was wanted, and what was found.
    pub message: String,
    /// The value, in the pasted answer.
    ///
    /// ```
    /// let answer = r#"{"café": "crème"}"#;
    /// let report = misfit::check(r#"{"additionalProperties": false}"#, answer, &Default::default());
    /// assert_eq!(&answer[report.violations[0].span.bytes()], r#""crème""#);
    /// ```
    pub span: Span,
    /// The keyword and its value, in the pasted schema.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema_span: Option<Span>,
    /// The keyword and its value, if the rule is in one of [`Options::documents`](crate::Options::documents).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_document: Option<DocumentSpan>,
    /// The value, in [`Report::decoded`](crate::Report::decoded).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub decoded_span: Option<Span>,
    /// The slip that this looks like.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub hint: Option<Hint>,
    /// On the first violation of a failed union: the branches that were not listed.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub other_branches: Vec<Branch>,
    /// For each of [`Report::gates`](crate::Report::gates) that would let this through: why.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub let_through: BTreeMap<GateName, String>,
    /// Where the schema came in a request whose provider does not enforce this keyword: a sentence that says so.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub unenforced: Option<String>,
}

/// A union's branch that does not seem to be the one meant.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Branch {
    /// Such as `oneOf 2: Dog`.
    pub label: String,
    /// Its first few.
    pub violations: Vec<Violation>,
}

/// A slip that models often make.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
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
    /// A string holds a piece of a call's markup, such as `</parameter>`.
    LeakedMarkup,
}

/// A place in a document that the caller supplied.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct DocumentSpan {
    /// Its key in [`Options::documents`](crate::Options::documents).
    pub document: String,
    /// In that document's text.
    pub span: Span,
}
