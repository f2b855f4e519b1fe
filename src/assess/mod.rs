//! What happened to one answer, as data. Reports, batches and repair all start from here, and none of
//! them classifies again.

mod cause;
pub mod choose;
mod doubts;
mod gated;
mod judgement;
mod outcome;
pub mod prepared;
mod unread;
mod unseen;
mod validated;
pub mod whole;

pub use cause::{Cause, Culprit};
use choose::Unwrapping;
pub use doubts::{Doubts, Escape};
pub use judgement::RawVerdict;
pub use outcome::{Outcome, Severity, Status};

use crate::assess::prepared::Prepared;
use crate::gates::ajv::{self, Ajv, Unbuilt};
use crate::gates::{Estimate, GateName};
use crate::limits::{self, Limit};
use crate::read::Text;
use crate::read::answers::Answer;
use crate::read::schemas::Unchosen;
use crate::read::source::Unread;
use crate::text::json::{Fault, Value};
use crate::validate::{self, Allowance, Findings};

/// Borrows from the answer and the compiled schema (`'x`), and from the schema's text (`'a`).
pub struct Assessment<'x, 'a> {
    pub answer: &'x Answer<'x>,
    /// Which of the pasted schemas the answer is for.
    pub choice: Result<usize, Unchosen<'x>>,
    /// The value that was held to the schema.
    pub value: Option<Value<'x>>,
    /// The steps that each walk over this answer may take.
    pub steps: u64,
    pub findings: Findings<'x, 'a, 'x>,
    /// Absent where Ajv is given no JSON, and has not refused the schema first.
    pub ajv: Option<ajv::AjvOutcome<'x>>,
    /// One for each gate that was asked for, and for the likely one.
    pub estimates: Vec<Estimate<'x>>,
    pub likely_gate: Option<GateName>,
    /// The library whose word the outcome follows, in place of the violations and Ajv.
    pub deciding_gate: Option<GateName>,
    /// The first place in the schema's source code that the answer reaches, and that was not read.
    pub unread: Option<&'x Unread>,
    pub doubts: Doubts<'x>,
    pub status: Status,
    pub cause: Cause,
    pub outcome: Outcome,
}

/// Calls `visit` on the assessment of each answer in the text. It gives how many violations the next may list.
pub fn each<'a>(
    prepared: &Prepared<'a>,
    answer: (&str, Option<Fault>),
    how: Unwrapping,
    visit: &mut dyn FnMut(&Assessment<'_, 'a>) -> usize,
) -> Result<(), Limit> {
    each_within(u64::MAX, prepared, answer, how, visit)
}

/// As [`each`], with the lower limit on work that a log's record has.
pub fn each_in_record<'a>(
    prepared: &Prepared<'a>,
    record: (&str, Option<Fault>),
    how: Unwrapping,
    visit: &mut dyn FnMut(&Assessment<'_, 'a>) -> usize,
) -> Result<(), Limit> {
    each_within(
        limits::record_step_budget(prepared.pasted.text.len(), record.0.len()),
        prepared,
        record,
        how,
        visit,
    )
}

fn each_within<'a>(
    most_steps: u64,
    prepared: &Prepared<'a>,
    answer: (&str, Option<Fault>),
    how: Unwrapping,
    visit: &mut dyn FnMut(&Assessment<'_, 'a>) -> usize,
) -> Result<(), Limit> {
    let mut number = 0;
    let mut room = prepared.options.max_errors.max(1);
    let mut is_past_limit = false;
    choose::each_answer(prepared, answer, how, &mut |answer| {
        if !is_past_limit {
            number += 1;
            // The values in one reply all have that whole reply as their body.
            let own_bytes = answer.reading.partial().map_or(0, |value| value.range().len());
            let steps = limits::part_step_budget(prepared.pasted.text.len(), own_bytes, number);
            let choice = prepared.choose_for(answer.context);
            let assessment = Assessment::of(prepared, choice, &answer, room, steps.min(most_steps));
            is_past_limit = assessment.status == Status::TooLarge;
            room = visit(&assessment);
        }
    })
}

pub fn decode(answer: Text<'_>) -> (&str, Option<Fault>) {
    answer.decode(limits::ANSWER_BYTES)
}

impl<'x, 'a> Assessment<'x, 'a> {
    /// Lists at most `room` violations.
    pub fn of(
        prepared: &'x Prepared<'a>,
        choice: Result<usize, Unchosen<'x>>,
        answer: &'x Answer<'x>,
        room: usize,
        steps: u64,
    ) -> Self {
        let mut assessment = Assessment {
            answer,
            choice,
            value: None,
            steps,
            findings: Findings::default(),
            ajv: None,
            estimates: Vec::new(),
            likely_gate: None,
            deciding_gate: prepared.deciding_gate(),
            unread: None,
            doubts: Doubts::default(),
            status: Status::Undecided,
            cause: Cause::Incomplete,
            outcome: Outcome::Unchecked,
        };
        let pasted_value = answer.reading.value().filter(|_| !answer.context.is_from_protocol());
        if pasted_value.is_some_and(|value| whole::is_swapped_with_reply(prepared.pasted, value)) {
            assessment.doubts.are_swapped = true;
        } else if let Ok(choice) = choice
            && answer.reading.limit().is_none()
        {
            assessment.compare(prepared, choice, room);
            assessment.unread = assessment.find_unread(prepared);
        }
        assessment.judge(prepared);
        assessment
    }

    /// The answer's value, if the model's text is JSON as sent.
    pub fn json(&self) -> Option<Value<'x>> {
        if self.answer.is_json() { self.answer.reading.value() } else { None }
    }

    fn compare(&mut self, prepared: &'x Prepared<'a>, choice: usize, room: usize) {
        let schema = prepared.compiled(choice);
        let value = self.answer.reading.value();
        self.doubts.are_swapped = value.is_some_and(|value| whole::are_swapped(schema, value));
        if self.doubts.are_swapped || prepared.elision(choice).is_some() {
            return;
        }
        let mut is_valid = false;
        if let Some(root) = value
            && schema.is_usable()
        {
            let allowance = Allowance::of_steps(self.steps, room);
            self.value = Some(root);
            self.findings = validate::validate(schema, root, allowance);
            is_valid = self.findings.violations.is_empty() && self.findings.halt.is_none();
            unseen::excuse(&mut self.findings.violations, self.answer, root);
            self.doubts =
                Doubts::of(prepared, choice, self.answer.context, root, self.findings.violations.is_empty());
        }
        let steps = self.steps;
        self.ajv = match self.json() {
            Some(json) if is_valid && prepared.ajv_agrees_on(choice, json) => {
                debug_assert!(!matches!(
                    prepared.ajv(choice).judge(json, steps),
                    ajv::AjvOutcome::Refused(_)
                ));
                Some(ajv::AjvOutcome::Accepted(Default::default()))
            }
            json => ask_ajv(prepared.ajv(choice), json, steps),
        };
        if self.has_no_text() {
            return;
        }
        if prepared.options.likely_gate {
            self.likely_gate = prepared.gate_subject(choice).likely_gate();
        }
        for &gate in prepared.options.gates.iter().chain(&self.deciding_gate).chain(&self.likely_gate) {
            if self.estimate_of(gate).is_none() {
                self.estimates.push(self.ask_gate(prepared, choice, gate, steps));
            }
        }
    }
}

/// Nothing where the text is not JSON, unless Ajv has refused the schema before it comes to that.
pub fn ask_ajv<'a: 'v, 'v>(
    gate: &Ajv<'a>,
    json: Option<Value<'v>>,
    steps: u64,
) -> Option<ajv::AjvOutcome<'v>> {
    match (json, gate.unbuilt()) {
        (Some(value), _) => Some(gate.judge(value, steps)),
        (None, Some(refused @ Unbuilt::Refused(..))) => Some(ajv::AjvOutcome::Unbuilt(refused.clone())),
        (None, _) => None,
    }
}
