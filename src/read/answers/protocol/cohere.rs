//! Cohere's Chat, versions 1 and 2.

use super::{Protocol, WireShape, chat, lone};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{field, has_field, items_of, nested_field, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "Cohere Chat",
    shapes: &[
        WireShape::whole(&["finish_reason", "message", "text", "generation_id"], is_response, read_response),
        WireShape::event(&["type", "index", "delta"], is_event, read_event),
        WireShape::event(&["event_type", "text", "response"], is_version_1_event, read_version_1_event),
    ],
};

/// Its reasons to stop are in capitals, which tells it from a lone choice of Chat Completions.
fn is_response(value: Value) -> bool {
    let is_in_capitals = |reason: &str| reason.starts_with(|first: char| first.is_ascii_uppercase());
    text_field(value, "finish_reason").is_some_and(is_in_capitals)
        && field(value, "event_type").is_none()
        && (has_field(value, "message", Kind::Object) || has_field(value, "text", Kind::String))
}

fn is_event(value: Value) -> bool {
    matches!(
        type_of(value),
        "message-start"
            | "content-start"
            | "content-delta"
            | "tool-call-start"
            | "tool-call-delta"
            | "message-end"
    ) && field(value, "tool_call_id").is_none()
}

fn is_version_1_event(value: Value) -> bool {
    matches!(text_field(value, "event_type"), Some("stream-start" | "text-generation" | "stream-end"))
}

fn read_response(response: Value, transcript: &mut Transcript) {
    match field(response, "message") {
        Some(message) => lone::read_message(message, transcript),
        None => {
            transcript.text(field(response, "text"));
            items_of(response, "tool_calls").for_each(|call| chat::read_tool_call(call, transcript));
        }
    }
    transcript.stop(field(response, "finish_reason"));
}

fn read_event(event: Value, transcript: &mut Transcript) {
    if type_of(event) == "message-start" {
        transcript.close();
    }
    transcript.turn();
    let Some(delta) = field(event, "delta") else { return };
    transcript.text(nested_field(delta, &["message", "content", "text"]));
    if let Some(call) = nested_field(delta, &["message", "tool_calls"]).filter(|call| call.is(Kind::Object)) {
        chat::read_call_piece(call, field(event, "index"), transcript);
    }
    transcript.stop(field(delta, "finish_reason"));
    transcript.fail_on_error_in(delta);
}

fn read_version_1_event(event: Value, transcript: &mut Transcript) {
    if text_field(event, "event_type") == Some("stream-start") {
        transcript.close();
    }
    transcript.turn();
    transcript.text(field(event, "text"));
    for call in nested_field(event, &["response", "tool_calls"]).into_iter().flat_map(Value::items) {
        transcript.call(None, field(call, "name"), field(call, "parameters"));
    }
    transcript.stop(field(event, "finish_reason"));
}
