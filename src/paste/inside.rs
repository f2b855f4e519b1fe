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
    "model_output", "raw", "text", "content",
];
#[rustfmt::skip]
const OTHER_NAMES: &[&str] = &[
    "prompt", "prompts", "input", "inputs", "request", "system", "question", "schema", "example", "examples",
    "expected", "expected_output", "reference", "target", "ideal", "gold", "ground_truth", "label",
];

#[derive(Clone)]
pub struct Offer {
    /// As JSONPath.
    pub path: String,
    pub range: Range,
    /// It is JSON text or a provider's response, which data seldom holds by chance.
    pub is_encoded: bool,
}

/// The member that a log's record seems to keep the model's output in, judged by names alone. This finds
/// the field where every output is prose, or the schema names no key.
pub fn logged_output<'v>(record: Value<'v>, outline: &Outline) -> Option<Value<'v>> {
    let unnamed = || record.members().filter(|member| !outline.names(Level::Root, member.name()));
    let has_prompt = unnamed().any(|member| rank_of_name(member.name(), 0) < 0);
    let is_output = |member: &Member| {
        let is_like_output = has_prompt && (member.value.is(Kind::String) || !outline.names_some())
            || holds_object(member.value);
        rank_of_name(member.name(), 0) > 0 && is_like_output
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
    if root.is(Kind::Array) || outline.names_all_keys(root) {
        return Vec::new();
    }
    let mut search =
        FieldSearch { outline, whole: Likeness::of(root, outline), visits: 0, found: Vec::new() };
    search.visit(root, 0, 0);
    // What the schema itself describes is the answer's own part, as a child is in a tree.
    let is_described = |found: &LikelyField| {
        let inner = root.document().value(found.index);
        root.members().any(|member| member.value.contains(inner) && outline.names(Level::Root, member.name()))
    };
    search.found.retain(|found| found.is_encoded || !is_described(found));
    search.found.sort_by_key(|found| std::cmp::Reverse((found.name_rank, found.is_encoded, found.likeness)));
    let mut paths = Paths::default();
    let offer = |found: &LikelyField| Offer {
        path: paths.find(root, root.document().value(found.index)).json_path(),
        range: root.document().value(found.index).range(),
        is_encoded: found.is_encoded,
    };
    search.found.iter().take(MOST_OFFERS).map(offer).collect()
}

struct LikelyField {
    index: u32,
    name_rank: i8,
    is_encoded: bool,
    likeness: Likeness,
}

struct FieldSearch<'o> {
    outline: &'o Outline<'o>,
    whole: Likeness,
    visits: usize,
    found: Vec<LikelyField>,
}

impl FieldSearch<'_> {
    fn visit(&mut self, value: Value, depth: usize, name_rank: i8) {
        self.visits += 1;
        if let Some((likeness, is_encoded)) = self.judge(value, depth) {
            self.found.push(LikelyField { index: value.index(), name_rank, is_encoded, likeness });
        } else if depth < DEEPEST {
            let items = value.items().map(|item| (item, name_rank));
            let members =
                value.members().map(|member| (member.value, rank_of_name(member.name(), name_rank)));
            for (inner, rank) in items.chain(members) {
                if self.visits > MOST_VISITS {
                    return;
                }
                self.visit(inner, depth + 1, rank);
            }
        }
    }

    /// How like the answer the value is, and whether it is encoded, if it beats the whole.
    fn judge(&self, value: Value, depth: usize) -> Option<(Likeness, bool)> {
        // Where the whole can be the answer, only the schema's own keys show that a part is meant instead.
        let beats_whole = |likeness: Likeness| {
            likeness > self.whole
                && likeness.is_of_wanted_kind
                && (likeness.named_keys > 0 || !self.whole.is_of_wanted_kind)
        };
        if let Some(text) = value.as_str() {
            if depth == 0 && self.outline.kinds.has(Kind::String) {
                return None;
            }
            let likeness = likeness_of_text(&text[..text.floor_char_boundary(SEARCHED_BYTES)], self.outline)?;
            return beats_whole(likeness).then_some((likeness, true));
        }
        if depth == 0 || !value.is_container() {
            return None;
        }
        if is_response(value) && self.outline.names_some() {
            return Some((Likeness::OF_RESPONSE, true));
        }
        let likeness = Likeness::of(value, self.outline);
        let has_more_keys = likeness.named_keys > self.whole.named_keys || !self.whole.is_of_wanted_kind;
        (beats_whole(likeness) && has_more_keys).then_some((likeness, false))
    }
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

/// Below a name that is not the answer's, nothing is.
fn rank_of_name(name: &[u8], outer: i8) -> i8 {
    let is_among = |names: &[&str]| names.iter().any(|known| has_same_letters(name, known.as_bytes()));
    if outer < 0 || is_among(OTHER_NAMES) {
        -1
    } else if is_among(ANSWER_NAMES) {
        1
    } else {
        outer
    }
}
