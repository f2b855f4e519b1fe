//! What a report says of constraints that stand only in descriptions, such as `{minimum: 1}`.

use super::Notes;
use crate::limits;
use crate::phrases::clip;
use crate::providers::MovedConstraints;
use crate::report::{Note, NoteKind, Side};

const SHOWN_CHARACTERS: usize = 120;

pub const NOT_ENFORCED: &str =
    "This constraint was sent only as text in the description, so the provider did not enforce it.";
pub const AJV_READS_NO_DESCRIPTION: &str = "The answer is invalid, but Ajv will accept it: the constraint stands in a description, which Ajv does not read.";

pub fn notes(moved: &MovedConstraints, pasted: &str) -> Vec<Note> {
    let mut notes = Notes::new(Side::Schema, pasted);
    if let Some(first) = moved.checked.first() {
        let message = format!(
            "Constraints that an SDK or a rewrite moved into descriptions, such as {{{}}}, were checked as keywords. Ajv was given the schema as it stands.",
            clip(&first.written, SHOWN_CHARACTERS)
        );
        notes.add(NoteKind::UnwrappedSchema, message, Some(first.range.clone()));
    }
    for left in moved.unchecked.iter().take(limits::SCHEMA_REMARKS) {
        let message = format!(
            "{{{}}} stands only in a description, where the provider does not enforce it, and it was not checked here. Check the answer against the original schema.",
            clip(&left.written, SHOWN_CHARACTERS)
        );
        notes.add(NoteKind::Unenforced, message, Some(left.range.clone())).schema_path =
            left.schema_path.clone();
    }
    notes.list
}
