//! Reads the answer box into the answers that it holds: one for each call, alternative or value.

use super::answer::{Absence, Context, Message, Misdelivery, Wrapper};
use super::framing::{console, events, exception, http};
use super::prose::{Find, end_of_cut_line, find_values};
use super::protocol::recognise;
use super::reply::{Candidate, Reply, surroundings};
use super::transcript::Transcript;
use super::{Answer, Channel, Ending, Expectation, Stop, wrapper, written_call};
use crate::excerpt::{Excerpt, ExcerptBuilder};
use crate::json::{self, Fault, JsonPath, Kind, Reading, Value};
use crate::limits::{self, Limit};
use crate::schema::Level;

/// How to read the answer box.
#[derive(Clone, Copy)]
pub struct Unwrapping<'u> {
    /// Without one, the text is taken as it stands.
    pub expected: Option<&'u dyn Expectation>,
    /// The field that holds the answer.
    pub at: Option<&'u JsonPath>,
}

type Progress = Result<(), Limit>;

/// Calls `visit` on each answer in the order of the text. The text and its fault are as `Text::decode` gives them.
pub fn each_answer(
    text: &str,
    fault: Option<Fault>,
    how: Unwrapping,
    visit: &mut dyn FnMut(Answer),
) -> Progress {
    let mut unwrapper = Unwrapper { expected: how.expected, visit, room: limits::PARTS };
    let (bare, context) = (Excerpt::pasted(text), Context::default());
    match (fault, how.at, how.expected) {
        (Some(fault), ..) => unwrapper.emit(&bare, &Reading::failed(fault), &context),
        (None, Some(path), _) => unwrapper.fields(&Excerpt::without_byte_order_mark(text), path),
        (None, None, Some(_)) => unwrapper.paste(&Excerpt::without_byte_order_mark(text), &context),
        (None, None, None) => unwrapper.paste(&bare, &context),
    }
}

struct Unwrapper<'u> {
    expected: Option<&'u dyn Expectation>,
    visit: &'u mut dyn FnMut(Answer),
    room: usize,
}

impl Unwrapper<'_> {
    fn emit(&mut self, body: &Excerpt, reading: &Reading, context: &Context) -> Progress {
        self.room = self.room.checked_sub(1).ok_or(Limit::Parts)?;
        (self.visit)(Answer { body, reading, context });
        Ok(())
    }

    /// For a text in which there is nothing to check, for the reason that the context gives.
    fn emit_nothing(&mut self, text: &Excerpt, context: &Context) -> Progress {
        self.emit(&Excerpt::slice(&text.text, &text.origin, 0..0), &json::read(""), context)
    }

    /// The user's field, in the pasted value or in each of several.
    fn fields(&mut self, text: &Excerpt, path: &JsonPath) -> Progress {
        let whole = json::read(&text.text);
        if whole.fault.is_none() {
            return self.field(text, &whole, path);
        }
        let room = self.room;
        for find in find_values(&text.text) {
            if let Find::Value(record) | Find::Broken(record) = find {
                self.field(text, &record, path)?;
            }
        }
        if self.room == room { self.emit(text, &whole, &Context::default()) } else { Ok(()) }
    }

    fn field(&mut self, text: &Excerpt, record: &Reading, path: &JsonPath) -> Progress {
        let wrapper = Some(Wrapper { protocol: None, path: path.to_string(), pieces: 1 });
        let mut context = Context { wrapper, ..Context::default() };
        let Some(root) = record.value() else { return self.emit(text, record, &Context::default()) };
        if root.is_open() {
            let (reason, end) = ("the record breaks off".into(), root.range().end);
            context.stop = Some(Stop { ending: Ending::CutOff, reason, range: text.origin.locate(end..end) });
        }
        match path.select(root).filter(|value| !value.is(Kind::Null)) {
            None => self.emit_nothing(text, &Context { absence: Some(Absence::MissingField), ..context }),
            Some(string) if string.is(Kind::String) => {
                let mut decoded = ExcerptBuilder::default();
                decoded.decode(string);
                self.paste(&decoded.finish(&text.origin), &context)
            }
            Some(value) => {
                context.slips_are_forgiven =
                    record.slips.iter().any(|slip| slip.range.start < value.range().start);
                self.paste(&Excerpt::slice(&text.text, &text.origin, value.range()), &context)
            }
        }
    }

    /// A text that may hold wrappers.
    fn paste(&mut self, text: &Excerpt, context: &Context) -> Progress {
        let reading = json::read(&text.text);
        let Some(expected) = self.expected.filter(|_| reading.limit().is_none()) else {
            return self.emit(text, &reading, context);
        };
        if is_one_value(&reading, &text.text) {
            return self.value(text, &reading, context, expected);
        }
        if let Some(response) = http::split(&text.text) {
            return self.http_response(text, response, context);
        }
        if let Some(members) = json::read_without_braces(&text.text) {
            return self.value(text, &members, context, expected);
        }
        if let Some(quoted) = exception::quoted_answer(text) {
            return self.messages(vec![quoted], None, context, expected);
        }
        if exception::is_validator_message(&text.text) {
            return self
                .emit_nothing(text, &Context { absence: Some(Absence::ValidatorError), ..context.clone() });
        }
        if self.many_values(text, context, expected)? {
            return Ok(());
        }
        if let Some(error) =
            exception::provider_error(&text.text).or_else(|| exception::schema_error(&text.text, expected))
        {
            return self.emit_nothing(text, &Context { stop: Some(failure(text, error)), ..context.clone() });
        }
        self.reply(text, &reading, context, expected)
    }

    fn http_response(&mut self, text: &Excerpt, response: http::HttpResponse, context: &Context) -> Progress {
        let body = Excerpt::slice(&text.text, &text.origin, response.body.clone());
        let Some(status_line) = response.failure else { return self.paste(&body, context) };
        let mut stop = failure(text, status_line);
        let reading = json::read(&body.text);
        let message = reading.value().map(super::protocol::message_of_error).and_then(Value::as_str);
        stop.reason = format!("{}: {}", stop.reason, message.unwrap_or(body.text.trim()));
        self.emit_nothing(text, &Context { stop: Some(stop), ..context.clone() })
    }

    /// One value, which is a wrapper or else the answer.
    fn value(
        &mut self,
        text: &Excerpt,
        reading: &Reading,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Progress {
        let Some(value) = reading.value() else { return self.emit(text, reading, context) };
        if context.is_from_protocol() {
            let may_be_call = context.channel == Channel::Text && !context.is_value;
            if may_be_call && let Some(calls) = wrapper::written_call_in(value, text, expected) {
                let context = Context { misdelivery: Some(Misdelivery::CallAsText), ..context.clone() };
                return self.messages(calls, None, &context, expected);
            }
        } else if let Some(messages) = wrapper::messages_in(value, text, expected) {
            return self.messages(messages, Some((text, reading)), context, expected);
        } else if wrapper::is_validator_errors(value, expected) {
            return self
                .emit_nothing(text, &Context { absence: Some(Absence::ValidatorError), ..context.clone() });
        }
        self.emit(text, reading, context)
    }

    /// A stream, lines of responses, or a response in a log. False if the text holds no such thing.
    fn many_values(
        &mut self,
        text: &Excerpt,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Result<bool, Limit> {
        let stream = events::read(text);
        let text = stream.as_ref().map_or(text, |stream| &stream.data);
        let mut transcript = Transcript::new(text);
        let (mut first_wrapper, mut others) = (None, Vec::new());
        for find in find_values(&text.text) {
            let reading = match find {
                Find::Value(reading) | Find::Broken(reading) => reading,
                Find::Done => {
                    transcript.end_stream();
                    continue;
                }
                _ => continue,
            };
            let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
            // No event of a stream is data, whatever keys the schema names.
            let recognised = if stream.is_some() || transcript.is_streaming() {
                recognise(value)
            } else {
                wrapper::strong_shape(value, Level::Root, expected)
            };
            if reading.value().is_none() && recognised.is_some() && !transcript.is_streaming() {
                // A damaged wrapper: guessing at it could only invent violations.
                others.push(reading);
                first_wrapper.get_or_insert(json::read(""));
            } else if transcript.take(value, recognised) {
                first_wrapper.get_or_insert(reading);
            } else if expected.outline().kinds.has_some(value.kind()) && value.is(Kind::Object) {
                others.push(reading);
            }
            if transcript.is_full() || first_wrapper.is_some() && others.len() > limits::PARTS {
                return Err(Limit::Parts);
            }
            others.truncate(limits::PARTS + 1);
        }
        if let Some(error) = stream.as_ref().and_then(|stream| stream.error.clone()) {
            transcript.note_error_event(&text.text[error.clone()], error);
            first_wrapper.get_or_insert(json::read(""));
        }
        let Some(first_wrapper) = first_wrapper else { return Ok(false) };
        if transcript.is_streaming() {
            others.clear();
        }
        self.messages(transcript.finish(), Some((text, &first_wrapper)), context, expected)?;
        for reading in &others {
            let start = reading.partial().map_or(0, |value| value.range().start);
            let end = if reading.fault.is_some() { text.text.len() } else { reading.end };
            let surroundings = surroundings(text, start..end).collect();
            self.emit(text, reading, &Context { surroundings, is_in_passing: true, ..context.clone() })?;
        }
        Ok(true)
    }

    /// The messages that a wrapper gave. `printed` is that wrapper, where a console may have printed it.
    fn messages(
        &mut self,
        messages: Vec<Message>,
        printed: Option<(&Excerpt, &Reading)>,
        outer: &Context,
        expected: &dyn Expectation,
    ) -> Progress {
        let was_answer_found = messages.iter().any(|message| message.context.absence.is_none());
        let hidden = printed.and_then(|(text, reading)| {
            Some(text.origin.locate(console::hidden_answer(reading, was_answer_found)?))
        });
        let first_slip = printed.and_then(|(text, reading)| {
            let start = reading.slips.iter().map(|slip| slip.range.start).min()?;
            Some(text.origin.locate(start..start).start)
        });
        let count = messages.len();
        for (index, Message { body, mut context }) in messages.into_iter().enumerate() {
            let start = body.origin.locate(0..0).start;
            context.slips_are_forgiven = context.is_value && first_slip.is_some_and(|slip| slip < start);
            if index + 1 == count {
                context.stop = graver(context.stop, &outer.stop);
                context.absence = hidden.clone().map(Absence::Elided).or(context.absence);
            }
            if outer.misdelivery == Some(Misdelivery::CallAsText) {
                context.misdelivery = outer.misdelivery;
                context.alternative = outer.alternative;
            }
            // What stands around a provider's own wrapper is a log's, not the model's.
            if context.is_plain_call || context.misdelivery == Some(Misdelivery::CallAsText) {
                context.surroundings.clone_from(&outer.surroundings);
                context.is_in_passing = outer.is_in_passing;
            }
            // Beside a call, text counts only if there is a schema for it.
            if context.is_beside_call && expected.has_tools() && !expected.has_response_format() {
                continue;
            }
            self.model_text(&body, &context, expected)?;
        }
        Ok(())
    }

    /// The model's own text or arguments, out of their wrapper.
    fn model_text(&mut self, text: &Excerpt, context: &Context, expected: &dyn Expectation) -> Progress {
        let reading = json::read(&text.text);
        if reading.limit().is_some() || is_one_value(&reading, &text.text) {
            self.value(text, &reading, context, expected)
        } else {
            self.reply(text, &reading, context, expected)
        }
    }

    /// A text with no wrapper in it that is not one plain value. `whole` is the attempt to read it as one.
    fn reply(
        &mut self,
        text: &Excerpt,
        whole: &Reading,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Progress {
        let reply = Reply::read(&text.text, expected.outline().kinds)?;
        let context = &Context { stop: graver(reply.stop(text), &context.stop), ..context.clone() };
        let rest = &text.text[reply.start..];
        if let Some(tool) = written_call::tool_named_in(rest)
            && (reply.candidates.is_empty() || written_call::has_tags_for_arguments(rest))
        {
            return self.emit_nothing(text, &as_written_call(context, Some(tool)));
        }
        for (index, candidate) in reply.candidates.iter().enumerate() {
            let mut context = context_of(candidate, text, context, reply.candidates.len());
            if index + 1 < reply.candidates.len() {
                context.stop = None;
            }
            self.value(text, &candidate.reading, &context, expected)?;
        }
        if !reply.candidates.is_empty() {
            return Ok(());
        }
        let Some(scalar) = reply.lone_scalar(&text.text) else { return self.emit(text, whole, context) };
        let reading = json::read_prefix(&text.text, scalar.start);
        self.emit(
            text,
            &reading,
            &Context { surroundings: surroundings(text, scalar).collect(), ..context.clone() },
        )
    }
}

fn context_of(candidate: &Candidate, text: &Excerpt, reply: &Context, count: usize) -> Context {
    let Candidate { reading, lead_in, is_offered } = candidate;
    let is_only_and_broken = reading.fault.is_some() && count == 1;
    let end = if is_only_and_broken { text.text.len() } else { reading.end };
    let mut context = reply.clone();
    context.surroundings.extend(surroundings(text, lead_in.end..end));
    context.is_in_passing = !is_offered;
    context.among = (count > 1).then_some(count);
    let lead_in = &text.text[lead_in.clone()];
    match written_call::tool_named_in(lead_in) {
        Some(tool) => as_written_call(&context, Some(tool)),
        None if written_call::announces_call(lead_in) => as_written_call(&context, None),
        None => context,
    }
}

/// Without a name, the value that follows is a whole call, which names its tool itself.
fn as_written_call(reply: &Context, tool: Option<&str>) -> Context {
    let mut context = Context { misdelivery: Some(Misdelivery::CallAsText), among: None, ..reply.clone() };
    if let Some(tool) = tool {
        context.channel = Channel::Call;
        context.tool = Some(tool.into());
    }
    context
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
