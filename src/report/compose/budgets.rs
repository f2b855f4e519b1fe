//! What the parts of one report share, so that a thousand parts cannot each spend what one report may.

use std::mem::take;

use crate::assess::prepared::Prepared;
use crate::limits;
use crate::report::advice::near::Speller;
use crate::report::{Note, NoteKind, Severity, Side};

const NO_HINTS: &str =
    "The search for misspellings and other slips reached its limit, so some hints may be missing.";
const NO_DECODED_TEXT: &str =
    "The limit on decoded text in one report was reached, so this part comes without it.";
const NO_DIAGNOSIS: &str =
    "Earlier errors used up the limit on tracing them to the schema. Paste this one alone to see its place.";

/// When one of these runs out, later parts go without that help, and a note says so. No violation or outcome depends on them.
pub struct Budgets {
    /// Steps for ordering an OpenAPI document's schemas by how well they fit.
    pub fit_steps: u64,
    /// For the hints on violations.
    pub hint_speller: Speller,
    /// For the notes on keys that nothing checks.
    pub key_speller: Speller,
    decoded_bytes: usize,
    /// Bytes of schema that may still be gone through for providers' errors.
    diagnosed_bytes: usize,
    /// What the current part has gone without.
    shortfalls: Vec<&'static str>,
}

impl Budgets {
    pub fn for_report(prepared: &Prepared, answer: &str) -> Budgets {
        Budgets {
            fit_steps: limits::step_budget(prepared.input_bytes(answer)),
            hint_speller: Speller::default(),
            key_speller: Speller::default(),
            decoded_bytes: limits::decoded_budget(answer.len()),
            diagnosed_bytes: limits::diagnosis_budget(prepared.pasted.text.len()),
            shortfalls: Vec::new(),
        }
    }

    /// Takes the room for one part's copy of the model's text, if there is enough.
    pub fn take_decoded(&mut self, text: &str) -> bool {
        let left = self.decoded_bytes.checked_sub(text.len());
        self.decoded_bytes = left.unwrap_or(self.decoded_bytes);
        self.shortfalls.extend(left.is_none().then_some(NO_DECODED_TEXT));
        left.is_some()
    }

    /// Takes the room for tracing one part's error through the schema, if there is enough.
    pub fn take_diagnosis(&mut self, prepared: &Prepared) -> bool {
        let left = self.diagnosed_bytes.checked_sub(prepared.pasted.text.len());
        self.diagnosed_bytes = left.unwrap_or(0);
        self.shortfalls.extend(left.is_none().then_some(NO_DIAGNOSIS));
        left.is_some()
    }

    /// Adds a note on each kind of help that the part which is now finished has gone without.
    pub fn tell_shortfalls(&mut self, notes: &mut Vec<Note>) {
        if take(&mut self.hint_speller.has_run_out) | take(&mut self.key_speller.has_run_out) {
            self.shortfalls.push(NO_HINTS);
        }
        while let Some(message) = self.shortfalls.pop() {
            let note = Note::new(NoteKind::Limit, Side::Answer, message.into(), None);
            notes.push(Note { severity: Severity::Info, ..note });
        }
    }
}
