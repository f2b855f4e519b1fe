//! Slips that concern a whole schema or answer, and no one violation.

use crate::json::{Equality, Exact, Kind, Value};
use crate::paste::is_bare;
use crate::schema::{Compiled, Keyword};

/// Whether the schema asks for nothing and has keys that are no keywords, as a value or an unknown wrapper has.
pub fn lacks_keywords(schema: Value) -> bool {
    let keywords = || {
        schema
            .members()
            .map(|member| Keyword::named(member.name()).filter(|&keyword| keyword != Keyword::LegacyId))
    };
    let marks_schema = |keyword: Keyword| {
        keyword.constrains() || matches!(keyword, Keyword::Schema | Keyword::Defs | Keyword::Definitions)
    };
    !keywords().flatten().any(marks_schema) && keywords().any(|keyword| keyword.is_none())
}

/// Whether the model sent the schema back, or something much like it.
pub fn is_schema_echo(schema: &Compiled, answer: Value) -> bool {
    let describes_properties =
        || answer.get("properties").is_some_and(|map| map.len() > 0 && map.values().all(is_bare));
    answer.is(Kind::Object)
        && answer.len() > 0
        && (Exact::equal(schema.source(), answer)
            || describes_properties() && !schema.declares(b"properties", false))
}

/// The value that the model seems to have meant, if it put one more level around it.
pub fn extra_level<'v>(schema: &Compiled, answer: Value<'v>) -> Option<Value<'v>> {
    let only = answer.values().next().filter(|_| answer.len() == 1);
    let inner = only.or_else(|| answer.get("properties")).filter(|inner| inner.is_container())?;
    let has_declared_key =
        |value: Value| value.members().take(64).any(|member| schema.declares(member.name(), false));
    let kinds = schema.intended_kinds();
    let is_meant = match (answer.kind(), inner.kind()) {
        (Kind::Array, Kind::Object) => !kinds.has(Kind::Array) && has_declared_key(inner),
        (Kind::Object, Kind::Array) => kinds.has(Kind::Array) && !kinds.has(Kind::Object),
        (Kind::Object, _) => {
            !has_declared_key(answer) && has_declared_key(inner) && !schema.takes_any_key(false)
        }
        _ => false,
    };
    is_meant.then_some(inner)
}
