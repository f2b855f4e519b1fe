//! Tells a log's records from bare answers.

use super::rivals_in;
use crate::assess::prepared::Prepared;
use crate::read::answers::{Naming, id_of, is_answer_name, is_output, keys_of_endings};
use crate::read::keys::{holds_object, is_among, text_field};
use crate::read::logs::{LayoutClues, TopArray};
use crate::schema::{Level, Outline, Types, first_object};
use crate::text::json::{self, Kind, Member, Value};

/// A list's first records show what it is.
const GLANCED_BYTES: usize = 256 * 1024;
/// Wrappers and records have these as often as answers do, so sharing one with the schema proves nothing.
const BOOKKEEPING_NAMES: &[&str] = &["id", "key", "name", "type", "status", "model", "index", "timestamp"];
const PROMPT_NAMES: &[&str] = &["prompt", "input", "question", "instruction"];

/// Whether the keys show that the value is what the schema describes, and no record around it.
pub fn has_telling_key(value: Value, outline: &Outline) -> bool {
    let (level, object) = first_object(value);
    let is_telling = |name: &[u8]| outline.names(level, name) && !is_among(name, BOOKKEEPING_NAMES);
    object.members().any(|member| is_telling(member.name())) || outline.names_all_keys(value)
}

/// Whether the schema names some of the object's keys, but only such as `type` and `name`, which any object may have.
pub fn shares_only_bookkeeping(object: Value, outline: &Outline) -> bool {
    let mut named = object.members().filter(|member| outline.names(Level::Root, member.name())).peekable();
    named.peek().is_some() && named.all(|member| is_among(member.name(), BOOKKEEPING_NAMES))
}

/// Whether the schema wants a list, and this is one of its items with no list around it. Then the lists within it,
/// such as its `tags`, are its own, and none of them is the answer.
pub fn is_bare_item(value: Value, outline: &Outline) -> bool {
    let is_own = |member: Member| {
        outline.names(Level::Items, member.name())
            || !outline.names_some()
                && !is_answer_name(member.name())
                && member.value.items().all(|item| !outline.item_kinds.has_some(item.kind()))
    };
    value.is(Kind::Object)
        && !outline.kinds.has(Kind::Object)
        && outline.kinds.has(Kind::Array)
        && outline.item_kinds.has(Kind::Object)
        && value.members().filter(|member| member.value.is_container()).all(is_own)
}

/// The member that a log's record seems to keep the model's output in, judged by names alone. This finds
/// the field where every output is prose, or the schema names no key.
pub fn logged_output<'v>(record: Value<'v>, outline: &Outline) -> Option<Value<'v>> {
    let unnamed = || record.members().filter(|member| !outline.names(Level::Root, member.name()));
    let has_prompt = unnamed().any(|member| Naming::of(member.name()) == Naming::NotAnswer);
    let is_record =
        !has_telling_key(record, outline) && (has_prompt || outline.names_some() && id_of(record).is_some());
    let is_like_output = |member: Member| {
        let may_be_output = member.value.is(Kind::String) || !outline.names_some() || is_output(member);
        holds_object(member.value) || is_record && may_be_output
    };
    let output = unnamed().find(|&member| is_answer_name(member.name()) && is_like_output(member))?;
    Some(output.value)
}

/// The model's output in a record that has some of the schema's keys, and so might pass on those. In
/// `{"label": "pos", "prediction": "I cannot say"}`, `label` is only the reference answer, and this finds `prediction`.
/// A chat message under a schema that names `content` is such a record too.
pub fn output_beside_answers_keys<'v>(whole: Value<'v>, outline: &Outline) -> Option<Value<'v>> {
    // Where the schema describes a list's items, each may be such a record.
    let (level, value) = if outline.names_some() { first_object(whole) } else { (Level::Root, whole) };
    if outline.names_some() && !outline.names_any_key(whole) {
        return None;
    }
    let is_unnamed = |name: &[u8]| !outline.names(level, name);
    let is_message =
        text_field(value, "role") == Some("assistant") && (is_unnamed(b"role") || is_unnamed(b"content"));
    if is_message || keys_of_endings(value).any(is_unnamed) {
        return value.members().find(|member| is_answer_name(member.name())).map(|member| member.value);
    }
    if !outline.checks_only_named_keys(whole) {
        return None;
    }
    // A span shares only such keys as `name`, and keeps its output among its attributes.
    if let Some(attributes) = value.get("attributes").filter(|_| !has_telling_key(whole, outline))
        && let Some(output) = attributes.members().find(|&member| is_output(member))
    {
        return Some(output.value);
    }
    let unnamed = || value.members().filter(|member| is_unnamed(member.name()));
    let Some(output) = unnamed().find(|&member| is_output(member)) else {
        // A model may add an `answer` to its JSON, but it does not add its `prompt` too.
        let texts = || unnamed().filter(|member| member.value.is(Kind::String));
        texts().find(|member| is_among(member.name(), PROMPT_NAMES))?;
        return Some(texts().filter(|member| is_answer_name(member.name())).last()?.value);
    };
    // A chatty model may add a few words as a `response` to its answer. A record has other keys of its own too.
    let is_remark = output.name() == b"response"
        && unnamed().count() == 1
        && !output.value.is_container()
        && !holds_object(output.value);
    (!is_remark).then_some(output.value)
}

/// The `text` of `{"text": …, "tokens": 9}`, and so on inwards.
pub fn innermost_output(mut output: Value) -> Value {
    while let Some(inner) = output.members().find(|member| is_answer_name(member.name())) {
        output = inner.value;
    }
    output
}

/// What the schema and the options say about the layout of a log that starts with these bytes.
pub fn layout_clues<'p>(prepared: &'p Prepared, start: &[u8]) -> LayoutClues<'p> {
    let (outline, at) = (prepared.outline(), prepared.options.at.as_ref());
    let top_array = if at.is_some() || !outline.kinds.has(Kind::Array) {
        TopArray::ListOfRecords
    } else if outline.kinds == Types::ANY || starts_with_list_of_records(start, outline) {
        TopArray::ListIfAlone
    } else {
        TopArray::OneRecord
    };
    LayoutClues { top_array, at }
}

/// For a schema that wants an array: whether the first array's items are not the items that it wants.
fn starts_with_list_of_records(start: &[u8], outline: &Outline) -> bool {
    let text = String::from_utf8_lossy(&start[..start.len().min(GLANCED_BYTES)]);
    let reading = json::read_prefix(&text, text.find('[').unwrap_or(0));
    let is_record = |item: Value| match item.kind() {
        Kind::Array => !outline.item_kinds.has(Kind::Array),
        Kind::Object => {
            let is_named = item.members().any(|member| outline.names(Level::Items, member.name()));
            !outline.item_kinds.has(Kind::Object) || outline.names_some() && !is_named
        }
        Kind::String => item.to_text().trim_start().starts_with('['),
        _ => false,
    };
    reading.partial().is_some_and(|list| {
        list.items().next().is_some_and(is_record)
            || rivals_in(list, outline, None).iter().any(|rival| rival.is_encoded)
    })
}
