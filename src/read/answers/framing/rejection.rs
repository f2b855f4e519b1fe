//! Some servers parse the model's call themselves. When that fails, their error quotes what the model wrote.

use crate::read::answers::protocol::{error_in, message_of_error};
use crate::read::answers::{Channel, Context, Message, Rejecter};
use crate::read::keys::{field, is_filled};
use crate::text::excerpt::Excerpt;
use crate::text::json::{Kind, Value};

/// The words before and after the model's text, in the errors of Ollama and of llama.cpp.
const QUOTATIONS: [(&str, &str); 2] =
    [("error parsing tool call: raw='", "', err="), ("Failed to parse input at pos ", "")];

/// What the model wrote, if this error body quotes it. `body` was read from `text`.
pub fn quoted_in_body(body: Value, text: &Excerpt) -> Option<Excerpt<'static>> {
    let error = error_in(body)?;
    let is_text = |value: &Value| value.is(Kind::String) && is_filled(value);
    // Groq has a field for it.
    if let Some(generation) = field(error, "failed_generation").filter(is_text) {
        return Some(Excerpt::decoded(generation, &text.origin));
    }
    let message = Some(message_of_error(error)).filter(is_text)?;
    quoted_in_sentence(&Excerpt::decoded(message, &text.origin))
}

/// What the model wrote, if this error sentence quotes it. The server's words must come before any JSON, or they may
/// be the model's own.
pub fn quoted_in_sentence(sentence: &Excerpt) -> Option<Excerpt<'static>> {
    let text = &*sentence.text;
    let prose = text.split('{').next()?;
    QUOTATIONS.into_iter().find_map(|(opening, closing)| {
        let after = &text[prose.find(opening)? + opening.len()..];
        let quoted = if closing.is_empty() { after.split_once(": ")?.1 } else { after };
        let start = text.len() - quoted.len();
        Some(sentence.slice(start..start + quoted.rfind(closing)?).into_owned())
    })
}

/// The model's text as an answer. `failed` is the context of the error that quoted it.
pub fn message(body: Excerpt<'static>, failed: Context) -> Message {
    let context =
        Context { absence: None, rejecter: Some(Rejecter::Server), channel: Channel::Text, ..failed };
    Message { body, context }
}

/// Puts the quoted text in place of the empty answer that an error gives.
pub fn fill_in(messages: &mut [Message], quoted: Option<Excerpt<'static>>) {
    if let Some((last, body)) = messages.last_mut().filter(|last| last.body.text.is_empty()).zip(quoted) {
        *last = message(body, std::mem::take(&mut last.context));
    }
}
