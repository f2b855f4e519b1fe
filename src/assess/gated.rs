//! What Pydantic, Zod and the MCP client are asked, and what becomes of an answer if one of them decides.

use super::prepared::Prepared;
use super::{Assessment, Outcome};
use crate::gates::{Estimate, GateName, HandedText, Leniency, Objection, Ruling};
use crate::text::json::Value;

impl<'x, 'a> Assessment<'x, 'a> {
    /// What a library says of the answer: an estimate, unless the caller's own class is there to be run.
    pub(super) fn ask_gate(
        &self,
        prepared: &'x Prepared<'a>,
        choice: usize,
        gate: GateName,
        steps: u64,
    ) -> Estimate<'x> {
        let estimate = || prepared.gate_subject(choice).estimate(gate, self.gate_input(), steps);
        let Some(validator) = prepared.options.validator().filter(|_| gate == GateName::Pydantic) else {
            return estimate();
        };
        let mut exact = self.run_validator(validator, prepared, choice);
        // The class does not say why it takes what the schema forbids. The estimate can, as in `turns "2" into 2`.
        if matches!(exact.ruling, Ruling::Accepted) && !self.findings.violations.is_empty() {
            exact.tolerated = estimate().tolerated;
        }
        exact
    }

    pub(super) fn gate_input(&self) -> HandedText<'x> {
        if let Some(value) = self.json() {
            return HandedText::Json(value);
        }
        let Some(fault) = self.answer.reading.fault else { return HandedText::NotJson };
        let rest = self.answer.body.text.get(fault.at..).unwrap_or_default();
        let is_first_departure =
            self.answer.slips().next().is_none() && self.answer.context.surroundings.is_empty();
        let is_non_finite = rest.starts_with("NaN") || rest.trim_start_matches('-').starts_with("Infinity");
        if is_first_departure && is_non_finite { HandedText::NonFiniteNumber } else { HandedText::NotJson }
    }

    /// The outcome if this library decides, in place of the violations and Ajv.
    pub fn outcome_by(&self, gate: GateName) -> Outcome {
        self.cause.outcome(match self.estimate_of(gate).map(|estimate| &estimate.ruling) {
            Some(Ruling::Accepted) => Outcome::Passed,
            Some(Ruling::Refused(_)) => Outcome::Failed,
            Some(Ruling::Unknown(_)) | None => Outcome::Unchecked,
        })
    }

    /// What the library that decides says. Nothing where the violations and Ajv decide.
    pub fn deciding_estimate(&self) -> Option<&Estimate<'x>> {
        self.estimate_of(self.deciding_gate?)
    }

    pub fn estimate_of(&self, gate: GateName) -> Option<&Estimate<'x>> {
        self.estimates.iter().find(|estimate| estimate.gate == gate)
    }

    /// Whether the caller's own class found a field under a key that its printed schema does not show, such as an alias.
    pub(super) fn uses_other_keys(&self) -> bool {
        self.deciding_estimate()
            .and_then(|estimate| estimate.run.as_ref())
            .is_some_and(|run| run.has_filled_a_field)
    }

    /// Whether the deciding library takes this key of the object as a field's other name.
    pub fn knows_key(&self, object: Value, key: Value) -> bool {
        let Some(estimate) = self.deciding_estimate() else { return false };
        let Some(value) = key.string().and_then(|name| object.get(name)) else { return false };
        estimate.leniencies_at(value).any(|leniency| matches!(leniency, Leniency::KnowsKey))
    }

    /// The value that Zod refuses because `z.date()` wants a `Date` object, which no JSON can give it.
    pub fn impossible_date(&self) -> Option<Value<'x>> {
        match &self.estimate_of(GateName::Zod)?.ruling {
            Ruling::Refused(objection) if objection.wants_date_object() => objection.value,
            _ => None,
        }
    }

    /// Each library other than Ajv that would refuse the answer, with its first error.
    pub fn objections(&self) -> impl Iterator<Item = (GateName, &Objection<'_>)> {
        self.estimates.iter().filter_map(|estimate| match &estimate.ruling {
            Ruling::Refused(objection) => Some((estimate.gate, objection)),
            _ => None,
        })
    }
}
