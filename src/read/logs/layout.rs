//! Tells from the start of a log how its records are laid out.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{FENCE, Scan, table, values};
use crate::read::answers::is_answer_name;
use crate::text::json::{self, JsonPath, Kind};

const SAMPLED_LINES: usize = 200;

/// How the records of a log are laid out.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// JSON Lines.
    #[default]
    Lines,
    /// Values one after another, which may be indented.
    Values,
    /// The items of one array.
    Array,
    /// The items of a list inside a larger document.
    Nested {
        /// Their path, such as `$.results[*]`.
        #[cfg_attr(test, ts(as = "String"))]
        items: JsonPath,
    },
    /// CSV or TSV.
    Table {
        /// A comma, a semicolon or a tab.
        delimiter: char,
        /// The columns' names. One without a name is `column3`, and one that shares its name `output (column 3)`.
        columns: Vec<String>,
    },
    /// Records that a program has in a list, each written after [`Layout::RECORD_MARK`]. So nothing is guessed about
    /// where one ends, and it may be any text.
    #[cfg_attr(test, ts(skip))]
    Given,
}

impl Layout {
    /// Starts each record of [`Layout::Given`]. UTF-8 never has this byte.
    pub const RECORD_MARK: u8 = 0xF8;

    /// What is left of `at` for one record: `$.output` of `$.results[*].output`. Nothing if it ends at the records.
    pub(crate) fn path_in_record(&self, at: &JsonPath) -> Option<JsonPath> {
        // Given records were not found by following the path, so a list that it names is within each.
        let has_own_list = *self == Layout::Given && !matches!(at.way_to_items(), [] | [None]);
        if has_own_list { Some(at.clone()) } else { at.in_item() }
    }

    /// The text that is checked for a record. A table's row becomes an object.
    pub fn text_of<'b>(&self, record: &'b [u8]) -> Cow<'b, [u8]> {
        match self {
            Layout::Table { delimiter, columns } => table::row_as_json(record, *delimiter, columns).into(),
            _ => record.into(),
        }
    }
}

/// What the schema and the options suggest, for a log whose layout its text alone does not tell.
#[derive(Clone, Copy)]
pub struct LayoutClues<'h> {
    pub top_array: TopArray,
    pub at: Option<&'h JsonPath>,
}

/// What an array at the start of a log is.
#[derive(Clone, Copy)]
pub enum TopArray {
    ListOfRecords,
    /// A list of records, unless another value follows it. Then it is the first record.
    ListIfAlone,
    OneRecord,
}

/// Also gives the length of a table's header and what stands above it.
pub fn detect(start: &[u8], clues: LayoutClues) -> (Layout, usize) {
    if start.first() == Some(&Layout::RECORD_MARK) {
        return (Layout::Given, 0);
    }
    // In `$[*].output`, the `[*]` may just mean each line or row.
    let leads_to_list = |at: &&JsonPath| match at.way_to_items() {
        [] => false,
        [None] => start.trim_ascii_start().starts_with(b"["),
        _ => true,
    };
    if let Some(at) = clues.at.filter(leads_to_list) {
        return (Layout::Nested { items: at.items() }, 0);
    }
    let lines: Vec<_> = start
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .take(SAMPLED_LINES)
        .collect();
    if may_be_table(&lines, clues)
        && let Some(table) = table::detect(start, clues.at)
    {
        return table;
    }
    let first_value = lines.iter().find(|line| matches!(line, [b'{' | b'[', ..]));
    let layout = match (first_value, lines.len()) {
        (_, 2..) if has_record_per_line(start, &lines) => Layout::Lines,
        (Some([b'[', ..]), _) if is_array_of_records(start, clues) => Layout::Array,
        (None, ..=1) => Layout::Lines,
        (Some(line), 1) if !matches!(after_first_value(line), [b'{' | b'[' | b',', ..]) => Layout::Lines,
        _ => Layout::Values,
    };
    (layout, 0)
}

fn may_be_table(lines: &[&[u8]], clues: LayoutClues) -> bool {
    let Some(&first) = lines.first() else { return false };
    let is_header = || {
        clues.at.is_some()
            || table::is_id_name(first)
            || first.split(|&byte| byte == b'\t').any(is_answer_name)
    };
    let whole_lines = lines.iter().filter(|line| is_whole_line(line)).count();
    !matches!(first, [b'{' | b'[', ..])
        && (2 * whole_lines <= lines.len() || is_header() && !is_whole_line(first))
}

fn has_record_per_line(start: &[u8], lines: &[&[u8]]) -> bool {
    let count = |test: fn(&[u8]) -> bool| lines.iter().filter(|line| test(line)).count();
    // A record that was cut off may end in anything.
    if count(|line| matches!(line, [b'{', _, ..]) && !line.ends_with(b"},")) == lines.len() {
        return true;
    }
    let has_indented_value =
        count(|line| matches!(line, [.., b'{' | b'['])) > 0 && count(|line| matches!(line, b"}" | b"]")) > 0;
    // One closing fence may be that of the whole log.
    let has_fences = count(|line| line == FENCE) > 1;
    let partial_lines = count(|line| matches!(line, [.., b',' | b'{' | b'['] | [b'}' | b']', ..]));
    let has_json = count(|line| matches!(line, [b'{' | b'[', ..])) > 0;
    !has_indented_value
        && !has_fences
        && !is_one_array(start)
        && (partial_lines <= count(is_whole_line) || !has_json)
}

/// Whether the text is one array over several lines, however they are broken. Its start alone may be given.
fn is_one_array(start: &[u8]) -> bool {
    let text = String::from_utf8_lossy(start);
    let reading = json::read(&text);
    reading.value().is_some_and(|value| value.is(Kind::Array) && (!value.is_open() || value.len() > 2))
}

/// An object with something wrong in or after it is a record too.
fn is_whole_line(line: &[u8]) -> bool {
    match line {
        [.., b',' | b'{' | b'['] => false,
        [b'{', ..] | [b'[', .., b']'] => true,
        _ => str::from_utf8(line).is_ok_and(|line| json::read(line).is_json()),
    }
}

fn after_first_value(bytes: &[u8]) -> &[u8] {
    match values::next_value(bytes, true) {
        Scan::Record(first) => bytes[first.end..].trim_ascii_start(),
        _ => &[],
    }
}

fn is_array_of_records(start: &[u8], clues: LayoutClues) -> bool {
    match clues.top_array {
        TopArray::ListOfRecords => true,
        TopArray::ListIfAlone => after_first_value(start).is_empty(),
        TopArray::OneRecord => false,
    }
}
