//! Reads one JSON value as a wrapper around the model's messages, and says how sure that reading is.

use super::framing::{console, rejection};
use super::protocol::{Recognised, bare_tool_result, recognise, recognise_fragment, recognise_surely};
use super::transcript::Transcript;
use super::{Absence, Context, Message, Misdelivery, Rejecter, Stop, conversation, ending};
use crate::read::keys::{any_field, has_only, is_key, type_of};
use crate::text::excerpt::Excerpt;
use crate::text::json::{Kind, Reading, Value};

/// Most providers' responses have these, so they count in every signature.
const COMMON_SIGNATURE: [&str; 2] = ["model", "usage"];
/// In a list of events, the first that is known comes within so many.
const LEADING_EVENTS: usize = 4;

/// What a value says if it is a wrapper. It may still be plain data that looks like one.
pub struct Wrapped {
    pub evidence: Evidence,
    pub messages: Vec<Message>,
    /// In a conversation that ends with words such as "Done!": the call that came before them.
    pub call_before_closing_words: Option<Vec<Message>>,
}

/// What shows a value to be a wrapper.
pub enum Evidence {
    /// It is a whole response, a stream's events or an error body.
    Signature(Signature),
    /// It is a message, a call, a block or a conversation, without the response around it. Data can look so too.
    Fragment,
    /// It is `{name, input}` or `{name, parameters}`, which are common in data.
    Faint,
}

/// The keys of a value that give its protocol away, as they are written there.
pub struct Signature(pub Vec<Vec<u8>>);

impl Signature {
    /// If the value has none of the keys that its shape lists, all of its keys count.
    pub(super) fn of(value: Value, recognised: Recognised) -> Signature {
        let listed = || recognised.shape.signature.iter().chain(&COMMON_SIGNATURE);
        let is_listed = |name: &[u8]| listed().any(|key| is_key(name, key));
        let names = || value.members().map(|member| member.name());
        let has_listed = names().any(is_listed);
        Signature(names().filter(|name| !has_listed || is_listed(name)).map(Vec::from).collect())
    }
}

impl Wrapped {
    /// Nothing if no protocol has a value of this shape. `value` was read from `text`.
    pub fn read(value: Value, text: &Excerpt) -> Option<Wrapped> {
        if let Some(response) = recognise_surely(value) {
            return Some(Wrapped::as_shape(value, response, text));
        }
        if let Some((messages, call_before_closing_words)) = conversation::last_answer(value, text) {
            return Some(Wrapped { evidence: Evidence::Fragment, messages, call_before_closing_words });
        }
        if value.is(Kind::Object) {
            // Plain data ends here.
            recognise_fragment(value)?;
        }
        Wrapped::read_events(value, text).or_else(|| Wrapped::read_fragments(value, text))
    }

    /// For `{"content": […]}`, which is a model's message or an MCP tool's result, as the latter.
    pub fn read_tool_result(value: Value, text: &Excerpt) -> Option<Wrapped> {
        Some(Wrapped::as_shape(value, bare_tool_result(value)?, text))
    }

    /// Reads one message, call or block, or a list of them.
    pub fn read_fragments(value: Value, text: &Excerpt) -> Option<Wrapped> {
        let is_block_without_answer = |item: Value| {
            item.is_open()
                || !type_of(item).is_empty()
                || item.len() > 0
                    && item.is(Kind::Object)
                    && has_only(item, &["text", "thought", "thought_signature"])
        };
        let mut transcript = Transcript::new(text);
        let (mut has_shape, mut has_arguments) = (false, false);
        for item in value.items().chain(value.is(Kind::Object).then_some(value)) {
            match recognise(item) {
                Some(recognised) => {
                    transcript.read(item, recognised);
                    has_shape = true;
                    has_arguments |= any_field(item, &["arguments", "args"]).is_some();
                }
                None if is_block_without_answer(item) && value.is(Kind::Array) => {}
                None => return None,
            }
            if transcript.is_full() {
                break;
            }
        }
        let mut wrapped = has_shape.then(|| Wrapped::finish(value, Evidence::Fragment, transcript))?;
        if !has_arguments && wrapped.messages.iter().any(|message| message.context.is_plain_call) {
            wrapped.evidence = Evidence::Faint;
        }
        Some(wrapped)
    }

    /// Whether the request failed, or the model refused or was cut off.
    pub fn stops_short(&self) -> bool {
        self.messages.iter().any(|message| message.context.stops_short())
    }

    /// The messages, with all that is known of the place where the wrapper itself was found.
    pub fn into_messages(mut self, text: &Excerpt, wrapper: &Reading, outer: &Context) -> Vec<Message> {
        // A call that the model wrote into its reply was not printed by a console.
        let printed = (!outer.is_from_protocol()).then_some((text, wrapper));
        hand_down(&mut self.messages, printed, outer);
        self.messages
    }

    fn as_shape(value: Value, recognised: Recognised, text: &Excerpt) -> Wrapped {
        let mut transcript = Transcript::new(text);
        transcript.read(value, recognised);
        let evidence = Evidence::Signature(Signature::of(value, recognised));
        let mut messages = transcript.finish();
        rejection::fill_in(&mut messages, rejection::quoted_in_body(value, text));
        // LangChain's `include_raw` returns the exception that it would have raised.
        if value.get("parsing_error").is_some_and(|error| !matches!(error.source(), "None" | "null")) {
            messages.iter_mut().for_each(|message| message.context.rejecter = Some(Rejecter::Code));
        }
        Wrapped { evidence, messages, call_before_closing_words: None }
    }

    fn read_events(list: Value, text: &Excerpt) -> Option<Wrapped> {
        let (first, shape) =
            list.items().take(LEADING_EVENTS).find_map(|item| Some((item, recognise(item)?)))?;
        if shape.is_fragment() {
            return None;
        }
        let mut transcript = Transcript::new(text);
        for item in list.items() {
            if !transcript.take(item, recognise(item)) {
                transcript.pass_over(item);
            }
            if transcript.is_full() {
                break;
            }
        }
        Some(Wrapped::finish(list, Evidence::Signature(Signature::of(first, shape)), transcript))
    }

    fn finish(value: Value, evidence: Evidence, mut transcript: Transcript) -> Wrapped {
        transcript.note_cut_in(value);
        Wrapped { evidence, messages: transcript.finish(), call_before_closing_words: None }
    }
}

/// Gives a wrapper's messages what is known of the wrapper's own place. `printed` is that wrapper, where a
/// console may have printed it in its own notation or left parts out.
pub(super) fn hand_down(messages: &mut [Message], printed: Option<(&Excerpt, &Reading)>, outer: &Context) {
    let was_answer_found = messages.iter().any(|message| message.context.absence.is_none());
    let hidden = printed.and_then(|(text, reading)| {
        Some(text.origin.locate(console::hidden_answer(reading, was_answer_found)?))
    });
    let first_slip = printed.and_then(|(text, reading)| {
        let start = reading.slips.iter().map(|slip| slip.range.start).min()?;
        Some(text.origin.offset(start))
    });
    if let Some(Message { context, .. }) = messages.last_mut() {
        Stop::merge(&mut context.stop, outer.stop.clone());
        for around in &outer.surroundings {
            let stop = |(ending, reason): (_, &str)| Stop {
                ending,
                reason: reason.into(),
                range: around.range.clone(),
            };
            Stop::merge(&mut context.stop, ending::mentioned_in(&around.text).map(stop));
        }
        context.complaints.clone_from(&outer.complaints);
        context.parser_error = outer.parser_error;
        context.absence = hidden.map(Absence::Elided).or(context.absence.take());
    }
    for Message { body, context } in messages {
        let start = body.origin.offset(0);
        context.slips_are_forgiven = context.is_value && first_slip.is_some_and(|slip| slip < start);
        if outer.misdelivery == Some(Misdelivery::CallAsText) {
            context.misdelivery = outer.misdelivery;
            context.alternative = outer.alternative;
            context.absence = context.absence.take().or(outer.absence.clone());
        }
        context.rejecter = context.rejecter.or(outer.rejecter);
        // The text around a call that the model wrote is the model's. Around a provider's wrapper it is a log's.
        if context.is_plain_call || context.misdelivery == Some(Misdelivery::CallAsText) {
            context.surroundings.clone_from(&outer.surroundings);
            context.is_unsafe_to_extract = outer.is_unsafe_to_extract;
        }
    }
}
