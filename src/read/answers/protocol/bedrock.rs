//! Bedrock's Converse. Its stream is binary, so people paste the events as their SDK logs them.

use super::{Protocol, WireShape};
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::{BlockKey, Transcript};
use crate::read::keys::{any_field, field, has_field, items_of, nested_field, type_of};
use crate::text::json::{Kind, Value};

const EVENTS: &[&str] =
    &["message_start", "content_block_start", "content_block_delta", "content_block_stop", "message_stop"];

pub static PROTOCOL: Protocol = Protocol {
    name: "Bedrock Converse",
    shapes: &[
        WireShape::whole(&["output", "stop_reason", "metrics"], is_response, read_response),
        WireShape::event(EVENTS, is_event, read_event),
        WireShape::fragment(
            &["tool_use"],
            |block| nested_field(block, &["tool_use", "name"]).is_some(),
            read_block,
        ),
        WireShape::fragment(&["tool_use_id"], is_tool_use, |tool_use, transcript| {
            read_tool_use(tool_use, None, transcript)
        }),
    ],
};

fn is_response(value: Value) -> bool {
    let has_ending = has_field(value, "stop_reason", Kind::String);
    match nested_field(value, &["output", "message"]) {
        Some(message) => {
            has_ending || has_field(message, "content", Kind::Array) && field(message, "role").is_some()
        }
        None => has_ending && has_field(value, "output", Kind::Object) && field(value, "metrics").is_some(),
    }
}

fn is_event(value: Value) -> bool {
    any_field(value, EVENTS).is_some_and(|event| event.is(Kind::Object))
}

fn is_tool_use(value: Value) -> bool {
    field(value, "tool_use_id").is_some() && field(value, "name").is_some()
}

fn read_response(response: Value, transcript: &mut Transcript) {
    for block in nested_field(response, &["output", "message", "content"]).into_iter().flat_map(Value::items)
    {
        read_block(block, transcript);
    }
    transcript.stop(field(response, "stop_reason"));
}

pub fn read_block(block: Value, transcript: &mut Transcript) {
    if let Some(tool_use) = field(block, "tool_use") {
        read_tool_use(tool_use, None, transcript);
    } else if let Some(cited) = field(block, "citations_content") {
        items_of(cited, "content").for_each(|part| transcript.text(field(part, "text")));
    } else {
        transcript.text(field(block, "text"));
    }
}

fn read_tool_use(tool_use: Value, key: BlockKey, transcript: &mut Transcript) {
    if type_of(tool_use) == "server_tool_use" {
        transcript.open(key, BlockKind::ServerTool);
    } else {
        transcript.call(key, field(tool_use, "name"), field(tool_use, "input"));
    }
}

fn read_event(event: Value, transcript: &mut Transcript) {
    if field(event, "message_start").is_some() {
        transcript.begin_response();
    } else if let Some(start) = field(event, "content_block_start") {
        if let Some(tool_use) = nested_field(start, &["start", "tool_use"]) {
            read_tool_use(tool_use, field(start, "content_block_index"), transcript);
        }
    } else if let Some(piece) = field(event, "content_block_delta") {
        let key = field(piece, "content_block_index");
        transcript.append(key, BlockKind::Text, nested_field(piece, &["delta", "text"]));
        transcript.append(key, BlockKind::Call, nested_field(piece, &["delta", "tool_use", "input"]));
    } else {
        transcript.stop(nested_field(event, &["message_stop", "stop_reason"]));
    }
}
