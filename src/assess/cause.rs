//! Why an answer came out as it did, and the one table of what follows from each cause. Reports, batches,
//! repair, the retry prompt and every host read this table, and none judges again.

use serde::{Deserialize, Serialize};

use super::{Outcome, Severity};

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
    /// A value of a restored answer could not be mapped back, as when a key repeats among pairs.
    NotRestored,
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
    /// The answer reaches a place in the schema's source code that could not be read, or cannot be run.
    Unread,
    /// The schema asks for nothing.
    NoKeywords,
    /// The check ended before it had seen everything.
    Incomplete,
    /// The answer is valid, but the schema names none of its keys.
    NothingChecked,
    /// A repaired text fits, but the repair dropped words that may change what the model meant.
    DroppedWords,
    /// The answer is valid, but Ajv refuses it or has no verdict.
    GateOnly,
    /// The answer is valid and accepted.
    Match,
}

/// What a cause leaves of an answer's chance to pass.
#[derive(Clone, Copy, PartialEq)]
enum Standing {
    /// No whole answer arrived where the caller's code looks for one.
    Fails,
    /// Nothing is known about the answer.
    Unchecked,
    /// It cannot pass. It fails if what could be checked is wrong.
    InDoubt,
    /// The whole answer was checked, so it passes if the validator takes it.
    Decided,
}

/// What must change for the cause to go away.
#[derive(Clone, Copy, PartialEq)]
pub enum Culprit {
    /// The schema or the options. In a batch, every record would meet the same fault.
    Setup,
    /// The pasted text, which is not the model's answer as it was sent.
    Paste,
    /// The model's answer, so the model can be asked again.
    Answer,
}

struct Row(&'static str, Severity, Standing, Culprit);

impl Cause {
    #[rustfmt::skip]
    fn row(self) -> Row {
        use Culprit::{Answer, Paste, Setup};
        use Severity::{Error, Info, Warning};
        use Standing::{Decided, Fails, InDoubt, Unchecked};
        match self {
            Cause::TooLarge =>       Row("Too large to check",                    Warning, Unchecked, Answer),
            Cause::Stopped =>        Row("Check stopped",                         Warning, Unchecked, Answer),
            Cause::Swapped =>        Row("The two texts seem to be swapped",      Warning, Unchecked, Paste),
            Cause::BadSchema =>      Row("The schema cannot be used",             Error,   Unchecked, Setup),
            Cause::NotAnAnswer =>    Row("An error message, not an answer",       Warning, Unchecked, Paste),
            Cause::Failed =>         Row("Request failed",                        Error,   Fails,     Paste),
            Cause::Refusal =>        Row("Refused by the model",                  Error,   Fails,     Answer),
            Cause::Elided =>         Row("Part of the answer was left out",       Warning, InDoubt,   Paste),
            Cause::CutOff =>         Row("Cut off",                               Error,   Fails,     Answer),
            Cause::MissingField =>   Row("The field is missing",                  Error,   Fails,     Setup),
            Cause::CallAsText =>     Row("A tool call written as text",           Error,   Fails,     Answer),
            Cause::NoAnswer =>       Row("No answer to check",                    Error,   Fails,     Answer),
            Cause::NotRestored =>    Row("Could not be restored",                 Error,   Fails,     Answer),
            Cause::UnknownTool =>    Row("Undecided: the tool is not defined",    Warning, InDoubt,   Answer),
            Cause::ChooseTool =>     Row("Undecided: choose a schema",            Warning, InDoubt,   Setup),
            Cause::AnswerInside =>   Row("The answer seems to be in a field",     Warning, InDoubt,   Paste),
            Cause::NotJson =>        Row("Not JSON as sent",                      Error,   Decided,   Answer),
            Cause::Violation =>      Row("Does not match",                        Error,   Decided,   Answer),
            Cause::Unread =>         Row("Fits, but some code was not read",      Warning, InDoubt,   Setup),
            Cause::NoKeywords =>     Row("Undecided: the schema asks for nothing", Warning, InDoubt,  Setup),
            Cause::Incomplete =>     Row("Undecided: not everything was checked", Warning, InDoubt,   Answer),
            Cause::NothingChecked => Row("Nothing was checked",                   Warning, InDoubt,   Answer),
            Cause::DroppedWords =>   Row("Fits, but words were dropped",          Warning, InDoubt,   Answer),
            Cause::GateOnly =>       Row("Matches the schema",                    Info,    Decided,   Answer),
            Cause::Match =>          Row("Matches the schema",                    Info,    Decided,   Answer),
        }
    }

    /// The cause in a few words.
    pub fn headline(self) -> &'static str {
        self.row().0
    }

    /// How the headline should be shown.
    pub fn severity(self) -> Severity {
        self.row().1
    }

    /// The outcome of an answer with this cause, given what the validator that decides makes of its text.
    pub(crate) fn outcome(self, by_validator: Outcome) -> Outcome {
        match self.row().2 {
            Standing::Fails => Outcome::Failed,
            Standing::Unchecked => Outcome::Unchecked,
            Standing::InDoubt => by_validator.max(Outcome::Unchecked),
            Standing::Decided => by_validator,
        }
    }

    /// Whether the whole answer was checked, so that the validator alone decides.
    pub(crate) fn leaves_it_to_validator(self) -> bool {
        self.row().2 == Standing::Decided
    }

    /// Whether a whole answer arrived and has a schema, so that a repair need not guess at either.
    pub(crate) fn may_repair(self) -> bool {
        self == Cause::CallAsText || self >= Cause::AnswerInside
    }

    pub(crate) fn culprit(self) -> Culprit {
        self.row().3
    }
}
