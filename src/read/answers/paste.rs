//! Tells what form a pasted text has: one value, an HTTP response, a log, an exception or a model's reply.

use std::cell::OnceCell;

use super::framing::events::{self, EventStream};
use super::framing::exception::{self, Exception};
use super::framing::{console, http, literal, rejection};
use super::protocol::message_of_error;
use super::{Context, Log, Message, Stop};
use crate::limits::Limit;
use crate::read::prose::end_of_cut_line;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Reading, Value};

pub struct Paste<'t> {
    text: &'t Excerpt<'t>,
    /// Kept here because a log's values borrow from it.
    stream: OnceCell<Option<EventStream>>,
}

pub enum Form<'t> {
    /// One value, or the beginning of one.
    Value(Reading<'t>),
    /// A text to read in place of this one: an HTTP body, what a console's print stands for, or an answer without the
    /// exception after it.
    Inner(Excerpt<'t>, Context),
    /// Many values, of which some are a provider's responses or a stream's events.
    Log(Log<'t>),
    /// An error that quotes the model's answer.
    Quoted(Vec<Message>),
    /// An exception that does not say which part of it is the answer, if any is.
    Exception(Exception),
    /// A provider's error, which is in the context.
    NoAnswer(Context),
    /// Anything else. It comes with the attempt to read it as one value.
    Reply(Reading<'t>),
}

impl<'t> Paste<'t> {
    pub fn new(text: &'t Excerpt<'t>) -> Self {
        Paste { text, stream: OnceCell::new() }
    }

    /// `context` is where the text itself was found.
    pub fn form(&self, context: &Context) -> Result<Form<'_>, Limit> {
        let text = self.text;
        let whole = json::read(&text.text);
        if whole.is_json() {
            return Ok(Form::Value(whole));
        }
        if let Some(printed) = literal::unquote(text).or_else(|| console::after_prompt(text)) {
            return Ok(Form::Inner(printed, Context { is_from_console: true, ..context.clone() }));
        }
        if let Some((end, thrown)) = Exception::after_answer(text, context) {
            return Ok(Form::Inner(text.slice(0..end), thrown));
        }
        // `KeyError('a')` reads as one value too.
        let is_call =
            whole.value().is_some_and(|value| !value.is_container()) && text.text.trim_end().ends_with(')');
        if is_one_value(&whole, &text.text) && !is_call {
            return Ok(Form::Value(whole));
        }
        if let Some(response) = http::split(&text.text) {
            return Ok(self.form_of_http(response, context));
        }
        if let Some(lines) = console::printed_lines(&text.text)
            && let Some(log) = Log::of_printed_lines(text, lines, context)?
        {
            return Ok(Form::Log(log));
        }
        if let Some(members) = json::read_without_braces(&text.text) {
            return Ok(Form::Value(members));
        }
        if let Some(quoted) = rejection::quoted_in_sentence(text) {
            let failed = context.ended_by(Stop::failure(
                text,
                exception::provider_error(&text.text).unwrap_or(0..text.text.len()),
            ));
            return Ok(Form::Quoted(vec![rejection::message(quoted, failed)]));
        }
        let mut thrown = Exception::read(text, context);
        if let Some(messages) = thrown.as_ref().and_then(Exception::quoted) {
            return Ok(Form::Quoted(messages));
        }
        if let Some(thrown) = thrown.take_if(|thrown| thrown.is_from_validator) {
            return Ok(Form::Exception(thrown));
        }
        let stream = self.stream.get_or_init(|| events::read(text));
        if let Some(log) = Log::of_values(text, stream.as_ref(), context)? {
            return Ok(Form::Log(log));
        }
        Ok(match exception::provider_error(&text.text) {
            Some(error) => Form::NoAnswer(context.ended_by(Stop::failure(text, error))),
            None => thrown.map_or(Form::Reply(whole), Form::Exception),
        })
    }

    fn form_of_http(&self, response: http::HttpResponse, context: &Context) -> Form<'t> {
        let body = self.text.slice(response.body);
        let Some(status_line) = response.failure else { return Form::Inner(body, context.clone()) };
        let mut stop = Stop::failure(self.text, status_line);
        let reading = json::read(&body.text);
        let message = reading.value().map(message_of_error).and_then(Value::as_str);
        stop.reason = format!("{}: {}", stop.reason, message.unwrap_or(body.text.trim()));
        match reading.value().and_then(|error| rejection::quoted_in_body(error, &body)) {
            Some(quoted) => Form::Quoted(vec![rejection::message(quoted, context.ended_by(stop))]),
            None => Form::NoAnswer(context.ended_by(stop)),
        }
    }
}

/// Whether the text is one value or the beginning of one. A text that is past a limit is not searched further.
pub fn is_one_value(reading: &Reading, text: &str) -> bool {
    reading.is_json()
        || reading.limit().is_some()
        || reading.value().is_some_and(|value| match reading.fault {
            // Backticks around the whole text are Markdown's, not a string's.
            None => !value.source().starts_with('`'),
            Some(_) => value.is_container() && end_of_cut_line(text.trim_start()).is_none(),
        })
}
