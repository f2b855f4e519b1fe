//! Rewrites each schema of a paste, and puts the text back together.

mod after;
mod aim;
mod assemble;
mod names;
mod python;
mod verify;

pub use after::pick_in;
use hashbrown::HashSet;

use self::after::check_result;
use self::aim::Aim;
use self::assemble::{Assembled, NewValue, assemble};
use self::verify::verify;
use super::provider_check::{chosen, gap_in_code, label_of};
use crate::assess::prepared::Prepared;
use crate::limits;
use crate::order::Order;
use crate::phrases::clip;
use crate::providers::{
    CallSetting, Change, NoRewrite, Obstacle, RawChange, Rewrite, RewriteRequest, Rewritten, Sent,
    rewrite_one,
};
use crate::text::json::{Kind, PathBudget, PathStep, Paths, Positions};
use crate::text::tree::{layout, quote};

/// Also gives each schema that changed, which says how to restore its answers.
pub fn rewrite<'a>(
    prepared: &Prepared<'a>,
    request: &RewriteRequest,
) -> Result<(Rewrite, Vec<Rewritten<'a>>), NoRewrite> {
    let Prepared { pasted, options, .. } = *prepared;
    let aim = Aim::new(prepared, request);
    let schemas = chosen(prepared).map_err(|(reason, _)| NoRewrite { reason })?;
    let mut positions = Positions::new(&pasted.text);
    let (mut replacements, mut changes) =
        names::rename(pasted, &aim.settings_of_all(&schemas), &mut positions);
    let (mut budget, mut changed) = (PathBudget::default(), Vec::new());
    for sent in schemas.iter().filter(|sent| !sent.choice.is_stand_in) {
        let (settings, (written, origin)) = (aim.settings_of(sent), pasted.written(sent.index));
        let compiled = || prepared.compiled_as_written(sent.index);
        let explained = |obstacle| explain(obstacle, sent, &settings);
        let Some(rewritten) = rewrite_one(sent, &settings, &compiled, options.draft).map_err(explained)?
        else {
            // Source code gives JSON Schema even where the target needs no change.
            if pasted.language.is_some() {
                replacements.push(NewValue { written, origin, text: written.source().into() });
            }
            continue;
        };
        verify(&rewritten.tree, compiled(), options.draft, &settings).map_err(explained)?;
        changes.extend(placed_changes(&rewritten, sent, &mut positions, &mut budget));
        let text = layout::print(&rewritten.tree, rewritten.original).into_text();
        for (written, origin) in [(written, origin)].into_iter().chain(pasted.written_copies(sent.index)) {
            let text = if written.is(Kind::String) { quote(&text) } else { text.clone() };
            replacements.push(NewValue { written, origin, text });
        }
        changed.push(rewritten);
    }
    let Assembled { text, loss } = assemble(pasted, replacements);
    let mut after = check_result(prepared, &text, !changes.is_empty(), &aim)?;
    for caveat in [loss, gap_in_code(&schemas).as_deref()].into_iter().flatten() {
        after.add_caveat(caveat);
    }
    // The effects are declared with the lossy ones first.
    changes.order_by_key(|change| change.effect as u8);
    Ok((Rewrite { text, changes, after }, changed))
}

fn explain(obstacle: Obstacle, sent: &Sent, settings: &[CallSetting]) -> NoRewrite {
    let cause = match obstacle {
        Obstacle::TooLarge => {
            "Writing out its references and unions would make it many times larger, or never end.".into()
        }
        Obstacle::Impossible => "No answer fits it, or none of finite depth.".into(),
        Obstacle::Because(cause) => cause,
    };
    let schema = sent.label().map_or("This schema".into(), |tool| format!("The schema of \"{tool}\""));
    NoRewrite { reason: format!("{schema} cannot be rewritten for {}. {cause}", label_of(settings)) }
}

/// Lists each change once. A definition that was copied to several places has had the same change in each.
fn placed_changes(
    rewritten: &Rewritten,
    sent: &Sent,
    positions: &mut Positions,
    budget: &mut PathBudget,
) -> Vec<Change> {
    let (tool, text, mut paths) = (sent.label(), &sent.pasted.text, Paths::default());
    let (mut changes, mut seen) = (Vec::new(), HashSet::new());
    for RawChange { effect, at, message } in &rewritten.changes {
        let path = paths.find(rewritten.original, *at);
        if seen.insert((path.0.last().map(|step| step.value().index()), message)) {
            // A member is shown by its key, and anything else by its first character.
            let start = rewritten.origin.locate(at.range()).start;
            let span = positions.span(match path.0.last() {
                Some(PathStep::Member(member)) => rewritten.origin.locate(member.key.range()),
                _ => start..text.ceil_char_boundary(start + 1),
            });
            changes.push(Change {
                effect: *effect,
                schema_path: format!("#{}", budget.pointer(path)),
                message: message.clone(),
                span,
                tool: tool.as_deref().map(|tool| {
                    if budget.take(tool.len()) { tool.into() } else { clip(tool, limits::USUAL_PATH_BYTES) }
                }),
            });
        }
    }
    changes
}
