//! Edits an answer's text: mends mechanical slips, or fills in defaults. The rest stays as it was.

use hashbrown::HashSet;
use serde::Serialize;

use super::defaults::{self, Warning};
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment, whole};
use crate::limits;
use crate::read::Text;
use crate::read::answers::{self, Answer, Context, Ending, SurroundingKind};
use crate::report::advice::{HintFinder, slips};
use crate::report::compose::check_as;
use crate::report::{Outcome, Report};
use crate::text::edit::{self, Replacement};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Paths, Positions, Range, Span, Value};
use crate::validate::{self, Allowance};

/// One mended slip can uncover another, as in JSON that was encoded twice.
const ROUNDS: usize = 8;
/// Violations looked at in one round.
const VIOLATIONS: usize = 100_000;
/// A level with one of these names, or the tool's, says nothing about what is in it. `exclude` would.
const NEUTRAL_NAMES: [&str; 4] = ["output", "result", "data", "properties"];

/// The model's text after some edits, without any API wrapper.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Repair {
    /// The new text.
    pub text: String,
    /// Empty when there was nothing to do.
    pub edits: Vec<Edit>,
    /// The report on the new text.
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

/// An answer's text while it is edited, with the edits so far by their range in the pasted text.
struct EditedAnswer {
    json: Excerpt<'static>,
    edits: Vec<(String, Range)>,
    choice: usize,
    /// The tool that was called.
    tool: Option<String>,
}

impl EditedAnswer {
    /// Takes the JSON out of its surroundings and mends its syntax. Nothing if any of that is a guess.
    fn of(prepared: &Prepared, answer: &Answer) -> Option<EditedAnswer> {
        let context = answer.context;
        let is_whole =
            answer.reading.fault.is_none() && answer.ending() == Ending::Whole && context.absence.is_none();
        if !is_whole || context.is_unsafe_to_extract {
            return None;
        }
        let value = answer.reading.value()?;
        let choice = prepared.choose_for(context).ok()?;
        let mend = |slip: &json::Slip| {
            Some(
                Replacement::new(slip.range.clone(), slip.replacement.clone()?)
                    .because(slips::slip(slip.kind).1),
            )
        };
        let mut replacements = answer.reading.slips.iter().map(mend).collect::<Option<Vec<_>>>()?;
        let (body, around) = (answer.body, &answer.context.surroundings);
        if around.iter().any(|around| around.kind == SurroundingKind::Json) {
            return None;
        }
        let kept = if around.is_empty() { 0..body.text.len() } else { value.range() };
        let json = edit::apply_within(&body.text, &body.origin, kept, &mut replacements);
        let removed = around
            .iter()
            .map(|around| (format!("Removed {}.", slips::surrounding(around)), around.range.clone()));
        let mut edits = Vec::new();
        if context.wrapper.is_some() {
            let message = "Took the answer out of its wrapper, and left out the rest.";
            edits.push((message.into(), body.origin.locate(value.range())));
        }
        edits.extend(removed);
        edits.extend(replacements.into_iter().map(|mend| (mend.reason, body.origin.locate(mend.range))));
        Some(EditedAnswer { json, edits, choice, tool: context.tool.clone() })
    }

    fn apply(&mut self, mut replacements: Vec<Replacement>) {
        let edited = edit::apply_within(
            &self.json.text,
            &self.json.origin,
            0..self.json.text.len(),
            &mut replacements,
        );
        let told = replacements.into_iter().filter(|replacement| !replacement.reason.is_empty());
        self.edits
            .extend(told.map(|replacement| (replacement.reason, self.json.origin.locate(replacement.range))));
        self.json = edited;
    }

    fn finish(mut self, prepared: &Prepared, pasted: &str, warnings: Option<Vec<Warning>>) -> Repair {
        let mut positions = Positions::new(pasted);
        self.edits.sort_by_cached_key(|(_, range)| range.start);
        Repair {
            report: check_as(prepared, self.choice, &self.json.text),
            text: self.json.text.into_owned(),
            edits: self
                .edits
                .into_iter()
                .map(|(message, range)| Edit { message, span: positions.span(range) })
                .collect(),
            warnings,
        }
    }
}

/// The one answer in a text, and that text.
fn only_answer<'t>(prepared: &Prepared, pasted: Text<'t>) -> Option<(EditedAnswer, &'t str)> {
    let (text, fault) = assess::decode(pasted);
    let (mut edited, mut count) = (None, 0);
    let visit = &mut |answer: Answer| {
        count += 1;
        edited = if count == 1 { EditedAnswer::of(prepared, &answer) } else { None };
    };
    answers::each_answer(text, fault, prepared.unwrapping(), visit).ok()?;
    Some((edited?, text))
}

pub fn repair(prepared: &Prepared, pasted: Text) -> Option<Repair> {
    let (mut answer, pasted) = only_answer(prepared, pasted)?;
    answer.mend(prepared)?;
    Some(answer.finish(prepared, pasted, None))
}

/// Whether a repair would make this answer pass.
pub fn would_mend(prepared: &Prepared, failed: &Assessment) -> bool {
    let Some(mut edited) = EditedAnswer::of(prepared, failed.answer) else { return false };
    if edited.mend(prepared).is_none()
        || failed.answer.is_json() && edited.json.text == failed.answer.body.text
    {
        return false;
    }
    let mended =
        Answer { body: &edited.json, reading: &json::read(&edited.json.text), context: &Context::default() };
    Assessment::of(prepared, Ok(edited.choice), &mended, 1).outcome == Outcome::Passed
}

impl EditedAnswer {
    fn mend(&mut self, prepared: &Prepared) -> Option<()> {
        if !prepared.compiled(self.choice).is_usable() {
            return Some(());
        }
        for _ in 0..ROUNDS {
            let reading = json::read(&self.json.text);
            let replacements = fixes(prepared, self, reading.value()?);
            if replacements.is_empty() {
                break;
            }
            self.apply(replacements);
        }
        Some(())
    }

    /// Whether the one level around the value can go without changing what the answer says.
    fn has_neutral_level(&self, prepared: &Prepared, root: Value) -> bool {
        let Some(member) = root.members().next() else { return true };
        let own_names = [self.tool.as_deref(), Some(&*prepared.pasted.choices[self.choice].label)];
        let mut neutral = NEUTRAL_NAMES.into_iter().chain(own_names.into_iter().flatten());
        !member.name().is_empty() && neutral.any(|name| name.as_bytes().eq_ignore_ascii_case(member.name()))
    }
}

fn fixes(prepared: &Prepared, answer: &EditedAnswer, root: Value) -> Vec<Replacement> {
    let (schema, outline) = (prepared.compiled(answer.choice), prepared.outline_of(answer.choice));
    let allowance = Allowance::for_input(prepared.input_bytes(&answer.json.text), VIOLATIONS);
    let found = validate::validate(schema, root, allowance);
    // With a repeated key, removing or renaming one member would bring back another.
    if found.violations.is_empty() || found.halt.is_some() || root.document().repeated_keys().next().is_some()
    {
        return Vec::new();
    }
    if let Some(inner) = whole::extra_level(outline, root)
        && root.len() == 1
        && answer.has_neutral_level(prepared, root)
        && !whole::is_schema_echo(schema, outline, root)
    {
        let opening =
            Replacement::new(root.range().start..inner.range().start, "").because("Removed the extra level.");
        return vec![opening, Replacement::new(inner.range().end..root.range().end, "")];
    }
    let (mut hints, mut paths) = (HintFinder::new(schema, &found.required_nulls), Paths::default());
    let mut fixes: Vec<(Replacement, Option<u32>)> = Vec::new();
    for violation in &found.violations {
        let hint = hints.hint(violation, root, &paths.find(root, violation.value));
        fixes.extend(hint.and_then(|hint| Some((hint.fix?, hint.renames_in))));
    }
    // Two readings of one key, or two keys for one name, are no single reading.
    let claims: HashSet<_> = fixes
        .iter()
        .filter_map(|(fix, object)| Some(((*object)?, fix.range.start, fix.text.clone())))
        .collect();
    let (mut keys, mut names, mut contested) = (HashSet::new(), HashSet::new(), HashSet::new());
    for (object, key, name) in claims {
        let (is_new_key, is_new_name) = (keys.insert(key), names.insert((object, name)));
        if !is_new_key || !is_new_name {
            contested.insert(object);
        }
    }
    fixes
        .into_iter()
        .filter(|(_, object)| object.is_none_or(|object| !contested.contains(&object)))
        .map(|(fix, _)| fix)
        .collect()
}

pub fn fill_defaults(prepared: &Prepared, pasted: Text) -> Option<Repair> {
    let (mut answer, pasted) = only_answer(prepared, pasted)?;
    let schema = Some(prepared.compiled(answer.choice)).filter(|schema| schema.is_usable())?;
    let mut filler = defaults::Filler::new(
        schema,
        Allowance::for_input(prepared.input_bytes(&answer.json.text), 0),
        limits::ANSWER_BYTES.min(16 * pasted.len() + limits::SCHEMA_BYTES),
    );
    while let Some(replacements) = filler.round(&answer.json.text) {
        answer.apply(replacements);
    }
    Some(answer.finish(prepared, pasted, Some(filler.warnings)))
}
