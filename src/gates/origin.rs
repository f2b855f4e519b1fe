//! Which library a schema most likely came from, by how each one writes JSON Schema.

use super::{GateName, Subject};
use crate::read::schemas::Role;
use crate::schema::{Compiled, Node};
use crate::text::json::Value;

const LARGEST_SAFE_INTEGER: &str = "9007199254740991";

pub fn likely_gate(subject: Subject) -> Option<GateName> {
    let schema = subject.compiled;
    if let Some(code) = subject.code {
        return Some(code.library);
    }
    // A tool's result is checked by the client, whatever printed its schema. Its arguments are the server's to check.
    if subject.mcp_role == Some(Role::Output) {
        Some(GateName::Mcp)
    } else if !schema.is_usable() {
        None
    } else if has_pydantic_titles(schema) {
        Some(GateName::Pydantic)
    } else if has_zod_habits(schema) && subject.first_foreign(GateName::Zod).is_none() {
        Some(GateName::Zod)
    } else if subject.mcp_role.is_some() {
        Some(GateName::Mcp)
    } else {
        None
    }
}

/// Pydantic names no draft, and titles each field after its key, and each definition after its class.
fn has_pydantic_titles(schema: &Compiled) -> bool {
    let root = schema.source();
    let fields = schema.possibly_with([Compiled::ROOT]).filter_map(Node::members).flat_map(|members| {
        members.properties.iter().filter_map(|(name, field)| Some((name, schema[field.schema?].source)))
    });
    let definitions =
        root.get("$defs").into_iter().flat_map(Value::members).map(|entry| (entry.name(), entry.value));
    let is_titled_after_its_name = |(name, subschema): (&[u8], Value)| {
        subschema.get("title").and_then(Value::string).is_some_and(|title| letters(title).eq(letters(name)))
    };
    // A field that only refers to a definition has no title.
    let lacks_title =
        |(_, field): (&[u8], Value)| field.get("type").is_some() && field.get("title").is_none();
    let is_written_by_hand =
        ["$schema", "$id", "id"].iter().any(|key| root.get(key).is_some()) || fields.clone().any(lacks_title);
    !is_written_by_hand && fields.chain(definitions).any(is_titled_after_its_name)
}

fn letters(name: &[u8]) -> impl Iterator<Item = u8> {
    name.iter().filter(|byte| !matches!(byte, b'_' | b' ')).map(u8::to_ascii_lowercase)
}

/// Zod's printers name the draft and nothing else, and close each object. Zod 4 also bounds each integer.
fn has_zod_habits(schema: &Compiled) -> bool {
    let root = schema.source();
    let is_named = ["$id", "id", "title"].iter().any(|key| root.get(key).is_some());
    root.source().contains(LARGEST_SAFE_INTEGER)
        || root.get("$schema").is_some() && !is_named && root.source().contains("additionalProperties")
}
