//! What the names in a log's record say about its fields.

use std::borrow::Cow;

use crate::read::keys::{has_same_letters, holds_object, is_among};
use crate::schema::{Level, Outline, first_object};
use crate::text::json::{Kind, Member, Value};

/// A name that ends in one of these is the model's answer, as `model_response` is.
#[rustfmt::skip]
const ANSWER_WORDS: &[&str] = &[
    "output", "outputs", "response", "completion", "answer", "result", "prediction", "predicted", "generation",
    "generated", "actual", "reply", "raw", "text", "content", "arguments",
];
/// A name with one of these in it is not: a prompt may hold an example, and an evaluation its reference.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "prompt", "prompts", "input", "inputs", "request", "system", "question", "schema", "example", "examples",
    "expected", "reference", "target", "ideal", "gold", "golden", "truth", "correct", "label", "messages", "contents",
];
/// Wrappers and records have these as often as answers do, so sharing one with the schema proves nothing.
const BOOKKEEPING_NAMES: &[&str] = &["id", "key", "name", "type", "status", "model", "index", "timestamp"];

/// What a field's name says about it. Later ones are likelier to hold the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    NotAnswer,
    Neutral,
    Answer,
}

impl Naming {
    pub fn of(name: &[u8]) -> Naming {
        if words_of(name).any(|word| is_among(word, OTHER_WORDS)) {
            return Naming::NotAnswer;
        }
        let last = words_of(name).filter(|word| !word.eq_ignore_ascii_case(b"json")).last();
        if last.is_some_and(|word| is_among(word, ANSWER_WORDS)) { Naming::Answer } else { Naming::Neutral }
    }

    /// The naming of a member of this field. Everything under a prompt or a reference is `NotAnswer`.
    pub fn of_member(self, name: &[u8]) -> Naming {
        match Naming::of(name) {
            own if own == Naming::Neutral || self == Naming::NotAnswer => self,
            own => own,
        }
    }
}

/// Of a name in snake_case, in camelCase or with spaces.
fn words_of(name: &[u8]) -> impl Iterator<Item = &[u8]> {
    let runs = name.split(|byte| matches!(byte, b'_' | b' ' | b'-' | b'.'));
    runs.flat_map(|run| run.chunk_by(|a, b| !(a.is_ascii_lowercase() && b.is_ascii_uppercase())))
}

/// Whether logs give this name to the model's answer. A sentence that ends in such a word is no name.
pub fn is_answer_name(name: &[u8]) -> bool {
    const MOST_WORDS: usize = 3;
    words_of(name).count() <= MOST_WORDS && Naming::of(name) == Naming::Answer
}

/// Whether the record has a member that is named as an answer. A request's `text` is only its settings.
pub fn has_output(record: Value) -> bool {
    let is_settings = |member: &Member| member.name() == b"text" && member.value.is(Kind::Object);
    record
        .members()
        .any(|member| is_answer_name(member.name()) && !member.value.is(Kind::Null) && !is_settings(&member))
}

/// How many keys of the object, or of an array's first item, the schema names and are more than bookkeeping.
pub fn telling_keys(value: Value, outline: &Outline) -> usize {
    let (level, object) = first_object(value);
    let is_telling = |name: &[u8]| outline.names(level, name) && !is_among(name, BOOKKEEPING_NAMES);
    object.members().filter(|member| is_telling(member.name())).count()
}

/// Whether the keys show that the value is what the schema describes, and no record around it.
pub fn has_telling_key(value: Value, outline: &Outline) -> bool {
    outline.names_all_keys(value) || telling_keys(value, outline) > 0
}

/// The member that a log's record seems to keep the model's output in, judged by names alone. This finds
/// the field where every output is prose, or the schema names no key.
pub fn logged_output<'v>(record: Value<'v>, outline: &Outline) -> Option<Value<'v>> {
    let unnamed = || record.members().filter(|member| !outline.names(Level::Root, member.name()));
    let has_prompt = unnamed().any(|member| Naming::of(member.name()) == Naming::NotAnswer);
    let is_record =
        !has_telling_key(record, outline) && (has_prompt || outline.names_some() && id_of(record).is_some());
    let is_like_output =
        |value: Value| holds_object(value) || is_record && (value.is(Kind::String) || !outline.names_some());
    let output = unnamed().find(|member| is_answer_name(member.name()) && is_like_output(member.value))?;
    Some(output.value)
}

/// A record's own `custom_id`, `id` or `key`.
pub fn id_of(record: Value<'_>) -> Option<Cow<'_, str>> {
    let named = |name: &str| record.members().find(|member| has_same_letters(member.name(), name.as_bytes()));
    ["custom_id", "record_id", "id", "key"].into_iter().filter_map(named).find_map(|member| {
        match member.value.kind() {
            Kind::String if !member.value.is_open() => Some(member.value.to_text()),
            Kind::Number => Some(member.value.source().into()),
            _ => None,
        }
    })
}
