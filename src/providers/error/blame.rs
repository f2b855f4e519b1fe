//! Finds the place of one line of an error, by trying the settings that it may have come from.

use super::complaint::Complaint;
use super::lesson::Lesson;
use super::places::{ErrorPlaces, ErrorRole};
use crate::providers::hits::with_hits;
use crate::providers::inventory::{Inventory, Referent};
use crate::providers::rules::PATTERN_TOO_COMPLEX;
use crate::providers::sent::Sent;
use crate::providers::setting::CallSetting;
use crate::read::schemas::target::{Destination, Use};
use crate::text::pattern::largest_repeat;

/// The provider and mode that gave the error, and how much of the pasted request agrees with it.
#[derive(Clone, Copy)]
pub struct Sender {
    pub destination: Destination,
    /// False if the error cannot come from the request as pasted: it is about strict mode, say, and no tool is strict.
    trusts_request: bool,
    /// False where the error reports a limit that this model or endpoint was thought not to have.
    trusts_model: bool,
}

impl Sender {
    /// As the request sends the schema if that is to this provider, and otherwise as the error suggests.
    pub fn setting_of<'a>(self, sent: &Sent<'a>) -> CallSetting<'a> {
        let Destination { target, usage } = self.destination;
        match sent.setting.filter(|own| self.trusts_request && own.target.vendor() == target.vendor()) {
            // The error shows that these are the server's rules.
            Some(own) if self.trusts_model => CallSetting { is_approximate: false, ..own },
            Some(own) => CallSetting { is_approximate: false, model: None, api: None, ..own },
            None => CallSetting::bare(target, sent.usage(usage)),
        }
    }

    /// For an error of several lines: if one of them disagreed with the request or its model, that holds for all.
    pub fn or_laxer(self, earlier: Option<Sender>) -> Sender {
        let earlier = earlier.unwrap_or(self);
        Sender {
            trusts_request: self.trusts_request && earlier.trusts_request,
            trusts_model: self.trusts_model && earlier.trusts_model,
            ..self
        }
    }

    /// With the mode of the schema that was blamed: an error about a function does not say whether it was strict.
    fn of_schema(self, sent: &Sent) -> Sender {
        let CallSetting { target, usage, .. } = self.setting_of(sent);
        Sender { destination: Destination { target, usage }, ..self }
    }
}

pub struct Blame<'a> {
    pub sender: Sender,
    /// A rule has the fault, so a rewrite can tell when it is gone.
    pub has_rule: bool,
    pub lesson: Lesson<'a>,
}

/// Adds the place of one complaint. Nothing if it has none in these schemas.
pub fn blame<'a>(complaint: &Complaint, schemas: &[Sent<'a>], places: &mut ErrorPlaces) -> Option<Blame<'a>> {
    let (suspects, senders) = (complaint.suspects(schemas), senders_of(complaint));
    let lesson = Lesson::of(complaint, &suspects);
    let mut by_rule = |lesson| {
        senders.iter().find_map(|&sender| blame_best_hit(complaint, &suspects, sender, lesson, places))
    };
    if let Some(sender) = by_rule(Lesson::default()).or_else(|| by_rule(lesson)) {
        return Some(Blame { sender, has_rule: true, lesson });
    }
    let sender = *senders.first()?;
    let sent = suspects.iter().find(|sent| blame_without_hit(complaint, sent, places))?;
    Some(Blame { sender: sender.of_schema(sent), has_rule: false, lesson })
}

/// The likeliest first: the request as it was pasted, then that with another model, then another mode.
fn senders_of(complaint: &Complaint) -> Vec<Sender> {
    let usages = complaint.usage.map_or(vec![Use::Format, Use::Tool], |usage| vec![usage]);
    let mut senders = Vec::new();
    for (trusts_request, trusts_model) in [(true, true), (true, false), (false, false)] {
        for &target in &complaint.targets {
            for &usage in &usages {
                senders.push(Sender {
                    destination: Destination { target, usage },
                    trusts_request,
                    trusts_model,
                });
            }
        }
    }
    senders
}

/// Adds the hit that matches the complaint best, or the first of several that match equally. Nothing if none does.
fn blame_best_hit<'a>(
    complaint: &Complaint,
    suspects: &[&Sent<'a>],
    sender: Sender,
    lesson: Lesson<'a>,
    places: &mut ErrorPlaces,
) -> Option<Sender> {
    let settings: Vec<_> =
        suspects.iter().map(|&sent| (sent, CallSetting { lesson, ..sender.setting_of(sent) })).collect();
    with_hits(&settings, |hits| {
        let scored = hits.iter().rev().filter_map(|(sent, hit)| Some((complaint.affinity(hit)?, sent, hit)));
        let (_, sent, hit) = scored.max_by_key(|(score, ..)| *score)?;
        // Anthropic names a loop by its definitions, and the hit is at the reference that closes it.
        if let Some(Referent::Definition(index)) = hit.site.referent()
            && complaint.text.contains("Circular reference")
        {
            let advice = "It refers to itself, directly or through others.";
            places.add_site(sent, hit.site.inventory.site(index), advice);
        }
        places.add_hit(ErrorRole::Blamed, sent, hit);
        Some(sender.of_schema(sent))
    })
}

/// Adds the place of a complaint that no rule explains, since the provider knows better than the rules. False if
/// it has none in this schema.
fn blame_without_hit(complaint: &Complaint, sent: &Sent, places: &mut ErrorPlaces) -> bool {
    let inventory = Inventory::complete(&sent.tree);
    let (site, advice) = if let Some(location) = &complaint.location {
        let advice =
            "No rule that Misfit knows objects to it, so the schema that was sent may differ from this one.";
        (inventory.sites().find(|&site| location.names(site)), advice)
    } else if complaint.text.contains(PATTERN_TOO_COMPLEX) {
        let repeats =
            inventory.sites().filter_map(|site| Some((largest_repeat(site.text_of("pattern")?), site)));
        let advice = "The error does not say which pattern, and this one has the largest bound. Simplify it, or remove it.";
        (repeats.max_by_key(|(bound, _)| *bound).map(|(_, site)| site), advice)
    } else {
        let advice = "It reports a limit on all that was sent, so other schemas of the request may count too. Send fewer or simpler ones.";
        (complaint.is_about_a_limit().then(|| inventory.site(0)), advice)
    };
    let Some(site) = site.filter(|_| !sent.choice.is_stand_in) else { return false };
    places.add_site(sent, site, advice);
    true
}
