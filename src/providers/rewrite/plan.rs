//! Turns the rules' hits into the jobs of one round.

use hashbrown::{HashMap, HashSet};

use super::encodings::SAMPLES;
use super::{Remedy, Rewriter, unions};
use crate::order::Order;
use crate::providers::hits::{self, Hit};
use crate::providers::inventory::{Inventory, Site};
use crate::providers::loops;
use crate::providers::setting::CallSetting;
use crate::schema::Keyword;
use crate::text::json::Value;
use crate::text::tree::Json;

/// The keywords under which a subschema that accepts more can make the whole accept less.
pub const REVERSING: [&str; 4] = ["not", "if", "oneOf", "contains"];

/// One remedy at one subschema.
pub struct Job<'a> {
    pub remedy: Remedy,
    /// That of the rule which calls for it.
    pub setting: CallSetting<'a>,
    /// The child indexes that lead from the root to the subschema.
    pub route: Vec<usize>,
    pub keyword: String,
    /// Its `$ref`, or one in its `allOf`, closes a loop.
    pub is_recursive: bool,
    /// The nearest place in the original, where the changes are reported.
    pub at: Value<'a>,
    /// It is under one of [`REVERSING`], or is referred to from there.
    pub may_reverse: bool,
}

impl Job<'_> {
    /// Whether it is about a key that JSON Schema does not define.
    pub fn is_for_unknown_key(&self) -> bool {
        Keyword::named(self.keyword.as_bytes()).is_none()
    }
}

impl<'a> Rewriter<'a> {
    /// A job for each hit that has a remedy, in the order of the remedies, then of the settings, then of the subschemas.
    pub(super) fn plan(&self, root: &Json<'a>) -> Vec<Job<'a>> {
        let mut jobs: Vec<Job> =
            self.settings.iter().flat_map(|&setting| self.jobs_for(root, setting)).collect();
        jobs.order_by_key(|job| job.remedy);
        jobs
    }

    fn jobs_for(&self, root: &Json<'a>, setting: CallSetting<'a>) -> Vec<Job<'a>> {
        let inventory = Inventory::new(root, setting);
        let recursive = recursive_sites(&inventory);
        // A target that takes a subset is left with none of `REVERSING`, so what they refer to is safe there.
        let reversed = if self.settings[0].target.takes_a_subset() {
            HashSet::new()
        } else {
            reversed_referents(&inventory)
        };
        let job = |remedy, site: Site<'_, 'a>, keyword: &str| Job {
            remedy,
            setting,
            route: site.route(),
            keyword: keyword.into(),
            is_recursive: recursive.contains(&site.index),
            // After a merge the root has the source of one of its parts, but its changes are still the root's.
            at: site
                .lineage()
                .filter(|outer| !outer.is_root())
                .find_map(|outer| self.origin_of(&outer))
                .unwrap_or(self.original),
            may_reverse: may_reverse(site, &reversed),
        };
        let obstacles = hits::obstacles(&inventory).into_iter();
        let mut jobs: Vec<Job> =
            obstacles.filter_map(|hit| Some(job(self.remedy_for(&hit)?, hit.site, hit.keyword))).collect();
        if setting.target.takes_a_subset() && jobs.iter().any(|job| job.remedy.needs_whole_subschemas()) {
            for site in inventory.sites().filter(|site| unions::is_tangled(site)) {
                jobs.push(job(Remedy::Untangle, site, ""));
            }
        }
        if self.has_new_shape && setting.target == self.settings[0].target {
            jobs.extend(
                [Remedy::TellApart, Remedy::ReshapeSamples].map(|remedy| job(remedy, inventory.site(0), "")),
            );
        }
        jobs
    }

    fn remedy_for(&self, hit: &Hit) -> Option<Remedy> {
        Some(match hit.rule.remedy? {
            Remedy::Drop if SAMPLES.contains(&hit.keyword) => Remedy::DropSample,
            // OpenAI would require the property again, and Anthropic takes no recursion at all.
            Remedy::Loosen if self.settings[0].target.is_strict() => Remedy::Unroll,
            remedy => remedy,
        })
    }
}

fn may_reverse(site: Site, reversed_referents: &HashSet<usize>) -> bool {
    site.lineage()
        .any(|outer| REVERSING.contains(&outer.under()) || reversed_referents.contains(&outer.index))
}

/// The indexes of the sites that references lead to from under one of [`REVERSING`], in any number of steps.
fn reversed_referents(inventory: &Inventory) -> HashSet<usize> {
    let (mut onward, mut pending) = (HashMap::<usize, Vec<usize>>::new(), Vec::new());
    for edge in loops::edges(inventory) {
        onward.entry(edge.from).or_default().push(edge.to);
        if may_reverse(inventory.site(edge.reference), &HashSet::new()) {
            pending.push(edge.to);
        }
    }
    loops::reached(pending, &mut onward).into_iter().collect()
}

/// The indexes of the sites whose `$ref`, or one in their `allOf`, closes a loop.
fn recursive_sites(inventory: &Inventory) -> HashSet<usize> {
    let closing = || inventory.sites().filter(|site| site.closed_loop().is_some());
    let holders = closing().filter(|site| site.under() == "allOf").filter_map(Site::parent);
    closing().chain(holders).map(|site| site.index).collect()
}
