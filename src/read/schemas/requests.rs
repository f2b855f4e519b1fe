//! Where schemas sit in providers' requests. Any tail of a path is found, since each key is a row of its own.

use crate::read::keys::{field, has_same_letters, holds_object, is_key, text_field, type_of};
use crate::schema::{Keyword, Types};
use crate::text::json::{Kind, Member, Value};

/// What a schema is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// The model's text.
    Format,
    /// A tool's arguments.
    Tool,
    /// A tool's result.
    Output,
}

#[derive(Clone, Copy, PartialEq)]
enum Holds {
    /// More of the request.
    Wrapper,
    Schema,
    /// Whichever of the two it looks like.
    Either,
}

use Holds::{Either, Schema, Wrapper};

/// A key, what it holds, and the role that it gives to what is below it.
#[rustfmt::skip]
const KEYS: &[(&str, Holds, Option<Role>)] = &[
    // Batch lines, JSON-RPC, and SDKs' settings.
    ("body", Wrapper, None), ("requests", Wrapper, None), ("request", Wrapper, None), ("params", Wrapper, None),
    ("model_input", Wrapper, None), ("result", Wrapper, None), ("extra_body", Wrapper, None), ("config", Wrapper, None),
    // OpenAI's Responses can declare more tools among its input.
    ("input", Wrapper, None),
    // OpenAI, Mistral, Cohere, Ollama.
    ("response_format", Either, None), ("text", Wrapper, None), ("format", Either, None),
    ("json_schema", Either, None), ("schema", Schema, None), ("schema_definition", Schema, None),
    ("tools", Wrapper, Some(Role::Tool)), ("functions", Wrapper, Some(Role::Tool)),
    ("function", Wrapper, Some(Role::Tool)), ("parameters", Schema, Some(Role::Tool)),
    // Anthropic, MCP, Vercel.
    ("output_config", Wrapper, None), ("output_format", Wrapper, None),
    ("input_schema", Schema, Some(Role::Tool)), ("output_schema", Schema, Some(Role::Output)),
    // Gemini.
    ("generation_config", Wrapper, None), ("response_schema", Schema, None), ("response_json_schema", Schema, None),
    ("function_declarations", Wrapper, Some(Role::Tool)), ("parameters_json_schema", Schema, Some(Role::Tool)),
    ("response", Either, Some(Role::Output)),
    // Bedrock.
    ("tool_config", Wrapper, None), ("tool_spec", Wrapper, Some(Role::Tool)), ("json", Schema, None),
    ("text_format", Wrapper, None), ("structure", Wrapper, None),
    // vLLM.
    ("structured_outputs", Wrapper, None), ("guided_json", Schema, None),
];

/// Keys below which a schema is in Gemini's OpenAPI dialect.
const GEMINI_KEYS: [&str; 2] = ["response_schema", "function_declarations"];
/// Keys that force a tool, and those on the way from them to its name.
const FORCING_KEYS: [&str; 3] = ["tool_choice", "function_call", "function_calling_config"];
const NAMING_KEYS: [&str; 5] = ["name", "function", "tool", "tool_name", "allowed_function_names"];

#[derive(Clone)]
pub struct FoundSchema<'a> {
    /// An object, a boolean, or a string that holds an object. Absent for a tool that takes no arguments.
    pub schema: Option<Value<'a>>,
    /// The schema is absent because the tool is built in, or has it under a key that is not known.
    pub is_undescribed: bool,
    pub name: Option<&'a str>,
    pub role: Role,
    /// As JSONPath.
    pub path: String,
    pub is_gemini: bool,
}

#[derive(Default)]
pub struct Request<'a> {
    pub schemas: Vec<FoundSchema<'a>>,
    pub forced_tool: Option<&'a str>,
}

/// Whether this is a schema itself, whatever else stands beside its keywords.
pub fn is_bare(value: Value) -> bool {
    has_schema_keyword(value, Keyword::constrains)
}

/// The same, but not for a `required` alone, which people put beside a tool's `parameters` by mistake.
fn is_surely_bare(value: Value) -> bool {
    has_schema_keyword(value, |keyword| {
        keyword.constrains() && !matches!(keyword, Keyword::Required | Keyword::AdditionalProperties)
    })
}

fn has_schema_keyword(value: Value, counts: fn(Keyword) -> bool) -> bool {
    value.members().any(|member| match Keyword::named(member.name()) {
        Some(Keyword::Type) => {
            let names_type = |name: Value| {
                name.string().is_some_and(|name| Types::named(&name.to_ascii_lowercase()).is_some())
            };
            names_type(member.value) || member.value.items().any(names_type)
        }
        Some(Keyword::Schema | Keyword::Defs) => true,
        keyword => keyword.is_some_and(counts),
    })
}

pub fn search(root: Value<'_>) -> Request<'_> {
    let mut request = Request::default();
    if !is_surely_bare(root) && !is_map_of_properties(root) {
        request.visit(
            root,
            Wrapper,
            FoundSchema {
                schema: None,
                is_undescribed: false,
                name: None,
                role: Role::Format,
                path: "$".into(),
                is_gemini: false,
            },
        );
    }
    request
}

impl<'a> Request<'a> {
    fn visit(&mut self, value: Value<'a>, holds: Holds, found: FoundSchema<'a>) {
        for (index, item) in value.items().enumerate().filter(|(_, item)| item.is(Kind::Object)) {
            self.visit(
                item,
                Wrapper,
                FoundSchema { path: format!("{}[{index}]", found.path), ..found.clone() },
            );
        }
        let is_encoded = holds_object(value);
        let is_boolean_schema =
            holds == Schema && found.role == Role::Tool && found.name.is_some() && value.is(Kind::Boolean);
        if is_boolean_schema || holds != Wrapper && (is_encoded || is_surely_bare(value)) {
            return self.schemas.push(FoundSchema { schema: Some(value), ..found });
        }
        if !value.is(Kind::Object) || is_surely_bare(value) {
            return;
        }
        let before = self.schemas.len();
        let own_name = text_field(value, "name");
        self.visit_members(value, FoundSchema { name: own_name.or(found.name), ..found.clone() });
        if self.schemas.len() == before && (holds == Schema || holds == Either && is_bare(value)) {
            self.schemas.push(FoundSchema { schema: Some(value), ..found });
        } else if self.schemas.len() == before && found.role == Role::Tool && own_name.is_some() {
            let is_function = matches!(type_of(value), "" | "function");
            let is_undescribed = !is_function || value.members().any(may_hide_schema);
            self.schemas.push(FoundSchema { name: own_name, is_undescribed, ..found });
        }
    }

    fn visit_members(&mut self, object: Value<'a>, outer: FoundSchema<'a>) {
        for member in object.members() {
            if FORCING_KEYS.iter().any(|key| is_key(member.name(), key)) && member.value.is(Kind::Object) {
                self.forced_tool = named_within(member.value).or(self.forced_tool);
            }
            let Some(&(key, holds, role)) = KEYS.iter().find(|row| is_key(member.name(), row.0)) else {
                continue;
            };
            let role = match role {
                // Only a function's declaration has a `response` that is a schema.
                _ if key == "response" && outer.role != Role::Tool => continue,
                None if key.starts_with("response") && outer.role == Role::Tool => Role::Output,
                role => role.unwrap_or(outer.role),
            };
            let is_gemini = (outer.is_gemini || GEMINI_KEYS.contains(&key)) && !key.ends_with("json_schema");
            let path = format!("{}.{}", outer.path, member.key.to_text());
            self.visit(member.value, holds, FoundSchema { schema: None, role, path, is_gemini, ..outer });
        }
    }
}

/// Whether a member of a tool could be its schema, under a key that is not known.
fn may_hide_schema(member: Member) -> bool {
    let is_setting = ["cache_control", "annotations", "meta"]
        .iter()
        .any(|key| has_same_letters(member.name(), key.as_bytes()));
    !is_setting && (member.value.is(Kind::Object) && member.value.len() > 0 || holds_object(member.value))
}

/// A `properties` without the schema around it, where a property happens to have a wrapper's name.
fn is_map_of_properties(root: Value) -> bool {
    let is_unknown = |member: Member| !KEYS.iter().any(|row| is_key(member.name(), row.0));
    root.members().all(|member| is_surely_bare(member.value)) && root.members().any(is_unknown)
}

fn named_within(value: Value<'_>) -> Option<&str> {
    match value.kind() {
        Kind::Array if value.len() == 1 => value.items().find_map(Value::as_str),
        Kind::Object => NAMING_KEYS.iter().find_map(|key| named_within(field(value, key)?)),
        _ => value.as_str(),
    }
}
