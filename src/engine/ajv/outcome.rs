//! The ways in which Ajv's work can end.

use super::Oddities;
use crate::text::json::{Value, ValueId};

/// What comes of giving Ajv a schema and an answer.
pub enum AjvOutcome<'v> {
    Accepted(Oddities),
    Refused(WordedError<'v>),
    Unbuilt(Unbuilt),
    None(NoVerdict),
}

/// Ajv's `errors[0]`.
pub struct WordedError<'v> {
    pub instance_path: String,
    pub keyword: &'static str,
    pub message: String,
    pub value: Value<'v>,
}

/// Why a schema has no program.
#[derive(Clone)]
pub enum Unbuilt {
    /// With Ajv's message.
    Refused(SchemaFault, String),
    None(NoVerdict),
}

/// What a refused schema's author has to change.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum SchemaFault {
    BooleanRoot,
    Dialect,
    Identifier,
    IllegalValue,
    LegacyId,
    Nullable,
    EmptyEnum,
    Async,
    Reference,
    DynamicReference,
    Pattern,
}

impl SchemaFault {
    pub(super) fn saying(self, message: impl Into<String>) -> Unbuilt {
        match quotable(message.into()) {
            Ok(message) => Unbuilt::Refused(self, message),
            Err(reason) => Unbuilt::None(reason),
        }
    }
}

pub(super) const LONE_SURROGATE: NoVerdict =
    NoVerdict::Unmodelled("a lone surrogate in the path or the sentence");

/// A report is UTF-8, so it cannot repeat a sentence of Ajv's in which a lone surrogate was replaced.
pub(super) fn quotable(sentence: String) -> Result<String, NoVerdict> {
    if sentence.is_ascii() || !sentence.contains(char::REPLACEMENT_CHARACTER) {
        Ok(sentence)
    } else {
        Err(LONE_SURROGATE)
    }
}

/// Why it is not known what Ajv answers, or why it answers nothing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum NoVerdict {
    /// The schema has `$async`, so Ajv returns a promise.
    Promise,
    /// A loop of references, while compiling or validating.
    Overflow,
    /// So large that Ajv may or may not run out of stack, depending on the machine.
    NearOverflow,
    /// Ajv throws, because `patternProperties` adds a key to a cell that was never set.
    Throws,
    /// Misfit's budget of steps ran out.
    Steps,
    /// The pattern that is written at this value backtracks for far longer than the deadline.
    Hangs(ValueId),
    /// A pattern's repeats over millions of characters may fill V8's stack.
    PatternOverflow,
    /// A thing whose effect in Ajv is not modelled.
    Unmodelled(&'static str),
}

impl From<NoVerdict> for Unbuilt {
    fn from(reason: NoVerdict) -> Self {
        Unbuilt::None(reason)
    }
}
