//! Whose API a request is for, and in which mode it sends a schema. The keys on the way to the schema tell.

use super::requests::{Key, Way};
use super::target::{Target, Use};
use super::{Role, gemini};
use crate::text::json::{Kind, Value};

/// The endpoint that a request is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Api {
    ChatCompletions,
    Responses,
    Messages,
    Bedrock,
    GeminiDeveloper,
    Vertex,
}

/// How a request sends one schema. What the paste does not tell is `None`.
pub struct Delivery {
    /// The provider, with the schema's strictness or dialect.
    pub target: Target,
    pub usage: Use,
    pub api: Option<Api>,
    pub model: Option<String>,
    /// A tool of the Responses API that does not mention `strict`. OpenAI makes it strict if it can.
    pub may_be_made_strict: bool,
    /// The model is another vendor's behind the same API, such as Llama on a server that imitates OpenAI.
    pub is_foreign: bool,
}

/// What a whole request says about each of its schemas.
#[derive(Clone, Copy, Default)]
pub(super) struct Envelope<'a> {
    /// Its place in the document, which tells apart the requests of a batch.
    pub index: u32,
    model: Option<&'a str>,
    /// Bedrock takes Anthropic's own body, with `anthropic_version` added.
    is_for_bedrock: bool,
    /// Gemini's Interactions API has the keys of OpenAI's Responses, so only the model tells them apart.
    is_interaction: bool,
}

impl<'a> Envelope<'a> {
    /// Nothing if the object is only a part of a request, or something around one.
    pub fn of(object: Value<'a>) -> Option<Self> {
        let has = |key: &str| object.get(key).is_some();
        let model = object.get("model").or(object.get("modelId")).and_then(Value::as_str);
        let is_root = object.index() == object.document().root().index();
        (is_root || ["model", "modelId", "messages", "contents"].into_iter().any(has)).then(|| Envelope {
            index: object.index(),
            model,
            is_for_bedrock: has("anthropic_version"),
            is_interaction: model.is_some_and(|model| model.contains("gemini")) && has("input"),
        })
    }

    pub fn has_model(self) -> bool {
        self.model.is_some()
    }
}

/// What an object on the way says about a schema in it: a tool, a format, or the wrapper of either.
#[derive(Clone, Copy, Default)]
pub(super) struct Holder<'a> {
    kind: Option<&'a str>,
    strict: Option<bool>,
    has_name: bool,
    /// MCP's Python SDK spells `input_schema` as Anthropic does, but prints these beside it.
    has_mcp_keys: bool,
}

impl<'a> Holder<'a> {
    pub fn of(object: Value<'a>) -> Self {
        // An object that lists tools has a `strict` and a `name` of its own, which are not theirs.
        let lists_tools = object.get("tools").is_some();
        let field = |name: &str| object.get(name).filter(|value| !lists_tools && !value.is(Kind::Null));
        Holder {
            kind: object.get("type").and_then(Value::as_str),
            strict: field("strict").map(|strict| strict.boolean() == Some(true)),
            has_name: field("name").is_some(),
            has_mcp_keys: ["output_schema", "annotations", "meta"]
                .iter()
                .any(|key| object.get(key).is_some()),
        }
    }
}

/// Google's two endpoints take the same body, so only the address in a command tells them apart.
pub fn google_endpoint(command: &str) -> Option<Api> {
    let hosts = [
        ("generativelanguage.googleapis.com", Api::GeminiDeveloper),
        ("aiplatform.googleapis.com", Api::Vertex),
    ];
    hosts.into_iter().find(|(host, _)| command.contains(host)).map(|(_, api)| api)
}

impl Delivery {
    /// Nothing for a tool's result, which no model is sent, and for an API whose rules are not known.
    pub(super) fn of(schema: Value, way: &Way, google: Option<Api>) -> Option<Delivery> {
        let usage = match way.role {
            Role::Format => Use::Format,
            Role::Tool => Use::Tool,
            Role::Output => return None,
        };
        let strict = way.holder.strict.or(way.outer_holder.strict);
        let (target, api) = destination(schema, way, strict, google)?;
        let model = way.envelope.model;
        Some(Delivery {
            target,
            usage,
            api,
            model: model.map(String::from),
            may_be_made_strict: api == Some(Api::Responses) && usage == Use::Tool && strict.is_none(),
            is_foreign: match model {
                Some(model) => !is_vendors_model(target, model),
                // Bedrock serves the models of many vendors.
                None => way.passed(Key::BedrockTool) || way.passed(Key::BedrockFormat),
            },
        })
    }
}

/// The first row that fits decides.
fn destination(
    schema: Value,
    way: &Way,
    strict: Option<bool>,
    google: Option<Api>,
) -> Option<(Target, Option<Api>)> {
    let (openai, anthropic) = match strict {
        Some(true) => (Target::OpenAi, Target::Anthropic),
        _ => (Target::OpenAiTools, Target::AnthropicTools),
    };
    let Way { holder, envelope, .. } = way;
    let messages = if envelope.is_for_bedrock { Api::Bedrock } else { Api::Messages };
    let is_from_mcp = way.is_mcp || envelope.model.is_none() && holder.has_mcp_keys;
    let is_named = holder.has_name || way.outer_holder.has_name;
    Some(match way.key {
        _ if way.passed(Key::BedrockFormat) => (Target::Anthropic, Some(Api::Bedrock)),
        _ if way.passed(Key::BedrockTool) => (anthropic, Some(Api::Bedrock)),
        _ if way.passed(Key::AnthropicFormat) => (Target::Anthropic, Some(messages)),
        Key::InputSchema if !is_from_mcp => (anthropic, Some(messages)),
        Key::GeminiJsonSchema => (Target::Gemini, google),
        Key::GeminiResponseSchema => (Target::GeminiOpenApi, google),
        Key::Parameters if way.passed(Key::GeminiTools) => (Target::GeminiOpenApi, google),
        Key::Parameters | Key::Schema if envelope.is_interaction || way.passed(Key::GeminiConfig) => {
            (Target::Gemini, google)
        }
        Key::Parameters if way.passed(Key::Function) || way.passed(Key::Functions) => {
            (openai, Some(Api::ChatCompletions))
        }
        Key::Parameters if holder.kind == Some("function") => (openai, Some(Api::Responses)),
        Key::Parameters if gemini::is_dialect(schema) => (Target::GeminiOpenApi, google),
        Key::Schema if way.passed(Key::JsonSchema) => (openai, Some(Api::ChatCompletions)),
        Key::Schema if holder.kind == Some("json_schema") && (is_named || way.passed(Key::Text)) => {
            (openai, Some(Api::Responses))
        }
        Key::Parameters | Key::Schema if strict.is_some() => (openai, None),
        _ => return None,
    })
}

fn is_vendors_model(target: Target, model: &str) -> bool {
    match target {
        Target::Anthropic | Target::AnthropicTools => model.contains("claude"),
        Target::Gemini | Target::GeminiOpenApi => model.contains("gemini"),
        Target::OpenAi | Target::OpenAiTools => {
            let name = model.strip_prefix("openai").map_or(model, |rest| rest.trim_start_matches(['/', '.']));
            let is_reasoning_series = matches!(name.as_bytes(), [b'o', b'1'..=b'9', ..]);
            // The open-weight models run on other people's servers.
            let is_hosted = ["gpt-", "chatgpt", "codex", "computer-use", "ft:"]
                .iter()
                .any(|start| name.starts_with(start));
            is_reasoning_series || is_hosted && !name.starts_with("gpt-oss")
        }
    }
}
