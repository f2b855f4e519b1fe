//! Ollama's chat and generate. A whole response is a stream of one chunk.

use super::{Protocol, WireShape, lone};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, has_field, is_true, nested_field};
use crate::text::json::{Kind, Value};

pub static PROTOCOL: Protocol = Protocol {
    name: "Ollama",
    shapes: &[WireShape::event(
        &["done", "done_reason", "message", "response", "created_at"],
        is_chunk,
        read_chunk,
    )],
};

fn is_chunk(value: Value) -> bool {
    let is_generated = || {
        has_field(value, "response", Kind::String) && any_field(value, &["model", "done_reason"]).is_some()
    };
    has_field(value, "done", Kind::Boolean)
        && (nested_field(value, &["message", "role"]).is_some() || is_generated())
}

fn read_chunk(chunk: Value, transcript: &mut Transcript) {
    transcript.turn();
    match field(chunk, "message") {
        Some(message) => lone::read_message(message, transcript),
        None => transcript.text(field(chunk, "response")),
    }
    if is_true(chunk, "done") {
        transcript.stop(field(chunk, "done_reason"));
        transcript.end_stream();
    }
}
