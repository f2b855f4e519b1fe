//! What changed between two runs of one schema, and whether that is more than chance.
//!
//! A rate's interval is Wilson's, and a difference's is Newcombe's, which is built from the two. Both hold
//! near 0% and 100%, where pass rates lie. They take the runs as independent samples. Where the records can be
//! paired, the paired test decides about the pass rate instead, since it sees smaller changes.

use hashbrown::HashMap;
use serde::{Deserialize, Serialize};

use super::Summary;
use super::objection::{self, Objection};
use super::pairs::{Pairs, pair};
use crate::gates::GateName;
use crate::order::Order;
use crate::report::Outcome;
use crate::report::print::counts::{counted, numeral};
use crate::report::print::phrases::name_of;

/// A change is beyond chance if chance gives one so large less often than this.
const SIGNIFICANCE: f64 = 0.05;
/// The normal quantile for 95%.
const Z: f64 = 1.959_963_984_540_054;

/// What a comparison needs of a batch, as [`Summary::to_run`](super::Summary::to_run) gives it.
#[derive(Debug, Serialize, Deserialize)]
pub struct Run {
    /// All records.
    pub total: usize,
    /// Those that pass.
    pub passed: usize,
    /// The ways in which the others fail.
    pub groups: Vec<GroupCount>,
}

/// How many records of a run fail in one way.
#[derive(Debug, Serialize, Deserialize)]
pub struct GroupCount {
    /// The group's label.
    pub label: String,
    /// Its records.
    pub count: usize,
}

/// Two runs side by side.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[non_exhaustive]
pub struct Comparison {
    /// Whether the second run, "B", passes. It fails if it is worse beyond chance, and `objections` has any other reason.
    pub outcome: Outcome,
    /// Why else B does not pass: it lacks records, say, or a run has no rate.
    pub objections: Vec<Objection>,
    /// The share of records that pass.
    pub passed: Difference,
    /// Each way of failing that either run has, the largest change first.
    pub groups: Vec<Difference>,
    /// For people: whether B is better or worse, and by how much.
    pub conclusion: String,
    /// For people: the interval of each run's pass rate.
    pub intervals: [String; 2],
    /// The runs case by case, if their records have ids.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub pairs: Option<Pairs>,
    /// How many of the first run's records the second lacks. Without `pairs`, how many fewer it has.
    pub lacking: usize,
    /// For people: how the runs were compared.
    pub method: String,
}

/// One share in both runs.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Difference {
    /// What is counted.
    pub label: String,
    /// In the first run.
    pub before: Rate,
    /// In the second.
    pub after: Rate,
    /// The second share less the first.
    pub difference: f64,
    /// For people: the same in percentage points, such as `+2.5`.
    pub points: String,
    /// The difference's 95% interval, for independent samples.
    pub interval: [f64; 2],
    /// Which way it went, if the interval leaves out zero. For the pass rate of paired runs, if the paired test says so.
    pub trend: Trend,
}

/// A share of a run's records.
#[derive(Clone, Copy, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Rate {
    /// The records that are counted.
    pub count: usize,
    /// All of the run's records.
    pub total: usize,
    /// The share's 95% interval, from 0 to 1.
    pub interval: [f64; 2],
}

/// How the second run stands against the first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Trend {
    /// More records pass, or fewer fail this way.
    Better,
    /// Fewer records pass, or more fail this way.
    Worse,
    /// The runs do not show a difference.
    WithinChance,
}

impl Rate {
    fn new(count: usize, total: usize) -> Rate {
        let mut rate = Rate { count: count.min(total), total, interval: [0.0, 1.0] };
        if total > 0 {
            let (share, records) = (rate.share(), total as f64);
            let centre = share + Z * Z / (2.0 * records);
            let spread = Z * (share * (1.0 - share) / records + Z * Z / (4.0 * records * records)).sqrt();
            rate.interval =
                [centre - spread, centre + spread].map(|end| (end / (1.0 + Z * Z / records)).clamp(0.0, 1.0));
        }
        rate
    }

    pub(super) fn share(self) -> f64 {
        self.count as f64 / self.total.max(1) as f64
    }
}

/// `rise` and `fall` say what it means for the share to go each way.
fn difference(label: String, before: Rate, after: Rate, [rise, fall]: [Trend; 2]) -> Difference {
    let below = |rate: Rate| rate.share() - rate.interval[0];
    let above = |rate: Rate| rate.interval[1] - rate.share();
    let length = |a: f64, b: f64| (a * a + b * b).sqrt();
    let difference = after.share() - before.share();
    let interval =
        [difference - length(below(after), above(before)), difference + length(above(after), below(before))];
    let trend = match interval {
        [low, _] if low > 0.0 => rise,
        [_, high] if high < 0.0 => fall,
        _ => Trend::WithinChance,
    };
    Difference { label, before, after, difference, points: points(difference), interval, trend }
}

fn points(difference: f64) -> String {
    let size = format!("{:.1}", (1000.0 * difference.abs()).round() / 10.0);
    match difference {
        _ if size == "0.0" => size,
        0.0.. => format!("+{size}"),
        _ => format!("−{size}"),
    }
}

fn conclusion(trend: Trend, size: &str) -> String {
    match trend {
        Trend::Better => format!("B is better: {size}."),
        Trend::Worse => format!("B is worse: {size}."),
        Trend::WithinChance => format!("The difference is within chance: {size}."),
    }
}

/// Compares a second run with a first, as independent samples. [`Summary::compare`] pairs them where it can.
///
/// ```
/// use misfit::batch::{Trend, Run, compare};
///
/// let run = |passed, total| Run { passed, total, groups: Vec::new() };
/// assert_eq!(compare(&run(16, 20), &run(18, 20)).passed.trend, Trend::WithinChance);
/// assert_eq!(compare(&run(800, 1000), &run(900, 1000)).passed.trend, Trend::Better);
/// ```
pub fn compare(before: &Run, after: &Run) -> Comparison {
    let mut counts: HashMap<&str, [usize; 2]> = HashMap::new();
    for (side, run) in [before, after].into_iter().enumerate() {
        for group in &run.groups {
            counts.entry(&group.label).or_default()[side] = group.count;
        }
    }
    let between = |label: &str, [first, second]: [usize; 2], meaning| {
        difference(label.into(), Rate::new(first, before.total), Rate::new(second, after.total), meaning)
    };
    let mut groups: Vec<_> = counts
        .into_iter()
        .map(|(label, counts)| between(label, counts, [Trend::Worse, Trend::Better]))
        .collect();
    groups.order_by(|a, b| {
        b.difference.abs().total_cmp(&a.difference.abs()).then_with(|| a.label.cmp(&b.label))
    });
    let passed = between("Passed", [before.passed, after.passed], [Trend::Better, Trend::Worse]);
    let intervals = [passed.before.interval, passed.after.interval]
        .map(|[low, high]| format!("95% interval {:.1} to {:.1}%", 100.0 * low, 100.0 * high));
    let [low, high] = passed.interval.map(points);
    let size = format!("{} points (95% interval {low} to {high})", passed.points);
    let lacking = before.total.saturating_sub(after.total);
    Comparison {
        outcome: if passed.trend == Trend::Worse || lacking > 0 { Outcome::Failed } else { Outcome::Passed },
        objections: Vec::new(),
        conclusion: conclusion(passed.trend, &size),
        method: "The runs count as independent samples.".into(),
        pairs: None,
        lacking,
        intervals,
        passed,
        groups,
    }
}

impl Summary {
    /// Compares a later run with this one: case by case if their records have ids, and otherwise as [`compare`] does.
    ///
    /// ```
    /// let schema = misfit::Schema::new(r#"{"properties": {"n": {"minimum": 1}}}"#, Default::default());
    /// let before = schema.batch(br#"[{"id": "a", "n": 1}, {"id": "b", "n": 1}]"#);
    /// let after = schema.batch(br#"[{"id": "b", "n": 0}, {"id": "a", "n": 1}]"#);
    /// assert_eq!(before.compare(&after).pairs.unwrap().broke.cases[0].id, "b");
    /// ```
    pub fn compare(&self, after: &Summary) -> Comparison {
        Comparison::of([("A", self), ("B", after)], None)
    }
}

impl Comparison {
    /// The objections call the runs by these names. With a `gate`, a record passes if that library accepts it.
    pub(crate) fn of(runs: [(&str, &Summary); 2], gate: Option<GateName>) -> Comparison {
        let [(_, before), (_, after)] = runs;
        let mut comparison = compare(&before.to_run(gate), &after.to_run(gate));
        // The cases do not record what each library makes of them.
        match gate.is_none().then(|| pair(before, after)) {
            Some(Ok(pairs)) => comparison.decide_by(pairs),
            Some(Err(reason)) => {
                comparison.method = format!("The runs count as independent samples, since {reason}.")
            }
            None => {}
        }
        let lacks_gate = |(name, summary): (&str, &Summary)| {
            let library = gate.filter(|gate| !summary.gates.contains_key(gate))?;
            Some(Objection::unchecked(format!("{name} was not checked with the gate {}.", name_of(library))))
        };
        let unusable = runs.map(|run| Objection::no_rate(run.0, run.1).or_else(|| lacks_gate(run)));
        comparison.objections = unusable.into_iter().flatten().collect();
        if !comparison.objections.is_empty() {
            comparison.conclusion = "The runs cannot be compared.".into();
            comparison.passed.trend = Trend::WithinChance;
        } else {
            comparison.objections = objection::to_second_run(&comparison, runs, gate);
        }
        let by_rate = if comparison.passed.trend == Trend::Worse { Outcome::Failed } else { Outcome::Passed };
        comparison.outcome =
            comparison.objections.iter().map(|objection| objection.outcome).fold(by_rate, Outcome::max);
        comparison
    }

    fn decide_by(&mut self, pairs: Pairs) {
        let Pairs { count, added, p_value, .. } = pairs;
        let (broke, mended) = (pairs.broke.count, pairs.mended.count);
        self.passed.trend = match p_value < SIGNIFICANCE {
            true if broke > mended => Trend::Worse,
            true => Trend::Better,
            false => Trend::WithinChance,
        };
        let chance = if p_value < 0.001 { "p < 0.001".into() } else { format!("p = {p_value:.3}") };
        let size = format!(
            "{} points ({} broke, {} mended, {chance})",
            self.passed.points,
            numeral(broke),
            numeral(mended)
        );
        self.conclusion = conclusion(self.passed.trend, &size);
        self.method = format!("Paired by id: {}, with McNemar's exact test.", counted(count, "case"));
        if added > 0 {
            self.method += &format!(" It leaves out {} that only B has.", counted(added, "case"));
        }
        self.lacking = self.lacking.max(pairs.missing.count);
        self.pairs = Some(pairs);
    }
}
