//! Edits an answer's text: mends mechanical slips, fills in defaults, or undoes a rewrite's encodings. The rest stays as it was.
//!
//! A repair keeps the meaning. Where an edit would be a guess, it is not made.

mod brackets;
mod draft;
mod fixes;
mod pleasantries;
mod restore;

pub use restore::{RestoreOffer, offer_restore, restore};
use serde::Serialize;

use self::draft::Draft;
use super::defaults::{self, Warning};
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment};
use crate::limits;
use crate::read::Text;
use crate::read::answers::{Answer, Context};
use crate::report::{Outcome, Report, Status};
use crate::text::json::{self, Span};
use crate::validate::Allowance;

/// One mended slip can uncover another, as in JSON that was encoded twice.
const ROUNDS: usize = 8;

/// The model's text after some edits, without any API wrapper.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Repair {
    /// The new text.
    pub text: String,
    /// Empty when there was nothing to do.
    pub edits: Vec<Edit>,
    /// The report on the new text. Its `outcome` is never `passed` if words that may matter were dropped.
    pub report: Report,
    /// After filling in defaults: those that were left out, and why.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warnings: Option<Vec<Warning>>,
}

/// One change to the text.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Edit {
    /// What was done.
    pub message: String,
    /// Where, in the pasted answer.
    pub span: Span,
}

pub fn repair(prepared: &Prepared, pasted: Text) -> Option<Repair> {
    let (mut draft, pasted) = only_answer(prepared, pasted)?;
    // One round is nearly always enough, and the report shows that without a further search.
    let has_changed = mend(prepared, &mut draft, 1)?;
    let mut report = draft.report(prepared);
    if has_changed && report.status != Status::Valid && mend(prepared, &mut draft, ROUNDS - 1)? {
        report = draft.report(prepared);
    }
    Some(draft.finish(report, pasted, None))
}

/// Whether a repair would make this answer pass.
pub fn would_mend(prepared: &Prepared, failed: &Assessment) -> bool {
    let Some(mut draft) = Draft::of(prepared, failed) else { return false };
    if draft.drops_meaning
        || mend(prepared, &mut draft, ROUNDS).is_none()
        || failed.answer.is_json() && draft.json.text == failed.answer.body.text
    {
        return false;
    }
    let mended =
        Answer { body: &draft.json, reading: &json::read(&draft.json.text), context: &Context::default() };
    Assessment::of(prepared, Ok(draft.choice), &mended, 1, draft.steps).outcome == Outcome::Passed
}

pub fn fill_defaults(prepared: &Prepared, pasted: Text) -> Option<Repair> {
    let (mut draft, pasted) = only_answer(prepared, pasted)?;
    let schema = Some(prepared.compiled(draft.choice)).filter(|schema| schema.is_usable())?;
    let mut filler = defaults::Filler::new(
        schema,
        Allowance::of_steps(draft.steps, 0),
        limits::ANSWER_BYTES.min(16 * pasted.len() + limits::SCHEMA_BYTES),
    );
    while let Some(replacements) = filler.round(&draft.json.text) {
        draft.apply(replacements);
    }
    let report = draft.report(prepared);
    Some(draft.finish(report, pasted, Some(filler.warnings)))
}

/// A draft of the answer, if the text has exactly one, and that text.
fn only_answer<'t>(prepared: &Prepared, pasted: Text<'t>) -> Option<(Draft, &'t str)> {
    let pasted = assess::decode(pasted);
    let (mut draft, mut count) = (None, 0);
    let visit = &mut |assessment: &Assessment| {
        count += 1;
        draft = if count == 1 { Draft::of(prepared, assessment) } else { None };
        1
    };
    assess::each(prepared, pasted, Unwrapping::of(prepared.options), visit).ok()?;
    Some((draft?, pasted.0))
}

/// Says whether the text has changed.
fn mend(prepared: &Prepared, draft: &mut Draft, rounds: usize) -> Option<bool> {
    if draft.is_known_valid || !prepared.compiled(draft.choice).is_usable() {
        return Some(false);
    }
    for round in 0..rounds {
        let reading = json::read(&draft.json.text);
        let replacements = fixes::find(prepared, draft, reading.value()?);
        if replacements.is_empty() {
            return Some(round > 0);
        }
        draft.apply(replacements);
    }
    Some(true)
}
