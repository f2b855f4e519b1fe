//! The schemas of an OpenAPI document: version 3.0, 3.1 and later, or Swagger 2.

mod extract;
mod fit;
mod offer;

use super::is_bare;
use crate::schema::pointer;
use crate::text::json::{Kind, Member, Paths, Value};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "patch", "options", "head", "trace", "query"];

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
    let version = written.as_str().unwrap_or(written.source());
    version.starts_with(['2', '3']).then_some(version)
}

/// Before 3.1, a schema was not yet JSON Schema, and all that stood beside a `$ref` was ignored.
fn ignores_beside_ref(root: Value) -> bool {
    version(root)
        .is_some_and(|version| version.starts_with('2') || version.starts_with("3.0") || version == "3")
}

fn members_at<'a>(value: Option<Value<'a>>) -> impl Iterator<Item = (String, Value<'a>)> {
    value.into_iter().flat_map(Value::members).map(|member| (member.key.to_text().into(), member.value))
}

fn components<'a>(root: Value<'a>, kind: &str) -> impl Iterator<Item = (String, Value<'a>)> + use<'a> {
    members_at(root.get("components").and_then(|components| components.get(kind)))
}

/// The schemas that have names, and then those that are written out in a request or a response.
fn schemas(root: Value<'_>) -> Vec<(String, Value<'_>)> {
    let named = components(root, "schemas").chain(members_at(root.get("definitions").or(snippet(root))));
    let mut schemas: Vec<_> = named.collect();
    let mut bodies: Vec<(String, Value)> = Vec::new();
    bodies.extend(components(root, "requestBodies").map(|(name, body)| (format!("{name} request"), body)));
    bodies.extend(components(root, "responses").map(|(name, body)| (format!("{name} response"), body)));
    for (path, item) in members_at(root.get("paths")).chain(members_at(root.get("webhooks"))) {
        for (method, operation) in members_at(Some(item)).filter(|(key, _)| METHODS.contains(&&**key)) {
            let name = format!("{} {path}", method.to_ascii_uppercase());
            let parameters = operation.get("parameters").into_iter().flat_map(Value::items);
            let in_body =
                parameters.filter(|parameter| parameter.get("in").and_then(Value::as_str) == Some("body"));
            let requests = operation.get("requestBody").into_iter().chain(in_body);
            bodies.extend(requests.map(|body| (format!("{name} request"), body)));
            let responses = members_at(operation.get("responses"));
            bodies.extend(responses.map(|(status, body)| (format!("{name} response {status}"), body)));
        }
    }
    for (name, body) in bodies {
        // One that only names another adds nothing to choose from.
        let says_something = |schema: &Value| schema.members().any(|member| member.name() != b"$ref");
        schemas.extend(json_schema_of(body).filter(says_something).map(|schema| (name, schema)));
    }
    schemas.retain(|(_, schema)| matches!(schema.kind(), Kind::Object | Kind::Boolean));
    schemas
}

fn json_schema_of(body: Value<'_>) -> Option<Value<'_>> {
    let is_json = |media_type: &str| media_type.contains("json") || media_type == "*/*";
    let mut contents = members_at(body.get("content"));
    contents.find(|(media_type, _)| is_json(media_type)).map_or(body, |(_, content)| content).get("schema")
}

/// What a `$ref` within the document points at.
fn target_of<'a>(reference: Value, root: Value<'a>, paths: &mut Paths) -> Option<Value<'a>> {
    let way = pointer::of_reference(reference.as_str()?)?;
    // In a snippet, references still give the whole way from the document's root.
    ["", "/components", "/components/schemas"].into_iter().find_map(|cut_off| {
        let rest = way.strip_prefix(cut_off).filter(|rest| rest.starts_with('/'))?;
        pointer::follow(rest, root, |here, name| paths.child(here, name))
    })
}
