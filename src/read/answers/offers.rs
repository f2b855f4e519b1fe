//! In a wrapper that no protocol knows, finds the field that the schema seems to describe.
//!
//! This is a guess, so it is only ever offered. It may keep an answer from passing, and never passes one.

use std::cmp::Reverse;

use super::protocol::recognise;
use super::record::{Naming, has_telling_key, logged_output, telling_keys};
use crate::read::prose::{Find, find_values_guessing, opens_json_or_fence};
use crate::schema::{Outline, first_object};
use crate::text::json::{Kind, Paths, Range, Value};

/// Logs nest their answers a few levels deep, and near their start.
const DEEPEST: usize = 8;
const MOST_VISITS: usize = 2_000;
const MOST_OFFERS: usize = 3;
/// Of a long string, only so much is searched for JSON.
const SEARCHED_BYTES: usize = 64 * 1024;

#[derive(Clone)]
pub struct FieldOffer {
    /// As JSONPath.
    pub path: String,
    pub range: Range,
    /// It is JSON text or a provider's response, which data seldom holds by chance.
    pub is_encoded: bool,
}

/// How much a value looks like what the schema describes. Later fields break ties.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
struct Likeness {
    is_of_wanted_kind: bool,
    telling_keys: usize,
    named_keys: usize,
    has_no_other_key: bool,
}

impl Likeness {
    const OF_RESPONSE: Likeness = Likeness {
        is_of_wanted_kind: true,
        telling_keys: usize::MAX,
        named_keys: usize::MAX,
        has_no_other_key: true,
    };

    fn of(value: Value, outline: &Outline) -> Likeness {
        if !value.is_container() || !outline.kinds.has_some(value.kind()) {
            return Likeness::default();
        }
        Likeness {
            is_of_wanted_kind: true,
            telling_keys: telling_keys(value, outline),
            named_keys: outline.named_keys(value),
            has_no_other_key: outline.names_all_keys(value),
        }
    }

    /// Where the whole can be the answer, only the schema's own keys show that a part is meant instead.
    fn beats(self, whole: Likeness) -> bool {
        self > whole && (self.named_keys > 0 || !whole.is_of_wanted_kind)
    }

    /// The same, and by more than a tie's breaker.
    fn clearly_beats(self, whole: Likeness) -> bool {
        Likeness { has_no_other_key: false, ..self }.beats(whole)
    }
}

/// The fields that look more like the answer than the whole value does, the likeliest first.
pub fn offers_in(root: Value, outline: &Outline) -> Vec<FieldOffer> {
    if outline.names_all_keys(root) || root.is(Kind::Array) && !outline.kinds.has(Kind::Array) {
        return Vec::new();
    }
    let mut search =
        FieldSearch { outline, whole: Likeness::of(root, outline), visits: 0, found: Vec::new() };
    if root.is(Kind::String) && !outline.kinds.has(Kind::String) {
        search.visit(root, 0, Naming::Neutral, false);
    }
    let (level, record) = first_object(root);
    for member in record.members().take(MOST_VISITS) {
        search.visit(member.value, 1, Naming::of(member.name()), outline.names(level, member.name()));
    }
    let mut found = search.found;
    if root.is(Kind::Array) {
        // An array is a log only if its records have the answer as text.
        found.retain(|field| field.is_encoded && field.naming == Naming::Answer);
    } else if found.iter().all(|field| field.naming == Naming::NotAnswer)
        && outline.names_some()
        && !has_telling_key(root, outline)
        && let Some(value) = logged_output(root, outline)
    {
        // An output with no JSON in it is still likelier than the reference beside it.
        found.push(LikelyField {
            value,
            naming: Naming::Answer,
            is_encoded: false,
            likeness: Likeness::default(),
        });
    }
    found.sort_by_key(|field| Reverse((field.naming, field.is_encoded, field.likeness)));
    let mut paths = Paths::default();
    let offer = |field: &LikelyField| FieldOffer {
        path: paths.find(root, field.value).json_path(),
        range: field.value.range(),
        is_encoded: field.is_encoded,
    };
    found.iter().take(MOST_OFFERS).map(offer).collect()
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
        let mut add =
            |likeness, is_encoded| self.found.push(LikelyField { value, naming, is_encoded, likeness });
        if let Some(text) = value.as_str() {
            let likeness = likeness_of_text(&text[..text.floor_char_boundary(SEARCHED_BYTES)], self.outline);
            if likeness.clearly_beats(self.whole) || likeness.beats(self.whole) && opens_json_or_fence(text) {
                add(likeness, true);
            }
            return;
        }
        if is_response(value) && self.outline.names_some() {
            return add(Likeness::OF_RESPONSE, true);
        }
        let likeness = Likeness::of(value, self.outline);
        let is_call = || recognise(value).is_some() && !has_telling_key(value, self.outline);
        if likeness.clearly_beats(self.whole) && !is_call() {
            if !is_described {
                add(likeness, false);
            }
            return;
        }
        let items = value.items().map(|item| (item, naming));
        let members = value.members().map(|member| (member.value, naming.of_member(member.name())));
        for (inner, naming) in items.chain(members) {
            if depth == DEEPEST || self.visits > MOST_VISITS {
                return;
            }
            self.visit(inner, depth + 1, naming, is_described);
        }
    }
}

fn is_response(value: Value) -> bool {
    recognise(value).is_some_and(|recognised| recognised.is_response())
}

/// Of the first JSON in the text that has any likeness. In prose, a bracket alone proves nothing.
fn likeness_of_text(text: &str, outline: &Outline) -> Likeness {
    let first = find_values_guessing(text).find_map(|find| {
        let (Find::Value(reading) | Find::Broken(reading)) = find else { return None };
        let value = reading.partial()?;
        let likeness = if is_response(value) { Likeness::OF_RESPONSE } else { Likeness::of(value, outline) };
        (likeness.named_keys > 0 || likeness.is_of_wanted_kind && opens_json_or_fence(text))
            .then_some(likeness)
    });
    first.unwrap_or_default()
}
