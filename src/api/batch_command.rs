//! What `misfit batch` prints once its logs have been checked, and how it ends.

use serde::{Deserialize, Serialize};

use super::{InFile, Printed};
use crate::jobs::batch::{self, Comparison, Counts, Summary, print};
use crate::report::Outcome;
use crate::report::print::Terminal;
use crate::report::print::counts::{numeral, percentage};
use crate::report::print::terminal::Style::{Dim, Plain};
use crate::report::print::terminal::{Lines, at_flag};

const FIELDS_SHOWN: usize = 4;

/// How to show one log's summary, or the comparison of two.
///
/// ```
/// use misfit::{BatchCommand, Log, Outcome, Schema};
///
/// let summary = Schema::new(r#"{"minimum": 1}"#, Default::default()).batch(b"1\n2\n3\n0\n");
/// let logs = [Log { file: "run.jsonl".into(), summary }];
/// let printed = BatchCommand { min_pass: Some(75.0), ..Default::default() }.run(&logs);
/// assert_eq!(printed.outcome, Outcome::Passed);
/// assert!(printed.stdout.contains("run.jsonl: 4 answers, 3 (75%) passed"));
/// ```
#[derive(Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
#[serde(default, deny_unknown_fields, rename_all = "camelCase")]
pub struct BatchCommand {
    /// By default, a bar chart.
    pub format: BatchFormat,
    /// The percentage of each log's records that must pass. By default, all must.
    pub min_pass: Option<f64>,
    /// Where standard output goes.
    pub stdout: Terminal,
    /// Where standard error goes.
    pub stderr: Terminal,
}

/// What a [`BatchCommand`] prints.
#[derive(Clone, Copy, Debug, Default, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum BatchFormat {
    /// A bar chart, and the pass rates.
    #[default]
    Text,
    /// The summary, or both and their comparison, on one line.
    Json,
    /// A row for each bar of the chart.
    Csv,
}

/// A log that has been checked.
#[derive(Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Log {
    /// What the output calls it.
    pub file: String,
    /// How it fared.
    pub summary: Summary,
}

/// The JSON of two logs.
#[derive(Serialize)]
struct Compared<'l> {
    runs: [InFile<'l, Summary>; 2],
    comparison: Comparison,
    complete: bool,
}

impl BatchCommand {
    /// Two logs are compared if both have a rate, and otherwise the last is shown. The outcome is the worst of theirs.
    pub fn run(&self, logs: &[Log]) -> Printed {
        let (mut stdout, mut stderr) = (Lines::new(self.stdout), Lines::new(self.stderr));
        match (self.format, compared(logs), logs.last()) {
            (_, _, None) => {}
            (BatchFormat::Csv, ..) => stdout.verbatim(&Log::csv_of(logs)),
            (BatchFormat::Json, Some(both), _) => stdout.json(&both),
            (BatchFormat::Json, None, Some(log)) => stdout.json(&log.summary),
            (BatchFormat::Text, Some(both), _) => {
                print::comparison(&mut stdout, &both.comparison, both.runs.map(|run| run.file));
            }
            (BatchFormat::Text, None, Some(Log { file, summary })) => {
                if summary.counts.total > 0 && summary.why_no_rate.is_none() {
                    print::summary(&mut stdout, summary, file);
                }
            }
        }
        let outcome =
            logs.iter().map(|log| self.conclude(log, &mut stderr)).max().unwrap_or(Outcome::Unchecked);
        Printed { outcome, stdout: stdout.finish(), stderr: stderr.finish(), said: Default::default() }
    }

    /// Gives a log's outcome, and the reason where the chart does not show it.
    fn conclude(&self, Log { file, summary }: &Log, out: &mut Lines) -> Outcome {
        let outcome = self.min_pass.map_or(summary.outcome, |percent| summary.outcome_with_bar(percent));
        let Counts { total, passed, .. } = summary.counts;
        if let Some(flag) = summary.at.as_deref().map(at_flag) {
            out.complaint(&format!(
                "The records of {file} seem to hold the answer in a field. To check it, add {flag}."
            ));
            offer_fields(summary, out);
        } else if let Some(problem) = &summary.problem {
            out.complaint(&format!("No record of {file} could be checked. {problem}"));
            offer_fields(summary, out);
        } else if !summary.complete {
            out.complaint("The run was stopped. The figures cover only the records before that.");
        } else if total == 0 {
            out.complaint(&format!("{file} holds no answers."));
        } else if outcome == Outcome::Unchecked {
            out.complaint(&format!(
                "Some answers in {file} could not be checked. misfit check on one of them says why."
            ));
        } else if let (Outcome::Failed, Some(percent)) = (outcome, self.min_pass) {
            let rate =
                format!("{} of {} pass ({})", numeral(passed), numeral(total), percentage(passed, total));
            out.complaint(&format!("In {file}, {rate}, which is below {percent}%."));
        }
        outcome
    }
}

impl Log {
    /// The CSV of what [`BatchCommand::run`] shows, for a file: nothing is escaped for a terminal's sake.
    pub fn csv_of(logs: &[Log]) -> String {
        match compared(logs) {
            Some(both) => both.comparison.to_csv(both.complete),
            None => logs.last().map(|log| log.summary.to_csv()).unwrap_or_default(),
        }
    }
}

fn compared(logs: &[Log]) -> Option<Compared<'_>> {
    let [first, second] = logs else { return None };
    logs.iter().all(|log| log.summary.why_no_rate.is_none()).then(|| Compared {
        runs: [first, second].map(|Log { file, summary }| InFile { file, result: summary }),
        comparison: batch::compare(&first.summary.to_run(None), &second.summary.to_run(None)),
        complete: first.summary.complete && second.summary.complete,
    })
}

fn offer_fields(summary: &Summary, out: &mut Lines) {
    let fields = summary.fields.iter().take(FIELDS_SHOWN).map(|field| (&*field.path, &*field.sample));
    for (path, sample) in fields.chain(summary.fields.first().map(|_| ("$", "the whole record"))) {
        out.line(&[(Plain, &format!("  {}  ", at_flag(path))), (Dim, sample)]);
    }
}
