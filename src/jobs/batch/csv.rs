//! A batch's results as CSV that a spreadsheet opens safely.

use std::fmt::Display;

use serde::Deserialize;

use super::{Comparison, Failure, Summary};
use crate::report::print::phrases::name_of;

/// Without it, Excel does not read the file as UTF-8.
const BYTE_ORDER_MARK: &str = "\u{FEFF}";
const STOPPED: &str = "The run was stopped. Only the records before that are counted.";

impl Summary {
    /// One row for each group.
    pub fn to_csv(&self) -> String {
        let mut csv = header("count kind label path keyword example lines ids truncated");
        for group in &self.groups {
            csv += &row([
                number(group.count),
                text(&name_of(group.kind)),
                text(&group.label),
                text(group.path.as_deref().unwrap_or_default()),
                text(group.keyword.as_deref().unwrap_or_default()),
                text(&group.example),
                text(&Vec::from_iter(group.lines.iter().map(u64::to_string)).join(" ")),
                text(&Vec::from_iter(group.rows.iter().filter_map(|row| row.id.as_deref())).join(" ")),
                number(group.truncated),
            ]);
        }
        if !self.complete {
            csv += &row(["", "incomplete", STOPPED, "", "", "", "", "", ""].map(text));
        }
        csv
    }
}

impl Comparison {
    /// For each comparison, with the names of its runs: one row for the pass rate, and one for each group.
    /// `is_complete` says whether all runs were.
    pub fn to_csv(comparisons: &[(&Comparison, [&str; 2])], is_complete: bool) -> String {
        const COLUMNS: &str = "label before before_total after after_total difference low high trend broke mended p_value before_run after_run";
        let mut csv = header(COLUMNS);
        for (comparison, names) in comparisons {
            let groups = comparison.groups.iter().map(|group| (group, None));
            for (change, pairs) in [(&comparison.passed, comparison.pairs.as_ref())].into_iter().chain(groups)
            {
                let counts =
                    [change.before.count, change.before.total, change.after.count, change.after.total];
                // Adding zero turns -0 into 0.
                let shares = [change.difference, change.interval[0], change.interval[1]]
                    .map(|share| (share * 1e5).round() / 1e5 + 0.0);
                let mut cells = vec![text(&change.label)];
                cells.extend(counts.map(number));
                cells.extend(shares.map(number));
                cells.push(text(&name_of(change.trend)));
                cells.extend(pairs.map_or(["", "", ""].map(text), |pairs| {
                    [
                        number(pairs.broke.count),
                        number(pairs.mended.count),
                        number(format!("{:.3e}", pairs.p_value)),
                    ]
                }));
                cells.extend(names.map(text));
                csv += &row(cells);
            }
        }
        if !is_complete {
            csv += &row([STOPPED].into_iter().chain(COLUMNS.split(' ').skip(1).map(|_| "")).map(text));
        }
        csv
    }
}

/// A piece of the CSV that lists every record that does not pass. It comes in pieces, to be written as they are found.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum FailuresPiece {
    /// The names of the columns.
    Header,
    /// A log's name, and some of its failures.
    Rows(String, Vec<Failure>),
    /// The last row for the log of this name, if its run was stopped.
    Stop(String),
}

impl FailuresPiece {
    /// Whole rows, each with its line break.
    pub fn to_csv(&self) -> String {
        let row_of = |file: &str, failure: &Failure| {
            row([
                text(&failure.run.as_ref().map_or(file.into(), |run| format!("{file} ({run})"))),
                number(failure.row.line),
                number(failure.row.number),
                text(failure.row.id.as_deref().unwrap_or_default()),
                text(&name_of(failure.cause)),
                text(failure.path.as_deref().unwrap_or_default()),
                text(&failure.message),
            ])
        };
        match self {
            FailuresPiece::Header => header("file line record id cause path message"),
            FailuresPiece::Rows(file, failures) => {
                failures.iter().map(|failure| row_of(file, failure)).collect()
            }
            FailuresPiece::Stop(file) => row([file, "", "", "", "incomplete", "", STOPPED].map(text)),
        }
    }
}

fn header(names: &str) -> String {
    format!("{BYTE_ORDER_MARK}{}", row(names.split(' ').map(text)))
}

fn row(cells: impl IntoIterator<Item = String>) -> String {
    Vec::from_iter(cells).join(",") + "\r\n"
}

fn number(value: impl Display) -> String {
    format!("\"{value}\"")
}

/// An apostrophe goes before whatever a spreadsheet would run as a formula, as in `'=1+1`. Some spreadsheets start a
/// new cell after a semicolon, a tab or a line break whatever the quotes say, so each such piece counts as a cell.
fn text(value: &str) -> String {
    let inert = |piece: &str| {
        let start =
            piece.trim_start_matches(|first: char| first.is_whitespace() || "\"\u{FEFF}".contains(first));
        let apostrophe = if start.starts_with(['=', '+', '-', '@']) { "'" } else { "" };
        format!("{apostrophe}{}", piece.replace('"', "\"\""))
    };
    format!("\"{}\"", String::from_iter(value.split_inclusive([';', '\t', '\r', '\n']).map(inert)))
}

#[test]
fn no_cell_becomes_a_formula() {
    assert_eq!(text("=1;\t \"+2\na-b"), "\"'=1;\t' \"\"+2\na-b\"");
}
