//! What every report says about a schema, whatever the answer. It is worded on first use, and kept with the schema.

use std::sync::OnceLock;

use super::usual_pass::UsualPass;
use crate::assess::prepared::Prepared;
use crate::gates::ajv::Unbuilt;
use crate::limits;
use crate::report::advice::{self, HintIndex, Notes, SchemaPlaces, gate, schema_notes};
use crate::report::{Note, NoteKind, SchemaIssue, Side, UncheckedFormat};
use crate::text::json::PathBudget;

pub struct KeptWords<'a> {
    pub usual_pass: OnceLock<Box<UsualPass>>,
    /// One for each schema in the paste.
    schemas: Vec<(OnceLock<SchemaReview>, OnceLock<Box<HintIndex<'a>>>)>,
    /// For an answer that none of them was chosen for.
    review_of_paste: OnceLock<SchemaReview>,
}

#[derive(Default)]
pub struct SchemaReview {
    pub notes: Vec<Note>,
    pub issues: Vec<SchemaIssue>,
    pub formats: Vec<UncheckedFormat>,
}

impl KeptWords<'_> {
    pub fn for_schemas(count: usize) -> Self {
        let schemas = (0..count).map(|_| Default::default()).collect();
        KeptWords { usual_pass: OnceLock::new(), schemas, review_of_paste: OnceLock::new() }
    }
}

impl<'a> Prepared<'a> {
    pub fn review(&self, choice: Option<usize>) -> &SchemaReview {
        match choice {
            Some(choice) => self.kept_words.schemas[choice].0.get_or_init(|| self.review_schema(choice)),
            None => self.kept_words.review_of_paste.get_or_init(|| SchemaReview {
                notes: schema_notes::of_schema(self.pasted, None),
                ..SchemaReview::default()
            }),
        }
    }

    pub fn hint_index(&self, choice: usize) -> &HintIndex<'a> {
        self.kept_words.schemas[choice].1.get_or_init(Box::default)
    }

    pub fn places(&self, choice: usize) -> SchemaPlaces<'_, 'a> {
        let mut places =
            SchemaPlaces::new(self.compiled(choice), &self.pasted.text, self.listed_schema(choice).1);
        places.is_from_code = self.pasted.language.is_some();
        places.unread = self.pasted.unread(choice);
        places
    }

    fn review_schema(&self, choice: usize) -> SchemaReview {
        let (compiled, mut places) = (self.compiled(choice), self.places(choice));
        let mut notes = schema_notes::of_schema(self.pasted, Some(choice));
        notes.extend(self.warnings(choice));
        if let Some(moved) = self.moved(choice) {
            notes.extend(advice::moved::notes(moved, &self.pasted.text));
        }

        let mut issues = advice::schema_issues(&compiled.issues, &mut places);
        issues.extend(schema_notes::unread_issues(self.pasted, choice));

        let mut budget = PathBudget::default();
        let formats = compiled.unchecked_formats.iter().take(limits::SCHEMA_REMARKS);
        let formats = formats
            .map(|&name| UncheckedFormat { format: name.to_text().into(), schema_path: places.of(name).path })
            .take_while(|format| budget.take(format.schema_path.len()));
        SchemaReview { notes, issues, formats: formats.collect() }
    }

    /// Why the schema checks nothing, or does not compile in Ajv.
    fn warnings(&self, choice: usize) -> Vec<Note> {
        let schema = self.compiled(choice);
        let mut notes = Notes::new(Side::Schema, &self.pasted.text);
        let lacks_keywords = self.lacks_keywords(choice);
        if let Some(range) = self.elision(choice) {
            notes.add(NoteKind::Elided, schema_notes::ELIDED.into(), Some(range));
        } else if (lacks_keywords || !schema.is_usable())
            && let Some(note) = schema_notes::of_source_code(self.pasted)
        {
            notes.list.push(note);
        } else if lacks_keywords {
            notes.add(NoteKind::NoKeywords, schema_notes::NO_KEYWORDS.into(), None);
        }
        if let Some(&Unbuilt::Refused(fault, _)) = self.ajv(choice).unbuilt()
            && schema.is_usable()
            && schema.limit().is_none()
        {
            let mut places = self.places(choice);
            let span = gate::culprit(fault, schema)
                .map(|value| places.of(value))
                .and_then(|place| places.span(&place));
            notes.add(NoteKind::GateRefusesSchema, gate::what_to_change(fault, schema), None).span = span;
        }
        notes.list
    }
}
