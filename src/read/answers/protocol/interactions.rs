//! Gemini's Interactions.

use super::{Protocol, WireShape, responses};
use crate::read::answers::Ending;
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::{BlockKey, Transcript};
use crate::read::keys::{any_field, field, has_field, items_of, text_field, type_of};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "Gemini Interactions",
    shapes: &[
        WireShape::whole(&["object", "status", "steps", "outputs"], is_interaction, read_interaction),
        WireShape::event(&["event_type", "index", "delta", "step", "interaction"], is_event, read_event),
        WireShape::fragment(
            &["type"],
            |step| type_of(step) == "model_output",
            |step, transcript| read_step(step, None, transcript),
        ),
    ],
};

fn is_interaction(value: Value) -> bool {
    let has_answer =
        || items_of(value, "steps").any(|step| matches!(type_of(step), "model_output" | "function_call"));
    let has_errors = || ["model", "steps", "errors"].iter().all(|name| field(value, name).is_some());
    text_field(value, "object") == Some("interaction")
        || has_field(value, "status", Kind::String) && (has_answer() || has_errors())
}

/// Older versions of the API say `content` and `outputs` for `step` and `steps`.
fn is_event(value: Value) -> bool {
    let name = text_field(value, "event_type").and_then(|name| name.split_once('.'));
    matches!(name, Some(("interaction", _) | ("step" | "content", "start" | "delta" | "stop")))
}

fn read_interaction(interaction: Value, transcript: &mut Transcript) {
    for step in items_of(interaction, "steps").chain(items_of(interaction, "outputs")) {
        read_step(step, None, transcript);
    }
    read_status(interaction, transcript);
}

fn read_status(interaction: Value, transcript: &mut Transcript) {
    responses::read_status(interaction, transcript);
    if let Some(error) = items_of(interaction, "errors").next() {
        transcript.fail(error);
    }
}

fn read_step(step: Value, key: BlockKey, transcript: &mut Transcript) {
    match type_of(step) {
        "model_output" | "text" => {
            transcript.open(key, BlockKind::Text);
            for part in items_of(step, "content").chain([step]).filter(|part| type_of(*part) == "text") {
                transcript.add_to_last_block(field(part, "text"));
            }
            transcript.fail_on_error_in(step);
        }
        "function_call" => transcript.call(key, field(step, "name"), field(step, "arguments")),
        // What comes before these is the conversation's past.
        "user_input" | "function_result" => {
            transcript.forget_blocks();
            transcript.turn().stop = None;
        }
        other if other.ends_with("_call") => transcript.open(key, BlockKind::ServerTool),
        _ => transcript.open(key, BlockKind::Aside),
    }
}

fn read_event(event: Value, transcript: &mut Transcript) {
    let key = field(event, "index");
    // An update of the status may be the last that a failed stream says.
    if let Some(status) = field(event, "status")
        && let ending @ (Ending::CutOff | Ending::Failed) = Ending::of_reason(&status.to_text())
    {
        transcript.end(ending, status);
    }
    let Some(payload) = any_field(event, &["step", "content", "delta", "interaction"]) else { return };
    match text_field(event, "event_type").unwrap_or_default() {
        "interaction.created" | "interaction.start" => transcript.begin_response(),
        "step.start" | "content.start" => read_step(payload, key, transcript),
        "step.delta" | "content.delta" => read_delta(payload, key, transcript),
        "interaction.completed" | "interaction.complete" => {
            if transcript.turn().blocks.is_empty() {
                read_interaction(payload, transcript);
            } else {
                read_status(payload, transcript);
                if let Some(last) =
                    items_of(payload, "steps").last().filter(|last| type_of(*last) == "model_output")
                {
                    transcript.fail_on_error_in(last);
                }
            }
            transcript.end_stream();
        }
        _ => {}
    }
}

fn read_delta(delta: Value, key: BlockKey, transcript: &mut Transcript) {
    match type_of(delta) {
        "text" => transcript.append(key, BlockKind::Text, field(delta, "text")),
        "arguments_delta" => {
            transcript.append(key, BlockKind::Call, any_field(delta, &["arguments", "partial_arguments"]));
        }
        "function_call" => super::chat::read_call_piece(delta, key, transcript),
        _ => {}
    }
}
