//! Cuts a log into its records, a block of bytes at a time, so that a file of any size takes flat memory.

mod layout;
mod nested;
mod rows;
mod table;
mod values;

pub use layout::{Layout, LayoutClues, TopArray};
use nested::Descent;
use serde::{Deserialize, Serialize};
pub use table::is_id_name;

use crate::limits;
use crate::text::json::Range;

/// Enough of a pasted text to tell a log from one answer.
const GLANCED_BYTES: usize = 64 * 1024;

const FENCE: &[u8] = b"```";

/// How far a log has been read. It is plain data, so a host can kill a worker and go on in another.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Cursor {
    /// How the log is laid out.
    pub layout: Layout,
    /// The bytes before the cursor.
    pub offset: u64,
    line: u64,
    records: u64,
    is_in_array: bool,
    descent: Descent,
    /// The rest of this line belongs to a record that was too large.
    is_skipping: bool,
    /// The whole log stands in a code fence.
    is_fenced: bool,
}

/// Where a record is in its log.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Row {
    /// Which record it is, from 1.
    pub number: u64,
    /// The line on which it starts, from 1.
    pub line: u64,
    /// Its first byte, in the log as UTF-8.
    pub start: u64,
    /// The byte after its last.
    pub end: u64,
    /// Its `custom_id`, `question_id`, `id` or the like, or what the option `id` names.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub id: Option<String>,
}

pub struct Record<'b> {
    /// As it stands in the log.
    pub bytes: &'b [u8],
    pub row: Row,
    pub flaw: Option<Flaw>,
}

/// Damage to the file itself, which is why a record is not checked.
#[derive(Clone, Copy, PartialEq)]
pub enum Flaw {
    /// The file ends before its array does. The record is empty, and stands for whatever was lost.
    LostEnd,
    /// The file ends within a quoted cell of its last line.
    CutRow,
    /// A document does not have the list that `at` names, or that list is empty.
    NoList,
    /// A cell's quote is not closed, so it is not known where the row ends.
    OpenQuote,
    /// An item's bracket is not closed, and other items follow it.
    OpenBracket,
    /// A table's row is in another encoding.
    NotUtf8,
}

/// What a layout's scanner finds at the start of some bytes.
enum Scan {
    Record(Range),
    Flawed(Range, Flaw),
    /// So many bytes that are no record.
    Gap(usize),
    /// The record may go on in the next block.
    Unfinished,
}

impl Cursor {
    /// The cursor at the first record of a log that starts with these bytes.
    pub(crate) fn at_start(start: &[u8], clues: LayoutClues) -> Cursor {
        let text = start.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(start);
        // With more fences, they are the model's own, around each answer.
        let is_fenced = text.trim_ascii_start().starts_with(FENCE)
            && text.split(|&byte| byte == b'\n').filter(|line| line.starts_with(FENCE)).count() <= 2;
        let text = without_comments(if is_fenced { after_first_line(text) } else { text });
        let (layout, header_length) = layout::detect(text, clues);
        let mut cursor = Cursor {
            layout,
            offset: 0,
            line: 1,
            records: 0,
            is_in_array: false,
            descent: Descent::default(),
            is_skipping: false,
            is_fenced,
        };
        cursor.pass(&start[..start.len() - text.len() + header_length]);
        cursor
    }

    /// Where the cursor stands after the whole records of a block. Finding that checks none of them, so a host
    /// can hand the block to another thread and go on to the next.
    pub fn after(&self, block: &[u8], is_last: bool) -> Cursor {
        let mut records = Records::new(block, is_last, self.clone());
        records.by_ref().for_each(drop);
        records.cursor
    }

    fn pass(&mut self, bytes: &[u8]) {
        self.offset += bytes.len() as u64;
        self.line += memchr::memchr_iter(b'\n', bytes).count() as u64;
    }
}

fn after_first_line(text: &[u8]) -> &[u8] {
    let text = text.trim_ascii_start();
    memchr::memchr(b'\n', text).map_or(&text[text.len()..], |end| &text[end + 1..])
}

/// Only above JSON, since a table's header can start with `#` too.
fn without_comments(text: &[u8]) -> &[u8] {
    let mut rest = text;
    while matches!(rest.trim_ascii_start(), [b'#', ..] | [b'/', b'/', ..]) {
        rest = after_first_line(rest);
    }
    if matches!(rest.trim_ascii_start(), [b'{' | b'[', ..]) { rest } else { text }
}

/// Whether a pasted text that gave so many answers is better checked as a batch. A provider's stream is not: its many
/// lines give one answer.
pub fn looks_like_batch(text: &str, answers: usize, clues: LayoutClues) -> bool {
    let start = &text.as_bytes()[..text.len().min(GLANCED_BYTES)];
    let cursor = Cursor::at_start(start, clues);
    let records = Records::new(&start[cursor.offset as usize..], true, cursor.clone());
    let is_table = matches!(cursor.layout, Layout::Table { .. });
    let count = records.filter(|record| is_table || matches!(record.bytes, [b'{' | b'[', ..])).count();
    count > 1 && (count <= answers || is_table || cursor.layout == Layout::Array)
}

/// The whole records in a block that starts at the cursor.
pub struct Records<'b> {
    rest: &'b [u8],
    /// The log ends with this block.
    is_last: bool,
    pub cursor: Cursor,
}

impl<'b> Records<'b> {
    pub fn new(block: &'b [u8], is_last: bool, cursor: Cursor) -> Self {
        Records { rest: block, is_last, cursor }
    }

    fn advance(&mut self, length: usize) {
        let (passed, rest) = self.rest.split_at(length);
        self.cursor.pass(passed);
        self.rest = rest;
    }

    fn take(&mut self, range: Range, flaw: Option<Flaw>) -> Record<'b> {
        self.advance(range.start);
        self.cursor.records += 1;
        let Cursor { records: number, line, offset: start, .. } = self.cursor;
        let line = if matches!(self.cursor.layout, Layout::Given) { number } else { line };
        let bytes = &self.rest[..range.len()];
        self.advance(range.len());
        Record { bytes, row: Row { number, line, start, end: self.cursor.offset, id: None }, flaw }
    }

    fn scan(&mut self) -> Scan {
        if self.cursor.is_skipping {
            let is_given = matches!(self.cursor.layout, Layout::Given);
            let end_of_line = memchr::memchr(if is_given { Layout::RECORD_MARK } else { b'\n' }, self.rest);
            self.cursor.is_skipping = end_of_line.is_none();
            return Scan::Gap(end_of_line.unwrap_or(self.rest.len()));
        }
        if self.cursor.is_fenced && self.rest.trim_ascii() == FENCE {
            return if self.is_last { Scan::Gap(self.rest.len()) } else { Scan::Unfinished };
        }
        // A record past the limit is cut at the same byte, however much of it is at hand.
        let bytes = &self.rest[..self.rest.len().min(limits::ANSWER_BYTES + 1)];
        let is_last = self.is_last && bytes.len() == self.rest.len();
        match &self.cursor.layout {
            Layout::Lines => values::next_line(bytes, is_last),
            Layout::Values => values::next_value(bytes, is_last),
            Layout::Given => match memchr::memchr(Layout::RECORD_MARK, &bytes[1..]) {
                Some(length) => Scan::Record(1..1 + length),
                None if is_last => Scan::Record(1..bytes.len()),
                None => Scan::Unfinished,
            },
            Layout::Array => values::next_item(bytes, is_last, &mut self.cursor.is_in_array),
            Layout::Nested { items } => self.cursor.descent.next_item(bytes, is_last, items.way_to_items()),
            Layout::Table { delimiter, columns } => rows::next_row(bytes, is_last, *delimiter, columns),
        }
    }
}

impl<'b> Iterator for Records<'b> {
    type Item = Record<'b>;

    fn next(&mut self) -> Option<Record<'b>> {
        while !self.rest.is_empty() {
            match self.scan() {
                Scan::Record(range) => return Some(self.take(range, None)),
                Scan::Flawed(range, flaw) => return Some(self.take(range, Some(flaw))),
                Scan::Gap(length) => self.advance(length),
                Scan::Unfinished if self.rest.len() > limits::ANSWER_BYTES => {
                    self.cursor.is_skipping = true;
                    return Some(self.take(0..limits::ANSWER_BYTES + 1, None));
                }
                Scan::Unfinished => return None,
            }
        }
        // An array that never closes has lost at least its end, which must not pass unseen.
        if self.is_last && (std::mem::take(&mut self.cursor.is_in_array) || self.cursor.descent.abandon()) {
            return Some(self.take(0..0, Some(Flaw::LostEnd)));
        }
        None
    }
}
