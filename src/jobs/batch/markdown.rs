//! A summary, or a comparison of two, as Markdown for a CI job's page or a pull request.
//!
//! The user's words stand in lists and never in a table, where a `|` in them would start a new cell.

use super::print::{checked_field, figures, rate_of};
use super::{CaseList, Comparison, Summary};
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::markup::{code, plain};
use crate::report::print::phrases::name_of;

const ITEMS_SHOWN: usize = 20;
const ROWS_SHOWN: usize = 3;

/// Paragraphs and lists, which the caller puts blank lines between.
pub fn summary(summary: &Summary, name: &str) -> Vec<String> {
    let groups = summary.groups.iter().map(|group| {
        let rows = group.rows.iter().take(ROWS_SHOWN).map(|row| plain(&row.name(&summary.layout)));
        let more = (group.count > ROWS_SHOWN).then(|| "…".into());
        let (count, rows) = (numeral(group.count), Vec::from_iter(rows.chain(more)).join(", "));
        format!("**{count}** {}: {} In {rows}", code(&group.label), plain(&group.example))
    });
    let mut blocks =
        vec![format!("{}: {}. Checked: {}.", code(name), figures(summary), checked_field(summary, code))];
    blocks.extend(section("Failures", groups, summary.groups.len()));
    blocks.extend(summary.repair_remark.clone());
    blocks
}

pub fn comparison(comparison: &Comparison, runs: [(&str, &Summary); 2]) -> Vec<String> {
    let run = |side: usize| {
        let (letter, (name, summary)) = (["A", "B"][side], runs[side]);
        let (rate, field) = (rate_of(comparison, side), checked_field(summary, code));
        format!("- **{letter}**, {}: {rate}. Checked: {field}.", code(name))
    };
    let mut blocks = vec![
        format!("{}\n{}", run(0), run(1)),
        format!("**{}** {}", plain(&comparison.conclusion), plain(&comparison.method)),
    ];
    if let Some(pairs) = &comparison.pairs {
        blocks.extend(cases("Broke", &pairs.broke));
        blocks.extend(cases("Mended", &pairs.mended));
        blocks.extend(cases("Missing from B", &pairs.missing));
    }
    let groups = comparison.groups.iter().map(|group| {
        let [before, after] = [group.before, group.after].map(|rate| percentage(rate.count, rate.total));
        let trend = name_of(group.trend).replace('-', " ");
        format!("{}: from {before} to {after}, {trend}", code(&group.label))
    });
    blocks.extend(section("Failures, from A to B", groups, comparison.groups.len()));
    blocks
}

fn cases(title: &str, list: &CaseList) -> Vec<String> {
    let items = list.cases.iter().map(|case| match &case.label {
        Some(label) => format!("{}: {}", code(&case.id), code(label)),
        None => code(&case.id),
    });
    section(&format!("{title}: {}", counted(list.count, "case")), items, list.count)
}

fn section(title: &str, items: impl Iterator<Item = String>, count: usize) -> Vec<String> {
    if count == 0 {
        return Vec::new();
    }
    let more = (count > ITEMS_SHOWN).then(|| format!("And {} more", numeral(count - ITEMS_SHOWN)));
    let lines = items.take(ITEMS_SHOWN).chain(more).map(|item| format!("- {item}"));
    vec![format!("### {title}"), Vec::from_iter(lines).join("\n")]
}
