//! The documents that a `$ref` can reach: the caller's, and the meta-schemas. None is ever fetched.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::sync::LazyLock;

use super::{Draft, uri};
use crate::json::{self, Document, Value};
use crate::limits;

type MetaSchemas = Vec<Document<'static>>;

fn read_lines(lines: &'static str) -> MetaSchemas {
    lines.lines().filter_map(|line| json::read(line).into_document().ok()).collect()
}

/// By `Draft`.
static META_SCHEMAS: [LazyLock<MetaSchemas>; 5] = [
    LazyLock::new(|| read_lines(include_str!("meta/draft-04.jsonl"))),
    LazyLock::new(|| read_lines(include_str!("meta/draft-06.jsonl"))),
    LazyLock::new(|| read_lines(include_str!("meta/draft-07.jsonl"))),
    LazyLock::new(|| read_lines(include_str!("meta/2019-09.jsonl"))),
    LazyLock::new(|| read_lines(include_str!("meta/2020-12.jsonl"))),
];

/// A draft's meta-schema and then its vocabularies', each with its address.
pub fn meta_schemas(draft: Draft) -> impl Iterator<Item = (&'static str, Value<'static>)> {
    META_SCHEMAS[draft as usize].iter().filter_map(|document| {
        let root = document.root();
        Some((uri::split(root.get("$id").or(root.get("id"))?.as_str()?).0, root))
    })
}

#[derive(Default)]
pub struct Library {
    /// Each text is read when a reference first needs it.
    documents: BTreeMap<String, (String, OnceCell<Option<Document<'static>>>)>,
}

pub enum Lookup<'a> {
    Given(Value<'a>),
    MetaSchema(Value<'a>),
    Unreadable,
    Missing,
}

impl Library {
    pub fn new(texts: BTreeMap<String, String>) -> Library {
        let entry =
            |(address, text): (String, _)| (uri::normalise(uri::split(&address).0), (text, OnceCell::new()));
        Library { documents: texts.into_iter().map(entry).collect() }
    }

    pub(super) fn find(&self, address: &str) -> Lookup<'_> {
        if let Some((text, document)) = self.documents.get(address) {
            let text =
                Some(text.trim_start_matches('\u{FEFF}')).filter(|text| text.len() <= limits::SCHEMA_BYTES);
            let document =
                document.get_or_init(|| Some(json::read(text?).into_document().ok()?.into_owned()));
            return document.as_ref().map_or(Lookup::Unreadable, |document| Lookup::Given(document.root()));
        }
        let found = match Draft::named_by(address) {
            Some(draft) => meta_schemas(draft).next(),
            None => meta_schemas(Draft::V2020)
                .chain(meta_schemas(Draft::V2019))
                .find(|(known, _)| *known == address),
        };
        found.map_or(Lookup::Missing, |(_, root)| Lookup::MetaSchema(root))
    }
}
