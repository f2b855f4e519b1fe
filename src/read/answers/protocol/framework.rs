//! What frameworks and traces keep of a response: their own form of the model's message, or the response itself.

use super::{Protocol, Recognised, Strength, WireShape, recognise, recognise_surely};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, has_field, items_of, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "a framework's message",
    shapes: &[
        WireShape::whole(&["raw"], |result| raw_response(result).is_some(), read_raw_response),
        WireShape::whole(&["parts", "kind", "role", "finish_reason"], is_whole_message, read_message),
        WireShape::whole(&["output", "response_id"], is_agents_response, read_agents_response),
        WireShape::fragment(&["parts"], has_traced_parts, read_message),
        WireShape::fragment(
            &["part_kind", "parts"],
            |part| matches!(kind_of(part), "tool-call" | "text") && type_of(part).is_empty(),
            read_part,
        ),
    ],
};

/// LangChain's `include_raw`, LlamaIndex and smolagents keep the response in `raw`. Only it says how the answer ended.
fn raw_response(result: Value<'_>) -> Option<(Value<'_>, Recognised)> {
    let raw = field(result, "raw").filter(|&raw| field(raw, "raw").is_none())?;
    let is_result =
        ["parsing_error", "parsed", "additional_kwargs", "role"].iter().any(|key| result.get(key).is_some());
    let recognised = recognise_surely(raw).filter(|known| known.shape.strength == Strength::Whole)?;
    is_result.then_some((raw, recognised))
}

fn read_raw_response(result: Value, transcript: &mut Transcript) {
    if let Some((raw, recognised)) = raw_response(result) {
        transcript.read_nested(raw, recognised);
    }
}

/// The OpenAI Agents SDK keeps a Responses object's items, without its status.
fn is_agents_response(value: Value) -> bool {
    value.get("response_id").is_some()
        && field(value, "status").is_none()
        && items_of(value, "output").any(|item| matches!(type_of(item), "message" | "function_call"))
}

fn read_agents_response(response: Value, transcript: &mut Transcript) {
    for item in items_of(response, "output") {
        if let Some(recognised) = recognise(item).filter(|recognised| recognised.is_fragment()) {
            (recognised.shape.read)(item, transcript);
        }
    }
}

/// pydantic-ai's kind of a message or a part. A dump has it in a field, and a print as the name of the class.
fn kind_of(value: Value<'_>) -> &str {
    const CLASSES: [(&str, &str); 6] = [
        ("ModelRequest(", "request"),
        ("ModelResponse(", "response"),
        ("UserPromptPart(", "user-prompt"),
        ("TextPart(", "text"),
        ("ToolCallPart(", "tool-call"),
        ("BuiltinToolCallPart(", "builtin-tool-call"),
    ];
    let printed = CLASSES.into_iter().find(|(class, _)| value.source().starts_with(class));
    let of_message = || field(value, "parts").and(text_field(value, "kind"));
    printed
        .map(|(_, kind)| kind)
        .or_else(|| text_field(value, "part_kind"))
        .or_else(of_message)
        .unwrap_or_default()
}

/// `user` or `other`, if this is a request of pydantic-ai's. The others carry a tool's result, or ask for a retry.
pub fn speaker(message: Value) -> Option<&'static str> {
    let has_prompt = || items_of(message, "parts").any(|part| kind_of(part) == "user-prompt");
    (kind_of(message) == "request").then(|| if has_prompt() { "user" } else { "other" })
}

fn is_whole_message(value: Value) -> bool {
    has_field(value, "parts", Kind::Array)
        && (kind_of(value) == "response" && any_field(value, &["model_name", "timestamp"]).is_some()
            || field(value, "finish_reason").is_some()
                && (has_traced_parts(value)
                    || is_assistant(value) && items_of(value, "parts").next().is_none()))
}

fn is_assistant(message: Value) -> bool {
    text_field(message, "role") == Some("assistant")
}

/// A message as OpenTelemetry's conventions for generative AI write it.
fn has_traced_parts(message: Value) -> bool {
    let is_traced =
        |part| type_of(part) == "tool_call" || !type_of(part).is_empty() && field(part, "content").is_some();
    is_assistant(message) && items_of(message, "parts").any(is_traced)
}

fn read_message(message: Value, transcript: &mut Transcript) {
    transcript.begin_response();
    items_of(message, "parts").for_each(|part| read_part(part, transcript));
    transcript.stop_as_stated(message);
    if let Some(details) = field(message, "provider_details") {
        transcript.refuse(field(details, "refusal"));
    }
    if let Some(state) = field(message, "state").filter(|state| state.as_str() != Some("complete")) {
        transcript.end(Ending::CutOff, state);
    }
}

fn read_part(part: Value, transcript: &mut Transcript) {
    match if type_of(part).is_empty() { kind_of(part) } else { type_of(part) } {
        "text" => transcript.text(field(part, "content")),
        "tool-call" | "tool_call" => {
            let name = any_field(part, &["tool_name", "name"]);
            transcript.call(None, name, any_field(part, &["args", "arguments"]));
        }
        "builtin-tool-call" | "server_tool_call" => transcript.open(None, BlockKind::ServerTool),
        "refusal" => transcript.refuse(field(part, "content")),
        _ => {}
    }
}
