//! How an answer came out.

use serde::{Deserialize, Serialize};

/// The one answer to "did it pass?". Later ones are worse, so the worst of several is their `max`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The answer arrived whole and fits the schema, and the validator that decides does not refuse it.
    Passed,
    /// Misfit could not tell, as with a bad schema or a limit.
    #[default]
    Unchecked,
    /// The answer is invalid, refused or not JSON, or did not arrive whole.
    Failed,
}

/// How a note or a cause should be shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Severity {
    /// Nothing is amiss.
    Info,
    /// It may be a slip, or leaves something unchecked.
    Warning,
    /// It is a fault.
    Error,
}

/// What the JSON Schema specification says of the answer. To learn whether it passed, read [`Outcome`].
/// Of several that apply, it is the first here.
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
