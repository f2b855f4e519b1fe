//! A summary as HTML tables, for a notebook. All of the user's words are escaped here.

use super::phrases::{checked_field, figures, first_rows};
use super::{Group, Summary};
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::phrases::name_of;
use crate::report::print::terminal::visible;

const GROUPS_SHOWN: usize = 50;
/// Notebooks align cells to the right, which suits only numbers.
const LEFT: &str = r#" style="text-align: left""#;

impl Summary {
    /// The pass rate and a table of the failures, with no script and nothing to fetch. `name` is that of the log.
    ///
    /// ```
    /// let summary = misfit::Schema::new(r#"{"const": 1}"#, Default::default()).batch(br#""<b>""#);
    /// assert!(summary.to_html("run").contains("&lt;b&gt;"));
    /// ```
    pub fn to_html(&self, name: &str) -> String {
        let rate = self.why_no_rate.clone().unwrap_or_else(|| {
            format!("{}. Checked: {}.", figures(self), checked_field(self, str::to_string))
        });
        let mut blocks =
            vec![format!("<p><b>{}: {}.</b> {}</p>", escaped(name), name_of(self.outcome), escaped(&rate))];
        let runs = self
            .runs
            .iter()
            .map(|run| vec![code(run.name.as_deref().unwrap_or("(none)")), escaped(&figures(&run.summary))]);
        blocks.push(table(&["Run", "Result"], runs.collect()));
        let groups = self.groups.iter().take(GROUPS_SHOWN).map(|group| self.cells_of(group));
        blocks.push(table(&["Failure", "Records", "Share", "Example", "Where"], groups.collect()));
        let hidden = self.groups.len().saturating_sub(GROUPS_SHOWN);
        let more = (hidden > 0).then(|| format!("And {}.", counted(hidden, "more group")));
        blocks.extend(
            more.iter().chain(&self.repair_remark).map(|remark| format!("<p>{}</p>", escaped(remark))),
        );
        // Without these classes, Jupyter would typeset what stands between the `$` of two paths as mathematics.
        format!(r#"<div class="tex2jax_ignore mathjax_ignore">{}</div>"#, blocks.concat())
    }

    fn cells_of(&self, group @ Group { label, count, example, .. }: &Group) -> Vec<String> {
        vec![
            code(label),
            numeral(*count),
            percentage(*count, self.counts.total),
            escaped(example),
            escaped(&first_rows(group, &self.layout)),
        ]
    }
}

/// The cells are HTML already. Without rows there is no table.
fn table(headings: &[&str], rows: Vec<Vec<String>>) -> String {
    if rows.is_empty() {
        return String::new();
    }
    let head = String::from_iter(headings.iter().map(|heading| format!("<th{LEFT}>{heading}</th>")));
    let body = String::from_iter(rows.iter().map(|cells| {
        format!("<tr>{}</tr>", String::from_iter(cells.iter().map(|cell| format!("<td{LEFT}>{cell}</td>"))))
    }));
    format!("<table><thead><tr>{head}</tr></thead><tbody>{body}</tbody></table>")
}

fn code(text: &str) -> String {
    format!("<code>{}</code>", escaped(text))
}

fn escaped(text: &str) -> String {
    visible(text).replace('&', "&amp;").replace('<', "&lt;").replace('>', "&gt;").replace('"', "&quot;")
}
