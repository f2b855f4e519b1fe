//! What happened to one answer, as data. Reports, batches and repair all start from here, and none of
//! them classifies again.

mod cause;
pub mod choose;
mod gated;
mod judgement;
mod outcome;
pub mod prepared;
mod unread;
mod unseen;
mod validated;
pub mod whole;

pub use cause::{Cause, Culprit};
use choose::{Rival, Unwrapping};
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
use crate::schema::Coverage;
use crate::text::json::Value;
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

/// Signs that what was checked is not what the user meant to check.
#[derive(Default)]
pub struct Doubts<'x> {
    pub are_swapped: bool,
    pub is_schema_echo: bool,
    /// The schema names none of the answer's keys.
    pub misses_every_key: bool,
    /// The schema has rules only for another kind of value, and no `type`.
    pub slips_past: bool,
    /// The value inside the one level that the schema does not have.
    pub extra_level: Option<Value<'x>>,
    /// Fields that look more like the answer than the whole does.
    pub rivals: Vec<Rival>,
    /// Present if the answer fits, but the schema names fewer than half of its keys.
    pub little_described: Option<Coverage>,
}

/// Calls `visit` on the assessment of each answer in the text. It gives how many violations the next may list.
pub fn each<'a>(
    prepared: &Prepared<'a>,
    answer: (&str, Option<crate::text::json::Fault>),
    how: Unwrapping,
    visit: &mut dyn FnMut(&Assessment<'_, 'a>) -> usize,
) -> Result<(), Limit> {
    each_within(u64::MAX, prepared, answer, how, visit)
}

/// The same for a record of a log, which has fewer steps than a text that is checked alone.
pub fn each_in_record<'a>(
    prepared: &Prepared<'a>,
    record: (&str, Option<crate::text::json::Fault>),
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
    answer: (&str, Option<crate::text::json::Fault>),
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

pub fn decode(answer: Text<'_>) -> (&str, Option<crate::text::json::Fault>) {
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
            self.doubt(prepared, choice, root);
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
            if self.estimates.iter().all(|estimate| estimate.gate != gate) {
                self.estimates.push(self.ask_gate(prepared, choice, gate, steps));
            }
        }
    }

    fn doubt(&mut self, prepared: &Prepared, choice: usize, root: Value<'x>) {
        let outline = prepared.outline_of(choice);
        let doubts = &mut self.doubts;
        doubts.is_schema_echo = whole::is_schema_echo(prepared.compiled(choice), outline, root);
        let coverage = outline.coverage(root);
        let is_all_named = coverage.keys > 0 && coverage.named == coverage.keys;
        // Where the text inside fits too, the answer passes whichever of the two is meant.
        let hides_failure = || {
            self.findings.violations.is_empty()
                && choose::wraps_answer_text(root, outline, &|inner| {
                    inner.is_open() || !prepared.admits(inner)
                })
        };
        if doubts.is_schema_echo || is_all_named && !hides_failure() {
            return;
        }
        if self.findings.violations.is_empty() {
            doubts.misses_every_key = outline.misses_every_key(root);
            doubts.slips_past = whole::slips_past(prepared.compiled(choice), outline, root);
            let is_little = 2 * coverage.named < coverage.keys && outline.checks_only_named_keys(root);
            doubts.little_described = (is_little && !doubts.misses_every_key).then_some(coverage);
        }
        doubts.extra_level = whole::extra_level(outline, root);
        // A protocol or the user has said that this is the answer. A string that holds JSON gets a hint instead,
        // unless its quotes show that a console printed it.
        let context = self.answer.context;
        let is_settled = context.is_from_protocol() || context.is_meant_whole || !prepared.options.unwrap;
        let is_python_string = root.source().starts_with('\'');
        if !is_settled && doubts.extra_level.is_none() && (root.is_container() || is_python_string) {
            doubts.rivals = choose::rivals_in(root, outline, Some(prepared.compiled(choice)));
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
