//! Finds where a table's row ends. A quote that is not closed never swallows the rows below it unseen.

use super::table::{Cells, column_names};
use super::{Flaw, Scan};

pub fn next_row(bytes: &[u8], is_last: bool, delimiter: char, columns: &[String]) -> Scan {
    let line_ends = bytes.iter().take_while(|&&byte| is_line_end(byte)).count();
    if line_ends > 0 {
        return Scan::Gap(line_ends);
    }
    match end_of_row(bytes, is_last, delimiter as u8, columns.len()) {
        Scan::Record(row) if str::from_utf8(&bytes[..row.end]).is_err() => Scan::Flawed(row, Flaw::NotUtf8),
        Scan::Record(row) if is_filler(&bytes[..row.end], delimiter, columns) => Scan::Gap(row.end),
        other => other,
    }
}

fn is_line_end(byte: u8) -> bool {
    matches!(byte, b'\r' | b'\n')
}

fn end_of_row(bytes: &[u8], is_last: bool, delimiter: u8, width: usize) -> Scan {
    let (mut at, mut column) = (0, 0);
    loop {
        if bytes.get(at) == Some(&b'"') {
            let closing = closing_quote(bytes, at);
            let after = closing.and_then(|quote| bytes[quote + 1..].iter().find(|&&byte| byte != b' '));
            if after.is_none() && !is_last {
                return Scan::Unfinished;
            }
            let cell = &bytes[at + 1..closing.unwrap_or(bytes.trim_ascii_end().len())];
            // In `"5 inch⏎3,"{""a…`, the second quote opens the next row's cell, so more text follows it.
            let ends_well =
                closing.is_some() && after.is_none_or(|&byte| byte == delimiter || is_line_end(byte));
            match (memchr::memchr2(b'\r', b'\n', cell), closing) {
                (Some(line), _) if !ends_well || holds_rows(cell, delimiter, column, width) => {
                    return Scan::Flawed(0..at + 1 + line, Flaw::OpenQuote);
                }
                (_, None) => return Scan::Flawed(0..at + 1 + cell.len(), Flaw::CutRow),
                (_, Some(quote)) => at = quote + 1,
            }
        }
        match memchr::memchr3(delimiter, b'\r', b'\n', &bytes[at..]) {
            Some(length) if bytes[at + length] == delimiter => (at, column) = (at + length + 1, column + 1),
            Some(length) => return Scan::Record(0..at + length),
            None if is_last => return Scan::Record(0..bytes.len()),
            None => return Scan::Unfinished,
        }
    }
}

/// Two quotes together stand for one within the cell.
fn closing_quote(bytes: &[u8], opening: usize) -> Option<usize> {
    let mut at = opening + 1;
    loop {
        at += memchr::memchr(b'"', &bytes[at..])?;
        if bytes.get(at + 1) != Some(&b'"') {
            return Some(at);
        }
        at += 2;
    }
}

/// Whether the cell's lines are rows of this very table, as they are between two stray quotes in one column.
fn holds_rows(cell: &[u8], delimiter: u8, column: usize, width: usize) -> bool {
    // Prose can have a comma or two on each of a few lines.
    const FEWEST_ROWS: usize = 5;
    let delimiters_by_line = Vec::from_iter(
        cell.split(|&byte| byte == b'\n').map(|line| memchr::memchr_iter(delimiter, line).count()),
    );
    let [first, between @ .., last] = &delimiters_by_line[..] else { return false };
    width > 1
        && !cell.contains(&b'"')
        && (first + column + 1, *last) == (width, column)
        && between.len() >= FEWEST_ROWS
        && between.iter().all(|delimiters| delimiters + 1 == width)
}

/// An empty row, or the header again, as where two files were joined.
fn is_filler(row: &[u8], delimiter: char, columns: &[String]) -> bool {
    let cells = || Cells::read(row, delimiter);
    if row.iter().all(|&byte| byte.is_ascii_whitespace() || byte == b'"' || byte == delimiter as u8) {
        // In a table of one column, pandas quotes a missing value so that its row is not lost.
        return row.trim_ascii() != b"\"\"" && cells().is_blank();
    }
    // Looking for a bracket spares nearly every row of data the reading of its cells.
    columns.len() > 1
        && memchr::memchr2(b'{', b'[', row).is_none()
        && column_names(cells().iter(), columns.len()) == columns
}
