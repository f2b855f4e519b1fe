//! A provider's error body. Their shapes differ little, and a stream can end in one.

use super::{Protocol, Strength, WireShape};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{
    any_field, field, has_field, has_only, holds_object, is_among, is_blank_word, text_field, type_of,
};
use crate::text::json::{Kind, Value};

/// All that stands at the top of an error body, or of a batch line that has only an error.
#[rustfmt::skip]
const ENVELOPE: &[&str] = &[
    "error", "type", "object", "message", "code", "param", "status", "status_code", "raw_status_code", "error_text", "event_type",
    "id", "request_id", "event_id", "user_id", "sequence_number", "jsonrpc",
    "key", "custom_id", "record_id", "request", "model_input", "response",
];

const SIGNATURE: &[&str] =
    &["error", "type", "object", "request_id", "jsonrpc", "key", "custom_id", "record_id"];

const ERROR_KEYS: &[&str] = &["error", "last_error", "error_message"];

pub static PROTOCOL: Protocol = Protocol {
    name: "an error",
    shapes: &[
        WireShape { strength: Strength::Error, signature: SIGNATURE, fits: is_error_body, read: read_error },
        WireShape::fragment(ERROR_KEYS, |value| error_in(value).is_some(), |_, _| {}),
        WireShape::fragment(
            &["message", "stack", "status_code", "cause", "$fault"],
            is_thrown_error,
            |error, transcript| transcript.fail(error),
        ),
        WireShape::fragment(&["message"], is_lone_sentence, |body, transcript| transcript.fail(body)),
    ],
};

fn is_error_body(value: Value) -> bool {
    (error_in(value).is_some() || is_error_itself(value)) && has_only(value, ENVELOPE)
        || exception_in(value).is_some()
}

fn is_error_itself(value: Value) -> bool {
    (type_of(value) == "error" || text_field(value, "object") == Some("error"))
        && any_field(value, &["message", "error_text", "error"]).is_some()
}

/// A JavaScript `Error`, as `JSON.stringify` or a logger writes it.
fn is_thrown_error(value: Value) -> bool {
    text_field(value, "name").is_some_and(|name| name.ends_with("Error") || name.ends_with("Exception"))
        && any_field(value, &["message", "stack", "status_code", "cause", "$fault"]).is_some()
}

/// Bedrock's error body is `{"message": …}`, and Cohere's has an `id` beside that. An answer under a wrong key can
/// look so too, so the message must be a sentence, or have a key beside it that only errors have.
fn is_lone_sentence(value: Value) -> bool {
    const TELLING: [&str; 4] = ["request_id", "__type", "original_status_code", "resource_name"];
    let Some(message) = field(value, "message").or_else(|| value.get("Message")) else { return false };
    let is_sentence =
        message.as_str().is_some_and(|text| text.contains(' ') || any_field(value, &TELLING).is_some());
    is_sentence
        && !holds_object(message)
        && !has_field(value, "id", Kind::Number)
        && has_only(value, &[&["message", "Message", "id"][..], &TELLING].concat())
}

/// The `error` of a body that is written as providers write theirs: an object with a `message`, which stands alone or
/// has marks that a model has no reason to add, such as a `param` or the `type` `rate_limit_error`.
pub fn unmistakable_error(body: Value<'_>) -> Option<Value<'_>> {
    let error = body.get("error").filter(|&error| field(error, "message").is_some())?;
    let has_http_code =
        has_field(error, "code", Kind::Number) && any_field(error, &["status", "metadata"]).is_some();
    let has_marks = type_of(error).ends_with("_error") || error.get("param").is_some() || has_http_code;
    (body.len() == 1 || has_marks && has_only(body, ENVELOPE)).then_some(error)
}

/// What a web framework or a proxy says when it fails. Only within a stream is that a sure sign.
pub fn is_bare_complaint(value: Value) -> bool {
    any_field(value, &["detail", "message"]).is_some()
        && has_only(value, &["detail", "message", "code", "status", "status_code", "id", "request_id"])
}

/// Bedrock names each error by its class, as in `{"throttlingException": {"message": …}}`.
fn exception_in(value: Value<'_>) -> Option<Value<'_>> {
    let only = value.members().next().filter(|member| member.name().ends_with(b"Exception"))?;
    (value.len() == 1 && field(only.value, "message").is_some()).then_some(only.value)
}

/// The transcript reads the `error` field of every value itself, so this reads only bodies without one.
fn read_error(body: Value, transcript: &mut Transcript) {
    if error_in(body).is_none() {
        transcript.fail(exception_in(body).unwrap_or(body));
    }
}

/// The object's `error`, unless that says there was none. Boto writes it with a capital.
pub fn error_in(object: Value<'_>) -> Option<Value<'_>> {
    any_field(object, ERROR_KEYS).or_else(|| object.get("Error")).filter(|&error| reports_failure(error))
}

fn reports_failure(error: Value) -> bool {
    match error.kind() {
        Kind::String => {
            let text = error.to_text();
            !is_blank_word(&text) && !is_among(text.as_bytes(), &["false", "ok", "no error"])
        }
        Kind::Boolean => error.boolean() == Some(true),
        // Any other number may be a measurement's.
        Kind::Number => matches!(error.source().parse(), Ok(400..600)),
        _ => error
            .values()
            .any(|part| if part.is(Kind::Number) { part.source() != "0" } else { reports_failure(part) }),
    }
}

/// The sentence in an error, or the whole error if it has none.
pub fn message_of_error(error: Value<'_>) -> Value<'_> {
    // A gateway says only that the provider failed, and keeps the provider's own error here.
    if let Some(raw) = field(error, "metadata").and_then(|metadata| field(metadata, "raw")) {
        return message_of_error(raw);
    }
    match any_field(error, &["error", "message", "error_message", "error_text", "detail"])
        .or(error.get("Message"))
    {
        Some(inner) => message_of_error(inner),
        None => error,
    }
}
