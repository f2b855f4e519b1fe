//! Where a document keeps its schemas, and what each is called.

use super::direction::Direction;
use super::{components, members_at, snippet};
use crate::order::Order;
use crate::text::json::{Kind, Value};

const METHODS: [&str; 9] = ["get", "put", "post", "delete", "patch", "options", "head", "trace", "query"];

pub struct Place<'a> {
    pub name: String,
    pub schema: Value<'a>,
    /// Absent for a component that both requests and responses can use.
    pub direction: Option<Direction>,
}

/// The schemas that have names, and then those of requests and responses.
pub fn all(root: Value<'_>) -> Vec<Place<'_>> {
    let named = components(root, "schemas").chain(members_at(root.get("definitions").or(snippet(root))));
    let mut places = Places(named.map(|(name, schema)| Place { name, schema, direction: None }).collect());
    for (name, media_type) in components(root, "mediaTypes") {
        places.add_media_type(&name, media_type, None);
    }
    // Swagger 2 keeps what is shared at the top, and has a request's body among its parameters.
    let shared_parameters = members_at(root.get("parameters")).filter(|&(_, parameter)| is_body(parameter));
    for (name, body) in components(root, "requestBodies").chain(shared_parameters) {
        places.add_body(&format!("{name} request"), body, Direction::Request);
    }
    for (name, body) in components(root, "responses").chain(members_at(root.get("responses"))) {
        places.add_body(&format!("{name} response"), body, Direction::Response);
    }
    let items = without_extensions(root.get("paths")).chain(members_at(root.get("webhooks")));
    for (path, item) in items.chain(components(root, "pathItems")) {
        places.add_path_item(&path, item);
    }
    places.add_callbacks(root.get("components"));
    places.0.retain(|place| matches!(place.schema.kind(), Kind::Object | Kind::Boolean));
    places.0
}

struct Places<'a>(Vec<Place<'a>>);

impl<'a> Places<'a> {
    fn add_path_item(&mut self, path: &str, item: Value<'a>) {
        let usual = members_at(Some(item)).filter(|(key, _)| METHODS.contains(&&**key));
        for (method, operation) in usual.chain(members_at(item.get("additionalOperations"))) {
            let name = format!("{} {path}", method.to_ascii_uppercase());
            let body_parameter =
                |holder: Value<'a>| holder.get("parameters")?.items().find(|&own| is_body(own));
            if let Some(body) =
                operation.get("requestBody").or(body_parameter(operation)).or(body_parameter(item))
            {
                self.add_body(&format!("{name} request"), body, Direction::Request);
            }
            for (status, body) in without_extensions(operation.get("responses")) {
                self.add_body(&format!("{name} response {status}"), body, Direction::Response);
            }
            self.add_callbacks(Some(operation));
        }
    }

    /// A callback goes by its name, since its address is an expression such as `{$request.body#/url}`.
    fn add_callbacks(&mut self, holder: Option<Value<'a>>) {
        for (name, callback) in members_at(holder.and_then(|holder| holder.get("callbacks"))) {
            for (_, item) in without_extensions(Some(callback)) {
                self.add_path_item(&format!("{name} callback"), item);
            }
        }
    }

    /// `application/json` has the plain name. Another type of JSON is added only if it has a schema of its own.
    fn add_body(&mut self, name: &str, body: Value<'a>, direction: Direction) {
        let Some(content) = body.get("content") else {
            return self.add_media_type(name, body, Some(direction));
        };
        let mut media_types: Vec<_> = members_at(Some(content)).collect();
        media_types.retain(|(media_type, own)| {
            may_be_json(media_type) && own.get("schema").is_some() || own.get("itemSchema").is_some()
        });
        media_types.order_by_key(|(media_type, _)| usize::from(!is_plain_json(media_type)));
        let Some(&(_, first)) = media_types.first() else { return };
        self.add_media_type(name, first, Some(direction));
        let schemas_of = |own: Value<'a>| ["schema", "itemSchema"].map(|key| own.get(key).map(Value::source));
        for (media_type, own) in media_types.iter().filter(|(_, own)| schemas_of(*own) != schemas_of(first)) {
            self.add_media_type(&format!("{name} ({media_type})"), *own, Some(direction));
        }
    }

    /// In 3.2, `itemSchema` describes each item of a stream, such as a line of JSON Lines.
    fn add_media_type(&mut self, name: &str, media_type: Value<'a>, direction: Option<Direction>) {
        for (key, suffix) in [("schema", ""), ("itemSchema", " item")] {
            if let Some(schema) = media_type.get(key) {
                self.0.push(Place { name: format!("{name}{suffix}"), schema, direction });
            }
        }
    }
}

fn without_extensions<'a>(map: Option<Value<'a>>) -> impl Iterator<Item = (String, Value<'a>)> {
    members_at(map).filter(|(key, _)| !key.starts_with("x-"))
}

fn is_body(parameter: Value) -> bool {
    parameter.get("in").and_then(Value::as_str) == Some("body")
}

fn may_be_json(media_type: &str) -> bool {
    media_type.to_ascii_lowercase().contains("json") || matches!(media_type, "*/*" | "application/*")
}

fn is_plain_json(media_type: &str) -> bool {
    media_type
        .split(';')
        .next()
        .is_some_and(|essence| essence.trim().eq_ignore_ascii_case("application/json"))
}
