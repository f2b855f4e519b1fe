//! Checks a rewritten paste afresh, and says what that check cannot vouch for.

use super::aim::Aim;
use crate::assess::prepared::Prepared;
use crate::jobs::provider_check::{UNEXPLAINED, as_sent, compatibility};
use crate::providers::{Acceptance, CallSetting, Compatibility, Effect, NoRewrite, Sent};
use crate::read::schemas::PastedSchema;

const NOT_MENDED: &str = "Misfit found no change that is sure to mend what the provider's error names";

pub fn check_result(
    original: &Prepared,
    text: &str,
    has_changes: bool,
    aim: &Aim,
) -> Result<Compatibility, NoRewrite> {
    let no_rewrite = |reason: &str| NoRewrite { reason: reason.into() };
    let result = PastedSchema::read(text.into(), original.options.unwrap);
    if result.fault.is_some() {
        return Err(no_rewrite("The rewritten schema would be past Misfit's limits of size or nesting."));
    }
    let (whole, picked) = (Sent::whole(&result), pick_in(&result, original));
    // A request's limits count over all its schemas, also when one is picked.
    let is_as_sent = aim.request.targets.is_empty();
    let only_picked = picked.filter(|_| !is_as_sent).map(|_| Sent::all(&result, picked));
    let settings = aim.settings_of_all(only_picked.as_deref().unwrap_or(&whole));

    let mut after = if is_as_sent && aim.diagnosis.is_none() || settings.is_empty() {
        let reason = "This is not a request to a provider that Misfit has rules for, so name a target.";
        as_sent(&result, &whole).ok_or_else(|| no_rewrite(reason))?
    } else {
        compatibility(&result, &settings)
    };
    // Some faults have no remedy, such as two tools of one name, or a limit that counts over several schemas.
    let mut refusals = after.findings.iter().filter(|finding| finding.effect == Effect::Refused);
    if let Some(left) = refusals.find(|finding| picked.is_none() || finding.tool.as_deref() == picked) {
        return Err(no_rewrite(&format!("A rewrite would still be refused. {}", left.message)));
    }
    if aim.diagnosis.as_ref().is_some_and(|diagnosis| !diagnosis.is_mended_in(&whole))
        && after.outcome != Acceptance::Refused
    {
        if !has_changes {
            return Err(no_rewrite(&format!("{NOT_MENDED}, and no rule calls for another.")));
        }
        after.cast_doubt(UNEXPLAINED, &format!("{NOT_MENDED}, so the request may be refused again."));
    }
    let left_alone =
        picked.map(|label| format!("Only \"{label}\" was rewritten. The other schemas are as they were."));
    for caveat in [unconverted_request(&settings), left_alone].iter().flatten() {
        after.add_caveat(caveat);
    }
    Ok(after)
}

/// The label that the picked schema has in the rewritten paste, where its tool may have another name. Nothing if none
/// is picked, or if only that one is left.
pub fn pick_in<'r>(result: &'r PastedSchema, original: &Prepared) -> Option<&'r str> {
    let picked = original.options.tool.as_deref().filter(|_| result.labels().nth(1).is_some())?;
    let by_label = result.choices.iter().find(|choice| choice.label == picked);
    let by_place = || result.choices.get(original.pasted.choices.iter().position(|own| own.label == picked)?);
    by_label.or_else(by_place).map(|choice| &*choice.label)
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
