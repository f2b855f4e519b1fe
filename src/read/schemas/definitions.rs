//! Offers the definitions in pasted source code as choices.

use std::collections::BTreeMap;

use super::choice::{Choice, SchemaAddress};
use super::{PastedSchema, SchemaRemark, is_bare};
use crate::read::source::zod::ZodSchema;
use crate::read::source::{self, Language, Offer, Unread};
use crate::schema::Unreadable;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{self, Value};

/// What the code says of a definition, beyond the schema that it prints.
pub struct FromCode {
    checked: SchemaAddress,
    pub unread: Vec<Unread>,
    zod: Option<ZodSchema>,
}

impl PastedSchema {
    /// The text as source code. Nothing if the JSON that was found in it, such as a request, is likelier to be meant.
    pub(super) fn as_code(
        &self,
        documents: &BTreeMap<String, String>,
        picked: Option<&str>,
    ) -> Option<PastedSchema> {
        let is_among_text = |remark: &SchemaRemark| matches!(remark, SchemaRemark::Embedded(_));
        let is_embedded = self.remarks.iter().any(is_among_text);
        let has_request = self.choices.iter().any(|choice| choice.placement.is_some() && !choice.is_stand_in);
        let first = self.choices.first().map(|choice| self.value(choice.written).0);
        let is_whole_schema = !is_embedded && (self.choices.len() > 1 || first.is_some_and(is_bare));
        let opening = self.text.trim_start_matches('\u{FEFF}').trim_start().strip_prefix(['{', '[']);
        let starts_as_json = opening.is_some_and(|rest| rest.trim_start().starts_with(['"', '{', '}']));
        // A request in a Python docstring is only an example, and the user may have picked a class over one.
        let is_in_docstring = |remark: &SchemaRemark| matches!(remark, SchemaRemark::Embedded(range) if self.text[..range.start].matches(r#"""""#).count() % 2 == 1);
        let picks_other =
            picked.is_some() && self.choices.iter().all(|choice| choice.name.as_deref() != picked);
        let is_passed_over = is_embedded && (picks_other || self.remarks.iter().any(is_in_docstring));
        if has_request && !is_passed_over || is_whole_schema || starts_as_json {
            return None;
        }
        let language = Language::of(&self.text)?;
        // A JSON Schema beside its type, as Ajv's users write it, says more than the type does.
        if language == Language::TypeScript && first.is_some_and(|schema| schema.get("properties").is_some())
        {
            return None;
        }
        let read = source::read(&Excerpt::without_byte_order_mark(&self.text), language, documents, picked);
        let mut code =
            PastedSchema { text: self.text.clone(), language: Some(language), ..Default::default() };
        match read.transpose()?.and_then(|offer| code.add_definitions(offer)) {
            // A prompt may quote a piece of code beside its schema.
            Err(Unreadable::Code { .. })
                if first.is_some_and(|schema| schema.get("properties").is_some()) =>
            {
                return None;
            }
            Err(fault) => code.fail(fault),
            Ok(()) => {}
        }
        Some(code)
    }

    fn add_definitions(&mut self, offer: Offer) -> Result<(), Unreadable> {
        let unwritten = self.add_source(json::read("{}"), &Origin::nowhere())?;
        for (index, (name, schemas)) in offer.definitions.into_iter().enumerate() {
            let mut choice = Choice::bare(unwritten);
            if let Some(schemas) = schemas {
                choice = Choice::bare(
                    self.add_source(json::read(&schemas.printed.text), &schemas.printed.origin)?,
                );
                let checked = self.add_source(json::read(&schemas.checked), &Origin::nowhere())?;
                choice.from_code = Some(FromCode { checked, unread: schemas.unread, zod: schemas.zod });
            }
            choice.name = Some(name).filter(|name| !name.is_empty());
            choice.is_root = offer.root == Some(index);
            self.choices.push(choice);
        }
        Ok(())
    }

    /// The schema as the code's own library checks an answer. Nothing unless it came from source code.
    pub fn checked_schema(&self, choice: usize) -> Option<Value<'_>> {
        Some(self.value(self.choices[choice].from_code.as_ref()?.checked).0)
    }

    pub fn zod_schema(&self, choice: usize) -> Option<&ZodSchema> {
        self.choices[choice].from_code.as_ref()?.zod.as_ref()
    }

    pub fn unread(&self, choice: usize) -> &[Unread] {
        self.choices[choice].from_code.as_ref().map_or(&[], |code| &code.unread)
    }
}
