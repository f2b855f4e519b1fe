//! Puts rewritten schemas back into the text that they came from.

use super::python;
use crate::order::Order;
use crate::read::schemas::{PastedSchema, SchemaRemark, shell};
use crate::text::edit::{self, Replacement};
use crate::text::excerpt::Origin;
use crate::text::indent::indent;
use crate::text::json::{self, Kind, SlipKind, Value};
use crate::text::tree::{Json, layout};

/// The new JSON for one schema, or for one name.
pub struct NewValue<'a> {
    /// The old value, as it stands in its document.
    pub written: Value<'a>,
    /// Where that document is in the paste.
    pub origin: &'a Origin,
    pub text: String,
}

pub struct Assembled {
    pub text: String,
    /// What the user should hear was not kept.
    pub loss: Option<&'static str>,
}

const ONLY_JSON: &str = "The text around the JSON could not be kept, so put this JSON back into it yourself.";
const FROM_CODE: &str =
    "This is JSON Schema, to send in place of the one that your code prints. Your code is not changed.";
const NO_COMMENTS: &str = "Comments within a rewritten schema are not kept.";

/// The whole paste with its new values, or only its JSON documents if it cannot be edited in place.
pub fn assemble(pasted: &PastedSchema, mut values: Vec<NewValue>) -> Assembled {
    let has_remark = |is_it: fn(&SchemaRemark) -> bool| pasted.remarks.iter().any(is_it);
    let is_command = has_remark(|remark| matches!(remark, SchemaRemark::Curl));
    let is_embedded = has_remark(|remark| matches!(remark, SchemaRemark::Embedded(_)));
    let has_comments = has_remark(
        |remark| matches!(remark, SchemaRemark::Slips(kinds, _) if kinds.contains(&SlipKind::Comment)),
    );
    let is_extract = has_remark(|remark| matches!(remark, SchemaRemark::Yaml))
        || pasted.language.is_some()
        || pasted.choices.iter().any(|choice| choice.is_from_openapi());
    // A lone Python dict or JavaScript object loses nothing as JSON, and that is what gets sent.
    let is_loose_value = has_remark(|remark| matches!(remark, SchemaRemark::Slips(..)))
        && !is_command
        && !is_embedded
        && pasted.text.trim_start_matches('\u{FEFF}').trim_start().starts_with(['{', '[', '"', '\'', '/']);

    let edits = match () {
        _ if values.is_empty() => return Assembled { text: pasted.text.clone(), loss: None },
        _ if is_extract || is_loose_value => None,
        _ if is_command => in_command(&pasted.text, &values),
        _ => in_text(&pasted.text, &values),
    };
    let loss = if pasted.language.is_some() { Some(FROM_CODE) } else { has_comments.then_some(NO_COMMENTS) };
    if let Some(edits) = edits {
        return Assembled { text: edit::apply(&pasted.text, edits), loss };
    }
    values.order_by_key(|new| new.origin.offset(new.written.document().root().range().start));
    let documents = values.chunk_by(is_in_same_document).map(document_as_json).collect::<Vec<_>>().join("\n");
    Assembled {
        // JSON that Misfit has written has no author's layout to keep.
        text: if is_extract { indent(&documents) } else { documents },
        loss: if is_command || is_embedded { Some(ONLY_JSON) } else { loss },
    }
}

fn is_in_same_document(one: &NewValue, other: &NewValue) -> bool {
    std::ptr::eq(one.written.document(), other.written.document())
}

/// In the body of a `curl` command, quoted as the old value was.
fn in_command(command: &str, values: &[NewValue]) -> Option<Vec<Replacement>> {
    let edit = |new: &NewValue| {
        // A string keeps its own quotes, which the shell may need escaped.
        let quote = usize::from(new.written.is(Kind::String));
        let range = new.written.range();
        let range = new.origin.locate(range.start + quote..range.end - quote);
        Replacement::new(range, &new.text[quote..new.text.len() - quote])
    };
    shell::requoted(command, values.iter().map(edit).collect())
}

/// In JSON, prose or code. Nothing for a document that was decoded from a string.
fn in_text(text: &str, values: &[NewValue]) -> Option<Vec<Replacement>> {
    let mut edits = Vec::new();
    for document in values.chunk_by(is_in_same_document) {
        let (root, origin) = (document[0].written.document().root(), document[0].origin);
        if origin.is_decoded() {
            return None;
        }
        let style = python::Style::of(&text[..origin.offset(root.range().start)], root);
        for new in document {
            let spelt = style.map_or_else(|| new.text.clone(), |style| style.spell(&new.text));
            edits.push(Replacement::new(origin.locate(new.written.range()), spelt));
        }
    }
    Some(edits)
}

/// The one document that these values are in.
fn document_as_json(values: &[NewValue]) -> String {
    let root = values[0].written.document().root();
    let mut edits = values.iter().map(|new| Replacement::new(new.written.range(), &new.text)).collect();
    let text = edit::apply_within(root.document().text(), &Origin::default(), root.range(), &mut edits).text;
    // What stands around the schemas is still as loose as it was pasted.
    let reading = if text.starts_with(['{', '[']) { json::read(&text) } else { json::read_members(&text) };
    match reading.value() {
        Some(value) => layout::print(&Json::read(value), value).into_text(),
        None => text.to_string(),
    }
}
