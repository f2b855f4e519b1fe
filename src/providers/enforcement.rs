//! Which keywords of a pasted request the provider does not hold its model to. Where an answer breaks one
//! of those, that is the real cause.

use hashbrown::HashMap;

use super::hits::{self, Hit};
use super::inventory::Inventory;
use super::request::Sent;

use super::{Effect, moved};
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::Target;
use crate::text::json::{Paths, Range, Value, pointer_segment};
use crate::text::tree::Json;

/// How much of a keyword goes unenforced.
enum Lapse {
    /// The keyword, and all within it.
    Whole,
    /// That only one branch may fit.
    Exclusivity,
    /// The case of these values, which are kept in lower case.
    Case(Vec<String>),
}

/// What the provider leaves unenforced in one schema.
pub struct Enforcement {
    target: Target,
    /// By the keyword's `schemaPath`.
    lapses: HashMap<String, Lapse>,
}

impl Enforcement {
    /// Nothing unless the schema came in a request to a provider whose behaviour is known.
    pub fn of(pasted: &PastedSchema, choice: usize) -> Option<Enforcement> {
        let is_bare = pasted.choices[choice].path.is_none();
        if is_bare {
            return None;
        }
        let sent = Sent::new(pasted, choice, &mut Paths::default());
        let delivery = sent.delivery?;
        if delivery.is_foreign || delivery.setting.may_be_made_strict {
            return None;
        }
        let inventory = Inventory::new(&sent.tree, delivery.setting);
        let lapse_of = |hit: &Hit| match hit.rule.id {
            "ge-oneof" => Lapse::Exclusivity,
            "an-enum-case" => {
                let values = hit.site.literals().unwrap_or_default();
                Lapse::Case(values.iter().map(|value| value.text.to_lowercase()).collect())
            }
            _ => Lapse::Whole,
        };
        let hits = hits::in_schema(&inventory);
        let unenforced = hits.iter().filter(|hit| hit.effect == Effect::Unenforced);
        let lapses = unenforced
            .map(|hit| (format!("{}/{}", hit.schema_path(), pointer_segment(hit.keyword)), lapse_of(hit)))
            .collect();
        Some(Enforcement { target: delivery.setting.target, lapses })
    }

    /// Why the provider let this value break the keyword at this `schemaPath`, if that is known.
    pub fn excuse(&self, schema_path: &str, value: Value) -> Option<String> {
        if self.target.is_plain_tools() {
            let vendor = self.target.vendor();
            return Some(format!(
                "The schema was sent without \"strict\": true, so {vendor} enforces none of it."
            ));
        }
        let provider = self.target.label();
        // A keyword around this one may be the one that is ignored, so each start of the path is tried.
        let ends = schema_path.match_indices('/').map(|(at, _)| at).chain([schema_path.len()]);
        ends.map(|end| &schema_path[..end]).find_map(|path| {
            let keyword = path.rsplit('/').next()?;
            match self.lapses.get(path)? {
                Lapse::Whole => Some(format!(
                    "{provider} does not enforce \"{keyword}\", so nothing held the model to it."
                )),
                Lapse::Exclusivity if path == schema_path => {
                    Some(format!("{provider} reads \"oneOf\" as \"anyOf\"."))
                }
                Lapse::Case(values) if values.contains(&value.as_str()?.to_lowercase()) => {
                    Some(format!("{provider} does not enforce the case of the values in \"{keyword}\"."))
                }
                _ => None,
            }
        })
    }
}

/// The `schemaPath`, the range in its text and the sentence of each constraint that only a description holds.
pub fn moved_constraints(schema: Value) -> Vec<(String, Range, String)> {
    if !moved::may_be_in(schema.source()) {
        return Vec::new();
    }
    let tree = Json::read(schema);
    let inventory = Inventory::complete(&tree);
    let hits = hits::in_schema(&inventory);
    let moved = hits.iter().filter(|hit| hit.rule.id == "moved-constraint");
    moved.map(|hit| (hit.schema_path(), hit.range(), hit.message())).collect()
}
