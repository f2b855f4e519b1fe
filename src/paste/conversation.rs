//! A conversation's last call or answer.

use super::answer::Message;
use super::keys::{any_field, field, items_of, text_field, type_of};
use super::protocol::{langchain_speaker, recognise};
use super::transcript::Transcript;
use super::{Channel, Expectation};
use crate::excerpt::Excerpt;
use crate::json::{Kind, Value};

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Model,
    Person,
    /// The system prompt, or a tool's result.
    Other,
}

/// Nothing unless the value is a list of messages with another speaker than the model, or holds such a list.
///
/// After a call and its result, a model's closing words are no answer. But only the last exchange counts:
/// an earlier one's good answer must not stand in for this one's.
pub fn last_answer(value: Value, text: &Excerpt, expected: &dyn Expectation) -> Option<Vec<Message>> {
    let held = any_field(value, &["messages", "contents", "input"]).filter(|list| list.is(Kind::Array));
    let list = held.unwrap_or(value);
    speaker_of(list.items().next()?)?;
    let turns: Vec<_> = list.items().map(|item| (speaker_of(item).unwrap_or(Speaker::Other), item)).collect();
    let has_other_speaker =
        || list.items().any(|item| speaker_of(item).is_some_and(|speaker| speaker != Speaker::Model));
    if held.is_none() && !has_other_speaker() {
        return None;
    }
    let exchange = turns
        .into_iter()
        .rev()
        .skip_while(|(speaker, _)| *speaker != Speaker::Model)
        .take_while(|(speaker, _)| *speaker != Speaker::Person);
    let read = |item: Value| {
        let mut transcript = Transcript::new(text);
        transcript.read(item, recognise(item)?);
        if value.is_open() {
            transcript.break_off(value.range().end);
        }
        Some(transcript.finish())
    };
    let has_json = |messages: &Vec<Message>| {
        messages
            .iter()
            .any(|message| message.context.channel == Channel::Call || message.body.text.contains(['{', '[']))
    };
    let mut said =
        exchange.filter(|(speaker, _)| *speaker == Speaker::Model).filter_map(|(_, item)| read(item));
    let last = said.next()?;
    if has_json(&last) || expected.has_response_format() {
        return Some(last);
    }
    Some(said.take(EARLIER_MESSAGES).find(has_json).unwrap_or(last))
}

/// How far back from a model's closing words its call is looked for.
const EARLIER_MESSAGES: usize = 8;

fn speaker_of(message: Value) -> Option<Speaker> {
    // Anthropic, Gemini and Bedrock send a tool's result in the user's name.
    let is_result = |block: Value| {
        type_of(block) == "tool_result" || any_field(block, &["function_response", "tool_result"]).is_some()
    };
    let holds_result = || items_of(message, "content").chain(items_of(message, "parts")).any(is_result);
    Some(
        match text_field(message, "role").or_else(|| langchain_speaker(message)).unwrap_or(type_of(message)) {
            "assistant" | "model" | "ai" => Speaker::Model,
            "function_call" if field(message, "name").is_some() => Speaker::Model,
            "user" | "human" if !holds_result() => Speaker::Person,
            "user" | "human" | "system" | "developer" | "tool" | "other" | "function_call_output" => {
                Speaker::Other
            }
            _ => return None,
        },
    )
}
