//! Compares two runs case by case, where their records have ids.
//!
//! A case that passes in both runs, or fails in both, says nothing about which is better. If neither is, each of the
//! others is as likely to break as to be mended. McNemar's exact test asks how often a coin would split them so unevenly.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::{Row, Summary};
use crate::report::print::counts::numeral;

/// A longer log keeps no cases, so that memory stays bounded.
pub const MOST_CASES: usize = 100_000;
const MOST_LISTED: usize = 1000;

/// A record that has an id: that, its number, and whether it passed.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Case(pub String, pub u64, pub bool);

/// Where a log's records have their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Ids {
    /// Under a name such as `question_id`, if they have any.
    #[default]
    Usual,
    /// The same, but the schema describes that member. So the model wrote it, and may have got it wrong.
    InAnswers,
    /// At the option `id`.
    At(String),
}

/// How the cases of a first run fared in a second.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Pairs {
    /// The cases that both runs have.
    pub count: usize,
    /// Those that pass only in the first. Their rows are in the second.
    pub broke: CaseList,
    /// Those that pass only in the second. Their rows are in the first.
    pub mended: CaseList,
    /// The cases that only the first run has.
    pub missing: CaseList,
    /// How many only the second has.
    pub added: usize,
    /// Of McNemar's exact test, two-sided.
    pub p_value: f64,
}

/// Some cases, in the order of the first run.
#[derive(Debug, Default, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct CaseList {
    /// How many there are.
    pub count: usize,
    /// The first 1,000.
    pub cases: Vec<ListedCase>,
}

/// One case of a [`CaseList`].
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct ListedCase {
    /// What both runs call it.
    pub id: String,
    /// Its record that fails, if a group has kept that row.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub row: Option<Row>,
    /// That group's label.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub label: Option<String>,
}

type Failing<'s> = HashMap<u64, (&'s Row, &'s String)>;

impl CaseList {
    fn push(&mut self, id: &str, failure: Option<&(&Row, &String)>) {
        self.count += 1;
        if self.cases.len() < MOST_LISTED {
            let (row, label) = failure.map(|&(row, label)| (row.clone(), label.clone())).unzip();
            self.cases.push(ListedCase { id: id.into(), row, label });
        }
    }
}

/// Fails with the reason why the runs cannot be paired, as a clause.
pub fn pair(before: &Summary, after: &Summary) -> Result<Pairs, String> {
    let [earlier, mut later] = [cases_by_id(before)?, cases_by_id(after)?];
    if !earlier.keys().any(|id| later.contains_key(id)) {
        return Err("the runs share no id".into());
    }
    let [failing_before, failing_after] = [before, after].map(failing_rows);
    let mut pairs = Pairs::default();
    let mut unmatched = Vec::new();
    for case @ Case(id, number, passed) in &before.cases {
        let Some(Case(_, later_number, passes)) = later.get_mut(id.as_str()).and_then(Vec::pop) else {
            unmatched.push(case);
            continue;
        };
        pairs.count += 1;
        match (passed, passes) {
            (true, false) => pairs.broke.push(id, failing_after.get(later_number)),
            (false, true) => pairs.mended.push(id, failing_before.get(number)),
            _ => {}
        }
    }
    pairs.added = after.cases.len() - pairs.count;
    if !unmatched.is_empty() && after.ids == Ids::InAnswers {
        return Err("the ids are part of the answers, and differ".into());
    }
    // A record can be too broken to show its id. If there are enough of those, they are the cases that were not found.
    let failed_cases = after.cases.iter().filter(|Case(.., passed)| !passed).count();
    let failed_without_id = after.counts.total.saturating_sub(after.counts.passed + failed_cases);
    let are_broken = unmatched.len() <= failed_without_id;
    for Case(id, _, passed) in unmatched {
        pairs.count += usize::from(are_broken);
        match (are_broken, passed) {
            (true, true) => pairs.broke.push(id, None),
            (true, false) => {}
            (false, _) => pairs.missing.push(id, None),
        }
    }
    pairs.p_value = exact_test(pairs.broke.count, pairs.mended.count);
    Ok(pairs)
}

/// A case that was asked several times has several records. They are paired in order, so the last comes first here.
fn cases_by_id(run: &Summary) -> Result<HashMap<&str, Vec<&Case>>, String> {
    let mut by_id: HashMap<&str, Vec<&Case>> = HashMap::new();
    for case in run.cases.iter().rev() {
        by_id.entry(case.0.as_str()).or_default().push(case);
    }
    let most_repeats = by_id.values().map(Vec::len).max().unwrap_or(0);
    match &run.ids {
        _ if run.is_too_long_to_pair => Err(format!("a log has over {} records", numeral(MOST_CASES))),
        Ids::At(path) if 2 * run.cases.len() <= run.counts.total => {
            Err(format!("too few records have {path}"))
        }
        Ids::At(_) => Ok(by_id),
        _ if 2 * run.cases.len() <= run.counts.total => Err("too few records have an id".into()),
        _ if most_repeats > by_id.len() => Err("many records have the same id".into()),
        _ => Ok(by_id),
    }
}

/// By the record's number. Of several groups, the largest counts.
fn failing_rows(run: &Summary) -> Failing<'_> {
    let groups = run.groups.iter().rev();
    groups.flat_map(|group| group.rows.iter().map(move |row| (row.number, (row, &group.label)))).collect()
}

/// Twice the chance that so many tosses of a coin give the rarer side this seldom, or more seldom still.
fn exact_test(broke: usize, mended: usize) -> f64 {
    let tosses = (broke + mended) as f64;
    // The chance of no heads at all is too small for a float from about a thousand tosses on, and its logarithm is not.
    let mut log_chance = -tosses * std::f64::consts::LN_2;
    let mut tail = log_chance.exp();
    for heads in 1..=broke.min(mended) {
        log_chance += ((tosses - heads as f64 + 1.0) / heads as f64).ln();
        tail += log_chance.exp();
    }
    (2.0 * tail).min(1.0)
}

#[test]
fn the_test_agrees_with_statsmodels() {
    // From `mcnemar([[0, broke], [mended, 0]], exact=True).pvalue` in statsmodels 0.15.0.
    let worked: &[(usize, usize, f64)] = &[
        (0, 0, 1.0),
        (1, 0, 1.0),
        (5, 0, 0.0625),
        (6, 0, 0.03125),
        (0, 6, 0.03125),
        (7, 7, 1.0),
        (8, 1, 0.0390625),
        (12, 4, 0.076812744140625),
        (10, 25, 0.016673847800120715),
        (59, 121, 4.4344492637551645e-06),
        (480, 520, 0.2174482932041415),
        (1400, 1550, 0.00607291001390034),
        (49000, 50000, 0.0014980826229750034),
    ];
    for &(broke, mended, expected) in worked {
        let found = exact_test(broke, mended);
        assert!((found - expected).abs() <= 1e-7 * expected, "{broke} and {mended} give {found}");
    }
}
