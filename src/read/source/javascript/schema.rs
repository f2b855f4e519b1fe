//! The parts of a JSON Schema that are printed alike for Zod and for TypeScript's types.

use super::Literal;
use crate::text::json::{Kind, pointer_segment};
use crate::text::tree::{Json, distinct};

/// The root's keywords between `$schema` and `$defs`.
pub fn document(root: Json<'static>, definitions: Json<'static>) -> Json<'static> {
    let dialect = Json::string("https://json-schema.org/draft/2020-12/schema");
    let mut document = Json { place: root.place, ..Json::object().with("$schema", dialect) };
    document.set_all(root.children);
    if definitions.children.is_empty() { document } else { document.with("$defs", definitions) }
}

/// The `$ref` that leads to a definition.
pub fn address(name: &str) -> Json<'static> {
    Json::string(&format!("#/$defs/{}", pointer_segment(name)))
}

/// An `enum`, with the `type` of its values if they have only one.
pub fn one_of_values(values: &[&Literal]) -> Json<'static> {
    let Some(first) = values.first() else { return never() };
    let has_one_type = values.iter().all(|value| value.type_name() == first.type_name());
    let schema = if has_one_type { Json::of_type(first.type_name()) } else { Json::object() };
    schema.with("enum", Json::array(values.iter().map(|value| value.to_json()).collect()))
}

pub fn constant(value: &Literal) -> Json<'static> {
    Json::of_type(value.type_name()).with("const", value.to_json())
}

pub fn never() -> Json<'static> {
    Json::object().with("not", Json::object())
}

/// An `anyOf` of bare types becomes one `type`.
pub fn any_of(options: Vec<Json<'static>>) -> Json<'static> {
    let is_bare = |option: &Json<'static>| option.children.len() == 1 && option.has("type");
    if options.is_empty() || !options.iter().all(is_bare) {
        return Json::object().with("anyOf", Json::array(options));
    }
    let each = options.iter().flat_map(|option| {
        let types = &option.children[0];
        if types.is(Kind::Array) { types.items() } else { std::slice::from_ref(types) }
    });
    let mut types = distinct(each);
    Json::object().with("type", if types.len() == 1 { types.remove(0) } else { Json::array(types) })
}
