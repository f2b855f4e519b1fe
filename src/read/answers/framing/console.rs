//! What consoles print: Python's objects, and Node's `[Object]` in place of what lies deep.

use crate::read::keys::is_any_key;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Paths, Range, Reading, SlipKind, Value};

/// The keys on the way from the top of any response to its text and calls.
#[rustfmt::skip]
const WAY_TO_ANSWER: &[&str] = &[
    "choices", "candidates", "output", "result", "kwargs", "messages", "message", "delta", "content", "parts", "text",
    "tool_calls", "invalid_tool_calls", "function", "function_call", "tool_use",
];

/// What a notebook or Python's console printed, without the `Out[3]:` or the line of `>>> …` before it. A string
/// there is given as its content.
pub fn after_prompt<'t>(text: &'t Excerpt) -> Option<Excerpt<'t>> {
    let pasted = Some(text.text.trim_start()).filter(|_| !text.origin.is_decoded())?;
    let printed = match pasted.strip_prefix("Out[") {
        Some(rest) => rest.trim_start_matches(|c: char| c.is_ascii_digit()).strip_prefix("]:")?,
        None => pasted.strip_prefix(">>> ")?.split_once('\n')?.1,
    };
    // Several prompts are a whole session, in which nothing says which print is the answer.
    if printed.lines().any(|line| [">>> ", "Out["].iter().any(|prompt| line.trim_start().starts_with(prompt)))
    {
        return None;
    }
    let printed = text.slice(text.text.len() - printed.len()..text.text.len());
    let reading = json::read(&printed.text);
    let string = reading.value().filter(|value| reading.fault.is_none() && value.source().starts_with('\''));
    let content = string.map(|string| Excerpt::decoded(string, &printed.origin));
    drop(reading);
    Some(content.unwrap_or(printed))
}

/// The first thing left out that could hold an answer. Where none was found, anything could.
pub fn hidden_answer(reading: &Reading, was_answer_found: bool) -> Option<Range> {
    if !reading.slips.iter().any(|slip| slip.kind == SlipKind::Elided) {
        return None;
    }
    let root = reading.partial()?;
    let mut paths = Paths::default();
    let is_on_the_way = |elided: &Value| {
        let path = paths.find(root, *elided);
        let mut names = path.keys().filter_map(Value::string);
        !was_answer_found || names.all(|name| is_any_key(name, WAY_TO_ANSWER))
    };
    root.elided_values().into_iter().find(is_on_the_way).map(Value::range)
}

/// Each line, if there are several and the first is a whole `Name(key=value)` or `key=value key=value`.
pub fn printed_lines(text: &str) -> Option<impl Iterator<Item = Reading<'_>>> {
    let mut end = 0;
    let ranges = text.split_inclusive('\n').filter_map(move |line| {
        end += line.len();
        let start = end - line.trim_start().len();
        (start < end).then(|| start..start + line.trim().len())
    });
    let read = |line: Range| json::read_printed(&text[..line.end], line.start);
    let is_printed = |line: Range| {
        let reading = read(line.clone());
        reading.fault.is_none()
            && reading.end == line.end
            && reading.value().is_some_and(|value| value.len() > 1)
    };
    let starts_with_name = text.trim_start().starts_with(char::is_alphabetic);
    let has_several = starts_with_name && ranges.clone().nth(1).is_some();
    (has_several && ranges.clone().next().is_some_and(is_printed)).then(|| ranges.map(read))
}
