//! Turns the rules' hits into the jobs of one round.

use hashbrown::HashSet;

use super::{Remedy, Rewriter, unions};
use crate::providers::hits::{self, Hit};
use crate::providers::inventory::{Inventory, Site};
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
    /// It is under one of [`REVERSING`].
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
        jobs.sort_by_key(|job| job.remedy);
        jobs
    }

    fn jobs_for(&self, root: &Json<'a>, setting: CallSetting<'a>) -> Vec<Job<'a>> {
        let inventory = Inventory::new(root, setting);
        let recursive = recursive_sites(&inventory);
        let job = |remedy, site: Site<'_, 'a>, keyword: &str| Job {
            remedy,
            setting,
            route: site.route(),
            keyword: keyword.into(),
            is_recursive: recursive.contains(&site.index),
            at: site.lineage().find_map(|outer| self.origin_of(&outer)).unwrap_or(self.original),
            may_reverse: site.lineage().any(|outer| REVERSING.contains(&outer.under())),
        };
        let obstacles = hits::in_lone_schema(&inventory).into_iter().filter(Hit::is_obstacle);
        let mut jobs: Vec<Job> =
            obstacles.filter_map(|hit| Some(job(hit.rule.remedy?, hit.site, hit.keyword))).collect();
        if setting.target.takes_a_subset() && jobs.iter().any(|job| job.remedy.needs_whole_subschemas()) {
            for site in inventory.sites().filter(|site| unions::is_tangled(site)) {
                jobs.push(job(Remedy::Untangle, site, ""));
            }
        }
        jobs
    }
}

/// The indexes of the sites whose `$ref`, or one in their `allOf`, closes a loop.
fn recursive_sites(inventory: &Inventory) -> HashSet<usize> {
    let closing = || inventory.sites().filter(|site| site.closed_loop().is_some());
    let holders = closing().filter(|site| site.under() == "allOf").filter_map(Site::parent);
    closing().chain(holders).map(|site| site.index).collect()
}
