//! Turns an answer to a rewritten schema into one for the original, and checks it against the original.

use serde::Serialize;

use super::{Repair, only_answer};
use crate::assess;
use crate::assess::prepared::{Prepared, SchemaInputs};
use crate::limits;
use crate::providers::{self, Restored, RewriteInput, RewriteRequest, Target, Use};
use crate::read::Text;
use crate::report::advice::Notes;
use crate::report::{Cause, NoteKind, Report, Side};
use crate::text::edit::Replacement;
use crate::text::json::{self, Value};

/// The rewrites that change the shape of answers, the commonest first.
const LIKELY_TARGETS: [&[Target]; 4] = [
    &[Target::OpenAi],
    &[Target::Anthropic],
    &[Target::OpenAi, Target::Anthropic, Target::Gemini],
    &[Target::GeminiOpenApi],
];
/// Nobody asked for an offer, so a larger schema, whose rewrites take a noticeable time, gets none.
const MOST_SCHEMA_BYTES_FOR_OFFER: usize = 200_000;

/// An answer that has the shape of a rewrite, mapped back.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct RestoreOffer {
    /// What that rewrite is for, such as `OpenAI strict`.
    pub label: String,
    /// As `restore` gives it.
    pub restored: Repair,
}

pub fn restore(prepared: &Prepared, pasted: Text, request: &RewriteRequest) -> Option<Repair> {
    attempt(prepared, pasted, request, false).map(|offer| offer.restored)
}

pub fn offer_restore(prepared: &Prepared, pasted: Text) -> Option<RestoreOffer> {
    // Each encoding leaves a null, the key "value", a string that holds JSON, or the empty list of an empty map.
    let text = assess::decode(pasted).0;
    let may_be_encoded =
        ["null", "None", "value", "\"{", "\"[", "'{", "[]"].iter().any(|sign| text.contains(sign));
    if !may_be_encoded || prepared.pasted.text.len() > MOST_SCHEMA_BYTES_FOR_OFFER {
        return None;
    }
    let offer = |targets| attempt(prepared, pasted, &RewriteRequest::new(targets, Use::Format), true);
    LIKELY_TARGETS.into_iter().find_map(offer)
}

/// For a rewrite that `is_guessed`, nothing unless the answer has its shape and not the original's.
fn attempt(
    prepared: &Prepared,
    pasted: Text,
    request: &RewriteRequest,
    is_guessed: bool,
) -> Option<RestoreOffer> {
    let input = RewriteInput {
        pasted: prepared.pasted,
        options: prepared.options,
        compiled: &|choice| prepared.compiled_as_written(choice),
    };
    let mut plans = Vec::new();
    let rewrite =
        providers::rewrite_each(&input, request, &mut |choice, plan| plans.push((choice, plan))).ok()?;

    // The model saw the rewritten schema, so that is what tells its answer from the rest of the paste.
    let (mut draft, pasted) =
        if rewrite.changes.iter().any(|change| change.effect == providers::ChangeEffect::ReEncodes) {
            let inputs =
                SchemaInputs::new(rewrite.text.as_str().into(), prepared.options.without_validator());
            let (mut draft, pasted) = only_answer(&Prepared::new(&inputs), pasted)?;
            // Of an OpenAPI document, only the schema that was picked is left.
            if inputs.pasted.choices.len() != prepared.pasted.choices.len() {
                let label = &inputs.pasted.choices[draft.choice].label;
                let namesake = prepared.pasted.choices.iter().position(|choice| choice.label == *label);
                draft.choice = namesake.or(prepared.default_choice())?;
            }
            (draft, pasted)
        } else {
            only_answer(prepared, pasted)?
        };

    let (mut faults, mut was_encoded, mut cause) = (Vec::new(), false, Cause::NotRestored);
    if let Some((_, plan)) = plans.iter().find(|(choice, _)| *choice == draft.choice) {
        let reading = json::read(&draft.json.text);
        let answer = reading.value().filter(|&answer| !is_guessed || providers::has_shape(plan, answer))?;
        let (restored, range) = (providers::restore(plan, answer), answer.range());
        drop(reading);
        let Restored { text, edits, .. } = restored;
        faults = restored.faults;
        if restored.is_past_limit {
            cause = Cause::TooLarge;
        }
        was_encoded = !(edits.is_empty() && faults.is_empty());
        if !edits.is_empty() {
            edits.into_iter().for_each(|(message, range)| draft.tell(message, range));
            draft.apply(vec![Replacement::new(range, text)]);
        }
    }
    if is_guessed && !was_encoded {
        return None;
    }
    let report = draft.report(prepared);
    let mut restored = draft.finish(report, pasted, None);
    fail_for(faults, cause, &restored.text, &mut restored.report);
    Some(RestoreOffer { label: rewrite.after.label, restored })
}

/// A value that was left as it came may even fit the original, as any string fits `{}`. It fails all the same.
fn fail_for(faults: Vec<(String, Vec<usize>)>, cause: Cause, text: &str, report: &mut Report) {
    if faults.is_empty() {
        return;
    }
    let (reading, mut notes) = (json::read(text), Notes::new(Side::Answer, text));
    let kind = if cause == Cause::TooLarge { NoteKind::Limit } else { NoteKind::NotRestored };
    for (message, route) in faults.into_iter().take(limits::SCHEMA_REMARKS) {
        let value = reading
            .value()
            .and_then(|root| route.into_iter().try_fold(root, |outer, index| outer.values().nth(index)));
        notes.add(kind, message, value.map(Value::range));
    }
    report.notes.splice(0..0, notes.list);
    report.set_cause(cause);
}
