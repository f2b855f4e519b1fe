//! What the caller's own Pydantic class is run on, and what becomes of its errors.

use super::prepared::Prepared;
use super::{Assessment, Cause};
use crate::gates::validator::{PlacedError, Validator};
use crate::gates::{Doubt, Estimate, HandedText, Ruling, objection_to_text};
use crate::text::json::{self, Path, Paths, Value};

impl<'x> Assessment<'x, '_> {
    /// The class gets the model's text as it was sent, as the caller's own code would.
    pub(super) fn run_validator(
        &self,
        validator: &Validator,
        prepared: &Prepared,
        choice: usize,
    ) -> Estimate<'x> {
        let (text, most_errors) = (&*self.answer.body.text, prepared.options.max_errors.max(1));
        let input = self.gate_input();
        if let HandedText::Json(value) = input {
            // A value that a console printed, with `True` and single quotes, was JSON when the model sent it.
            let json = if self.answer.reading.is_json() { value.source() } else { &value.to_json() };
            return validator.judge(json, Some(value), most_errors);
        }
        let mut estimate = validator.judge(text, None, most_errors);
        if matches!(estimate.ruling, Ruling::Accepted) {
            estimate.ruling = match input {
                // Pydantic reads `NaN`. Misfit's search for wrappers and rivals does not, so the text passes only
                // if it can be neither: the schema names each of its keys.
                HandedText::NonFiniteNumber => {
                    let reading = json::read_record(text);
                    let coverage = reading.value().map(|root| prepared.outline_of(choice).coverage(root));
                    let is_answer = coverage.is_some_and(|keys| keys.keys > 0 && keys.named == keys.keys);
                    if is_answer { Ruling::Accepted } else { Ruling::Unknown(Doubt::NonFiniteNumber) }
                }
                // The text is JSON only in part, as before a byte that is not UTF-8.
                _ => Ruling::Refused(objection_to_text()),
            };
        }
        estimate
    }

    /// Where the class decides and refuses, the violations become its errors. The status has been found already, and
    /// stays the specification's word.
    pub(super) fn follow_validator(&mut self) {
        if let Some(position) = self.position_of_refusal() {
            let estimate = &mut self.estimates[position];
            estimate.reconcile(&mut self.findings.violations);
            self.findings.is_truncated = estimate.run.as_ref().is_some_and(|run| run.is_truncated);
        }
    }

    /// The errors of the class that no violation stands for, each with its value and the way to it.
    pub fn validators_errors(&self) -> Vec<(&PlacedError<'x>, Value<'x>, Path<'x>)> {
        let run = self.position_of_refusal().and_then(|position| self.estimates[position].run.as_ref());
        let (Some(run), Some(root)) = (run, self.json()) else { return Vec::new() };
        let mut paths = Paths::default();
        let placed = run.errors.iter().filter_map(|error| Some((error, error.objection.value?)));
        placed.map(|(error, value)| (error, value, paths.find(root, value))).collect()
    }

    /// The exception that kept the class from deciding, where nothing else did.
    pub fn validators_crash(&self) -> Option<&Doubt> {
        match &self.deciding_estimate()?.ruling {
            Ruling::Unknown(crash @ Doubt::Crashed(_)) if self.cause.leaves_it_to_validator() => Some(crash),
            _ => None,
        }
    }

    /// Nothing unless a whole JSON answer arrived. The errors of a cut-off one, say, are beside the point.
    fn position_of_refusal(&self) -> Option<usize> {
        let is_refusal = |estimate: &Estimate| {
            Some(estimate.gate) == self.deciding_gate
                && estimate.run.is_some()
                && matches!(estimate.ruling, Ruling::Refused(_))
        };
        self.estimates.iter().position(is_refusal).filter(|_| self.cause > Cause::NotJson)
    }
}
