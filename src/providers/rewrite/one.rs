//! Rewrites one schema of a paste.

use super::shape::OldNames;
use super::{Mended, Obstacle, RawChange, Rewriter};
use crate::providers::inventory::Inventory;
use crate::providers::sent::Sent;
use crate::providers::setting::CallSetting;
use crate::providers::{ChangeEffect, hits};
use crate::read::schemas::gemini;
use crate::read::schemas::target::Target;
use crate::schema::{Compiled, Draft};
use crate::text::excerpt::Origin;
use crate::text::json::Value;
use crate::text::tree::Json;

/// How many levels of a recursion are written out: three, or one if three make the schema too large.
const LEVELS: [usize; 2] = [3, 1];

const ONLY_ALONE: &str = "Gemini OpenAPI is a dialect that the other targets read differently. Rewrite for it alone, or name gemini, which takes JSON Schema.";

/// One schema after its rewrite.
pub struct Rewritten<'a> {
    /// Its index among the schemas of the paste.
    pub choice: usize,
    pub tree: Json<'a>,
    pub original: Value<'a>,
    pub origin: &'a Origin,
    pub changes: Vec<RawChange<'a>>,
    pub old_names: OldNames,
}

/// One schema that is taken in all these settings. Nothing if it stays as it is, and then it is not even `compiled`.
/// `draft` is the one that the caller's options name.
pub fn rewrite_one<'c, 'a: 'c>(
    sent: &Sent<'a>,
    settings: &[CallSetting<'a>],
    compiled: &dyn Fn() -> &'c Compiled<'a>,
    draft: Option<Draft>,
) -> Mended<Option<Rewritten<'a>>> {
    let objects = |&setting: &CallSetting| !hits::obstacles(&Inventory::new(&sent.tree, setting)).is_empty();
    if !settings.iter().any(objects) {
        return Ok(None);
    }
    let (pasted, choice) = (sent.pasted, sent.index);
    let as_sent = pasted.sent(choice);
    // A schema in Gemini's dialect stays in it where that is possible, so that less of its text changes.
    let is_for_dialect = settings.iter().all(|setting| setting.target == Target::GeminiOpenApi);
    if !is_for_dialect && settings.iter().any(|setting| setting.target == Target::GeminiOpenApi) {
        return Err(Obstacle::Because(ONLY_ALONE.into()));
    }
    let is_dialect = sent.choice.is_converted;
    let is_converted = is_dialect && (!is_for_dialect || gemini::needs_converting(as_sent.0));
    let (original, origin) = if is_converted { pasted.spec_schema(choice) } else { as_sent };
    for levels in LEVELS {
        let mut rewriter = Rewriter::new(original, settings, levels);
        let mut tree = Json::read(original);
        rewriter.has_given_draft = draft.is_some();
        rewriter.is_dialect = is_dialect && !is_converted;
        rewriter.needs_dialect = is_for_dialect && gemini::is_dialect(as_sent.0);
        if is_converted {
            rewriter.record(ChangeEffect::Keeps, "Read Gemini's dialect as JSON Schema.");
        }
        match rewriter.run(&mut tree, compiled()) {
            Err(Obstacle::TooLarge) => {}
            Err(obstacle) => return Err(obstacle),
            Ok(()) if rewriter.changes.is_empty() => return Ok(None),
            Ok(()) => {
                return Ok(Some(Rewritten {
                    choice,
                    tree,
                    original,
                    origin,
                    changes: rewriter.changes,
                    old_names: rewriter.old_names,
                }));
            }
        }
    }
    Err(Obstacle::TooLarge)
}
