//! Checks a rewritten paste afresh, and says what that check cannot vouch for.

use super::Obstacle;
use super::aim::Aim;
use super::paste::explain;
use crate::options::Options;
use crate::providers::check::{self, label_of_modes, tool_label};
use crate::providers::sent::Sent;
use crate::providers::setting::CallSetting;
use crate::providers::{Acceptance, Compatibility, Effect, NoRewrite};
use crate::read::schemas::PastedSchema;

const NOT_MENDED: &str = "Misfit found no change that is sure to mend what the provider's error names";

pub fn check_result(
    text: &str,
    has_changes: bool,
    options: &Options,
    aim: &Aim,
) -> Result<Compatibility, NoRewrite> {
    let no_rewrite = |reason: &str| NoRewrite { reason: reason.into() };
    let picked = options.tool.as_deref();
    let result = PastedSchema::read(text.into(), options.unwrap);
    if result.fault.is_some() {
        return Err(no_rewrite("The rewritten schema would be past Misfit's limits of size or nesting."));
    }
    let mut whole = Sent::all(&result, None);
    whole.extend(Sent::tools_without_schemas(&result));
    // A request's limits count over all its schemas, also when one is picked.
    let is_as_sent = aim.request.targets.is_empty();
    let only_picked = picked.filter(|_| !is_as_sent).map(|_| Sent::all(&result, picked));
    let settings = aim.settings_of_all(only_picked.as_deref().unwrap_or(&whole));

    let mut after = if is_as_sent && aim.diagnosis.is_none() || settings.is_empty() {
        let reason = "This is not a request to a provider that Misfit has rules for, so name a target.";
        check::as_sent(&result, &whole).ok_or_else(|| no_rewrite(reason))?
    } else {
        check::compatibility(&result, &settings, label_of_modes(&settings))
    };
    if !is_as_sent && after.outcome == Acceptance::Refused {
        check_no_schema_is_refused(&result, &settings)?;
    }
    if aim.diagnosis.as_ref().is_some_and(|diagnosis| !diagnosis.is_mended_in(&whole))
        && after.outcome != Acceptance::Refused
    {
        if !has_changes {
            return Err(no_rewrite(&format!("{NOT_MENDED}, and no rule calls for another.")));
        }
        after.cast_doubt(&format!("{NOT_MENDED}, so the request may be refused again."));
    }
    if let Some(caveat) = unconverted_request(&settings) {
        after.add_caveat(&caveat);
    }
    Ok(after)
}

/// What is wrong with the request around the schemas, such as the number of its tools, is left to the user.
fn check_no_schema_is_refused<'s>(
    result: &PastedSchema,
    settings: &[(&'s Sent, CallSetting<'s>)],
) -> Result<(), NoRewrite> {
    check::with_hits(settings, |hits| {
        let fault = hits.iter().find(|(_, hit)| hit.effect == Effect::Refused && hit.rule.is_about_schemas());
        let Some((sent, hit)) = fault else { return Ok(()) };
        let target = hit.site.inventory.setting.target;
        Err(explain(Obstacle::Because(hit.message()), &[target], tool_label(result, sent).as_deref()))
    })
}

/// A rewrite changes schemas, and not the keys around them that choose the provider and the mode.
fn unconverted_request(settings: &[(&Sent, CallSetting)]) -> Option<String> {
    let (own, wanted) = settings.iter().find_map(|(sent, wanted)| {
        let own = sent.setting.filter(|own| own.target != wanted.target && !sent.choice.is_stand_in)?;
        Some((own.target.label(), wanted.target.label()))
    })?;
    Some(format!(
        "The request around the schemas was not converted: it is still one for {own}. Put them into a request for {wanted} yourself."
    ))
}
