//! What a report says of the schema itself.

use serde::{Deserialize, Serialize};

use super::DocumentSpan;
use crate::text::json::Span;

/// A fault of the schema, a liberty taken with it, or a likely slip.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct SchemaIssue {
    /// For programs.
    pub code: IssueCode,
    /// As in [`Violation::schema_path`](crate::Violation::schema_path).
    pub schema_path: String,
    /// For people.
    pub message: String,
    /// In the pasted schema.
    pub span: Span,
    /// The schema cannot be used.
    pub fatal: bool,
    /// The key under which [`Options::documents`](crate::Options::documents) would satisfy this `$ref` or import.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_document: Option<String>,
    /// Where the issue is, if that is in one of [`Options::documents`](crate::Options::documents).
    #[serde(skip_serializing_if = "Option::is_none")]
    pub in_document: Option<DocumentSpan>,
}

/// A `format` that was not checked.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UncheckedFormat {
    /// Its name.
    pub format: String,
    /// As in [`Violation::schema_path`](crate::Violation::schema_path).
    pub schema_path: String,
}

/// What an issue is about.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum IssueCode {
    /// The text is neither JSON nor YAML.
    Syntax,
    /// A keyword has a value that its draft does not allow.
    IllegalValue,
    /// A pattern is not a regular expression.
    BrokenPattern,
    /// A reference needs a document that was not supplied.
    MissingDocument,
    /// A supplied document is neither JSON nor YAML.
    UnreadableDocument,
    /// A reference points at nothing.
    BrokenReference,
    /// The meta-schema requires a vocabulary that Misfit lacks.
    UnknownVocabulary,
    /// References loop without moving into the data.
    ReferenceLoop,
    /// A limit was reached.
    Limit,
    /// OpenAPI's `nullable` was read as adding null to `type`.
    Nullable,
    /// `dependencies` was applied, though the draft no longer has it.
    Dependencies,
    /// The `$schema` is unknown, so the schema was read as 2020-12.
    UnknownDialect,
    /// An identifier is used more than once.
    RepeatedId,
    /// The schema declares no draft, and is legal only in an older one.
    OlderDraft,
    /// JavaScript's `u` flag refuses a pattern, so it was read as other engines read it.
    LoosePattern,
    /// A key looks like a misspelt keyword.
    MisspeltKeyword,
    /// A key is a keyword in no draft.
    UnknownKeyword,
    /// A keyword has no effect where it stands.
    IgnoredKeyword,
    /// A place in source code could not be read, or cannot be run.
    Unread,
    /// Only from the tool: a key that the schema's draft does not define.
    UnsupportedKeyword,
    /// Only from the tool: the call's own arguments are wrong.
    BadCall,
    /// Only from the tool: the schema or the data is not JSON.
    NotJson,
    /// Only from the tool: a host killed the call.
    Stopped,
}
