//! The plain JSON Schema that a paste stands for.

use serde::Serialize;

use crate::assess::prepared::Prepared;
use crate::read::schemas::SchemaRemark;
use crate::report::SchemaLanguage;
use crate::report::advice::schema_notes;
use crate::text::indent::indent;
use crate::text::json::{Positions, Span};

/// The JSON Schema that a paste stands for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct PlainSchema {
    /// As JSON. For source code, it is what the library would print.
    pub text: String,
    /// What the paste is written in.
    pub language: SchemaLanguage,
    /// What could not be read or cannot be run: imports, computed values and custom validators.
    pub unread: Vec<UnreadPlace>,
}

/// A place in source code that the JSON Schema does not stand for.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct UnreadPlace {
    /// For people.
    pub message: String,
    /// In the pasted code.
    pub span: Span,
    /// The key under which [`Options::documents`](crate::Options::documents) would supply it.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub missing_document: Option<String>,
}

pub fn schema_of(prepared: &Prepared) -> Option<PlainSchema> {
    let (pasted, choice) = (prepared.pasted, prepared.default_choice()?);
    let is_yaml = pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Yaml));
    let notation = if is_yaml { SchemaLanguage::Yaml } else { SchemaLanguage::Json };
    let language = pasted.language.map_or(notation, SchemaLanguage::from);
    let mut positions = Positions::new(&pasted.text);
    let unread = pasted.unread(choice).iter().map(|unread| UnreadPlace {
        message: schema_notes::of_unread(unread),
        span: positions.span(unread.range.clone()),
        missing_document: unread.missing_file.clone(),
    });
    Some(PlainSchema {
        text: indent(&pasted.spec_schema(choice).0.to_json()),
        language,
        unread: unread.collect(),
    })
}
