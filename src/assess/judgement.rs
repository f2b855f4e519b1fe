//! From an assessment's facts to its cause, status and outcome. Nothing else in Misfit ranks faults.

use super::choose::Rival;
use super::prepared::Prepared;
use super::{Assessment, Cause, Culprit, Escape, Outcome, Status};
use crate::gates::ajv::{AjvOutcome, Unbuilt};
use crate::limits::Limit;
use crate::read::Side;
use crate::read::answers::{Absence, Channel, Ending, Misdelivery, Rejecter};
use crate::read::schemas::{Role, Unchosen};
use crate::schema::{Level, Unreadable};
use crate::validate::Halt;

/// Ajv's verdict, before it is put into words.
pub enum RawVerdict<'r, 'x> {
    /// The caller's code would have no text to hand to Ajv.
    NoAnswer,
    NoSchema(Unchosen<'x>),
    /// `JSON.parse` throws before Ajv runs.
    NotJson,
    /// The text is JSON, but the schema is too incomplete to compile.
    NotRun,
    Ran(&'r AjvOutcome<'r>),
}

impl<'x> Assessment<'x, '_> {
    pub(super) fn judge(&mut self, prepared: &Prepared) {
        self.cause = self
            .trouble_with_schema(prepared)
            .or_else(|| self.trouble_with_delivery(prepared))
            .unwrap_or_else(|| self.cause_in_content(prepared));
        self.status = self.find_status(prepared);
        if !self.reaches_gate() {
            self.estimates.clear();
            self.likely_gate = None;
        }
        let is_at_fault = matches!(self.status, Status::Invalid | Status::NotJson) || self.is_refused();
        self.outcome = match self.deciding_gate {
            Some(gate) => self.outcome_by(gate),
            None => self.cause.outcome(if is_at_fault { Outcome::Failed } else { Outcome::Passed }),
        };
        if prepared.options.validator().is_some() {
            self.follow_validator();
        }
    }

    /// What must change for the answer to pass.
    pub fn culprit(&self) -> Culprit {
        if self.deciding_gate.is_some() && self.impossible_date().is_some() {
            Culprit::Setup
        } else if self.answer.context.rejecter == Some(Rejecter::Server) {
            // The request failed, but because of what the model wrote.
            Culprit::Answer
        } else if self.cause == Cause::CutOff && self.answer.ending() == Ending::Unknown {
            // Nothing shows that a shorter answer would help.
            Culprit::Paste
        } else {
            self.cause.culprit()
        }
    }

    /// The limit that was reached, and by which text.
    pub fn limit(&self, prepared: &Prepared) -> Option<(Side, Limit)> {
        if let Some(limit) = self.answer.reading.limit() {
            return Some((Side::Answer, limit));
        }
        let limit = match (prepared.pasted.fault.as_ref().and_then(Unreadable::limit), &self.findings.halt) {
            (Some(limit), _) | (_, &Some(Halt::Limit(limit))) => limit,
            _ => prepared.compiled(self.choice.ok()?).limit()?,
        };
        Some((Side::Schema, limit))
    }

    /// Whether the schema is a tool's `outputSchema`, and the tool's result has only text.
    pub fn lacks_structured_content(&self, prepared: &Prepared) -> bool {
        self.answer.context.misdelivery == Some(Misdelivery::Unstructured)
            && self.choice.is_ok_and(|choice| prepared.pasted.choices[choice].role == Role::Output)
    }

    /// Whether there is no text at all, for a reason that the context gives.
    pub fn has_no_text(&self) -> bool {
        let context = self.answer.context;
        let is_explained = context.absence.is_some()
            || context.misdelivery.is_some()
            || self.answer.ending() != Ending::Whole;
        self.answer.body.text.is_empty() && is_explained
    }

    /// Whether a gate would be handed the model's text, or the lack of it.
    fn reaches_gate(&self) -> bool {
        match self.cause {
            Cause::Swapped | Cause::NotAnAnswer | Cause::MissingField => false,
            Cause::Failed | Cause::Elided => !self.has_no_text(),
            Cause::CallAsText => !self.answer.is_json(),
            Cause::NoAnswer => matches!(self.answer.context.absence, None | Some(Absence::Empty)),
            _ => true,
        }
    }

    /// The verdict that goes with what one set-up of Ajv did, if it was run.
    pub fn verdict<'r>(&self, run: Option<&'r AjvOutcome<'r>>) -> RawVerdict<'r, 'x> {
        match (self.choice, run) {
            (_, Some(refused @ AjvOutcome::Unbuilt(Unbuilt::Refused(..)))) => RawVerdict::Ran(refused),
            _ if !self.reaches_gate() => RawVerdict::NoAnswer,
            (Err(unchosen), _) => RawVerdict::NoSchema(unchosen),
            (_, Some(run)) => RawVerdict::Ran(run),
            (_, None) if self.answer.is_json() || self.answer.reading.limit().is_some() => RawVerdict::NotRun,
            (_, None) => RawVerdict::NotJson,
        }
    }

    pub fn is_refused(&self) -> bool {
        matches!(
            self.verdict(self.ajv.as_ref()),
            RawVerdict::NotJson | RawVerdict::Ran(AjvOutcome::Refused(_))
        )
    }

    pub fn is_accepted(&self) -> bool {
        matches!(self.verdict(self.ajv.as_ref()), RawVerdict::Ran(AjvOutcome::Accepted(_)))
    }

    fn trouble_with_schema(&self, prepared: &Prepared) -> Option<Cause> {
        if self.limit(prepared).is_some() {
            Some(Cause::TooLarge)
        } else if self.doubts.are_swapped {
            Some(Cause::Swapped)
        } else if self.is_schema_unusable(prepared) {
            Some(Cause::BadSchema)
        } else {
            None
        }
    }

    fn is_schema_unusable(&self, prepared: &Prepared) -> bool {
        let is_unusable =
            |choice| !prepared.compiled(choice).is_usable() || prepared.elision(choice).is_some();
        prepared.pasted.fault.is_some()
            || self.choice.is_ok_and(is_unusable)
            || matches!(self.findings.halt, Some(Halt::Loop(_)))
    }

    /// What kept a whole answer from arriving where it was expected.
    fn trouble_with_delivery(&self, prepared: &Prepared) -> Option<Cause> {
        let context = self.answer.context;
        Some(match (self.answer.ending(), &context.absence, self.choice) {
            (_, Some(Absence::ValidatorError | Absence::Exception), _) => Cause::NotAnAnswer,
            (Ending::Failed, ..) => Cause::Failed,
            (Ending::Refused, ..) => Cause::Refusal,
            _ if self.answer.elision().is_some() => Cause::Elided,
            (Ending::CutOff | Ending::Unknown, ..) => Cause::CutOff,
            (_, Some(Absence::MissingField), _) => Cause::MissingField,
            _ if context.misdelivery == Some(Misdelivery::CallAsText) && context.channel == Channel::Call => {
                Cause::CallAsText
            }
            (_, Some(_), _) | (.., Err(Unchosen::NoCall | Unchosen::Undescribed(_))) => Cause::NoAnswer,
            _ if self.lacks_structured_content(prepared) => Cause::NoAnswer,
            (.., Err(Unchosen::UnknownTool(_))) => Cause::UnknownTool,
            (.., Err(Unchosen::Several)) => Cause::ChooseTool,
            _ => return None,
        })
    }

    fn cause_in_content(&self, prepared: &Prepared) -> Cause {
        let has_violation = !self.findings.violations.is_empty();
        // An answer that has some of the schema's keys and fails is more likely wrong than a wrapper.
        let is_wrapper_likely = |rival: &Rival| {
            let names_no_key =
                |choice| self.value.is_some_and(|root| !prepared.outline_of(choice).names_any_key(root));
            rival.is_encoded || !has_violation || self.choice.is_ok_and(names_no_key)
        };
        // Under a schema for any object, or for schemas, an answer may well be one.
        let wants_other_keys = |choice| {
            let outline = prepared.outline_of(choice);
            outline.names_some()
                && !outline.names(Level::Root, b"properties")
                && !self.answer.context.is_meant_whole
        };
        if self.doubts.rivals.first().is_some_and(is_wrapper_likely) {
            Cause::AnswerInside
        } else if !self.answer.is_json() {
            Cause::NotJson
        } else if has_violation {
            Cause::Violation
        } else if self.unread.is_some() {
            Cause::Unread
        } else if self.choice.is_ok_and(|choice| prepared.lacks_keywords(choice)) {
            Cause::NoKeywords
        } else if self.findings.halt.is_some()
            || self.choice.is_ok_and(|choice| prepared.has_unchecked_constraints(choice))
            || self.answer.context.rejecter == Some(Rejecter::Code)
        {
            Cause::Incomplete
        } else if self
            .doubts
            .escape
            .is_some_and(|escape| !matches!(escape, Escape::OtherKeys) || !self.uses_other_keys())
            || self.doubts.is_schema_echo && self.choice.is_ok_and(wants_other_keys)
        {
            Cause::NothingChecked
        } else if matches!(self.ajv, Some(AjvOutcome::Accepted(_))) {
            Cause::Match
        } else {
            Cause::GateOnly
        }
    }

    fn find_status(&self, prepared: &Prepared) -> Status {
        let is_text_due = match self.cause {
            Cause::Swapped | Cause::NotAnAnswer | Cause::MissingField => false,
            Cause::Elided => !self.has_no_text(),
            _ => {
                !matches!(self.choice, Err(Unchosen::NoCall | Unchosen::Undescribed(_))) || self.has_no_text()
            }
        };
        // A record around the answer can still be valid by the specification. If the answer is JSON in a string,
        // the schema has not seen it, so the status stays undecided.
        let is_whole_valid = self.cause == Cause::AnswerInside
            && self.findings.halt.is_none()
            && self.doubts.rivals.iter().all(|rival| !rival.is_encoded);
        // To the specification, a constraint in a description is only text. So one that was not checked leaves
        // the status alone, and only keeps the answer from passing.
        let is_valid_as_written = self.cause == Cause::Incomplete
            && self.findings.halt.is_none()
            && self.choice.is_ok_and(|choice| prepared.has_unchecked_constraints(choice));
        if self.cause == Cause::TooLarge {
            Status::TooLarge
        } else if self.is_schema_unusable(prepared) {
            Status::BadSchema
        } else if is_text_due && !self.answer.is_json() {
            Status::NotJson
        } else if !self.findings.violations.is_empty() {
            Status::Invalid
        } else if is_whole_valid
            || is_valid_as_written
            || matches!(self.cause, Cause::Match | Cause::GateOnly | Cause::NothingChecked)
        {
            Status::Valid
        } else {
            Status::Undecided
        }
    }

    /// Whether the status says little, since the answer itself may not have been looked at.
    pub fn is_valid_in_name_only(&self) -> bool {
        matches!(self.cause, Cause::AnswerInside | Cause::NothingChecked)
    }
}
