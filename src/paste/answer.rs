//! Reads the answer box into the answers that it holds: one for each call, choice or value.

use super::event::Event;
use super::prose::{Find, find_values};
use super::turns::{Message, Turns};
use super::wrapper::{is_wrapper, wrapping_event};
use super::{Channel, Ending, Excerpt, Expectation, Stop};
use crate::json::{self, Fault, Range, Reading, Slip, Value};
use crate::limits::{self, Limit};

/// How a reply that is all prose begins when the model declines.
const REFUSALS: [&str; 9] = [
    "i'm sorry",
    "i am sorry",
    "sorry,",
    "i cannot",
    "i can't",
    "i won't",
    "i'm unable",
    "i am unable",
    "i'm not able",
];

/// One value to check.
pub struct Answer<'x> {
    /// The text that `reading` was read from.
    pub body: &'x Excerpt<'x>,
    pub reading: &'x Reading<'x>,
    pub context: &'x Context<'x>,
}

/// Where an answer was found.
#[derive(Clone, Default)]
pub struct Context<'x> {
    /// The innermost wrapper that it came out of.
    pub message: Option<&'x Message>,
    pub stop: Option<Stop>,
    /// What the model wrote around it, with ranges in the pasted text.
    pub surroundings: Vec<Surrounding>,
    /// The number of values in the model's text, if there are several.
    pub among: Option<usize>,
    /// Its departures from JSON are the wrapper's, such as Python's way of printing.
    pub slips_are_forgiven: bool,
}

#[derive(Clone)]
pub struct Surrounding {
    pub kind: SurroundingKind,
    pub is_before: bool,
    pub range: Range,
}

#[derive(Clone, Copy)]
pub enum SurroundingKind {
    Fence,
    Reasoning,
    Tag,
    Prose,
}

impl Context<'_> {
    pub fn tool(&self) -> Option<&str> {
        self.message?.tool.as_deref()
    }

    pub fn channel(&self) -> Channel {
        self.message.map_or(Channel::Text, |message| message.channel)
    }
}

impl Answer<'_> {
    /// Whether the model's own text is JSON as it was sent.
    pub fn is_json(&self) -> bool {
        self.reading.fault.is_none() && self.slips().next().is_none() && self.context.surroundings.is_empty()
    }

    /// The slips that count against the model. One without a sure reading always does.
    pub fn slips(&self) -> impl Iterator<Item = &Slip> {
        self.reading
            .slips
            .iter()
            .filter(|slip| !self.context.slips_are_forgiven || slip.replacement.is_none())
    }

    pub fn ending(&self) -> Ending {
        let from_text = if self.reading.is_cut_off() && self.reading.value().is_some() {
            Ending::CutOff
        } else {
            Ending::Whole
        };
        self.context.stop.as_ref().map_or(from_text, |stop| stop.ending)
    }
}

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
        // A first line that was cut off may have swallowed the lines after it.
        let is_cut_whole =
            |value: Value| value.is_container() && !(body.text.starts_with('{') && body.text.contains("\n{"));
        // Backticks around the whole text are Markdown's, not a string's.
        let is_whole = |value: Value| reading.fault.is_none() && !value.source().starts_with('`');
        let whole = reading
            .value()
            .filter(|&value| is_whole(value) || reading.fault.is_some() && is_cut_whole(value));
        if let Some(value) = whole {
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
        let values = if search.is_stream && !search.messages.is_empty() {
            Vec::new()
        } else if wanted.is_empty() && search.messages.is_empty() {
            others
        } else {
            wanted
        };
        for (index, reading) in values.iter().enumerate() {
            let start = reading.partial().map_or(0, |value| value.range().start);
            let range = start..if reading.fault.is_some() && values.len() == 1 {
                body.text.len()
            } else {
                reading.end
            };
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
        let stop =
            context.stop.clone().or_else(|| stop_in_prose(body, search.start, search.is_cut_in_reasoning));
        self.emit(body, whole, &Context { stop, ..context.clone() })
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
            events.extend(wrapping_event(value, false, self.expected));
            events.retain(|event| {
                reading.value().is_some()
                    && context.channel() == Channel::Text
                    && (context.message.is_none() || event.is_plain_call())
            });
            for event in &events {
                search.is_stream |= event.is_chunk;
                turns.add(event);
            }
            if events.is_empty() {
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

fn surrounding(body: &Excerpt, side: Range, is_before: bool) -> Option<Surrounding> {
    let text = &*body.text;
    let stretch = text[side.clone()].trim();
    let start = side.end - text[side].trim_start().len();
    // Only the ends are looked at, since a text of many values is surrounded many times.
    let kind = match stretch.as_bytes() {
        [] => return None,
        _ if stretch.starts_with("<think") || stretch.ends_with("</think>") => SurroundingKind::Reasoning,
        [b'`', b'`', b'`', ..] => SurroundingKind::Fence,
        [b'<', .., b'>'] => SurroundingKind::Tag,
        _ => SurroundingKind::Prose,
    };
    Some(Surrounding { kind, is_before, range: body.origin.locate(start..start + stretch.len()) })
}

/// A number, string or literal that is all there is in a fence, or after the reasoning.
fn lone_scalar(text: &str, start: usize) -> Option<Range> {
    let rest = &text[start..];
    let fenced =
        rest.split_once("```").and_then(|(_, fenced)| fenced.split_once('\n')).map(|(_, inside)| inside);
    let inside = fenced.or(Some(rest).filter(|_| start > 0))?.trim_start();
    let scalar = inside.split("```").next()?.trim_end();
    let start = text.len() - inside.len();
    json::read(scalar).is_json().then_some(start..start + scalar.len())
}

fn stop_in_prose(body: &Excerpt, start: usize, is_cut_in_reasoning: bool) -> Option<Stop> {
    let reply = body.text[start..].trim();
    let opening: String =
        reply.chars().take(20).map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }).collect();
    let (ending, reason) = if is_cut_in_reasoning {
        (Ending::CutOff, "the text ends inside the model's reasoning")
    } else {
        REFUSALS.iter().any(|refusal| opening.starts_with(refusal)).then_some((Ending::Refused, reply))?
    };
    Some(Stop { ending, reason: reason.into(), range: body.origin.locate(start..body.text.len()) })
}
