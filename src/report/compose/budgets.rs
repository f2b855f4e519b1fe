//! What the parts of one report share, so that a thousand parts cannot each spend what one report may.

use crate::assess::prepared::Prepared;
use crate::limits;
use crate::report::advice::near::Speller;

/// When one of these runs out, later parts go without that help. No violation or outcome depends on them.
pub struct Budgets {
    /// Steps for ordering an OpenAPI document's schemas by how well they fit.
    pub fit_steps: u64,
    /// For the hints on violations.
    pub hint_speller: Speller,
    /// For the notes on keys that nothing checks.
    pub key_speller: Speller,
    decoded_bytes: usize,
}

impl Budgets {
    pub fn for_report(prepared: &Prepared, answer: &str) -> Budgets {
        Budgets {
            fit_steps: limits::step_budget(prepared.input_bytes(answer)),
            hint_speller: Speller::default(),
            key_speller: Speller::default(),
            decoded_bytes: limits::decoded_budget(answer.len()),
        }
    }

    /// Takes the room for one part's copy of the model's text, if there is enough.
    pub fn take_decoded(&mut self, text: &str) -> bool {
        let left = self.decoded_bytes.checked_sub(text.len());
        self.decoded_bytes = left.unwrap_or(self.decoded_bytes);
        left.is_some()
    }
}
