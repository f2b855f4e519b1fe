//! Tells an exception from other text, and takes out its stack, whose frames quote code and say nothing of the answer.

use crate::text::excerpt::{Excerpt, ExcerptBuilder};
use crate::text::json;

pub const TRACEBACK: &str = "Traceback (most recent call last)";
const JAVASCRIPT_FRAME: &str = "    at ";
/// Before an uncaught error, Node prints the line that threw, and under it a caret.
const NODE_CARET: &str = "^\n\n";
const NODE_HEADER_BYTES: usize = 1_000;

/// The part of a text in which an error's words count: up to the first `{`, since a model's own JSON may quote
/// them. Nothing counts in a reply with a fenced answer.
pub fn prose_of(text: &str) -> &str {
    let (before, fenced) = text.split_once("```").unwrap_or((text, ""));
    let is_reply =
        before.ends_with('\n') && fenced.trim_start_matches("json").trim_start().starts_with(['{', '[']);
    if is_reply { "" } else { before.split('{').next().unwrap_or(before) }
}

/// Whether the text has a stack, or opens with the name of an exception, before any JSON.
pub fn is_exception(text: &str) -> bool {
    let text = &text[node_header_length(text)..];
    let prose = prose_of(text);
    let is_named = |name: &str| is_error(name, has_javascript_frames(text));
    prose.contains(TRACEBACK)
        || name_at(prose.trim_start().trim_start_matches("Uncaught ")).is_some_and(is_named)
}

/// Where an exception begins on a line of its own, in a text that has JSON before it and opens with no exception.
pub fn start_after_json(text: &str) -> Option<usize> {
    // One that is followed by a closing bracket or fence is part of the model's own text.
    if text.trim_end().ends_with(['}', '`']) || is_exception(text) {
        return None;
    }
    let json = text.find('{')?;
    let mut line_starts = text[json..].match_indices('\n').map(|(at, _)| json + at + 1);
    let has_frames = has_javascript_frames(text);
    line_starts.find(|&start| {
        text[start..].starts_with(TRACEBACK)
            || name_at(&text[start..]).is_some_and(|name| is_error(name, has_frames))
    })
}

/// A model, too, may begin a line with "Error:", so that name counts only with a stack.
fn is_error(name: &str, has_frames: bool) -> bool {
    ["Error", "Exception", "Exceeded"].iter().any(|ending| name.ends_with(ending))
        && (name != "Error" || has_frames)
}

fn has_javascript_frames(text: &str) -> bool {
    text.lines().any(|line| line.starts_with(JAVASCRIPT_FRAME))
}

/// The text with its frames turned to spaces, so that every offset stays as it was.
pub fn without_frames(text: &Excerpt) -> Excerpt<'static> {
    let header = node_header_length(&text.text);
    let mut said = " ".repeat(header);
    let mut is_in_stack = false;
    for line in text.text[header..].split_inclusive('\n') {
        is_in_stack = line.contains(TRACEBACK) || is_in_stack && name_at(line).is_none();
        if is_in_stack || line.starts_with(JAVASCRIPT_FRAME) {
            said.extend(std::iter::repeat_n(' ', line.len() - 1).chain(['\n']));
        } else {
            said += line;
        }
    }
    Excerpt { text: said.into(), origin: text.origin.clone() }
}

/// `KeyError('a')`, which is how a notebook shows an exception, as the `KeyError: a` of a traceback.
pub fn from_repr(text: &Excerpt) -> Option<Excerpt<'static>> {
    let start = text.text.len() - text.text.trim_start().len();
    let bracket = start + name_at(&text.text[start..]).and(text.text[start..].find(['(', ':', '\n']))?;
    let message =
        text.text[bracket..].starts_with('(').then(|| json::read_prefix(&text.text, bracket + 1))?;
    let mut said = ExcerptBuilder::default();
    said.copy(&text.text, start..bracket);
    said.push(b": ", bracket..bracket + 1);
    said.decode(message.value().filter(|message| message.string().is_some())?);
    Some(said.finish(&text.origin))
}

fn node_header_length(text: &str) -> usize {
    let start = &text[..text.floor_char_boundary(NODE_HEADER_BYTES)];
    let is_header = start.trim_start().starts_with(['/', 'f']) || start.contains(":\\");
    let end = start.find(NODE_CARET).filter(|&caret| is_header && start[..caret].lines().count() <= 4);
    end.map_or(0, |caret| caret + NODE_CARET.len())
}

/// The class that a line opens with, as in `openai.APIError: …`, `KeyError('a')` or `TypeError [CODE]: …`.
fn name_at(line: &str) -> Option<&str> {
    let end =
        line.find(|c: char| !c.is_ascii_alphanumeric() && !matches!(c, '_' | '.')).unwrap_or(line.len());
    let (class, rest) = (line[..end].rsplit('.').next()?, &line[end..]);
    let ends_name =
        rest.is_empty() || [":", "('", "(\"", " [", "\r", "\n"].iter().any(|next| rest.starts_with(next));
    (ends_name && class.starts_with(char::is_uppercase)).then_some(class)
}
