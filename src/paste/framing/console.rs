//! Consoles print `[Object]` in place of what lies deep. That matters only where the answer would be.

use crate::json::{Paths, Range, Reading, SlipKind, Value};
use crate::paste::keys::is_key;

/// The keys on the way from the top of any response to its text and calls.
#[rustfmt::skip]
const WAY_TO_ANSWER: &[&str] = &[
    "choices", "candidates", "output", "result", "kwargs", "messages", "message", "delta", "content", "parts", "text",
    "tool_calls", "invalid_tool_calls", "function", "function_call", "tool_use",
];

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
        !was_answer_found || names.all(|name| WAY_TO_ANSWER.iter().any(|key| is_key(name, key)))
    };
    root.elided_values().into_iter().find(is_on_the_way).map(Value::range)
}
