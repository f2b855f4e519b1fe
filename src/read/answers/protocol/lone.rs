//! Messages and calls that most protocols write alike, and that people copy out of a response alone.

use super::{Protocol, WireShape, anthropic, bedrock, chat, gemini, responses, vercel};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{
    any_field, field, has_field, holds_object, items_of, nested_field, text_field, type_of,
};
use crate::text::json::{Kind, Value};

const ARGUMENTS: &[&str] = &["arguments", "args", "parameters", "input"];

pub static PROTOCOL: Protocol = Protocol {
    name: "a part of a response",
    shapes: &[
        WireShape::fragment(&["role", "content", "parts", "tool_calls"], is_message, read_lone_message),
        WireShape::fragment(ARGUMENTS, is_plain_call, read_plain_call),
    ],
};

fn is_message(value: Value) -> bool {
    if let Some(role) = text_field(value, "role") {
        let said = any_field(value, &["content", "parts", "tool_calls", "function_call", "refusal"]);
        return matches!(role, "assistant" | "model") && said.is_some();
    }
    let is_block = |block: Value| matches!(type_of(block), "text" | "output_text" | "tool_use");
    // `"content": "…"`, copied out of a log.
    let is_without_braces =
        value.source().starts_with(['"', '\'']) && has_field(value, "content", Kind::String);
    is_without_braces
        || items_of(value, "content").any(is_block)
        || items_of(value, "parts").any(|part| any_field(part, &["text", "function_call"]).is_some())
        || items_of(value, "tool_calls").any(|call| any_field(call, &["function", "name"]).is_some())
}

/// `{name, arguments}` as open models write it, or `arguments` alone.
fn is_plain_call(value: Value) -> bool {
    let is_arguments = |arguments: Value| {
        arguments.is(Kind::Object) || holds_object(arguments) || arguments.source() == "[Object]"
    };
    if has_field(value, "name", Kind::String) {
        any_field(value, ARGUMENTS).is_some_and(is_arguments)
    } else {
        value.len() == 1 && field(value, "arguments").is_some_and(holds_object)
    }
}

fn read_plain_call(call: Value, transcript: &mut Transcript) {
    transcript.call(None, field(call, "name"), any_field(call, ARGUMENTS));
    transcript.last_block().is_plain_call = true;
}

fn read_lone_message(message: Value, transcript: &mut Transcript) {
    transcript.begin_response();
    read_message(message, transcript);
    transcript.stop_as_stated(message);
}

pub fn read_message(message: Value, transcript: &mut Transcript) {
    read_content(field(message, "content"), transcript);
    for part in items_of(message, "parts") {
        // Gemini's parts have no `type`.
        let read_part = if type_of(part).is_empty() { gemini::read_part } else { vercel::read_ui_part };
        read_part(part, transcript);
    }
    chat::calls_in(message).for_each(|call| chat::read_tool_call(call, transcript));
    transcript.refuse(field(message, "refusal"));
    transcript.reason(message);
}

/// Text, or a list of any protocol's blocks. MCP's sampling gives one block without a list.
pub fn read_content(content: Option<Value>, transcript: &mut Transcript) {
    let is_block = |value: Value| type_of(value) == "text" && has_field(value, "text", Kind::String);
    let Some(blocks) = content.filter(|&content| content.is(Kind::Array) || is_block(content)) else {
        return transcript.text(content);
    };
    for block in blocks.items().chain(is_block(blocks).then_some(blocks)) {
        match type_of(block) {
            "" => bedrock::read_block(block, transcript),
            // OpenAI's Assistants keep the text one level down.
            "text" => transcript.text(nested_field(block, &["text", "value"]).or(field(block, "text"))),
            "output_text" | "refusal" => responses::read_part(block, transcript),
            "tool-call" => vercel::read_call(block, transcript),
            _ => anthropic::read_block(block, None, transcript),
        }
    }
}
