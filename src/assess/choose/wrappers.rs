//! Tells a provider's wrapper from data that only looks like one.

use super::record::has_telling_key;
use super::rivals_in;
use crate::assess::prepared::Prepared;
use crate::assess::whole;
use crate::read::answers::{
    self, Absence, Bystander, Channel, Context, Evidence, Log, Message, Misdelivery, Signature, Wrapped,
};
use crate::read::keys::text_field;
use crate::read::prose::{opens_json_or_fence, values_in};
use crate::read::schemas::Role;
use crate::schema::{Level, Outline, first_object};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Kind, Value};

/// What the value says as a wrapper. Nothing if it is data. `value` was read from `text`.
pub fn open(prepared: &Prepared, value: Value, text: &Excerpt) -> Option<Wrapped> {
    let pasted = prepared.pasted;
    // A schema that only names `error` does not ask for a provider's. One that names the keys inside it does.
    if answers::unmistakable_error(value).is_some_and(|error| !prepared.describes_at_some_level(error)) {
        return Wrapped::read(value, text);
    }
    // Most answers end here, and pay for no protocol.
    if !prepared.has_tools() && prepared.outline().names_all_keys(value) {
        return None;
    }
    let describes_results = pasted.choices.iter().any(|choice| choice.role == Role::Output);
    let as_result = if describes_results { Wrapped::read_tool_result(value, text) } else { None };
    let mut wrapped = as_result.or_else(|| Wrapped::read(value, text))?;
    if let Some(call) = wrapped.call_before_closing_words.take().filter(|_| !pasted.has_response_format()) {
        wrapped.messages = call;
    }
    is_meant_as_wrapper(prepared, value, &wrapped).then_some(wrapped)
}

pub fn is_wrapper(prepared: &Prepared, value: Value) -> bool {
    open(prepared, value, &Excerpt::pasted(value.document().text())).is_some()
}

/// The calls that a model wrote as JSON into its reply. `context` is where the value was found.
pub fn written_calls(
    prepared: &Prepared,
    value: Value,
    text: &Excerpt,
    context: &Context,
) -> Option<Wrapped> {
    // After a marker such as `<tool_call>`, it is a call even if the schema happens to name `name`.
    let is_announced = context.misdelivery == Some(Misdelivery::CallAsText);
    let is_reply =
        context.channel == Channel::Text && !context.is_value && (is_announced || context.is_from_protocol());
    let wants_text = || prepared.pasted.has_response_format() || !prepared.has_tools();
    if !is_reply || wants_text() && prepared.outline().names_all_keys(value) {
        return None;
    }
    let wrapped = Wrapped::read_fragments(value, text)?;
    let are_calls = wrapped.messages.iter().all(|message| message.context.channel == Channel::Call);
    (are_calls && (is_announced || is_meant_as_wrapper(prepared, value, &wrapped))).then_some(wrapped)
}

fn is_meant_as_wrapper(prepared: &Prepared, value: Value, wrapped: &Wrapped) -> bool {
    let calls_pasted_tool = || called_tools(wrapped).any(|name| prepared.pasted.has_tool(name));
    // `{"error": "Disk full"}` is no failed request where the schema wants a list of such objects.
    if wrapped.stops_short() && prepared.describes_at_some_level(value) {
        return false;
    }
    // A framework's own message can look like a provider's, and keep its text where no provider does.
    let is_empty =
        |message: &Message| message.context.absence == Some(Absence::Empty) && !message.context.stops_short();
    if matches!(wrapped.evidence, Evidence::Fragment)
        && wrapped.messages.iter().all(is_empty)
        && !value.is(Kind::Array)
        && rivals_in(value, prepared.outline(), None).iter().any(|rival| rival.is_named_as_answer())
    {
        return false;
    }
    match &wrapped.evidence {
        Evidence::Signature(signature) => !names_whole(prepared.outline(), first_object(value).0, signature),
        // A request that belongs in the other box may have the model's earlier turns in it.
        Evidence::Fragment if whole::is_in_wrong_box(prepared, value) => false,
        Evidence::Fragment => calls_pasted_tool() || is_fragment_meant(prepared, value, wrapped),
        Evidence::Faint => calls_pasted_tool(),
    }
}

fn called_tools(wrapped: &Wrapped) -> impl Iterator<Item = &str> {
    wrapped.messages.iter().filter_map(|message| message.context.tool.as_deref())
}

/// A schema that names `choices` may still be for an answer inside a response. One that names `object`,
/// `choices`, `model` and `usage` is for the response itself.
fn names_whole(outline: &Outline, level: Level, signature: &Signature) -> bool {
    signature.0.iter().all(|key| outline.names(level, key))
}

/// For a lone message or call, such as `{"role": "assistant", "content": …}`. If this says no wrongly, the
/// answer inside is still found as a rival.
fn is_fragment_meant(prepared: &Prepared, fragment: Value, wrapped: &Wrapped) -> bool {
    let outline = prepared.outline();
    // A call to a tool that the request lacks can only fail, so the guess is safe.
    if prepared.has_tools() && called_tools(wrapped).next().is_some() && !outline.names_all_keys(fragment) {
        return true;
    }
    // A failed request has an `id` or a `name` as often as data has, but seldom all that a schema requires.
    let has_what_is_required =
        || prepared.admits(fragment) && json::read("{}").value().is_some_and(|empty| !prepared.admits(empty));
    if wrapped.stops_short()
        && outline.names_some()
        && !has_telling_key(fragment, outline)
        && !has_what_is_required()
    {
        return true;
    }
    if outline.names_any_key(fragment) {
        return false;
    }
    let bodies = || wrapped.messages.iter().map(|message| &*message.body.text);
    // A schema for any map, such as `dict[str, str]`, fits every message. The map that it wants is the one inside.
    if !outline.names_some()
        && text_field(fragment, "role") == Some("assistant")
        && bodies().any(opens_json_or_fence)
    {
        return true;
    }
    let holds_named_key = bodies()
        .flat_map(values_in)
        .any(|reading| reading.partial().is_some_and(|value| outline.names_any_key(value)));
    // `{}` fits most schemas, so taking `{"name": …, "arguments": {}}` for a call would pass it on a guess.
    let is_empty_call = wrapped.messages.iter().any(|message| message.context.is_plain_call)
        && bodies().all(|body| body.trim() == "{}");
    holds_named_key || !is_empty_call && !prepared.admits(fragment)
}

/// Whether the values in a text only look like responses, and are what the schema asks for.
pub fn is_log_of_data(prepared: &Prepared, log: &Log) -> bool {
    log.signature.as_ref().is_some_and(|signature| names_whole(prepared.outline(), Level::Root, signature))
}

/// Whether an object beside a log's responses is checked as a further answer.
pub fn may_be_answer(outline: &Outline, bystander: &Bystander, is_in_stream: bool) -> bool {
    let Some(value) = bystander.reading.partial() else { return false };
    if is_in_stream {
        return outline.names_all_keys(value);
    }
    bystander.is_damaged_response
        || outline.kinds.has(Kind::Object)
            && (bystander.stands_alone || !outline.names_some() || outline.names_any_key(value))
}

/// Whether this is a validator's list of errors, which the schema does not ask for.
pub fn is_validators_output(prepared: &Prepared, value: Value) -> bool {
    !prepared.outline().names_any_key(value)
        && answers::is_error_list(value)
        && !(value.is(Kind::Array) && prepared.admits(value))
}
