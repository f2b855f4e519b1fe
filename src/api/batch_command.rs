//! What `misfit batch` prints once its logs have been checked, and how it ends.

use serde::de::Error;
use serde::{Deserialize, Deserializer, Serialize};
use serde_json::value::RawValue;

use super::{InFile, Printed};
use crate::jobs::batch::{Comparison, Counts, Objection, Summary, Trend, markdown, print};
use crate::report::Outcome;
use crate::report::print::Terminal;
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::markup::plain;
use crate::report::print::phrases::name_of;
use crate::report::print::terminal::Style::{Dim, Green, Plain, Red, Yellow};
use crate::report::print::terminal::{Lines, at_flag};

const FIELDS_SHOWN: usize = 4;

/// How to show one run's summary, or a comparison of runs, and what they must reach.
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
    /// The percentage of records that must pass. By default all of a single run's must. In a comparison it holds for
    /// the later run, and by default there is no such bar.
    /// In JSON, a number up to 1 is refused as a likely share: write `98` for 98%, or `"0.5%"`.
    #[serde(deserialize_with = "percentage_to_reach")]
    #[cfg_attr(test, ts(type = "number | string", optional))]
    pub min_pass: Option<f64>,
    /// Of the runs that the option `by` gave, the one that the others are compared with. By default, the first.
    pub baseline: Option<String>,
    /// Where standard output goes.
    pub stdout: Terminal,
    /// Where standard error goes.
    pub stderr: Terminal,
}

/// 0.98 most likely means 98%, and nearly any run would clear it as 0.98%.
fn percentage_to_reach<'de, D: Deserializer<'de>>(json: D) -> Result<Option<f64>, D::Error> {
    let Some(given) = Option::<&RawValue>::deserialize(json)? else { return Ok(None) };
    let text = given.get().trim_matches('"');
    let is_bar = |&percent: &f64| {
        (0.0..=100.0).contains(&percent) && (percent == 0.0 || percent > 1.0 || text.ends_with('%'))
    };
    match text.trim_end_matches('%').parse().ok().filter(is_bar) {
        None => {
            Err(D::Error::custom(format!("expected a percentage, such as 98 or 0.5%, but found {given}")))
        }
        percent => Ok(percent),
    }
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
    /// For a CI job's summary or a pull request.
    Markdown,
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

/// A run's name and its summary.
type Run<'l> = (&'l str, &'l Summary);

/// The JSON of several runs.
#[derive(Serialize)]
struct Compared<'l> {
    outcome: Outcome,
    runs: Vec<InFile<'l, Summary>>,
    /// Of two runs.
    #[serde(skip_serializing_if = "Option::is_none")]
    comparison: Option<&'l Comparison>,
    /// Of more: one for each run after the first.
    #[serde(skip_serializing_if = "Option::is_none")]
    comparisons: Option<&'l [Comparison]>,
    complete: bool,
}

/// The runs in some logs, and each later one compared with the first. There is no comparison unless all have a rate.
struct Runs<'l> {
    runs: Vec<Run<'l>>,
    comparisons: Vec<Comparison>,
}

impl<'l> Runs<'l> {
    fn of(logs: &'l [Log], baseline: Option<&str>) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for Log { file, summary } in logs {
            let named = Vec::from_iter(
                summary.runs.iter().filter_map(|run| Some((run.name.as_deref()?, &run.summary))),
            );
            if named.len() > 1 && summary.why_no_rate.is_none() {
                runs.extend(named);
            } else {
                runs.push((file, summary));
            }
        }
        if let Some(position) = runs.iter().position(|(name, _)| Some(*name) == baseline) {
            runs[..=position].rotate_right(1);
        }
        let have_rates = runs.iter().all(|(_, summary)| summary.why_no_rate.is_none());
        let later = runs.iter().skip(1).filter(|_| have_rates);
        let comparisons = later.map(|&run| Comparison::of([runs[0], run], None)).collect();
        Runs { runs, comparisons }
    }

    fn compared(&self) -> impl Iterator<Item = (&Comparison, [Run<'l>; 2])> {
        self.comparisons
            .iter()
            .zip(self.runs.iter().skip(1))
            .map(|(change, &run)| (change, [self.runs[0], run]))
    }

    /// Where there is no comparison: the only run, or the one that has no rate.
    fn single(&self) -> Option<Run<'l>> {
        let unrated = self.runs.iter().find(|(_, summary)| summary.why_no_rate.is_some());
        unrated.or(self.runs.last()).copied().filter(|_| self.comparisons.is_empty())
    }

    fn single_with_rate(&self) -> Option<Run<'l>> {
        self.single().filter(|(_, summary)| summary.counts.total > 0 && summary.why_no_rate.is_none())
    }

    fn are_complete(&self) -> bool {
        self.runs.iter().all(|(_, summary)| summary.complete)
    }

    fn write_text(&self, out: &mut Lines, outcome: Outcome) {
        if let Some((name, summary)) = self.single_with_rate() {
            print::summary(out, summary, name);
        }
        for (position, (comparison, runs)) in self.compared().enumerate() {
            if position > 0 {
                out.line(&[]);
            }
            print::comparison(out, comparison, runs);
        }
        if self.single_with_rate().is_some() || !self.comparisons.is_empty() {
            let style = match outcome {
                Outcome::Passed => Green,
                Outcome::Unchecked => Yellow,
                Outcome::Failed => Red,
            };
            // A run can pass a comparison with any rate, so the word alone would promise too much.
            let is_relative = outcome == Outcome::Passed && !self.comparisons.is_empty();
            let why = if is_relative { ", since no run is worse than the first beyond chance" } else { "" };
            out.line_about("Outcome", &[(style, &name_of(outcome)), (Plain, why)]);
        }
    }

    fn write_json(&self, out: &mut Lines, outcome: Outcome) {
        if let Some((_, summary)) = self.single() {
            return out.json(&Summary { outcome, ..summary.without_cases() });
        }
        let summaries = Vec::from_iter(self.runs.iter().map(|(_, summary)| summary.without_cases()));
        let is_one = self.comparisons.len() == 1;
        out.json(&Compared {
            outcome,
            runs: self
                .runs
                .iter()
                .zip(&summaries)
                .map(|(&(file, _), result)| InFile { file, result })
                .collect(),
            comparison: self.comparisons.first().filter(|_| is_one),
            comparisons: (!is_one).then_some(&self.comparisons),
            complete: self.are_complete(),
        });
    }

    fn to_csv(&self) -> String {
        if let Some((_, summary)) = self.single() {
            return summary.to_csv();
        }
        let named =
            Vec::from_iter(self.compared().map(|(change, runs)| (change, runs.map(|(name, _)| name))));
        Comparison::to_csv(&named, self.are_complete())
    }

    fn to_markdown(&self, outcome: Outcome, objections: &[Objection]) -> String {
        let mut blocks = vec![format!("## Misfit: {}", name_of(outcome))];
        // A sentence can start with a file's name, which must not become a heading or a list.
        blocks.extend(objections.iter().map(|objection| format!("**Why:** {}", plain(&objection.message))));
        blocks.extend(
            self.single_with_rate().into_iter().flat_map(|(name, summary)| markdown::summary(summary, name)),
        );
        blocks.extend(self.compared().flat_map(|(comparison, runs)| markdown::comparison(comparison, runs)));
        blocks.join("\n\n")
    }
}

impl BatchCommand {
    /// One run passes if all its records do, or `min_pass` of them. Of several runs, each later one is held to the
    /// first: it fails if it is worse beyond chance, is below `min_pass`, or lacks records that the first has.
    pub fn run(&self, logs: &[Log]) -> Printed {
        let runs = Runs::of(logs, self.baseline.as_deref());
        let objections = self.objections(logs, &runs);
        let by_records = match runs.single() {
            _ if logs.is_empty() => Outcome::Unchecked,
            Some((_, summary)) if self.min_pass.is_none() && objections.is_empty() => summary.outcome,
            _ => Outcome::Passed,
        };
        let outcome = objections.iter().map(|objection| objection.outcome).fold(by_records, Outcome::max);

        let (mut stdout, mut stderr) = (Lines::new(self.stdout), Lines::new(self.stderr));
        match self.format {
            _ if logs.is_empty() => {}
            BatchFormat::Text => runs.write_text(&mut stdout, outcome),
            BatchFormat::Json => runs.write_json(&mut stdout, outcome),
            BatchFormat::Csv => stdout.verbatim(&runs.to_csv()),
            BatchFormat::Markdown => stdout.verbatim(&runs.to_markdown(outcome, &objections)),
        }
        objections.iter().for_each(|objection| stderr.complaint(&objection.message));
        if let Some(Log { summary, .. }) = logs.iter().find(|log| needs_field(&log.summary)) {
            offer_fields(summary, &mut stderr);
        }
        Printed { outcome, stdout: stdout.finish(), stderr: stderr.finish(), said: Default::default() }
    }

    fn objections(&self, logs: &[Log], runs: &Runs) -> Vec<Objection> {
        let mut objections = Vec::from_iter(logs.iter().filter_map(no_rate));
        if objections.is_empty() {
            objections.extend(self.unknown_baseline(runs));
        }
        if !objections.is_empty() {
            return objections;
        }
        if let Some(run @ (name, summary)) = runs.single() {
            let is_in_doubt = self.min_pass.is_none() && summary.outcome == Outcome::Unchecked;
            let advice =
                format!("Some answers in {name} could not be checked. misfit check on one of them says why.");
            return Vec::from_iter(self.shortfall(run).or(is_in_doubt.then(|| Objection::unchecked(advice))));
        }
        objections.extend(logs.iter().filter_map(records_in_no_run));
        for (comparison, [(first, _), later @ (name, _)]) in runs.compared() {
            objections.extend(self.shortfall(later));
            if comparison.passed.trend == Trend::Worse {
                objections.push(Objection::failed(format!("{name} is worse than {first}, beyond chance.")));
            }
            objections.extend(comparison.objections.iter().cloned());
        }
        objections
    }

    fn unknown_baseline(&self, Runs { runs, .. }: &Runs) -> Option<Objection> {
        let baseline = self.baseline.as_deref()?;
        let names = Vec::from_iter(runs.iter().map(|(name, _)| *name));
        let sentence = match names[..] {
            [only] => format!("There is only one run in {only}, so nothing is compared with {baseline}."),
            _ if names.contains(&baseline) => return None,
            _ => format!("No run is named {baseline}. The runs are: {}.", names.join(", ")),
        };
        Some(Objection::unchecked(sentence))
    }

    fn shortfall(&self, (name, summary): Run) -> Option<Objection> {
        let percent =
            self.min_pass.filter(|&percent| summary.outcome_with_bar(percent) != Outcome::Passed)?;
        let Counts { total, passed, .. } = summary.counts;
        let rate = format!("{} of {} pass ({})", numeral(passed), numeral(total), percentage(passed, total));
        Some(Objection::failed(format!("In {name}, {rate}, which is below {percent}%.")))
    }
}

impl Log {
    /// The CSV of what [`BatchCommand::run`] shows, for a file: nothing is escaped for a terminal's sake.
    pub fn csv_of(logs: &[Log]) -> String {
        if logs.is_empty() { String::new() } else { Runs::of(logs, None).to_csv() }
    }
}

fn no_rate(Log { file, summary }: &Log) -> Option<Objection> {
    let mut objection = Objection::no_rate(file, summary)?;
    if let (Some(at), None) = (&summary.at, &summary.damage) {
        objection.message += &format!(" To check it, add {}.", at_flag(at));
    }
    Some(objection)
}

/// Records that lack the field of `by` may be any run's failures, so the comparison is in doubt.
fn records_in_no_run(Log { file, summary }: &Log) -> Option<Objection> {
    let count = summary.runs.iter().find(|run| run.name.is_none())?.summary.counts.total;
    let sentence = format!(
        "{file} has {} without {}, in none of the runs.",
        counted(count, "record"),
        summary.by.as_ref()?
    );
    Some(Objection::unchecked(sentence))
}

/// Whether no field has been chosen yet, or one that no record has.
fn needs_field(Summary { damage, at, problem, field, .. }: &Summary) -> bool {
    damage.is_none() && (at.is_some() || problem.is_some() && field.is_some())
}

fn offer_fields(Summary { fields, .. }: &Summary, out: &mut Lines) {
    let offered = fields.iter().take(FIELDS_SHOWN).map(|field| (&*field.path, &*field.sample));
    for (path, sample) in offered.chain(fields.first().map(|_| ("$", "the whole record"))) {
        out.line(&[(Plain, &format!("  {}  ", at_flag(path))), (Dim, sample)]);
    }
}
