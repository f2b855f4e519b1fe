//! Turns an answer to a rewritten schema into one for the original, and checks it against the original.

use serde::Serialize;

use super::Repair;
use super::draft::Draft;
use crate::assess::choose::Unwrapping;
use crate::assess::prepared::{Prepared, SchemaInputs};
use crate::assess::{self, Assessment};
use crate::jobs::rewrite::{pick_in, rewrite};
use crate::limits;
use crate::providers::{self, ChangeEffect, Rewrite, RewriteRequest, Rewritten, Target, Use};
use crate::read::Text;
use crate::read::answers::Channel;
use crate::report::advice::Notes;
use crate::report::compose::{KnownCall, check_calls};
use crate::report::{Cause, NoteKind, Report, Side};
use crate::text::edit::Replacement;
use crate::text::json::{self, Positions, Range, Value};
use crate::text::tree::Json;
use crate::text::writer::Writer;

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

/// One answer on its way back.
struct Restoring {
    draft: Draft,
    /// The name in its call, if it is one.
    called: Option<String>,
    /// Why a value could not be mapped back, and the child indexes that lead to it.
    faults: Vec<(String, Vec<usize>)>,
    is_past_limit: bool,
}

pub fn restore(prepared: &Prepared, pasted: Text, request: &RewriteRequest) -> Option<Repair> {
    let (rewrite, plans) = rewrite(prepared, request).ok()?;
    let mut answers = answers_to(&rewrite, prepared, pasted)?;
    for answer in &mut answers {
        answer.map_back(&plans)?;
    }
    let pasted = assess::decode(pasted).0;
    if answers.len() > 1 {
        join_calls(answers, prepared, pasted)
    } else {
        Some(answers.pop()?.finish(prepared, pasted))
    }
}

pub fn offer_restore(prepared: &Prepared, pasted: Text) -> Option<RestoreOffer> {
    // Each encoding leaves a null, the key "value", a string that holds JSON, or the empty list of an empty map.
    let text = assess::decode(pasted).0;
    let may_be_encoded =
        ["null", "None", "value", "\"{", "\"[", "'{", "[]"].iter().any(|sign| text.contains(sign));
    if !may_be_encoded || prepared.pasted.text.len() > MOST_SCHEMA_BYTES_FOR_OFFER {
        return None;
    }
    LIKELY_TARGETS.into_iter().find_map(|targets| {
        let (rewrite, plans) = rewrite(prepared, &RewriteRequest::new(targets, Use::Format)).ok()?;
        let [mut answer] = answers_to(&rewrite, prepared, pasted)?.try_into().ok()?;
        let was_encoded = answer.has_shape(&plans)? && answer.map_back(&plans)?;
        was_encoded
            .then(|| RestoreOffer { label: rewrite.after.label, restored: answer.finish(prepared, text) })
    })
}

/// The model saw the rewritten schema, so that is what tells its answers from the rest of the paste.
fn answers_to(rewrite: &Rewrite, original: &Prepared, pasted: Text) -> Option<Vec<Restoring>> {
    if !rewrite.changes.iter().any(|change| change.effect == ChangeEffect::ReEncodes) {
        return answers_in(original, pasted);
    }
    let mut inputs = SchemaInputs::new(rewrite.text.as_str().into(), original.options.without_validator());
    inputs.options.tool = pick_in(&inputs.pasted, original).map(String::from).or(inputs.options.tool);
    let mut answers = answers_in(&Prepared::new(&inputs), pasted)?;
    // Of an OpenAPI document or of source code, only the schema that was picked is left.
    if inputs.pasted.choices.len() != original.pasted.choices.len() {
        for Restoring { draft, .. } in &mut answers {
            let label = &inputs.pasted.choices[draft.choice].label;
            let namesake = original.pasted.choices.iter().position(|choice| choice.label == *label);
            draft.choice = namesake.or(original.default_choice())?;
        }
    }
    Some(answers)
}

/// Nothing unless each answer is whole. Nor for a response with several `choices`, whose calls are not all meant to run.
fn answers_in(prepared: &Prepared, pasted: Text) -> Option<Vec<Restoring>> {
    let mut answers = Vec::new();
    let visit = &mut |assessment: &Assessment| {
        let context = assessment.answer.context;
        let called = context.tool.clone().filter(|_| context.channel == Channel::Call);
        let draft =
            Draft::of(prepared, assessment).filter(|_| answers.is_empty() || context.alternative == 0);
        answers.push(draft.map(|draft| Restoring {
            draft,
            called,
            faults: Vec::new(),
            is_past_limit: false,
        }));
        1
    };
    assess::each(prepared, assess::decode(pasted), Unwrapping::of(prepared.options), visit).ok()?;
    answers.into_iter().collect()
}

/// Writes a line of `{"name": …, "arguments": …}` for each. Nothing unless all the answers are calls.
fn join_calls(mut answers: Vec<Restoring>, prepared: &Prepared, pasted: &str) -> Option<Repair> {
    let (mut text, mut calls) = (String::new(), Vec::new());
    for Restoring { draft, called, .. } in &answers {
        // The rewrite may have renamed the tool.
        let declared = prepared.pasted.declared_name(draft.choice).filter(|_| prepared.pasted.has_tools());
        let called = called.as_deref()?;
        let tool = declared.map_or(called.into(), |(name, _)| name.to_text().into_owned());
        // JSON has no line break within a string, so only layout is lost.
        let arguments: String = draft.json.text.split(['\r', '\n']).map(str::trim_ascii).collect();
        let call =
            Json::object().with("name", Json::string(&tool)).with("arguments", Json::verbatim(&arguments));
        let mut line = Writer::spaced();
        call.write(&mut line);
        text.extend([if calls.is_empty() { "" } else { "\n" }, &line.into_text()]);
        let end = text.len() - "}".len();
        calls.push(KnownCall { tool, choice: draft.choice, arguments: end - arguments.len()..end });
    }
    let mut notes = Notes::new(Side::Answer, &text);
    let report = check_calls(prepared, &text, &calls, &mut |index, report| {
        answers[index].draft.doubt_dropped_words(report);
        answers[index].fail_for_faults(&text, calls[index].arguments.clone(), &mut notes, report);
    });
    let mut positions = Positions::new(pasted);
    let edits = answers.iter_mut().flat_map(|answer| answer.draft.take_edits(&mut positions)).collect();
    drop(notes);
    Some(Repair { text, edits, report, warnings: None })
}

impl Restoring {
    fn plan_among<'p, 'a>(&self, plans: &'p [Rewritten<'a>]) -> Option<&'p Rewritten<'a>> {
        plans.iter().find(|plan| plan.choice == self.draft.choice)
    }

    fn has_shape(&self, plans: &[Rewritten]) -> Option<bool> {
        let reading = json::read(&self.draft.json.text);
        Some(providers::has_shape(self.plan_among(plans)?, reading.value()?, self.draft.steps))
    }

    /// Says whether anything in it was encoded.
    fn map_back(&mut self, plans: &[Rewritten]) -> Option<bool> {
        let Some(plan) = self.plan_among(plans) else { return Some(false) };
        let reading = json::read(&self.draft.json.text);
        let answer = reading.value()?;
        let (restored, range) = (providers::restore(plan, answer, self.draft.steps), answer.range());
        drop(reading);
        (self.faults, self.is_past_limit) = (restored.faults, restored.is_past_limit);
        if restored.edits.is_empty() {
            return Some(!self.faults.is_empty());
        }
        restored.edits.into_iter().for_each(|(message, range)| self.draft.tell(message, range));
        self.draft.apply(vec![Replacement::new(range, restored.text)]);
        Some(true)
    }

    fn finish(self, prepared: &Prepared, pasted: &str) -> Repair {
        let (mut report, text) = (self.draft.report(prepared), &self.draft.json.text);
        self.fail_for_faults(text, 0..text.len(), &mut Notes::new(Side::Answer, text), &mut report);
        self.draft.finish(report, pasted, None)
    }

    /// A value that was left as it came may even fit the original, as any string fits `{}`. It fails all the same.
    /// `range` is where this answer stands in the text that the report is about.
    fn fail_for_faults(&self, text: &str, range: Range, notes: &mut Notes, report: &mut Report) {
        if self.faults.is_empty() {
            return;
        }
        let (kind, cause) = if self.is_past_limit {
            (NoteKind::Limit, Cause::TooLarge)
        } else {
            (NoteKind::NotRestored, Cause::NotRestored)
        };
        let reading = json::read(&text[range.clone()]);
        for (message, route) in self.faults.iter().take(limits::SCHEMA_REMARKS) {
            let follow = |root: Value<'_>| {
                Some(route.iter().try_fold(root, |outer, &index| outer.values().nth(index))?.range())
            };
            let within = reading.value().and_then(follow);
            notes.add(
                kind,
                message.clone(),
                within.map(|own| range.start + own.start..range.start + own.end),
            );
        }
        report.notes.splice(0..0, notes.list.drain(..));
        report.set_cause(cause);
    }
}
