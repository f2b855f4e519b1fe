//! Puts rewritten schemas back into the text that they came from.

use crate::read::schemas::{PastedSchema, SchemaRemark};
use crate::text::edit::{self, Replacement};
use crate::text::excerpt::Origin;
use crate::text::indent::indent;
use crate::text::json::{self, Value};
use crate::text::tree::{Json, layout};

/// The new text for one schema.
pub struct NewSchema<'a> {
    /// The old schema, as it stands in its document.
    pub written: Value<'a>,
    /// Where that document is in the paste.
    pub origin: &'a Origin,
    pub text: String,
}

/// The whole paste with its new schemas, or only its JSON documents if it cannot be edited in place.
pub fn assemble(pasted: &PastedSchema, schemas: Vec<NewSchema>) -> String {
    let is_json = !pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Slips(..)));
    let is_yaml = pasted.remarks.iter().any(|remark| matches!(remark, SchemaRemark::Yaml));
    let is_extract = is_yaml || pasted.choices.iter().any(|choice| choice.is_from_openapi());
    let is_in_place = is_json && !is_extract && !schemas.iter().any(|new| new.origin.is_decoded());
    if is_in_place || schemas.is_empty() {
        let edits =
            schemas.into_iter().map(|new| Replacement::new(new.origin.locate(new.written.range()), new.text));
        return edit::apply(&pasted.text, edits.collect());
    }
    let by_document =
        schemas.chunk_by(|one, other| std::ptr::eq(one.written.document(), other.written.document()));
    let documents = by_document.map(document_as_json).collect::<Vec<_>>().join("\n");
    // JSON that Misfit has written has no author's layout to keep.
    if is_extract { indent(&documents) } else { documents }
}

/// The one document that these schemas are in.
fn document_as_json(schemas: &[NewSchema]) -> String {
    let root = schemas[0].written.document().root();
    let mut edits = schemas.iter().map(|new| Replacement::new(new.written.range(), &new.text)).collect();
    let text = edit::apply_within(root.document().text(), &Origin::default(), root.range(), &mut edits).text;
    // What stands around the schemas is still as loose as it was pasted.
    let reading = if text.starts_with(['{', '[']) { json::read(&text) } else { json::read_members(&text) };
    match reading.value() {
        Some(value) => layout::print(&Json::read(value), value).into_text(),
        None => text.to_string(),
    }
}
