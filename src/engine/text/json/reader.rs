//! JSON's grammar. Wherever a byte does not fit it, `forgiving` gets a try before the reader gives up.

use std::borrow::Cow;

use super::number::EXACT_DIGITS;
use super::tape::{TapeSlot, tag};
use super::{Document, Fault, FaultKind, Reading, Slip, SlipKind, scan};
use crate::limits::{self, Limit};
use crate::order::Order;

pub(super) type ReadResult = Result<(), FaultKind>;

/// What closes a container, and what follows its keys.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Brackets {
    pub close: u8,
    pub colon: u8,
}

impl Brackets {
    pub const SQUARE: Brackets = Brackets { close: b']', colon: b':' };
    pub const CURLY: Brackets = Brackets { close: b'}', colon: b':' };
    pub const ROUND: Brackets = Brackets { close: b')', colon: b'=' };
    pub const PRINTED_FIELDS: Brackets = Brackets { close: END, colon: b'=' };
    pub const NONE: Brackets = Brackets { close: END, colon: b':' };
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

/// Typical JSON takes a slot for every five to ten bytes.
const BYTES_PER_SLOT: usize = 5;
/// Enough for a tiny text.
const SPARE_SLOTS: usize = 8;
/// Up to this many slots are reserved before the text is seen.
const SAMPLED_SLOTS: usize = 1 << 16;

pub(super) struct Reader<'t> {
    pub text: &'t str,
    pub at: usize,
    pub document: Document<'t>,
    pub slips: Vec<Slip>,
    /// Whether to read on where a comma is due and something else stands.
    pub guesses: bool,
    /// Whether `NaN` and `Infinity` are read as null.
    pub takes_non_finite: bool,
    /// The containers being read.
    pub depth: usize,
}

impl<'t> Reader<'t> {
    pub fn for_whole(text: &'t str) -> Self {
        Reader::new(text, 0, (text.len() / BYTES_PER_SLOT + SPARE_SLOTS).min(SAMPLED_SLOTS))
    }

    pub fn new(text: &'t str, at: usize, slots: usize) -> Self {
        let document =
            Document { text: Cow::Borrowed(text), slots: Vec::with_capacity(slots), ..Document::default() };
        Reader { text, at, document, slips: Vec::new(), guesses: false, takes_non_finite: false, depth: 0 }
    }

    pub fn run(mut self, read: impl FnOnce(&mut Self) -> ReadResult) -> Reading<'t> {
        let fault = read(&mut self).err().map(|kind| {
            let ran_out = self.at >= self.text.len() && !matches!(kind, FaultKind::Limit(_));
            Fault { kind: if ran_out { FaultKind::End } else { kind }, at: self.at }
        });
        self.document.repeats.order_by_key(|repeat| repeat.again);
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
            used + SPARE_SLOTS
        } else {
            // A little over the estimate, and never so little that growing becomes frequent.
            (for_the_rest() + for_the_rest() / 16).max(used / 8)
        };
        self.document.slots.reserve_exact(more);
    }

    #[inline(always)]
    pub fn value(&mut self) -> ReadResult {
        let first = self.skip_blank();
        self.value_from(first)
    }

    /// Reads a value that nothing may follow.
    #[inline(always)]
    pub fn only_value(&mut self) -> ReadResult {
        self.value()?;
        self.skip_blank();
        if self.at < self.text.len() { Err(FaultKind::Trailing) } else { Ok(()) }
    }

    /// Reads the `key=value key=value` that Pydantic prints.
    pub fn printed_fields(&mut self) -> ReadResult {
        self.slip(SlipKind::PrintedObject, self.at..self.at, None);
        self.object(self.at, Brackets::PRINTED_FIELDS)
    }

    /// Reads the value that starts here, with this byte.
    #[inline(always)]
    pub fn value_from(&mut self, first: u8) -> ReadResult {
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
        if self.peek() == b'-' {
            self.at += 1;
        }
        let leading_zero = self.peek() == b'0';
        let Ok(digits) = self.digits() else { return self.lone_minus(start) };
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
            self.document.may_have_long_number = true;
            self.at += 1;
            if matches!(self.peek(), b'+' | b'-') {
                self.at += 1;
            }
            if self.digits()? > limits::EXPONENT_DIGITS {
                return Err(FaultKind::Limit(Limit::ExponentDigits));
            }
        }
        if self.at - start > EXACT_DIGITS {
            self.document.may_have_long_number = true;
        }
        let is_small = self.at == whole_end && digits <= EXACT_DIGITS;
        self.push(if is_small { tag::SMALL_INTEGER } else { tag::NUMBER }, start);
        Ok(())
    }

    #[inline(always)]
    fn digits(&mut self) -> Result<usize, FaultKind> {
        let start = self.at;
        self.at = scan::digits_end(self.text.as_bytes(), start);
        if self.at == start { Err(FaultKind::Number) } else { Ok(self.at - start) }
    }
}
