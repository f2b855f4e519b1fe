//! A conversation's last call or answer.

use super::answer::{Absence, Message};
use super::block::BlockKind;
use super::protocol::{error_in, framework_speaker, langchain_speaker, recognise, recognise_surely};
use super::reply::opens_as_refusal;
use super::transcript::Transcript;
use super::{Channel, record};
use crate::read::keys::{any_field, field, items_of, text_field, type_of};
use crate::read::prose::{opens_json_or_fence, values_in};
use crate::text::excerpt::Excerpt;
use crate::text::json::{Kind, Value};

/// How many of the model's turns before its closing words are searched for its call.
const EARLIER_TURNS: usize = 8;

#[derive(Clone, Copy, PartialEq)]
enum Speaker {
    Model,
    Person,
    /// The system prompt, or a tool's result.
    Other,
}

struct Utterance<'v> {
    speaker: Speaker,
    value: Value<'v>,
}

/// Nothing unless the value is a list of messages with another speaker than the model, or holds such a list.
///
/// Gives the model's last turn. If that is only closing words, it also gives the call before them. Only the last
/// exchange counts: an earlier one's good answer must not stand in for this one's.
pub fn last_answer(value: Value, text: &Excerpt) -> Option<(Vec<Message>, Option<Vec<Message>>)> {
    let items = items_of_conversation(value)?;
    let last_by_model = items.iter().rposition(|item| item.speaker == Speaker::Model)?;
    let is_question = |item: &Utterance| item.speaker == Speaker::Person;
    let first = items[..last_by_model].iter().rposition(is_question).map_or(0, |question| question + 1);
    // In Responses, each of one turn's parallel calls is an item of its own.
    let is_call = |item: &Utterance| type_of(item.value) == "function_call";
    let mut turns = items[first..=last_by_model]
        .chunk_by(|a, b| is_call(a) && is_call(b))
        .rev()
        .filter(|turn| turn.iter().all(|item| item.speaker == Speaker::Model))
        .map(|turn| read_turn(turn, value, text));
    let mut messages = turns.next()?;
    let has_call = |turn: &Vec<Message>| turn.iter().any(|message| message.context.channel == Channel::Call);
    let mut call =
        if messages.iter().all(is_closing_words) { turns.take(EARLIER_TURNS).find(has_call) } else { None };
    if items[last_by_model..].iter().any(is_question) {
        for turn in call.iter_mut().chain([&mut messages]) {
            turn.last_mut()?.context.absence.get_or_insert(Absence::Unanswered);
        }
    }
    Some((messages, call))
}

fn items_of_conversation(value: Value<'_>) -> Option<Vec<Utterance<'_>>> {
    let held = any_field(value, &["messages", "contents", "input"]).filter(|list| list.is(Kind::Array));
    let list = held.unwrap_or(value);
    speaker_of(list.items().next()?)?;
    let is_conversation = match held {
        // With an output beside them, the messages are only the prompt, and its answers are examples.
        Some(_) => !record::has_output(value),
        None => list.items().any(|item| speaker_of(item).is_some_and(|speaker| speaker != Speaker::Model)),
    };
    // Reasoning and built-in tools stand between a turn's calls, and belong to no speaker.
    let utterance = |value| Some(Utterance { speaker: speaker_of(value)?, value });
    is_conversation.then(|| list.items().filter_map(utterance).collect())
}

fn read_turn(items: &[Utterance], conversation: Value, text: &Excerpt) -> Vec<Message> {
    let mut transcript = Transcript::new(text);
    for item in items {
        match recognise(item.value) {
            Some(recognised) => transcript.read(item.value, recognised),
            None => transcript.open(None, BlockKind::Text),
        }
    }
    transcript.stop_as_stated(conversation);
    transcript.fail_on_error_in(conversation);
    transcript.note_cut_in(conversation);
    transcript.finish()
}

/// Text such as "Done!", which ended well, is no refusal and has no JSON in it. A citation such as `[1]` does not count as JSON.
fn is_closing_words(message: &Message) -> bool {
    let text = &message.body.text;
    message.context.channel == Channel::Text
        && !message.context.stops_short()
        && !opens_as_refusal(text)
        && !opens_json_or_fence(text)
        && !values_in(text).any(|reading| reading.partial().is_some_and(|value| value.source().contains('{')))
}

fn speaker_of(message: Value) -> Option<Speaker> {
    // Anthropic, Gemini and Bedrock send a tool's result in the user's name.
    let is_result = |block: Value| {
        type_of(block) == "tool_result" || any_field(block, &["function_response", "tool_result"]).is_some()
    };
    let holds_result = || items_of(message, "content").chain(items_of(message, "parts")).any(is_result);
    Some(
        match text_field(message, "role")
            .or_else(|| langchain_speaker(message))
            .or_else(|| framework_speaker(message))
            .unwrap_or(type_of(message))
        {
            "assistant" | "model" | "ai" => Speaker::Model,
            "function_call" if field(message, "name").is_some() => Speaker::Model,
            "user" | "human" if !holds_result() => Speaker::Person,
            "user" | "human" | "system" | "developer" | "tool" | "other" | "function_call_output" => {
                Speaker::Other
            }
            // Programs append the whole response, or the error that came in its place.
            _ if recognise_surely(message).is_some() || error_in(message).is_some() => Speaker::Model,
            _ => return None,
        },
    )
}
