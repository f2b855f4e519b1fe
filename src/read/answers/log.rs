//! Reads a text of many values: a stream, lines of responses, or a response among a log's other lines.

use super::framing::events::EventStream;
use super::framing::{exception, rejection};
use super::protocol::{Recognised, recognise};
use super::reply::surroundings;
use super::transcript::Transcript;
use super::wrapper::{Signature, hand_down};
use super::{Context, Ending, Message};
use crate::limits::{self, Limit};
use crate::read::keys::{any_field, field};
use crate::read::prose::{Find, find_values};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Kind, Reading, Value};

/// What the providers' responses and events in a text say, and the other values beside them.
pub struct Log<'t> {
    pub text: &'t Excerpt<'t>,
    /// The first response's. Absent for server-sent events, which no schema can ask for as data.
    pub signature: Option<Signature>,
    pub messages: Vec<Message>,
    pub is_stream: bool,
    pub bystanders: Vec<Bystander<'t>>,
}

/// An object that belongs to no response. It may be a second answer, which must not go unchecked in silence.
pub struct Bystander<'t> {
    pub reading: Reading<'t>,
    /// It is JSON that begins a line. A terminal has other objects too: the request in the middle of a `curl`
    /// command, or a printed `Usage(…)`.
    pub stands_alone: bool,
    /// It looks like a response but is broken, so that guessing at its parts could only invent violations.
    pub is_damaged_response: bool,
}

impl<'t> Log<'t> {
    /// Nothing if the text holds no response and no event.
    pub fn of_values(
        text: &'t Excerpt<'t>,
        stream: Option<&'t EventStream>,
        outer: &Context,
    ) -> Result<Option<Self>, Limit> {
        let text = stream.map_or(text, |stream| &stream.data);
        let mut reader = LogReader::new(text);
        for find in find_values(&text.text) {
            match find {
                Find::Value(reading) | Find::Broken(reading) => {
                    let recognised = reading.partial().and_then(recognise);
                    reader.add(reading, recognised)?;
                }
                Find::Done => reader.transcript.take_done_line(),
                _ => {}
            }
        }
        if let Some(stream) = stream {
            reader.log.signature = None;
            // After a reason to stop, words are only a server's goodbye.
            let is_unfinished = reader.transcript.is_streaming() && !reader.transcript.has_stopped();
            let plain_error = if is_unfinished { stream.plain_words.clone() } else { None };
            if let Some(error) = stream.error.clone().or(plain_error) {
                reader.transcript.note_error_event(&text.text[error.clone()], error);
                reader.has_response = true;
            }
        }
        Ok(reader.finish(outer))
    }

    /// As [`Log::of_values`], for objects that Python printed, one to a line.
    pub fn of_printed_lines(
        text: &'t Excerpt<'t>,
        lines: impl Iterator<Item = Reading<'t>>,
        outer: &Context,
    ) -> Result<Option<Self>, Limit> {
        let id_of = |line: &Reading| Some(field(line.partial()?, "id")?.source().to_string());
        let mut reader = LogReader::new(text);
        let mut lines = lines.peekable();
        let mut previous_id = None;
        while let Some(line) = lines.next() {
            let id = id_of(&line);
            let shares_id = id.is_some() && (id == previous_id || id == lines.peek().and_then(id_of));
            let recognised = line.partial().and_then(recognise);
            reader.add(line, if shares_id { recognised.map(Recognised::as_chunk) } else { recognised })?;
            previous_id = id;
        }
        Ok(reader.finish(outer))
    }

    /// A bystander is surrounded by all the rest of the log.
    pub fn context_of(&self, bystander: &Bystander, outer: &Context) -> Context {
        let reading = &bystander.reading;
        let start = reading.partial().map_or(0, |value| value.range().start);
        let end = if reading.fault.is_some() { self.text.text.len() } else { reading.end };
        let surroundings = surroundings(self.text, start..end).collect();
        Context { surroundings, is_unsafe_to_extract: true, ..outer.clone() }
    }
}

struct LogReader<'t> {
    /// All but its messages, which come from the transcript at the end.
    log: Log<'t>,
    transcript: Transcript,
    has_response: bool,
    /// The first response that could be read, which shows how a console printed them all.
    first_response: Option<Reading<'t>>,
    /// What the model wrote, if the last response is an error that quotes it.
    rejected: Option<Excerpt<'static>>,
    /// Where the last value ends.
    end: usize,
}

impl<'t> LogReader<'t> {
    fn new(text: &'t Excerpt<'t>) -> Self {
        let log =
            Log { text, signature: None, messages: Vec::new(), is_stream: false, bystanders: Vec::new() };
        LogReader {
            log,
            transcript: Transcript::new(text),
            has_response: false,
            first_response: None,
            rejected: None,
            end: 0,
        }
    }

    fn add(&mut self, reading: Reading<'t>, recognised: Option<Recognised>) -> Result<(), Limit> {
        let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
        let is_streaming = self.transcript.is_streaming();
        // `[... 12 more lines]` reads as a list, and belongs to the gap too.
        let gap_end =
            if value.is(Kind::Array) && !reading.is_json() { reading.end } else { value.range().start };
        let gap = self.end.min(gap_end)..gap_end;
        if is_streaming && !self.transcript.has_stopped() && shows_loss(&self.log.text.text[gap.clone()]) {
            self.transcript.end_because(Ending::CutOff, "part of the stream is missing here", gap);
        }
        self.end = reading.end;
        let response = recognised.filter(|recognised| !recognised.is_fragment());
        if let Some(response) = response {
            self.log.signature.get_or_insert_with(|| Signature::of(value, response));
            self.has_response = true;
            self.rejected = rejection::quoted_in_body(value, self.log.text);
        }
        let is_damaged_response = response.is_some() && reading.value().is_none() && !is_streaming;
        let is_taken = !is_damaged_response && self.transcript.take(value, recognised);
        let is_bystander =
            if is_taken { recognised.is_none() && !is_bookkeeping(value) } else { value.is(Kind::Object) };
        if is_bystander {
            let before = self.log.text.text[..value.range().start].trim_end_matches([' ', '\t']);
            let begins_line = before.is_empty() || before.ends_with(['\n', '\r', '}', ',']);
            let stands_alone = begins_line && value.source().starts_with('{');
            self.log.bystanders.push(Bystander { reading, stands_alone, is_damaged_response });
        } else if is_taken {
            self.first_response.get_or_insert(reading);
        }
        if !self.transcript.is_streaming() {
            self.log.bystanders.truncate(limits::PARTS + 1);
            if self.has_response && self.log.bystanders.len() > limits::PARTS {
                return Err(Limit::Parts);
            }
        }
        if self.transcript.is_full() { Err(Limit::Parts) } else { Ok(()) }
    }

    fn finish(self, outer: &Context) -> Option<Log<'t>> {
        let LogReader { mut log, mut transcript, has_response, first_response, rejected, end } = self;
        let text = log.text;
        if !has_response {
            return None;
        }
        if let Some(error) = exception::provider_error(&text.text[end..]) {
            let error = end + error.start..end + error.end;
            transcript.note_error_event(&text.text[error.clone()], error);
        }
        log.is_stream = transcript.is_streaming();
        if log.is_stream {
            log.bystanders
                .retain(|other| other.reading.partial().is_some_and(|value| !is_bookkeeping(value)));
        }
        log.messages = transcript.finish();
        rejection::fill_in(&mut log.messages, rejected);
        hand_down(&mut log.messages, first_response.as_ref().map(|response| (text, response)), outer);
        Some(log)
    }
}

/// Whether the text between two of a stream's events says that lines were left out, or is the rest of a damaged event.
/// The pieces on its two sides could join into an answer that the model never gave.
fn shows_loss(gap: &str) -> bool {
    let is_mark = |line: &str| json::is_elision(line.trim_start_matches([' ', '[', '(']));
    gap.lines().any(is_mark) || ["\":", "truncated", "omitted"].iter().any(|sign| gap.contains(sign))
}

/// Whether a value within a stream is one of the stream's own, such as a ping.
fn is_bookkeeping(value: Value) -> bool {
    !value.is(Kind::Object) || value.is_open() || any_field(value, &["type", "error", "metadata"]).is_some()
}
