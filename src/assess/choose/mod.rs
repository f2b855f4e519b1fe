//! Which of the things in a paste is the answer? This is the one place that asks the schema about that.
//!
//! There will always be a wrapper that Misfit does not know, so a pass must not depend on knowing it:
//!
//! 1. A provider's response is opened, unless the schema asks for just such data (`wrappers`).
//! 2. Any other value is the answer, unless a part of it looks more like what the schema describes. Then
//!    nothing passes, and the path of that part is offered (`rivals`).
//! 3. The option `at` checks a part, and the same rules apply inside it. `$` says that the whole is meant.

mod calls;
mod copies;
mod place;
mod record;
mod rivals;
mod wrappers;

pub use record::{has_telling_key, is_bare_item, layout_clues, logged_output};
pub use rivals::{Rival, rivals_in};
pub use wrappers::is_wrapper;

use super::prepared::Prepared;
use crate::limits::{self, Limit};
use crate::options::Options;
use crate::providers;
use crate::read::answers::{
    self, Absence, Answer, Candidate, Channel, Context, Exception, Field, Form, Log, Message, Misdelivery,
    Paste, Stop,
};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Fault, JsonPath, Kind, Reading, Value};

/// How to read the answer box. The default takes the text as it stands.
#[derive(Clone, Copy, Default)]
pub struct Unwrapping<'u> {
    /// Look inside responses, fences and prose.
    pub looks_inside: bool,
    /// The field that holds the answer.
    pub at: Option<&'u JsonPath>,
    /// The text as [`json::read_record`] reads it, if the caller has done so.
    pub record: Option<&'u Reading<'u>>,
}

impl Unwrapping<'_> {
    pub fn of(options: &Options) -> Unwrapping<'_> {
        Unwrapping { looks_inside: options.unwrap, at: options.at.as_ref(), record: None }
    }
}

/// Choosing ends early only at a limit.
type Chosen = Result<(), Limit>;

/// Calls `visit` on each answer in the order of the text: one for each call, alternative or value.
/// The text and its fault are as `Text::decode` gives them.
pub fn each_answer(
    prepared: &Prepared,
    (text, fault): (&str, Option<Fault>),
    how: Unwrapping,
    visit: &mut dyn FnMut(Answer),
) -> Chosen {
    let mut chooser = Chooser { prepared, looks_inside: how.looks_inside, visit, room: limits::PARTS };
    let (bare, context) = (Excerpt::pasted(text), Context::default());
    let record = how.record.filter(|record| record.is_json());
    match (fault, how.at) {
        (Some(fault), _) => chooser.take(&bare, &Reading::failed(fault), &context),
        (None, Some(path)) if let Some(record) = record => chooser.in_record(&bare, record, path),
        (None, Some(path)) => chooser.in_fields(&Excerpt::without_byte_order_mark(text), path),
        (None, None) if how.looks_inside => {
            let read = record.and_then(|record| Some((record, record.value()?)));
            chooser.in_part(&Excerpt::without_byte_order_mark(text), read, &context)
        }
        (None, None) => chooser.take(&bare, &json::read(text), &context),
    }
}

struct Chooser<'c, 'a> {
    prepared: &'c Prepared<'a>,
    looks_inside: bool,
    visit: &'c mut dyn FnMut(Answer),
    /// How many more answers may be given.
    room: usize,
}

impl Chooser<'_, '_> {
    fn take(&mut self, body: &Excerpt, reading: &Reading, context: &Context) -> Chosen {
        self.room = self.room.checked_sub(1).ok_or(Limit::Parts)?;
        (self.visit)(Answer { body, reading, context });
        Ok(())
    }

    /// For a text in which there is nothing to check, for the reason that the context gives.
    fn take_nothing(&mut self, text: &Excerpt, context: &Context) -> Chosen {
        self.take(&text.slice(0..0), &json::read(""), context)
    }

    fn in_fields(&mut self, text: &Excerpt, path: &JsonPath) -> Chosen {
        let mut records = answers::records_in(&text.text).peekable();
        if records.peek().is_none() {
            return self.take(text, &json::read_record(&text.text), &Context::default());
        }
        records.try_for_each(|record| self.in_record(text, &record, path))
    }

    fn in_record(&mut self, text: &Excerpt, record: &Reading, path: &JsonPath) -> Chosen {
        let Some(root) = record.value() else { return self.take(text, record, &Context::default()) };
        let is_whole = path.selectors().is_empty() && path.way_to_items().is_empty();
        for item in path.items_in(root) {
            let Field { text: field, value, context } = &mut answers::select_field(text, record, item, path);
            context.is_meant_whole = is_whole && !root.is(Kind::String);
            match field {
                None => self.take_nothing(text, context)?,
                Some(field) if self.looks_inside && !context.is_meant_whole => {
                    self.in_part(field, value.map(|value| (record, value)), context)?
                }
                Some(field) => self.take(field, &json::read(&field.text), context)?,
            }
        }
        Ok(())
    }

    /// As `in_paste`, for a text that may have been read already, as a value of a log's record.
    fn in_part(&mut self, text: &Excerpt, read: Option<(&Reading, Value)>, context: &Context) -> Chosen {
        let container =
            read.filter(|(_, value)| value.is_container() && value.range().len() == text.text.len());
        match container.and_then(|(record, value)| record.part(value, &text.text)) {
            Some(reading) => self.in_value(text, &reading, context),
            None => self.in_paste(text, context),
        }
    }

    fn in_paste(&mut self, text: &Excerpt, context: &Context) -> Chosen {
        let paste = Paste::new(text);
        match paste.form(context)? {
            Form::Value(reading) => self.in_text(text, reading, context),
            Form::Inner(inner, context) => self.in_paste(&inner, &context),
            Form::Quoted(messages) => self.in_messages(messages),
            Form::Exception(exception) => self.in_exception(&exception),
            Form::NoAnswer(context) => match copies::in_servers_error(self.prepared.outline(), &context) {
                Some(quoted) => self.in_messages(vec![quoted]),
                None => self.take_nothing(text, &context),
            },
            Form::Log(log) if wrappers::is_log_of_data(self.prepared, &log) => {
                self.in_reply(text, json::read(&text.text), context)
            }
            Form::Log(log) => self.in_log(log, context),
            Form::Reply(whole) => match answers::bare_error(&text.text, providers::find_schema_error) {
                Some(error) => self.take_nothing(text, &context.ended_by(Stop::failure(text, error))),
                None => self.in_text(text, whole, context),
            },
        }
    }

    fn in_exception(&mut self, exception: &Exception) -> Chosen {
        let text = &exception.said;
        let refused_schema = answers::bare_error(&text.text, providers::find_schema_error);
        if let Some(error) = refused_schema.filter(|_| !exception.is_from_validator) {
            return self.take_nothing(text, &Context::default().ended_by(Stop::failure(text, error)));
        }
        match copies::in_exception(self.prepared.outline(), exception) {
            Some(message) => self.in_messages(vec![message]),
            None => self.take_nothing(text, &exception.without_answer()),
        }
    }

    fn in_log(&mut self, mut log: Log, context: &Context) -> Chosen {
        self.in_messages(std::mem::take(&mut log.messages))?;
        for bystander in &log.bystanders {
            if wrappers::may_be_answer(self.prepared.outline(), bystander, log.is_stream) {
                self.take(log.text, &bystander.reading, &log.context_of(bystander, context))?;
            }
        }
        Ok(())
    }

    /// One value, which is a wrapper or else the answer.
    fn in_value(&mut self, text: &Excerpt, reading: &Reading, context: &Context) -> Chosen {
        let Some(value) = reading.value().filter(|value| value.is_container() && reading.limit().is_none())
        else {
            return self.take(text, reading, context);
        };
        if let Some(calls) = wrappers::written_calls(self.prepared, value, text, context) {
            let context = Context { misdelivery: Some(Misdelivery::CallAsText), ..context.clone() };
            return self.in_messages(calls.into_messages(text, reading, &context));
        } else if context.is_from_protocol() {
            // What the model itself wrote is no response, whatever it looks like.
        } else if let Some(wrapped) = wrappers::open(self.prepared, value, text) {
            let mut messages = wrapped.into_messages(text, reading, context);
            if let [only] = &mut messages[..] {
                copies::replace_if_elided(self.prepared.outline(), only, text, reading);
            }
            return self.in_messages(messages);
        } else if wrappers::is_validators_output(self.prepared, value) {
            let complaints = answers::complaints_in(value);
            return self.take_nothing(
                text,
                &Context { complaints, ..context.without_answer(Absence::ValidatorError) },
            );
        }
        self.take(text, reading, context)
    }

    /// The model's own texts and arguments, out of their wrapper.
    fn in_messages(&mut self, messages: Vec<Message>) -> Chosen {
        let pasted = self.prepared.pasted;
        for message in messages {
            let is_empty = message.body.text.is_empty() && message.context.channel == Channel::Text;
            let quoted =
                is_empty.then(|| copies::in_servers_error(self.prepared.outline(), &message.context));
            let Message { body, context } = quoted.flatten().unwrap_or(message);
            // Beside a call, text counts only if there is a schema for it.
            if context.is_beside_call && pasted.has_tools() && !pasted.has_response_format() {
                continue;
            }
            self.in_text(&body, json::read(&body.text), &context)?;
        }
        Ok(())
    }

    /// A text that the model may have written: calls, one value or a reply. `whole` is the attempt to read it as one value.
    fn in_text<'t>(&mut self, text: &'t Excerpt, whole: Reading<'t>, context: &Context) -> Chosen {
        let calls = calls::spelled_in(self.prepared, text, &whole, context);
        if !calls.is_empty() {
            calls
                .iter()
                .try_for_each(|call| self.take(&call.body, &json::read(&call.body.text), &call.context))
        } else if answers::is_one_value(&whole, &text.text) {
            self.in_value(text, &whole, context)
        } else {
            self.in_reply(text, whole, context)
        }
    }

    fn in_reply<'t>(&mut self, text: &'t Excerpt, whole: Reading<'t>, context: &Context) -> Chosen {
        let wanted_kinds = self.prepared.outline().kinds;
        for Candidate { reading, context } in
            answers::candidates_in_reply(text, whole, context, wanted_kinds)?
        {
            match reading {
                Some(reading) => self.in_value(text, &reading, &context)?,
                None => self.take_nothing(text, &context)?,
            }
        }
        Ok(())
    }
}
