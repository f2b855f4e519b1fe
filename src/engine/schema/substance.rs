//! Tells a schema from plain data that was pasted where the schema belongs.

use super::Keyword;
use crate::text::json::Value;

/// Whether the schema asks for nothing and has keys that are no keywords, as a value or an unknown wrapper has.
pub fn lacks_keywords(schema: Value) -> bool {
    let marks_schema = |keyword: Keyword| {
        keyword.constrains() || matches!(keyword, Keyword::Schema | Keyword::Defs | Keyword::Definitions)
    };
    // Zod's own object has a `type`, and all of its rules under `def`.
    let is_zods = ["def", "_def"]
        .into_iter()
        .any(|key| schema.get(key).is_some_and(|rules| rules.get("type").is_some()));
    is_zods || !keywords_of(schema).flatten().any(marks_schema) && has_foreign_key(schema)
}

fn keywords_of(schema: Value) -> impl Iterator<Item = Option<Keyword>> {
    schema
        .members()
        .map(|member| Keyword::named(member.name()).filter(|&keyword| keyword != Keyword::LegacyId))
}

pub fn has_foreign_key(schema: Value) -> bool {
    keywords_of(schema).any(|keyword| keyword.is_none())
}
