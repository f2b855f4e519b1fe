//! A summary, or a comparison of two, as a bar chart for a terminal.

use super::phrases::{case_lists, checked_field, figures, first_rows, rate_of, share, trend};
use super::{CaseList, Comparison, Group, Rate, Summary, Trend};
use crate::report::Outcome;
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::phrases::label_of;
use crate::report::print::terminal::Lines;
use crate::report::print::terminal::Style::{Bold, Dim, Green, Plain, Red, Yellow};

const BAR_COLUMNS: f64 = 20.0;
const GROUPS_SHOWN: usize = 20;
const CASES_SHOWN: usize = 10;

pub fn summary(out: &mut Lines, summary: &Summary, name: &str) {
    let largest = summary.groups.first().map_or(0, |group| group.count);
    let digits = numeral(largest).len();
    let indent = " ".repeat(digits + 2);
    for group @ Group { outcome, label, count, example, .. } in summary.groups.iter().take(GROUPS_SHOWN) {
        let figure = format!("{:>digits$}  ", numeral(*count));
        out.line(&[
            (Plain, &figure),
            (if *outcome == Outcome::Failed { Red } else { Yellow }, &bar(*count as f64 / largest as f64)),
            (Plain, " "),
            (Bold, label),
        ]);
        out.line(&[(Plain, &indent), (Plain, example)]);
        out.line(&[(Plain, &indent), (Dim, &first_rows(group, &summary.layout))]);
        out.line(&[]);
    }
    remainder(out, summary.groups.len());

    let counts = &summary.counts;
    let share = |count, word| share(count, counts.total, word);
    out.line(&[(Bold, &format!("{name}: ")), (Plain, &figures(summary))]);
    out.line(&[(Bold, "Checked: "), (Plain, &checked_field(summary, str::to_string))]);
    out.line(&[(Bold, "Ajv's verdict: "), (Plain, &share(counts.accepted, "accepted"))]);
    for (&gate, counts) in &summary.gates {
        let figure = match counts.unknown {
            0 => share(counts.accepted, "accepted"),
            unknown => format!("none for {}", counted(unknown, "answer")),
        };
        out.line(&[(Bold, &format!("{}: ", label_of(gate, summary.has_validator))), (Plain, &figure)]);
    }
    if let Some(remark) = &summary.repair_remark {
        out.line(&[(Plain, remark)]);
    }
}

pub fn comparison(out: &mut Lines, comparison: &Comparison, runs: [(&str, &Summary); 2]) {
    let Comparison { groups, conclusion, method, .. } = comparison;
    let largest =
        groups.iter().flat_map(|group| [group.before, group.after]).map(Rate::share).fold(0.0, f64::max);
    for group in groups.iter().take(GROUPS_SHOWN) {
        let style = match group.trend {
            Trend::Better => Green,
            Trend::Worse => Red,
            Trend::WithinChance => Dim,
        };
        let change = format!("{} points, {}", group.points, trend(group.trend));
        out.line(&[(Bold, &group.label), (Plain, "  "), (style, &change)]);
        for (letter, rate) in [('A', group.before), ('B', group.after)] {
            let figure = format!("  {letter} {:>6} ", percentage(rate.count, rate.total));
            out.line(&[(Plain, &figure), (Red, &bar(rate.share() / largest))]);
        }
        out.line(&[]);
    }
    remainder(out, groups.len());
    for (title, list) in case_lists(comparison) {
        cases(out, &title, list);
    }
    for (side, (name, summary)) in runs.into_iter().enumerate() {
        out.line(&[
            (Bold, &format!("{}, {name}: ", ["A", "B"][side])),
            (Plain, &rate_of(comparison, side, summary)),
        ]);
        out.line(&[(Dim, &format!("   Checked: {}", checked_field(summary, str::to_string)))]);
    }
    out.line(&[(Plain, method)]);
    out.line(&[(Bold, conclusion)]);
}

fn cases(out: &mut Lines, title: &str, list: &CaseList) {
    out.line(&[(Bold, title)]);
    for case in list.cases.iter().take(CASES_SHOWN) {
        let why = case.label.as_ref().map(|label| format!("  {label}")).unwrap_or_default();
        out.line(&[(Plain, &format!("  {}", case.id)), (Dim, &why)]);
    }
    if list.count > CASES_SHOWN {
        out.line(&[(Dim, &format!("  and {} more; see --json", numeral(list.count - CASES_SHOWN)))]);
    }
    out.line(&[]);
}

fn bar(share: f64) -> String {
    "█".repeat((share.min(1.0) * BAR_COLUMNS).ceil() as usize)
}

fn remainder(out: &mut Lines, groups: usize) {
    if groups > GROUPS_SHOWN {
        let more = counted(groups - GROUPS_SHOWN, "more group");
        out.line(&[(Plain, &format!("And {more}, which --json and --csv list."))]);
        out.line(&[]);
    }
}
