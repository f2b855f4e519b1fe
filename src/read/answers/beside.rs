//! How an answer ended, where a framework or a trace says so beside the field that holds it.

use super::protocol::is_response;
use super::{Ending, Stop, Wrapped, ending};
use crate::read::keys::{field, is_blank_word, is_key, nested_field};
use crate::text::excerpt::Excerpt;
use crate::text::json::Value;

/// Objects in which frameworks keep a reason to stop, or the provider's whole response.
const DETAILS: [&str; 8] =
    ["raw", "raw_response", "response", "meta", "_meta", "details", "generation_info", "provider_details"];

/// The gravest ending that the holder states in any member but `chosen`.
pub fn stop_beside(chosen: Option<Value>, holder: Value, text: &Excerpt) -> Option<Stop> {
    let mut stop = None;
    let mut add =
        |ending, evidence| Stop::merge(&mut stop, Some(Stop::shown_by(ending, evidence, &text.origin)));
    // OpenTelemetry's wire format lists a span's attributes as `{key, value}`.
    let listed = holder.items().filter_map(|item| Some((item.get("key")?.string()?, item.get("value")?)));
    let mut responses = Vec::new();
    for (name, value) in holder.members().map(|member| (member.name(), member.value)).chain(listed) {
        if !value.is_container() && name.len() < ".finishReason".len()
            || chosen.is_some_and(|chosen| value.contains(chosen))
        {
            continue;
        }
        if is_attribute_for_reason(name) {
            reasons_in(value).for_each(|reason| add(Ending::of_reason(&reason.to_text()), reason));
        } else if DETAILS.iter().any(|details| is_key(name, details)) {
            // Haystack keeps a list of details beside its list of replies.
            for details in value.items().chain([value]) {
                ending::stated_in(details).for_each(|(ending, evidence)| add(ending, evidence));
            }
            responses.extend(is_response(value).then_some(value));
        }
    }
    let span_status = nested_field(holder, &["status", "status_code"]).or(field(holder, "status_code"));
    if let Some(status) = span_status.filter(|code| code.as_str() == Some("ERROR")) {
        add(Ending::Failed, nested_field(holder, &["status", "description"]).unwrap_or(status));
    }
    for response in responses.into_iter().filter_map(|response| Wrapped::read(response, text)) {
        response.messages.into_iter().for_each(|message| Stop::merge(&mut stop, message.context.stop));
    }
    stop
}

/// Such as `gen_ai.response.finish_reasons` or `ai.response.finishReason`.
fn is_attribute_for_reason(name: &[u8]) -> bool {
    let last = memchr::memrchr(b'.', name).map(|dot| &name[dot + 1..]);
    last.is_some_and(|last| is_key(last, "finish_reason") || is_key(last, "finish_reasons"))
}

/// A span's attribute is a word or a list of words. On the wire, each is inside an object that names its type.
fn reasons_in(attribute: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_type = |word: &str| word.ends_with("Value") || word.ends_with("_value") || word == "values";
    attribute
        .leaves()
        .filter(move |leaf| leaf.as_str().is_some_and(|word| !is_type(word) && !is_blank_word(word)))
}
