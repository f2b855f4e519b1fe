//! Reads a text of many values: a stream, lines of responses, or a response among a log's other lines.

use super::{Unwrapped, Unwrapper};
use crate::limits::{self, Limit};
use crate::read::answers::answer::Context;
use crate::read::answers::framing::{events, exception};
use crate::read::answers::protocol::{Recognised, recognise};
use crate::read::answers::reply::surroundings;
use crate::read::answers::transcript::Transcript;
use crate::read::answers::{Expectation, wrapper};
use crate::read::keys::{any_field, field};
use crate::read::prose::{Find, find_values};
use crate::schema::Level;
use crate::text::excerpt::Excerpt;
use crate::text::json::{Kind, Reading, Value};

struct Log<'t> {
    text: &'t Excerpt<'t>,
    transcript: Transcript<'t>,
    has_wrapper: bool,
    /// The first wrapper that could be read, which shows how a console printed them all.
    first_wrapper: Option<Reading<'t>>,
    /// Where the last value ends.
    end: usize,
    /// What is no wrapper and may be an answer, so that it does not go unchecked in silence.
    others: Vec<Reading<'t>>,
}

impl Unwrapper<'_> {
    /// False if the text holds no wrapper.
    pub(super) fn read_many_values(
        &mut self,
        text: &Excerpt,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Result<bool, Limit> {
        let stream = events::read(text);
        let mut log = Log::new(stream.as_ref().map_or(text, |stream| &stream.data));
        for find in find_values(&log.text.text) {
            let reading = match find {
                Find::Value(reading) | Find::Broken(reading) => reading,
                Find::Done => {
                    log.transcript.take_done_line();
                    continue;
                }
                _ => continue,
            };
            // No event of a stream is data, whatever keys the schema names.
            let is_event = stream.is_some() || log.transcript.is_streaming();
            let recognised = match reading.partial() {
                Some(value) if is_event => recognise(value),
                Some(value) => wrapper::strong_shape(value, Level::Root, expected),
                None => None,
            };
            log.add(reading, recognised, expected)?;
        }
        if let Some(stream) = &stream {
            // After a reason to stop, words are only a server's goodbye.
            let is_unfinished = log.transcript.is_streaming() && !log.transcript.has_stopped();
            let plain_error = if is_unfinished { stream.plain_words.clone() } else { None };
            if let Some(error) = stream.error.clone().or(plain_error) {
                log.transcript.note_error_event(&log.text.text[error.clone()], error);
                log.has_wrapper = true;
            }
        }
        self.read_log(log, context, expected)
    }

    /// The same for objects that Python printed, one to a line.
    pub(super) fn read_printed_lines<'t>(
        &mut self,
        text: &'t Excerpt,
        lines: impl Iterator<Item = Reading<'t>>,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Result<bool, Limit> {
        let id_of = |line: &Reading| Some(field(line.partial()?, "id")?.source().to_string());
        let mut log = Log::new(text);
        let mut lines = lines.peekable();
        let mut previous_id = None;
        while let Some(line) = lines.next() {
            let id = id_of(&line);
            let shares_id = id.is_some() && (id == previous_id || id == lines.peek().and_then(id_of));
            let recognised =
                line.partial().and_then(|value| wrapper::strong_shape(value, Level::Root, expected));
            log.add(
                line,
                if shares_id { recognised.map(Recognised::as_chunk) } else { recognised },
                expected,
            )?;
            previous_id = id;
        }
        self.read_log(log, context, expected)
    }

    fn read_log(&mut self, log: Log, context: &Context, expected: &dyn Expectation) -> Result<bool, Limit> {
        let Log { text, mut transcript, has_wrapper, first_wrapper, mut others, end } = log;
        if !has_wrapper {
            return Ok(false);
        }
        if let Some(error) = exception::provider_error(&text.text[end..]) {
            let error = end + error.start..end + error.end;
            transcript.note_error_event(&text.text[error.clone()], error);
        }
        if transcript.is_streaming() {
            others.retain(|other| {
                other.partial().is_some_and(|value| is_answer_beside_stream(value, expected))
            });
        }
        let printed = first_wrapper.as_ref().map(|wrapper| (text, wrapper));
        self.read_messages(transcript.finish(), printed, context, expected)?;
        for reading in &others {
            self.read_value_in_passing(text, reading, context)?;
        }
        Ok(true)
    }

    fn read_value_in_passing(&mut self, text: &Excerpt, reading: &Reading, context: &Context) -> Unwrapped {
        let start = reading.partial().map_or(0, |value| value.range().start);
        let end = if reading.fault.is_some() { text.text.len() } else { reading.end };
        let surroundings = surroundings(text, start..end).collect();
        self.emit(text, reading, &Context { surroundings, is_unsafe_to_extract: true, ..context.clone() })
    }
}

impl<'t> Log<'t> {
    fn new(text: &'t Excerpt<'t>) -> Self {
        Log {
            text,
            transcript: Transcript::new(text),
            has_wrapper: false,
            end: 0,
            first_wrapper: None,
            others: Vec::new(),
        }
    }

    fn add(
        &mut self,
        reading: Reading<'t>,
        recognised: Option<Recognised>,
        expected: &dyn Expectation,
    ) -> Result<(), Limit> {
        let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
        self.end = reading.end;
        if reading.value().is_none() && recognised.is_some() && !self.transcript.is_streaming() {
            // A damaged wrapper: guessing at it could only invent violations.
            self.others.push(reading);
            self.has_wrapper = true;
        } else if recognised.is_none() && is_answer_beside_stream(value, expected) {
            self.others.push(reading);
        } else if self.transcript.take(value, recognised) {
            self.has_wrapper = true;
            self.first_wrapper.get_or_insert(reading);
        } else if self.may_be_answer(value, expected) {
            self.others.push(reading);
        }
        if self.transcript.is_full() || self.has_wrapper && self.others.len() > limits::PARTS {
            return Err(Limit::Parts);
        }
        self.others.truncate(limits::PARTS + 1);
        Ok(())
    }

    /// A terminal has other JSON in the middle of its lines, such as the request in a `curl` command.
    fn may_be_answer(&self, value: Value, expected: &dyn Expectation) -> bool {
        let outline = expected.outline();
        let before = self.text.text[..value.range().start].trim_end_matches([' ', '\t']);
        let stands_alone = before.is_empty() || before.ends_with(['\n', '\r', '}', ',']);
        value.is(Kind::Object)
            && outline.kinds.has(Kind::Object)
            && (stands_alone || !outline.names_some() || outline.names_any_key(value))
    }
}

/// A stream's own bookkeeping has a type, an error or metadata, and keys that the schema does not name.
fn is_answer_beside_stream(value: Value, expected: &dyn Expectation) -> bool {
    value.is(Kind::Object)
        && !value.is_open()
        && expected.outline().names_all_keys(value)
        && any_field(value, &["type", "error", "metadata"]).is_none()
}
