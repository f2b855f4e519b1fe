//! Rewrites each schema of a paste, and puts the text back together.

use hashbrown::HashSet;

use super::assemble::{NewSchema, assemble};
use super::one::{Rewritten, rewrite_one};
use super::verify::verify;
use super::{Obstacle, RawChange, RewriteRequest};
use crate::options::Options;
use crate::providers::check::{self, tool_label};
use crate::providers::sent::Sent;
use crate::providers::{Acceptance, Change, Compatibility, Effect, NoRewrite, Rewrite};
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::Target;
use crate::schema::Compiled;
use crate::text::json::{Kind, PathStep, Paths, Positions};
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
    let (mut changes, mut replacements) = (Vec::new(), Vec::new());
    let mut positions = Positions::new(&pasted.text);
    for sent in check::chosen(pasted, picked).map_err(|(reason, _)| NoRewrite { reason })? {
        let tool = tool_label(pasted, &sent);
        let settings = request.settings_of(&sent);
        let targets: Vec<Target> = settings.iter().map(|setting| setting.target).collect();
        let explained = |obstacle| explain(obstacle, &targets, tool.as_deref());
        let Some(rewritten) = rewrite_one(given, &sent, &settings).map_err(explained)? else { continue };
        verify(&rewritten.tree, (given.compiled)(sent.index), given.options, &settings).map_err(explained)?;
        changes.extend(placed_changes(&rewritten, tool, &pasted.text, &mut positions));
        let text = layout::print(&rewritten.tree, rewritten.original).into_text();
        let (written, origin) = pasted.written(sent.index);
        let text = if written.is(Kind::String) { quote(&text) } else { text };
        replacements.push(NewSchema { written, origin, text });
        keep(sent.index, rewritten);
    }
    let text = assemble(pasted, replacements);
    let after = check_result(&text, given.options, request)?;
    // The effects are declared with the lossy ones first.
    changes.sort_by_key(|change| change.effect as u8);
    Ok(Rewrite { text, changes, after })
}

/// The providers' check of the whole new text.
fn check_result(text: &str, options: &Options, request: &RewriteRequest) -> Result<Compatibility, NoRewrite> {
    let picked = options.tool.as_deref();
    let result = PastedSchema::read(text.into(), options.unwrap);
    if result.fault.is_some() {
        return Err(NoRewrite {
            reason: "The rewritten schema would be past Misfit's limits of size or nesting.".into(),
        });
    }
    let (targets, usage) = (&request.distinct_targets(), request.usage);
    if targets.is_empty() {
        return check::as_sent(&result, &Sent::all(&result, None)).ok_or_else(|| NoRewrite {
            reason: "This is not a request to a provider that Misfit has rules for, so name a target.".into(),
        });
    }
    let schemas = Sent::all(&result, picked);
    let after = check::for_targets(&result, &schemas, targets, usage);
    if after.outcome != Acceptance::Refused {
        return Ok(after);
    }
    check::with_hits(&check::sent_to(&schemas, targets, usage), |hits| {
        let fault = hits.iter().find(|(_, hit)| hit.effect == Effect::Refused && hit.rule.is_about_schemas());
        let Some((sent, hit)) = fault else { return Ok(after) };
        Err(explain(Obstacle::Because(hit.message()), targets, tool_label(&result, sent).as_deref()))
    })
}

fn explain(obstacle: Obstacle, targets: &[Target], tool: Option<&str>) -> NoRewrite {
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
) -> Vec<Change> {
    let mut paths = Paths::default();
    let (mut changes, mut seen) = (Vec::new(), HashSet::new());
    for RawChange { effect, at, message } in &rewritten.changes {
        let path = paths.find(rewritten.original, *at);
        let schema_path = format!("#{}", path.pointer());
        if seen.insert(format!("{schema_path} {message}")) {
            // A member is shown by its key, and anything else by its first character.
            let start = rewritten.origin.locate(at.range()).start;
            let span = positions.span(match path.0.last() {
                Some(PathStep::Member(member)) => rewritten.origin.locate(member.key.range()),
                _ => start..text.ceil_char_boundary(start + 1),
            });
            changes.push(Change {
                effect: *effect,
                schema_path,
                message: message.clone(),
                span,
                tool: tool.clone(),
            });
        }
    }
    changes
}
