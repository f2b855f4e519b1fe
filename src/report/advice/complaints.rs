//! Notes on a pasted error of a parser or a validator: where in the schema it points, and when the caller is at fault.

use super::SchemaPlaces;
use crate::phrases::clip;
use crate::read::answers::{Complaint, ParserError};
use crate::report::{Note, NoteKind, Side};
use crate::schema::{Compiled, Node, NodeId};
use crate::text::json;

const QUOTED_MESSAGE: usize = 200;

/// Pydantic's codes for a type that JSON lacks. It converts to these from JSON text, but in strict mode not from a dict.
#[rustfmt::skip]
const CONVERTED_FROM_STRING: [&str; 7] =
    ["date_type", "datetime_type", "time_type", "time_delta_type", "uuid_type", "decimal_type", "bytes_type"];
const CONVERTED_FROM_OTHERS: [&str; 5] =
    ["is_instance_of", "tuple_type", "set_type", "frozen_set_type", "dataclass_exact_type"];

pub fn notes(complaints: &[Complaint], mut places: SchemaPlaces) -> Vec<Note> {
    let note = |complaint: &Complaint| {
        let (node, path, is_found) = follow(places.schema, &complaint.path);
        let place = places.of(places.schema[node].source);
        let said =
            clip(complaint.message.trim_end_matches('.'), QUOTED_MESSAGE).replace(char::is_control, " ");
        let mut message = format!("The error is about {path}: {said} ({}).", complaint.code);
        let not_found = (!is_found).then_some("The schema does not describe that value.");
        for sentence in callers_fault(complaint).into_iter().chain(not_found) {
            message.extend([" ", sentence]);
        }
        let mut note = Note::new(NoteKind::ReportedError, Side::Schema, message, places.span(&place));
        note.schema_path = Some(place.path);
        note
    };
    complaints.iter().map(note).collect()
}

pub fn of_parser(error: ParserError) -> &'static str {
    match error {
        ParserError::Fence => {
            "The parser met a code fence: the model put its JSON between lines of ```. Take the fence off before parsing, or use the provider's structured output."
        }
        ParserError::EmptyText => {
            "The parser was given an empty text. The model may have called a tool, refused, or spent all its tokens on reasoning, so look at the whole response."
        }
        ParserError::BadStart => {
            "The parser failed at the first character, so the text was empty, or began with a code fence or with words."
        }
        ParserError::TextAfterValue => {
            "The parser read one whole value and found more after it, such as a second value or a closing remark."
        }
        ParserError::BadKey => {
            "The parser wanted a key in double quotes. The usual causes are single quotes, a trailing comma and a comment."
        }
        ParserError::ControlCharacter => {
            "The parser met a raw line break or tab inside a string, where JSON wants \\n or \\t."
        }
        ParserError::NoText => {
            "The code gave the parser no text at all. A message has no content when the model calls a tool or refuses, so look at the whole response."
        }
        ParserError::ParsedValue => {
            "The code gave the parser a value that was parsed already. Use it as it is."
        }
    }
}

/// The deepest subschema on the path, the path as JSONPath, and whether the schema describes its last step.
fn follow(schema: &Compiled, steps: &[String]) -> (NodeId, String, bool) {
    let (mut nodes, mut path, mut is_found) = (vec![Compiled::ROOT], String::from("$"), true);
    for (position, step) in steps.iter().enumerate() {
        let index = step.parse().ok();
        let describer = |node: &Node| match index.zip(node.items()) {
            Some((index, items)) => items.schema_at(index),
            None => {
                let members = node.members()?;
                let for_any_key = members.additional.filter(|&rest| !schema[rest].is_never());
                members.properties.get(step.as_bytes()).and_then(|property| property.schema).or(for_any_key)
            }
        };
        let inner: Vec<_> = schema.possibly_with(nodes.iter().copied()).filter_map(describer).collect();
        if inner.is_empty() {
            // Pydantic names the branch of a union as a step of its own.
            let is_union = schema
                .possibly_with(nodes.iter().copied())
                .any(|node| ["anyOf", "oneOf"].iter().any(|keyword| node.source.get(keyword).is_some()));
            let is_last = position + 1 == steps.len();
            if is_union
                && (!is_last
                    || schema.possibly_with(nodes.iter().copied()).all(|node| node.members().is_none()))
            {
                continue;
            }
            is_found = false;
        } else if is_found {
            nodes = inner;
        }
        match index {
            Some(index) => path += &format!("[{index}]"),
            None => json::push_name(&mut path, step.as_bytes()),
        }
    }
    (nodes[0], path, is_found)
}

/// For the errors that the model cannot mend, or that the schema does not show.
fn callers_fault(complaint: &Complaint) -> Option<&'static str> {
    let Complaint { code, message, is_about_string, path } = complaint;
    let says = |words: &str| message.to_ascii_lowercase().contains(words);
    let is_whole_text = path.is_empty() && *is_about_string;
    Some(match &**code {
        code if CONVERTED_FROM_OTHERS.contains(&code)
            || *is_about_string && CONVERTED_FROM_STRING.contains(&code) =>
        {
            "Pydantic says this when a dict is validated in strict mode, where it wants a Python object that JSON cannot hold. The answer may be right: pass its text to model_validate_json, or set strict=False."
        }
        "model_type" | "model_attributes_type" | "dict_type" | "list_type" if is_whole_text => {
            "The code passed the answer's text where a parsed value is due. Use model_validate_json, not model_validate."
        }
        "json_type" => {
            "The code passed something that is not text, such as a dict or None, to model_validate_json. For a dict, use model_validate."
        }
        "invalid_type" if says("expected date") && *is_about_string => {
            "JSON has no dates, so no answer can satisfy z.date(). Use z.coerce.date() or z.iso.datetime()."
        }
        "invalid_type" if is_whole_text => {
            "The code passed the answer's text where a parsed value is due. Call JSON.parse first."
        }
        "invalid_type"
            if path.is_empty()
                && (says("received undefined") || says("received promise") || message == "Required") =>
        {
            "The code passed no answer at all. Check the field that it reads, and that it awaits the call."
        }
        "value_error" | "assertion_error" | "custom" => {
            "A check in the code raised this. The schema does not show that rule, so tell the model of it in a description."
        }
        _ => return None,
    })
}
