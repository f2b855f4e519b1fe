//! Finds the schemas in a provider's request, and what each is for.
//!
//! Each key is a row of its own in the table, so a part of a request is read as well as the whole:
//! `{"function": {"parameters": …}}` needs no `tools` around it.

use std::fmt::Write;

use super::delivery::{Api, Delivery, Envelope, Holder};
use super::target::Target;
use crate::read::keys::{field, has_same_letters, holds_object, is_key, text_field, type_of};
use crate::schema::{Keyword, Types};
use crate::text::json::{Kind, Member, Value};

/// What a schema is for.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Role {
    /// The model's text.
    #[default]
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

/// The keys that show whose API a request is for, or what kind of schema is below them.
#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Key {
    #[default]
    Other,
    Tools,
    Functions,
    Function,
    Parameters,
    ResponseFormat,
    Text,
    JsonSchema,
    Schema,
    InputSchema,
    OutputSchema,
    AnthropicFormat,
    GeminiConfig,
    GeminiTools,
    GeminiResult,
    GeminiResponseSchema,
    GeminiJsonSchema,
    BedrockTool,
    BedrockFormat,
}

const TOOL: Option<Role> = Some(Role::Tool);
const OUTPUT: Option<Role> = Some(Role::Output);

/// A key's name in snake_case, what it shows, what it holds, and the role that it gives to what is below it.
#[rustfmt::skip]
const KEYS: &[(&str, Key, Holds, Option<Role>)] = &[
    // Batch lines, JSON-RPC, and SDKs' settings.
    ("body", Key::Other, Wrapper, None), ("requests", Key::Other, Wrapper, None), ("request", Key::Other, Wrapper, None),
    ("params", Key::Other, Wrapper, None), ("model_input", Key::Other, Wrapper, None), ("result", Key::Other, Wrapper, None),
    ("extra_body", Key::Other, Wrapper, None), ("config", Key::Other, Wrapper, None),
    // OpenAI's Responses can declare more tools among its input.
    ("input", Key::Other, Wrapper, None),
    // OpenAI, Mistral, Cohere, Ollama.
    ("response_format", Key::ResponseFormat, Either, None), ("text", Key::Text, Wrapper, None), ("format", Key::Other, Either, None),
    ("json_schema", Key::JsonSchema, Either, None), ("schema", Key::Schema, Schema, None),
    ("schema_definition", Key::Schema, Schema, None), ("tools", Key::Tools, Wrapper, TOOL),
    ("functions", Key::Functions, Wrapper, TOOL), ("function", Key::Function, Wrapper, TOOL),
    ("parameters", Key::Parameters, Schema, TOOL),
    // Anthropic, MCP, Vercel.
    ("output_config", Key::AnthropicFormat, Wrapper, None), ("output_format", Key::AnthropicFormat, Wrapper, None),
    ("input_schema", Key::InputSchema, Schema, TOOL), ("output_schema", Key::OutputSchema, Schema, OUTPUT),
    // Gemini.
    ("generation_config", Key::GeminiConfig, Wrapper, None), ("response_schema", Key::GeminiResponseSchema, Schema, None),
    ("response_json_schema", Key::GeminiJsonSchema, Schema, None), ("function_declarations", Key::GeminiTools, Wrapper, TOOL),
    ("parameters_json_schema", Key::GeminiJsonSchema, Schema, TOOL), ("response", Key::GeminiResult, Either, OUTPUT),
    // Bedrock.
    ("tool_config", Key::Other, Wrapper, None), ("tool_spec", Key::BedrockTool, Wrapper, TOOL), ("json", Key::Other, Schema, None),
    ("text_format", Key::BedrockFormat, Wrapper, None), ("structure", Key::Other, Wrapper, None),
    // vLLM.
    ("structured_outputs", Key::Other, Wrapper, None), ("guided_json", Key::Other, Schema, None),
];

/// Keys that force a tool, and those on the way from them to its name.
const FORCING_KEYS: [&str; 3] = ["tool_choice", "function_call", "function_calling_config"];
const NAMING_KEYS: [&str; 5] = ["name", "function", "tool", "tool_name", "allowed_function_names"];

/// Where a schema stands in a request, and what that says about it.
pub struct Placement {
    /// As JSONPath, to show to the user.
    pub path: String,
    /// Tells apart the requests of a batch that is one JSON value.
    pub request: u32,
    /// The indexes on the way from the request to the schema. A provider's error names a tool by these.
    pub indexes: Vec<usize>,
    /// It belongs to an item of a list of tools, and not to a tool that was pasted alone.
    pub is_listed: bool,
    /// The group of tools that it stands in, in a request for Responses.
    pub namespace: Option<String>,
    /// It is the `inputSchema` or the `outputSchema` of an MCP tool.
    pub is_mcp: bool,
    /// The provider will read it as Gemini's OpenAPI dialect, whatever it looks like.
    pub is_read_as_dialect: bool,
    pub delivery: Option<Delivery>,
}

pub struct FoundSchema<'a> {
    /// An object, a boolean, or a string that holds an object. Absent for a tool that takes no arguments.
    pub schema: Option<Value<'a>>,
    /// The schema is absent because the tool is built in, or has it under a key that is not known.
    pub is_undescribed: bool,
    pub name: Option<&'a str>,
    pub role: Role,
    pub placement: Placement,
}

/// What the search has met on its way down to a value.
#[derive(Clone, Default)]
pub(super) struct Way<'a> {
    path: String,
    indexes: Vec<usize>,
    name: Option<&'a str>,
    namespace: Option<&'a str>,
    is_listed: bool,
    /// A bit for each [`Key`].
    passed: u32,
    /// The last key.
    pub key: Key,
    pub role: Role,
    pub is_mcp: bool,
    pub envelope: Envelope<'a>,
    /// The object that has the last key, and the object around that.
    pub holder: Holder<'a>,
    pub outer_holder: Holder<'a>,
}

impl Way<'_> {
    pub fn passed(&self, key: Key) -> bool {
        self.passed & 1 << key as u32 != 0
    }
}

#[derive(Default)]
pub struct Request<'a> {
    pub schemas: Vec<FoundSchema<'a>>,
    pub forced_tool: Option<&'a str>,
    google: Option<Api>,
}

/// Whether this is a schema itself, whatever else stands beside its keywords.
pub fn is_bare(value: Value) -> bool {
    has_schema_keyword(value, Keyword::constrains)
}

/// Like [`is_bare`], but `required` and `additionalProperties` do not count: people put them beside a tool's
/// `parameters` by mistake.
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

/// `google` is the endpoint that a request to Gemini is for, if the text around the request names one.
pub fn search(root: Value<'_>, google: Option<Api>) -> Request<'_> {
    let mut request = Request { google, ..Request::default() };
    if !is_surely_bare(root) && !is_map_of_properties(root) {
        request.visit(root, Wrapper, Way { path: "$".into(), ..Way::default() });
    }
    request
}

impl<'a> Request<'a> {
    fn visit(&mut self, value: Value<'a>, holds: Holds, way: Way<'a>) {
        for (index, item) in value.items().enumerate().filter(|(_, item)| item.is(Kind::Object)) {
            let mut inner = way.clone();
            _ = write!(inner.path, "[{index}]");
            inner.indexes.push(index);
            inner.is_listed |= matches!(way.key, Key::Tools | Key::Functions);
            self.visit(item, Wrapper, inner);
        }
        let is_boolean_schema =
            holds == Schema && way.role == Role::Tool && way.name.is_some() && value.is(Kind::Boolean);
        if is_boolean_schema || holds != Wrapper && (holds_object(value) || is_surely_bare(value)) {
            return self.add(Some(value), false, way);
        }
        if !value.is(Kind::Object) || is_surely_bare(value) {
            return;
        }
        let before = self.schemas.len();
        let own_name = text_field(value, "name");
        self.visit_members(value, own_name, &way);
        if self.schemas.len() > before {
            return;
        }
        if holds == Schema || holds == Either && is_bare(value) {
            self.add(Some(value), false, way);
        } else if way.role == Role::Tool && own_name.is_some() {
            let is_function = matches!(type_of(value), "" | "function");
            let is_undescribed = !is_function || value.members().any(may_hide_schema);
            self.add(None, is_undescribed, Way { name: own_name, ..way });
        }
    }

    fn visit_members(&mut self, object: Value<'a>, own_name: Option<&'a str>, outer: &Way<'a>) {
        // Most objects that are searched are answers, with none of the keys, so this is put off until one is met.
        let mut facts = None;
        for member in object.members() {
            if FORCING_KEYS.iter().any(|key| is_key(member.name(), key)) && member.value.is(Kind::Object) {
                self.forced_tool = named_within(member.value).or(self.forced_tool);
            }
            let Some(&(name, key, holds, role)) = KEYS.iter().find(|row| is_key(member.name(), row.0)) else {
                continue;
            };
            let role = match (key, role, outer.role) {
                // Only a function's declaration has a `response` that is a schema.
                (Key::GeminiResult, _, Role::Format | Role::Output) => continue,
                // In a tool, a schema for the "response" describes what the tool returns.
                (
                    Key::ResponseFormat | Key::GeminiResponseSchema | Key::GeminiJsonSchema,
                    None,
                    Role::Tool,
                ) => Role::Output,
                _ => role.unwrap_or(outer.role),
            };
            let (holder, envelope) = *facts.get_or_insert_with(|| (Holder::of(object), Envelope::of(object)));
            let way = Way {
                path: format!("{}.{}", outer.path, member.key.to_text()),
                indexes: if envelope.is_some() { Vec::new() } else { outer.indexes.clone() },
                name: own_name.or(outer.name),
                namespace: own_name.filter(|_| type_of(object) == "namespace").or(outer.namespace),
                is_listed: outer.is_listed,
                passed: outer.passed | 1 << key as u32,
                key,
                role,
                // Anthropic writes these two in snake_case, and MCP in camelCase.
                is_mcp: matches!(key, Key::InputSchema | Key::OutputSchema)
                    && member.name() != name.as_bytes(),
                envelope: envelope.unwrap_or(outer.envelope),
                holder,
                outer_holder: outer.holder,
            };
            self.visit(member.value, holds, way);
        }
    }

    fn add(&mut self, schema: Option<Value<'a>>, is_undescribed: bool, way: Way<'a>) {
        let delivery = schema.and_then(|schema| Delivery::of(schema, &way, self.google));
        let is_read_as_dialect = match &delivery {
            Some(delivery) => delivery.target == Target::GeminiOpenApi,
            None => {
                way.key == Key::GeminiResponseSchema
                    || way.passed(Key::GeminiTools) && way.key != Key::GeminiJsonSchema
            }
        };
        let Way { path, indexes, is_listed, is_mcp, name, role, .. } = way;
        let request = way.envelope.index;
        let namespace = way.namespace.map(String::from);
        let placement =
            Placement { path, request, indexes, is_listed, namespace, is_mcp, is_read_as_dialect, delivery };
        self.schemas.push(FoundSchema { schema, is_undescribed, name, role, placement });
    }
}

/// Whether a member of a tool could be its schema, under a key that is not known.
fn may_hide_schema(member: Member) -> bool {
    let is_setting = ["cache_control", "annotations", "meta"]
        .iter()
        .any(|key| has_same_letters(member.name(), key.as_bytes()));
    !is_setting && (member.value.is(Kind::Object) && member.value.len() > 0 || holds_object(member.value))
}

/// Whether this is the inside of a `properties`, where a property happens to be called `input` or `text`.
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
