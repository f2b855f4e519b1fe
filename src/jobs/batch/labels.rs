//! What a record says about itself: which case it is, and which run it belongs to.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::options::Options;
use crate::phrases::clip;
use crate::read::keys::has_same_letters;
use crate::text::json::{self, JsonPath, Kind, Member, Reading, Value};

const LABEL_CHARACTERS: usize = 200;

/// The first that a record has counts. A plain `id` comes late, since it is often new in each run.
#[rustfmt::skip]
const ID_NAMES: &[&str] = &[
    "custom_id", "question_id", "case_id", "test_case_id", "test_id", "test_idx", "sample_id", "example_id", "task_id",
    "problem_id", "instance_id", "item_id", "query_id", "qid", "record_id", "row_id", "id", "key", "prompt_id", "doc_id",
    "uid", "idx",
];

#[derive(Default)]
pub struct Labels {
    pub id: Option<String>,
    /// Its value at the option `by`.
    pub run: Option<String>,
}

impl Labels {
    /// `reading` is that of a record that starts as an object. Any other is read from its first brace, as far as it goes.
    pub fn of(record: &str, reading: Option<&Reading>, options: &Options) -> Labels {
        let Some(reading) = reading else {
            let Some(start) = record.find('{') else { return Labels::default() };
            return Labels::of(record, Some(&json::read_record(&record[start..])), options);
        };
        let Some(root) = reading.partial() else { return Labels::default() };
        let label_at = |path: &JsonPath| label_of(path.select(root)?);
        Labels {
            id: options.id.as_ref().map_or_else(|| label_of(usual_id(root)?.value), label_at),
            run: options.by.as_ref().and_then(label_at),
        }
    }
}

pub fn usual_id(record: Value<'_>) -> Option<Member<'_>> {
    let rank = |member: Member| {
        // This test is quick, and rules out nearly every other name.
        let name = Some(member.name())
            .filter(|name| matches!(name, [.., b'd' | b'D' | b'x' | b'X' | b'y' | b'Y']))?;
        ID_NAMES.iter().position(|known| has_same_letters(name, known.as_bytes()))
    };
    let scalars =
        record.members().filter(|member| matches!(member.value.kind(), Kind::String | Kind::Number));
    scalars.filter_map(|member| Some((rank(member)?, member))).min_by_key(|(rank, _)| *rank).map(|(_, id)| id)
}

/// A long label, such as a whole prompt, is cut. A digest of it keeps apart those that start alike.
fn label_of(value: Value) -> Option<String> {
    let whole = match value.kind() {
        _ if value.is_open() => return None,
        Kind::Null => return None,
        Kind::String => value.to_text(),
        Kind::Array | Kind::Object => value.to_json().into(),
        _ => value.source().into(),
    };
    if whole.chars().nth(LABEL_CHARACTERS).is_none() {
        return (!whole.is_empty()).then(|| whole.into());
    }
    let mut digest = DefaultHasher::new();
    whole.hash(&mut digest);
    Some(format!("{} {:016x}", clip(&whole, LABEL_CHARACTERS), digest.finish()))
}
