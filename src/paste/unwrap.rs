//! Reads the answer box into the answers that it holds: one for each call, choice or value.

use super::answer::Context;
use super::event::Event;
use super::prose::{Find, find_values};
use super::reply::{lone_scalar, stop_in_prose, surrounding};
use super::turns::{Message, Turns};
use super::wrapper::{is_wrapper, wrapping_event};
use super::{Answer, Channel, Excerpt, Expectation};
use crate::json::{self, Fault, Range, Reading, Value};
use crate::limits::{self, Limit};

/// Calls `visit` on each answer in the order of the text. Without an expectation, nothing is unwrapped.
/// The text and its fault are as `Text::decode` gives them.
pub fn each_answer(
    text: &str,
    fault: Option<Fault>,
    expected: Option<&dyn Expectation>,
    visit: &mut dyn FnMut(Answer),
) -> Result<(), Limit> {
    let Some(expected) = expected.filter(|_| fault.is_none()) else {
        let reading = fault.map_or_else(|| json::read(text), Reading::failed);
        visit(Answer { body: &Excerpt::pasted(text), reading: &reading, context: &Context::default() });
        return Ok(());
    };
    Unwrapper { expected, visit, room: limits::PARTS }
        .text(&Excerpt::without_byte_order_mark(text), &Context::default())
}

struct Unwrapper<'u> {
    expected: &'u dyn Expectation,
    visit: &'u mut dyn FnMut(Answer),
    room: usize,
}

/// What a search of a messy text found.
#[derive(Default)]
struct Search<'t> {
    messages: Vec<Message>,
    /// Those of the kind that the schema wants, and the others.
    values: [Vec<Reading<'t>>; 2],
    is_stream: bool,
    /// Where the answer begins, after any reasoning.
    start: usize,
    is_cut_in_reasoning: bool,
}

impl Unwrapper<'_> {
    fn emit(&mut self, body: &Excerpt, reading: &Reading, context: &Context) -> Result<(), Limit> {
        self.room = self.room.checked_sub(1).ok_or(Limit::Parts)?;
        (self.visit)(Answer { body, reading, context });
        Ok(())
    }

    fn text(&mut self, body: &Excerpt, context: &Context) -> Result<(), Limit> {
        let reading = json::read(&body.text);
        if let Some(value) = whole_value(&reading) {
            let messages = self.messages_of(value, body, context);
            let first_slip =
                reading.slips.iter().map(|slip| body.origin.locate(slip.range.clone()).start).min();
            return if messages.is_empty() {
                self.emit(body, &reading, context)
            } else {
                self.messages(&messages, context, first_slip)
            };
        }
        if reading.limit().is_some() || context.message.is_some_and(|message| message.is_value) {
            return self.emit(body, &reading, context);
        }
        if body.text.trim_start().starts_with(['"', '\'']) && context.message.is_none() {
            let members = json::read_members(&body.text);
            if let Some(fragment) = members.value().filter(|value| value.len() > 0 && members.fault.is_none())
            {
                let messages = self.messages_of_fragment(fragment, body);
                return if messages.is_empty() {
                    self.emit(body, &members, context)
                } else {
                    self.messages(&messages, context, None)
                };
            }
        }
        self.messy_text(body, &reading, context)
    }

    fn messages_of(&self, value: Value, body: &Excerpt, context: &Context) -> Vec<Message> {
        let mut turns = Turns::new(&body.origin);
        if context.channel() == Channel::Text && is_wrapper(value, self.expected) {
            let events = value.items().chain(Some(value).filter(|value| value.items().next().is_none()));
            events.for_each(|event| turns.add(&Event::search(event, false)));
        }
        let mut messages = turns.finish();
        // Inside a response, the model's text is taken apart only if it calls a tool that exists.
        let is_own_call = |message: &Message| {
            message.is_plain_call && message.tool.as_ref().is_some_and(|name| self.expected.has_tool(name))
        };
        if context.message.is_some() && !messages.iter().all(is_own_call) {
            messages.clear();
        }
        messages
    }

    /// People copy `"content": "…"` or `"arguments": "…"` out of a log without the braces.
    fn messages_of_fragment(&self, fragment: Value, body: &Excerpt) -> Vec<Message> {
        let mut turns = Turns::new(&body.origin);
        let event = Event::search(fragment, true);
        if !event.entries().any(|key| self.expected.declares(key, false)) {
            turns.add(&event);
        }
        turns.finish()
    }

    fn messages(
        &mut self,
        messages: &[Message],
        outer: &Context,
        first_slip: Option<usize>,
    ) -> Result<(), Limit> {
        for (index, message) in messages.iter().enumerate() {
            let start = message.body.origin.locate(0..0).start;
            let context = Context {
                message: Some(message),
                stop: message.stop.clone().or(outer.stop.clone().filter(|_| index + 1 == messages.len())),
                surroundings: outer.surroundings.iter().filter(|_| message.is_plain_call).cloned().collect(),
                among: None,
                slips_are_forgiven: message.is_value
                    && first_slip.is_some_and(|slip| slip < start)
                    && outer.message.is_none(),
            };
            self.text(&message.body, &context)?;
        }
        Ok(())
    }

    fn messy_text(&mut self, body: &Excerpt, whole: &Reading, context: &Context) -> Result<(), Limit> {
        let search = self.search(body, context)?;
        let stop =
            context.stop.clone().or_else(|| stop_in_prose(body, search.start, search.is_cut_in_reasoning));
        let context = &Context { stop, ..context.clone() };
        let around = |range: Range| {
            let sides = [(true, 0..range.start), (false, range.end..body.text.len())].into_iter();
            let found = sides.filter_map(|(is_before, side)| surrounding(body, side, is_before));
            context.surroundings.iter().cloned().chain(found).collect()
        };
        if !search.messages.is_empty() {
            let first = body.text.find(['{', '[']).filter(|_| search.start == 0).unwrap_or(search.start);
            let mut surroundings: Vec<_> = around(
                first..body.text.rfind(['}', ']']).map_or(body.text.len(), |last| last + 1).max(first),
            );
            if surroundings.is_empty() {
                surroundings.extend(surrounding(body, whole.end..body.text.len(), false));
            }
            self.messages(&search.messages, &Context { surroundings, ..context.clone() }, None)?;
        }
        let [wanted, others] = search.values;
        let values = match (search.messages.is_empty(), wanted.is_empty()) {
            // The rest of a stream is its pings and bookkeeping.
            (false, _) if search.is_stream => Vec::new(),
            (true, true) => others,
            _ => wanted,
        };
        for (index, reading) in values.iter().enumerate() {
            let start = reading.partial().map_or(0, |value| value.range().start);
            let is_only_and_broken = reading.fault.is_some() && values.len() == 1;
            let range = start..if is_only_and_broken { body.text.len() } else { reading.end };
            let among = (values.len() > 1).then_some(values.len());
            let stop = context.stop.clone().filter(|_| index + 1 == values.len());
            self.emit(
                body,
                reading,
                &Context { surroundings: around(range), among, stop, ..context.clone() },
            )?;
        }
        if !values.is_empty() || !search.messages.is_empty() {
            return Ok(());
        }
        if let Some(inner) = lone_scalar(&body.text, search.start) {
            let reading = json::read_prefix(&body.text, inner.start);
            return self.emit(body, &reading, &Context { surroundings: around(inner), ..context.clone() });
        }
        self.emit(body, whole, context)
    }

    fn search<'t>(&self, body: &'t Excerpt, context: &Context) -> Result<Search<'t>, Limit> {
        let kinds = self.expected.root_kinds();
        let mut search = Search::default();
        let mut turns = Turns::new(&body.origin);
        for find in find_values(&body.text) {
            let reading = match find {
                Find::Value(reading) | Find::Broken(reading) => reading,
                Find::Piece(_) => continue,
                Find::ReasoningIsCutOff => {
                    search.is_cut_in_reasoning = true;
                    continue;
                }
                Find::ReasoningEnds(start) => {
                    (search, turns) = (Search { start, ..Search::default() }, Turns::new(&body.origin));
                    continue;
                }
            };
            let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
            let is_list = value.items().next().is_some() && is_wrapper(value, self.expected);
            let mut events: Vec<_> =
                value.items().filter(|_| is_list).map(|item| Event::search(item, false)).collect();
            // Once a stream has begun, no piece of it is put to the schema again.
            let in_stream =
                search.is_stream.then(|| Event::search(value, false)).filter(|event| event.is_chunk);
            events.extend(in_stream.or_else(|| wrapping_event(value, false, self.expected)));
            events.retain(|event| {
                reading.value().is_some()
                    && context.channel() == Channel::Text
                    && (context.message.is_none() || event.is_plain_call())
            });
            for event in &events {
                search.is_stream |= event.is_chunk;
                turns.add(event);
            }
            // The last event of a stream may be cut before anything in it can be told.
            if events.is_empty() && search.is_stream && reading.is_cut_off() {
                turns.add(&Event::search(value, false));
            } else if events.is_empty() {
                let values = &mut search.values[usize::from(!kinds.has_some(value.kind()))];
                values.extend((values.len() <= limits::PARTS).then_some(reading));
            }
            if turns.is_full() {
                return Err(Limit::Parts);
            }
        }
        search.messages = turns.finish();
        Ok(search)
    }
}

/// The value, if the text is that one value or its beginning.
fn whole_value<'r>(reading: &'r Reading) -> Option<Value<'r>> {
    reading.value().filter(|value| match reading.fault {
        // Backticks around the whole text are Markdown's, not a string's.
        None => !value.source().starts_with('`'),
        // A first line that was cut off may have swallowed the lines after it.
        Some(_) => {
            value.is_container() && !(value.source().starts_with('{') && value.source().contains("\n{"))
        }
    })
}
