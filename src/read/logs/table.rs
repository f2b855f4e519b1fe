//! CSV and TSV, as pandas and spreadsheets save them. A row is checked as an object with a member for each column.

use std::borrow::Cow;

use csv_core::{ReadRecordResult, ReaderBuilder};
use hashbrown::HashMap;

use super::Layout;
use crate::read::answers::is_answer_name;
use crate::text::json::{JsonPath, Kind, Selector};
use crate::text::tree::quote;
use crate::text::writer::Writer;

const DELIMITERS: [char; 3] = ['\t', ',', ';'];
/// A header stands within so many filled rows of the top.
const TITLE_ROWS: usize = 12;
const SAMPLED_ROWS: usize = 200;

/// One row's cells, without their quoting.
pub struct Cells {
    content: Vec<u8>,
    ends: Vec<usize>,
    /// The bytes that the row took.
    length: usize,
}

impl Cells {
    /// The first row in these bytes.
    pub fn read(bytes: &[u8], delimiter: char) -> Cells {
        thread_local! {
            // Building a reader's tables takes far longer than reading a row.
            static READERS: [std::cell::RefCell<csv_core::Reader>; 3] =
                DELIMITERS.map(|delimiter| ReaderBuilder::new().delimiter(delimiter as u8).build().into());
        }
        let position = DELIMITERS.iter().position(|known| *known == delimiter).unwrap_or(0);
        READERS.with(|readers| Cells::read_with(&mut readers[position].borrow_mut(), bytes))
    }

    fn read_with(reader: &mut csv_core::Reader, bytes: &[u8]) -> Cells {
        reader.reset();
        let mut cells = Cells { content: vec![0; 1024], ends: vec![0; 16], length: 0 };
        let (mut written, mut count) = (0, 0);
        loop {
            let (result, read, more_written, more_cells) = reader.read_record(
                &bytes[cells.length..],
                &mut cells.content[written..],
                &mut cells.ends[count..],
            );
            cells.length += read;
            written += more_written;
            count += more_cells;
            match result {
                ReadRecordResult::InputEmpty => {}
                ReadRecordResult::OutputFull => cells.content.resize(2 * cells.content.len(), 0),
                ReadRecordResult::OutputEndsFull => cells.ends.resize(2 * cells.ends.len(), 0),
                ReadRecordResult::Record | ReadRecordResult::End => break,
            }
        }
        cells.ends.truncate(count);
        cells
    }

    pub fn iter(&self) -> impl Iterator<Item = &[u8]> {
        let starts = [0].into_iter().chain(self.ends.iter().copied());
        starts.zip(&self.ends).map(|(start, &end)| &self.content[start..end])
    }

    fn get(&self, column: usize) -> &[u8] {
        self.iter().nth(column).unwrap_or_default().trim_ascii()
    }

    pub fn is_blank(&self) -> bool {
        self.iter().all(|cell| cell.trim_ascii().is_empty())
    }
}

/// An empty cell is null.
pub fn row_as_json(row: &[u8], delimiter: char, columns: &[String]) -> Vec<u8> {
    let cells = Cells::read(row, delimiter);
    let mut contents: Vec<_> = cells.iter().take(columns.len()).map(Cow::Borrowed).collect();
    // Cells past the header's last stay with that column, so that nothing is dropped unseen.
    for extra in cells.iter().skip(columns.len()).filter(|cell| !cell.trim_ascii().is_empty()) {
        if let Some(last) = contents.last_mut() {
            last.to_mut().extend([&[delimiter as u8], extra].concat());
        }
    }
    let mut writer = Writer::spaced();
    writer.open(Kind::Object, None);
    for (name, cell) in columns.iter().zip(contents) {
        writer.key(&quote(name), None);
        match &*String::from_utf8_lossy(&cell) {
            "" => writer.scalar("null", None),
            text => writer.scalar(quote(text), None),
        }
    }
    writer.close(Kind::Object, None);
    writer.into_builder().into_bytes()
}

fn column_of(at: Option<&JsonPath>) -> Option<&String> {
    match at?.selectors() {
        [Selector::Name(name)] => Some(name),
        _ => None,
    }
}

/// If the text is a table with answers in a column: its layout, and how many bytes stand above its first row of data.
pub fn detect(start: &[u8], at: Option<&JsonPath>) -> Option<(Layout, usize)> {
    let tables = DELIMITERS.into_iter().filter_map(|delimiter| Sample::read(start, delimiter, column_of(at)));
    // In a tie the tab wins, since commas in a TSV's cells are likelier than tabs in a CSV's.
    let best = tables.min_by_key(|table| std::cmp::Reverse((table.answers, table.width)))?;
    Some(best.layout())
}

/// The start of a text, read as a table with one delimiter.
struct Sample {
    delimiter: char,
    rows: Vec<Cells>,
    /// The commonest number of cells in a row.
    width: usize,
    /// The most cells in any one column that look like answers.
    answers: usize,
    header: Option<usize>,
    first_row: usize,
}

impl Sample {
    fn read(start: &[u8], delimiter: char, wanted: Option<&String>) -> Option<Sample> {
        let mut rows = Vec::new();
        let mut rest = start;
        while rows.len() < SAMPLED_ROWS && !rest.is_empty() {
            let cells = Cells::read(rest, delimiter);
            rest = &rest[cells.length..];
            rows.push(cells);
        }
        let filled = || rows.iter().filter(|row| !row.is_blank());
        let rows_of = |width: &usize| filled().filter(|row| row.ends.len() == *width).count();
        let width = filled().map(|row| row.ends.len()).max_by_key(|width| (rows_of(width), *width))?;
        let mut answers_by_column = vec![0; width];
        for row in filled().filter(|row| row.ends.len() == width) {
            for (column, _) in row.iter().enumerate().filter(|(_, cell)| holds_answer(cell)) {
                answers_by_column[column] += 1;
            }
        }
        let (column, answers) =
            answers_by_column.into_iter().enumerate().max_by_key(|(_, answers)| *answers)?;
        let names = |row: &Cells, name: &String| row.iter().any(|cell| cell.trim_ascii() == name.as_bytes());
        let names_answer =
            |row: &Cells| row.ends.len() == width && row.iter().any(|cell| is_answer_name(cell.trim_ascii()));
        let first_data = (0..rows.len()).find(|&position| is_data(&rows[position..], column));
        let top = top_rows(&rows[..first_data.unwrap_or(rows.len())], width);
        let named = wanted.and_then(|name| top.iter().position(|row| names(row, name)));
        let named = named.or_else(|| top.iter().position(names_answer));
        let header = named.or_else(|| header_among(top, width, column));
        let first_row = header.map_or(first_data.unwrap_or(0), |header| header + 1);
        // Lines of JSON under a title are no table. In a column of its own, an answer is quoted.
        let has_quoted_answer =
            || start.split(|&byte| byte == b'\n').any(|line| matches!(line, [b'"', b'{' | b'[' | b'`', ..]));
        // The user expects a column, so a text with regular columns is a table even if it lacks that one.
        let is_regular = wanted.is_some()
            && width > 1
            && rows_of(&width) == filled().count()
            && !rows[0].content.contains(&b'{');
        let lists_ids = answers == 0 && header == Some(0) && rows[0].iter().any(is_id_name);
        let is_table =
            named.is_some() || lists_ids || is_regular || answers > 0 && (width > 1 || has_quoted_answer());
        is_table.then_some(Sample { delimiter, rows, width, answers, header, first_row })
    }

    fn layout(self) -> (Layout, usize) {
        let header = self.header.into_iter().flat_map(|header| self.rows[header].iter());
        let columns = column_names(header, self.width);
        let skipped = self.rows[..self.first_row].iter().map(|row| row.length).sum();
        (Layout::Table { delimiter: self.delimiter, columns }, skipped)
    }
}

/// A column without a name goes by its number, as `column3`. Two that are both headed `output` become
/// `output (column 2)` and `output (column 3)`, so that `$.output` cannot check one and overlook the other.
pub fn column_names<'h>(header: impl Iterator<Item = &'h [u8]>, width: usize) -> Vec<String> {
    let mut names = Vec::from_iter(header.map(|cell| String::from_utf8_lossy(cell).trim().to_string()));
    names.resize(names.len().max(width), String::new());
    let mut columns_by_name: HashMap<String, Vec<usize>> = HashMap::new();
    for (column, name) in names.iter_mut().enumerate() {
        if name.is_empty() {
            *name = format!("column{}", column + 1);
        }
        columns_by_name.entry(name.clone()).or_default().push(column);
    }
    for (name, columns) in columns_by_name.into_iter().filter(|(_, columns)| columns.len() > 1) {
        // Tables that were joined repeat their id. The first keeps its name, so that the rows still have one.
        for column in columns.into_iter().skip(usize::from(is_id_name(name.as_bytes()))) {
            names[column] = format!("{name} (column {})", column + 1);
        }
    }
    names
}

/// Whether this is a name such as `id` or `question_id`.
pub fn is_id_name(name: &[u8]) -> bool {
    name.trim_ascii().rsplit(|&byte| byte == b'_').next().is_some_and(|word| word.eq_ignore_ascii_case(b"id"))
}

/// The rows that can be the header. They end at the first with a name in every cell: below it, `output` is data.
fn top_rows(above_data: &[Cells], width: usize) -> &[Cells] {
    let is_name = |cell: &[u8]| !matches!(cell.trim_ascii(), [] | [b'0'..=b'9', ..] | [.., b':']);
    // pandas leaves the name of its index empty.
    let is_full = |row: &Cells| {
        width > 1
            && row.ends.len() == width
            && row.iter().enumerate().all(|(column, cell)| is_name(cell) || column == 0 && cell.is_empty())
    };
    let filled = above_data.iter().enumerate().filter(|(_, row)| !row.is_blank());
    let last = filled.enumerate().find(|(count, (_, row))| count + 1 == TITLE_ROWS || is_full(row));
    last.map_or(above_data, |(_, (position, _))| &above_data[..=position])
}

/// Title rows may stand above the header, but they leave the answers' column empty, or have a sentence in it.
fn header_among(rows: &[Cells], width: usize, column: usize) -> Option<usize> {
    let candidates =
        || rows.iter().enumerate().filter(|(_, row)| row.ends.len() >= width && !row.get(column).is_empty());
    let names = |row: &Cells| row.iter().filter(|cell| !cell.trim_ascii().is_empty()).count();
    let fullest = candidates().find(|(_, row)| names(row) > 1 || !row.get(column).contains(&b' '));
    fullest.or_else(|| candidates().next()).map(|(position, _)| position)
}

/// Whether the first of these rows is data. Where the answer is prose, its number shows that: `7`, or `q7` above `q8`.
fn is_data(rows: &[Cells], column: usize) -> bool {
    let is_number = |cell: &[u8]| !cell.is_empty() && cell.iter().all(u8::is_ascii_digit);
    let stem = |row: &Cells| {
        let cell = row.get(0);
        let digits = cell.iter().rev().take_while(|byte| byte.is_ascii_digit()).count();
        (digits > 0).then(|| cell[..cell.len() - digits].to_vec())
    };
    let (row, answer) = (&rows[0], rows[0].get(column));
    let is_numbered = is_number(row.get(0)) || stem(row).is_some() && stem(row) == rows.get(1).and_then(stem);
    holds_answer(answer) || is_numbered && !answer.is_empty() && !is_number(answer)
}

/// A cell that a wrong delimiter has cut out of the middle of some JSON does not count.
fn holds_answer(cell: &[u8]) -> bool {
    let cell = cell.trim_ascii();
    let count = |wanted: u8| cell.iter().filter(|&&byte| byte == wanted).count();
    matches!(
        cell,
        [b'{', .., b'}'] | [b'[', b'{' | b'[' | b'"' | b'\'' | b'\n' | b'\r' | b'0'..=b'9', .., b']']
    ) && count(b'{') == count(b'}')
        || memchr::memmem::find(cell, b"```").is_some() && count(b'{') > 0
        || cell.starts_with(b"<think>")
}
