//! What a host can usefully offer for a schema or an answer.

use std::collections::VecDeque;

use serde::Serialize;

use super::batch::Field;
use crate::assess::prepared::Prepared;
use crate::phrases::clip;
use crate::text::json::{self, Paths, Value};

const MOST_FIELDS: usize = 200;
/// Later items of an array mostly repeat the first ones' fields.
const MOST_ITEMS: usize = 10;
const SAMPLE_CHARACTERS: usize = 80;

/// What a pasted schema has, that an option or a call depends on.
#[derive(Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct SchemaTraits {
    /// Without a `default`, there is none to fill in.
    has_defaults: bool,
    /// With a `$schema`, the option `draft` changes nothing.
    names_draft: bool,
}

/// Of the schema that is chosen. Nothing while there are several to choose from.
pub fn traits(prepared: &Prepared) -> Option<SchemaTraits> {
    let schema = prepared.compiled(prepared.default_choice()?);
    let has_default = |source: Value| source.any_key(&|name| name == b"default");
    Some(SchemaTraits {
        has_defaults: has_default(schema.source()) || !schema.documents.is_empty(),
        names_draft: schema.source().get("$schema").is_some(),
    })
}

/// Values for the option `at`: the fields of the pasted value, the outermost first.
pub fn fields(text: &str) -> Vec<Field> {
    let reading = json::read(text);
    let Some(root) = reading.partial() else { return Vec::new() };
    let mut paths = Paths::default();
    let mut fields = Vec::new();
    let mut waiting = VecDeque::from([root]);
    while let Some(container) = waiting.pop_front() {
        let inside = container.items().take(MOST_ITEMS).chain(container.members().map(|member| member.value));
        for value in inside.take(MOST_FIELDS - fields.len()) {
            let path = paths.find(root, value).json_path();
            fields.push(Field { path, sample: clip(value.source(), SAMPLE_CHARACTERS) });
            waiting.push_back(value);
        }
    }
    fields
}
