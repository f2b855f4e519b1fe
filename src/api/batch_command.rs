//! What `misfit batch` prints once its logs have been checked, and how it ends.

use serde::{Deserialize, Serialize};

use super::{InFile, Printed};
use crate::jobs::batch::{Comparison, Counts, Field, Ids, Summary, Trend, markdown, print};
use crate::report::Outcome;
use crate::report::print::Terminal;
use crate::report::print::counts::{counted, numeral, percentage};
use crate::report::print::markup::plain;
use crate::report::print::phrases::name_of;
use crate::report::print::terminal::Style::{Dim, Plain};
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
    pub min_pass: Option<f64>,
    /// Of the runs that the option `by` gave, the one that the others are compared with. By default, the first.
    pub baseline: Option<String>,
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
        let comparisons = later.map(|(_, summary)| runs[0].1.compare(summary)).collect();
        Runs { runs, comparisons }
    }

    fn compared(&self) -> impl Iterator<Item = (&Comparison, [Run<'l>; 2])> {
        self.comparisons
            .iter()
            .zip(self.runs.iter().skip(1))
            .map(|(change, &run)| (change, [self.runs[0], run]))
    }

    /// The one that is shown where there is no comparison.
    fn single(&self) -> Option<Run<'l>> {
        self.runs.last().copied().filter(|_| self.comparisons.is_empty())
    }

    fn single_with_rate(&self) -> Option<Run<'l>> {
        self.single().filter(|(_, summary)| summary.counts.total > 0 && summary.why_no_rate.is_none())
    }

    fn are_complete(&self) -> bool {
        self.runs.iter().all(|(_, summary)| summary.complete)
    }

    fn write_text(&self, out: &mut Lines) {
        if let Some((name, summary)) = self.single_with_rate() {
            print::summary(out, summary, name);
        }
        for (position, (comparison, runs)) in self.compared().enumerate() {
            if position > 0 {
                out.line(&[]);
            }
            print::comparison(out, comparison, runs);
        }
    }

    fn write_json(&self, out: &mut Lines, outcome: Outcome) {
        if let Some((_, summary)) = self.single() {
            return out.json(&summary.without_cases());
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
        blocks.extend(objections.iter().map(|objection| format!("**Why:** {}", plain(&objection.sentence))));
        blocks.extend(
            self.single_with_rate().into_iter().flat_map(|(name, summary)| markdown::summary(summary, name)),
        );
        blocks.extend(self.compared().flat_map(|(comparison, runs)| markdown::comparison(comparison, runs)));
        blocks.join("\n\n")
    }
}

/// A reason not to pass that the chart does not show.
struct Objection {
    outcome: Outcome,
    sentence: String,
    /// Fields that the user should choose from.
    offer: Vec<Field>,
}

impl Objection {
    fn new(outcome: Outcome, sentence: String) -> Self {
        Objection { outcome, sentence, offer: Vec::new() }
    }
}

impl BatchCommand {
    /// One run passes if all its records do, or `min_pass` of them. Of several runs, each later one is held to the
    /// first: it fails if it is worse beyond chance, is below `min_pass`, or lacks records that the first has.
    pub fn run(&self, logs: &[Log]) -> Printed {
        let runs = Runs::of(logs, self.baseline.as_deref());
        let mut objections = Vec::from_iter(logs.iter().filter_map(why_no_rate));
        let mut outcome = if logs.is_empty() { Outcome::Unchecked } else { Outcome::Passed };
        if objections.is_empty() {
            objections.extend(self.unknown_baseline(&runs));
        }
        if objections.is_empty() {
            objections.extend(logs.iter().filter(|_| runs.single().is_none()).filter_map(records_in_no_run));
            for (comparison, both) in runs.compared() {
                objections.extend(self.objections_to_change(comparison, both));
            }
            if let Some(run @ (name, summary)) = runs.single() {
                objections.extend(self.shortfall(run));
                outcome = if self.min_pass.is_some() { Outcome::Passed } else { summary.outcome };
                objections.extend((outcome == Outcome::Unchecked).then(|| some_unchecked(name)));
            }
        }
        outcome = objections.iter().map(|objection| objection.outcome).fold(outcome, Outcome::max);

        let (mut stdout, mut stderr) = (Lines::new(self.stdout), Lines::new(self.stderr));
        match self.format {
            _ if logs.is_empty() => {}
            BatchFormat::Text => runs.write_text(&mut stdout),
            BatchFormat::Json => runs.write_json(&mut stdout, outcome),
            BatchFormat::Csv => stdout.verbatim(&runs.to_csv()),
            BatchFormat::Markdown => stdout.verbatim(&runs.to_markdown(outcome, &objections)),
        }
        for Objection { sentence, offer, .. } in objections {
            stderr.complaint(&sentence);
            offer_fields(&offer, &mut stderr);
        }
        Printed { outcome, stdout: stdout.finish(), stderr: stderr.finish(), said: Default::default() }
    }

    fn unknown_baseline(&self, Runs { runs, .. }: &Runs) -> Option<Objection> {
        let baseline = self.baseline.as_deref()?;
        let names = Vec::from_iter(runs.iter().map(|(name, _)| *name));
        let sentence = match names[..] {
            [only] => format!("There is only one run in {only}, so nothing is compared with {baseline}."),
            _ if names.contains(&baseline) => return None,
            _ => format!("No run is named {baseline}. The runs are: {}.", names.join(", ")),
        };
        Some(Objection::new(Outcome::Unchecked, sentence))
    }

    fn shortfall(&self, (name, summary): Run) -> Option<Objection> {
        let percent =
            self.min_pass.filter(|&percent| summary.outcome_with_bar(percent) != Outcome::Passed)?;
        let Counts { total, passed, .. } = summary.counts;
        let rate = format!("{} of {} pass ({})", numeral(passed), numeral(total), percentage(passed, total));
        Some(Objection::new(Outcome::Failed, format!("In {name}, {rate}, which is below {percent}%.")))
    }

    fn objections_to_change(&self, comparison: &Comparison, runs: [Run; 2]) -> Vec<Objection> {
        let [(first, _), later @ (name, summary)] = runs;
        let mut objections = Vec::from_iter(self.shortfall(later));
        let mut object = |outcome, sentence| objections.push(Objection::new(outcome, sentence));
        if comparison.passed.trend == Trend::Worse {
            object(Outcome::Failed, format!("{name} is worse than {first}, beyond chance."));
        }
        if comparison.lacking > 0 {
            object(
                Outcome::Failed,
                format!("{name} lacks {} that {first} has.", counted(comparison.lacking, "record")),
            );
        }
        if let (Ids::At(path), None) = (&summary.ids, &comparison.pairs) {
            object(
                Outcome::Unchecked,
                format!("The records cannot be paired by {path}. {}", comparison.method),
            );
        }
        if summary.counts.passed + summary.counts.failed == 0 {
            objections.push(some_unchecked(name));
        }
        objections
    }
}

impl Log {
    /// The CSV of what [`BatchCommand::run`] shows, for a file: nothing is escaped for a terminal's sake.
    pub fn csv_of(logs: &[Log]) -> String {
        if logs.is_empty() { String::new() } else { Runs::of(logs, None).to_csv() }
    }
}

fn why_no_rate(Log { file, summary }: &Log) -> Option<Objection> {
    let sentence = match summary {
        _ if summary.has_whole_rate() => return None,
        Summary { damage: Some(damage), .. } => format!("There is no rate for {file}. {damage}"),
        Summary { at: Some(at), .. } => {
            format!(
                "The records of {file} seem to hold the answer in a field. To check it, add {}.",
                at_flag(at)
            )
        }
        Summary { problem: Some(problem), .. } => format!("No record of {file} could be checked. {problem}"),
        Summary { complete: false, .. } => {
            "The run was stopped. The figures cover only the records before that.".into()
        }
        Summary { counts: Counts { total: 1.., .. }, why_no_rate: Some(reason), .. } => {
            format!("{file}: {reason}")
        }
        _ => format!("{file} holds no answers."),
    };
    let needs_field = summary.damage.is_none()
        && (summary.at.is_some() || summary.problem.is_some() && summary.field.is_some());
    let offer = if needs_field { summary.fields.clone() } else { Vec::new() };
    Some(Objection { offer, ..Objection::new(Outcome::Unchecked, sentence) })
}

/// They may be any run's failures, so the comparison is in doubt.
fn records_in_no_run(Log { file, summary }: &Log) -> Option<Objection> {
    let count = summary.runs.iter().find(|run| run.name.is_none())?.summary.counts.total;
    let sentence = format!(
        "{file} has {} without {}, in none of the runs.",
        counted(count, "record"),
        summary.by.as_ref()?
    );
    Some(Objection::new(Outcome::Unchecked, sentence))
}

fn some_unchecked(name: &str) -> Objection {
    let sentence =
        format!("Some answers in {name} could not be checked. misfit check on one of them says why.");
    Objection::new(Outcome::Unchecked, sentence)
}

fn offer_fields(offer: &[Field], out: &mut Lines) {
    let fields = offer.iter().take(FIELDS_SHOWN).map(|field| (&*field.path, &*field.sample));
    for (path, sample) in fields.chain(offer.first().map(|_| ("$", "the whole record"))) {
        out.line(&[(Plain, &format!("  {}  ", at_flag(path))), (Dim, sample)]);
    }
}
