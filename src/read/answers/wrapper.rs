//! Tells a provider's wrapper from data that merely looks like one.

use super::answer::Message;
use super::framing::exception;
use super::protocol::{Recognised, recognise};
use super::transcript::Transcript;
use super::{Channel, conversation, record};
use crate::read::keys::{has_only, is_key, type_of};
use crate::read::prose::{Find, find_values};
use crate::schema::{Level, Outline};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Kind, Value};

/// Most providers' responses have these, so they count in every signature.
const COMMON_SIGNATURE: [&str; 2] = ["model", "usage"];
/// In a list of events, the first that is known comes within so many.
const LEADING_EVENTS: usize = 4;

/// What the schema box says about the answer, before that is unwrapped.
pub trait Expectation {
    /// Of the schema for an answer that says nothing of itself, or of all schemas if there is no such one.
    fn outline(&self) -> &Outline<'_>;
    /// Whether that schema would pass the value as it stands.
    fn admits(&self, value: Value) -> bool;
    fn has_tool(&self, name: &str) -> bool;
    fn has_tools(&self) -> bool;
    /// Whether a request asks for the model's text in a format, whatever tools it has too.
    fn has_response_format(&self) -> bool;
    /// Where a text has the wording of a provider that refuses a schema.
    fn find_schema_error(&self, text: &str) -> Option<usize>;
}

/// The value's shape, if it is a whole response, a stream's event or an error body, and the schema does
/// not ask for just such data.
pub fn strong_shape(value: Value, level: Level, expected: &dyn Expectation) -> Option<Recognised> {
    let recognised = recognise(value).filter(|recognised| !recognised.is_weak())?;
    let signature = || recognised.shape.signature.iter().chain(&COMMON_SIGNATURE);
    let is_in_signature = |name: &&[u8]| signature().any(|key| is_key(name, key));
    let names = || value.members().map(|member| member.name());
    let is_named = |name: &[u8]| expected.outline().names(level, name);
    let is_asked_for = match names().filter(is_in_signature).count() {
        0 => names().all(is_named),
        _ => names().filter(is_in_signature).all(is_named),
    };
    (!is_asked_for).then_some(recognised)
}

/// The messages in a value that is a wrapper, or a list of them. Nothing if it is data.
pub fn messages_in(value: Value, text: &Excerpt, expected: &dyn Expectation) -> Option<Vec<Message>> {
    if !value.is_container() || !expected.has_tools() && expected.outline().names_all_keys(value) {
        return None;
    }
    let mut transcript = Transcript::new(text);
    if let Some(recognised) = strong_shape(value, Level::Root, expected) {
        transcript.read(value, recognised);
        return Some(transcript.finish());
    }
    let messages = match conversation::last_answer(value, text, expected) {
        Some(messages) => messages,
        None if is_list_of_events(value, expected) => return Some(read_list_of_events(value, transcript)),
        None => read_weak(value, transcript)?,
    };
    is_meant_as_wrapper(value, &messages, expected).then_some(messages)
}

pub fn is_wrapper(value: Value, expected: &dyn Expectation) -> bool {
    messages_in(value, &Excerpt::pasted(value.document().text()), expected).is_some()
}

/// The call that a model wrote as JSON into its reply.
pub fn written_call_in(value: Value, text: &Excerpt, expected: &dyn Expectation) -> Option<Vec<Message>> {
    if expected.outline().names_all_keys(value) && (expected.has_response_format() || !expected.has_tools()) {
        return None;
    }
    let messages = read_weak(value, Transcript::new(text))?;
    let are_calls = messages.iter().all(|message| message.context.channel == Channel::Call);
    (are_calls && is_meant_as_wrapper(value, &messages, expected)).then_some(messages)
}

/// Whether this is a validator's list of errors, which the schema does not ask for.
pub fn is_validator_errors(value: Value, expected: &dyn Expectation) -> bool {
    exception::first_validator_error(value).is_some()
        && !expected.outline().names_any_key(value)
        && !(value.is(Kind::Array) && expected.admits(value))
}

fn is_list_of_events(list: Value, expected: &dyn Expectation) -> bool {
    let mut leading = list.items().take(LEADING_EVENTS);
    let first_known = leading
        .find(|&item| expected.outline().names_all_in(Level::Items, item) || recognise(item).is_some());
    first_known.is_some_and(|item| strong_shape(item, Level::Items, expected).is_some())
}

fn read_list_of_events(list: Value, mut transcript: Transcript) -> Vec<Message> {
    for item in list.items() {
        if !transcript.take(item, recognise(item)) {
            transcript.pass_over(item);
        }
        if transcript.is_full() {
            break;
        }
    }
    if list.is_open() {
        transcript.break_off(list.range().end);
    }
    transcript.finish()
}

/// Reads any shape, or a list of shapes among which only blocks that are no answer stand.
fn read_weak(value: Value, mut transcript: Transcript) -> Option<Vec<Message>> {
    let is_aside = |item: Value| {
        item.is_open()
            || !type_of(item).is_empty()
            || item.len() > 0
                && item.is(Kind::Object)
                && has_only(item, &["text", "thought", "thought_signature"])
    };
    let mut has_shape = false;
    for item in value.items().chain(value.is(Kind::Object).then_some(value)) {
        match recognise(item) {
            Some(recognised) => {
                transcript.read(item, recognised);
                has_shape = true;
            }
            None if is_aside(item) && value.is(Kind::Array) => {}
            None => return None,
        }
        if transcript.is_full() {
            break;
        }
    }
    if value.is_open() && has_shape {
        transcript.break_off(value.range().end);
    }
    has_shape.then(|| transcript.finish())
}

/// A weak shape is data, unless it calls a tool of the request, or the schema names none of its keys and
/// plainly wants what is inside.
fn is_meant_as_wrapper(shape: Value, messages: &[Message], expected: &dyn Expectation) -> bool {
    let outline = expected.outline();
    let mut called = messages.iter().filter_map(|message| message.context.tool.as_deref());
    if called.clone().any(|name| expected.has_tool(name)) {
        return true;
    }
    // `{name, input}` and `{name, parameters}` are too common in data to be calls on less evidence.
    let is_plain_call = messages.iter().any(|message| message.context.is_plain_call);
    let has_arguments = |call: Value| crate::read::keys::any_field(call, &["arguments", "args"]).is_some();
    if is_plain_call && !has_arguments(shape) && !shape.items().any(has_arguments) {
        return false;
    }
    // A call to a tool that the request lacks can only fail, so the guess is safe.
    if expected.has_tools() && called.next().is_some() && !outline.names_all_keys(shape) {
        return true;
    }
    let stops_short = messages.iter().any(|message| message.context.stops_short());
    // A failed request has an `id` or a `name` as often as data has, but seldom all that a schema requires.
    let has_what_is_required =
        || expected.admits(shape) && json::read("{}").value().is_some_and(|empty| !expected.admits(empty));
    if stops_short
        && outline.names_some()
        && !record::has_telling_key(shape, outline)
        && !has_what_is_required()
    {
        return true;
    }
    if outline.names_any_key(shape) {
        return false;
    }
    let is_empty_call = is_plain_call && messages.iter().all(|message| message.body.text.trim() == "{}");
    messages.iter().any(|message| holds_named_key(&message.body.text, outline))
        || !is_empty_call && !expected.admits(shape)
}

fn holds_named_key(text: &str, outline: &Outline) -> bool {
    let has_named_key =
        |reading: &json::Reading| reading.partial().is_some_and(|value| outline.names_any_key(value));
    find_values(text)
        .any(|find| matches!(find, Find::Value(reading) | Find::Broken(reading) if has_named_key(&reading)))
}
