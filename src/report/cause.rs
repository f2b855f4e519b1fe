//! The one thing to know first about an answer.

use serde::{Deserialize, Serialize};

/// What most needs attention. Of several that apply, it is the first here.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Cause {
    /// A text is past a limit.
    TooLarge,
    /// A host killed the check. The core never gives this.
    Stopped,
    /// The schema and the answer seem to be in each other's place.
    Swapped,
    /// The schema cannot be used.
    BadSchema,
    /// The text is a validator's error message.
    NotAnAnswer,
    /// The provider or the tool reports an error.
    Failed,
    /// The model declined, or was filtered.
    Refusal,
    /// A console or the model left part of the answer out.
    Elided,
    /// The answer ends early, or is not known to have ended well.
    CutOff,
    /// The field that `at` names is missing or null.
    MissingField,
    /// A tool call was written into the reply.
    CallAsText,
    /// The wrapper has nothing to check.
    NoAnswer,
    /// The call names no tool that is defined.
    UnknownTool,
    /// Nothing says which of several schemas applies.
    ChooseTool,
    /// The answer seems to be in a field, which a note offers.
    AnswerInside,
    /// The model's text is not JSON as sent.
    NotJson,
    /// The value does not fit the schema.
    Violation,
    /// The schema asks for nothing.
    NoKeywords,
    /// The check ended before it had seen everything.
    Incomplete,
    /// The answer is valid, but the schema names none of its keys.
    NothingChecked,
    /// The answer is valid, but the verdict is not `accepted`.
    GateOnly,
    /// The answer is valid and accepted.
    Match,
}

/// What an exit code or a pass rate should make of an answer.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Outcome {
    /// The answer is valid, and the verdict does not refuse it.
    Passed,
    /// Misfit could not tell, as with a bad schema or a limit.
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

impl Cause {
    /// The cause in a few words.
    pub fn headline(self) -> &'static str {
        self.presentation().0
    }

    /// How the headline should be shown.
    pub fn severity(self) -> Severity {
        self.presentation().1
    }

    fn presentation(self) -> (&'static str, Severity) {
        use Severity::{Error, Info, Warning};
        match self {
            Cause::TooLarge => ("Too large to check", Warning),
            Cause::Stopped => ("Check stopped", Warning),
            Cause::Swapped => ("The two texts seem to be swapped", Warning),
            Cause::BadSchema => ("The schema cannot be used", Error),
            Cause::NotAnAnswer => ("An error message, not an answer", Warning),
            Cause::Failed => ("Request failed", Error),
            Cause::Refusal => ("Refused by the model", Error),
            Cause::Elided => ("Part of the answer was left out", Warning),
            Cause::CutOff => ("Cut off", Error),
            Cause::MissingField => ("The field is missing", Error),
            Cause::CallAsText => ("A tool call written as text", Error),
            Cause::NoAnswer => ("No answer to check", Error),
            Cause::UnknownTool => ("Undecided: the tool is not defined", Warning),
            Cause::ChooseTool => ("Undecided: choose a schema", Warning),
            Cause::AnswerInside => ("The answer seems to be in a field", Warning),
            Cause::NotJson => ("Not JSON as sent", Error),
            Cause::Violation => ("Does not match", Error),
            Cause::NoKeywords => ("Undecided: the schema asks for nothing", Warning),
            Cause::Incomplete => ("Undecided: not everything was checked", Warning),
            Cause::NothingChecked => ("Nothing was checked", Warning),
            Cause::GateOnly | Cause::Match => ("Matches the schema", Info),
        }
    }
}
