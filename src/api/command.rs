//! What the commands of `misfit` print, and how each ends. A host reads the files and writes the two streams.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::{InFile, Schema};
use crate::jobs::repair::Repair;
use crate::limits;
use crate::providers::{Acceptance, Compatibility, RewriteRequest, Target, Use};
use crate::read::Text;
use crate::report::print::counts::counted;
use crate::report::print::terminal::Lines;
use crate::report::print::terminal::Style::{Bold, Plain, Yellow};
use crate::report::print::{Printer, Source, Terminal, providers};
use crate::report::{NoteKind, Outcome, Report};

/// One step of a command, with all that it needs to name places and quote lines.
///
/// ```
/// use misfit::Schema;
/// use misfit::print::{Command, NamedText, Task};
///
/// let text = r#"{"type": "array"}"#;
/// let command = Command::new(Task::Repair, NamedText { name: "list.json".into(), text: text.into() });
/// let printed = command.run(&Schema::new(text, Default::default()), "[1, 2,]".into());
/// assert_eq!((&*printed.stdout, printed.outcome.exit_code()), ("[1, 2]\n", 0));
/// ```
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(deny_unknown_fields, rename_all = "camelCase")]
#[non_exhaustive]
pub struct Command {
    /// What to do.
    pub task: Task,
    /// The schema, for its name and to quote from.
    pub schema: NamedText,
    /// The name and text of each entry of the option `documents`, by address.
    #[serde(default)]
    pub documents: BTreeMap<String, NamedText>,
    /// What to call the answer.
    #[serde(default)]
    pub answer_name: String,
    /// Print the result as one line of JSON.
    #[serde(default)]
    pub json: bool,
    /// In JSON, the value of a member `file`, which tells several results apart.
    #[cfg_attr(test, ts(optional))]
    pub file: Option<String>,
    /// [`Printed::said`] of the step before, so that remarks on the schema are not repeated.
    #[serde(default)]
    pub said: BTreeSet<String>,
    /// Where standard output goes.
    #[serde(default)]
    pub stdout: Terminal,
    /// Where standard error goes.
    #[serde(default)]
    pub stderr: Terminal,
}

/// A text, and what the output calls it.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct NamedText {
    /// Such as its path.
    pub name: String,
    /// What spans point into.
    pub text: String,
}

/// What a [`Command`] does.
#[derive(Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase", rename_all_fields = "camelCase")]
#[non_exhaustive]
pub enum Task {
    /// `misfit check`. It takes a finished report, since only the host can give one for a check that it killed.
    Report(Box<Report>),
    /// `misfit repair`.
    Repair,
    /// `misfit normalize`.
    Normalize,
    /// `misfit explain`.
    Explain,
    /// `misfit schema`. It passes only if all of the source code was read.
    Schema,
    /// The remarks on the schema that come before a batch. It passes if the schema can be used.
    Review,
    /// `misfit providers`. With no target at all, a request is judged as it is sent, and a schema for every target.
    Providers {
        /// The targets to judge the schema for.
        targets: Vec<Target>,
        /// Also judge a request in the mode that it is sent in.
        as_sent: bool,
        /// What a bare schema is for.
        usage: Use,
        /// The provider's error, as pasted.
        #[cfg_attr(test, ts(optional))]
        error: Option<String>,
    },
    /// `misfit rewrite`.
    Rewrite(RewriteRequest),
    /// `misfit restore`.
    Restore(RewriteRequest),
}

/// What a [`Command`] printed.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Printed {
    /// The exit code is that of the worst outcome of all steps.
    pub outcome: Outcome,
    /// To be written first.
    pub stdout: String,
    /// To be written after it.
    pub stderr: String,
    /// The remarks on the schema that have been printed so far.
    pub said: BTreeSet<String>,
}

/// A command while it runs.
struct Run<'c> {
    command: &'c Command,
    schema: &'c Schema,
    stdout: Printer<'c>,
    stderr: Printer<'c>,
}

impl Command {
    /// A command that prints plain text, as for a pipe.
    pub fn new(task: Task, schema: NamedText) -> Command {
        let (documents, file, said, stdout, stderr) = Default::default();
        Command {
            task,
            schema,
            documents,
            answer_name: "answer".into(),
            json: false,
            file,
            said,
            stdout,
            stderr,
        }
    }

    /// Carries it out. A task that takes no answer ignores it.
    pub fn run(&self, schema: &Schema, answer: Text) -> Printed {
        let schema_source = &Source::new(&self.schema.name, &self.schema.text);
        let documents =
            Vec::from_iter(self.documents.values().map(|file| Source::new(&file.name, &file.text)));
        let [stdout, stderr] = [self.stdout, self.stderr].map(|terminal| {
            let mut printer = Printer::new(terminal, schema_source);
            self.documents.keys().zip(&documents).for_each(|(uri, source)| printer.add_document(uri, source));
            printer.said = self.said.clone();
            printer
        });
        let mut run = Run { command: self, schema, stdout, stderr };
        let source = &Source::new(&self.answer_name, answer.decode(limits::ANSWER_BYTES).0);
        let outcome = match &self.task {
            Task::Report(report) => run.report(report, source),
            Task::Repair => run.mended(schema.repair(answer), "repaired", answer, source),
            Task::Normalize => run.mended(schema.fill_defaults(answer), "normalized", answer, source),
            Task::Explain => run.explain(),
            Task::Schema => run.plain_schema(),
            Task::Review => run.review(),
            Task::Providers { targets, as_sent, usage, error } => {
                run.providers(targets, *as_sent, *usage, error.as_deref())
            }
            Task::Rewrite(request) => run.rewrite(request),
            Task::Restore(request) => run.restore(request, answer, source),
        };
        let mut said = std::mem::take(&mut run.stdout.said);
        said.retain(|remark| !remark.starts_with(&format!("{}:", self.answer_name)));
        Printed { outcome, stdout: run.stdout.finish(), stderr: run.stderr.finish(), said }
    }
}

impl Run<'_> {
    /// Prints the result if JSON is wanted, and says whether it was.
    fn answered_in_json(&mut self, result: &impl Serialize) -> bool {
        match &self.command.file {
            _ if !self.command.json => return false,
            Some(file) => self.stdout.out.json(&InFile { file, result }),
            None => self.stdout.out.json(result),
        }
        true
    }

    fn give_up(&mut self, reason: &str) -> Outcome {
        self.stderr.out.complaint(&format!("{}: {reason}", self.command.schema.name));
        Outcome::Unchecked
    }

    fn report(&mut self, report: &Report, answer: &Source) -> Outcome {
        if !self.answered_in_json(report) {
            self.stdout.report(report, answer);
        }
        report.outcome
    }

    /// The new text alone goes to standard output, so that it can be piped.
    fn mended(&mut self, mended: Option<Repair>, participle: &str, text: Text, answer: &Source) -> Outcome {
        let is_answered = self.answered_in_json(&mended);
        let Some(mended) = mended else {
            let (report, name) = (self.schema.check(text), &self.command.answer_name);
            self.stderr.report(&report, answer);
            let reason = "That takes a usable schema and one whole JSON value.";
            self.stderr.out.complaint(&format!("{name} cannot be {participle}. {reason}"));
            return report.outcome.max(Outcome::Unchecked);
        };
        if !is_answered {
            self.stdout.out.verbatim(&mended.text);
            print_edits(&mut self.stderr.out, &mended, answer);
            self.stderr.report(&mended.report, &Source::new(&format!("<{participle}>"), &mended.text));
        }
        mended.report.outcome
    }

    fn explain(&mut self) -> Outcome {
        let explanation = self.schema.explain();
        let nodes = &explanation.nodes;
        if !self.answered_in_json(&explanation) {
            self.stdout.remarks(&explanation.schema_issues, &explanation.notes, self.stdout.schema);
            if !nodes.is_empty() {
                self.stdout.gap();
            }
            let out = &mut self.stdout.out;
            for node in nodes {
                let indent = "  ".repeat(node.depth);
                out.line(&[(Plain, &indent), (Bold, &node.label), (Plain, ": "), (Plain, &node.summary)]);
            }
            if explanation.truncated {
                let warning = format!("The tree was cut short after {}.", counted(nodes.len(), "rule"));
                out.line(&[(Yellow, &warning)]);
            }
        }
        if nodes.is_empty() || explanation.truncated { Outcome::Unchecked } else { Outcome::Passed }
    }

    /// The JSON Schema alone goes to standard output, so that it can be piped.
    fn plain_schema(&mut self) -> Outcome {
        let (plain, explanation) = (self.schema.plain(), self.schema.explain());
        if !self.answered_in_json(&plain)
            && let Some(plain) = &plain
        {
            self.stdout.out.verbatim(&plain.text);
        }
        self.stderr.remarks(&explanation.schema_issues, &explanation.notes, self.stderr.schema);
        let is_usable = !explanation.schema_issues.iter().any(|issue| issue.fatal);
        match plain {
            Some(plain) if is_usable && plain.unread.is_empty() => Outcome::Passed,
            Some(_) => Outcome::Unchecked,
            None => self.give_up("There is no single schema to print."),
        }
    }

    fn review(&mut self) -> Outcome {
        let mut explanation = self.schema.explain();
        // Each record may name its own tool.
        explanation.notes.retain(|note| note.kind != NoteKind::ChooseTool);
        self.stderr.remarks(&explanation.schema_issues, &explanation.notes, self.stderr.schema);
        self.stderr.gap();
        if explanation.schema_issues.iter().any(|issue| issue.fatal) {
            Outcome::Unchecked
        } else {
            Outcome::Passed
        }
    }

    fn providers(&mut self, targets: &[Target], as_sent: bool, usage: Use, error: Option<&str>) -> Outcome {
        let mut report = self.schema.check_providers_with_error(usage, error);
        report.targets.retain(|target, _| targets.is_empty() || targets.contains(target));
        let is_answered = self.answered_in_json(&report);
        let named = targets.iter().map(|target| &report.targets[target]);
        let judged: Vec<_> = match (&report.problem, &report.as_sent) {
            (Some(problem), _) => return self.give_up(problem),
            (_, None) if as_sent => {
                return self.give_up("This is not a request to a provider that Misfit has rules for.");
            }
            (_, Some(sent)) if as_sent || targets.is_empty() => [sent].into_iter().chain(named).collect(),
            _ if targets.is_empty() => report.targets.values().collect(),
            _ => named.collect(),
        };
        // A schema or an MCP server's list may go to any provider. A request says which it is for.
        let is_overview =
            targets.is_empty() && !as_sent && (report.as_sent.is_none() || report.is_tools_list);
        if !is_answered && is_overview {
            providers::overview(&mut self.stdout.out, &report, self.stdout.schema);
        } else if !is_answered {
            providers::findings(&mut self.stdout.out, &report, &judged, self.stdout.schema);
        }
        judged.into_iter().map(outcome_of).max().unwrap_or(Outcome::Unchecked)
    }

    fn restore(&mut self, request: &RewriteRequest, text: Text, answer: &Source) -> Outcome {
        let restored = self.schema.restore(text, request);
        if restored.is_none()
            && let Err(no_rewrite) = self.schema.rewrite(request)
        {
            self.answered_in_json(&restored);
            return self.give_up(&no_rewrite.reason);
        }
        self.mended(restored, "restored", text, answer)
    }

    fn rewrite(&mut self, request: &RewriteRequest) -> Outcome {
        match self.schema.rewrite(request) {
            Ok(rewrite) => {
                if !self.answered_in_json(&rewrite) {
                    self.stdout.out.verbatim(&rewrite.text);
                    providers::changes(
                        &mut self.stderr.out,
                        &rewrite,
                        self.stderr.schema,
                        request.targets.is_empty(),
                    );
                }
                outcome_of(&rewrite.after)
            }
            Err(no_rewrite) => {
                self.answered_in_json(&no_rewrite);
                self.give_up(&no_rewrite.reason)
            }
        }
    }
}

fn print_edits(out: &mut Lines, mended: &Repair, answer: &Source) {
    for edit in &mended.edits {
        out.line_about(&answer.place(Some(edit.span)), &[(Plain, &edit.message)]);
    }
    if mended.edits.is_empty() {
        out.line_about(&answer.place(None), &[(Plain, "Nothing was changed.")]);
    }
    for warning in mended.warnings.iter().flatten() {
        let at = if warning.path.is_empty() { "" } else { " at " };
        out.line(&[(Yellow, "warning"), (Plain, &format!("{at}{}: {}", warning.path, warning.message))]);
    }
    out.line(&[]);
}

/// A command fails only if the provider is known to refuse the schema, and not if it merely may.
fn outcome_of(compatibility: &Compatibility) -> Outcome {
    if compatibility.outcome == Acceptance::Refused { Outcome::Failed } else { Outcome::Passed }
}
