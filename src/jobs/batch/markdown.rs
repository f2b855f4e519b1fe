//! A summary, or a comparison of two, as Markdown for a CI job's page or a pull request.
//!
//! The user's words stand in lists and never in a table, where a `|` in them would start a new cell.

use super::phrases::{case_lists, checked_field, figures, first_rows, rate_of, trend};
use super::{Comparison, Summary};
use crate::report::print::counts::{numeral, percentage};
use crate::report::print::markup::{code, plain};

const ITEMS_SHOWN: usize = 20;

/// Paragraphs and lists, which the caller puts blank lines between.
pub fn summary(summary: &Summary, name: &str) -> Vec<String> {
    let groups = summary.groups.iter().map(|group| {
        let (count, rows) = (numeral(group.count), plain(&first_rows(group, &summary.layout)));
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
        let (rate, field) = (rate_of(comparison, side, summary), checked_field(summary, code));
        format!("- **{letter}**, {}: {rate}. Checked: {field}.", code(name))
    };
    let mut blocks = vec![
        format!("{}\n{}", run(0), run(1)),
        format!("**{}** {}", plain(&comparison.conclusion), plain(&comparison.method)),
    ];
    for (title, list) in case_lists(comparison) {
        let items = list.cases.iter().map(|case| match &case.label {
            Some(label) => format!("{}: {}", code(&case.id), code(label)),
            None => code(&case.id),
        });
        blocks.extend(section(&title, items, list.count));
    }
    let groups = comparison.groups.iter().map(|group| {
        let [before, after] = [group.before, group.after].map(|rate| percentage(rate.count, rate.total));
        format!("{}: from {before} to {after}, {}", code(&group.label), trend(group.trend))
    });
    blocks.extend(section("Failures, from A to B", groups, comparison.groups.len()));
    blocks
}

fn section(title: &str, items: impl Iterator<Item = String>, count: usize) -> Vec<String> {
    if count == 0 {
        return Vec::new();
    }
    let more = (count > ITEMS_SHOWN).then(|| format!("And {} more", numeral(count - ITEMS_SHOWN)));
    let lines = items.take(ITEMS_SHOWN).chain(more).map(|item| format!("- {item}"));
    vec![format!("### {title}"), Vec::from_iter(lines).join("\n")]
}
