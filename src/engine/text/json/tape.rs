//! How a document is stored: eight-byte slots in the order of the text.

use std::borrow::Cow;

use hashbrown::HashMap;

use super::{Range, Value};

const OFFSET_BITS: u32 = 28;
const OFFSET: u32 = (1 << OFFSET_BITS) - 1;

/// An object of one key, repeated, should not reserve room for as many different ones.
const RESERVED_KEYS: usize = 1 << 16;

/// What a slot holds. From `DECODED` on, a node takes a second slot.
pub(super) mod tag {
    pub const NULL: u32 = 0;
    pub const FALSE: u32 = 1;
    pub const TRUE: u32 = 2;
    /// Up to fifteen digits with no fraction or exponent, so a double holds it exactly.
    pub const SMALL_INTEGER: u32 = 3;
    pub const NUMBER: u32 = 4;
    /// A string whose content is the text between its quotes.
    pub const STRING: u32 = 5;
    /// Any other string. The second slot is its range in `Document::decoded`.
    pub const DECODED: u32 = 6;
    /// The second slot holds the index after the last descendant, and the number of children.
    pub const ARRAY: u32 = 7;
    pub const OBJECT: u32 = 8;
}

pub(super) mod flag {
    /// On a key: a later member has the same name.
    pub const SHADOWED: u32 = 1 << 31;
    /// The text ends inside this value.
    pub const OPEN: u32 = 1 << 30;
}

/// A node's first slot holds its tag and start, and then its flags and end. For a second slot, see [`tag`].
#[derive(Clone, Copy, Default)]
pub(super) struct TapeSlot(pub u32, pub u32);

impl TapeSlot {
    pub fn new(tag: u32, start: usize, end: usize) -> TapeSlot {
        TapeSlot(tag << OFFSET_BITS | start as u32, end as u32)
    }

    pub fn tag(self) -> u32 {
        self.0 >> OFFSET_BITS
    }

    pub fn range(self) -> Range {
        (self.0 & OFFSET) as usize..(self.1 & OFFSET) as usize
    }

    pub fn set(&mut self, flag: u32) {
        self.1 |= flag;
    }

    pub fn has(self, flag: u32) -> bool {
        self.1 & flag != 0
    }
}

/// A key that an object has more than once, by the indexes of its first appearance and of a later one.
#[derive(Clone, Copy)]
pub(super) struct Repeat {
    pub first: u32,
    pub again: u32,
}

/// A JSON value and the text that it was read from.
#[derive(Default)]
pub struct Document<'t> {
    pub(super) text: Cow<'t, str>,
    pub(super) slots: Vec<TapeSlot>,
    pub(super) decoded: Vec<u8>,
    /// Ordered by `again`.
    pub(super) repeats: Vec<Repeat>,
    /// False only if every number [is short](super::Number::is_short).
    pub(super) may_have_long_number: bool,
}

impl Document<'_> {
    pub fn root(&self) -> Value<'_> {
        self.value(0)
    }

    /// The value for which [`Value::index`] gave this index.
    pub fn value(&self, index: u32) -> Value<'_> {
        Value { document: self, index }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn into_owned(self) -> Document<'static> {
        Document { text: Cow::Owned(self.text.into_owned()), ..self }
    }

    /// Every key that repeats an earlier one of its object.
    pub fn repeated_keys(&self) -> impl Iterator<Item = Value<'_>> {
        self.repeats.iter().map(|repeat| self.value(repeat.again))
    }

    /// The value at this index as a document of its own, whose text is that value's source. Nothing if a key is repeated,
    /// or if the value has a `NaN` or an `Infinity`, which only a log's record may have.
    pub(super) fn part<'p>(&self, root: u32, text: &'p str) -> Option<Document<'p>> {
        if !self.repeats.is_empty() {
            return None;
        }
        let (start, end) = (self.value(root).range().start as u32, self.value(root).after());
        let (mut slots, mut decoded) = (self.slots[root as usize..end as usize].to_vec(), Vec::new());
        let mut rest = slots.iter_mut();
        while let Some(slot) = rest.next() {
            *slot = TapeSlot(slot.0 - start, slot.1 - start);
            match slot.tag() {
                tag::NULL if slot.range().len() != "null".len() => return None,
                ..tag::DECODED => {}
                tag::DECODED => {
                    let (content, from) = (rest.next()?, decoded.len() as u32);
                    decoded.extend_from_slice(&self.decoded[content.0 as usize..content.1 as usize]);
                    *content = TapeSlot(from, decoded.len() as u32);
                }
                _ => rest.next()?.0 -= root,
            }
        }
        Some(Document { text: Cow::Borrowed(text), slots, decoded, repeats: Vec::new(), ..*self })
    }

    /// Hides each member of an object that a later one replaces.
    #[cold]
    pub(super) fn shadow_repeated_keys(&mut self, object: u32) {
        let mut latest: HashMap<&[u8], Repeat> =
            HashMap::with_capacity(self.value(object).len().min(RESERVED_KEYS));
        let mut shadowed = Vec::new();
        let mut repeats = Vec::new();
        for member in self.value(object).members() {
            let again = member.key.index;
            let repeat = latest.entry(member.name()).or_insert(Repeat { first: again, again });
            if repeat.again != again {
                shadowed.push(std::mem::replace(&mut repeat.again, again));
                repeats.push(*repeat);
            }
        }
        drop(latest);
        let TapeSlot(_, member_count) = &mut self.slots[object as usize + 1];
        *member_count -= shadowed.len() as u32;
        for key in shadowed {
            self.slots[key as usize].set(flag::SHADOWED);
        }
        self.repeats.append(&mut repeats);
    }
}
