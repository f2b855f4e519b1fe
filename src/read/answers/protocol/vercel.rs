//! Vercel's AI SDK: the results of `generateText` and `generateObject`, and the UI and full streams.

use super::{Protocol, WireShape, lone};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::ending::stated_in;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, has_field, has_only, is_true, items_of, nested_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "the AI SDK",
    shapes: &[
        WireShape::event(&["type", "delta", "tool_call_id", "input_text_delta"], is_event, read_event),
        WireShape::whole(&["finish_reason", "text", "object", "steps"], is_result, read_result),
        WireShape::fragment(
            &["type", "tool_name"],
            |part| type_of(part) == "tool-call" || is_untyped_call(part),
            read_call,
        ),
    ],
};

fn is_event(value: Value) -> bool {
    match type_of(value) {
        "text-start" | "text-delta" | "start-step" | "reset-step" | "reasoning-start" | "reasoning-delta" => {
            true
        }
        other if other.starts_with("tool-input-") => true,
        // Agents' own actions have these names too.
        "start" | "finish" | "finish-step" | "abort" => {
            field(value, "finish_reason").is_some()
                || has_only(value, &["type", "message_id", "message_metadata", "reason"])
        }
        _ => false,
    }
}

/// Since version 5, a result that is stringified has only its steps.
fn is_result(value: Value) -> bool {
    let last_step = || items_of(value, "steps").last();
    is_step(value) || last_step().is_some_and(|step| is_step(step) && field(step, "usage").is_some())
}

fn is_step(value: Value) -> bool {
    (has_field(value, "finish_reason", Kind::String)
        || nested_field(value, &["finish_reason", "unified"]).is_some())
        && field(value, "index").is_none()
        && any_field(value, &["text", "object", "content"]).is_some()
        && any_field(value, &["steps", "usage", "warnings", "tool_calls"]).is_some()
}

fn is_untyped_call(value: Value) -> bool {
    type_of(value).is_empty()
        && field(value, "tool_name").is_some()
        && any_field(value, &["input", "args"]).is_some()
}

fn read_result(result: Value, transcript: &mut Transcript) {
    let step = if is_step(result) { result } else { items_of(result, "steps").last().unwrap_or(result) };
    if let Some(object) = field(step, "object").filter(|object| object.is_container()) {
        transcript.open_with(None, BlockKind::Structured, Some(object));
    } else if let Some(content) = field(step, "content") {
        lone::read_content(Some(content), transcript);
    } else {
        transcript.text(field(step, "text"));
        items_of(step, "tool_calls").for_each(|call| read_call(call, transcript));
    }
    transcript.stop_as_finished(step);
}

/// A whole call. In a stream it repeats the pieces that came before.
pub fn read_call(call: Value, transcript: &mut Transcript) {
    let key = any_field(call, &["tool_call_id", "id"]);
    if !transcript.is_streaming() || transcript.block_in(key).is_none() {
        if is_true(call, "provider_executed") {
            transcript.open(key, BlockKind::ServerTool);
        } else {
            transcript.open_call(key, field(call, "tool_name"));
        }
    }
    transcript.fill(key, BlockKind::Call, any_field(call, &["input", "args"]));
    if let Some(block) = transcript.block_in(key) {
        block.is_refused |= type_of(call) == "tool-input-error" || is_true(call, "invalid");
    }
}

/// A part of a `UIMessage`, as `useChat` keeps it.
pub fn read_ui_part(part: Value, transcript: &mut Transcript) {
    match type_of(part) {
        "text" => transcript.text(field(part, "text")),
        "step-start" if !transcript.turn().blocks.is_empty() => transcript.open(None, BlockKind::ServerTool),
        _ => {}
    }
    if let Some(state) = field(part, "state").filter(|state| state.as_str() == Some("streaming")) {
        transcript.end(Ending::CutOff, state);
    }
}

fn read_event(event: Value, transcript: &mut Transcript) {
    if type_of(event) == "start" {
        transcript.close();
    }
    transcript.turn();
    match type_of(event) {
        "text-delta" => transcript.text(any_field(event, &["delta", "text", "text_delta"])),
        "tool-input-start" | "tool-input-available" | "tool-input-error" => read_call(event, transcript),
        "tool-input-delta" => {
            let key = any_field(event, &["tool_call_id", "id"]);
            transcript.append(key, BlockKind::Call, any_field(event, &["input_text_delta", "delta"]));
        }
        "start-step" if !transcript.turn().blocks.is_empty() => {
            // An earlier step's text only led up to its tools.
            transcript.open(None, BlockKind::ServerTool);
            let turn = transcript.turn();
            turn.step_start = turn.blocks.len();
        }
        // More steps may follow one that ended well, so only a bad ending is final.
        "finish-step" => {
            for (ending, evidence) in stated_in(event).filter(|(ending, _)| *ending != Ending::Whole) {
                transcript.end(ending, evidence);
            }
        }
        "reset-step" => transcript.turn().reset_step(),
        "abort" => transcript.end(Ending::Failed, field(event, "type").unwrap_or(event)),
        "finish" => {
            transcript.stop_as_finished(event);
            transcript.end_stream();
        }
        _ => {}
    }
}
