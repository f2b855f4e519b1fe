//! In a wrapper that no protocol knows, finds the field that the schema seems to describe.
//!
//! This is a guess, so it is only ever offered. It may keep an answer from passing, and never passes one.

use std::borrow::Cow;

use super::keys::{has_same_letters, holds_object};
use super::prose::{Find, find_values_guessing};
use super::protocol::recognise;
use crate::json::{Kind, Member, Paths, Range, Value};
use crate::schema::{Level, Outline};

/// Logs nest their answers a few levels deep, and near their start.
const DEEPEST: usize = 8;
const MOST_VISITS: usize = 2_000;
const MOST_OFFERS: usize = 3;
/// Of a long string, only so much is searched for JSON.
const SEARCHED_BYTES: usize = 64 * 1024;

/// Names that logs give to the model's answer, and to what is not: a prompt may hold an example, and an
/// evaluation its reference.
#[rustfmt::skip]
const ANSWER_NAMES: &[&str] = &[
    "output", "outputs", "response", "completion", "answer", "result", "prediction", "generation", "actual", "reply",
    "model_output", "raw", "text", "content", "arguments",
];
#[rustfmt::skip]
const OTHER_NAMES: &[&str] = &[
    "prompt", "prompts", "input", "inputs", "request", "system", "question", "schema", "example", "examples",
    "expected", "expected_output", "reference", "target", "ideal", "gold", "ground_truth", "label", "messages", "contents",
];
/// Wrappers and records have these as often as answers do, so sharing one with the schema proves nothing.
const BOOKKEEPING_NAMES: &[&str] = &["id", "key", "name", "type", "status", "model", "index", "timestamp"];

#[derive(Clone)]
pub struct Offer {
    /// As JSONPath.
    pub path: String,
    pub range: Range,
    /// It is JSON text or a provider's response, which data seldom holds by chance.
    pub is_encoded: bool,
}

/// What a field's name says about it. Later ones are likelier to hold the answer.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Naming {
    NotAnswer,
    Neutral,
    Answer,
}

impl Naming {
    fn of(name: &[u8]) -> Naming {
        Naming::Neutral.within(name)
    }

    /// Of a member of this field. Below a name that is not the answer's, nothing is.
    fn within(self, name: &[u8]) -> Naming {
        if self == Naming::NotAnswer || is_among(name, OTHER_NAMES) {
            Naming::NotAnswer
        } else if is_answer_name(name) {
            Naming::Answer
        } else {
            self
        }
    }
}

fn is_among(name: &[u8], names: &[&str]) -> bool {
    names.iter().any(|known| has_same_letters(name, known.as_bytes()))
}

/// Whether logs give this name to the model's answer.
pub fn is_answer_name(name: &[u8]) -> bool {
    is_among(name, ANSWER_NAMES)
}

/// Whether the record has a member that is named as an answer. A request's `text` is only its settings.
pub fn has_output(record: Value) -> bool {
    let is_settings = |member: &Member| member.name() == b"text" && member.value.is(Kind::Object);
    record.members().any(|member| is_answer_name(member.name()) && !is_settings(&member))
}

/// Whether the schema names a key of the object, or of its items, that is more than bookkeeping.
pub fn has_telling_key(value: Value, outline: &Outline) -> bool {
    let has_one = |level, object: Value| {
        object
            .members()
            .any(|member| outline.names(level, member.name()) && !is_among(member.name(), BOOKKEEPING_NAMES))
    };
    outline.names_all_keys(value)
        || has_one(Level::Root, value)
        || value.items().any(|item| has_one(Level::Items, item))
}

/// The member that a log's record seems to keep the model's output in, judged by names alone. This finds
/// the field where every output is prose, or the schema names no key.
pub fn logged_output<'v>(record: Value<'v>, outline: &Outline) -> Option<Value<'v>> {
    let unnamed = || record.members().filter(|member| !outline.names(Level::Root, member.name()));
    let has_prompt = unnamed().any(|member| Naming::of(member.name()) == Naming::NotAnswer);
    let is_record =
        has_prompt || id_of(record).is_some() && outline.names_some() && !has_telling_key(record, outline);
    let is_output = |member: &Member| {
        let is_like_output = is_record && (member.value.is(Kind::String) || !outline.names_some())
            || holds_object(member.value);
        is_answer_name(member.name()) && is_like_output
    };
    unnamed().find(is_output).map(|member| member.value)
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

/// How much a value looks like what the schema describes. Later fields break ties.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_of_wanted_kind: bool,
    named_keys: usize,
    has_no_other_key: bool,
}

impl Likeness {
    const OF_RESPONSE: Likeness =
        Likeness { is_of_wanted_kind: true, named_keys: usize::MAX, has_no_other_key: true };

    /// Where the whole can be the answer, only the schema's own keys show that a part is meant instead.
    fn beats(self, whole: Likeness) -> bool {
        self > whole && self.is_of_wanted_kind && (self.named_keys > 0 || !whole.is_of_wanted_kind)
    }

    fn of(value: Value, outline: &Outline) -> Likeness {
        let is_of_wanted_kind = outline.kinds.has_some(value.kind()) && value.is_container();
        Likeness {
            is_of_wanted_kind,
            named_keys: if is_of_wanted_kind { outline.named_keys(value) } else { 0 },
            has_no_other_key: outline.names_all_keys(value),
        }
    }
}

/// The fields that look more like the answer than the whole value does, the likeliest first.
pub fn offers_in(root: Value, outline: &Outline) -> Vec<Offer> {
    if outline.names_all_keys(root) || root.is(Kind::Array) && !outline.kinds.has(Kind::Array) {
        return Vec::new();
    }
    let mut whole = Likeness::of(root, outline);
    if is_part_of_response(root) && !has_telling_key(root, outline) {
        whole.named_keys = 0;
    }
    let mut search = FieldSearch { outline, whole, visits: 0, found: Vec::new() };
    let (level, record) = root.items().next().map_or((Level::Root, root), |first| (Level::Items, first));
    if root.is(Kind::String) {
        search.visit(root, 0, Naming::Neutral, false);
    }
    for member in record.members().take(MOST_VISITS) {
        let is_described = outline.names(level, member.name());
        search.visit(member.value, 1, Naming::of(member.name()), is_described);
    }
    if root.is(Kind::Array) {
        // An array is a log only if its records have the answer as text.
        search.found.retain(|found| found.is_encoded && found.naming == Naming::Answer);
    }
    search.found.sort_by_key(|found| std::cmp::Reverse((found.naming, found.is_encoded, found.likeness)));
    let mut paths = Paths::default();
    let offer = |found: &LikelyField| Offer {
        path: paths.find(root, found.value).json_path(),
        range: found.value.range(),
        is_encoded: found.is_encoded,
    };
    search.found.iter().take(MOST_OFFERS).map(offer).collect()
}

struct LikelyField<'v> {
    value: Value<'v>,
    naming: Naming,
    is_encoded: bool,
    likeness: Likeness,
}

struct FieldSearch<'o, 'v> {
    outline: &'o Outline<'o>,
    whole: Likeness,
    visits: usize,
    found: Vec<LikelyField<'v>>,
}

impl<'v> FieldSearch<'_, 'v> {
    /// `is_described` says that the value lies in a member that the schema names. An object there is the
    /// answer's own part, as a child is in a tree.
    fn visit(&mut self, value: Value<'v>, depth: usize, naming: Naming, is_described: bool) {
        self.visits += 1;
        if self.visits > MOST_VISITS {
            return;
        }
        let mut add =
            |likeness, is_encoded| self.found.push(LikelyField { value, naming, is_encoded, likeness });
        if let Some(text) = value.as_str() {
            let is_wanted_as_text = depth == 0 && self.outline.kinds.has(Kind::String);
            let Some(likeness) =
                likeness_of_text(&text[..text.floor_char_boundary(SEARCHED_BYTES)], self.outline)
            else {
                return;
            };
            let is_named_as_answer = naming == Naming::Answer && !is_described && likeness.named_keys > 0;
            if !is_wanted_as_text && (is_named_as_answer || likeness.beats(self.whole)) {
                add(likeness, true);
            }
            return;
        }
        if is_response(value) && self.outline.names_some() {
            return add(Likeness::OF_RESPONSE, true);
        }
        let likeness = Likeness::of(value, self.outline);
        let has_more_keys = likeness.named_keys > self.whole.named_keys || !self.whole.is_of_wanted_kind;
        let is_call = || is_part_of_response(value) && !has_telling_key(value, self.outline);
        if likeness.beats(self.whole) && has_more_keys && !is_call() {
            if !is_described {
                add(likeness, false);
            }
        } else if depth < DEEPEST {
            let items = value.items().map(|item| (item, naming));
            let members = value.members().map(|member| (member.value, naming.within(member.name())));
            for (inner, naming) in items.chain(members).take(MOST_VISITS) {
                self.visit(inner, depth + 1, naming, is_described);
            }
        }
    }
}

fn is_part_of_response(value: Value) -> bool {
    recognise(value).is_some_and(|recognised| recognised.is_weak())
}

fn is_response(value: Value) -> bool {
    recognise(value).is_some_and(|recognised| recognised.is_response())
}

/// Of the first JSON in the text that has any likeness. In prose, a bracket alone proves nothing.
fn likeness_of_text(text: &str, outline: &Outline) -> Option<Likeness> {
    let starts_as_json = text.trim_start().starts_with(['{', '[', '`']);
    find_values_guessing(text).find_map(|find| {
        let (Find::Value(reading) | Find::Broken(reading)) = find else { return None };
        let value = reading.partial()?;
        let likeness = if is_response(value) { Likeness::OF_RESPONSE } else { Likeness::of(value, outline) };
        (likeness.named_keys > 0 || likeness.is_of_wanted_kind && starts_as_json).then_some(likeness)
    })
}
