//! Byte offsets become what editors count: UTF-16 units, lines and columns.

use serde::{Deserialize, Serialize};

use super::{Range, wtf8};

/// A place in a text. What stands there is `text.slice(start, end)` in JavaScript, and `&text[span.bytes()]` in Rust.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Span {
    /// In UTF-16 units from the start of the text.
    pub start: usize,
    /// Just past the last character, in UTF-16 units from the start of the text.
    pub end: usize,
    /// The line of `start`, from 1.
    pub line: usize,
    /// The column of `start` in UTF-16 units, from 1.
    pub column: usize,
    #[serde(skip)]
    first_byte: usize,
    #[serde(skip)]
    end_byte: usize,
}

impl Span {
    /// For what has no place of its own.
    pub const START: Span = Span { start: 0, end: 0, line: 1, column: 1, first_byte: 0, end_byte: 0 };

    /// The same place in bytes. In a text that was given as bytes, they count from after any byte-order mark.
    ///
    /// The JSON form of a span has no bytes, so the range of a span that was deserialised is empty.
    pub fn bytes(self) -> std::ops::Range<usize> {
        self.first_byte..self.end_byte
    }
}

/// Bytes between two remembered positions.
const STRIDE: usize = 1024;

/// `units` and `line_start` count UTF-16 units from the start of the text.
#[derive(Clone, Copy)]
struct Position {
    units: usize,
    line: usize,
    line_start: usize,
}

impl Position {
    fn after(self, bytes: &[u8]) -> Position {
        let Some(last_break) = memchr::memrchr(b'\n', bytes) else {
            return Position { units: self.units + units(bytes), ..self };
        };
        let (lines, rest) = bytes.split_at(last_break + 1);
        let line_start = self.units + units(lines);
        let line = self.line + memchr::memchr_iter(b'\n', lines).count();
        Position { units: line_start + units(rest), line, line_start }
    }
}

fn units(bytes: &[u8]) -> usize {
    if bytes.is_ascii() {
        return bytes.len();
    }
    if crate::host::counts_code_points() {
        return wtf8::length(bytes);
    }
    // A code point of four bytes takes a second unit.
    wtf8::length(bytes) + bytes.iter().filter(|&&byte| byte >= 0xF0).count()
}

/// Converts ranges in any order, reading the text once and only as far as asked.
pub struct Positions<'t> {
    bytes: &'t [u8],
    strides: Vec<Position>,
    /// The offset that was asked for last. Lists are mostly in the order of the text, so the next is often just after it.
    latest: Option<(usize, Position)>,
}

impl<'t> Positions<'t> {
    pub fn new(text: &'t str) -> Self {
        Positions { bytes: text.as_bytes(), strides: Vec::new(), latest: None }
    }

    pub fn span(&mut self, range: Range) -> Span {
        let start = self.at(range.start);
        let end = match self.bytes.get(range.clone()) {
            Some(short) if short.len() < STRIDE => start.units + units(short),
            _ => self.at(range.end).units,
        };
        Span {
            start: start.units,
            end,
            line: start.line,
            column: (start.units + 1).saturating_sub(start.line_start).max(1),
            first_byte: range.start,
            end_byte: range.end,
        }
    }

    fn at(&mut self, offset: usize) -> Position {
        if self.strides.is_empty() {
            // Editors give a byte-order mark no column.
            let line_start = if self.bytes.starts_with("\u{FEFF}".as_bytes()) { 1 } else { 0 };
            self.strides.push(Position { units: 0, line: 1, line_start });
        }
        let stride = offset / STRIDE;
        for known in self.strides.len() - 1..stride {
            self.strides.push(self.strides[known].after(&self.bytes[known * STRIDE..][..STRIDE]));
        }
        let latest = self.latest.filter(|(latest, _)| (stride * STRIDE..=offset).contains(latest));
        let (start, known) = latest.unwrap_or((stride * STRIDE, self.strides[stride]));
        let position = known.after(&self.bytes[start..offset]);
        self.latest = Some((offset, position));
        position
    }
}
