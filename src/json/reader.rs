//! JSON's grammar. Wherever a byte does not fit it, `forgiving` gets a try before the reader gives up.

use std::borrow::Cow;

use super::tape::{TapeSlot, flag, tag};
use super::{Document, Fault, FaultKind, Slip, SlipKind, Value, scan};
use crate::limits::{self, Limit};

/// All that could be read of a text.
pub struct Reading<'t> {
    document: Document<'t>,
    pub slips: Vec<Slip>,
    pub fault: Option<Fault>,
    /// Where the reader stopped.
    pub end: usize,
}

impl<'t> Reading<'t> {
    /// For a text that could not be read at all.
    pub fn failed(fault: Fault) -> Self {
        Reading { document: Document::default(), slips: Vec::new(), fault: Some(fault), end: fault.at }
    }

    pub fn is_json(&self) -> bool {
        self.slips.is_empty() && self.fault.is_none()
    }

    pub fn is_cut_off(&self) -> bool {
        self.fault.is_some_and(|fault| fault.kind == FaultKind::End)
    }

    pub fn limit(&self) -> Option<Limit> {
        match self.fault?.kind {
            FaultKind::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    /// The value, as far as it was read.
    pub fn partial(&self) -> Option<Value<'_>> {
        (!self.document.slots.is_empty()).then(|| self.document.root())
    }

    /// The value, if nothing worse than a slip or the end of the text got in the way.
    pub fn value(&self) -> Option<Value<'_>> {
        self.partial().filter(|_| self.fault.is_none() || self.is_cut_off())
    }

    /// Whether the text ends after a whole value, with only closing brackets to come.
    pub fn lacks_only_brackets(&self) -> bool {
        let Some(mut last) = self.value().filter(|_| self.is_cut_off()) else { return false };
        while last.is_open() && last.is_container() {
            let Some(inner) = last.values().last() else { return false };
            last = inner;
        }
        let is_cut_string = last.is_open() && last.string().is_some();
        !is_cut_string && self.document.text[last.range().end..].trim().is_empty()
    }

    /// The document, if it was read to its end.
    pub fn into_document(self) -> Result<Document<'t>, Fault> {
        self.fault.map_or(Ok(self.document), Err)
    }
}

/// Reads a text that should be one value.
pub fn read(text: &str) -> Reading<'_> {
    // Typical JSON has a node for every six to ten bytes.
    Reader::new(text, 0, (text.len() / 6 + 8).min(SAMPLED_SLOTS)).run(Reader::only_value)
}

/// The same for a log's record, in which the `NaN` and `Infinity` that Python writes count as null.
pub fn read_record(text: &str) -> Reading<'_> {
    Reader { takes_non_finite: true, ..Reader::new(text, 0, 0) }.run(Reader::only_value)
}

/// Reads the value at `start`, whatever follows it.
pub fn read_prefix(text: &str, start: usize) -> Reading<'_> {
    Reader::new(text, start, 0).run(Reader::value)
}

/// The same, and reads on past a missing comma, an unescaped quote or arithmetic.
pub fn read_prefix_guessing(text: &str, start: usize) -> Reading<'_> {
    Reader { guesses: true, ..Reader::new(text, start, 0) }.run(Reader::value)
}

/// Reads `"key": value, …`, or the `key=value key=value` that Pydantic prints, if the text is all that.
pub fn read_without_braces(text: &str) -> Option<Reading<'_>> {
    let has_quoted_keys = text.trim_start().starts_with(['"', '\'']);
    let reading = if has_quoted_keys {
        read_members(text)
    } else {
        Reader::new(text, 0, 0).run(Reader::printed_fields)
    };
    // `result = {…}` is an assignment.
    let least = if has_quoted_keys { 1 } else { 2 };
    (reading.fault.is_none() && reading.value()?.len() >= least).then_some(reading)
}

/// Reads an object as Python prints it, with or without its class, from `start` on.
pub fn read_printed(text: &str, start: usize) -> Reading<'_> {
    let reader = Reader::new(text, start, 0);
    if reader.is_at_printed_field() { reader.run(Reader::printed_fields) } else { reader.run(Reader::value) }
}

/// Reads `"key": value, …` as an object.
pub fn read_members(text: &str) -> Reading<'_> {
    Reader::new(text, 0, 0).run(|reader| {
        reader.slip(SlipKind::Fragment, 0..0, None);
        reader.object(0, Brackets::NONE)
    })
}

pub(super) type ReadResult = Result<(), FaultKind>;

/// What closes a container, and what follows its keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Brackets {
    pub close: u8,
    pub colon: u8,
}

impl Brackets {
    const SQUARE: Brackets = Brackets { close: b']', colon: b':' };
    pub const CURLY: Brackets = Brackets { close: b'}', colon: b':' };
    pub const ROUND: Brackets = Brackets { close: b')', colon: b'=' };
    pub const PRINTED_FIELDS: Brackets = Brackets { close: END, colon: b'=' };
    const NONE: Brackets = Brackets { close: END, colon: b':' };
}

/// What `peek` gives at the end of the text. It is no byte of UTF-8.
pub(super) const END: u8 = 0xFF;

/// The bytes that can start white space, a comment or an unusual space.
static MAY_BE_BLANK: [bool; 256] = {
    let (mut table, mut byte) = ([false; _], 0);
    while byte < END {
        table[byte as usize] = matches!(byte, 0..=b' ' | b'/' | b'#' | 0x80..);
        byte += 1;
    }
    table
};

/// Up to this many slots are reserved before the text is seen.
const SAMPLED_SLOTS: usize = 1 << 16;

/// With more keys than this, one hashed pass finds repeats faster than comparing each new key.
const FEW_KEYS: usize = 64;

pub(super) struct Reader<'t> {
    pub text: &'t str,
    pub at: usize,
    pub document: Document<'t>,
    pub slips: Vec<Slip>,
    /// Whether to read on where a comma is due and something else stands.
    pub guesses: bool,
    pub takes_non_finite: bool,
    depth: usize,
    /// The fingerprints of the keys of the objects being read.
    keys: Vec<u32>,
}

impl<'t> Reader<'t> {
    fn new(text: &'t str, at: usize, slots: usize) -> Self {
        let document =
            Document { text: Cow::Borrowed(text), slots: Vec::with_capacity(slots), ..Document::default() };
        Reader {
            text,
            at,
            document,
            slips: Vec::new(),
            guesses: false,
            takes_non_finite: false,
            depth: 0,
            keys: Vec::with_capacity(FEW_KEYS),
        }
    }

    fn run(mut self, read: impl FnOnce(&mut Self) -> ReadResult) -> Reading<'t> {
        let fault = read(&mut self).err().map(|kind| {
            let ran_out = self.at >= self.text.len() && !matches!(kind, FaultKind::Limit(_));
            Fault { kind: if ran_out { FaultKind::End } else { kind }, at: self.at }
        });
        self.document.repeats.sort_by_cached_key(|repeat| repeat.again as usize);
        Reading { document: self.document, slips: self.slips, fault, end: self.at }
    }

    #[inline(always)]
    pub fn peek(&self) -> u8 {
        self.text.as_bytes().get(self.at).copied().unwrap_or(END)
    }

    /// Moves to the next token and gives its first byte.
    #[inline(always)]
    pub fn skip_blank(&mut self) -> u8 {
        let mut byte = self.peek();
        if !MAY_BE_BLANK[usize::from(byte)] {
            return byte;
        }
        // One space after a colon or a comma is too common to start a search for.
        if byte == b' ' {
            self.at += 1;
            byte = self.peek();
            if !MAY_BE_BLANK[usize::from(byte)] {
                return byte;
            }
        }
        self.at = scan::space_end(self.text.as_bytes(), self.at);
        byte = self.peek();
        if MAY_BE_BLANK[usize::from(byte)] { self.skip_comments() } else { byte }
    }

    #[inline(always)]
    pub fn push(&mut self, tag: u32, start: usize) {
        self.append([TapeSlot::new(tag, start, self.at)]);
    }

    #[inline(always)]
    pub fn append<const N: usize>(&mut self, slots: [TapeSlot; N]) {
        // A loop, so that the compiler sees that there is room and does not look again.
        while self.document.slots.capacity() - self.document.slots.len() < N {
            self.make_room();
        }
        self.document.slots.extend(slots);
    }

    /// Doubling would take several times the memory of a large text, so the rest is reckoned to be as dense as the start.
    #[cold]
    fn make_room(&mut self) {
        let used = self.document.slots.len();
        let for_the_rest = || (used as u64 * (self.text.len() - self.at) as u64 / self.at as u64) as usize;
        let more = if used < SAMPLED_SLOTS / 2 {
            used + 8
        } else {
            (for_the_rest() + for_the_rest() / 16).max(used / 8)
        };
        self.document.slots.reserve_exact(more);
    }

    #[inline(always)]
    pub fn value(&mut self) -> ReadResult {
        let first = self.skip_blank();
        self.value_from(first)
    }

    #[inline(always)]
    fn only_value(&mut self) -> ReadResult {
        self.value()?;
        self.skip_blank();
        if self.at < self.text.len() { Err(FaultKind::Trailing) } else { Ok(()) }
    }

    fn printed_fields(&mut self) -> ReadResult {
        self.slip(SlipKind::PrintedObject, self.at..self.at, None);
        self.object(self.at, Brackets::PRINTED_FIELDS)
    }

    /// Reads the value that starts here, with this byte.
    #[inline(always)]
    fn value_from(&mut self, first: u8) -> ReadResult {
        let start = self.at;
        match first {
            b'"' => self.string(),
            b'-' | b'0'..=b'9' => self.number(),
            b'{' | b'[' => {
                self.at += 1;
                if first == b'{' {
                    self.object(start, Brackets::CURLY)
                } else {
                    self.array(start, Brackets::SQUARE)
                }
            }
            b't' => self.literal("true", tag::TRUE),
            b'f' => self.literal("false", tag::FALSE),
            b'n' => self.literal("null", tag::NULL),
            _ => self.foreign_value(),
        }
    }

    #[inline(always)]
    fn literal(&mut self, word: &str, tag: u32) -> ReadResult {
        if !self.text.as_bytes()[self.at..].starts_with(word.as_bytes()) {
            return self.foreign_value();
        }
        self.at += word.len();
        self.push(tag, self.at - word.len());
        Ok(())
    }

    #[inline]
    fn number(&mut self) -> ReadResult {
        let start = self.at;
        self.at += usize::from(self.peek() == b'-');
        let leading_zero = self.peek() == b'0';
        let digits = self.digits()?;
        if leading_zero && digits > 1 {
            self.at = start;
            return Err(FaultKind::Number);
        }
        let whole_end = self.at;
        if self.peek() == b'.' {
            self.at += 1;
            self.digits()?;
        }
        if matches!(self.peek(), b'e' | b'E') {
            self.at += 1;
            self.at += usize::from(matches!(self.peek(), b'+' | b'-'));
            if self.digits()? > limits::EXPONENT_DIGITS {
                return Err(FaultKind::Limit(Limit::ExponentDigits));
            }
        }
        let is_small = self.at == whole_end && digits <= 15;
        self.push(if is_small { tag::SMALL_INTEGER } else { tag::NUMBER }, start);
        Ok(())
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<usize, FaultKind> {
        let start = self.at;
        self.at = scan::digits_end(self.text.as_bytes(), start);
        if self.at == start { Err(FaultKind::Number) } else { Ok(self.at - start) }
    }

    #[inline(never)]
    pub fn array(&mut self, start: usize, brackets: Brackets) -> ReadResult {
        self.container(
            tag::ARRAY,
            start,
            brackets,
            #[inline(always)]
            |reader, first| reader.value_from(first),
        )
    }

    #[inline(never)]
    pub fn object(&mut self, start: usize, brackets: Brackets) -> ReadResult {
        let (index, first_key) = (self.document.slots.len(), self.keys.len());
        let mut seen = 0u64;
        let mut may_repeat = false;
        let progress = self.container(
            tag::OBJECT,
            start,
            brackets,
            #[inline(always)]
            |reader, first| {
                let print = reader.key(first)?;
                if !may_repeat {
                    let (bit, earlier) = (1 << (print >> 26), &reader.keys[first_key..]);
                    may_repeat = seen & bit != 0 && (earlier.len() > FEW_KEYS || earlier.contains(&print));
                    seen |= bit;
                    reader.keys.push(print);
                }
                if reader.peek() != brackets.colon && reader.skip_blank() != brackets.colon {
                    return Err(FaultKind::ExpectedColon);
                }
                reader.at += 1;
                reader.value()
            },
        );
        self.keys.truncate(first_key);
        if may_repeat {
            self.document.shadow_repeated_keys(index as u32);
        }
        progress
    }

    /// Reads the key that starts here with this byte, and gives its fingerprint.
    #[inline(always)]
    fn key(&mut self, first: u8) -> Result<u32, FaultKind> {
        if first == b'"'
            && let Some(name) = self.plain_string()
        {
            return Ok(fingerprint(name));
        }
        self.unusual_key(first)
    }

    #[cold]
    #[inline(never)]
    fn unusual_key(&mut self, first: u8) -> Result<u32, FaultKind> {
        let key = self.document.slots.len() as u32;
        if first == b'"' {
            self.string()?
        } else {
            self.foreign_key()?
        }
        Ok(fingerprint(self.document.value(key).string().unwrap_or_default()))
    }

    /// Reads children up to the closing bracket. After a fault, what was read stays a sound tree.
    #[inline(always)]
    fn container(
        &mut self,
        tag: u32,
        start: usize,
        brackets: Brackets,
        mut child: impl FnMut(&mut Self, u8) -> ReadResult,
    ) -> ReadResult {
        if self.depth == limits::NESTING {
            self.at = start;
            return Err(FaultKind::Limit(Limit::Nesting(limits::NESTING)));
        }
        self.depth += 1;
        let index = self.document.slots.len();
        self.append([TapeSlot::default(); 2]);
        let mut count = 0;
        let mut progress = Ok(());
        let mut next = self.skip_blank();
        while next != brackets.close {
            let first_slot = self.document.slots.len();
            progress = child(self, next);
            if progress.is_err() || self.at == self.text.len() {
                count += u32::from(self.keep_unfinished(
                    tag,
                    first_slot,
                    progress.is_ok() && brackets.close != END,
                ));
                if progress.is_err() {
                    break;
                }
            } else {
                count += 1;
            }
            next = self.skip_blank();
            if next == b',' {
                next = self.pass_comma(brackets);
            } else if next != brackets.close {
                progress = self.read_past_gap(first_slot, brackets, tag == tag::OBJECT);
                if progress.is_err() {
                    break;
                }
                next = self.peek();
            }
        }
        self.at += usize::from(progress.is_ok() && next != END);
        self.depth -= 1;
        let slots = &mut self.document.slots;
        slots[index] = TapeSlot::new(tag, start, self.at);
        slots[index].1 |= if progress.is_ok() { 0 } else { flag::OPEN };
        slots[index + 1] = TapeSlot(slots.len() as u32, count);
        progress
    }

    /// Gives the first byte of the token after the comma.
    #[inline(always)]
    pub fn pass_comma(&mut self, brackets: Brackets) -> u8 {
        let comma = self.at;
        self.at += 1;
        let next = self.skip_blank();
        if next == brackets.close {
            self.slip(SlipKind::TrailingComma, comma..comma + 1, Some(""));
        }
        next
    }

    /// Drops a key that got no value, and says whether a child is left. A number at the very end of
    /// the text may have lost digits, so it is marked as open.
    #[cold]
    fn keep_unfinished(&mut self, container: u32, first_slot: usize, may_be_cut: bool) -> bool {
        let slots = self.document.slots.len();
        let has_key = container == tag::OBJECT && first_slot < slots;
        let value =
            if has_key { self.document.value(first_slot as u32).after() as usize } else { first_slot };
        match self.document.slots.get_mut(value) {
            Some(slot) if may_be_cut && matches!(slot.tag(), tag::SMALL_INTEGER | tag::NUMBER) => {
                slot.1 |= flag::OPEN
            }
            Some(_) => {}
            None => self.document.slots.truncate(first_slot),
        }
        value < slots
    }
}

/// A quick hash of a key's length, ends and middle. Equal prints only mean that the keys must be compared.
#[inline(always)]
fn fingerprint(key: &[u8]) -> u32 {
    let word = |bytes: &[u8; 4]| u32::from_le_bytes(*bytes);
    let sample =
        match (key.first_chunk(), key[key.len().saturating_sub(4) / 2..].first_chunk(), key.last_chunk()) {
            (Some(first), Some(middle), Some(last)) => {
                word(first) ^ word(middle).rotate_left(5) ^ word(last).rotate_left(13)
            }
            _ => key.iter().fold(0, |sample, &byte| sample << 8 | u32::from(byte)),
        };
    sample.wrapping_add(key.len() as u32).wrapping_mul(0x9E37_79B1)
}
