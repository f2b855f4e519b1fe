//! Mix-ups that concern a whole schema or answer, such as two swapped texts or a schema that the model sent back.

use super::choose::is_bare_item;
use super::prepared::Prepared;
use crate::read::answers::is_response;
use crate::read::keys::any_field;
use crate::read::prose::values_in;
use crate::read::schemas::{PastedSchema, holds_schemas, is_bare};
use crate::schema::{Compiled, Keyword, Level, Outline, Rule, has_foreign_key, lacks_keywords};
use crate::text::json::{Equality, Exact, Kind, Member, Value};

const REQUEST_KEYS: [&str; 7] =
    ["messages", "input", "contents", "tools", "function", "response_format", "json_schema"];

fn describes_properties(value: Value) -> bool {
    value.get("properties").is_some_and(|map| map.len() > 0 && map.values().all(is_bare))
}

/// Whether the answer's box holds a schema or a request, and the schema's box holds what looks like data.
pub fn are_swapped(schema: &Compiled, answer: Value) -> bool {
    let source = schema.source();
    // Data has a `type`, `items` or a `format` often enough, but seldom these.
    let is_structured = ["properties", "$ref", "$schema", "allOf", "anyOf", "oneOf", "required"]
        .into_iter()
        .any(|keyword| source.get(keyword).is_some());
    let looks_like_data = || {
        !schema.is_usable()
            || lacks_keywords(source)
            || source.len() > 0 && schema[Compiled::ROOT].rules.is_empty() && source.get("type").is_none()
            || has_foreign_key(source) && source.get("type").is_none()
    };
    !is_structured && looks_like_data() && looks_like_schema(answer)
}

/// Whether the answer's box holds a schema, and the schema's box holds a reply, a fence, a stream or a response. Most of
/// those cannot be read as a schema at all. A Responses object can, since it repeats its request's schemas.
pub fn is_swapped_with_reply(pasted: &PastedSchema, answer: Value) -> bool {
    let is_unreadable = pasted.fault.is_some();
    let is_in_wrapper = pasted.choices.first().is_some_and(|choice| choice.placement.is_some());
    let holds_reply = || {
        let Some(first) = values_in(&pasted.text).next() else { return false };
        let is_data = |value| is_unreadable && !is_bare(value) && !holds_schemas(value);
        (first.fault.is_none() || first.is_cut_off())
            && first.value().is_some_and(|value| is_response(value) || is_data(value))
    };
    (is_unreadable || is_in_wrapper) && looks_like_schema(answer) && holds_reply()
}

/// Whether the two texts are swapped in either way. It can be asked before a schema has been chosen for the answer.
pub fn is_in_wrong_box(prepared: &Prepared, answer: Value) -> bool {
    is_swapped_with_reply(prepared.pasted, answer)
        || prepared.default_choice().is_some_and(|choice| are_swapped(prepared.compiled(choice), answer))
}

fn looks_like_schema(answer: Value) -> bool {
    let is_request_or_tool =
        any_field(answer, &REQUEST_KEYS).is_some() || answer.values().any(describes_properties);
    describes_properties(answer)
        || answer.get("items").is_some_and(describes_properties)
        || any_field(answer, &["$defs", "definitions"]).is_some_and(|named| named.values().any(describes_properties))
        || answer.get("$schema").is_some() && answer.get("type").is_some()
        // A response repeats its request's tools, so only a request counts.
        || is_request_or_tool && holds_schemas(answer) && !is_response(answer)
}

/// Whether the model sent the schema back, or something much like it.
pub fn is_schema_echo(schema: &Compiled, outline: &Outline, answer: Value) -> bool {
    answer.is(Kind::Object)
        && answer.len() > 0
        && (Exact::equal(schema.source(), answer)
            || describes_properties(answer) && !outline.names(Level::Root, b"properties"))
}

/// Whether the schema describes only an object or a list, and lets this value through for lack of a `type`.
pub fn slips_past(schema: &Compiled, outline: &Outline, answer: Value) -> bool {
    let is_structure =
        |rule: &Rule| matches!(rule, Rule::Members(_) | Rule::Items(_) | Rule::Ref(_) | Rule::AllOf(_));
    !outline.kinds.has_some(answer.kind())
        && outline.names_some()
        && schema.possibly_with([Compiled::ROOT]).all(|node| node.rules.iter().all(is_structure))
}

/// For a schema that asks for a `type` at most: a key under which its author seems to have put rules.
pub fn key_of_unused_rules<'a>(schema: &Compiled<'a>) -> Option<Value<'a>> {
    if !schema[Compiled::ROOT].rules.is_empty() {
        return None;
    }
    let holds_rules = |member: &Member| match Keyword::named(member.name()) {
        Some(Keyword::Defs | Keyword::Definitions) => member.value.values().any(is_bare),
        Some(_) => false,
        None => !member.name().starts_with(b"x-") && member.value.values().chain([member.value]).any(is_bare),
    };
    schema.source().members().find(holds_rules).map(|member| member.key)
}

/// The value that the model seems to have meant, if it put one more level around it.
pub fn extra_level<'v>(outline: &Outline, answer: Value<'v>) -> Option<Value<'v>> {
    let inner = if answer.len() == 1 { answer.values().next() } else { answer.get("properties") }?;
    let is_meant = match (answer.kind(), inner.kind()) {
        (Kind::Array, Kind::Object) => !outline.kinds.has(Kind::Array) && outline.names_any_key(inner),
        (Kind::Object, Kind::Array) => {
            outline.kinds.has(Kind::Array)
                && !outline.kinds.has(Kind::Object)
                && !is_bare_item(answer, outline)
        }
        (Kind::Object, Kind::Object) => outline.misses_every_key(answer) && outline.names_any_key(inner),
        _ => false,
    };
    is_meant.then_some(inner)
}
