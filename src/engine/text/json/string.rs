//! String literals: JSON's, and those of Python and JavaScript.

use super::reader::{ReadResult, Reader};
use super::tape::{TapeSlot, flag, tag};
use super::{FaultKind, Range, SlipKind, Value, scan, wtf8};

/// How a literal is delimited.
#[derive(Clone, Copy)]
pub(super) struct Quotes {
    open: &'static str,
    close: &'static str,
}

const DOUBLE: Quotes = Quotes { open: "\"", close: "\"" };
const TRIPLE: Quotes = Quotes { open: "\"\"\"", close: "\"\"\"" };

/// Reserved for a string with escapes, so that a usual one need not grow the buffer step by step.
const USUAL_DECODED_BYTES: usize = 1024;

/// Longer openings come first.
const QUOTES: [Quotes; 11] = [
    TRIPLE,
    Quotes { open: "'''", close: "'''" },
    DOUBLE,
    Quotes { open: "'", close: "'" },
    Quotes { open: "`", close: "`" },
    Quotes { open: "b\"", close: "\"" },
    Quotes { open: "b'", close: "'" },
    Quotes { open: "r\"", close: "\"" },
    Quotes { open: "r'", close: "'" },
    Quotes { open: "“", close: "”" },
    Quotes { open: "‘", close: "’" },
];

impl Quotes {
    pub fn opening(text: &str) -> Option<Quotes> {
        QUOTES.into_iter().find(|quotes| text.starts_with(quotes.open) && !text.starts_with("``"))
    }

    fn is_raw(self) -> bool {
        self.open.starts_with('r')
    }
}

/// A stretch of a literal's content.
pub enum Piece {
    /// Text that stands for itself.
    Plain(Range),
    /// An escape or a control character, and the code point that it stands for.
    Point(Range, u32),
}

/// A string value's content piece by piece, each with its place in the document's text.
pub fn decoded_pieces(string: Value<'_>) -> impl Iterator<Item = Piece> {
    let range = string.range();
    pieces_of_literal(&string.document().text()[..range.end], range.start)
}

/// The content, piece by piece, of the string literal that takes up the text from `start` on.
pub fn pieces_of_literal(text: &str, start: usize) -> impl Iterator<Item = Piece> {
    // A key may have no quotes.
    let quotes = Quotes::opening(&text[start..]).unwrap_or(Quotes { open: "", ..DOUBLE });
    let mut content = Literal::new(text, start + quotes.open.len(), quotes);
    std::iter::from_fn(move || content.next())
}

/// Reads from after the opening quote up to the closing one.
struct Literal<'t> {
    text: &'t str,
    at: usize,
    quotes: Quotes,
    /// The first thing in the literal that JSON does not allow.
    slip: Option<SlipKind>,
    /// A backslash that JavaScript would drop and Python would keep.
    is_ambiguous: bool,
    /// It is a field of an object that Python printed. Python writes no raw line break there, so any is the terminal's.
    is_printed_field: bool,
}

impl<'t> Literal<'t> {
    fn new(text: &'t str, at: usize, quotes: Quotes) -> Self {
        let slip = (quotes.open != DOUBLE.open).then_some(SlipKind::Quotes);
        let is_printed_field = slip.is_some() && text[..at].ends_with("='") && quotes.open == "'";
        Literal { text, at, quotes, slip, is_ambiguous: false, is_printed_field }
    }

    fn next(&mut self) -> Option<Piece> {
        if self.is_printed_field {
            self.at = self.text.len() - self.text[self.at..].trim_start_matches(['\r', '\n']).len();
        }
        while self.continues() {}
        let (bytes, start, close) = (self.text.as_bytes(), self.at, self.quotes.close.as_bytes());
        let point = match *bytes.get(start)? {
            _ if bytes[start..].starts_with(close) => return None,
            b'\\' if self.quotes.is_raw() => {
                self.at = self.text.ceil_char_boundary(start + 2);
                return Some(Piece::Plain(start..self.at));
            }
            b'\\' => self.escape()?,
            control @ ..0x20 => {
                self.slip.get_or_insert(SlipKind::ControlCharacter);
                // A Windows line end is one line break.
                let (length, character) =
                    if bytes[start..].starts_with(b"\r\n") { (2, b'\n') } else { (1, control) };
                self.at += length;
                u32::from(character)
            }
            _ => {
                self.at = match close[0] {
                    b'"' => scan::string_stop(bytes, start + 1),
                    quote => {
                        scan::find(bytes, start + 1, |byte| byte == quote || matches!(byte, b'\\' | ..0x20))
                    }
                };
                return Some(Piece::Plain(start..self.at));
            }
        };
        Some(Piece::Point(start..self.at, point))
    }

    /// Consoles print a long string in parts, each on a line of its own. Node joins them with `+`, and
    /// Python's `pprint` with nothing, after a space or a line break in the string. Moves past such a joint.
    #[inline]
    fn continues(&mut self) -> bool {
        let Some(rest) = self.text[self.at..].strip_prefix(self.quotes.close) else { return false };
        let is_wrapped_by_python = self.slip == Some(SlipKind::Quotes)
            && (self.text[..self.at].ends_with(' ') || self.text[..self.at].ends_with("\\n"));
        let joint = if is_wrapped_by_python {
            Some(rest.strip_prefix(" +").unwrap_or(rest))
        } else {
            rest.strip_prefix(" +")
        };
        let Some(next) = joint.filter(|rest| rest.starts_with(['\r', '\n'])).map(str::trim_start) else {
            return false;
        };
        let Some(quotes) = Quotes::opening(next) else { return false };
        (self.at, self.quotes) = (self.text.len() - next.len() + quotes.open.len(), quotes);
        self.slip = Some(SlipKind::Quotes);
        true
    }

    /// Gives nothing if the text ends inside the escape.
    fn escape(&mut self) -> Option<u32> {
        let rest = &self.text.as_bytes()[self.at + 1..];
        let hex_digits = match rest.first() {
            Some(b'u') => 4,
            Some(b'x') => 2,
            Some(b'U') => 8,
            _ => 0,
        };
        let digit = |byte: &u8| char::from(*byte).to_digit(16);
        if rest.len() <= hex_digits && rest.iter().skip(1).all(|byte| digit(byte).is_some()) {
            self.at = self.text.len();
            return None;
        }
        let point = match rest[0] {
            b'\'' => Some(u32::from(b'\'')),
            _ if hex_digits > 0 => rest
                .get(1..=hex_digits)
                .and_then(|digits| digits.iter().try_fold(0, |point, byte| Some(point << 4 | digit(byte)?)))
                .filter(|&point| point <= 0x10FFFF),
            letter => short_escape(letter).map(u32::from),
        };
        if point.is_none() || matches!(rest[0], b'\'' | b'x' | b'U') {
            self.slip.get_or_insert(SlipKind::Escape);
            // In double quotes `\x41` may as well be a path with its backslash unescaped.
            self.is_ambiguous |= point.is_none() || hex_digits > 0 && self.quotes.open == DOUBLE.open;
        }
        self.at += if point.is_some() { 2 + hex_digits } else { 1 };
        Some(point.unwrap_or(u32::from(b'\\')))
    }
}

/// What JSON's backslash makes of this letter, unless digits follow it.
#[inline(always)]
fn short_escape(letter: u8) -> Option<u8> {
    Some(match letter {
        b'"' | b'\\' | b'/' => letter,
        b'n' => 0x0A,
        b't' => 0x09,
        b'r' => 0x0D,
        b'b' => 0x08,
        b'f' => 0x0C,
        _ => return None,
    })
}

/// Decodes from `at` for as long as there is only plain text and short escapes, as in nearly all JSON that is written
/// into a string. Gives where that ends.
fn decode_usual(bytes: &[u8], mut at: usize, decoded: &mut Vec<u8>) -> usize {
    loop {
        let stop = scan::string_stop(bytes, at);
        match bytes[at..].first_chunk::<16>() {
            // Most stretches are short, and copying a fixed length needs no call.
            Some(block) if stop - at <= block.len() => {
                let length = decoded.len() + stop - at;
                decoded.extend_from_slice(block);
                decoded.truncate(length);
            }
            _ => decoded.extend_from_slice(&bytes[at..stop]),
        }
        let [b'\\', letter, ..] = bytes[stop..] else { return stop };
        let Some(byte) = short_escape(letter) else { return stop };
        decoded.push(byte);
        at = stop + 2;
    }
}

impl<'t> Reader<'t> {
    /// Reads the literal that starts with a double quote here.
    #[inline(always)]
    pub(super) fn string(&mut self) -> ReadResult {
        if self.plain_string().is_some() { Ok(()) } else { self.escaped_string() }
    }

    /// Reads the literal here and gives its content, if that needs no decoding. Otherwise nothing is read.
    #[inline(always)]
    pub(super) fn plain_string(&mut self) -> Option<&'t [u8]> {
        let (bytes, start) = (self.text.as_bytes(), self.at);
        let stop = scan::string_stop(bytes, start + 1);
        let content = bytes.get(start + 1..stop)?;
        if bytes.get(stop) != Some(&b'"') || content.is_empty() && bytes.get(stop + 1) == Some(&b'"') {
            return None;
        }
        self.at = stop + 1;
        self.push(tag::STRING, start);
        Some(content)
    }

    #[inline(never)]
    fn escaped_string(&mut self) -> ReadResult {
        let is_tripled = self.text.as_bytes()[self.at..].starts_with(TRIPLE.open.as_bytes());
        self.decode_string(if is_tripled { TRIPLE } else { DOUBLE })
    }

    #[inline(never)]
    pub(super) fn decode_string(&mut self, quotes: Quotes) -> ReadResult {
        let start = self.at;
        let mut content = Literal::new(self.text, start + quotes.open.len(), quotes);
        let decoded = &mut self.document.decoded;
        let decoded_start = decoded.len();
        decoded.reserve((self.text.len() - start).min(USUAL_DECODED_BYTES));
        loop {
            if content.quotes.open == DOUBLE.open && !content.is_printed_field {
                content.at = decode_usual(self.text.as_bytes(), content.at, decoded);
            }
            match content.next() {
                Some(Piece::Plain(range)) => decoded.extend_from_slice(&self.text.as_bytes()[range]),
                Some(Piece::Point(_, point)) => wtf8::push(decoded, decoded_start, point),
                None => break,
            }
        }
        let is_closed = content.at < self.text.len();
        self.at = content.at + if is_closed { content.quotes.close.len() } else { 0 };
        // The line end that an editor adds to a file is no part of a string that was cut off.
        let is_final_break = |kind: &SlipKind| {
            !is_closed
                && *kind == SlipKind::ControlCharacter
                && !self.text[start..].trim_end().contains(char::is_control)
        };
        if let Some(kind) = content.slip.filter(|kind| !is_final_break(kind)) {
            let json = wtf8::quote(&self.document.decoded[decoded_start..]);
            self.slip(kind, start..self.at, (!content.is_ambiguous).then_some(&json));
        }
        self.push_decoded(start, decoded_start, if is_closed { 0 } else { flag::OPEN });
        if is_closed { Ok(()) } else { Err(FaultKind::End) }
    }

    pub(super) fn push_decoded(&mut self, start: usize, decoded_start: usize, flags: u32) {
        let TapeSlot(head, end) = TapeSlot::new(tag::DECODED, start, self.at);
        let content = TapeSlot(decoded_start as u32, self.document.decoded.len() as u32);
        self.append([TapeSlot(head, end | flags), content]);
    }
}
