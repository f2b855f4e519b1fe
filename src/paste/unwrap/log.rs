//! Reads a text of many values: a stream, lines of responses, or a response among a log's other lines.

use super::{Unwrapped, Unwrapper};
use crate::excerpt::Excerpt;
use crate::json::{self, Kind, Reading, Value};
use crate::limits::{self, Limit};
use crate::paste::answer::Context;
use crate::paste::framing::events;
use crate::paste::keys::field;
use crate::paste::prose::{Find, find_values};
use crate::paste::protocol::{Recognised, recognise};
use crate::paste::reply::surroundings;
use crate::paste::transcript::Transcript;
use crate::paste::{Expectation, wrapper};
use crate::schema::Level;

struct Log<'t> {
    text: &'t Excerpt<'t>,
    transcript: Transcript<'t>,
    /// The first wrapper shows how a console printed them all. It is empty where there is none to go by.
    first_wrapper: Option<Reading<'t>>,
    /// What is no wrapper and may be an answer, so that it does not go unchecked in silence.
    others: Vec<Reading<'t>>,
}

impl Unwrapper<'_> {
    /// False if the text holds no wrapper.
    pub(super) fn many_values(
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
            let plain_error = if log.transcript.is_streaming() { stream.plain_words.clone() } else { None };
            if let Some(error) = stream.error.clone().or(plain_error) {
                log.transcript.note_error_event(&log.text.text[error.clone()], error);
                log.first_wrapper.get_or_insert(json::read(""));
            }
        }
        self.log(log, context, expected)
    }

    /// The same for objects that Python printed, one to a line.
    pub(super) fn printed_lines<'t>(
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
        self.log(log, context, expected)
    }

    fn log(&mut self, log: Log, context: &Context, expected: &dyn Expectation) -> Result<bool, Limit> {
        let Log { text, transcript, first_wrapper, others } = log;
        let Some(first_wrapper) = first_wrapper else { return Ok(false) };
        let is_stream = transcript.is_streaming();
        self.messages(transcript.finish(), Some((text, &first_wrapper)), context, expected)?;
        if !is_stream {
            others.iter().try_for_each(|reading| self.value_in_passing(text, reading, context))?;
        }
        Ok(true)
    }

    fn value_in_passing(&mut self, text: &Excerpt, reading: &Reading, context: &Context) -> Unwrapped {
        let start = reading.partial().map_or(0, |value| value.range().start);
        let end = if reading.fault.is_some() { text.text.len() } else { reading.end };
        let surroundings = surroundings(text, start..end).collect();
        self.emit(text, reading, &Context { surroundings, is_in_passing: true, ..context.clone() })
    }
}

impl<'t> Log<'t> {
    fn new(text: &'t Excerpt<'t>) -> Self {
        Log { text, transcript: Transcript::new(text), first_wrapper: None, others: Vec::new() }
    }

    fn add(
        &mut self,
        reading: Reading<'t>,
        recognised: Option<Recognised>,
        expected: &dyn Expectation,
    ) -> Result<(), Limit> {
        let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
        if reading.value().is_none() && recognised.is_some() && !self.transcript.is_streaming() {
            // A damaged wrapper: guessing at it could only invent violations.
            self.others.push(reading);
            self.first_wrapper.get_or_insert(json::read(""));
        } else if self.transcript.take(value, recognised) {
            self.first_wrapper.get_or_insert(reading);
        } else if self.may_be_answer(value, expected) {
            self.others.push(reading);
        }
        if self.transcript.is_full() || self.first_wrapper.is_some() && self.others.len() > limits::PARTS {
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
