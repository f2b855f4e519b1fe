//! A look at the start of a log, before any record is checked: its layout, and which field holds the answers.

use serde::Serialize;

use super::fields::{self, Field};
use super::{BLOCK_BYTES, Ids, damage, labels};
use crate::assess::choose;
use crate::assess::prepared::Prepared;
use crate::limits;
use crate::read::logs::{Cursor, Layout, LayoutClues, Records};
use crate::schema::Level;
use crate::text::json::{self, JsonPath, Reading, Value};

const SAMPLED_RECORDS: usize = 200;
/// Where records are long, the survey reads on until it has seen so many.
const ENOUGH_RECORDS: usize = 20;
/// After so many bytes, one record is enough.
const ENOUGH_BYTES: usize = 16 << 20;
/// A value that has not ended after so many bytes may be a document around the records. A shorter one may just
/// be a record with a long prompt.
const DOCUMENT_BYTES: usize = 4 << 20;

/// What the start of a log shows.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Survey {
    /// If fewer bytes than this were given and the log has more, survey it again with at least so many. Then the
    /// result does not depend on the pieces in which the log arrives.
    pub needs: usize,
    /// At the first record.
    pub cursor: Cursor,
    /// The records seem to hold their answer here, and the option `at` does not name a field. Then none is checked.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Values for the option `at`, the likeliest first.
    pub fields: Vec<Field>,
    /// Values for the option `by`, the likeliest first.
    pub splits: Vec<String>,
    #[serde(skip)]
    pub(super) chosen: Option<JsonPath>,
    #[serde(skip)]
    pub(super) by: Option<String>,
    #[serde(skip)]
    pub(super) ids: Ids,
    #[serde(skip)]
    pub(super) damage: Option<String>,
    #[serde(skip)]
    pub(super) has_validator: bool,
}

pub fn survey(prepared: &Prepared, start: &[u8]) -> Survey {
    let mut length = BLOCK_BYTES;
    loop {
        let window = Window { bytes: &start[..start.len().min(length)], is_whole: start.len() <= length };
        let mut sample = window.sample(prepared, prepared.options.at.as_ref());
        let list = window.offered_list(prepared, &sample);
        if list.is_some() {
            sample = window.sample(prepared, list.as_ref());
        }
        let enough = if length < ENOUGH_BYTES { ENOUGH_RECORDS } else { 1 };
        if window.is_whole || sample.texts.len() >= enough || length == limits::ANSWER_BYTES {
            return sample.into_survey(prepared, list, length + 1);
        }
        length = limits::ANSWER_BYTES.min(4 * length);
    }
}

/// The start of a log.
struct Window<'b> {
    bytes: &'b [u8],
    is_whole: bool,
}

/// The first whole records in a window.
struct Sample {
    cursor: Cursor,
    texts: Vec<String>,
}

impl Window<'_> {
    fn sample(&self, prepared: &Prepared, at: Option<&JsonPath>) -> Sample {
        let cursor =
            Cursor::at_start(self.bytes, LayoutClues { at, ..choose::layout_clues(prepared, self.bytes) });
        let records = Records::new(&self.bytes[cursor.offset as usize..], self.is_whole, cursor.clone());
        let texts = records
            .take(SAMPLED_RECORDS)
            .map(|record| String::from_utf8_lossy(&cursor.layout.text_of(record.bytes)).into_owned())
            .collect();
        Sample { cursor, texts }
    }

    /// A path such as `$.results[*]`, if the sample's records are whole reports, each with the real records in a list.
    fn offered_list(&self, prepared: &Prepared, sample: &Sample) -> Option<JsonPath> {
        if prepared.options.at.is_some() || !prepared.options.unwrap {
            return None;
        }
        let documents = match sample.cursor.layout {
            Layout::Lines | Layout::Values => "$",
            Layout::Array => "$[*]",
            Layout::Nested { .. } | Layout::Table { .. } | Layout::Given => return None,
        };
        let unfinished;
        let text = match sample.texts.first() {
            Some(text) => text,
            None if self.bytes.len() < DOCUMENT_BYTES => return None,
            None => {
                unfinished = String::from_utf8_lossy(self.bytes);
                &unfinished[unfinished.find('{')?..]
            }
        };
        let reading = json::read_record(text);
        let document = reading.partial()?;
        let list = fields::list_of_records(prepared, document)?;
        let path = fields::path_to(list, document);
        let is_certain = match sample.texts.len() {
            0 => list.is_open(),
            1 => true,
            // Each of many records may have a list of steps, of which only the last is the answer.
            _ => {
                let has_answer = |item| {
                    choose::has_telling_key(item, prepared.outline())
                        || choose::is_wrapper(prepared, item)
                        || !fields::offered_paths(prepared, item).is_empty()
                };
                list.len() > 1
                    && !fields::is_beside_answers(&path)
                    && list.items().take(SAMPLED_RECORDS).all(has_answer)
            }
        };
        is_certain.then(|| (fields::joined(documents, &path) + "[*]").parse().ok())?
    }
}

impl Sample {
    /// `list` is the path of the records, if the survey has found that itself.
    fn into_survey(self, prepared: &Prepared, list: Option<JsonPath>, needs: usize) -> Survey {
        let (Sample { cursor, texts }, options) = (self, prepared.options);
        let readings: Vec<_> = texts.iter().map(|text| json::read_record(text)).collect();
        let records: Vec<_> = readings.iter().filter_map(Reading::value).collect();
        let is_table = matches!(cursor.layout, Layout::Table { .. });
        let items = match &cursor.layout {
            Layout::Nested { items } => items.to_string(),
            _ => "$".into(),
        };

        let mut paths =
            if options.unwrap || is_table { fields::likely_paths(prepared, &records) } else { Vec::new() };
        let is_in_field = is_table || !paths.is_empty();
        if list.is_some() && !is_in_field {
            paths.push("$".into());
        }
        let members = fields::all_paths(&records);
        let splits = fields::splitting_paths(&members, &records);
        for path in members {
            if !paths.contains(&path) {
                paths.push(path);
            }
        }
        let fields = Vec::from_iter(paths.iter().map(|path| Field::new(&items, path, &records)));

        let in_record = options.at.as_ref().and_then(|at| cursor.layout.path_in_record(at)).map(String::from);
        let is_open_question = in_record.is_none() && (is_in_field || list.is_some());
        let at = fields.first().map(|field| field.path.clone()).filter(|path| {
            is_open_question && options.at.as_ref().is_none_or(|chosen| chosen.to_string() != *path)
        });
        let column = in_record.as_ref().or(paths.first());
        let damage = damage::of_table(prepared, &cursor.layout, column.map(String::as_str), &records)
            .or_else(|| {
                let is_unasked = options.at.is_none() && list.is_none() && !is_table;
                damage::of_keyed_answers(prepared, at.as_deref().filter(|_| is_unasked)?, &records)
            });
        let ids = match &options.id {
            Some(path) => Ids::At(path.to_string()),
            None if in_record.is_none() && records.iter().any(|&record| has_models_id(prepared, record)) => {
                Ids::InAnswers
            }
            None => Ids::Usual,
        };
        let (chosen, by) = (options.at.clone(), options.by.clone().map(String::from));
        let has_validator = options.validator().is_some();
        Survey { needs, cursor, at, fields, splits, chosen, by, ids, damage, has_validator }
    }
}

fn has_models_id(prepared: &Prepared, record: Value) -> bool {
    labels::usual_id(record).is_some_and(|id| prepared.outline().names(Level::Root, id.name()))
}
