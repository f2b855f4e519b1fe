//! Adds up the tallies of a log's blocks, in bounded memory, and says whether the log passes.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{
    Cases, Counts, Field, GateCounts, Group, GroupCount, GroupKind, Ids, Layout, Order, Run, Survey, Tally,
};
use crate::gates::GateName;
use crate::order::Order as _;
use crate::report::print::counts::{counted, numeral};
use crate::report::{Cause, Outcome};

const MOST_GROUPS: usize = 1000;
const MOST_ROWS: usize = 1000;
pub(super) const MOST_RUNS: usize = 50;

/// How a log fared. It is plain data, so it outlives a worker that is killed, and tallies can come from any worker.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields, rename = "BatchSummary"))]
#[serde(default, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Summary {
    /// `passed` if every record passes and `failed` if any fails. A log with no rate, or not read to its end, is `unchecked`.
    pub outcome: Outcome,
    /// How many records came out each way.
    #[serde(flatten)]
    pub counts: Counts,
    /// For each library, such as Pydantic, whose answer was estimated.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub gates: BTreeMap<GateName, GateCounts>,
    /// What `gates` says of Pydantic comes from running the caller's own class, and is no estimate.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(skip))]
    pub has_validator: bool,
    /// The field that was checked, as the option `at` named it. Without it, each whole record was.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field: Option<String>,
    /// The part of `field` that starts at a record, which is the `at` for checking one record alone.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub field_in_record: Option<String>,
    /// The records seem to hold their answer here. Pass it as the option `at`: until then, none counts as valid.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub at: Option<String>,
    /// Why the counts mean nothing: no record could be held to a schema, or the file is damaged.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub problem: Option<String>,
    /// The `problem`, if it lies in how the file was written.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub damage: Option<String>,
    /// For people: why the counts are no pass rate. It is there with `at` or `problem`, and for an empty log.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub why_no_rate: Option<String>,
    /// For people: how many of the failures a repair would mend, if there are any.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub repair_remark: Option<String>,
    /// How the log is laid out.
    pub layout: Layout,
    /// Values for the option `at`, the likeliest first.
    pub fields: Vec<Field>,
    /// Values for the option `by`, the likeliest first.
    pub splits: Vec<String>,
    /// The ways in which records fail, the commonest first.
    pub groups: Vec<Group>,
    /// `false` while the run goes on, and if it was stopped.
    pub complete: bool,
    /// Where the records have their ids.
    pub ids: Ids,
    /// The records that have an id, for pairing them with another run's.
    #[serde(skip_serializing_if = "Cases::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub cases: Cases,
    /// The `cases` would take over 32 MiB, as two million short ids do, so none are kept.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub is_too_long_to_pair: bool,
    /// The option `by`.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub by: Option<String>,
    /// One for each value at `by`, in the order of their first records. There are none if there are over 50.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    #[cfg_attr(test, ts(as = "Option<_>", optional))]
    pub runs: Vec<NamedRun>,
}

/// The records of a log that have one value at the option `by`.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct NamedRun {
    /// That value. The records that have none are a run without a name.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub name: Option<String>,
    /// How they fared.
    pub summary: Summary,
}

impl Survey {
    /// A summary with no record yet, and the order for the log's first block.
    pub fn begin(self) -> (Summary, Order) {
        let Survey { cursor, at, fields, splits, chosen, by, ids, damage, has_validator, .. } = self;
        let reason = at.as_ref().map(|at| format!("The records seem to hold their answer at {at}."));
        let summary = Summary {
            field_in_record: chosen
                .as_ref()
                .and_then(|at| cursor.layout.path_in_record(at))
                .map(String::from),
            field: chosen.map(String::from),
            layout: cursor.layout.clone(),
            at,
            damage,
            fields,
            splits,
            ids,
            by,
            has_validator,
            ..Summary::default()
        };
        let unchecked = reason.map(|reason| (Cause::AnswerInside, reason));
        (summary, Order { unchecked, ..Order::new(cursor, false) })
    }
}

impl Summary {
    /// Adds the next block's tally. Blocks may be checked in any order, but are added in the order of the log.
    pub fn add(&mut self, tally: Tally) {
        // Once there were too many runs, `runs` has been emptied, and must not fill again.
        if self.counts.total == 0 || !self.runs.is_empty() {
            self.add_runs(tally.runs);
        }
        self.counts.add(&tally.counts);
        for (gate, more) in tally.gates {
            let counts = self.gates.entry(gate).or_default();
            counts.accepted += more.accepted;
            counts.unknown += more.unknown;
        }
        self.problem = self.problem.take().or(tally.problem).filter(|_| self.counts.compared == 0);
        self.damage = self.damage.take().or(tally.damage);
        self.cases.append(&tally.cases);
        self.is_too_long_to_pair |= self.cases.are_too_many();
        self.add_groups(tally.groups);
        self.conclude();
    }

    /// Says that the log's last block has been added.
    pub fn finish(&mut self) {
        self.complete = true;
        self.runs.iter_mut().for_each(|run| run.summary.finish());
        self.conclude();
    }

    /// The outcome if it is enough that this percentage of the records pass, as with `--min-pass`.
    pub fn outcome_with_bar(&self, percent: f64) -> Outcome {
        // Rounding must not put a rate that is exactly on the bar below it.
        let least = percent * self.counts.total as f64 * (1.0 - 4.0 * f64::EPSILON);
        if !self.has_whole_rate() {
            Outcome::Unchecked
        } else if 100.0 * self.counts.passed as f64 >= least {
            Outcome::Passed
        } else {
            Outcome::Failed
        }
    }

    /// What [`compare`](super::compare) needs. With a `gate`, a record passes if that gate accepts it.
    pub fn to_run(&self, gate: Option<GateName>) -> Run {
        let accepted_by = |gate| self.gates.get(&gate).map_or(0, |counts| counts.accepted);
        let count_of = |group: &Group| GroupCount { label: group.label.clone(), count: group.count };
        Run {
            total: self.counts.total,
            passed: gate.map_or(self.counts.passed, accepted_by),
            groups: self.groups.iter().map(count_of).collect(),
        }
    }

    /// A copy without `cases`, which are for pairing and too many to print.
    pub fn without_cases(&self) -> Summary {
        let mut copy = self.clone();
        copy.cases = Cases::default();
        copy.runs.iter_mut().for_each(|run| run.summary.cases = Cases::default());
        copy
    }

    fn add_runs(&mut self, tallies: Vec<(Option<String>, Tally)>) {
        for (name, tally) in tallies {
            let position = self.runs.iter().position(|run| run.name == name).unwrap_or(self.runs.len());
            if position == MOST_RUNS {
                return self.runs.clear();
            } else if position == self.runs.len() {
                let summary = Summary {
                    field: self.field.clone(),
                    field_in_record: self.field_in_record.clone(),
                    layout: self.layout.clone(),
                    ids: self.ids.clone(),
                    has_validator: self.has_validator,
                    ..Summary::default()
                };
                self.runs.push(NamedRun { name, summary });
            }
            // A field that one run lacks and others have is no mistyped path, so that run still gets a rate.
            self.runs[position].summary.add(Tally { problem: None, ..tally });
        }
    }

    fn why_no_runs(&self) -> Option<String> {
        let by = self.by.as_ref().filter(|_| self.counts.total > 0)?;
        match &self.runs[..] {
            [] => Some(format!(
                "The records have over {MOST_RUNS} different values at {by}, which is too many runs."
            )),
            [NamedRun { name: None, .. }] => {
                Some(format!("No record has {by}, so there is nothing to split by."))
            }
            _ => None,
        }
    }

    pub(crate) fn has_whole_rate(&self) -> bool {
        self.complete && self.why_no_rate.is_none() && self.counts.total > 0
    }

    fn add_groups(&mut self, groups: Vec<Group>) {
        let mut positions: HashMap<String, usize> =
            self.groups.iter().enumerate().map(|(position, group)| (group.label.clone(), position)).collect();
        // Gives the group back if it is one too many.
        let mut merge = |mut group: Group| {
            if let Some(&position) = positions.get(&group.label) {
                self.groups[position].append(group, MOST_ROWS);
            } else if group.kind == GroupKind::Violation && self.groups.len() >= MOST_GROUPS {
                return Some(group);
            } else {
                group.keep_rows(MOST_ROWS);
                positions.insert(group.label.clone(), self.groups.len());
                self.groups.push(group);
            }
            None
        };
        let surplus = Vec::from_iter(groups.into_iter().filter_map(&mut merge));
        if let Some(outcome) = surplus.iter().map(|group| group.outcome).max() {
            let mut rows = Vec::from_iter(surplus.into_iter().flat_map(|group| group.rows));
            rows.order_by_key(|row| row.number);
            rows.dedup();
            let example = format!("More than {MOST_GROUPS} different failures were found.");
            let mut others = Group::new(GroupKind::Other, "Other violations", example);
            rows.into_iter().for_each(|row| others.push(row, outcome));
            merge(others);
        }
        let rank = |group: &Group| (Reverse(group.count), group.rows.first().map(|row| row.number));
        self.groups.order_by(|a, b| rank(a).cmp(&rank(b)).then_with(|| a.label.cmp(&b.label)));
    }

    /// Brings up to date all that follows from the counts.
    fn conclude(&mut self) {
        let Counts { total, passed, failed, repairable, .. } = self.counts;
        if self.is_too_long_to_pair {
            self.cases = Cases::default();
            for NamedRun { summary, .. } in &mut self.runs {
                (summary.cases, summary.is_too_long_to_pair) = (Cases::default(), true);
            }
        }
        self.problem = self.damage.clone().or(self.problem.take());
        self.why_no_rate = match (&self.at, &self.problem) {
            (_, Some(damage)) if self.damage.is_some() => Some(format!("There is no rate. {damage}")),
            (Some(_), _) => {
                Some("The records seem to hold the answer in a field, so there is no rate yet.".into())
            }
            (_, Some(problem)) => Some(format!("No record could be checked. {problem}")),
            _ if total == 0 && self.complete => Some("The log holds no answers.".into()),
            _ => self.why_no_runs(),
        };
        self.repair_remark = match (repairable, failed) {
            (_, 0) => None,
            (0, 1) => Some("Repair would not mend the failure.".into()),
            (_, 1) => Some("Repair would mend the failure.".into()),
            (0, _) => Some(format!("Repair would mend none of {}.", counted(failed, "failure"))),
            _ => {
                Some(format!("Repair would mend {} of {}.", numeral(repairable), counted(failed, "failure")))
            }
        };
        self.outcome = match self.has_whole_rate() {
            true if passed == total => Outcome::Passed,
            true if failed > 0 => Outcome::Failed,
            _ => Outcome::Unchecked,
        };
    }
}

impl Counts {
    pub(super) fn add(&mut self, more: &Counts) {
        self.total += more.total;
        self.valid += more.valid;
        self.accepted += more.accepted;
        self.refused += more.refused;
        self.passed += more.passed;
        self.failed += more.failed;
        self.unchecked += more.unchecked;
        self.compared += more.compared;
        self.repairable += more.repairable;
    }
}
