//! Finds the schemas in a provider's request, and what each is for.
//!
//! Each key is a row of its own in the table, so a part of a request is read as well as the whole:
//! `{"function": {"parameters": …}}` needs no `tools` around it.

use std::fmt::Write;

use hashbrown::HashMap;

use super::delivery::{Api, Delivery, Envelope, Holder};
use super::target::Target;
use super::{Choice, PastedSchema};
use crate::read::keys::{field, has_same_letters, holds_object, is_any_key, is_key, text_field, type_of};
use crate::schema::{Keyword, Types};
use crate::text::excerpt::Origin;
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
    /// Which of the paste's texts the request is, and which value in it names the tool or the format.
    pub(super) source: usize,
    pub(super) name: Option<u32>,
    /// Another tool of the same list has its name.
    pub has_namesake: bool,
    /// It is in a list of tools as an MCP server sends it.
    pub is_served: bool,
    /// It belongs to a tool in such a list that has no object for its `inputSchema`.
    pub lacks_input_schema: bool,
    /// Its tool was sent with an `outputSchema` that is no object, such as null.
    pub has_misshapen_output: bool,
}

impl PastedSchema {
    /// The name of the tool or the format that has this schema.
    pub fn declared_name(&self, choice: usize) -> Option<(Value<'_>, &Origin)> {
        self.name_of(&self.choices[choice])
    }

    /// The name of the tool or the format in each later request of a batch that repeats this schema.
    pub fn names_of_copies(&self, choice: usize) -> impl Iterator<Item = (Value<'_>, &Origin)> {
        self.choices[choice].copies.iter().filter_map(|copy| self.name_of(copy))
    }

    fn name_of(&self, choice: &Choice) -> Option<(Value<'_>, &Origin)> {
        let placement = choice.placement.as_ref()?;
        Some(self.value((placement.source, placement.name?)))
    }

    /// Whether this is the result of MCP's `tools/list`.
    pub fn is_tools_list(&self) -> bool {
        let is_served = |placement: &Placement| placement.is_served;
        !self.choices.is_empty()
            && self.choices.iter().all(|choice| choice.placement.as_ref().is_some_and(is_served))
    }
}

pub struct FoundSchema<'a> {
    /// An object, a boolean, or a string that holds an object. Absent for a tool that takes no arguments.
    pub schema: Option<Value<'a>>,
    /// The schema is absent because the tool is built in, or has it under a key that is not known.
    pub is_undescribed: bool,
    pub name: Option<&'a str>,
    pub role: Role,
    pub placement: Placement,
    /// The list that its tool is an item of.
    list: Option<u32>,
}

/// What the search has met on its way down to a value.
#[derive(Clone, Default)]
pub(super) struct Way<'a> {
    path: String,
    indexes: Vec<usize>,
    name: Option<&'a str>,
    namespace: Option<&'a str>,
    /// The name that the provider is given. Unlike `name`, it is never that of something further out.
    declared_name: Option<Value<'a>>,
    /// The last list, and the item of it.
    item: Option<(Value<'a>, Value<'a>)>,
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
    is_json_rpc: bool,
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
    let mut request = Request { google, is_json_rpc: root.get("jsonrpc").is_some(), ..Request::default() };
    if !is_surely_bare(root) && !is_map_of_properties(root) {
        request.visit(root, Wrapper, Way { path: "$".into(), ..Way::default() });
    }
    request.mark_namesakes();
    request.mark_served();
    request
}

impl<'a> Request<'a> {
    fn visit(&mut self, value: Value<'a>, holds: Holds, way: Way<'a>) {
        for (index, item) in value.items().enumerate().filter(|(_, item)| item.is(Kind::Object)) {
            let mut inner = way.clone();
            _ = write!(inner.path, "[{index}]");
            inner.indexes.push(index);
            inner.item = Some((value, item));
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
            self.add(None, is_undescribed, Way { name: own_name, declared_name: name_in(value), ..way });
        }
    }

    fn visit_members(&mut self, object: Value<'a>, own_name: Option<&'a str>, outer: &Way<'a>) {
        // Most objects that are searched are answers, with none of the keys, so this is put off until one is met.
        let mut facts = None;
        for member in object.members() {
            if is_any_key(member.name(), &FORCING_KEYS) && member.value.is(Kind::Object) {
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
                // Bedrock has one more level between a tool's name and its schema.
                declared_name: name_in(object)
                    .or(outer.declared_name.filter(|_| outer.key == Key::InputSchema)),
                item: outer.item,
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
        // Only OpenAI's formats have names. A name beside any other is that of something else, such as an agent.
        let has_name = way.role != Role::Format
            || delivery
                .as_ref()
                .is_some_and(|own| matches!(own.api, Some(Api::ChatCompletions | Api::Responses)));
        // MCP's Python SDK prints its keys in snake_case, but never sends them so.
        let has_input_schema = |(_, tool): (Value, Value)| {
            let printed = tool.get("input_schema").filter(|_| !self.is_json_rpc);
            tool.get("inputSchema").or(printed).is_some_and(|schema| schema.is(Kind::Object))
        };
        let is_from_mcp = way.key == Key::InputSchema && delivery.is_none() && !way.envelope.has_model();
        let placement = Placement {
            request: way.envelope.index,
            is_listed: way.is_listed,
            namespace: way.namespace.map(String::from),
            is_mcp: way.is_mcp,
            source: 0,
            name: way.declared_name.filter(|_| has_name).map(Value::index),
            has_namesake: false,
            is_served: way.item.is_some() && (is_from_mcp || self.is_json_rpc && way.is_listed),
            lacks_input_schema: !way.item.is_some_and(has_input_schema),
            has_misshapen_output: self.is_json_rpc
                && way
                    .item
                    .and_then(|(_, tool)| tool.get("outputSchema"))
                    .is_some_and(|own| !own.is(Kind::Object)),
            path: way.path,
            indexes: way.indexes,
            is_read_as_dialect,
            delivery,
        };
        let list = way.item.map(|(list, _)| list.index());
        self.schemas.push(FoundSchema {
            schema,
            is_undescribed,
            name: way.name,
            role: way.role,
            placement,
            list,
        });
    }

    fn mark_namesakes(&mut self) {
        let key = |found: &FoundSchema<'a>| {
            let is_named_tool = found.role == Role::Tool && found.placement.name.is_some();
            found.list.zip(found.name).filter(|_| is_named_tool)
        };
        let mut counts: HashMap<_, usize> = HashMap::new();
        for key in self.schemas.iter().filter_map(key) {
            *counts.entry(key).or_default() += 1;
        }
        for found in &mut self.schemas {
            found.placement.has_namesake = key(found).is_some_and(|key| counts[&key] > 1);
        }
    }

    /// If one tool of a list is written as MCP writes it, the whole list is an MCP server's, and goes to no provider.
    fn mark_served(&mut self) {
        let is_served = self.schemas.iter().any(|found| found.placement.is_served);
        for found in self.schemas.iter_mut().filter(|found| is_served && found.list.is_some()) {
            (found.placement.is_served, found.placement.delivery) = (true, None);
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

/// Whether this is the inside of a `properties`, where a property happens to be called `input` or `text`.
fn is_map_of_properties(root: Value) -> bool {
    let is_unknown = |member: Member| !KEYS.iter().any(|row| is_key(member.name(), row.0));
    root.members().all(|member| is_surely_bare(member.value)) && root.members().any(is_unknown)
}

fn name_in(object: Value<'_>) -> Option<Value<'_>> {
    field(object, "name").filter(|name| name.is(Kind::String))
}

/// The strings under `tool_choice` and its like, at any depth. Those that name a tool are among them.
pub fn forced_names(request: Value<'_>) -> Vec<Value<'_>> {
    let mut names: Vec<_> = request.items().flat_map(forced_names).collect();
    for member in request.members() {
        if is_any_key(member.name(), &FORCING_KEYS) {
            names.extend(member.value.leaves().filter(|leaf| leaf.is(Kind::String)));
        } else {
            names.extend(forced_names(member.value));
        }
    }
    names
}

fn named_within(value: Value<'_>) -> Option<&str> {
    match value.kind() {
        Kind::Array if value.len() == 1 => value.items().find_map(Value::as_str),
        Kind::Object => NAMING_KEYS.iter().find_map(|key| named_within(field(value, key)?)),
        _ => value.as_str(),
    }
}
