//! From the text of a provider's error to its place in the schema, and to the setting that it came from.
//!
//! An error names a rule by its wording, and sometimes a tool and a path. Where it gives no path, the
//! rule's own hits supply the place.

mod blame;
mod complaint;
mod lesson;
mod location;
mod message;
mod places;

use blame::Sender;
use complaint::Complaint;
pub use complaint::find_schema_error;
pub use lesson::Lesson;
use places::ErrorPlaces;
pub use places::{ErrorPlace, ErrorRole};

use super::Effect;
use super::hits::with_hits;
use super::sent::Sent;
use super::setting::CallSetting;
use crate::limits;
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::Destination;

pub const UNMATCHED: &str = "The error is about a schema, but nothing in this one matches it. An SDK or a gateway may have changed the schema, so paste the request as it was sent.";

/// All that one error shows about one paste.
#[derive(Default)]
pub struct Diagnosis<'a> {
    /// Those that the error is about, and then those that would be refused next.
    pub places: Vec<ErrorPlace>,
    lines: Vec<String>,
    sender: Option<Sender>,
    lesson: Lesson<'a>,
    /// A line names a fault that no rule has, not even a learned one.
    has_unexplained_line: bool,
}

impl<'a> Diagnosis<'a> {
    /// Whether the error is about a schema at all.
    pub fn is_possible(error: &str) -> bool {
        !message::lines_about_schemas(error).is_empty()
    }

    pub fn of(pasted: &'a PastedSchema, picked: Option<&str>, error: &str) -> Self {
        let mut diagnosis = Diagnosis::default();
        let lines = message::lines_about_schemas(error);
        if lines.is_empty() || pasted.fault.is_some() {
            return diagnosis;
        }
        let mut schemas = Sent::whole(pasted);
        if schemas.is_empty() {
            schemas = Sent::all(pasted, picked);
        }
        let mut places = ErrorPlaces::default();
        for line in &lines {
            let complaint = Complaint::read(line);
            let Some(blame) = blame::blame(&complaint, &schemas, &mut places) else {
                diagnosis.has_unexplained_line |= !complaint.is_vague();
                continue;
            };
            diagnosis.sender = Some(blame.sender.or_laxer(diagnosis.sender));
            diagnosis.has_unexplained_line |= !(blame.has_rule && diagnosis.lesson.absorb(blame.lesson));
        }
        diagnosis.add_next_refusals(&schemas, &mut places);
        Diagnosis { places: places.list, lines, ..diagnosis }
    }

    fn add_next_refusals(&self, schemas: &[Sent<'a>], places: &mut ErrorPlaces) {
        with_hits(&self.with_settings(schemas), |hits| {
            // A lesson repeats the rules where those know the keyword too, so only the rules are listed.
            let refusals =
                hits.iter().filter(|(_, hit)| hit.effect == Effect::Refused && !hit.rule.is_learned);
            for (sent, hit) in refusals.take(limits::VIOLATIONS) {
                places.add_hit(ErrorRole::Next, sent, hit);
            }
        });
    }

    /// Where the blamed schema must have been sent, and as what. Nothing if the error has no place in the paste.
    pub fn destination(&self) -> Option<Destination> {
        self.sender.map(|sender| sender.destination)
    }

    /// Whether the error is about a schema, though it has no place in this paste.
    pub fn is_unmatched(&self) -> bool {
        self.sender.is_none() && self.has_unexplained_line
    }

    /// How the provider that gave the error would judge this schema.
    pub fn setting_of<'s>(&self, sent: &Sent<'s>) -> Option<CallSetting<'s>>
    where
        'a: 's,
    {
        let sender = self.sender?;
        let setting = sender.setting_of(sent);
        // What a strict tool was refused for says nothing of the plain tool beside it.
        Some(if setting.target == sender.destination.target {
            CallSetting { lesson: self.lesson, ..setting }
        } else {
            setting
        })
    }

    fn with_settings<'s, 't>(&self, schemas: &'s [Sent<'t>]) -> Vec<(&'s Sent<'t>, CallSetting<'t>)>
    where
        'a: 't,
    {
        schemas.iter().filter_map(|sent| Some((sent, self.setting_of(sent)?))).collect()
    }

    /// Whether every fault that the error names was found in the paste, and is gone from this rewrite of it.
    pub fn is_mended_in(&self, rewritten: &[Sent]) -> bool {
        let is_left = with_hits(&self.with_settings(rewritten), |hits| {
            let mut complaints = self.lines.iter().map(|line| Complaint::read(line));
            complaints.any(|complaint| hits.iter().any(|(_, hit)| complaint.affinity(hit).is_some()))
        });
        self.sender.is_some() && !self.has_unexplained_line && !is_left
    }
}
