//! The edits that mend a value's violations without changing what it says.

use hashbrown::HashSet;

use super::draft::Draft;
use crate::assess::prepared::Prepared;
use crate::assess::whole;
use crate::gates::{GateName, HandedText};
use crate::phrases::shown;
use crate::report::advice::near::Speller;
use crate::report::advice::{HintFinder, Wanted, estimates};
use crate::text::edit::Replacement;
use crate::text::json::{Paths, Value};
use crate::validate::{self, Allowance};

/// Violations looked at in one round.
const VIOLATIONS: usize = 100_000;
/// A key with one of these names says nothing about its value. `{"exclude": [1]}` does not mean `[1]`.
const NEUTRAL_NAMES: [&str; 11] = [
    "output",
    "result",
    "results",
    "response",
    "answer",
    "data",
    "json",
    "items",
    "properties",
    "arguments",
    "parameters",
];

pub fn find(prepared: &Prepared, draft: &Draft, root: Value) -> Vec<Replacement> {
    let (schema, outline) = (prepared.compiled(draft.choice), prepared.outline_of(draft.choice));
    let allowance = Allowance::of_steps(draft.steps, VIOLATIONS);
    let mut found = validate::validate(schema, root, allowance);
    // What the deciding library accepts is no slip, such as a field's name in place of its alias.
    if let Some(gate) = prepared.deciding_gate().filter(|_| !found.violations.is_empty()) {
        if let Some(validator) = prepared.options.validator().filter(|_| gate == GateName::Pydantic) {
            validator.judge(root.source(), Some(root), VIOLATIONS).reconcile(&mut found.violations);
        } else {
            let estimate =
                prepared.gate_subject(draft.choice).estimate(gate, HandedText::Json(root), draft.steps);
            found
                .violations
                .retain(|violation| estimates::let_through(&estimate, violation, false).is_none());
        }
    }
    // With a repeated key, removing or renaming one member would bring back another.
    if found.violations.is_empty() || found.halt.is_some() || root.document().repeated_keys().next().is_some()
    {
        return Vec::new();
    }
    if let Some(inner) = whole::extra_level(outline, root)
        && !whole::is_schema_echo(schema, outline, root)
        && let Some(reason) = reason_to_remove_level(root, &draft.own_names)
    {
        let opening = Replacement::new(root.range().start..inner.range().start, "").because(reason);
        return vec![opening, Replacement::new(inner.range().end..root.range().end, "")];
    }
    let (mut speller, mut paths) = (Speller::with_budget(draft.steps), Paths::default());
    let mut hints = HintFinder::new(prepared, draft.choice, &found, Wanted::Fixes, &mut speller);
    let mut fixes: Vec<(Replacement, Option<u32>)> = Vec::new();
    for violation in &found.violations {
        let hint = hints.hint(violation, root, &paths.find(root, violation.value));
        fixes.extend(hint.and_then(|hint| Some((hint.fix?, hint.renames_in))));
    }
    // If one key could get two names, or two keys the same name, no key of that object is renamed.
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
    fixes.retain(|(_, object)| object.is_none_or(|object| !contested.contains(&object)));
    fixes.into_iter().map(|(fix, _)| fix).collect()
}

/// Nothing if the level around the answer holds anything else, or if its key may say something.
fn reason_to_remove_level(level: Value, own_names: &[String]) -> Option<String> {
    if level.len() != 1 {
        return None;
    }
    let Some(member) = level.members().next() else {
        return Some("Removed the list around the one item.".into());
    };
    let mut neutral = NEUTRAL_NAMES.into_iter().chain(own_names.iter().map(String::as_str));
    let letters = |name: &str| name.to_lowercase().replace([' ', '-', '_'], "");
    let key = letters(member.key.as_str()?);
    neutral
        .any(|name| letters(name) == key)
        .then(|| format!("Removed the extra level {}.", shown(member.key)))
}
