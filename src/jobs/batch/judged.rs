//! What becomes of one record.

use std::collections::BTreeMap;

use super::cases::Case;
use super::groups::Groups;
use super::labels::Labels;
use super::{Cases, Counts, Cursor, Failure, GateCounts, Row, Tally};
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment, Culprit};
use crate::gates::GateName;
use crate::jobs::repair;
use crate::read::answers::Absence;
use crate::report::{Cause, Outcome, Side, Status, advice, compose};
use crate::text::json::{Fault, Paths};

/// The records of a block so far, or those of one run within it.
#[derive(Default)]
pub struct Ledger {
    counts: Counts,
    gates: BTreeMap<GateName, GateCounts>,
    groups: Groups,
    problem: Option<String>,
    cases: Cases,
}

impl Ledger {
    /// `gates` are those that were asked for, which are listed even if no record reached them.
    pub fn into_tally(mut self, gates: &[GateName], cursor: Cursor) -> Tally {
        for &gate in gates {
            self.gates.entry(gate).or_default();
        }
        let Ledger { counts, gates, groups, problem, cases } = self;
        let (failures, damage, runs) = Default::default();
        Tally { counts, gates, groups: groups.list, failures, problem, damage, cases, runs, cursor }
    }
}

/// One record, while its parts are assessed. It is only as good as its worst part.
pub struct Judged<'g> {
    /// That of the whole block, and that of the record's run.
    ledgers: [Option<&'g mut Ledger>; 2],
    lists_failures: bool,
    /// The worst of its parts' outcomes.
    outcome: Outcome,
    /// How many of its parts are valid, accepted and so on.
    parts: Counts,
    /// What each gate makes of the parts.
    gates: BTreeMap<GateName, GateCounts>,
    problem: Option<String>,
    first_failure: Option<(Cause, Option<String>, String)>,
}

impl<'g> Judged<'g> {
    pub fn new(whole: &'g mut Ledger, run: Option<&'g mut Ledger>, lists_failures: bool) -> Self {
        let (parts, gates) = Default::default();
        Judged {
            ledgers: [Some(whole), run],
            lists_failures,
            outcome: Outcome::Passed,
            parts,
            gates,
            problem: None,
            first_failure: None,
        }
    }

    /// The record is as [`assess::decode`] gives it.
    pub fn check<'a>(&mut self, prepared: &Prepared<'a>, record: (&str, Option<Fault>), how: Unwrapping) {
        let room = prepared.options.max_errors.max(1);
        let visit = &mut |part: &Assessment<'_, 'a>| {
            self.add_part(prepared, part);
            room
        };
        if let Err(limit) = assess::each_in_record(prepared, record, how, visit) {
            self.give_up(Cause::TooLarge, &advice::past_limit(Side::Answer, limit));
        }
    }

    pub fn give_up(&mut self, cause: Cause, sentence: &str) {
        self.parts.total += 1;
        self.outcome = self.outcome.max(cause.outcome(Outcome::Unchecked));
        if cause.culprit() == Culprit::Setup {
            self.problem = Some(sentence.into());
        }
        for ledger in self.ledgers.iter_mut().flatten() {
            ledger.groups.add_cause(cause, || sentence.into());
        }
        self.first_failure.get_or_insert_with(|| (cause, None, sentence.into()));
    }

    fn add_part<'a>(&mut self, prepared: &Prepared<'a>, part: &Assessment<'_, 'a>) {
        let is_doubted = part.is_valid_in_name_only();
        let cannot_be_compared = part.cause.culprit() == Culprit::Setup;
        let lacks_field = part.answer.context.absence == Some(Absence::MissingField);
        // An answer with no value, such as a refusal, counts against the rate, unless the schema asks for nothing.
        let has_rules = || part.choice.is_ok_and(|choice| !prepared.lacks_keywords(choice));
        self.outcome = self.outcome.max(part.outcome);
        let parts = &mut self.parts;
        parts.total += 1;
        parts.valid += usize::from(part.status == Status::Valid && !is_doubted);
        parts.accepted += usize::from(part.is_accepted() && !is_doubted);
        parts.refused += usize::from(part.is_refused());
        parts.compared +=
            usize::from(!cannot_be_compared && !lacks_field && (part.value.is_some() || has_rules()));
        // Repair takes only a text with one answer.
        parts.repairable = usize::from(
            parts.total == 1 && part.outcome == Outcome::Failed && repair::would_mend(prepared, part),
        );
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
        for ledger in self.ledgers.iter_mut().flatten() {
            ledger.groups.add_part(prepared, part);
        }
        if self.lists_failures && self.first_failure.is_none() {
            self.first_failure = failure_of(prepared, part);
        }
    }

    /// Adds the record to its ledgers. Finding its id takes time, so `labels` is called only where that is needed.
    pub fn close<'l>(self, mut row: Row, is_case: bool, labels: impl Fn() -> &'l Labels) -> Option<Failure> {
        let all = |count| usize::from(count == self.parts.total);
        let any = |count| usize::from(count > 0);
        let counts = Counts {
            total: 1,
            valid: all(self.parts.valid),
            accepted: all(self.parts.accepted),
            refused: any(self.parts.refused),
            passed: usize::from(self.outcome == Outcome::Passed),
            failed: usize::from(self.outcome == Outcome::Failed),
            unchecked: usize::from(self.outcome == Outcome::Unchecked),
            compared: any(self.parts.compared),
            repairable: self.parts.repairable,
        };
        for ledger in self.ledgers.into_iter().flatten() {
            ledger.counts.add(&counts);
            for (&gate, parts) in &self.gates {
                let records = ledger.gates.entry(gate).or_default();
                records.accepted += all(parts.accepted);
                records.unknown += any(parts.unknown);
            }
            ledger.problem = ledger.problem.take().or_else(|| self.problem.clone());
            if is_case && let Some(id) = &labels().id {
                ledger.cases.push(Case { id, number: row.number, passed: counts.passed == 1 });
            }
            if ledger.groups.has_open_record() {
                row.id = labels().id.clone();
                ledger.groups.close_record(&row, self.outcome);
            }
        }
        let (cause, path, message) = self.first_failure.filter(|_| self.lists_failures)?;
        Some(Failure { row, cause, path, message, run: labels().run.clone() })
    }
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
    let first = part.findings.violations.first().zip(part.value).filter(|_| part.cause == Cause::Violation);
    let path = first.map(|(violation, root)| Paths::default().find(root, violation.value).json_path());
    Some((cause, path, compose::sentence_of_cause(prepared, part)))
}
