//! Reasons why a run does not pass that its failures alone do not show.

use serde::Serialize;

use super::{Comparison, Ids, Run, Summary, Trend, compare};
use crate::gates::GateName;
use crate::report::Outcome;
use crate::report::print::counts::counted;

/// A reason why a run does not pass, such as that it lacks records.
#[derive(Clone, Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Objection {
    /// What it makes of the run: `failed` or `unchecked`.
    pub outcome: Outcome,
    /// For people.
    pub message: String,
}

impl Objection {
    pub(crate) fn failed(message: String) -> Objection {
        Objection { outcome: Outcome::Failed, message }
    }

    pub(crate) fn unchecked(message: String) -> Objection {
        Objection { outcome: Outcome::Unchecked, message }
    }

    /// For a run whose counts are no pass rate of its whole log.
    pub(crate) fn no_rate(name: &str, summary: &Summary) -> Option<Objection> {
        const STOPPED: &str = "The run was stopped. The figures cover only the records before that.";
        let reason = summary.why_no_rate.as_deref().unwrap_or(STOPPED);
        (!summary.has_whole_rate()).then(|| Objection::unchecked(format!("{name}: {reason}")))
    }
}

/// What speaks against the second of two runs, apart from a worse pass rate. With a `gate`, no pairs are expected.
pub fn to_second_run(
    comparison: &Comparison,
    runs: [(&str, &Summary); 2],
    gate: Option<GateName>,
) -> Vec<Objection> {
    let [(first, before), (second, after)] = runs;
    let mut objections = Vec::new();
    if comparison.lacking > 0 {
        let records = counted(comparison.lacking, "record");
        objections.push(Objection::failed(format!("{second} lacks {records} that {first} has.")));
    }
    let mut doubt = |message| objections.push(Objection::unchecked(message));
    if let (Ids::At(path), None, None) = (&after.ids, &comparison.pairs, gate) {
        doubt(format!("The records cannot be paired by {path}. {}", comparison.method));
    }
    if after.counts.unchecked == after.counts.total {
        doubt(format!("No answer in {second} could be checked."));
    } else if could_hide_a_regression(comparison, before.counts.unchecked) {
        let answers = counted(before.counts.unchecked, "answer");
        doubt(format!("{answers} in {first} could not be checked, so {second} may be worse than it seems."));
    }
    objections
}

/// Answers that could not be checked lower the first run's rate, which flatters the second. This says whether the
/// second would be worse beyond chance if they had all passed.
fn could_hide_a_regression(Comparison { passed, .. }: &Comparison, unchecked: usize) -> bool {
    let run = |passed, total| Run { passed, total, groups: Vec::new() };
    let (at_best, after) = (
        run(passed.before.count + unchecked, passed.before.total),
        run(passed.after.count, passed.after.total),
    );
    unchecked > 0 && passed.trend != Trend::Worse && compare(&at_best, &after).passed.trend == Trend::Worse
}
