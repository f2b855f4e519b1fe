//! Gemini's OpenAPI dialect: how it is recognised, how it spells things, and what it means in JSON Schema.
//!
//! `{"type": "ARRAY", "nullable": true, "min_items": "1"}` means `{"type": ["array", "null"], "minItems": 1}`.

use crate::read::keys::has_same_letters;
use crate::schema::{Keyword, Types, ValueShape};
use crate::text::json::{Kind, Value};
use crate::text::tree::{Json, layout};
use crate::text::writer::Writer;

/// The fields of the dialect's `Schema` message. Only Vertex has `additionalProperties`, and `oneOf` and `allOf` are
/// not documented.
#[rustfmt::skip]
pub const FIELDS: [&str; 25] = [
    "type", "format", "title", "description", "nullable", "enum", "items", "properties", "required", "anyOf", "default",
    "example", "pattern", "minimum", "maximum", "minItems", "maxItems", "minLength", "maxLength", "minProperties",
    "maxProperties", "propertyOrdering", "additionalProperties", "oneOf", "allOf",
];

/// Upper-case types give the dialect away.
pub fn is_dialect(schema: Value) -> bool {
    let is_upper_case = |name: &[u8]| {
        name.iter().all(u8::is_ascii_uppercase) && Types::named(&name.to_ascii_lowercase()).is_some()
    };
    match schema.get("type").and_then(Value::string) {
        Some(name) => is_upper_case(name),
        None => ["anyOf", "any_of"]
            .iter()
            .filter_map(|key| schema.get(key))
            .flat_map(Value::items)
            .any(is_dialect),
    }
}

/// Google's SDK prints the fields that are not set as null, and does not send them.
pub fn is_set(member: &Json) -> bool {
    !member.is(Kind::Null) || member.name == "const"
}

/// Gemini takes each field in two spellings, and its errors use this one: `max_items` for `maxItems`.
pub fn snake_case(field: &str) -> impl Iterator<Item = char> {
    field.chars().flat_map(|letter| {
        letter.is_ascii_uppercase().then_some('_').into_iter().chain([letter.to_ascii_lowercase()])
    })
}

/// The member's name as JSON Schema spells it: `maxItems` for `max_items`.
pub fn standard_name<'j>(member: &'j Json) -> &'j str {
    if !member.name.contains('_') {
        return &member.name;
    }
    FIELDS.into_iter().find(|field| member.name.chars().eq(snake_case(field))).unwrap_or(&member.name)
}

/// One field of a schema, in either spelling, if it is set.
pub fn field<'j, 'a>(schema: &'j Json<'a>, name: &str) -> Option<&'j Json<'a>> {
    schema.members().iter().find(|member| is_set(member) && standard_name(member) == name)
}

/// Vertex writes `defs` and `ref` for `$defs` and `$ref`. Nothing unless the schema has both.
pub fn vertex_definitions<'j, 'a>(root: &'j Json<'a>) -> Option<&'j Json<'a>> {
    root.get("defs").filter(|_| root.source.is_some_and(|source| source.any_key(&|key| key == b"ref")))
}

/// The `City` of `"ref": "#/defs/City"`.
pub fn vertex_reference<'j>(schema: &'j Json) -> Option<&'j str> {
    schema.text_of("ref")?.strip_prefix("#/defs/")
}

/// Whether a rewrite must convert the schema first. Its edits know only JSON Schema's names, so they would miss these.
pub fn needs_converting(schema: Value) -> bool {
    const KEYS: [&str; 7] =
        ["$ref", "ref", "any_of", "one_of", "all_of", "additional_properties", "max_items"];
    schema.any_key(&|key| KEYS.iter().any(|own| own.as_bytes() == key))
}

/// The schema as JSON Schema, in its author's layout. Nothing if it is that already.
pub fn converted(schema: Value) -> Option<Writer> {
    let original = Json::read(schema);
    let mut tree = original.clone();
    convert(&mut tree);
    (!tree.equals(&original)).then(|| layout::print(&tree, schema))
}

/// Only subschemas are touched, so a value such as `"enum": ["STRING"]` survives.
fn convert(schema: &mut Json) {
    if !schema.is(Kind::Object) {
        return;
    }
    schema.children.retain(|member| is_set(member) && !(member.name == "format" && member.text == "enum"));
    for member in schema.children.iter_mut().filter(|member| member.keyword().is_none()) {
        if let Some(keyword) = respelt(&member.name) {
            member.name = keyword.name().into();
        }
    }
    let is_numeric = schema.has_type(Kind::Number);
    for member in &mut schema.children {
        match member.keyword().map(|keyword| (keyword, keyword.shape())) {
            Some((Keyword::Enum, _)) if is_numeric => member.children.iter_mut().for_each(unquote_number),
            Some((_, ValueShape::Count | ValueShape::Number)) => unquote_number(member),
            None if member.name == "defs" => member.children.iter_mut().for_each(convert),
            _ => member.subschemas().iter_mut().for_each(convert),
        }
    }
    if schema.remove("nullable").is_some_and(|flag| flag.is_true()) {
        // Here `nullable` allows null whatever `enum` and `anyOf` list.
        schema.add_null_type();
        schema.list_null();
    } else if let Some(types) = schema.types().filter(|_| !schema.has_type_list()) {
        schema.set_types(types);
    }
}

/// The Python SDK writes `min_items` for `minItems`, and `ref` for `$ref`.
fn respelt(name: &str) -> Option<Keyword> {
    let is_same = |keyword: &&Keyword| has_same_letters(name.as_bytes(), keyword.name().as_bytes());
    if name == "ref" { Some(Keyword::Ref) } else { Keyword::ALL.iter().find(is_same).copied() }
}

/// The dialect writes counts, and the numbers in an `enum`, as strings.
fn unquote_number(value: &mut Json) {
    if let Some(number) = value.unquoted_number() {
        value.replace(number);
    }
}
