//! Adds to a report what is known of the provider: where its error points, and what it does not enforce.

use super::budgets::Budgets;
use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::providers::{self, Diagnosis, ErrorRole};
use crate::read::answers::Ending;
use crate::report::advice::{self, Notes};
use crate::report::{Note, NoteKind, Report, Side};
use crate::validate::RawViolation;

/// The notes on the schema that a failed request's error gives rise to.
pub fn notes_on_error(prepared: &Prepared, assessment: &Assessment, budgets: &mut Budgets) -> Vec<Note> {
    let Some(stop) = assessment.answer.context.stop.as_ref().filter(|stop| stop.ending == Ending::Failed)
    else {
        return Vec::new();
    };
    if !Diagnosis::is_possible(&stop.reason) || !budgets.take_diagnosis(prepared) {
        return Vec::new();
    }
    let mut notes = Notes::new(Side::Schema, &prepared.pasted.text);
    let diagnosis = Diagnosis::of(prepared.pasted, prepared.options.tool.as_deref(), &stop.reason);
    if diagnosis.is_unmatched() {
        notes.add(NoteKind::RefusedHere, providers::UNMATCHED.into(), None);
    }
    let destination = diagnosis.destination();
    for place in diagnosis.places {
        let kind = if place.role == ErrorRole::Next { NoteKind::RefusedNext } else { NoteKind::RefusedHere };
        let note = notes.add(kind, place.message, Some(place.range));
        (note.schema_path, note.destination) = (Some(place.schema_path), destination);
    }
    notes.list
}

/// The report must already have the assessment's violations.
pub fn mark_unenforced(prepared: &Prepared, choice: usize, assessment: &Assessment, report: &mut Report) {
    if report.violations.is_empty() {
        return;
    }
    let enforcement = prepared.enforcement(choice);
    for (worded, violation) in report.violations.iter_mut().zip(&assessment.findings.violations) {
        worded.unenforced = if is_moved(prepared, choice, violation) {
            Some(advice::moved::NOT_ENFORCED.into())
        } else {
            enforcement.and_then(|enforcement| enforcement.excuse(&worded.schema_path, violation.value))
        };
    }
}

/// Whether the constraint that was broken stands only in a description.
pub fn is_moved(prepared: &Prepared, choice: usize, violation: &RawViolation) -> bool {
    let schema = prepared.compiled(choice)[violation.node].source;
    let keyword = || violation.keyword.and_then(|keyword| schema.get(keyword.name())).unwrap_or(schema);
    prepared.moved(choice).is_some_and(|moved| moved.includes(keyword()))
}
