//! Adds to a report what is known of the provider: where its error points, and what it does not enforce.

use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::providers::{self, ErrorRole};
use crate::read::answers::Ending;
use crate::report::advice::Notes;
use crate::report::{Note, NoteKind, Report, Side};

/// The notes on the schema that a failed request's error gives rise to.
pub fn notes_on_error(prepared: &Prepared, assessment: &Assessment) -> Vec<Note> {
    let Some(stop) = assessment.answer.context.stop.as_ref().filter(|stop| stop.ending == Ending::Failed)
    else {
        return Vec::new();
    };
    let mut notes = Notes::new(Side::Schema, &prepared.pasted.text);
    for found in providers::locate_error(prepared.pasted, prepared.options.tool.as_deref(), &stop.reason) {
        let kind = if found.role == ErrorRole::Next { NoteKind::RefusedNext } else { NoteKind::RefusedHere };
        let (schema_path, range) = found.place.unzip();
        let note = notes.add(kind, found.message, range);
        (note.schema_path, note.destination) = (schema_path, found.destination);
    }
    notes.list
}

/// The report must already have the assessment's violations.
pub fn mark_unenforced(prepared: &Prepared, choice: usize, assessment: &Assessment, report: &mut Report) {
    if report.violations.is_empty() {
        return;
    }
    let Some(enforcement) = prepared.enforcement(choice) else { return };
    for (worded, violation) in report.violations.iter_mut().zip(&assessment.findings.violations) {
        worded.unenforced = enforcement.excuse(&worded.schema_path, violation.value);
    }
}
