//! Which fields of some sample records could hold the answer, or split the log into runs.

use std::cmp::Reverse;

use serde::{Deserialize, Serialize};

use super::summary::MOST_RUNS;
use crate::assess::prepared::Prepared;
use crate::assess::{choose, whole};
use crate::order::Order;
use crate::phrases::clip;
use crate::read::answers::{Naming, is_answer_name};
use crate::read::keys::{field, holds_object, is_among};
use crate::text::json::{JsonPath, Kind, Member, Paths, Value};

const MOST_FIELDS: usize = 60;
/// How many objects deep a field that is offered may lie, as in `$.response.body.output`.
const FIELD_DEPTH: usize = 3;
/// The first record may be a failed request, which lacks the field.
const LISTED_RECORDS: usize = 20;
const SAMPLE_CHARACTERS: usize = 200;
const RUN_NAME_BYTES: usize = 100;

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

impl Field {
    /// `path` starts at a record, and `items` is the path of the records.
    pub(super) fn new(items: &str, path: &str, records: &[Value]) -> Field {
        let sample = values_at(path, records).find(|value| !value.is(Kind::Null)).map(sample_of);
        Field { path: joined(items, path), sample: sample.unwrap_or_default() }
    }
}

pub fn joined(outer: &str, inner: &str) -> String {
    [outer, &inner["$".len()..]].concat()
}

/// The fields that some records offer and that most records have, the most often offered first.
pub fn likely_paths(prepared: &Prepared, records: &[Value]) -> Vec<String> {
    let mut votes: Vec<(String, usize)> = Vec::new();
    for &record in records {
        for (rank, path) in offered_paths(prepared, record).into_iter().enumerate() {
            let weight = if rank == 0 { 1 } else { 0 };
            match votes.iter_mut().find(|(known, _)| *known == path) {
                Some((_, count)) => *count += weight,
                None => votes.push((path, weight)),
            }
        }
    }
    // Every record has the path `$`, so there the votes count, and not the records that have it.
    let support =
        |(path, count): &(String, usize)| if path == "$" { *count } else { values_at(path, records).count() };
    votes.retain(|vote| 2 * support(vote) > records.len());
    votes.order_by_key(|(_, count)| Reverse(*count));
    votes.into_iter().map(|(path, _)| path).collect()
}

/// Where one record seems to have its answer. A provider's response is opened without being told.
pub fn offered_paths(prepared: &Prepared, record: Value) -> Vec<String> {
    let outline = prepared.outline();
    if choose::is_wrapper(prepared, record) {
        // With a grader's `error`, a record looks like a provider's report of a failure. But that has no answer.
        let is_answer = |member: &Member| {
            is_answer_name(member.name())
                && (holds_object(member.value) || choose::has_telling_key(member.value, outline))
        };
        let graded = record.members().find(is_answer).filter(|_| field(record, "error").is_some());
        return Vec::from_iter(graded.map(|member| path_to(member.value, record)));
    }
    let schema = prepared.default_choice().map(|choice| prepared.compiled(choice));
    let mut paths: Vec<_> =
        choose::rivals_in(record, outline, schema).into_iter().map(|rival| rival.path).collect();
    paths.extend(whole::extra_level(outline, record).map(|inner| path_to(inner, record)));
    paths.extend(choose::logged_output(record, outline).map(|inner| path_to(inner, record)));
    paths
}

/// The members of the first records. The answer is likelier in one with JSON, or named `output`, than in a row's number.
pub fn all_paths(records: &[Value]) -> Vec<String> {
    let mut paths: Vec<(String, bool)> = Vec::new();
    for &record in records.iter().take(LISTED_RECORDS) {
        for value in members_within(record) {
            let path = path_to(value, record);
            if paths.len() < MOST_FIELDS && paths.iter().all(|(known, _)| *known != path) {
                paths.push((path, value.source().contains(['{', '['])));
            }
        }
    }
    paths.order_by_key(|(path, has_json)| (!has_json, !is_answer_name(&path.as_bytes()["$".len()..])));
    paths.into_iter().map(|(path, _)| path).collect()
}

/// Those of these fields that have a few short values, as a model's name has.
pub fn splitting_paths(paths: &[String], records: &[Value]) -> Vec<String> {
    let is_short = |value: &Value| {
        !value.is_container() && value.source().len() <= RUN_NAME_BYTES && !value.source().contains('{')
    };
    let splits = |path: &&String| {
        let values = Vec::from_iter(values_at(path, records));
        let different =
            hashbrown::HashSet::<&str>::from_iter(values.iter().map(|value| value.source())).len();
        values.iter().all(is_short) && different <= MOST_RUNS && different < values.len()
    };
    let mut found = Vec::from_iter(paths.iter().filter(splits).cloned());
    let names_run = |word: &str| is_among(word.as_bytes(), &["model", "provider", "run", "variant"]);
    found.order_by_key(|path| !path.split(['.', '_']).any(names_run));
    found
}

/// The list in a document whose items are the records, as `$.results` is in an evaluation's report.
pub fn list_of_records<'v>(prepared: &Prepared, document: Value<'v>) -> Option<Value<'v>> {
    if choose::is_wrapper(prepared, document) {
        return None;
    }
    // A conversation's turns are no records.
    let lists = members_within(document)
        .filter(|list| list.is(Kind::Array) && list.items().take(1).any(|item| item.get("role").is_none()));
    let mut lists = Vec::from_iter(lists.map(|list| (list, path_to(list, document))));
    let likeliest = offered_paths(prepared, document).into_iter().next();
    let has_likeliest =
        |path: &str| likeliest.as_ref().is_some_and(|own| own.starts_with(&format!("{path}[")));
    let is_document = match likeliest {
        Some(_) => lists.iter().any(|(_, path)| has_likeliest(path)),
        None => !choose::has_telling_key(document, prepared.outline()),
    };
    if !is_document {
        return None;
    }
    lists.retain(|(list, path)| {
        has_likeliest(path)
            || !likely_paths(prepared, &Vec::from_iter(list.items().take(LISTED_RECORDS))).is_empty()
    });
    // A report also repeats its set-up, which can have answers too, such as those that a mock model was told to give.
    let best = lists
        .into_iter()
        .min_by_key(|(list, path)| (is_beside_answers(path), !has_likeliest(path), Reverse(list.len())));
    best.map(|(list, _)| list)
}

/// Whether the path leads through a prompt, its examples, a reference or a run's settings.
pub fn is_beside_answers(path: &str) -> bool {
    const SETTINGS: &[&str] = &["args", "config", "settings", "options", "params", "plan"];
    path.split('.').any(|name| Naming::of(name.as_bytes()) == Naming::NotAnswer)
        || path.split(['.', '_']).any(|word| is_among(word.as_bytes(), SETTINGS))
}

/// The record's members, then theirs, and so on.
fn members_within(record: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let mut found = vec![record];
    let mut level = 0..1;
    for _ in 0..FIELD_DEPTH {
        let holders = found[level.clone()].iter();
        let members = Vec::from_iter(holders.flat_map(|holder| holder.members()).take(4 * MOST_FIELDS));
        found.extend(members.into_iter().map(|member| member.value));
        level = level.end..found.len();
    }
    found.into_iter().skip(1)
}

pub fn path_to(value: Value, record: Value) -> String {
    Paths::default().find(record, value).json_path()
}

pub fn values_at<'v>(path: &str, records: &[Value<'v>]) -> impl Iterator<Item = Value<'v>> {
    let path = path.parse::<JsonPath>().ok();
    records.iter().filter_map(move |&record| path.as_ref()?.select(record))
}

fn sample_of(value: Value) -> String {
    let text = if value.is(Kind::String) { value.to_text() } else { value.source().into() };
    clip(&text, SAMPLE_CHARACTERS).split_whitespace().collect::<Vec<_>>().join(" ")
}
