//! Edits an answer's text: mends mechanical slips, or fills in defaults. The rest stays as it was.

use hashbrown::HashSet;
use serde::Serialize;

use crate::advice::{Hints, slips, whole};
use crate::check::check_as;
use crate::json::{self, Paths, Positions, Range, Span, Value};
use crate::limits;
use crate::paste::{self, Answer, Ending, Excerpt, Rewrite, SurroundingKind, Text};
use crate::prepared::Prepared;
use crate::report::Report;
use crate::schema::Compiled;
use crate::tool::{Warning, defaults};
use crate::validate::{self, Allowance};

/// One mended slip can uncover another, as in JSON that was encoded twice.
const ROUNDS: usize = 8;
/// Violations looked at in one round.
const VIOLATIONS: usize = 100_000;

/// The model's text after some edits, without any API wrapper.
#[derive(Debug, Serialize)]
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
pub struct Edit {
    /// What was done.
    pub message: String,
    /// Where, in the pasted answer.
    pub span: Span,
}

/// An answer's text while it is edited, with the edits so far by their range in the pasted text.
struct Draft {
    json: Excerpt<'static>,
    edits: Vec<(String, Range)>,
    choice: usize,
}

impl Draft {
    /// Takes the JSON out of its surroundings and mends its syntax. Nothing if any of that is a guess.
    fn of(prepared: &Prepared, answer: &Answer) -> Option<Draft> {
        let value = answer
            .reading
            .value()
            .filter(|_| answer.reading.fault.is_none() && answer.ending() == Ending::Whole)?;
        let choice = prepared.choose(answer.context.tool(), answer.context.channel()).ok()?;
        let mend = |slip: &json::Slip| {
            Some(
                Rewrite::new(slip.range.clone(), slip.replacement.clone()?).because(slips::slip(slip.kind).1),
            )
        };
        let mut rewrites = answer.reading.slips.iter().map(mend).collect::<Option<Vec<_>>>()?;
        let (body, around) = (answer.body, &answer.context.surroundings);
        if around.iter().any(|around| around.kind == SurroundingKind::Json) {
            return None;
        }
        let kept = if around.is_empty() { 0..body.text.len() } else { value.range() };
        let json = Excerpt::rewritten(&body.text, &body.origin, kept, &mut rewrites);
        let removed = around
            .iter()
            .map(|around| (format!("Removed {}.", slips::surrounding(around)), around.range.clone()));
        let edits = removed
            .chain(rewrites.into_iter().map(|rewrite| (rewrite.reason, body.origin.locate(rewrite.range))))
            .collect();
        Some(Draft { json, edits, choice })
    }

    fn apply(&mut self, mut rewrites: Vec<Rewrite>) {
        let edited =
            Excerpt::rewritten(&self.json.text, &self.json.origin, 0..self.json.text.len(), &mut rewrites);
        let told = rewrites.into_iter().filter(|rewrite| !rewrite.reason.is_empty());
        self.edits.extend(told.map(|rewrite| (rewrite.reason, self.json.origin.locate(rewrite.range))));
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

/// The draft of the one answer in a text, and that text.
fn only_answer<'t>(prepared: &Prepared, answer: Text<'t>) -> Option<(Draft, &'t str)> {
    let (text, fault) = answer.decode(limits::ANSWER_BYTES);
    let (mut draft, mut count) = (None, 0);
    let visit = &mut |answer: Answer| {
        count += 1;
        draft = (count == 1).then(|| Draft::of(prepared, &answer)).flatten();
    };
    paste::each_answer(text, fault, prepared.expectation(), visit).ok()?;
    Some((draft?, text))
}

pub fn repair(prepared: &Prepared, answer: Text) -> Option<Repair> {
    let (mut draft, pasted) = only_answer(prepared, answer)?;
    let schema = prepared.compiled(draft.choice);
    for _ in 0..if schema.is_usable() { ROUNDS } else { 0 } {
        let reading = json::read(&draft.json.text);
        let rewrites = fixes(schema, reading.value()?, prepared.input_bytes(&draft.json.text));
        if rewrites.is_empty() {
            break;
        }
        draft.apply(rewrites);
    }
    Some(draft.finish(prepared, pasted, None))
}

fn fixes(schema: &Compiled, root: Value, input_bytes: usize) -> Vec<Rewrite> {
    let found = validate::validate(schema, root, Allowance::for_input(input_bytes, VIOLATIONS));
    // With a repeated key, removing or renaming one member would bring back another.
    if found.violations.is_empty() || found.halt.is_some() || root.document().repeated_keys().next().is_some()
    {
        return Vec::new();
    }
    if let Some(inner) =
        whole::extra_level(schema, root).filter(|_| root.len() == 1 && !whole::is_schema_echo(schema, root))
    {
        let opening =
            Rewrite::new(root.range().start..inner.range().start, "").because("Removed the extra level.");
        return vec![opening, Rewrite::new(inner.range().end..root.range().end, "")];
    }
    let (mut hints, mut paths) = (Hints::new(schema, &found.required_nulls), Paths::default());
    let mut fixes: Vec<(Rewrite, Option<u32>)> = Vec::new();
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
        if !keys.insert(key) | !names.insert((object, name)) {
            contested.insert(object);
        }
    }
    fixes
        .into_iter()
        .filter(|(_, object)| object.is_none_or(|object| !contested.contains(&object)))
        .map(|(fix, _)| fix)
        .collect()
}

pub fn fill_defaults(prepared: &Prepared, answer: Text) -> Option<Repair> {
    let (mut draft, pasted) = only_answer(prepared, answer)?;
    let schema = Some(prepared.compiled(draft.choice)).filter(|schema| schema.is_usable())?;
    let mut filler = defaults::Filler::new(
        schema,
        Allowance::for_input(prepared.input_bytes(&draft.json.text), 0),
        limits::ANSWER_BYTES.min(16 * pasted.len() + limits::SCHEMA_BYTES),
    );
    while let Some(rewrites) = filler.round(&draft.json.text) {
        draft.apply(rewrites);
    }
    Some(draft.finish(prepared, pasted, Some(filler.warnings)))
}
