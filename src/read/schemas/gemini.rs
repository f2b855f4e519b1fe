//! Gemini's OpenAPI dialect: how it is recognised, how it spells things, and what it means in JSON Schema.
//!
//! `{"type": "ARRAY", "nullable": true, "min_items": "1"}` means `{"type": ["array", "null"], "minItems": 1}`.

use crate::read::keys::has_same_letters;
use crate::schema::{Keyword, Types, ValueShape};
use crate::text::json::{self, Kind, Value};
use crate::text::tree::{Json, layout};
use crate::text::writer::Writer;

/// Upper-case types give the dialect away.
pub fn is_dialect(schema: Value) -> bool {
    let is_upper_case = |name: &[u8]| {
        name.iter().all(u8::is_ascii_uppercase) && Types::named(&name.to_ascii_lowercase()).is_some()
    };
    match schema.get("type") {
        Some(name) => name.string().is_some_and(is_upper_case),
        None => schema.get("anyOf").is_some_and(|branches| branches.items().any(is_dialect)),
    }
}

/// Google's SDK prints the fields that are not set as null, and does not send them.
pub fn is_set(member: &Json) -> bool {
    !member.is(Kind::Null) || member.name == "const"
}

/// Whether the member is this field, in either spelling that Gemini takes: `maxItems` or `max_items`.
pub fn is_field(member: &Json, field: &str) -> bool {
    let snake_case = field.bytes().flat_map(|byte| {
        let underscore = byte.is_ascii_uppercase().then_some(b'_');
        underscore.into_iter().chain([byte.to_ascii_lowercase()])
    });
    member.name == field || member.name.bytes().eq(snake_case)
}

/// Whether the schema has a reference, or a subschema under one of the Python SDK's own names.
/// Code that edits JSON Schema would miss those, so such a schema must be converted first.
pub fn hides_subschemas(schema: Value) -> bool {
    schema.any_key(&|key| matches!(key, b"$ref" | b"ref" | b"any_of" | b"additional_properties"))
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
    let holds_number = |text| {
        let reading = json::read(text);
        reading.is_json() && reading.value().is_some_and(|value| value.is(Kind::Number))
    };
    if value.is(Kind::String) && holds_number(&value.text) {
        value.replace(Json::numeral(value.text.trim()));
    }
}
