//! Tells a provider's wrapper from data that merely looks like one.

use std::sync::LazyLock;

use super::event::{Event, holds_object, sign_of};
use super::keys::is_key;
use super::responses::{ENVELOPE_KEYS, NAME_KEYS, PARTS, SIGNS, Sign};
use crate::json::{Kind, Member, Value};
use crate::schema::Types;

/// What the schema says about the answer, before either is unwrapped.
pub trait Expectation {
    /// Whether it names this key for the root, or for the root's items.
    fn declares(&self, name: &[u8], in_items: bool) -> bool;
    /// Whether it takes objects there whose keys it does not name, as a map does.
    fn takes_any_key(&self, in_items: bool) -> bool;
    fn has_tool(&self, name: &str) -> bool;
    fn root_kinds(&self) -> Types;
}

/// With this many of a provider's fields that the schema does not declare, a key in common is chance.
const DECISIVE_EVIDENCE: usize = 2;
/// With this many, so is a key that the tables lack, such as the `temperature` that a response echoes.
const OVERWHELMING_EVIDENCE: usize = 3;
/// A list is taken for events if one of its first few items is one.
const LEADING_EVENTS: usize = 8;

/// A key's first two letters and its last, which both spellings share.
fn outline(key: &[u8]) -> (usize, u32) {
    match key {
        [first, second, .., last] => {
            (usize::from(first & 31) * 32 + usize::from(second & 31), 1 << (last & 31))
        }
        _ => (0, 0),
    }
}

struct KeyFilter([u32; 1024]);

impl KeyFilter {
    fn of(keys: impl Iterator<Item = &'static str>) -> Self {
        let mut filter = [0; _];
        keys.map(|key| outline(key.as_bytes())).for_each(|(word, bit)| filter[word] |= bit);
        KeyFilter(filter)
    }

    fn may_have(&self, member: Member) -> bool {
        let (word, bit) = outline(member.name());
        self.0[word] & bit != 0
    }
}

static PART_KEYS: LazyLock<KeyFilter> =
    LazyLock::new(|| KeyFilter::of(PARTS.iter().map(|row| row.0).chain(["tool_name"])));

/// A quick test that nearly all plain answers fail: the walk needs a way in, or else text beside a sign.
fn may_be_event(object: Value) -> bool {
    let filter = &*PART_KEYS;
    let mut parts = object.members().filter(|&member| filter.may_have(member)).peekable();
    parts.peek().is_some()
        && (parts.any(|member| member.value.is_container() || holds_object(member.value))
            || object.members().any(|member| sign_of(member, object).is_some()))
}

pub fn is_wrapper(value: Value, expected: &dyn Expectation) -> bool {
    let mut leading = value.items().take(LEADING_EVENTS);
    match value.kind() {
        Kind::Array => {
            leading.clone().any(|item| wrapping_event(item, true, expected).is_some())
                && !leading.any(|item| has_key_of_its_own(item, true, expected))
        }
        _ => wrapping_event(value, false, expected).is_some(),
    }
}

/// The value as an event, unless it has no answer in it or the schema asks for just such data.
pub fn wrapping_event<'a>(value: Value<'a>, in_items: bool, expected: &dyn Expectation) -> Option<Event<'a>> {
    let event = may_be_event(value).then(|| Event::search(value, false))?;
    if event.pieces.is_empty() && !event.is_chunk {
        return None;
    }
    let is_declared = |name: &[u8]| expected.declares(name, in_items);
    let undeclared = || value.members().filter(|member| !is_declared(member.name()));
    let weight = |member: Member| match sign_of(member, value) {
        Some(Sign::Chunk) => DECISIVE_EVIDENCE,
        sign => usize::from(sign.is_some() || is_envelope_key(member.name())),
    };
    let evidence: usize = undeclared().map(weight).sum();
    let (is_decisive, shares_keys) = (evidence >= DECISIVE_EVIDENCE, undeclared().count() < value.len());
    let is_wrapper = if evidence < OVERWHELMING_EVIDENCE && has_key_of_its_own(value, in_items, expected) {
        false
    } else if event.tool_names().any(|name| expected.has_tool(name)) {
        !event.entries().any(is_declared) || !is_declared(b"name")
    } else if event.is_guess {
        false
    } else if event.has_json() || event.pieces.iter().any(|piece| piece.at.is_chunk) {
        is_decisive || !event.entries().any(is_declared)
    } else if event.has_answer() || event.is_chunk {
        is_decisive && !event.entries().any(is_declared) || !shares_keys && !expected.takes_any_key(in_items)
    } else {
        is_decisive
    };
    is_wrapper.then_some(event)
}

/// Whether the schema names one of its keys that no provider has.
fn has_key_of_its_own(object: Value, in_items: bool, expected: &dyn Expectation) -> bool {
    let is_providers = |name: &[u8]| {
        let known = PARTS.iter().map(|row| row.0).chain(SIGNS.iter().map(|row| row.0)).chain(NAME_KEYS);
        is_envelope_key(name) || known.into_iter().any(|key| is_key(name, key))
    };
    object.members().any(|member| expected.declares(member.name(), in_items) && !is_providers(member.name()))
}

fn is_envelope_key(name: &[u8]) -> bool {
    ENVELOPE_KEYS.iter().any(|key| is_key(name, key))
}
