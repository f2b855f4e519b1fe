//! From the text of a provider's error to its place in the schema.
//!
//! An error names a rule by its wording, and sometimes a tool and a path. Where it gives no path, the
//! rule's own hits supply the place.

mod complaint;
mod location;

use complaint::Complaint;
pub use complaint::find_schema_error;
use hashbrown::HashSet;

use super::Effect;
use super::check::{tool_label, with_hits};
use super::hits::{Hit, range_of_schema};
use super::inventory::{Inventory, Referent, Site};
use super::pattern::largest_repeat;
use super::rules::PATTERN_TOO_COMPLEX;
use super::sent::Sent;
use super::setting::CallSetting;
use crate::limits;
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::{Destination, Use};
use crate::text::json::Range;

/// What a place has to do with the error.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum ErrorRole {
    /// The error is about it.
    Blamed,
    /// The provider would refuse it next.
    Next,
    /// The error is about a schema, and nothing in this one matches it.
    Unmatched,
}

pub struct ErrorPlace {
    pub role: ErrorRole,
    /// The subschema's `schemaPath`, and what to underline in the pasted text.
    pub place: Option<(String, Range)>,
    pub message: String,
    /// Where the schema must have been sent, and as what.
    pub destination: Option<Destination>,
}

/// Gateways and logs nest an error in further strings, each of which escapes it again.
fn unescaped(error: &str) -> String {
    const MOST_NESTED_STRINGS: usize = 3;
    let mut text = error[..error.floor_char_boundary(limits::ERROR_BYTES)].to_string();
    for _ in 0..MOST_NESTED_STRINGS {
        text = text.replace("\\\"", "\"").replace("\\'", "'");
    }
    text.replace("\\n* ", "\n* ").replace("\\nInvalid ", "\nInvalid ")
}

/// Empty if the error is not about a schema. Gemini reports several faults, one to a line.
pub fn locate_error(pasted: &PastedSchema, picked: Option<&str>, error: &str) -> Vec<ErrorPlace> {
    let error = unescaped(error);
    let lines = error.lines().filter(|line| find_schema_error(line).is_some()).take(limits::ERROR_LINES);
    let complaints: Vec<_> = lines.map(Complaint::read).collect();
    if complaints.is_empty() || pasted.fault.is_some() {
        return Vec::new();
    }
    let mut schemas = Sent::all(pasted, None);
    if schemas.is_empty() {
        schemas = Sent::all(pasted, picked);
    }
    let mut places = ErrorPlaces { pasted, list: Vec::new(), seen: HashSet::new() };
    let mut sender = None;
    for complaint in &complaints {
        sender = blame(complaint, &schemas, &mut places).or(sender);
    }
    let Some(setting) = sender else {
        if complaints.iter().all(Complaint::is_vague) {
            return Vec::new();
        }
        let message = "The error is about a schema, but nothing in this one matches it. An SDK or a gateway may have changed the schema, so paste the request as it was sent.";
        return vec![ErrorPlace {
            role: ErrorRole::Unmatched,
            place: None,
            message: message.into(),
            destination: None,
        }];
    };
    let settings: Vec<_> = schemas.iter().map(|sent| (sent, setting_for(sent, setting))).collect();
    with_hits(&settings, |hits| {
        for (sent, hit) in
            hits.iter().filter(|(_, hit)| hit.effect == Effect::Refused).take(limits::VIOLATIONS)
        {
            places.add_hit(ErrorRole::Next, sent, hit);
        }
    });
    for place in &mut places.list {
        place.destination = Some(Destination { target: setting.target, usage: setting.usage });
    }
    places.list
}

/// As the request sends the schema if that is to the same provider, and otherwise as the error suggests.
fn setting_for<'a>(sent: &Sent<'a>, suggested: CallSetting<'a>) -> CallSetting<'a> {
    match sent.setting {
        Some(own) if own.target.vendor() == suggested.target.vendor() => {
            // The error shows that these are the server's rules.
            CallSetting { is_approximate: false, ..own }
        }
        _ => CallSetting::bare(suggested.target, sent.usage(suggested.usage)),
    }
}

/// The places found so far, each once.
struct ErrorPlaces<'a> {
    pasted: &'a PastedSchema,
    list: Vec<ErrorPlace>,
    seen: HashSet<String>,
}

impl ErrorPlaces<'_> {
    fn add(&mut self, role: ErrorRole, sent: &Sent, path: String, range: Range, advice: &str) {
        if !self.seen.insert(format!("{} {path} {advice}", sent.index)) {
            return;
        }
        let place = match (tool_label(self.pasted, sent), &*path) {
            (Some(tool), "#") => format!("the root of \"{tool}\""),
            (Some(tool), _) => format!("{path} in \"{tool}\""),
            (None, "#") => "the schema's root".into(),
            (None, _) => path.clone(),
        };
        let message = match role {
            ErrorRole::Next => format!("The provider would also refuse {place}. {advice}"),
            _ => format!("The error is about {place}. {advice}"),
        };
        let place = Some((path, sent.origin.locate(range)));
        self.list.push(ErrorPlace { role, place, message, destination: None });
    }

    fn add_site(&mut self, sent: &Sent, site: Site, advice: &str) {
        let path = format!("#{}", site.pointer());
        self.add(ErrorRole::Blamed, sent, path, range_of_schema(site.schema()), advice);
    }

    fn add_hit(&mut self, role: ErrorRole, sent: &Sent, hit: &Hit) {
        self.add(role, sent, hit.schema_path(), hit.range(), &hit.message());
    }
}

/// Adds the place of one complaint, and gives the setting in which the provider must have judged it.
fn blame<'a>(
    complaint: &Complaint,
    schemas: &[Sent<'a>],
    places: &mut ErrorPlaces,
) -> Option<CallSetting<'a>> {
    let suspects = complaint.suspects(schemas);
    let usages = complaint.usage.map_or(vec![Use::Format, Use::Tool], |usage| vec![usage]);
    let in_each_use = |&target| usages.iter().map(move |&usage| CallSetting::bare(target, usage));
    let suggestions: Vec<CallSetting> = complaint.targets.iter().flat_map(in_each_use).collect();
    // The request's own mode comes first, but it may not be the request that failed.
    for trusts_request in [true, false] {
        for &suggested in &suggestions {
            let setting_of =
                |sent: &Sent<'a>| if trusts_request { setting_for(sent, suggested) } else { suggested };
            // A limit that the error reports holds, whatever the model was thought to allow.
            let settings: Vec<_> = suspects
                .iter()
                .map(|&sent| (sent, CallSetting { model: None, api: None, ..setting_of(sent) }))
                .collect();
            if blame_best_hit(complaint, &settings, places) {
                return Some(suggested);
            }
        }
    }
    let suggested = *suggestions.first()?;
    suspects.into_iter().any(|sent| blame_without_hit(complaint, sent, places)).then_some(suggested)
}

/// Adds the hit that matches the complaint best, or the first of several that match equally. False if none does.
fn blame_best_hit(complaint: &Complaint, schemas: &[(&Sent, CallSetting)], places: &mut ErrorPlaces) -> bool {
    with_hits(schemas, |hits| {
        let scored = hits.iter().rev().filter_map(|(sent, hit)| Some((complaint.affinity(hit)?, sent, hit)));
        let Some((_, sent, hit)) = scored.max_by_key(|(score, ..)| *score) else { return false };
        // Anthropic names a loop by its definitions, and the hit is at the reference that closes it.
        if let Some(Referent::Definition(index)) = hit.site.referent()
            && complaint.text.contains("Circular reference")
        {
            let advice = "It refers to itself, directly or through others.";
            places.add_site(sent, hit.site.inventory.site(index), advice);
        }
        places.add_hit(ErrorRole::Blamed, sent, hit);
        true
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
    let Some(site) = site else { return false };
    places.add_site(sent, site, advice);
    true
}
