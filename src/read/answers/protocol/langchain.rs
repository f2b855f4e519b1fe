//! LangChain's messages, as Python and JavaScript print, dump or serialise them.

use super::{Protocol, WireShape, chat, error_in};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, items_of, nested_field, type_of};
use crate::text::json::{Kind, Value};

const SIGNATURE: &[&str] =
    &["content", "additional_kwargs", "response_metadata", "lc", "kwargs", "type", "data"];

pub static PROTOCOL: Protocol = Protocol {
    name: "LangChain",
    shapes: &[CHUNK, WireShape::whole(SIGNATURE, |value| speaker(value) == Some("ai"), read_message)],
};

pub const CHUNK: WireShape =
    WireShape::event(SIGNATURE, |value| speaker(value) == Some("ai") && is_chunk(value), read_chunk);

/// `dumpd` puts the fields under `kwargs`, and `message_to_dict` under `data`.
fn fields_of(message: Value<'_>) -> Value<'_> {
    any_field(message, &["kwargs", "data"]).unwrap_or(message)
}

/// The message's class, however it is given. `print` gives none.
fn class_of(message: Value<'_>) -> &str {
    let serialised = items_of(message, "id").last().and_then(Value::as_str);
    let printed = || message.source().split(['(', '{', '=']).next().unwrap_or_default().trim();
    match type_of(message) {
        "constructor" => serialised.unwrap_or_default(),
        "" if printed().contains("Message") => printed(),
        given => given,
    }
}

/// `ai`, `human` or `other`, if this is one of LangChain's messages.
pub fn speaker(message: Value) -> Option<&'static str> {
    let fields = fields_of(message);
    field(fields, "content")?;
    let is_serialised = field(message, "lc").is_some() && class_of(message).contains("Message");
    if !is_serialised && any_field(fields, &["additional_kwargs", "response_metadata"]).is_none() {
        return None;
    }
    Some(match class_of(message) {
        "" if field(fields, "tool_call_id").is_some() => "other",
        "" | "ai" | "AIMessage" | "AIMessageChunk" => "ai",
        "human" | "HumanMessage" => "human",
        _ => "other",
    })
}

fn is_chunk(message: Value) -> bool {
    class_of(message) == "AIMessageChunk"
}

fn read_message(message: Value, transcript: &mut Transcript) {
    let fields = fields_of(message);
    read_text(fields, transcript);
    items_of(fields, "tool_calls").for_each(|call| chat::read_tool_call(call, transcript));
    for call in items_of(fields, "invalid_tool_calls") {
        chat::read_tool_call(call, transcript);
        transcript.turn().blocks.last_mut().into_iter().for_each(|block| block.is_refused = true);
    }
    if let Some(call) = nested_field(fields, &["additional_kwargs", "function_call"]) {
        chat::read_tool_call(call, transcript);
    }
    read_ending(fields, transcript);
}

fn read_chunk(chunk: Value, transcript: &mut Transcript) {
    let fields = fields_of(chunk);
    transcript.turn();
    read_text(fields, transcript);
    for piece in items_of(fields, "tool_call_chunks") {
        chat::read_call_piece(piece, field(piece, "index"), transcript);
    }
    read_ending(fields, transcript);
}

/// Blocks other than text repeat `tool_calls`, or are no answer.
fn read_text(fields: Value, transcript: &mut Transcript) {
    let Some(content) = field(fields, "content") else { return };
    for block in content.items().chain([content]) {
        if block.is(Kind::String) {
            transcript.text(Some(block));
        } else if type_of(block) == "text" {
            transcript.text(field(block, "text"));
        } else if type_of(block) == "refusal" {
            transcript.refuse(field(block, "refusal"));
        }
    }
}

/// The metadata is in the words of whichever provider answered.
fn read_ending(fields: Value, transcript: &mut Transcript) {
    transcript.refuse(nested_field(fields, &["additional_kwargs", "refusal"]));
    transcript.stop_as_stated(fields);
    if let Some(error) = field(fields, "response_metadata").and_then(error_in) {
        transcript.fail(error);
    }
}
