//! A server that splits a reply into reasoning and content can leave the call or the JSON on the wrong side.

use super::spelled_call::{Notation, spelled_calls};
use super::{Absence, Channel, Context, Message, written_call};
use crate::read::prose::values_in;
use crate::text::json;

/// Puts the call or the JSON that the reasoning ends with, if any, in place of a message that has no answer.
pub fn take_answer_from(reasoning: Message, said: &mut Message) {
    let (text, content) = (reasoning.body.text.trim_end(), &*said.body.text);
    let start = if content.trim().is_empty() {
        written_call::start_of_first(text).or_else(|| start_of_last_value(text))
    } else {
        // Words such as "Let me look that up" are no answer. But then only a call that was closed counts.
        let is_only_words = said.context.channel == Channel::Text
            && !content.contains(['{', '['])
            && !json::read(content).is_json();
        (is_only_words && text.ends_with('>')).then(|| written_call::start_of_first(text)).flatten()
    };
    if let Some(start) = start {
        *said = Message {
            body: reasoning.body.slice(start..text.len()).into_owned(),
            context: Context { absence: Some(Absence::OnlyReasoning), ..reasoning.context },
        };
    }
}

/// Where the object or the list of Python's calls begins that the text ends with.
fn start_of_last_value(text: &str) -> Option<usize> {
    let last = values_in(text).last().filter(|last| last.fault.is_none() && last.end == text.len())?;
    let value = last.value()?;
    let has_call =
        || spelled_calls(value.source(), 0).iter().any(|call| call.notation == Notation::PythonList);
    (value.source().contains('{') || has_call()).then(|| value.range().start)
}
