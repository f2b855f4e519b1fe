//! Tells a provider's wrapper from data that merely looks like one.

use std::sync::LazyLock;

use super::event::{Event, sign_of};
use super::responses::PARTS;
use crate::json::{Kind, Member, Value};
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
        && (parts.any(|member| {
            member.value.is_container()
                || member.value.string().is_some_and(|text| text.trim_ascii_start().starts_with(b"{"))
        }) || object.members().any(|member| sign_of(member, object).is_some()))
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
    let event = may_be_event(value).then(|| Event::search(value, false))?;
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
