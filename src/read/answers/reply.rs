//! Finds the answer in a model's reply, and tells what the reply has besides.

use super::{Ending, Stop};
use crate::limits::{self, Limit};
use crate::read::prose::{Find, after_reasoning, find_values_guessing};
use crate::schema::Types;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Kind, Range, Reading, Value};

/// A refusal has one of these near its start. An apology alone may come before a good answer.
const REFUSALS: [&str; 8] = [
    "i cannot",
    "i can't",
    "i can not",
    "i won't",
    "i will not",
    "i'm unable",
    "i am unable",
    "i'm not able",
];
const OPENING_CHARACTERS: usize = 60;

/// Of a long text around the JSON, so many bytes are kept from each end.
const KEPT_BYTES: usize = 500;
/// The longest line that opens a code fence, such as "```javascript".
const FENCE_BYTES: usize = 16;

/// The text on one side of the JSON.
#[derive(Clone)]
pub struct Surrounding {
    /// With `…` in place of the middle, if it is long.
    pub text: String,
    pub kind: SurroundingKind,
    pub is_before: bool,
    /// In the pasted text.
    pub range: Range,
}

#[derive(Clone, Copy, PartialEq)]
pub enum SurroundingKind {
    Fence,
    Reasoning,
    Tag,
    Prose,
    /// It looks like more of the same JSON, as the `, "b": 2}` after `{"a": 1}` does.
    Json,
}

/// How plainly a reply gives a value as its answer, from least to most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Prominence {
    /// In a fence of another language.
    CodeSample,
    Prose,
    Fenced,
}

pub struct ValueInReply<'t> {
    pub reading: Reading<'t>,
    /// From the previous value to this one.
    pub lead_in: Range,
    /// It is fenced, tagged, announced, or on lines of its own.
    pub is_set_apart: bool,
}

#[derive(Default)]
pub struct Reply<'t> {
    /// The values that are most plainly the answer, if there are any.
    pub candidates: Vec<ValueInReply<'t>>,
    /// Where the answer may begin, after any reasoning.
    pub start: usize,
    /// The answer may not be all that the model meant: a correction or `...` follows it, or it comes with a refusal.
    pub is_in_doubt: bool,
    pub is_cut_in_reasoning: bool,
}

impl<'t> Reply<'t> {
    /// Values of a kind that the schema wants come before others, and then fenced ones before the rest.
    pub fn read(text: &'t str, start: usize, wanted: Types) -> Result<Reply<'t>, Limit> {
        let start = start.min(text.len());
        let mut reply = Reply { start, ..Reply::default() };
        let mut best = (false, Prominence::CodeSample);
        let mut fence = None;
        let mut previous_end = start;
        for find in find_values_guessing(text).starting_at(start) {
            let reading = match find {
                Find::Value(reading) | Find::Broken(reading) => reading,
                Find::Piece(_) | Find::Done => continue,
                Find::ReasoningIsCutOff => {
                    reply.is_cut_in_reasoning = true;
                    continue;
                }
                Find::ReasoningEnds(start) => {
                    reply = Reply { start, ..Reply::default() };
                    (best, fence, previous_end) = ((false, Prominence::CodeSample), None, start);
                    continue;
                }
            };
            let Some(value) = reading.partial() else { return Err(reading.limit().unwrap_or(Limit::Parts)) };
            // A printed object such as `Point(x=1)` is only prose, unless there is JSON in it.
            if !value.source().starts_with('[') && !value.source().contains('{') {
                continue;
            }
            let lead_in = previous_end.min(value.range().start)..value.range().start;
            previous_end = reading.end;
            fence = fence_after(&text[lead_in.clone()], fence);
            let is_first = lead_in.start == reply.start;
            let is_set_apart = fence == Some(Prominence::Fenced)
                || stands_apart(&text[lead_in.clone()], is_first, &text[reading.end..]);
            if !is_set_apart && is_citation(value) {
                continue;
            }
            let rank = (wanted.has_some(value.kind()), fence.unwrap_or(Prominence::Prose));
            if rank > best {
                best = rank;
                reply.candidates.clear();
                reply.is_in_doubt = false;
            }
            if rank == best && reply.candidates.len() <= limits::PARTS {
                reply.candidates.push(ValueInReply { reading, lead_in, is_set_apart });
            } else if rank == (true, Prominence::Prose) && (is_set_apart || reply.may_be_revised_by(value)) {
                reply.is_in_doubt = true;
            }
        }
        reply.is_in_doubt |= best.1 != Prominence::Fenced && opens_as_refusal(&text[reply.start..]);
        reply.is_in_doubt |= reply.candidates.last().is_some_and(|last| {
            json::is_elision(text[last.reading.end..].trim_start_matches(['`', ' ', '\r', '\n']))
        });
        Ok(reply)
    }

    /// Whether a later value starts with the same key as the answer, and so may be a new version of it.
    fn may_be_revised_by(&self, later: Value) -> bool {
        let answer = self.candidates.first().and_then(|candidate| candidate.reading.partial());
        let firsts = answer.and_then(|answer| answer.members().next()).zip(later.members().next());
        firsts.is_some_and(|(own, other)| own.name() == other.name())
    }

    /// A cut or a refusal that the text shows, though no provider reported it. "I cannot verify the age" before a
    /// fenced answer is a caveat, and no refusal.
    pub fn stop(&self, body: &Excerpt) -> Option<Stop> {
        let reply = body.text[self.start..].trim();
        let range = body.origin.locate(self.start..body.text.len());
        if self.is_cut_in_reasoning {
            let reason = "the text ends inside the model's reasoning".into();
            return Some(Stop { ending: Ending::CutOff, reason, range });
        }
        if super::written_call::announces_call(reply) {
            let reason = "the text ends where a call begins".into();
            return Some(Stop { ending: Ending::CutOff, reason, range: range.end..range.end });
        }
        let is_refusal =
            opens_as_refusal(reply) && !self.candidates.iter().any(|candidate| candidate.is_set_apart);
        is_refusal.then(|| Stop { ending: Ending::Refused, reason: reply.into(), range })
    }

    /// A number, string or literal that is all there is in a fence, or after the reasoning.
    pub fn lone_scalar(&self, text: &str) -> Option<Range> {
        let rest = &text[self.start..];
        let inside = match rest.split_once("```") {
            Some((_, fenced)) => fenced.split_once('\n')?.1.trim_start(),
            None if self.start > 0 => rest.trim_start(),
            None => return None,
        };
        let scalar = inside.split("```").next()?.trim_end();
        let start = text.len() - inside.len();
        json::read(scalar).is_json().then_some(start..start + scalar.len())
    }
}

pub fn opens_as_refusal(reply: &str) -> bool {
    let prose = reply
        .trim_start()
        .chars()
        .take(OPENING_CHARACTERS)
        .take_while(|c| !matches!(c, '{' | '[' | '"' | '\n'));
    let opening: String = prose.map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }).collect();
    REFUSALS.iter().any(|refusal| opening.contains(refusal))
}

/// The fence that is open after this stretch of prose, given the one that was open before it.
fn fence_after(prose: &str, mut fence: Option<Prominence>) -> Option<Prominence> {
    for after_backticks in prose.split("```").skip(1) {
        let language = after_backticks.split(|c: char| !c.is_alphanumeric()).next().unwrap_or_default();
        let is_json = language.is_empty() || language.to_ascii_lowercase().starts_with("json");
        fence = match fence {
            Some(_) => None,
            None if is_json => Some(Prominence::Fenced),
            None => Some(Prominence::CodeSample),
        };
    }
    fence
}

fn stands_apart(before: &str, is_first: bool, after: &str) -> bool {
    let blanks = [' ', '\t', '\r'];
    let starts_line = before.trim_end_matches(blanks).ends_with('\n') || is_first && before.trim().is_empty();
    let ends_line = after.trim_start_matches(blanks).chars().next().is_none_or(|next| next == '\n');
    let is_announced = before.trim_end().trim_end_matches('*').ends_with([':', '>', '`']);
    is_announced
        || starts_line && ends_line
        || is_first && before.trim().is_empty() && !after.trim_start().starts_with(char::is_lowercase)
}

/// `[1]` or `[2, 3]` in running text, or a checkbox.
fn is_citation(value: Value) -> bool {
    value.is(Kind::Array)
        && !value.is_open()
        && value.len() <= 2
        && value.items().all(Value::is_small_integer)
}

impl Surrounding {
    /// The text without the model's reasoning, which comes before its reply and is no part of it.
    pub fn words(&self) -> &str {
        if self.is_before { after_reasoning(&self.text).trim() } else { &self.text }
    }

    /// What stands after JSON that ends here.
    pub fn after(body: &Excerpt, end: usize) -> Option<Surrounding> {
        surrounding(body, end..body.text.len(), false)
    }
}

/// What stands before and after this range of the text.
pub fn surroundings(body: &Excerpt, json: Range) -> impl Iterator<Item = Surrounding> {
    let before = surrounding(body, 0..json.start, true);
    before.into_iter().chain(Surrounding::after(body, json.end))
}

fn surrounding(body: &Excerpt, side: Range, is_before: bool) -> Option<Surrounding> {
    let text = &*body.text;
    let stretch = text[side.clone()].trim();
    let start = side.end - text[side].trim_start().len();
    // Only the ends are looked at. In a text with many values, reading it all for each would be quadratic.
    let kind = match stretch.as_bytes() {
        [] => return None,
        _ if stretch.starts_with("<think")
            || stretch.ends_with("[/THINK]")
            || stretch.ends_with("</think>") =>
        {
            SurroundingKind::Reasoning
        }
        [b'`', b'`', b'`', ..] if stretch.len() <= FENCE_BYTES && !stretch.contains(char::is_whitespace) => {
            SurroundingKind::Fence
        }
        [b'<', .., b'>'] => SurroundingKind::Tag,
        [.., b'"', b':'] | [.., b'}' | b']' | b'"', b','] | [.., b'['] if is_before => SurroundingKind::Json,
        [b'}' | b']' | b'"', ..] if !is_before => SurroundingKind::Json,
        [b',', rest @ ..] if !is_before && matches!(rest.trim_ascii_start(), [b'"' | b'{', ..]) => {
            SurroundingKind::Json
        }
        _ => SurroundingKind::Prose,
    };
    let text = if stretch.len() > 2 * KEPT_BYTES {
        let (head, tail) = (stretch.floor_char_boundary(KEPT_BYTES), stretch.len() - KEPT_BYTES);
        [&stretch[..head], "…", &stretch[stretch.ceil_char_boundary(tail)..]].concat()
    } else {
        stretch.into()
    };
    Some(Surrounding { text, kind, is_before, range: body.origin.locate(start..start + stretch.len()) })
}
