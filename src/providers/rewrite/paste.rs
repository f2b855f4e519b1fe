//! Rewrites each schema of a paste, and puts the text back together.

use hashbrown::HashSet;

use super::assemble::{NewSchema, assemble};
use super::verify::verify;
use super::{Mended, Obstacle, RawChange, Rewriter};
use crate::options::Options;
use crate::providers::check::{self, tool_label};
use crate::providers::inventory::Inventory;
use crate::providers::sent::Sent;
use crate::providers::setting::CallSetting;
use crate::providers::{Acceptance, Change, ChangeEffect, Compatibility, Effect, NoRewrite, Rewrite, hits};
use crate::read::schemas::target::{Target, Use};
use crate::read::schemas::{PastedSchema, gemini};
use crate::schema::Compiled;
use crate::text::excerpt::Origin;
use crate::text::json::{Kind, PathStep, Paths, Positions, Value};
use crate::text::tree::{Json, layout, quote};

/// How many levels of a recursion are written out: three, or one if three make the schema too large.
const LEVELS: [usize; 2] = [3, 1];

/// What there is to rewrite.
pub struct RewriteInput<'c, 'a> {
    pub pasted: &'a PastedSchema,
    pub options: &'a Options,
    /// By the index of the choice.
    pub compiled: &'c dyn Fn(usize) -> &'c Compiled<'a>,
}

/// One schema after its rewrite.
pub struct Rewritten<'a> {
    tree: Json<'a>,
    original: Value<'a>,
    origin: &'a Origin,
    changes: Vec<RawChange<'a>>,
}

/// Without a target, each schema of a request is rewritten for the mode that it is sent in.
pub fn rewrite_for(given: &RewriteInput, target: Option<Target>, usage: Use) -> Result<Rewrite, NoRewrite> {
    let (pasted, picked) = (given.pasted, given.options.tool.as_deref());
    let (mut changes, mut replacements) = (Vec::new(), Vec::new());
    let mut positions = Positions::new(&pasted.text);
    for sent in check::chosen(pasted, picked).map_err(|(reason, _)| NoRewrite { reason })? {
        let tool = tool_label(pasted, &sent);
        let named = target.map(|target| CallSetting::bare(target, sent.usage(usage)));
        let Some(setting) = named.or(sent.setting) else { continue };
        let explained = |obstacle| explain(obstacle, setting.target, tool.as_deref());
        let Some(rewritten) = rewrite_one(given, &sent, setting).map_err(explained)? else { continue };
        verify(&rewritten.tree, (given.compiled)(sent.index), given.options, setting).map_err(explained)?;
        changes.extend(placed_changes(&rewritten, tool, &pasted.text, &mut positions));
        let text = layout::print(&rewritten.tree, rewritten.original).into_text();
        let (written, origin) = pasted.written(sent.index);
        let text = if written.is(Kind::String) { quote(&text) } else { text };
        replacements.push(NewSchema { written, origin, text });
    }
    let text = assemble(pasted, replacements);
    let after = check_result(&text, given.options, target, usage)?;
    // The effects are declared with the lossy ones first.
    changes.sort_by_key(|change| change.effect as u8);
    Ok(Rewrite { text, changes, after })
}

/// The providers' check of the whole new text.
fn check_result(
    text: &str,
    options: &Options,
    target: Option<Target>,
    usage: Use,
) -> Result<Compatibility, NoRewrite> {
    let picked = options.tool.as_deref();
    let result = PastedSchema::read(text.into(), options.unwrap);
    if result.fault.is_some() {
        return Err(NoRewrite {
            reason: "The rewritten schema would be past Misfit's limits of size or nesting.".into(),
        });
    }
    let Some(target) = target else {
        return check::as_sent(&result, &Sent::all(&result, None)).ok_or_else(|| NoRewrite {
            reason: "This is not a request to a provider that Misfit has rules for, so name a target.".into(),
        });
    };
    let schemas = Sent::all(&result, picked);
    let after = check::for_target(&result, &schemas, target, usage);
    if after.outcome != Acceptance::Refused {
        return Ok(after);
    }
    check::with_hits(&check::sent_to(&schemas, target, usage), |hits| {
        let fault = hits.iter().find(|(_, hit)| hit.effect == Effect::Refused && hit.rule.is_about_schemas());
        let Some((sent, hit)) = fault else { return Ok(after) };
        Err(explain(Obstacle::Because(hit.message()), target, tool_label(&result, sent).as_deref()))
    })
}

/// Nothing if the schema stays as it is.
pub fn rewrite_one<'a>(
    given: &RewriteInput<'_, 'a>,
    sent: &Sent<'a>,
    setting: CallSetting<'a>,
) -> Mended<Option<Rewritten<'a>>> {
    if !hits::in_lone_schema(&Inventory::new(&sent.tree, setting)).iter().any(hits::Hit::is_obstacle) {
        return Ok(None);
    }
    let (pasted, choice) = (given.pasted, sent.index);
    let as_sent = pasted.sent(choice);
    // A schema in Gemini's dialect stays in it where that is possible, so that less of its text changes.
    let is_dialect = sent.choice.is_converted;
    let is_converted =
        is_dialect && (setting.target != Target::GeminiOpenApi || gemini::hides_subschemas(as_sent.0));
    let (original, origin) = if is_converted { pasted.spec_schema(choice) } else { as_sent };
    for levels in LEVELS {
        let mut rewriter = Rewriter::new(original, setting, levels);
        let mut tree = Json::read(original);
        rewriter.has_given_draft = given.options.draft.is_some();
        rewriter.is_dialect = is_dialect && !is_converted;
        rewriter.needs_dialect = setting.target == Target::GeminiOpenApi
            && sent.tree.text_of("type").is_some_and(|name| name.starts_with(char::is_uppercase));
        if is_converted {
            rewriter.record(ChangeEffect::Keeps, "Read Gemini's dialect as JSON Schema.");
        }
        match rewriter.run(&mut tree, (given.compiled)(choice)) {
            Err(Obstacle::TooLarge) => {}
            Err(obstacle) => return Err(obstacle),
            Ok(()) if rewriter.changes.is_empty() => return Ok(None),
            Ok(()) => return Ok(Some(Rewritten { tree, original, origin, changes: rewriter.changes })),
        }
    }
    Err(Obstacle::TooLarge)
}

fn explain(obstacle: Obstacle, target: Target, tool: Option<&str>) -> NoRewrite {
    let cause = match obstacle {
        Obstacle::TooLarge => {
            "Writing out its references and unions would make it many times larger, or never end.".into()
        }
        Obstacle::Impossible => "No answer fits it, or none of finite depth.".into(),
        Obstacle::Because(cause) => cause,
    };
    let schema = tool.map_or("This schema".into(), |tool| format!("The schema of \"{tool}\""));
    NoRewrite { reason: format!("{schema} cannot be rewritten for {}. {cause}", target.label()) }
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
