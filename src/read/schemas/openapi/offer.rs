//! Offers a document's schemas as choices. A document can have thousands, so only the one in use is written out.

use hashbrown::HashSet;

use super::extract::{IdleNullable, extract};
use super::places::{self, Place};
use super::references::References;
use super::{Dialect, fit};
use crate::read::schemas::choice::Choice;
use crate::read::schemas::{PastedSchema, SchemaRemark};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Fault, FaultKind, Value};

/// What it costs to find a document's schemas and references, before any is compared with an answer.
const STEPS_PER_BYTE: u64 = 10;

impl PastedSchema {
    /// Gives `false` if the document has no schema.
    pub(in crate::read::schemas) fn add_openapi_schemas(&mut self, source: usize, root: Value) -> bool {
        let before = self.choices.len();
        self.choices.extend(worth_offering(root).into_iter().map(|Place { name, schema, .. }| Choice {
            name: Some(name),
            openapi_source: Some(source),
            ..Choice::bare((source, schema.index()))
        }));
        if self.choices.len() == before {
            self.remarks.push(SchemaRemark::OpenApiWithoutSchema);
        }
        self.choices.len() > before
    }

    /// Makes the picked schema stand alone, or the only one. No other can be chosen.
    pub fn take_from_openapi(&mut self, picked: Option<&str>) {
        let offered: Vec<usize> =
            (0..self.choices.len()).filter(|&index| self.choices[index].openapi_source.is_some()).collect();
        let is_in_use = |&&index: &&usize| offered.len() == 1 || Some(&*self.choices[index].label) == picked;
        if let Some(&index) = offered.iter().find(is_in_use)
            && let Err(fault) = self.write_out(index)
        {
            self.fail(fault.into());
        }
    }

    fn write_out(&mut self, index: usize) -> Result<(), Fault> {
        let (schema, origin) = self.spec_schema(index);
        let write = |idle_nullable| -> Result<_, Fault> {
            let (writer, extraction) = extract(schema, idle_nullable)
                .map_err(|limit| Fault { kind: FaultKind::Limit(limit), at: 0 })?;
            Ok((writer.into_builder().finish(origin), extraction))
        };
        let (for_list, mut extraction) = write(IdleNullable::Keep)?;
        let for_ajv = if extraction.has_idle_nullable { Some(write(IdleNullable::Drop)?.0) } else { None };
        let remarks = [
            extraction.ignored.take().map(|range| SchemaRemark::BesideRef(origin.locate(range))),
            extraction
                .ignored_nullable
                .take()
                .map(|range| SchemaRemark::IgnoredNullable(origin.locate(range))),
            extraction.excused.take().map(|range| SchemaRemark::NotDue(origin.locate(range))),
        ];
        let referred_to = extraction.definitions.iter().map(|(_, target)| target.index()).collect();
        drop(extraction);

        let mut add = |schema: &Excerpt| self.add_source(json::read(&schema.text), &schema.origin);
        let spec_schema = add(&for_list)?;
        let ajv_schema = for_ajv.map_or(Ok(spec_schema), |schema| add(&schema))?;
        let choice = &mut self.choices[index];
        (choice.spec_schema, choice.ajv_schema, choice.referred_to) = (spec_schema, ajv_schema, referred_to);
        self.remarks.extend(remarks.into_iter().flatten());
        Ok(())
    }

    /// The labels, with the one that the answer is most like first. Only for the schemas of one OpenAPI document,
    /// and while the steps last.
    pub fn labels_by_fit(&self, answer: Value, steps: &mut u64) -> Option<Vec<&str>> {
        let source = self.choices.first()?.openapi_source?;
        *steps = steps.checked_sub(STEPS_PER_BYTE * self.text.len() as u64)?;
        if self.choices.iter().any(|choice| choice.spec_schema.0 != source) {
            return None;
        }
        let schemas: Vec<Value> = (0..self.choices.len()).map(|index| self.spec_schema(index).0).collect();
        let root = schemas[0].document().root();
        let order = fit::best_first(References::new(root, &places::all(root)), &schemas, answer, steps)?;
        Some(order.into_iter().map(|index| &*self.choices[index].label).collect())
    }
}

/// A body that says nothing, or only names another schema, adds nothing to choose from. The exception is one whose
/// direction may change what is required.
fn worth_offering(root: Value<'_>) -> Vec<Place<'_>> {
    let mut places = places::all(root);
    let mut references = References::new(root, &places);
    let listed: HashSet<_> = places.iter().map(|place| place.schema.id()).collect();
    let has_marks = Dialect::of(root) != Dialect::JsonSchema && root.source().contains("Only\"");
    places.retain(|&Place { schema, direction, .. }| {
        let Some(direction) = direction else { return true };
        let only_names_another = schema.len() == 1
            && references.target_of(schema).is_some_and(|target| listed.contains(&target.id()));
        if only_names_another {
            has_marks && direction.bears_on(schema, &mut references)
        } else {
            schema.len() > 0
        }
    });
    places
}
