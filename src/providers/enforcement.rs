//! Which keywords of a pasted request the provider does not enforce. If an answer breaks one of those, such as
//! `pattern` under Gemini, the user should hear that nothing stopped the model.

use hashbrown::HashMap;

use super::inventory::Inventory;
use super::rules::{self, Lapse};
use super::setting::CallSetting;
use super::{Effect, hits};
use crate::read::schemas::PastedSchema;
use crate::read::schemas::target::Target;
use crate::text::json::{PathBudget, Value, pointer_segment};
use crate::text::tree::Json;

/// What the provider leaves unenforced in one schema.
pub struct Enforcement {
    target: Target,
    /// By the keyword's `schemaPath`. A lapse of case comes with the listed values, in lower case.
    lapses: HashMap<String, (Lapse, Vec<String>)>,
}

impl Enforcement {
    /// Nothing unless the schema came in a request to a provider whose behaviour is known.
    pub fn of(pasted: &PastedSchema, choice: usize) -> Option<Enforcement> {
        let delivery = pasted.choices[choice].delivery()?;
        if delivery.is_foreign || delivery.may_be_made_strict {
            return None;
        }
        let tree = Json::read(pasted.sent(choice).0);
        let inventory = Inventory::new(&tree, CallSetting::as_delivered(delivery));
        let unenforced = rules::all().filter(|rule| rule.effect == Effect::Unenforced);
        let lapses = hits::of_rules(unenforced, &inventory).into_iter().map(|hit| {
            let literals = hit.site.literals().filter(|_| hit.rule.lapse == Lapse::Case).unwrap_or_default();
            let lower_case = literals.iter().map(|value| value.text.to_lowercase()).collect();
            (format!("{}/{}", hit.schema_path(), pointer_segment(hit.keyword)), (hit.rule.lapse, lower_case))
        });
        let mut paths = PathBudget::default();
        let lapses = lapses.take_while(|(path, _)| paths.take(path.len())).collect();
        Some(Enforcement { target: delivery.target, lapses })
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
            let (lapse, values) = self.lapses.get(path)?;
            match lapse {
                Lapse::Whole => Some(format!(
                    "{provider} does not enforce \"{keyword}\", so nothing held the model to it."
                )),
                Lapse::Exclusivity if path == schema_path => {
                    Some(format!("{provider} reads \"oneOf\" as \"anyOf\"."))
                }
                Lapse::Case if values.contains(&value.as_str()?.to_lowercase()) => {
                    Some(format!("{provider} does not enforce the case of the values in \"{keyword}\"."))
                }
                _ => None,
            }
        })
    }
}
