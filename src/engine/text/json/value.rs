//! A cheap, copyable view of one node.

use std::borrow::Cow;

use memchr::memmem::Finder;

use super::forgiving::{is_elision, is_left_out};
use super::tape::{TapeSlot, flag, tag};
use super::{Document, Number, Range, scan, wtf8};
use crate::text::writer::Writer;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Null,
    Boolean,
    Number,
    String,
    Array,
    Object,
}

#[derive(Clone, Copy)]
pub struct Value<'a> {
    pub(super) document: &'a Document<'a>,
    pub(super) index: u32,
}

/// Tells nodes apart, also across documents. Within one, it orders them as the text does.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ValueId(usize, u32);

#[derive(Clone, Copy)]
pub struct Member<'a> {
    pub key: Value<'a>,
    pub value: Value<'a>,
}

impl<'a> Value<'a> {
    #[inline(always)]
    pub(super) fn slot(self) -> TapeSlot {
        self.document.slots[self.index as usize]
    }

    #[inline(always)]
    fn second_slot(self) -> TapeSlot {
        self.document.slots[self.index as usize + 1]
    }

    /// The index that follows this node and all within it.
    #[inline(always)]
    pub(super) fn after(self) -> u32 {
        match self.slot().tag() {
            ..tag::DECODED => self.index + 1,
            tag::DECODED => self.index + 2,
            _ => self.second_slot().0,
        }
    }

    /// A container's children follow its own two slots.
    #[inline(always)]
    pub(super) fn first_child(self) -> u32 {
        self.index + 2
    }

    /// Its place in the document. A value that starts later has a greater one.
    pub fn index(self) -> u32 {
        self.index
    }

    pub fn id(self) -> ValueId {
        ValueId(std::ptr::from_ref(self.document).addr(), self.index)
    }

    pub fn document(self) -> &'a Document<'a> {
        self.document
    }

    /// Whether `other` is this value or lies within it.
    pub fn contains(self, other: Value) -> bool {
        self.id() <= other.id() && other.id() < ValueId(self.id().0, self.after())
    }

    /// Whether nothing but closing brackets follows this value in `outer`.
    pub fn is_last_in(self, outer: Value) -> bool {
        self.after() == outer.after()
    }

    #[inline(always)]
    pub fn kind(self) -> Kind {
        match self.slot().tag() {
            tag::NULL => Kind::Null,
            tag::FALSE | tag::TRUE => Kind::Boolean,
            tag::SMALL_INTEGER | tag::NUMBER => Kind::Number,
            tag::STRING | tag::DECODED => Kind::String,
            tag::ARRAY => Kind::Array,
            _ => Kind::Object,
        }
    }

    pub fn is(self, kind: Kind) -> bool {
        self.kind() == kind
    }

    pub fn is_container(self) -> bool {
        self.slot().tag() >= tag::ARRAY
    }

    #[inline(always)]
    pub fn is_small_integer(self) -> bool {
        self.slot().tag() == tag::SMALL_INTEGER
    }

    /// Whether the text was cut off inside this value.
    pub fn is_open(self) -> bool {
        self.slot().has(flag::OPEN)
    }

    pub fn range(self) -> Range {
        self.slot().range()
    }

    /// The value as it was written.
    pub fn source(self) -> &'a str {
        &self.document.text[self.range()]
    }

    pub fn boolean(self) -> Option<bool> {
        self.is(Kind::Boolean).then(|| self.slot().tag() == tag::TRUE)
    }

    #[inline(always)]
    pub fn number(self) -> Option<Number<'a>> {
        match self.slot().tag() {
            tag @ (tag::SMALL_INTEGER | tag::NUMBER) => {
                Some(Number::new(self.source(), tag == tag::SMALL_INTEGER))
            }
            _ => None,
        }
    }

    /// A string's content as [`wtf8`].
    #[inline(always)]
    pub fn string(self) -> Option<&'a [u8]> {
        let slot = self.slot();
        match slot.tag() {
            tag::STRING => self.document.text.as_bytes().get(slot.range().start + 1..slot.range().end - 1),
            tag::DECODED => self.decoded(),
            _ => None,
        }
    }

    #[cold]
    fn decoded(self) -> Option<&'a [u8]> {
        let TapeSlot(start, end) = self.second_slot();
        self.document.decoded.get(start as usize..end as usize)
    }

    /// A string's content, unless it has a lone surrogate.
    pub fn as_str(self) -> Option<&'a str> {
        match self.slot().tag() {
            tag::STRING => self.document.text.get(self.range().start + 1..self.range().end - 1),
            _ => str::from_utf8(self.string()?).ok(),
        }
    }

    /// A string's content, or any other value as it was written. So `500` and a CSV cell's `"500"` read alike.
    pub fn unquoted(self) -> &'a str {
        self.as_str().unwrap_or(self.source())
    }

    /// A string's content for people to read, or nothing for another kind of value.
    pub fn to_text(self) -> Cow<'a, str> {
        self.as_str().map_or_else(|| wtf8::lossy(self.string().unwrap_or_default()), Cow::Borrowed)
    }

    /// The number of items or members.
    pub fn len(self) -> usize {
        if self.is_container() { self.second_slot().1 as usize } else { 0 }
    }

    #[inline(always)]
    fn children(self, of: u32) -> ItemIter<'a> {
        let end = if self.slot().tag() == of { self.second_slot().0 } else { 0 };
        ItemIter { document: self.document, next: self.first_child(), end }
    }

    /// An array's items. Other values have none.
    #[inline(always)]
    pub fn items(self) -> ItemIter<'a> {
        self.children(tag::ARRAY)
    }

    /// An object's members; of a repeated key, the last. Other values have none.
    #[inline(always)]
    pub fn members(self) -> MemberIter<'a> {
        MemberIter(self.children(tag::OBJECT))
    }

    /// An array's items, or an object's values.
    pub fn values(self) -> impl Iterator<Item = Value<'a>> {
        self.items().chain(self.members().map(|member| member.value))
    }

    /// This value and, level by level, the last value inside it.
    pub fn last_values(self) -> impl Iterator<Item = Value<'a>> {
        std::iter::successors(Some(self), |value| value.values().last())
    }

    /// The arrays and objects that the text was cut off in, from the outermost to the innermost.
    pub fn unclosed(self) -> impl Iterator<Item = Value<'a>> {
        self.last_values().take_while(|value| value.is_open() && value.is_container())
    }

    /// Every key and scalar in the order of the text, those of a repeated key too.
    pub fn leaves(self) -> impl Iterator<Item = Value<'a>> {
        self.nodes_before(self.after()).filter(|node| !node.is_container())
    }

    /// This node and those that follow it in the text, up to the index `end`.
    fn nodes_before(self, end: u32) -> impl Iterator<Item = Value<'a>> {
        std::iter::successors(Some(self), move |node| {
            let index = if node.is_container() { node.first_child() } else { node.after() };
            (index < end).then(|| self.document.value(index))
        })
    }

    pub fn get(self, name: impl AsRef<[u8]>) -> Option<Value<'a>> {
        self.find(name.as_ref())
    }

    /// Apart from the generic `get`, so that it is compiled once.
    fn find(self, name: &[u8]) -> Option<Value<'a>> {
        self.members().find(|member| wtf8::same(member.name(), name)).map(|member| member.value)
    }

    /// The levels of arrays and objects in this value.
    pub fn depth(self) -> usize {
        if !self.is_container() {
            return 0;
        }
        1 + self.values().map(Value::depth).max().unwrap_or(0)
    }

    /// Whether a key at any depth within this value is wanted.
    pub fn any_key(self, is_wanted: &impl Fn(&[u8]) -> bool) -> bool {
        self.members().any(|member| is_wanted(member.name()) || member.value.any_key(is_wanted))
            || self.items().any(|item| item.any_key(is_wanted))
    }

    /// Whether it is an array, an object, or a string with a `{` or a `[`.
    #[inline(always)]
    pub fn may_hold_json(self) -> bool {
        match self.slot().tag() {
            tag::STRING => scan::has_opening_bracket(self.document.text.as_bytes(), self.range()),
            tag::DECODED => self.string().is_some_and(|text| scan::has_opening_bracket(text, 0..text.len())),
            _ => self.is_container(),
        }
    }

    /// Those of the items or members that [may hold JSON](Self::may_hold_json), with their keys.
    pub fn parts_that_may_hold_json(self) -> JsonHolders<'a> {
        JsonHolders { items: self.items(), members: self.members() }
    }

    /// Whether every number within this value [is short](Number::is_short), and no string has more bytes than this.
    pub fn has_only_short_leaves(self, longest_string: usize) -> bool {
        let is_short = |leaf: Value| match leaf.number() {
            Some(number) => number.is_short(),
            None => leaf.range().len() <= longest_string,
        };
        !self.document.may_have_long_number && self.range().len() <= longest_string
            || self.leaves().all(is_short)
    }

    /// An upper bound on the strings within this value that contain this word. It searches the raw text, which
    /// is many times as fast as a walk, and mostly shows that no walk is needed.
    pub fn mentions(self, word: &Finder) -> usize {
        word.find_iter(self.source().as_bytes()).count() + word.find_iter(&self.document.decoded).count()
    }

    /// The stand-ins within this value for what was left out of a printout, in order.
    pub fn elided_values(self) -> Vec<Value<'a>> {
        let is_stand_in = |value: Value| {
            value.is(Kind::Null) && (is_elision(value.source()) || is_left_out(value.source()))
        };
        // Node's `[Object]` was read as a list of one.
        if is_stand_in(self)
            || self.len() == 1 && self.items().any(|item| is_stand_in(item) && is_left_out(item.source()))
        {
            return vec![self];
        }
        self.values().flat_map(Value::elided_values).collect()
    }

    /// The strings within this value, keys too, that have a letter straight after a control character, as `"\frac"` has.
    pub fn strings_with_control_before_letter(self) -> Vec<Value<'a>> {
        let has_pair =
            |text: &[u8]| text.windows(2).any(|pair| pair[0] < b' ' && pair[1].is_ascii_alphabetic());
        // Only an escape or a slip makes a control character, so most documents need not be gone through.
        let end = if has_pair(&self.document.decoded) { self.after() } else { self.index };
        let is_suspect =
            |value: &Value| value.slot().tag() == tag::DECODED && value.string().is_some_and(has_pair);
        self.nodes_before(end).filter(is_suspect).collect()
    }

    /// The value as compact JSON, with its numbers as written.
    pub fn to_json(self) -> String {
        let mut writer = Writer::default();
        writer.value(self);
        writer.into_text()
    }
}

#[derive(Clone)]
pub struct ItemIter<'a> {
    document: &'a Document<'a>,
    next: u32,
    end: u32,
}

impl<'a> Iterator for ItemIter<'a> {
    type Item = Value<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Value<'a>> {
        if self.next >= self.end {
            return None;
        }
        let item = self.document.value(self.next);
        self.next = item.after();
        Some(item)
    }
}

/// An object's children are its keys and values in turn.
#[derive(Clone)]
pub struct MemberIter<'a>(ItemIter<'a>);

impl<'a> Iterator for MemberIter<'a> {
    type Item = Member<'a>;

    #[inline(always)]
    fn next(&mut self) -> Option<Member<'a>> {
        loop {
            let (key, value) = (self.0.next()?, self.0.next()?);
            if !key.slot().has(flag::SHADOWED) {
                return Some(Member { key, value });
            }
        }
    }
}

/// A type of its own, so that the search is compiled for speed, and not with its caller.
pub struct JsonHolders<'a> {
    items: ItemIter<'a>,
    members: MemberIter<'a>,
}

impl<'a> Iterator for JsonHolders<'a> {
    type Item = (Option<Value<'a>>, Value<'a>);

    #[inline(never)]
    fn next(&mut self) -> Option<Self::Item> {
        let member = self.members.find(|member| member.value.may_hold_json());
        member
            .map(|member| (Some(member.key), member.value))
            .or_else(|| Some((None, self.items.find(|item| item.may_hold_json())?)))
    }
}

impl<'a> Member<'a> {
    #[inline(always)]
    pub fn name(self) -> &'a [u8] {
        self.key.string().unwrap_or_default()
    }

    /// From the key to the end of the value.
    pub fn range(self) -> Range {
        self.key.range().start..self.value.range().end
    }

    /// Orders members by where each name was first written, which for a repeated key is earlier.
    pub fn first_written(self) -> u32 {
        let repeats = &self.key.document.repeats;
        let found = repeats.binary_search_by_key(&self.key.index, |repeat| repeat.again);
        found.map_or(self.key.index, |at| repeats[at].first)
    }
}
