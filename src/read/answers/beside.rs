//! How an answer ended, where a framework or a trace says so beside the field that holds it.

use super::protocol::is_response;
use super::{Ending, Naming, Stop, Wrapped, ending, is_answer_name};
use crate::read::keys::{any_field, field, holds_object, is_any_key, is_blank_word, nested_field};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Value};

/// Objects in which frameworks keep a reason to stop, or the provider's whole response.
const DETAILS: [&str; 8] =
    ["raw", "raw_response", "response", "meta", "_meta", "details", "generation_info", "provider_details"];

/// The gravest ending that the holder states in any member but `chosen`.
pub fn stop_beside(chosen: Option<Value>, holder: Value, text: &Excerpt) -> Option<Stop> {
    let is_beside = |value: &Value| chosen.is_none_or(|chosen| !value.contains(chosen));
    let (mut found, mut responses) = (Endings::default(), Vec::new());
    // OpenTelemetry's wire format lists a span's attributes as `{key, value}`.
    let listed = holder.items().filter_map(|item| Some((item.get("key")?.string()?, item.get("value")?)));
    let members = holder.members().map(|member| (member.name(), member.value)).chain(listed);
    for (name, value) in members.filter(|(_, value)| is_beside(value)) {
        if is_attribute_for_reason(name) {
            reasons_in(value).for_each(|reason| found.add(Ending::stated_by(reason), reason, text));
        } else if value.is_container() {
            if is_any_key(name, &DETAILS) {
                found.add_details(value, text);
            } else if is_models_response(name, value) {
                responses.push(Endings::of_response(value, text));
            }
        } else if holds_object(value) {
            // A CSV cell holds an object as JSON text.
            let is_details = is_any_key(name, &DETAILS) || is_any_key(name, ending::METADATA);
            if !is_details && !is_answer_name(name) {
                continue;
            }
            let decoded = &Excerpt::decoded(value, &text.origin);
            let reading = json::read_record(&decoded.text);
            match reading.value() {
                Some(details) if is_details => found.add_details(details, decoded),
                Some(value) if is_models_response(name, value) => {
                    responses.push(Endings::of_response(value, decoded))
                }
                _ => {}
            }
        }
    }
    // A response under a name that `DETAILS` lacks counts only if it is the record's only one. With two, it is not known
    // which of them the answer came from.
    if responses.len() == 1 && !chosen.is_some_and(is_response) {
        Stop::merge(&mut found.0, responses.remove(0));
    }
    // A response may repeat the text of its first choice, as Gemini's does in `text`.
    let choices =
        any_field(holder, &["choices", "candidates"]).filter(|list| is_beside(list) && is_response(holder));
    if let Some(first) = choices.and_then(|list| list.items().next()) {
        found.add_stated(first, text);
    }
    let span_status = nested_field(holder, &["status", "status_code"]).or(field(holder, "status_code"));
    if let Some(status) = span_status.filter(|code| code.as_str() == Some("ERROR")) {
        found.add(Ending::Failed, nested_field(holder, &["status", "description"]).unwrap_or(status), text);
    }
    found.0
}

/// The gravest ending so far. Each value is given with the text that it was read from.
#[derive(Default)]
struct Endings(Option<Stop>);

impl Endings {
    fn add(&mut self, ending: Ending, evidence: Value, text: &Excerpt) {
        Stop::merge(&mut self.0, Some(Stop::shown_by(ending, evidence, &text.origin)));
    }

    fn add_stated(&mut self, object: Value, text: &Excerpt) {
        ending::stated_in(object).for_each(|(ending, evidence)| self.add(ending, evidence, text));
    }

    fn add_details(&mut self, details: Value, text: &Excerpt) {
        // Haystack keeps a list of details beside its list of replies.
        details.items().chain([details]).for_each(|object| self.add_stated(object, text));
        if is_response(details) {
            Stop::merge(&mut self.0, Endings::of_response(details, text));
        }
    }

    fn of_response(response: Value, text: &Excerpt) -> Option<Stop> {
        let mut stop = None;
        for message in Wrapped::read(response, text)?.messages {
            Stop::merge(&mut stop, message.context.stop);
        }
        stop
    }
}

/// Whether this is a provider's response, under any name but one that points to another call, such as `judge_response`.
fn is_models_response(name: &[u8], value: Value) -> bool {
    let starts_with =
        |word: &str| name.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word.as_bytes()));
    is_response(value)
        && Naming::of(name) != Naming::NotAnswer
        && !["judge", "grad", "eval", "prev", "first"].into_iter().any(starts_with)
}

/// Such as `gen_ai.response.finish_reasons` or `ai.response.finishReason`.
fn is_attribute_for_reason(name: &[u8]) -> bool {
    let last = memchr::memrchr(b'.', name).map(|dot| &name[dot + 1..]);
    last.is_some_and(|last| is_any_key(last, &["finish_reason", "finish_reasons"]))
}

/// A span's attribute is a word or a list of words. On the wire, each is inside an object that names its type.
fn reasons_in(attribute: Value<'_>) -> impl Iterator<Item = Value<'_>> {
    let is_type = |word: &str| word.ends_with("Value") || word.ends_with("_value") || word == "values";
    attribute
        .leaves()
        .filter(move |leaf| leaf.as_str().is_some_and(|word| !is_type(word) && !is_blank_word(word)))
}
