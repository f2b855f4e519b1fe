//! What becomes of one record.

use std::collections::BTreeMap;

use super::groups::Groups;
use super::{Failure, GateCounts, Row, Tally};
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment, Culprit};
use crate::gates::GateName;
use crate::jobs::repair;
use crate::read::Text;
use crate::read::answers::Absence;
use crate::report::{Cause, Outcome, Side, Status, advice, compose};
use crate::text::json::Paths;

/// One record, while its parts are assessed. It is only as good as its worst part.
pub struct Judged<'g> {
    groups: &'g mut Groups,
    lists_failures: bool,
    parts: usize,
    is_valid: bool,
    is_accepted: bool,
    is_refused: bool,
    is_compared: bool,
    is_repairable: bool,
    outcome: Outcome,
    /// What each gate makes of the parts.
    gates: BTreeMap<GateName, GateCounts>,
    problem: Option<String>,
    first_failure: Option<(Cause, Option<String>, String)>,
}

impl<'g> Judged<'g> {
    pub fn new(groups: &'g mut Groups, lists_failures: bool) -> Self {
        Judged {
            groups,
            lists_failures,
            parts: 0,
            is_valid: true,
            is_accepted: true,
            is_refused: false,
            is_compared: false,
            is_repairable: false,
            outcome: Outcome::Passed,
            gates: BTreeMap::new(),
            problem: None,
            first_failure: None,
        }
    }

    pub fn check(&mut self, prepared: &Prepared, record: &[u8]) {
        let room = prepared.options.max_errors.max(1);
        let progress = assess::each(
            prepared,
            assess::decode(Text::Bytes(record)),
            Unwrapping::of(prepared.options),
            &mut |part| {
                self.add_part(prepared, part);
                room
            },
        );
        if let Err(limit) = progress {
            self.give_up(Cause::TooLarge, &advice::past_limit(Side::Answer, limit));
        }
    }

    pub fn give_up(&mut self, cause: Cause, sentence: &str) {
        self.parts += 1;
        self.is_valid = false;
        self.is_accepted = false;
        self.outcome = self.outcome.max(cause.outcome(Outcome::Unchecked));
        self.groups.add_cause(cause, || sentence.into());
        self.first_failure.get_or_insert_with(|| (cause, None, sentence.into()));
    }

    fn add_part<'a>(&mut self, prepared: &Prepared<'a>, part: &Assessment<'_, 'a>) {
        let is_doubted = part.is_valid_in_name_only();
        let cannot_be_compared = part.cause.culprit() == Culprit::Setup;
        self.parts += 1;
        self.is_valid &= part.status == Status::Valid && !is_doubted;
        self.is_accepted &= part.is_accepted() && !is_doubted;
        self.is_refused |= part.is_refused();
        let lacks_field = part.answer.context.absence == Some(Absence::MissingField);
        self.is_compared |= !cannot_be_compared
            && !lacks_field
            && (part.value.is_some() || has_usable_schema(prepared, part));
        self.is_repairable =
            self.parts == 1 && part.outcome == Outcome::Failed && repair::would_mend(prepared, part);
        self.outcome = self.outcome.max(part.outcome);
        if cannot_be_compared && self.problem.is_none() {
            self.problem = Some(compose::sentence_of_cause(prepared, part));
        }
        for estimate in &part.estimates {
            let counts = self.gates.entry(estimate.gate).or_default();
            match part.outcome_by(estimate.gate) {
                Outcome::Passed => counts.accepted += 1,
                Outcome::Unchecked => counts.unknown += 1,
                Outcome::Failed => {}
            }
        }
        self.groups.add_part(prepared, part);
        if self.lists_failures && self.first_failure.is_none() {
            self.first_failure = failure_of(prepared, part);
        }
    }

    pub fn add_to(self, tally: &mut Tally, row: impl FnOnce() -> Row) {
        let counts = &mut tally.counts;
        for (count, applies) in [
            (&mut counts.total, true),
            (&mut counts.valid, self.is_valid),
            (&mut counts.accepted, self.is_accepted),
            (&mut counts.refused, self.is_refused),
            (&mut counts.passed, self.outcome == Outcome::Passed),
            (&mut counts.failed, self.outcome == Outcome::Failed),
            (&mut counts.compared, self.is_compared),
            (&mut counts.repairable, self.is_repairable),
        ] {
            if applies {
                *count += 1;
            }
        }
        for (gate, parts) in self.gates {
            let records = tally.gates.entry(gate).or_default();
            if parts.accepted == self.parts {
                records.accepted += 1;
            } else if parts.unknown > 0 {
                records.unknown += 1;
            }
        }
        tally.problem = tally.problem.take().or(self.problem);
        if self.groups.has_open_record() {
            let row = row();
            self.groups.close_record(&row);
            if let Some((cause, path, message)) = self.first_failure
                && self.lists_failures
            {
                tally.failures.push(Failure { row, cause, path, message });
            }
        }
    }
}

/// Whether a schema with rules was chosen. If so, a record with no value counts against the rate.
fn has_usable_schema(prepared: &Prepared, part: &Assessment) -> bool {
    part.choice.is_ok_and(|choice| !prepared.lacks_keywords(choice))
}

/// A valid answer is a failure too where a gate that was asked for refuses it.
fn failure_of<'a>(
    prepared: &Prepared<'a>,
    part: &Assessment<'_, 'a>,
) -> Option<(Cause, Option<String>, String)> {
    if part.outcome == Outcome::Passed {
        let (_, objection) = part.objections().next()?;
        return Some((Cause::GateOnly, None, objection.printed.clone()));
    }
    let cause = if part.cause == Cause::Match { Cause::GateOnly } else { part.cause };
    let first = part.findings.violations.first().zip(part.value);
    let path = match first {
        Some((violation, root)) if part.cause == Cause::Violation => {
            Some(Paths::default().find(root, violation.value).json_path())
        }
        _ => None,
    };
    Some((cause, path, compose::sentence_of_cause(prepared, part)))
}
