//! Compares two runs case by case, where their records have ids.
//!
//! A case that passes in both runs, or fails in both, says nothing about which is better. If neither is, each of the
//! others is as likely to break as to be mended. McNemar's exact test asks how often a coin would split them so unevenly.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::cases::Case;
use super::{Row, Summary};

const MOST_LISTED: usize = 1000;

/// Where a log's records have their ids.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum Ids {
    /// Under a name such as `question_id`, if they have any.
    #[default]
    Usual,
    /// Under such a name, which the schema describes. So the model wrote the id, and may have got it wrong.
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
    let (earlier, later) = (usable_cases(before)?, usable_cases(after)?);
    // If such records broke, no pair would show it.
    if earlier.iter().filter(|case| case.passed).count() < before.counts.passed {
        return Err("some records that passed have no id".into());
    }
    let [failing_before, failing_after] = [before, after].map(failing_rows);
    let (mut pairs, mut unmatched, mut partners) = (Pairs::default(), Vec::new(), Partners::among(&later));
    for case in earlier {
        let Some(partner) = partners.take(case.id) else {
            unmatched.push(case);
            continue;
        };
        pairs.count += 1;
        match (case.passed, partner.passed) {
            (true, false) => pairs.broke.push(case.id, failing_after.get(&partner.number)),
            (false, true) => pairs.mended.push(case.id, failing_before.get(&case.number)),
            _ => {}
        }
    }
    if pairs.count == 0 {
        return Err("the runs share no id".into());
    } else if !unmatched.is_empty() && after.ids == Ids::InAnswers {
        return Err("the ids are part of the answers, and differ".into());
    }
    pairs.added = later.len() - pairs.count;
    // A record can be too broken to show its id. If there are enough of those, they are the cases that were not found.
    let failed_cases = later.iter().filter(|case| !case.passed).count();
    let failed_without_id = after.counts.total.saturating_sub(after.counts.passed + failed_cases);
    let are_broken = unmatched.len() <= failed_without_id;
    for case in unmatched {
        pairs.count += usize::from(are_broken);
        match (are_broken, case.passed) {
            (true, true) => pairs.broke.push(case.id, None),
            (true, false) => {}
            (false, _) => pairs.missing.push(case.id, None),
        }
    }
    pairs.p_value = exact_test(pairs.broke.count, pairs.mended.count);
    Ok(pairs)
}

fn usable_cases(run: &Summary) -> Result<Vec<Case<'_>>, String> {
    let cases = Vec::from_iter(run.cases.iter());
    let are_few = 2 * cases.len() <= run.counts.total;
    match &run.ids {
        _ if run.is_too_long_to_pair => Err("a log has more ids than are kept".into()),
        Ids::At(path) if are_few => Err(format!("too few records have {path}")),
        Ids::At(_) => Ok(cases),
        _ if are_few => Err("too few records have an id".into()),
        _ if repeats_an_id_too_often(&cases) => Err("many records have the same id".into()),
        _ => Ok(cases),
    }
}

/// Where one id comes more often than there are different ones, it names something like the run, and not a case.
fn repeats_an_id_too_often(cases: &[Case]) -> bool {
    let mut repeats: HashMap<&str, usize> = HashMap::new();
    cases.iter().for_each(|case| *repeats.entry(case.id).or_default() += 1);
    repeats.values().any(|&count| count > repeats.len())
}

/// The second run's cases that have not been paired yet. Records with one id, as from several epochs, go in order.
struct Partners<'c> {
    cases: &'c [Case<'c>],
    /// The position of the first with each id.
    first: HashMap<&'c str, usize>,
    /// For each case, the position of the next with its id.
    next: Vec<Option<usize>>,
}

impl<'c> Partners<'c> {
    fn among(cases: &'c [Case<'c>]) -> Self {
        let (mut first, mut next) = (HashMap::new(), vec![None; cases.len()]);
        for (position, case) in cases.iter().enumerate().rev() {
            next[position] = first.insert(case.id, position);
        }
        Partners { cases, first, next }
    }

    fn take(&mut self, id: &'c str) -> Option<Case<'c>> {
        let position = self.first.remove(id)?;
        self.first.extend(self.next[position].map(|next| (id, next)));
        Some(self.cases[position])
    }
}

/// By the record's number. A record that is in several groups goes with the largest.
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
