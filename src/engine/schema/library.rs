//! The documents that a `$ref` can reach: the caller's, and the meta-schemas. None is ever fetched.

use std::collections::BTreeMap;
use std::sync::{LazyLock, OnceLock};

use super::{Draft, uri};
use crate::limits::{self, Limit};
use crate::text::excerpt::Origin;
use crate::text::json::{self, Document, Range, Value};
use crate::text::yaml;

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

/// The address must be normalised.
pub(super) fn meta_schema_at(address: &str) -> Option<Value<'static>> {
    let found = match Draft::named_by(address) {
        Some(draft) => meta_schemas(draft).next(),
        None => {
            [Draft::V2020, Draft::V2019].into_iter().flat_map(meta_schemas).find(|(at, _)| *at == address)
        }
    };
    Some(found?.1)
}

#[derive(Default)]
pub struct Library {
    /// By normalised address.
    documents: BTreeMap<String, Supplied>,
}

/// A document that the caller supplied, in JSON or YAML. It is read when a reference first needs it.
pub struct Supplied {
    /// As the caller wrote it.
    pub address: String,
    pub text: String,
    contents: OnceLock<Result<Contents, Unreadable>>,
}

struct Contents {
    document: Document<'static>,
    origin: Origin,
}

/// Why a schema's text has no JSON value.
#[derive(Clone, Debug)]
pub enum Unreadable {
    Json(json::Fault),
    Yaml(yaml::YamlFault),
    /// Source code that does not parse, with the parser's message.
    Code {
        language: &'static str,
        message: String,
        range: Range,
    },
}

impl From<json::Fault> for Unreadable {
    fn from(fault: json::Fault) -> Self {
        Unreadable::Json(fault)
    }
}

impl Unreadable {
    pub fn limit(&self) -> Option<Limit> {
        match self {
            Unreadable::Json(json::Fault { kind: json::FaultKind::Limit(limit), .. })
            | Unreadable::Yaml(yaml::YamlFault { kind: yaml::YamlFaultKind::Limit(limit), .. }) => {
                Some(*limit)
            }
            _ => None,
        }
    }
}

impl Library {
    pub fn new(texts: BTreeMap<String, String>) -> Library {
        let entry = |(address, text): (String, String)| {
            (uri::normalise(uri::split(&address).0), Supplied { address, text, contents: OnceLock::new() })
        };
        Library { documents: texts.into_iter().map(entry).collect() }
    }

    /// The address must be normalised.
    pub(super) fn find(&self, address: &str) -> Option<&Supplied> {
        self.documents.get(address)
    }
}

impl Supplied {
    pub fn root(&self) -> Result<Value<'_>, &Unreadable> {
        self.contents().as_ref().map(|contents| contents.document.root())
    }

    /// Where a range of the document's JSON stands in `text`.
    pub fn locate(&self, range: Range) -> Range {
        match self.contents() {
            Ok(contents) => contents.origin.locate(range),
            Err(_) => range,
        }
    }

    fn contents(&self) -> &Result<Contents, Unreadable> {
        self.contents.get_or_init(|| read(&self.text))
    }
}

fn read(text: &str) -> Result<Contents, Unreadable> {
    if text.len() > limits::SCHEMA_BYTES {
        let kind = json::FaultKind::Limit(Limit::Bytes(limits::SCHEMA_BYTES));
        return Err(Unreadable::Json(json::Fault { kind, at: 0 }));
    }
    let not_json = match json::read(text).into_document() {
        Ok(document) => return Ok(Contents { document: document.into_owned(), origin: Origin::default() }),
        Err(fault) => Unreadable::Json(fault),
    };
    if yaml::is_meant_as_json(text) {
        return Err(not_json);
    }
    let documents = yaml::read(text, &Origin::default()).map_err(Unreadable::Yaml)?;
    let converted = documents.into_iter().find(|document| document.text.starts_with('{')).ok_or(not_json)?;
    let document = json::read(&converted.text).into_document().map_err(|fault| {
        Unreadable::Json(json::Fault { at: converted.origin.locate(fault.at..fault.at).start, ..fault })
    })?;
    Ok(Contents { document: document.into_owned(), origin: converted.origin })
}
