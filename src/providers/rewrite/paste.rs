//! Rewrites each schema of a paste, and puts the text back together.

use hashbrown::HashSet;

use super::after::check_result;
use super::aim::Aim;
use super::assemble::{Assembled, NewValue, assemble};
use super::one::{Rewritten, rewrite_one};
use super::verify::verify;
use super::{Obstacle, RawChange, RewriteRequest, names};

use crate::limits;
use crate::options::Options;
use crate::order::Order;
use crate::phrases::clip;
use crate::providers::check::{self, tool_label};
use crate::providers::sent::Sent;
use crate::providers::{Change, Effect, NoRewrite, Rewrite};
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::Target;
use crate::schema::Compiled;
use crate::text::json::{Kind, PathBudget, PathStep, Paths, Positions};
use crate::text::tree::{layout, quote};

/// What there is to rewrite.
pub struct RewriteInput<'c, 'a> {
    pub pasted: &'a PastedSchema,
    pub options: &'a Options,
    /// By the index of the choice.
    pub compiled: &'c dyn Fn(usize) -> &'c Compiled<'a>,
}

/// Without a target, each schema of a request is rewritten for the mode that it is sent in.
pub fn rewrite_for(given: &RewriteInput, request: &RewriteRequest) -> Result<Rewrite, NoRewrite> {
    rewrite_each(given, request, &mut |_, _| {})
}

/// The same. `keep` is given each schema that changed, with the index of its choice.
pub fn rewrite_each<'a>(
    given: &RewriteInput<'_, 'a>,
    request: &RewriteRequest,
    keep: &mut dyn FnMut(usize, Rewritten<'a>),
) -> Result<Rewrite, NoRewrite> {
    let (pasted, picked) = (given.pasted, given.options.tool.as_deref());
    let aim = Aim::new(given, request);
    let mut schemas = check::chosen(pasted, picked).map_err(|(reason, _)| NoRewrite { reason })?;
    if picked.is_none() {
        schemas.extend(Sent::tools_without_schemas(pasted));
    }
    let mut positions = Positions::new(&pasted.text);
    let (mut replacements, mut changes) =
        names::rename(pasted, &aim.settings_of_all(&schemas), &mut positions);
    let mut budget = PathBudget::default();
    for sent in schemas.iter().filter(|sent| !sent.choice.is_stand_in) {
        let tool = tool_label(pasted, sent);
        let settings = aim.settings_of(sent);
        let targets: Vec<Target> = settings.iter().map(|setting| setting.target).collect();
        let explained = |obstacle| explain(obstacle, &targets, tool.as_deref());
        let Some(rewritten) = rewrite_one(given, sent, &settings).map_err(explained)? else {
            // Source code gives JSON Schema even where the target needs no change.
            if pasted.language.is_some() {
                let (written, origin) = pasted.written(sent.index);
                replacements.push(NewValue { written, origin, text: written.source().into() });
            }
            continue;
        };
        verify(&rewritten.tree, (given.compiled)(sent.index), given.options, &settings).map_err(explained)?;
        changes.extend(placed_changes(&rewritten, tool, &pasted.text, &mut positions, &mut budget));
        let text = layout::print(&rewritten.tree, rewritten.original).into_text();
        let (written, origin) = pasted.written(sent.index);
        let text = if written.is(Kind::String) { quote(&text) } else { text };
        replacements.push(NewValue { written, origin, text });
        keep(sent.index, rewritten);
    }
    let Assembled { text, loss } = assemble(pasted, replacements);
    let mut after = check_result(&text, !changes.is_empty(), given.options, &aim)?;
    // Some faults, such as two tools of one name, have no remedy.
    if let Some(left) = after.findings.iter().find(|finding| finding.effect == Effect::Refused) {
        return Err(NoRewrite { reason: format!("A rewrite would still be refused. {}", left.message) });
    }
    if let Some(loss) = loss {
        after.add_caveat(loss);
    }
    if let Some(gap) = check::gap_in_code(pasted, &schemas) {
        after.add_caveat(&gap);
    }
    // The effects are declared with the lossy ones first.
    changes.order_by_key(|change| change.effect as u8);
    Ok(Rewrite { text, changes, after })
}

pub fn explain(obstacle: Obstacle, targets: &[Target], tool: Option<&str>) -> NoRewrite {
    let cause = match obstacle {
        Obstacle::TooLarge => {
            "Writing out its references and unions would make it many times larger, or never end.".into()
        }
        Obstacle::Impossible => "No answer fits it, or none of finite depth.".into(),
        Obstacle::Because(cause) => cause,
    };
    let schema = tool.map_or("This schema".into(), |tool| format!("The schema of \"{tool}\""));
    NoRewrite { reason: format!("{schema} cannot be rewritten for {}. {cause}", check::label_of(targets)) }
}

/// Lists each change once. A definition that was copied to several places has had the same change in each.
fn placed_changes(
    rewritten: &Rewritten,
    tool: Option<String>,
    text: &str,
    positions: &mut Positions,
    budget: &mut PathBudget,
) -> Vec<Change> {
    let mut paths = Paths::default();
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
