//! Anthropic's Messages.

use super::{Protocol, WireShape};
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::{BlockKey, Transcript};
use crate::read::keys::{any_field, field, has_field, items_of, nested_field, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "Anthropic Messages",
    shapes: &[
        WireShape::whole(&["type", "role", "content", "stop_reason"], is_message, read_message),
        WireShape::event(&["type", "index", "delta", "message", "content_block"], is_event, read_event),
        WireShape::fragment(&["type", "id"], is_block, |block, transcript| {
            read_block(block, None, transcript)
        }),
    ],
};

fn is_message(value: Value) -> bool {
    let is_typed = type_of(value) == "message" && any_field(value, &["model", "usage"]).is_some();
    has_field(value, "content", Kind::Array) && (is_typed || has_field(value, "stop_reason", Kind::String))
}

fn is_event(value: Value) -> bool {
    matches!(
        type_of(value),
        "message_start"
            | "message_delta"
            | "message_stop"
            | "content_block_start"
            | "content_block_delta"
            | "content_block_stop"
    )
}

fn is_block(value: Value) -> bool {
    is_tool_use(value) && field(value, "name").is_some()
        // The SDK's stream repeats each piece in an event of this type, beside a `snapshot` of all the text so far.
        || type_of(value) == "text" && has_field(value, "text", Kind::String) && field(value, "snapshot").is_none()
}

fn is_tool_use(block: Value) -> bool {
    match type_of(block) {
        "" => text_field(block, "id").is_some_and(|id| id.starts_with("toolu_")),
        other => other == "tool_use",
    }
}

fn read_message(message: Value, transcript: &mut Transcript) {
    // Without a reason to stop, it is a snapshot of a stream.
    transcript.turn().awaits_end = true;
    items_of(message, "content").for_each(|block| read_block(block, None, transcript));
    transcript.stop(field(message, "stop_reason"));
}

pub fn read_block(block: Value, key: BlockKey, transcript: &mut Transcript) {
    match type_of(block) {
        "text" => transcript.open_with(key, BlockKind::Text, field(block, "text")),
        _ if is_tool_use(block) => transcript.call(key, field(block, "name"), field(block, "input")),
        // One model declined here and another took over. The first one's calls are not to be run.
        "fallback" => {
            let turn = transcript.turn();
            let calls =
                turn.blocks[turn.step_start..].iter_mut().filter(|block| block.kind == BlockKind::Call);
            calls.for_each(|call| call.kind = BlockKind::Aside);
            turn.step_start = turn.blocks.len();
            transcript.open(key, BlockKind::Aside);
        }
        other if other.ends_with("_tool_use") || other.ends_with("_tool_result") => {
            transcript.open(key, BlockKind::ServerTool);
        }
        _ => transcript.open(key, BlockKind::Aside),
    }
}

fn read_event(event: Value, transcript: &mut Transcript) {
    let key = field(event, "index");
    let delta = |name| nested_field(event, &["delta", name]);
    match type_of(event) {
        "message_start" => {
            transcript.close();
            read_message(field(event, "message").unwrap_or(event), transcript);
        }
        "content_block_start" => read_block(field(event, "content_block").unwrap_or(event), key, transcript),
        "content_block_delta" => {
            transcript.append(key, BlockKind::Text, delta("text"));
            transcript.append(key, BlockKind::Call, delta("partial_json"));
        }
        "message_delta" => transcript.stop(delta("stop_reason")),
        "message_stop" => transcript.end_stream(),
        _ => {}
    }
}
