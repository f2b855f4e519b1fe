//! What a pasted request says of each of its schemas: whose API it is for, and in which mode.

use super::setting::{Api, CallSetting};
use crate::phrases::quoted;
use crate::read::schemas::target::{Target, Use};
use crate::read::schemas::{PastedSchema, Role, SchemaRemark};
use crate::text::excerpt::Origin;
use crate::text::json::{Kind, PathStep, Paths, Value, ValueId};
use crate::text::tree::Json;

/// One schema of a paste, as a provider would get it.
pub struct Sent<'a> {
    /// Its index among the schemas of the paste.
    pub choice: usize,
    /// As it is written, even in Gemini's dialect.
    pub tree: Json<'a>,
    pub origin: &'a Origin,
    pub role: Role,
    /// Absent for a bare schema, and in an API that has no rules here.
    pub delivery: Option<Delivery<'a>>,
    /// Tells apart the requests of a batch.
    pub request: ValueId,
    /// The indexes on the way from the request to the schema, by which errors name a tool.
    pub indexes: Vec<usize>,
}

/// How a request sends one schema.
#[derive(Clone, Copy)]
pub struct Delivery<'a> {
    pub setting: CallSetting<'a>,
    /// The model is not one of the vendor whose rules apply.
    pub is_foreign: bool,
}

impl<'a> Sent<'a> {
    /// The picked schema, or else all that a model is given, which leaves out those of tools' results.
    pub fn all(pasted: &'a PastedSchema, picked: Option<&str>) -> Vec<Sent<'a>> {
        let real = || (0..pasted.choices.len()).filter(|&choice| !pasted.choices[choice].is_stand_in);
        let has_inputs = real().any(|choice| pasted.choices[choice].role != Role::Output);
        let has_several = real().nth(1).is_some();
        let picked = if has_several { picked } else { None };
        let is_wanted = |choice: &usize| match picked {
            Some(label) => pasted.choices[*choice].label == label,
            // Only the one that is picked has been written out with all that it refers to.
            None if pasted.choices[*choice].is_from_openapi() => !has_several,
            None => pasted.choices[*choice].role != Role::Output || !has_inputs,
        };
        let mut paths = Paths::default();
        real().filter(is_wanted).map(|choice| Sent::new(pasted, choice, &mut paths)).collect()
    }

    pub fn new(pasted: &'a PastedSchema, choice: usize, paths: &mut Paths) -> Self {
        let (schema, origin) = pasted.sent(choice);
        let role = pasted.choices[choice].role;
        let written = pasted.written(choice).0;
        let mut path = RequestPath::to(written, paths);
        path.is_dialect = pasted.choices[choice].is_converted;
        let is_in_request = pasted.choices[choice].path.is_some() && role != Role::Output;
        let usage = if role == Role::Tool { Use::Tool } else { Use::Format };
        Sent {
            choice,
            tree: Json::read(schema),
            origin,
            role,
            delivery: if is_in_request { path.delivery(usage, google_endpoint(pasted)) } else { None },
            request: path.request.id(),
            indexes: path.indexes,
        }
    }

    /// For a bare schema the caller says what it is for.
    pub fn usage(&self, of_bare: Use) -> Use {
        match (self.role, self.delivery) {
            (Role::Tool, _) => Use::Tool,
            (_, Some(_)) => Use::Format,
            _ => of_bare,
        }
    }
}

impl Delivery<'_> {
    /// Why the rules may not be the server's own.
    pub fn caveat(&self) -> Option<String> {
        let CallSetting { target, model, is_approximate, .. } = self.setting;
        let vendor = target.vendor();
        match model {
            Some(model) if self.is_foreign => Some(format!(
                "The model {} does not seem to be {vendor}'s. {vendor}'s rules were applied, as the request has that shape, and the server's own may differ.",
                quoted(model.as_bytes())
            )),
            None if self.is_foreign => Some("The request does not name its model. The rules for Claude were applied.".into()),
            _ if is_approximate => Some("The format is not strict. The rules for plain tools were applied, as the nearest that are known.".into()),
            _ => None,
        }
    }
}

/// Google's two endpoints take the same body, so only a command's address tells them apart.
fn google_endpoint(pasted: &PastedSchema) -> Option<Api> {
    if !pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Curl)) {
        return None;
    }
    let hosts = [
        ("generativelanguage.googleapis.com", Api::GeminiDeveloper),
        ("aiplatform.googleapis.com", Api::Vertex),
    ];
    hosts.into_iter().find(|(host, _)| pasted.text.contains(host)).map(|(_, api)| api)
}

/// The way from a request to one of its schemas.
struct RequestPath<'a> {
    request: Value<'a>,
    /// The objects on the way, outermost first.
    holders: Vec<Value<'a>>,
    /// In lower case and without underscores, since SDKs spell each in two ways.
    keys: Vec<String>,
    /// The last key, as it is written.
    own_key: &'a [u8],
    indexes: Vec<usize>,
    is_dialect: bool,
}

impl<'a> RequestPath<'a> {
    fn to(schema: Value<'a>, paths: &mut Paths) -> Self {
        let mut here = schema.document().root();
        let mut path = RequestPath {
            request: here,
            holders: Vec::new(),
            keys: Vec::new(),
            own_key: b"",
            indexes: Vec::new(),
            is_dialect: false,
        };
        for step in paths.find(here, schema).0 {
            if ["model", "modelId", "messages", "contents"].iter().any(|key| here.get(key).is_some()) {
                path.request = here;
                path.indexes.clear();
            }
            match step {
                PathStep::Item(index, _) => path.indexes.push(index),
                PathStep::Member(member) => {
                    path.holders.push(here);
                    path.keys.push(member.key.to_text().replace('_', "").to_ascii_lowercase());
                    path.own_key = member.name();
                }
            }
            here = step.value();
        }
        path
    }

    fn goes_through(&self, keys: &[&str]) -> bool {
        self.keys.iter().any(|key| keys.contains(&&**key))
    }

    /// A field of the tool or the format: beside the schema, or in one of the two objects around that.
    fn near(&self, name: &str) -> Option<Value<'a>> {
        let holders = self.holders.iter().rev().take(2).filter(|holder| holder.get("tools").is_none());
        holders.filter_map(|holder| holder.get(name)).find(|value| !value.is(Kind::Null))
    }

    fn model(&self) -> Option<&'a str> {
        self.request.get("model").or(self.request.get("modelId"))?.as_str()
    }

    /// The target and the endpoint, by the keys around the schema.
    fn destination(&self, google: Option<Api>) -> Option<(Target, Option<Api>)> {
        let is_strict = self.near("strict").and_then(Value::boolean) == Some(true);
        let openai = if is_strict { Target::OpenAi } else { Target::OpenAiTools };
        let anthropic = if is_strict { Target::Anthropic } else { Target::AnthropicTools };
        let messages =
            if self.request.get("anthropic_version").is_some() { Api::Bedrock } else { Api::Messages };
        let own_type = self.holders.last()?.get("type").and_then(Value::as_str);
        let is_interaction =
            self.model().is_some_and(|model| model.contains("gemini")) && self.request.get("input").is_some();
        let is_from_mcp = self.model().is_none()
            && ["output_schema", "annotations", "meta"]
                .iter()
                .any(|key| self.holders.last().is_some_and(|tool| tool.get(key).is_some()));
        Some(match &**self.keys.last()? {
            _ if self.goes_through(&["textformat"]) => (Target::Anthropic, Some(Api::Bedrock)),
            _ if self.goes_through(&["toolspec"]) => (anthropic, Some(Api::Bedrock)),
            _ if self.goes_through(&["outputconfig", "outputformat"]) => (Target::Anthropic, Some(messages)),
            _ if self.own_key == b"input_schema" && !is_from_mcp => (anthropic, Some(messages)),
            "responsejsonschema" | "parametersjsonschema" => (Target::Gemini, google),
            "responseschema" => (Target::GeminiOpenApi, google),
            "parameters" if self.goes_through(&["functiondeclarations"]) => (Target::GeminiOpenApi, google),
            "parameters" | "schema" if is_interaction || self.goes_through(&["generationconfig"]) => {
                (Target::Gemini, google)
            }
            "parameters" if self.goes_through(&["function", "functions"]) => {
                (openai, Some(Api::ChatCompletions))
            }
            "parameters" if own_type == Some("function") => (openai, Some(Api::Responses)),
            "parameters" if self.is_dialect => (Target::GeminiOpenApi, google),
            "schema" | "schemadefinition" if self.goes_through(&["jsonschema"]) => {
                (openai, Some(Api::ChatCompletions))
            }
            "schema"
                if own_type == Some("json_schema")
                    && (self.goes_through(&["text"]) || self.near("name").is_some()) =>
            {
                (openai, Some(Api::Responses))
            }
            "parameters" | "schema" if self.near("strict").is_some() => (openai, None),
            _ => return None,
        })
    }

    fn delivery(&self, usage: Use, google: Option<Api>) -> Option<Delivery<'a>> {
        let (target, api) = self.destination(google)?;
        let model = self.model();
        let is_foreign = match model {
            Some(model) => !is_vendors_model(target, model),
            None => self.goes_through(&["toolspec", "textformat"]),
        };
        let is_plain = target == Target::OpenAiTools;
        let setting = CallSetting {
            target,
            usage,
            api,
            model,
            may_be_made_strict: is_plain
                && api == Some(Api::Responses)
                && usage == Use::Tool
                && self.near("strict").is_none(),
            is_approximate: is_foreign || is_plain && usage == Use::Format,
        };
        Some(Delivery { setting, is_foreign })
    }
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
