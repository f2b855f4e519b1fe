//! Reads the answer box into the answers that it holds: one for each call, alternative or value.

mod field;
mod log;
mod model_text;

use super::answer::{Absence, Context, Misdelivery};
use super::framing::{console, exception, http};
use super::{Answer, Channel, Ending, Expectation, Stop, wrapper};
use crate::limits::{self, Limit};
use crate::read::prose::end_of_cut_line;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Fault, JsonPath, Reading, Value};

/// How to read the answer box.
#[derive(Clone, Copy)]
pub struct Unwrapping<'u> {
    /// Without one, the text is taken as it stands.
    pub expected: Option<&'u dyn Expectation>,
    /// The field that holds the answer.
    pub at: Option<&'u JsonPath>,
}

/// Unwrapping ends early only at a limit.
type Unwrapped = Result<(), Limit>;

/// Calls `visit` on each answer in the order of the text. The text and its fault are as `Text::decode` gives them.
pub fn each_answer(
    text: &str,
    fault: Option<Fault>,
    how: Unwrapping,
    visit: &mut dyn FnMut(Answer),
) -> Unwrapped {
    let mut unwrapper = Unwrapper { expected: how.expected, visit, room: limits::PARTS };
    let (bare, context) = (Excerpt::pasted(text), Context::default());
    match (fault, how.at, how.expected) {
        (Some(fault), ..) => unwrapper.emit(&bare, &Reading::failed(fault), &context),
        (None, Some(path), _) => unwrapper.read_fields(&Excerpt::without_byte_order_mark(text), path),
        (None, None, Some(_)) => unwrapper.read_paste(&Excerpt::without_byte_order_mark(text), &context),
        (None, None, None) => unwrapper.read_paste(&bare, &context),
    }
}

struct Unwrapper<'u> {
    expected: Option<&'u dyn Expectation>,
    visit: &'u mut dyn FnMut(Answer),
    /// How many more answers may be given.
    room: usize,
}

impl Unwrapper<'_> {
    fn emit(&mut self, body: &Excerpt, reading: &Reading, context: &Context) -> Unwrapped {
        self.room = self.room.checked_sub(1).ok_or(Limit::Parts)?;
        (self.visit)(Answer { body, reading, context });
        Ok(())
    }

    /// For a text in which there is nothing to check, for the reason that the context gives.
    fn emit_nothing(&mut self, text: &Excerpt, context: &Context) -> Unwrapped {
        self.emit(&Excerpt::slice(&text.text, &text.origin, 0..0), &json::read(""), context)
    }

    /// A text that may hold wrappers.
    fn read_paste(&mut self, text: &Excerpt, context: &Context) -> Unwrapped {
        let reading = json::read(&text.text);
        let (Some(expected), None) = (self.expected, reading.limit()) else {
            return self.emit(text, &reading, context);
        };
        if is_one_value(&reading, &text.text) {
            return self.read_value(text, &reading, context, expected);
        }
        if let Some(response) = http::split(&text.text) {
            return self.read_http_response(text, response, context);
        }
        if let Some(lines) = console::printed_lines(&text.text)
            && self.read_printed_lines(text, lines, context, expected)?
        {
            return Ok(());
        }
        if let Some(members) = json::read_without_braces(&text.text) {
            return self.read_value(text, &members, context, expected);
        }
        if let Some(quoted) = exception::quoted_answer(text) {
            return self.read_messages(vec![quoted], None, context, expected);
        }
        if exception::is_validator_message(&text.text) {
            return self
                .emit_nothing(text, &Context { absence: Some(Absence::ValidatorError), ..context.clone() });
        }
        if self.read_many_values(text, context, expected)? {
            return Ok(());
        }
        if let Some(error) =
            exception::provider_error(&text.text).or_else(|| exception::schema_error(&text.text, expected))
        {
            return self.emit_nothing(text, &Context { stop: Some(failure(text, error)), ..context.clone() });
        }
        self.read_reply(text, &reading, context, expected)
    }

    fn read_http_response(
        &mut self,
        text: &Excerpt,
        response: http::HttpResponse,
        context: &Context,
    ) -> Unwrapped {
        let body = Excerpt::slice(&text.text, &text.origin, response.body.clone());
        let Some(status_line) = response.failure else { return self.read_paste(&body, context) };
        let mut stop = failure(text, status_line);
        let reading = json::read(&body.text);
        let message = reading.value().map(super::protocol::message_of_error).and_then(Value::as_str);
        stop.reason = format!("{}: {}", stop.reason, message.unwrap_or(body.text.trim()));
        self.emit_nothing(text, &Context { stop: Some(stop), ..context.clone() })
    }

    /// One value, which is a wrapper or else the answer.
    fn read_value(
        &mut self,
        text: &Excerpt,
        reading: &Reading,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Unwrapped {
        let Some(value) = reading.value() else { return self.emit(text, reading, context) };
        if context.is_from_protocol() {
            let may_be_call = context.channel == Channel::Text && !context.is_value;
            if may_be_call && let Some(calls) = wrapper::written_call_in(value, text, expected) {
                let context = Context { misdelivery: Some(Misdelivery::CallAsText), ..context.clone() };
                return self.read_messages(calls, None, &context, expected);
            }
        } else if let Some(messages) = wrapper::messages_in(value, text, expected) {
            return self.read_messages(messages, Some((text, reading)), context, expected);
        } else if wrapper::is_validator_errors(value, expected) {
            return self
                .emit_nothing(text, &Context { absence: Some(Absence::ValidatorError), ..context.clone() });
        }
        self.emit(text, reading, context)
    }
}

fn failure(text: &Excerpt, error: json::Range) -> Stop {
    Stop { ending: Ending::Failed, reason: text.text[error.clone()].into(), range: text.origin.locate(error) }
}

/// Of two equally grave stops the outer counts, since it is the provider's own word.
fn graver(inner: Option<Stop>, outer: &Option<Stop>) -> Option<Stop> {
    inner.into_iter().chain(outer.clone()).max_by_key(|stop| stop.ending)
}

/// Whether the text is one value, or the beginning of one.
fn is_one_value(reading: &Reading, text: &str) -> bool {
    reading.value().is_some_and(|value| match reading.fault {
        // Backticks around the whole text are Markdown's, not a string's.
        None => !value.source().starts_with('`'),
        Some(_) => value.is_container() && end_of_cut_line(text.trim_start()).is_none(),
    })
}
