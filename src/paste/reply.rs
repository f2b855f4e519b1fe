//! What a chat reply has besides its JSON.

use super::{Ending, Excerpt, Stop};
use crate::json::{self, Range};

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

#[derive(Clone)]
pub struct Surrounding {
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
    /// It reads like more of the same JSON, as after a stray bracket.
    Json,
}

pub fn surrounding(body: &Excerpt, side: Range, is_before: bool) -> Option<Surrounding> {
    let text = &*body.text;
    let stretch = text[side.clone()].trim();
    let start = side.end - text[side].trim_start().len();
    // Only the ends are looked at, since a text of many values is surrounded many times.
    let kind = match stretch.as_bytes() {
        [] => return None,
        _ if stretch.starts_with("<think") || stretch.ends_with("</think>") => SurroundingKind::Reasoning,
        [b'`', b'`', b'`', ..] => SurroundingKind::Fence,
        [b'<', .., b'>'] => SurroundingKind::Tag,
        [.., b'"', b':'] | [.., b'}' | b']' | b'"', b','] | [.., b'['] if is_before => SurroundingKind::Json,
        [b'}' | b']' | b'"', ..] if !is_before => SurroundingKind::Json,
        [b',', rest @ ..] if !is_before && matches!(rest.trim_ascii_start(), [b'"' | b'{', ..]) => {
            SurroundingKind::Json
        }
        _ => SurroundingKind::Prose,
    };
    Some(Surrounding { kind, is_before, range: body.origin.locate(start..start + stretch.len()) })
}

/// A number, string or literal that is all there is in a fence, or after the reasoning.
pub fn lone_scalar(text: &str, start: usize) -> Option<Range> {
    let rest = &text[start..];
    let fenced =
        rest.split_once("```").and_then(|(_, fenced)| fenced.split_once('\n')).map(|(_, inside)| inside);
    let inside = fenced.or(Some(rest).filter(|_| start > 0))?.trim_start();
    let scalar = inside.split("```").next()?.trim_end();
    let start = text.len() - inside.len();
    json::read(scalar).is_json().then_some(start..start + scalar.len())
}

pub fn stop_in_prose(body: &Excerpt, start: usize, is_cut_in_reasoning: bool) -> Option<Stop> {
    let reply = body.text[start..].trim();
    let start_of_prose =
        reply.chars().take(OPENING_CHARACTERS).take_while(|c| !matches!(c, '{' | '[' | '"' | '\n'));
    let opening: String =
        start_of_prose.map(|c| if c == '’' { '\'' } else { c.to_ascii_lowercase() }).collect();
    let (ending, reason) = if is_cut_in_reasoning {
        (Ending::CutOff, "the text ends inside the model's reasoning")
    } else {
        REFUSALS.iter().any(|refusal| opening.contains(refusal)).then_some((Ending::Refused, reply))?
    };
    Some(Stop { ending, reason: reason.into(), range: body.origin.locate(start..body.text.len()) })
}
