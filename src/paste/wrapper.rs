//! Tells a provider's wrapper from data that merely looks like one.

use std::sync::LazyLock;

use super::event::{Event, sign_of};
use super::responses::{PARTS, SIGNS};
use crate::json::{Kind, Value};
use crate::schema::Types;

/// What the schema says about the answer, before either is unwrapped.
pub trait Expectation {
    /// Whether it names this key for the root, or for the root's items.
    fn declares(&self, name: &[u8], in_items: bool) -> bool;
    fn has_tool(&self, name: &str) -> bool;
    fn root_kinds(&self) -> Types;
}

/// A root with this many undeclared signs is a wrapper even if the schema has, say, a `content` of its own.
const DECISIVE_SIGNS: usize = 2;
/// A list is taken for events if one of its first few items is one.
const LEADING_EVENTS: usize = 8;

/// For each first byte, a bit for each last letter with which the tables have a key.
static KEY_ENDS: LazyLock<[u32; 256]> = LazyLock::new(|| {
    let mut ends = [0; _];
    for key in PARTS.iter().map(|row| row.0).chain(SIGNS.iter().map(|row| row.0)).map(str::as_bytes) {
        ends[usize::from(key[0])] |= 1 << (key[key.len() - 1] & 31);
    }
    ends
});

/// A quick test that nearly all plain answers fail.
fn has_known_key(object: Value) -> bool {
    let ends = &*KEY_ENDS;
    object.members().any(|member| match member.name() {
        [first, .., last] => ends[usize::from(*first)] >> (last & 31) & 1 != 0,
        _ => false,
    })
}

pub fn is_wrapper(value: Value, expected: &dyn Expectation) -> bool {
    match value.kind() {
        Kind::Array => {
            value.items().take(LEADING_EVENTS).any(|item| wrapping_event(item, true, expected).is_some())
        }
        _ => wrapping_event(value, false, expected).is_some(),
    }
}

/// The value as an event, unless it has no answer in it or the schema asks for just such data.
pub fn wrapping_event<'a>(value: Value<'a>, in_items: bool, expected: &dyn Expectation) -> Option<Event<'a>> {
    let event = has_known_key(value).then(|| Event::search(value, false))?;
    if !event.has_answer() && !event.is_chunk {
        return None;
    }
    let is_declared = |name: &[u8]| expected.declares(name, in_items);
    let undeclared_signs =
        value.members().filter(|&member| sign_of(member, value).is_some() && !is_declared(member.name()));
    let is_data = if event.has_answer() {
        event.entries().any(is_declared)
    } else {
        undeclared_signs.clone().next().is_none()
    };
    let calls_known_tool = event.tool_names().any(|name| expected.has_tool(name)) && !is_declared(b"name");
    (!is_data || calls_known_tool || undeclared_signs.count() >= DECISIVE_SIGNS).then_some(event)
}
