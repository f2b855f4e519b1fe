//! A look at the start of a log, before any record is checked: its layout, and which field holds the answers.

use serde::{Deserialize, Serialize};

use crate::assess::prepared::Prepared;
use crate::assess::{choose, whole};
use crate::phrases::clip;
use crate::read::logs::{Cursor, Layout, Records};
use crate::text::json::{self, JsonPath, Kind, Paths, Reading, Value};

const SAMPLED_RECORDS: usize = 200;
const MOST_FIELDS: usize = 30;
const SAMPLE_CHARACTERS: usize = 200;

/// What the start of a log shows.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Survey {
    /// At the first record.
    pub cursor: Cursor,
    /// The records seem to hold their answer here, and the option `at` is not set. Then none can be checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Values for the option `at`, the likeliest first. Empty if the records are the answers themselves.
    pub fields: Vec<Field>,
}

/// A field of a log's records.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Field {
    /// As JSONPath.
    pub path: String,
    /// The start of its value in the first record that has one.
    pub sample: String,
}

pub fn survey(prepared: &Prepared, start: &[u8]) -> Survey {
    let cursor = Cursor::at_start(start, choose::layout_clues(prepared, start));
    let records = Records::new(&start[cursor.offset as usize..], true, cursor.clone()).take(SAMPLED_RECORDS);
    let texts: Vec<_> = records
        .map(|record| String::from_utf8_lossy(&cursor.layout.text_of(record.bytes, None)).into_owned())
        .collect();
    let readings: Vec<_> = texts.iter().map(|text| json::read_record(text)).collect();
    let roots: Vec<_> = readings.iter().filter_map(Reading::value).collect();

    let is_table = matches!(cursor.layout, Layout::Table { .. });
    let mut paths =
        if prepared.options.unwrap || is_table { likely_paths(prepared, &roots) } else { Vec::new() };
    let is_chosen = prepared.options.at.is_some();
    if is_chosen || is_table || !paths.is_empty() {
        // A table's answers are in some column, and likelier in one with JSON than in its row numbers.
        let mut others: Vec<_> =
            roots.first().into_iter().flat_map(|root| root.members()).take(MOST_FIELDS).collect();
        others.sort_by_key(|member| !member.value.source().contains(['{', '[']));
        paths.extend(others.into_iter().map(|member| path_to(member.value)));
    }
    let mut fields: Vec<Field> = Vec::new();
    for path in paths {
        if fields.iter().all(|field| field.path != path) {
            let sample = values_at(&path, &roots).find(|value| !value.is(Kind::Null)).map(sample_of);
            fields.push(Field { sample: sample.unwrap_or_default(), path });
        }
    }
    let at = if is_chosen { None } else { fields.first().map(|field| field.path.clone()) };
    Survey { cursor, at, fields }
}

/// The fields that some records offer and that most records have, the most often offered first.
fn likely_paths(prepared: &Prepared, roots: &[Value]) -> Vec<String> {
    let mut votes: Vec<(String, usize)> = Vec::new();
    for &root in roots.iter().filter(|&&root| !choose::is_wrapper(prepared, root)) {
        for (rank, path) in offered_paths(prepared, root).into_iter().enumerate() {
            let weight = if rank == 0 { 1 } else { 0 };
            match votes.iter_mut().find(|(known, _)| *known == path) {
                Some((_, count)) => *count += weight,
                None => votes.push((path, weight)),
            }
        }
    }
    // Every record has the path `$`, so there the votes count, and not the records that have it.
    let support =
        |(path, count): &(String, usize)| if path == "$" { *count } else { values_at(path, roots).count() };
    votes.retain(|vote| 2 * support(vote) > roots.len());
    votes.sort_by_key(|(_, count)| std::cmp::Reverse(*count));
    votes.into_iter().map(|(path, _)| path).collect()
}

fn offered_paths(prepared: &Prepared, root: Value) -> Vec<String> {
    let outline = prepared.outline();
    let schema = prepared.default_choice().map(|choice| prepared.compiled(choice));
    let mut paths: Vec<_> =
        choose::rivals_in(root, outline, schema).into_iter().map(|rival| rival.path).collect();
    paths.extend(whole::extra_level(outline, root).map(path_to));
    paths.extend(choose::logged_output(root, outline).map(path_to));
    paths
}

fn path_to(value: Value) -> String {
    Paths::default().find(value.document().root(), value).json_path()
}

fn values_at<'v>(path: &str, roots: &[Value<'v>]) -> impl Iterator<Item = Value<'v>> {
    let path = path.parse::<JsonPath>().ok();
    roots.iter().filter_map(move |&root| path.as_ref()?.select(root))
}

fn sample_of(value: Value) -> String {
    let text = if value.is(Kind::String) { value.to_text() } else { value.source().into() };
    clip(&text, SAMPLE_CHARACTERS).split_whitespace().collect::<Vec<_>>().join(" ")
}
