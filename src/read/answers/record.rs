//! What the names in a log's record say about its fields.

use std::borrow::Cow;

use crate::read::keys::{has_same_letters, is_among};
use crate::text::json::{Kind, Member, Value};

/// A name that ends in one of these is the model's answer, as `model_response` is.
#[rustfmt::skip]
const ANSWER_WORDS: &[&str] = &[
    "output", "outputs", "response", "completion", "answer", "result", "prediction", "predicted", "generation",
    "generated", "actual", "reply", "raw", "text", "content", "arguments", "parsed", "extracted",
];
/// A name with one of these in it is not: a prompt may hold an example, and an evaluation its reference.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "prompt", "prompts", "input", "inputs", "request", "system", "question", "schema", "example", "examples",
    "expected", "reference", "target", "ideal", "gold", "golden", "truth", "correct", "label", "contents", "properties",
];

/// What a field's name says about it. Later ones are likelier to hold the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    NotAnswer,
    Neutral,
    Answer,
}

impl Naming {
    pub fn of(name: &[u8]) -> Naming {
        let (mut is_output, mut is_messages, mut last) = (false, false, &name[..0]);
        for word in words_of(name) {
            if word.eq_ignore_ascii_case(b"messages") {
                is_messages = true;
            } else if is_among(word, OTHER_WORDS) {
                return Naming::NotAnswer;
            }
            is_output |= word.eq_ignore_ascii_case(b"output");
            if !word.eq_ignore_ascii_case(b"json") {
                last = word;
            }
        }
        // `output.messages` holds the answer, where `messages` alone is the prompt.
        if is_messages && !is_output {
            Naming::NotAnswer
        } else if is_among(last, ANSWER_WORDS) {
            Naming::Answer
        } else {
            Naming::Neutral
        }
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
