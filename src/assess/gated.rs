//! What the other gates are given, and what becomes of an answer if one of them decides.

use super::Assessment;
use crate::gates::{Estimate, HandedText, Ruling};
use crate::report::{Cause, Outcome};

impl<'x> Assessment<'x, '_> {
    pub(super) fn gate_input(&self) -> HandedText<'x> {
        if let Some(value) = self.json() {
            return HandedText::Json(value);
        }
        let Some(fault) = self.answer.reading.fault else { return HandedText::NotJson };
        let rest = self.answer.body.text.get(fault.at..).unwrap_or_default();
        let is_first_departure =
            self.answer.slips().next().is_none() && self.answer.context.surroundings.is_empty();
        if is_first_departure
            && (rest.starts_with("NaN") || rest.trim_start_matches('-').starts_with("Infinity"))
        {
            HandedText::NonFiniteNumber
        } else {
            HandedText::NotJson
        }
    }

    /// The gate takes the place of the list and the verdict. It cannot pass an answer that did not arrive
    /// whole, or that may be the wrong part of the text.
    pub fn outcome_by(&self, estimate: &Estimate) -> Outcome {
        let by_gate = match estimate.ruling {
            Ruling::Accepted => Outcome::Passed,
            Ruling::Refused(_) => Outcome::Failed,
            Ruling::Unknown(_) => Outcome::Unchecked,
        };
        match self.cause {
            Cause::NotJson | Cause::Violation | Cause::GateOnly | Cause::Match => by_gate,
            _ => by_gate.max(self.outcome),
        }
    }
}
