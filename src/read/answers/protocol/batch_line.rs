//! One line of a batch's output, which holds a response of another protocol or says why it does not.

use super::{Protocol, WireShape, error_in, recognise, recognise_surely};
use crate::read::answers::Ending;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, nested_field, text_field, type_of};
use crate::text::json::{Kind, Value};

const SIGNATURE: &[&str] =
    &["custom_id", "key", "request", "response", "result", "model_input", "model_output"];

pub static PROTOCOL: Protocol =
    Protocol { name: "a batch line", shapes: &[WireShape::whole(SIGNATURE, is_line, read_line)] };

/// OpenAI's and Mistral's, Anthropic's, Bedrock's, and then Gemini's.
fn response_in(line: Value<'_>) -> Option<Value<'_>> {
    nested_field(line, &["response", "body"])
        .or_else(|| nested_field(line, &["result", "message"]))
        .or_else(|| any_field(line, &["model_output", "response"]))
        .filter(|response| response.is(Kind::Object))
}

fn is_line(value: Value) -> bool {
    let holds_response = || response_in(value).and_then(recognise_surely).is_some();
    let reports_outcome = || {
        let outcome = field(value, "result").map(type_of);
        matches!(outcome, Some("succeeded" | "errored" | "expired" | "canceled"))
            || nested_field(value, &["response", "status_code"]).is_some()
    };
    if field(value, "custom_id").is_some() {
        reports_outcome() || holds_response()
    } else {
        any_field(value, &["key", "request", "model_input", "model_output"]).is_some()
            && (holds_response() || failure_of_vertex(value).is_some())
    }
}

/// Vertex AI's `status` is empty on success, and the error otherwise.
fn failure_of_vertex(line: Value<'_>) -> Option<Value<'_>> {
    field(line, "processed_time")?;
    text_field(line, "status").filter(|status| !status.is_empty()).and(field(line, "status"))
}

fn read_line(line: Value, transcript: &mut Transcript) {
    let response = response_in(line);
    let http_status = nested_field(line, &["response", "status_code"]);
    let outcome = nested_field(line, &["result", "type"]);
    let failure = error_in(line)
        .or(field(line, "result").and_then(error_in))
        .or(outcome.filter(|outcome| outcome.as_str() != Some("succeeded")))
        .or(response.and_then(error_in))
        .or(http_status.filter(|status| !status.source().starts_with('2')))
        .or(failure_of_vertex(line));
    if let Some(failure) = failure {
        transcript.turn();
        transcript.end(Ending::Failed, super::message_of_error(failure));
    } else if let Some((response, inner)) = response.zip(response.and_then(recognise)) {
        transcript.read_nested(response, inner);
    }
}
