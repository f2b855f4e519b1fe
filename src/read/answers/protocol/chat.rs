//! OpenAI's Chat Completions, which Mistral, vLLM and most gateways speak too.

use super::{Protocol, WireShape};
use crate::read::answers::block::BlockKind;
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field, has_field, is_filled, items_of, text_field, type_of};
use crate::text::json::{Kind, Value};

pub const NAME: &str = "Chat Completions";

pub static PROTOCOL: Protocol = Protocol {
    name: NAME,
    shapes: &[
        WireShape::event(&["object", "choices"], is_chunk, read_chunk),
        WireShape::whole(&["object", "choices"], is_completion, read_completion),
        // Mistral's SDKs hand over each chunk as `{data: …}`.
        WireShape::event(
            &["data"],
            |event| event.len() == 1 && field(event, "data").is_some_and(is_chunk),
            |event, transcript| read_chunk(field(event, "data").unwrap_or(event), transcript),
        ),
        WireShape::fragment(&["message", "finish_reason"], is_choice, read_lone_choice),
        WireShape::fragment(&["function"], is_tool_call, read_tool_call),
    ],
};

/// The legacy `text_completion` has one shape for a whole response and a chunk.
fn is_chunk(value: Value) -> bool {
    matches!(text_field(value, "object"), Some("chat.completion.chunk" | "text_completion"))
        || items_of(value, "choices").next().is_some_and(|choice| has_field(choice, "delta", Kind::Object))
}

fn is_completion(value: Value) -> bool {
    text_field(value, "object") == Some("chat.completion")
        || items_of(value, "choices").next().is_some_and(is_choice)
}

fn is_choice(value: Value) -> bool {
    match field(value, "message") {
        Some(message) => any_field(message, &["role", "content", "tool_calls", "function_call"]).is_some(),
        None => {
            field(value, "index").is_some()
                && has_field(value, "text", Kind::String)
                && field(value, "finish_reason").is_some()
        }
    }
}

fn is_tool_call(value: Value) -> bool {
    field(value, "function").is_some_and(|function| {
        field(function, "arguments").is_some()
            || has_field(function, "name", Kind::String) && function.len() == 1
    })
}

fn read_completion(completion: Value, transcript: &mut Transcript) {
    for (position, choice) in items_of(completion, "choices").enumerate() {
        transcript.select(None, position);
        read_choice(choice, transcript);
    }
}

fn read_lone_choice(choice: Value, transcript: &mut Transcript) {
    transcript.close();
    transcript.select(field(choice, "index"), 0);
    read_choice(choice, transcript);
}

fn read_choice(choice: Value, transcript: &mut Transcript) {
    match field(choice, "message") {
        Some(message) => super::lone::read_message(message, transcript),
        None => transcript.text(field(choice, "text")),
    }
    read_ending(choice, transcript);
}

fn read_ending(choice: Value, transcript: &mut Transcript) {
    transcript.stop_as_finished(choice);
    transcript.fail_on_error_in(choice);
}

/// The calls of a message or a delta. Some gateways repeat the first as the legacy `function_call`, and
/// others fill that with empty strings.
pub fn calls_in<'a>(message: Value<'a>) -> impl Iterator<Item = Value<'a>> {
    let calls = field(message, "tool_calls").filter(|calls| calls.len() > 0);
    let legacy = if calls.is_none() { field(message, "function_call") } else { None };
    let is_blank = |call: Value| {
        let function = field(call, "function").unwrap_or(call);
        function.values().all(|value| value.is(Kind::Null) || !is_filled(&value))
    };
    calls.into_iter().flat_map(Value::items).chain(legacy).filter(move |&call| !is_blank(call))
}

pub fn read_tool_call(call: Value, transcript: &mut Transcript) {
    if type_of(call) == "custom" {
        return transcript.open(None, BlockKind::BuiltInTool);
    }
    let function = field(call, "function").unwrap_or(call);
    let name = any_field(function, &["name", "tool_name"]);
    transcript.call(None, name, any_field(function, &["arguments", "args", "input", "parameters"]));
}

fn has_only_message(choice: Value) -> bool {
    let says_something = |part: Value| {
        ["content", "refusal"].iter().filter_map(|name| field(part, name)).any(|said| is_filled(&said))
            || calls_in(part).next().is_some()
    };
    field(choice, "message").is_some_and(says_something)
        && field(choice, "delta").is_some_and(|delta| !says_something(delta))
}

fn read_chunk(chunk: Value, transcript: &mut Transcript) {
    for (position, choice) in items_of(chunk, "choices").enumerate() {
        transcript.select(field(choice, "index"), position);
        // Perplexity's whole response has an empty `delta`. So has its stream's last chunk, which repeats the text.
        if has_only_message(choice) {
            if transcript.turn().stop.is_some() && text_field(chunk, "object") == Some("chat.completion") {
                transcript.close();
                transcript.select(field(choice, "index"), position);
            }
            if transcript.turn().blocks.is_empty() {
                read_choice(choice, transcript);
                continue;
            }
        }
        // Some gateways send `message` beside `delta`, with the same text.
        let delta = any_field(choice, &["delta", "message"]).unwrap_or(choice);
        let content = any_field(delta, &["content", "text"]).filter(is_filled);
        let mut calls = calls_in(delta).peekable();
        if content.is_some() || calls.peek().is_some() {
            transcript.resume(field(chunk, "id"), content);
        }
        super::lone::read_content(content, transcript);
        transcript.refuse(field(delta, "refusal"));
        transcript.reason(delta);
        calls.for_each(|call| read_call_piece(call, field(call, "index"), transcript));
        read_ending(choice, transcript);
    }
}

pub fn read_call_piece(call: Value, key: Option<Value>, transcript: &mut Transcript) {
    if field(call, "custom").is_some() {
        return transcript.open(key, BlockKind::BuiltInTool);
    }
    let function = field(call, "function").unwrap_or(call);
    let (id, name) = (field(call, "id").filter(is_filled), field(function, "name").filter(is_filled));
    let arguments = any_field(function, &["arguments", "args"]);
    let is_new = match name {
        Some(name) => transcript.begins_call(key, id, name, arguments),
        None => transcript.block_in(key).is_none(),
    };
    if is_new {
        let shares_index = key.is_some() && transcript.block_in(key).is_some();
        let block = transcript.open_call(key, name);
        (block.id, block.shares_index) = (id.map(|id| id.source().into()), shares_index);
    } else if let (Some(name), Some(block)) = (name, transcript.block_in(key)) {
        block.tool = Some(name.to_text().into());
    }
    transcript.append(key, BlockKind::Call, arguments);
}
