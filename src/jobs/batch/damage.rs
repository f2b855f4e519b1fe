//! What is wrong with a log as a file, in words. Where that could falsify the rate, there is none.

use super::fields::{path_to, values_at};
use crate::assess::choose;
use crate::assess::prepared::Prepared;
use crate::read::keys::holds_object;
use crate::read::logs::{Flaw, Layout, is_id_name};
use crate::report::Cause;
use crate::report::print::counts::numeral;
use crate::text::json::{self, Kind, Value};

const SAVE_AS_UTF8: &str = r#"Save the file again as UTF-8: in Excel, choose "CSV UTF-8" under Save As, and in pandas, leave out "encoding"."#;

/// What becomes of a record with a flaw.
pub struct Loss {
    pub cause: Cause,
    pub sentence: String,
    /// More than this one record is in doubt.
    pub spoils_rate: bool,
}

pub fn of_record(flaw: Flaw, line: u64, layout: &Layout) -> Loss {
    let line = numeral(line as usize);
    let (cause, sentence) = match (flaw, layout) {
        (Flaw::LostEnd, _) => {
            (Cause::CutOff, "The file ends before its array does, so records may be missing.".into())
        }
        (Flaw::CutRow, _) => {
            (Cause::CutOff, "The file ends within a quoted cell, so rows may be missing.".into())
        }
        (Flaw::NoList, Layout::Nested { items }) => {
            (Cause::MissingField, format!("There is no list with items at {items}."))
        }
        (Flaw::NoList, _) => (Cause::MissingField, "There is no list.".into()),
        (Flaw::OpenQuote, _) => (
            Cause::NotJson,
            format!(
                "A quote in the row on line {line} is not closed, so the rows below it cannot be told apart. \
                 Close it, and write each quote within a cell twice."
            ),
        ),
        (Flaw::OpenBracket, _) => (
            Cause::NotJson,
            format!(
                "A bracket in an item on line {line} is not closed, so the items after it cannot be told apart."
            ),
        ),
        (Flaw::NotUtf8, _) => (Cause::NotJson, format!("Line {line} is not UTF-8. {SAVE_AS_UTF8}")),
    };
    Loss { cause, sentence, spoils_rate: matches!(flaw, Flaw::OpenQuote | Flaw::OpenBracket | Flaw::NotUtf8) }
}

/// For a file that is one object with a member for each answer, as in `{"q1": {…}, "q2": {…}, "q3": {…}}`. Offering
/// `$.q1` as the field would give the rate of a single answer. `likeliest` is the field that would be offered.
pub fn of_keyed_answers(prepared: &Prepared, likeliest: &str, records: &[Value]) -> Option<String> {
    // Two may be an answer and its reference.
    const FEWEST_ANSWERS: usize = 3;
    let &[document] = records else { return None };
    let answer = values_at(likeliest, records).next()?;
    let has_answer = |holder: &Value| holder.members().any(|member| member.value.range() == answer.range());
    let holder =
        [document].into_iter().chain(document.members().map(|member| member.value)).find(has_answer)?;
    let is_like_it = |value: Value| match answer.kind() {
        Kind::String => holds_object(value),
        _ => choose::has_telling_key(value, prepared.outline()),
    };
    let answers = holder.members().filter(|member| is_like_it(member.value)).count();
    (answers >= FEWEST_ANSWERS && 2 * answers > holder.len()).then(|| {
        format!(
            "The answers seem to be the members of one object, at {}. Save them as a list or as JSON Lines: in \
             pandas, give to_json orient=\"records\".",
            path_to(holder, document)
        )
    })
}

/// What a table's header and first rows show. `column` is the path of its answers.
pub fn of_table(
    prepared: &Prepared,
    layout: &Layout,
    column: Option<&str>,
    rows: &[Value],
) -> Option<String> {
    let Layout::Table { columns, .. } = layout else { return None };
    if columns.iter().any(|name| name.contains(char::REPLACEMENT_CHARACTER)) {
        return Some(format!("The header is not UTF-8. {SAVE_AS_UTF8}"));
    }
    if prepared.options.at.is_none() && columns.iter().all(|name| is_id_name(name.as_bytes())) {
        return Some("The table has only ids, and no column of answers.".into());
    }
    let column = column?;
    let cells = Vec::from_iter(values_at(column, rows).filter_map(Value::as_str).map(str::trim));
    let is_printed_by_python = |cell: &str| {
        let reading = json::read(cell);
        cell.trim_start_matches(['{', '[']).starts_with('\'')
            && reading.fault.is_none()
            && reading
                .value()
                .is_some_and(|value| value.is_container() && !choose::is_wrapper(prepared, value))
    };
    // A model that writes single quotes does so now and then, and not in every row.
    let is_json =
        |cell: &&str| cell.starts_with(['{', '[']) && cell.contains('"') && json::read(cell).is_json();
    let printed = cells.iter().filter(|cell| is_printed_by_python(cell)).count();
    (2 * printed > cells.len() && !cells.iter().any(is_json)).then(|| {
        format!(
            "The cells at {column} have single quotes, which is how pandas writes Python's dicts and lists. That is \
             not what the model sent. Save the model's own text, or apply json.dumps to the column first."
        )
    })
}
