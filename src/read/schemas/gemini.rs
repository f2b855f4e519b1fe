//! Converts Gemini's OpenAPI dialect to JSON Schema, by editing its text so that positions map back.

use crate::read::keys::has_same_letters;
use crate::schema::{Keyword, Types, ValueShape};
use crate::text::edit::Replacement;
use crate::text::json::{self, Kind, Member, Value};

/// Upper-case types give the dialect away.
pub fn is_dialect(schema: Value) -> bool {
    let is_upper_case = |name: &[u8]| {
        Types::named(name).is_none()
            && Types::named(&name.to_ascii_lowercase()).is_some()
            && name.iter().all(u8::is_ascii_uppercase)
    };
    match schema.get("type") {
        Some(name) => name.string().is_some_and(is_upper_case),
        None => schema.get("anyOf").is_some_and(|branches| branches.items().any(is_dialect)),
    }
}

/// Looks only where schemas stand, so that a value such as `"enum": ["STRING"]` survives.
pub fn convert(schema: Value, replacements: &mut Vec<Replacement>) {
    let type_name = schema.get("type").and_then(Value::as_str).map(str::to_ascii_lowercase);
    let is_nullable = schema.get("nullable").and_then(Value::boolean) == Some(true);
    for member in schema.members() {
        if member.name() == b"defs" {
            member.value.values().for_each(|definition| convert(definition, replacements));
        }
        let value = member.value;
        // The SDK prints the fields that are not set as null.
        if value.is(Kind::Null) && member.name() != b"const" {
            replacements.push(dropped(member));
            continue;
        }
        let Some(keyword) = keyword(member, replacements) else { continue };
        match (keyword, keyword.shape(), type_name.as_deref()) {
            (Keyword::Type, _, Some(name)) if Types::named(name.as_bytes()).is_some() => {
                let types = if is_nullable && name != "null" {
                    format!("[\"{name}\", \"null\"]")
                } else {
                    format!("\"{name}\"")
                };
                replacements.push(Replacement::new(value.range(), types));
            }
            (Keyword::Enum, _, Some("integer" | "number")) => {
                replacements.extend(value.items().filter_map(unquoted))
            }
            (_, ValueShape::Count | ValueShape::Number, _) => replacements.extend(unquoted(value)),
            // It is folded into the keywords beside it, and `"format": "enum"` says nothing.
            (Keyword::Nullable, ..) => replacements.push(dropped(member)),
            (Keyword::Format, ..) if value.as_str() == Some("enum") => replacements.push(dropped(member)),
            (_, shape, _) => shape.each_subschema(value, |subschema| convert(subschema, replacements)),
        }
        let null = match keyword {
            Keyword::Enum => ", null",
            Keyword::AnyOf => ", {\"type\": \"null\"}",
            _ => continue,
        };
        if is_nullable && let Some(last) = value.items().last() {
            replacements.push(Replacement::new(last.range().end..last.range().end, null));
        }
    }
}

/// The Python SDK writes `min_items` for `minItems`, and `ref` for `$ref`.
fn keyword(member: Member, replacements: &mut Vec<Replacement>) -> Option<Keyword> {
    Keyword::named(member.name()).or_else(|| {
        let is_same = |keyword: &&Keyword| {
            has_same_letters(member.name(), keyword.name().as_bytes())
                || (member.name(), **keyword) == (b"ref", Keyword::Ref)
        };
        let keyword = *Keyword::ALL.iter().find(is_same)?;
        replacements.push(Replacement::new(member.key.range(), format!("\"{}\"", keyword.name())));
        Some(keyword)
    })
}

fn unquoted(value: Value) -> Option<Replacement> {
    let text = value.as_str()?;
    let reading = json::read(text);
    (reading.is_json() && reading.value()?.is(Kind::Number)).then(|| Replacement::new(value.range(), text))
}

/// Leaves a comment in the member's place, so that no comma has to go.
fn dropped(member: Member) -> Replacement {
    Replacement::new(member.range(), r#""$comment": """#)
}
