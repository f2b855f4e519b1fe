//! The schemas of an OpenAPI document: version 3.0, 3.1 and later, or Swagger 2.

mod direction;
mod extract;
mod fit;
mod offer;
mod places;
mod references;

use super::is_bare;
use crate::text::json::{Kind, Member, Value};

/// True for a whole OpenAPI document, and for its named schemas pasted without the rest.
pub fn is_document(root: Value) -> bool {
    let has_parts =
        ["info", "paths", "components", "definitions", "webhooks"].iter().any(|key| root.get(key).is_some());
    let has_only_components = root.len() == 1 && components(root, "schemas").next().is_some();
    has_only_components || snippet(root).is_some() || version(root).is_some() && has_parts && !is_bare(root)
}

/// Named schemas that were cut from below `components`. Their capitals tell them from a list of properties.
fn snippet(root: Value<'_>) -> Option<Value<'_>> {
    let named = if root.len() == 1 { root.get("schemas").unwrap_or(root) } else { root };
    let is_named_schema =
        |member: Member| member.name().first().is_some_and(u8::is_ascii_uppercase) && is_bare(member.value);
    let are_schemas =
        named.members().all(is_named_schema) && named.values().any(|own| own.get("properties").is_some());
    (named.is(Kind::Object) && are_schemas).then_some(named)
}

/// In YAML, `openapi: 3.1` is a number.
fn version(root: Value<'_>) -> Option<&str> {
    let written = root.get("openapi").or(root.get("swagger"))?;
    let version = written.unquoted();
    version.starts_with(['2', '3']).then_some(version)
}

/// Which rules a document's schemas follow.
#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    /// Before 3.1: OpenAPI's own, with `nullable`, and with nothing beside a `$ref`.
    OpenApi,
    /// From 3.1 on: JSON Schema's.
    JsonSchema,
    /// A part of a document, without its version. The keywords of both count.
    Either,
}

impl Dialect {
    fn of(root: Value) -> Dialect {
        match version(root) {
            Some(version) if version.starts_with('2') || version.starts_with("3.0") || version == "3" => {
                Dialect::OpenApi
            }
            Some(_) => Dialect::JsonSchema,
            None => Dialect::Either,
        }
    }
}

fn members_at<'a>(value: Option<Value<'a>>) -> impl Iterator<Item = (String, Value<'a>)> {
    value.into_iter().flat_map(Value::members).map(|member| (member.key.to_text().into(), member.value))
}

fn components<'a>(root: Value<'a>, kind: &str) -> impl Iterator<Item = (String, Value<'a>)> + use<'a> {
    members_at(root.get("components").and_then(|components| components.get(kind)))
}
