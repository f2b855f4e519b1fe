//! OpenAI's Responses.

use super::{Protocol, WireShape};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::{BlockKey, Transcript};
use crate::read::keys::{field, has_field, items_of, nested_field, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "OpenAI Responses",
    shapes: &[
        WireShape::whole(&["object", "status", "output"], is_response, read_response),
        WireShape::event(
            &["type", "delta", "item", "item_id", "response", "sequence_number"],
            is_event,
            read_event,
        ),
        WireShape::fragment(&["type"], is_item, read_lone_item),
        WireShape::fragment(&["type"], |value| type_of(value) == "output_text", read_part),
        WireShape::fragment(
            &["output_text"],
            |value| has_field(value, "output_text", Kind::String),
            read_response,
        ),
    ],
};

fn is_response(value: Value) -> bool {
    text_field(value, "object") == Some("response")
        || has_field(value, "status", Kind::String) && items_of(value, "output").any(is_item)
}

fn is_event(value: Value) -> bool {
    type_of(value).starts_with("response.")
}

fn is_item(value: Value) -> bool {
    match type_of(value) {
        "function_call" => field(value, "name").is_some(),
        "message" => {
            items_of(value, "content").any(|part| matches!(type_of(part), "output_text" | "refusal"))
        }
        _ => false,
    }
}

fn read_response(response: Value, transcript: &mut Transcript) {
    match field(response, "output") {
        Some(output) => output.items().for_each(|item| read_item(item, None, transcript)),
        // The SDKs' own join of the text.
        None => transcript.text(field(response, "output_text")),
    }
    read_status(response, transcript);
}

pub fn read_status(response: Value, transcript: &mut Transcript) {
    let status = field(response, "status");
    if matches!(status.and_then(Value::as_str), Some("queued" | "in_progress")) {
        transcript.turn().is_pending = true;
    } else {
        transcript.stop(status);
    }
    transcript.stop(nested_field(response, &["incomplete_details", "reason"]));
    transcript.fail_on_error_in(response);
}

fn kind_of(item: Value) -> BlockKind {
    match type_of(item) {
        "message" if text_field(item, "phase") == Some("commentary") => BlockKind::Aside,
        "message" => BlockKind::Text,
        "function_call" => BlockKind::Call,
        other if other.ends_with("_call") => BlockKind::BuiltInTool,
        _ => BlockKind::Aside,
    }
}

fn read_lone_item(item: Value, transcript: &mut Transcript) {
    read_item(item, None, transcript);
    transcript.turn().is_pending |= text_field(item, "status") == Some("in_progress");
}

fn read_item(item: Value, key: BlockKey, transcript: &mut Transcript) {
    match kind_of(item) {
        BlockKind::Call => {
            transcript.call(key, field(item, "name"), field(item, "arguments"));
            let namespace = text_field(item, "namespace").filter(|namespace| !namespace.is_empty());
            transcript.last_block().namespace = namespace.map(String::from);
        }
        BlockKind::Text => {
            transcript.open(key, BlockKind::Text);
            items_of(item, "content").for_each(|part| read_part(part, transcript));
        }
        other => return transcript.open(key, other),
    }
    if let Some(status) = field(item, "status").filter(|status| status.as_str() == Some("incomplete")) {
        transcript.end(Ending::CutOff, status);
    }
}

pub fn read_part(part: Value, transcript: &mut Transcript) {
    match type_of(part) {
        // The second is Realtime's.
        "output_text" | "text" => transcript.text(field(part, "text")),
        "refusal" => transcript.refuse(field(part, "refusal")),
        _ => {}
    }
}

fn read_event(event: Value, transcript: &mut Transcript) {
    let name = type_of(event).trim_start_matches("response.");
    if name == "created" {
        transcript.begin_response();
    }
    // Some gateways change an item's id from event to event, and others leave out its index.
    let item = field(event, "item");
    let id = field(event, "item_id").or(item.and_then(|item| field(item, "id")));
    let key = field(event, "output_index").or(id);
    match (name, item) {
        ("output_text.delta", _) => transcript.append(key, BlockKind::Text, field(event, "delta")),
        ("output_text.done", _) => transcript.fill(key, BlockKind::Text, field(event, "text")),
        ("function_call_arguments.delta", _) => {
            transcript.append(key, BlockKind::Call, field(event, "delta"))
        }
        ("function_call_arguments.done", _) => {
            transcript.fill(key, BlockKind::Call, field(event, "arguments"))
        }
        ("refusal.delta", _) => transcript.refuse(field(event, "delta")),
        ("output_item.added", Some(item)) => {
            read_item(item, key, transcript);
            transcript.name_last_block(id);
        }
        // It repeats the item, with its final phase and status.
        ("output_item.done", Some(item)) => {
            if let Some(streamed) = transcript.block_in(key) {
                streamed.kind = BlockKind::Aside;
            }
            read_item(item, key, transcript);
        }
        ("completed" | "incomplete" | "failed" | "done", _) => read_last_event(event, transcript),
        _ => {}
    }
}

/// A stream's last event repeats the whole output, and is what the SDKs return. Some backends leave the output empty.
fn read_last_event(event: Value, transcript: &mut Transcript) {
    let Some(response) = field(event, "response") else { return };
    if items_of(response, "output").next().is_some() {
        transcript.forget_blocks();
        transcript.turn().stop.take_if(|stop| stop.ending == Ending::Refused);
    }
    read_response(response, transcript);
    if field(response, "status").is_none() {
        let ending = Ending::of_reason(type_of(event).trim_start_matches("response."));
        transcript.end(ending, field(event, "type").unwrap_or(event));
    }
    transcript.close();
}
