//! Gemini's `generateContent`. A stream's chunks are responses too, and only the last has a reason to stop.

use super::{Protocol, WireShape};
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::Transcript;
use crate::read::answers::{Ending, is_from_person};
use crate::read::keys::{any_field, field, has_field, is_filled, is_true, items_of, nested_field};
use crate::text::json::{Kind, Value};

const SIGNATURE: &[&str] = &["candidates", "prompt_feedback", "usage_metadata", "model_version"];

pub static PROTOCOL: Protocol = Protocol {
    name: "Gemini",
    shapes: &[
        WireShape::event(SIGNATURE, is_response, read_response),
        WireShape::fragment(&["content", "finish_reason"], is_candidate, read_lone_candidate),
        WireShape::fragment(
            &["function_call"],
            |part| nested_field(part, &["function_call", "name"]).is_some() && field(part, "role").is_none(),
            read_part,
        ),
    ],
};

fn is_response(value: Value) -> bool {
    items_of(value, "candidates").next().is_some_and(is_candidate)
        || nested_field(value, &["prompt_feedback", "block_reason"]).is_some()
        || field(value, "usage_metadata").is_some()
            && any_field(value, &["candidates", "model_version"]).is_some()
}

fn is_candidate(value: Value) -> bool {
    match field(value, "content") {
        Some(content) if content.len() > 0 => {
            any_field(content, &["parts", "role"]).is_some() && !is_from_person(content)
        }
        _ => {
            has_field(value, "finish_reason", Kind::String)
                && any_field(value, &["text", "message"]).is_none()
        }
    }
}

fn parts_of<'a>(candidate: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    nested_field(candidate, &["content", "parts"]).into_iter().flat_map(Value::items)
}

fn read_response(response: Value, transcript: &mut Transcript) {
    for (position, candidate) in items_of(response, "candidates").enumerate() {
        transcript.select(field(candidate, "index"), position);
        let text = parts_of(candidate).filter_map(|part| field(part, "text")).find(is_filled);
        let has_call = parts_of(candidate).any(|part| field(part, "function_call").is_some());
        // An empty chunk that ends for a second time may be another response, with nothing in it.
        let ends_again = transcript.turn().stop.is_some() && field(candidate, "finish_reason").is_some();
        if text.is_some() || has_call || ends_again {
            transcript.resume(field(response, "response_id"), text);
        }
        read_candidate(candidate, transcript);
    }
    if let Some(reason) = nested_field(response, &["prompt_feedback", "block_reason"]) {
        transcript.end(Ending::Refused, reason);
    }
}

fn read_lone_candidate(candidate: Value, transcript: &mut Transcript) {
    transcript.close();
    transcript.select(field(candidate, "index"), 0);
    read_candidate(candidate, transcript);
}

fn read_candidate(candidate: Value, transcript: &mut Transcript) {
    parts_of(candidate).for_each(|part| read_part(part, transcript));
    if let Some(reason) = field(candidate, "finish_reason").filter(is_filled) {
        transcript.end(Ending::stated_by(reason), reason);
    }
}

pub fn read_part(part: Value, transcript: &mut Transcript) {
    if let Some(call) = field(part, "function_call") {
        read_call(call, transcript);
    } else if any_field(part, &["executable_code", "tool_call"]).is_some() {
        transcript.open(None, BlockKind::BuiltInTool);
    } else if !is_true(part, "thought") {
        transcript.text(field(part, "text"));
    }
}

/// A streamed call has its name in the first part, and its arguments leaf by leaf in those that follow.
fn read_call(call: Value, transcript: &mut Transcript) {
    if let Some(name) = field(call, "name").filter(is_filled) {
        transcript.call(None, Some(name), field(call, "args"));
    }
    let Some(block) = transcript.block_in(None) else { return };
    for leaf in items_of(call, "partial_args") {
        block.partial_arguments.get_or_insert_default().add(leaf);
    }
}
