//! What the names in a log's record say about its fields.

use std::borrow::Cow;

use crate::read::keys::{any_field, has_same_letters, is_among};
use crate::text::json::{Kind, Member, Value};

/// A name that ends in one of these is the model's answer, as `model_response` is.
#[rustfmt::skip]
const ANSWER_WORDS: &[&str] = &[
    "answer", "result", "generation", "actual", "reply", "raw", "text", "content", "arguments", "parsed", "extracted",
];
/// So is one that ends in one of these. A log has them, and a model seldom adds them to an answer.
const OUTPUT_WORDS: &[&str] = &["output", "outputs", "response", "completion", "generated"];
/// An evaluation keeps the model's label under such a name, beside the true one.
const PREDICTION_WORDS: &[&str] = &["prediction", "predictions", "predicted", "predict", "pred", "preds"];
/// A name with one of these in it is not: a prompt may hold an example, and an evaluation its reference.
#[rustfmt::skip]
const OTHER_WORDS: &[&str] = &[
    "prompt", "prompts", "input", "inputs", "request", "system", "question", "schema", "example", "examples",
    "expected", "reference", "target", "ideal", "gold", "golden", "truth", "correct", "label", "contents", "properties",
    "assert", "thinking",
];

/// What a field's name says about it. Later ones are likelier to hold the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Naming {
    NotAnswer,
    Neutral,
    /// Such as `text` or `answer`, which data and data sets have too.
    Answer,
    /// Such as `prediction` or `output_text`.
    Output,
}

impl Naming {
    pub fn of(name: &[u8]) -> Naming {
        let (mut has_output_word, mut is_messages, mut last) = (false, false, &name[..0]);
        if is_prediction(name) {
            return Naming::Output;
        }
        for word in words_of(name) {
            if word.eq_ignore_ascii_case(b"messages") {
                is_messages = true;
            } else if is_among(word, OTHER_WORDS) {
                return Naming::NotAnswer;
            }
            has_output_word |= is_among(word, OUTPUT_WORDS);
            if !word.eq_ignore_ascii_case(b"json") {
                last = word;
            }
        }
        match (has_output_word, is_among(last, ANSWER_WORDS)) {
            // `output.messages` holds the answer, where `messages` alone is the prompt.
            (false, _) if is_messages => Naming::NotAnswer,
            (false, true) => Naming::Answer,
            (true, ends_as_answer) if ends_as_answer || is_among(last, OUTPUT_WORDS) => Naming::Output,
            _ => Naming::Neutral,
        }
    }

    pub fn is_answer(self) -> bool {
        self >= Naming::Answer
    }

    /// The naming of a member of this field. Everything under a prompt or a reference is `NotAnswer`.
    pub fn of_member(self, name: &[u8]) -> Naming {
        match Naming::of(name) {
            _ if self == Naming::NotAnswer => self,
            Naming::NotAnswer => Naming::NotAnswer,
            own => own.max(self),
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
    words_of(name).count() <= MOST_WORDS && Naming::of(name).is_answer()
}

/// Whether the name alone shows that a model's output is logged here. Of numbers, only a `prediction` is one.
pub fn is_output(Member { key, value }: Member) -> bool {
    let name = key.string().unwrap_or_default();
    // The first tests spare most keys the slower one of `Naming`.
    is_prediction(name)
        || !matches!(value.kind(), Kind::Number | Kind::Boolean)
            && words_of(name).any(|word| is_among(word, OUTPUT_WORDS))
            && Naming::of(name) == Naming::Output
            && (!name.contains(&b' ') || is_answer_name(name))
}

/// Such as `prediction`, `y_pred` or `predicted_label`, but not `prediction_id` or `expected_prediction`.
fn is_prediction(name: &[u8]) -> bool {
    if !name.windows(4).any(|letters| letters.eq_ignore_ascii_case(b"pred")) {
        return false;
    }
    let is_in = |word, lists: &[&[&str]]| lists.iter().any(|list| is_among(word, list));
    let mut words = words_of(name).skip_while(|word| !is_in(word, &[PREDICTION_WORDS, OTHER_WORDS]));
    words.next().is_some_and(|word| is_among(word, PREDICTION_WORDS))
        && words.all(|word| is_in(word, &[ANSWER_WORDS, OUTPUT_WORDS, &["label", "class", "json"]]))
}

/// Whether this is a message that a user or the program wrote to the model.
pub fn is_from_person(message: Value) -> bool {
    let speaker = any_field(message, &["role", "from"]).and_then(Value::string);
    speaker.is_some_and(|speaker| is_among(speaker, &["user", "human", "system", "developer"]))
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
