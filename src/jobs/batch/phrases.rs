//! The words that a batch's text, Markdown and HTML share. Each of those only lays them out, and escapes them.

use super::{CaseList, Comparison, Group, Layout, Rate, Row, Summary, Trend};
use crate::report::print::counts::{counted, numeral, percentage};

const ROWS_SHOWN: usize = 3;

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

/// `line 2, line 3, line 7, …`.
pub fn first_rows(Group { rows, count, .. }: &Group, layout: &Layout) -> String {
    let names = rows.iter().take(ROWS_SHOWN).map(|row| row.name(layout));
    Vec::from_iter(names.chain((*count > ROWS_SHOWN).then(|| "…".into()))).join(", ")
}

/// `3 (75%) passed`.
pub fn share(count: usize, total: usize, word: &str) -> String {
    format!("{} ({}) {word}", numeral(count), percentage(count, total))
}

/// `4 answers, 3 (75%) passed, 3 (75%) valid`.
pub fn figures(Summary { counts, complete, .. }: &Summary) -> String {
    let share = |count, word| share(count, counts.total, word);
    let stop = if *complete { "" } else { " before the stop" };
    let mut figures = vec![counted(counts.total, "answer") + stop, share(counts.passed, "passed")];
    figures.extend((counts.unchecked > 0).then(|| share(counts.unchecked, "could not be checked")));
    figures.push(share(counts.valid, "valid"));
    figures.join(", ")
}

pub fn checked_field(summary: &Summary, quote: fn(&str) -> String) -> String {
    match summary.field.as_deref() {
        None => "each record, or the provider's response in it".into(),
        Some("$") => "each whole record".into(),
        Some(path) => quote(path),
    }
}

/// `75% pass (3 of 4; 95% interval 30.1 to 95.4%)`, for the first run or the second.
pub fn rate_of(Comparison { passed, intervals, .. }: &Comparison, side: usize, run: &Summary) -> String {
    let Rate { count, total, .. } = [passed.before, passed.after][side];
    let figures = format!("{} of {}; {}", numeral(count), numeral(total), intervals[side]);
    let rate = format!("{} pass ({figures})", percentage(count, total));
    match run.counts.unchecked {
        0 => rate,
        unchecked => format!("{rate}, {} could not be checked", numeral(unchecked)),
    }
}

pub fn trend(trend: Trend) -> &'static str {
    match trend {
        Trend::Better => "better",
        Trend::Worse => "worse",
        Trend::WithinChance => "within chance",
    }
}

/// The lists of a paired comparison that are not empty, each under a title such as `Broke: 8 cases`.
pub fn case_lists(comparison: &Comparison) -> impl Iterator<Item = (String, &CaseList)> {
    let lists = comparison.pairs.iter().flat_map(|pairs| {
        [("Broke", &pairs.broke), ("Mended", &pairs.mended), ("Missing from B", &pairs.missing)]
    });
    lists
        .filter(|(_, list)| list.count > 0)
        .map(|(name, list)| (format!("{name}: {}", counted(list.count, "case")), list))
}
