//! A summary, or a comparison of two, as a bar chart for a terminal.

use super::{CaseList, Comparison, Group, Layout, Rate, Row, Summary, Trend};
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::phrases::{label_of, name_of};
use crate::report::print::terminal::Lines;
use crate::report::print::terminal::Style::{Bold, Dim, Green, Plain, Red};

const BAR_COLUMNS: f64 = 20.0;
const GROUPS_SHOWN: usize = 20;
const ROWS_SHOWN: usize = 3;
const CASES_SHOWN: usize = 10;

impl Row {
    /// `line 7 (q6)`. Outside JSON Lines, records can share a line or take several, so it is `record 3 (line 7, q6)`.
    pub fn name(&self, layout: &Layout) -> String {
        let line = format!("line {}", numeral(self.line as usize));
        let (name, place) = match layout {
            Layout::Lines => (line, None),
            Layout::Given => (format!("record {}", numeral(self.number as usize)), None),
            _ => (format!("record {}", numeral(self.number as usize)), Some(line).filter(|_| self.line > 1)),
        };
        // Beside other numbers, a bare one would not say what it is.
        let id = self
            .id
            .as_ref()
            .map(|id| if id.parse::<u64>().is_ok() { format!("id {id}") } else { id.clone() });
        let details = Vec::from_iter(place.into_iter().chain(id));
        if details.is_empty() { name } else { format!("{name} ({})", details.join(", ")) }
    }
}

pub fn summary(out: &mut Lines, summary: &Summary, name: &str) {
    let largest = summary.groups.first().map_or(0, |group| group.count);
    let digits = numeral(largest).len();
    let indent = " ".repeat(digits + 2);
    for Group { label, count, example, rows, .. } in summary.groups.iter().take(GROUPS_SHOWN) {
        let figure = format!("{:>digits$}  ", numeral(*count));
        out.line(&[
            (Plain, &figure),
            (Red, &bar(*count as f64 / largest as f64)),
            (Plain, " "),
            (Bold, label),
        ]);
        out.line(&[(Plain, &indent), (Plain, example)]);
        let mut names = Vec::from_iter(rows.iter().take(ROWS_SHOWN).map(|row| row.name(&summary.layout)));
        names.extend((*count > ROWS_SHOWN).then(|| "…".into()));
        out.line(&[(Plain, &indent), (Dim, &names.join(", "))]);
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

fn share(count: usize, total: usize, word: &str) -> String {
    format!("{} ({}) {word}", numeral(count), percentage(count, total))
}

/// `4 answers, 3 (75%) passed, 3 (75%) valid`.
pub(super) fn figures(Summary { counts, complete, .. }: &Summary) -> String {
    let share = |count, word| share(count, counts.total, word);
    let stop = if *complete { "" } else { " before the stop" };
    let mut figures = vec![counted(counts.total, "answer") + stop, share(counts.passed, "passed")];
    let unchecked = counts.total.saturating_sub(counts.passed + counts.failed);
    figures.extend((unchecked > 0).then(|| share(unchecked, "could not be checked")));
    figures.push(share(counts.valid, "valid"));
    figures.join(", ")
}

pub(super) fn checked_field(summary: &Summary, quote: fn(&str) -> String) -> String {
    match summary.field.as_deref() {
        None => "each record, or the provider's response in it".into(),
        Some("$") => "each whole record".into(),
        Some(path) => quote(path),
    }
}

/// `75% pass (3 of 4; 95% interval 30.1 to 95.4%)`, for the first run or the second.
pub(super) fn rate_of(Comparison { passed, intervals, .. }: &Comparison, side: usize) -> String {
    let Rate { count, total, .. } = [passed.before, passed.after][side];
    format!(
        "{} pass ({} of {}; {})",
        percentage(count, total),
        numeral(count),
        numeral(total),
        intervals[side]
    )
}

pub fn comparison(out: &mut Lines, comparison: &Comparison, runs: [(&str, &Summary); 2]) {
    let Comparison { groups, conclusion, method, pairs, .. } = comparison;
    let largest =
        groups.iter().flat_map(|group| [group.before, group.after]).map(Rate::share).fold(0.0, f64::max);
    for group in groups.iter().take(GROUPS_SHOWN) {
        let style = match group.trend {
            Trend::Better => Green,
            Trend::Worse => Red,
            Trend::WithinChance => Dim,
        };
        let change = format!("{} points, {}", group.points, name_of(group.trend).replace('-', " "));
        out.line(&[(Bold, &group.label), (Plain, "  "), (style, &change)]);
        for (letter, rate) in [('A', group.before), ('B', group.after)] {
            let figure = format!("  {letter} {:>6} ", percentage(rate.count, rate.total));
            out.line(&[(Plain, &figure), (Red, &bar(rate.share() / largest))]);
        }
        out.line(&[]);
    }
    remainder(out, groups.len());
    if let Some(pairs) = pairs {
        cases(out, "Broke", &pairs.broke);
        cases(out, "Mended", &pairs.mended);
        cases(out, "Missing from B", &pairs.missing);
    }
    for (side, (name, summary)) in runs.into_iter().enumerate() {
        out.line(&[(Bold, &format!("{}, {name}: ", ["A", "B"][side])), (Plain, &rate_of(comparison, side))]);
        out.line(&[(Dim, &format!("   Checked: {}", checked_field(summary, str::to_string)))]);
    }
    out.line(&[(Plain, method)]);
    out.line(&[(Bold, conclusion)]);
}

fn cases(out: &mut Lines, title: &str, list: &CaseList) {
    if list.count == 0 {
        return;
    }
    out.line(&[(Bold, &format!("{title}: {}", counted(list.count, "case")))]);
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
