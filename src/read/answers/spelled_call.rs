//! Calls that a model spells out argument by argument, in tags or as Python, and the JSON that they stand for.

use super::written_call::name_at;
use super::{Channel, Context, Ending, Message, Misdelivery, Stop};
use crate::limits;
use crate::schema::Types;
use crate::text::excerpt::{Excerpt, ExcerptBuilder};
use crate::text::json::{self, Kind, Number, Range, wtf8};

/// One family's tags. A call is `call` NAME, then `key` KEY … `value` VALUE `value_end` for each argument, then `end`.
struct Tags {
    call: &'static str,
    key: &'static str,
    value: &'static str,
    value_end: &'static str,
    end: &'static str,
}

#[rustfmt::skip]
const FAMILIES: [Tags; 5] = [
    // Qwen
    Tags { call: "<function=", key: "<parameter=", value: ">", value_end: "</parameter>", end: "</function>" },
    // Claude, MiniMax
    Tags { call: "<invoke name=\"", key: "<parameter name=\"", value: ">", value_end: "</parameter>", end: "</invoke>" },
    // DeepSeek, with its own bars and with those of ASCII
    Tags { call: "<｜DSML｜invoke name=\"", key: "<｜DSML｜parameter name=\"", value: ">", value_end: "</｜DSML｜parameter>", end: "</｜DSML｜invoke>" },
    Tags { call: "<|DSML|invoke name=\"", key: "<|DSML|parameter name=\"", value: ">", value_end: "</|DSML|parameter>", end: "</|DSML|invoke>" },
    // GLM
    Tags { call: "<tool_call>", key: "<arg_key>", value: "<arg_value>", value_end: "</arg_value>", end: "</tool_call>" },
];

pub struct SpelledCall<'t> {
    pub tool: &'t str,
    pub arguments: Vec<Argument<'t>>,
    pub notation: Notation,
    range: Range,
    is_closed: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Notation {
    Tags,
    /// `[name(key=value)]`, as Llama writes its calls.
    PythonList,
    /// `name(key=value)` at the start of a line, which may as well be a sample of code.
    PythonLine,
}

pub struct Argument<'t> {
    pub name: &'t str,
    /// What the tool takes here. Between tags, `5` is a number or a string by this alone. Any kind, until it is set.
    pub wanted: Types,
    spelling: Spelling,
    key: Range,
    value: Range,
}

#[derive(Clone, Copy, PartialEq)]
enum Spelling {
    Text,
    Literal,
    Either,
}

/// The calls in the text from `start` on.
pub fn spelled_calls(text: &str, start: usize) -> Vec<SpelledCall<'_>> {
    let mut families = FAMILIES.iter().map(|tags| tags.calls_in(text, start));
    families.find(|calls| !calls.is_empty()).unwrap_or_else(|| python_calls(text, start))
}

impl Tags {
    fn calls_in<'t>(&self, text: &'t str, from: usize) -> Vec<SpelledCall<'t>> {
        let starts: Vec<_> =
            text[from..].match_indices(self.call).map(|(at, _)| from + at).take(limits::PARTS + 1).collect();
        let ends = starts.iter().skip(1).copied().chain([text.len()]);
        starts.iter().zip(ends).filter_map(|(&start, end)| self.call_at(&text[..end], start)).collect()
    }

    /// The text ends where the next call begins. Nothing if the call's arguments are JSON, or are no arguments.
    fn call_at<'t>(&self, text: &'t str, start: usize) -> Option<SpelledCall<'t>> {
        let named = text[start + self.call.len()..].trim_start();
        let tool = Some(name_at(named)).filter(|tool| !tool.is_empty())?;
        let inside = named[tool.len()..].trim_start_matches(['"', '>']).trim_start();
        if !inside.starts_with(self.key) && !inside.starts_with(self.end) {
            return None;
        }
        let first = text.len() - inside.len();
        let end = inside.find(self.end).map(|length| first + length);
        let text = &text[..end.unwrap_or(text.len())];
        let starts = || text[first..].match_indices(self.key).map(|(at, _)| first + at);
        let ends = starts().skip(1).chain([text.len()]);
        let arguments =
            starts().zip(ends).filter_map(|(start, end)| self.argument_at(&text[..end], start)).collect();
        Some(SpelledCall {
            tool,
            arguments,
            notation: Notation::Tags,
            range: start..text.len(),
            is_closed: end.is_some(),
        })
    }

    /// The text ends where the next argument begins, since models forget to close one.
    fn argument_at<'t>(&self, text: &'t str, start: usize) -> Option<Argument<'t>> {
        let key = start + self.key.len();
        let (head, rest) = text[key..].split_once(self.value)?;
        let name = head.split(['"', '<']).next()?;
        let written = rest.rfind(self.value_end).map_or(rest, |end| &rest[..end]);
        let value = written.trim_start_matches(['\r', '\n']);
        let start = text.len() - rest.len() + written.len() - value.len();
        let spelling = match head.split_once(" string=") {
            Some((_, "\"true\"")) => Spelling::Text,
            Some(_) => Spelling::Literal,
            None => Spelling::Either,
        };
        let value = start..start + value.trim_end_matches(['\r', '\n']).len();
        Some(Argument { name, wanted: Types::ANY, spelling, key: key..key + name.len(), value })
    }
}

fn python_calls(text: &str, mut at: usize) -> Vec<SpelledCall<'_>> {
    let mut calls: Vec<SpelledCall> = Vec::new();
    while calls.len() <= limits::PARTS
        && let Some(length) = text[at..].find('(')
    {
        let lead_in = text[at..at + length].trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
        let (start, bracket) = (at + lead_in.len(), at + length);
        let previous = calls.last().filter(|last| last.range.end == at && lead_in.trim() == ",");
        let notation = match previous {
            Some(previous) => Some(previous.notation),
            None if lead_in.trim_end().ends_with('[') => Some(Notation::PythonList),
            None => (start == 0 || lead_in.ends_with(['\n', '>'])).then_some(Notation::PythonLine),
        };
        at = bracket + 1;
        if let Some(notation) = notation.filter(|_| start < bracket) {
            let (call, end) = python_call(text, start..bracket, notation);
            at = at.max(end);
            calls.extend(call);
        }
    }
    calls
}

/// The call with this name, if it has only keyword arguments, and how far the text was read.
fn python_call(text: &str, name: Range, notation: Notation) -> (Option<SpelledCall<'_>>, usize) {
    let reading = json::read_prefix(text, name.start);
    let call = reading.value().filter(|call| call.is(Kind::Object) || call.source().ends_with("()"));
    let call = call.map(|call| SpelledCall {
        tool: &text[name],
        arguments: call
            .members()
            .map(|member| Argument {
                name: &text[member.key.range()],
                wanted: Types::ANY,
                spelling: Spelling::Literal,
                key: member.key.range(),
                value: member.value.range(),
            })
            .collect(),
        notation,
        range: call.range(),
        is_closed: !call.is_open(),
    });
    (call, reading.end)
}

impl SpelledCall<'_> {
    /// The arguments as one object, whose parts map back to where the model wrote them. `text` is what was searched.
    pub fn into_message(self, text: &Excerpt, outer: &Context) -> Message {
        let (start, end) = (self.range.start, self.range.end);
        let mut body = ExcerptBuilder::default();
        body.push(b"{", start..start);
        for (position, argument) in self.arguments.iter().enumerate() {
            body.extend(if position == 0 { b"" } else { b", " });
            body.push(wtf8::quote(argument.name.as_bytes()).as_bytes(), argument.key.clone());
            body.extend(b": ");
            argument.write_value(&text.text, &mut body);
        }
        body.push(b"}", end..end);
        let mut context = Context {
            channel: Channel::Call,
            tool: Some(self.tool.into()),
            misdelivery: Some(Misdelivery::CallAsText),
            is_value: true,
            is_unsafe_to_extract: true,
            slips_are_forgiven: true,
            ..outer.clone()
        };
        if !self.is_closed && context.stop.is_none() {
            let reason = "the text ends inside a call".into();
            context.stop = Some(Stop { ending: Ending::CutOff, reason, range: text.origin.locate(end..end) });
        }
        Message { body: body.finish(&text.origin), context }
    }
}

impl Argument<'_> {
    fn write_value(&self, text: &str, body: &mut ExcerptBuilder) {
        let written = &text[self.value.clone()];
        let reading = json::read(written);
        let is_literal =
            reading.value().filter(|_| reading.fault.is_none()).is_some_and(|value| match self.spelling {
                Spelling::Text => false,
                Spelling::Literal => true,
                Spelling::Either => {
                    !value.is(Kind::String)
                        && (self.wanted.admits(value, Number::is_whole) || !self.wanted.has(Kind::String))
                }
            });
        match reading.value().filter(|_| is_literal).map(|value| value.range()) {
            Some(range) => body.copy(text, self.value.start + range.start..self.value.start + range.end),
            None => {
                // Escapes make the string longer than its text, so each run up to one is placed on its own.
                body.push(b"\"", self.value.start..self.value.start);
                let mut start = self.value.start;
                for run in written.split_inclusive(|c: char| c.is_control() || matches!(c, '"' | '\\')) {
                    let quoted = wtf8::quote(run.as_bytes());
                    body.push(&quoted.as_bytes()[1..quoted.len() - 1], start..start + run.len());
                    start += run.len();
                }
                body.push(b"\"", start..start);
            }
        }
    }
}
