//! Tells from the start of a log how its records are laid out.

use std::borrow::Cow;

use serde::{Deserialize, Serialize};

use super::{Scan, table, values};
use crate::json::{self, JsonPath, Kind, Value};
use crate::schema::{Level, Outline, Types};

const SAMPLED_LINES: usize = 200;

/// How the records of a log are laid out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(tag = "kind", rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Layout {
    /// JSON Lines.
    Lines,
    /// Values one after another, which may be indented.
    Values,
    /// The items of one array.
    Array,
    /// CSV or TSV.
    Table {
        /// A comma, a semicolon or a tab.
        delimiter: char,
        /// Their names. One without a name is `column1`, `column2` and so on.
        columns: Vec<String>,
    },
}

impl Layout {
    /// The text that is checked for a record. A table's row becomes an object.
    pub fn text_of<'b>(&self, record: &'b [u8], at: Option<&JsonPath>) -> Cow<'b, [u8]> {
        match self {
            Layout::Table { delimiter, columns } => {
                table::row_as_json(record, *delimiter, columns, at).into()
            }
            _ => record.into(),
        }
    }
}

/// What decides where the text alone does not.
#[derive(Clone, Copy)]
pub struct LayoutClues<'h> {
    pub outline: &'h Outline<'h>,
    pub at: Option<&'h JsonPath>,
}

/// Also gives the length of a table's header and what stands above it.
pub fn detect(start: &[u8], clues: LayoutClues) -> (Layout, usize) {
    let lines: Vec<_> = start
        .split(|&byte| byte == b'\n')
        .map(<[u8]>::trim_ascii)
        .filter(|line| !line.is_empty())
        .take(SAMPLED_LINES)
        .collect();
    let starts_as_json = lines.first().is_some_and(|line| matches!(line, [b'{' | b'[', ..]));
    let whole_lines = lines.iter().filter(|line| is_whole_line(line)).count();
    let partial_lines =
        lines.iter().filter(|line| matches!(line, [.., b',' | b'{' | b'['] | [b'}' | b']', ..])).count();
    if !starts_as_json
        && (2 * whole_lines <= lines.len()
            || clues.at.is_some() && !lines.first().is_some_and(|line| is_whole_line(line)))
        && let Some(table) = table::detect(start, clues.at)
    {
        return table;
    }
    let first_value = lines.iter().find(|line| matches!(line, [b'{' | b'[', ..]));
    let layout = match (first_value, lines.len()) {
        (None, _) => Layout::Lines,
        (Some(_), 2..) if partial_lines <= whole_lines => Layout::Lines,
        (Some([b'[', ..]), _) if is_array_of_records(start, clues) => Layout::Array,
        (Some(line), 1) if !matches!(after_first_value(line), [b'{' | b'[' | b',', ..]) => Layout::Lines,
        _ => Layout::Values,
    };
    (layout, 0)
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
        Scan::Gap(_) | Scan::Unfinished => &[],
    }
}

/// An array is the answer itself if another follows it, or if the schema wants an array of just such items.
fn is_array_of_records(start: &[u8], clues: LayoutClues) -> bool {
    let LayoutClues { outline, at } = clues;
    if at.is_some() || !outline.kinds.has(Kind::Array) {
        return true;
    }
    if !after_first_value(start).is_empty() {
        return false;
    }
    let text = String::from_utf8_lossy(start);
    let reading = json::read_prefix(&text, text.find('[').unwrap_or(0));
    let is_record = |item: Value| match item.kind() {
        Kind::Array => !outline.item_kinds.has(Kind::Array),
        Kind::Object => {
            let is_named = item.members().any(|member| outline.names(Level::Items, member.name()));
            !outline.item_kinds.has(Kind::Object) || outline.names_some() && !is_named
        }
        Kind::String => item.to_text().trim_start().starts_with('['),
        _ => false,
    };
    outline.kinds == Types::ANY
        || reading.partial().and_then(|array| array.items().next()).is_some_and(is_record)
}
