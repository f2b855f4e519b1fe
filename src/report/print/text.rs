//! A report for a terminal: what was noticed, each violation, and last the result and the validators' words,
//! the deciding one first.

use std::collections::{BTreeMap, BTreeSet};

use super::counts::counted;
use super::frame::Source;
use super::phrases::{estimate, label_of, name_of};
use super::terminal::Style::{Cyan, Dim, Green, Plain, Red, Yellow};
use super::terminal::{Lines, Style, Terminal, at_flag};
use crate::gates::GateName;
use crate::report::{
    Cause, DocumentSpan, Gate, Note, NoteKind, Outcome, Report, SchemaIssue, Severity, Side, Verdict,
    Violation,
};
use crate::text::json::Span;

const INDENT: (Style, &str) = (Plain, "      ");

/// Prints reports as `misfit check` does.
///
/// ```
/// use misfit::print::{Printer, Source, Terminal};
///
/// let (schema, answer) = (r#"{"minimum": 1}"#, "0");
/// let report = misfit::check(schema, answer, &Default::default());
/// let schema = Source::new("schema.json", schema);
/// let mut printer = Printer::new(Terminal::default(), &schema);
/// printer.report(&report, &Source::new("answer.json", answer));
/// assert!(printer.finish().starts_with("answer.json:1:1: $: Expected at least 1, but found 0.\n"));
/// ```
pub struct Printer<'s> {
    pub(crate) out: Lines,
    pub(crate) schema: &'s Source<'s>,
    documents: BTreeMap<&'s str, &'s Source<'s>>,
    /// Parts and answers repeat each other's remarks, and each is printed once.
    pub(crate) said: BTreeSet<String>,
    needs_gap: bool,
}

impl<'s> Printer<'s> {
    /// A printer for reports under this schema.
    pub fn new(terminal: Terminal, schema: &'s Source<'s>) -> Printer<'s> {
        let out = Lines::new(terminal);
        Printer { out, schema, documents: BTreeMap::new(), said: BTreeSet::new(), needs_gap: false }
    }

    /// Names one of [`Options::documents`](crate::Options::documents), so that a rule in it is placed there.
    pub fn add_document(&mut self, uri: &'s str, document: &'s Source<'s>) {
        self.documents.insert(uri, document);
    }

    /// Adds the report on one answer, part by part if it has parts.
    pub fn report(&mut self, whole: &Report, answer: &Source) {
        for (index, report) in whole.each_part().enumerate() {
            self.remarks(&report.schema_issues, &report.notes, answer);
            for violation in &report.violations {
                self.violation(violation, answer);
            }
            // With source code or a class, the library's own checks of formats have been applied.
            if whole.language.is_none() && !whole.has_validator || report.gate.is_none() {
                self.unchecked_formats(report);
            }
            self.gap();
            let label = whole.parts.get(index).map(|part| format!(", {}", part.label)).unwrap_or_default();
            self.result(report, &format!("{}{label}", answer.name));
            self.estimates(report, answer, &|library| Some(library) == report.gate);
            self.verdict(report);
            self.estimates(report, answer, &|library| Some(library) != report.gate);
        }
    }

    /// All that was added.
    pub fn finish(self) -> String {
        self.out.finish()
    }

    pub(crate) fn remarks(&mut self, issues: &[SchemaIssue], notes: &[Note], answer: &Source) {
        for SchemaIssue { fatal, message, span, missing_document, in_document, .. } in issues {
            let supplied = in_document.as_ref().map(|place| &place.document);
            let missing = missing_document.as_ref().filter(|&uri| Some(uri) != supplied);
            let advice = missing.map(|uri| format!(" Use --document {uri}=FILE.")).unwrap_or_default();
            let label = if *fatal { (Red, "schema error") } else { (Yellow, "schema warning") };
            let (source, span) = self.place_of_rule(Some(*span), in_document.as_ref());
            self.remark(source, span, label, &format!("{message}{advice}"));
        }
        for Note { kind, severity, about, message, span, at, .. } in notes {
            let advice = match (at, kind) {
                (Some(at), _) => &format!(" To check that, add {}.", at_flag(at)),
                (None, NoteKind::ChooseTool) => " Use --tool NAME.",
                (None, NoteKind::SeveralValues) => " For JSON Lines, use misfit batch.",
                (None, _) => "",
            };
            let label = match severity {
                Severity::Info => (Cyan, "note"),
                Severity::Warning => (Yellow, "note"),
                Severity::Error => (Red, &*name_of(kind)),
            };
            let is_general = *severity == Severity::Info || *kind == NoteKind::SeveralValues;
            let source = if *about == Side::Schema { self.schema } else { answer };
            self.remark(source, span.filter(|_| !is_general), label, &format!("{message}{advice}"));
        }
    }

    /// A blank line, if anything stands above.
    pub(crate) fn gap(&mut self) {
        if std::mem::replace(&mut self.needs_gap, true) {
            self.out.line(&[]);
        }
    }

    fn remark(&mut self, source: &Source, span: Option<Span>, label: (Style, &str), message: &str) {
        let place = source.place(span);
        if self.said.insert(format!("{place}: {message}")) {
            self.gap();
            self.out.line_about(&place, &[label, (Plain, ": "), (Plain, message)]);
            if let Some(span) = span {
                source.frame(&mut self.out, span, label.0);
            }
        }
    }

    fn place_of_rule(
        &self,
        in_schema: Option<Span>,
        in_document: Option<&DocumentSpan>,
    ) -> (&'s Source<'s>, Option<Span>) {
        let supplied =
            in_document.and_then(|place| Some((*self.documents.get(&*place.document)?, Some(place.span))));
        supplied.unwrap_or((self.schema, in_schema))
    }

    fn violation(&mut self, violation: &Violation, answer: &Source) {
        let Violation { path, keyword, message, span, .. } = violation;
        let (source, rule_span) = self.place_of_rule(violation.schema_span, violation.in_document.as_ref());
        let rule = match (rule_span, &*violation.schema_path) {
            (Some(_), _) => format!("at {}", source.place(rule_span)),
            (None, "") => "raised by your class".into(),
            (None, path) => format!("at {path}"),
        };
        self.gap();
        let out = &mut self.out;
        out.line_about(&answer.place(Some(*span)), &[(Red, path), (Plain, ": "), (Plain, message)]);
        answer.frame(out, *span, Red);
        let details = (violation.hint.iter().map(|hint| ("hint: ", &hint.message)))
            .chain(violation.unenforced.iter().map(|why| ("not enforced: ", why)))
            .chain(violation.let_through.values().map(|why| ("let through: ", why)));
        for (label, detail) in details {
            out.line(&[INDENT, (Cyan, label), (Plain, detail)]);
        }
        out.line(&[INDENT, (Dim, &format!("rule: {keyword}, {rule}"))]);
        for branch in &violation.other_branches {
            for Violation { path, message, .. } in &branch.violations {
                out.line(&[INDENT, (Dim, &format!("also fails {}: {path}: {message}", branch.label))]);
            }
        }
    }

    fn unchecked_formats(&mut self, report: &Report) {
        let names = BTreeSet::from_iter(report.unchecked_formats.iter().map(|unchecked| &*unchecked.format));
        if !names.is_empty() {
            let names = Vec::from_iter(names).join(", ");
            let message =
                format!("These formats are not enforced: {names}. Use --formats for the standard ones.");
            self.remark(self.schema, None, (Cyan, "note"), &message);
        }
    }

    /// The commonest results have a short word, which scripts look for. "valid" is said only of a pass.
    fn result(&mut self, report: &Report, name: &str) {
        let words = match (report.cause, report.outcome) {
            (Cause::Match | Cause::GateOnly, Outcome::Passed) => "valid",
            (Cause::Violation, Outcome::Failed) => "invalid",
            (Cause::NotJson, Outcome::Failed) => "not JSON",
            (Cause::BadSchema, _) => "not checked, because the schema cannot be used",
            (Cause::TooLarge, _) => "past a limit",
            (Cause::Stopped, _) => "stopped",
            _ => &in_mid_sentence(&report.headline),
        };
        let violations = counted(report.violations.len(), "violation");
        let count = match report.truncated {
            // The violations of the record around an answer say nothing about the answer.
            _ if report.violations.is_empty() || report.cause == Cause::AnswerInside => String::new(),
            true => format!(", more than {violations} (see --max-errors)"),
            false => format!(", {violations}"),
        };
        self.out.line_about(name, &[(Style::of(report.severity), words), (Plain, &count)]);
    }

    fn verdict(&mut self, report: &Report) {
        let (word, detail) = match &report.verdict {
            Verdict::Accepted => ((Green, "accepted"), String::new()),
            Verdict::Refused { code, instance_path, message, .. } => {
                let at = if instance_path.is_empty() { "" } else { " at " };
                ((Red, "refused"), format!(" ({code}){at}{instance_path}: {message}"))
            }
            Verdict::SchemaRefused { message } => ((Yellow, "schema refused"), format!(": {message}")),
            Verdict::None { message } => ((Yellow, "none"), format!(": {message}")),
        };
        self.out.line_about("Ajv's verdict", &[word, (Plain, &detail)]);
        if let Some(sentence) = &report.verdict_caveat {
            self.out.line(&[INDENT, (Plain, sentence)]);
        }
    }

    fn estimates(&mut self, report: &Report, answer: &Source, is_wanted: &dyn Fn(GateName) -> bool) {
        for (&library, gate) in report.gates.iter().filter(|&(&library, _)| is_wanted(library)) {
            let (style, word, detail) = estimate(gate);
            let detail = detail.map(|detail| format!(": {detail}")).unwrap_or_default();
            self.out.line_about(label_of(library, report.has_validator), &[(style, word), (Plain, &detail)]);
            if let Gate::Refused { span: Some(span), .. } = gate
                && report.violations.is_empty()
            {
                answer.frame(&mut self.out, *span, Red);
            }
        }
    }
}

/// "Cut off" becomes "cut off". A name keeps its capital.
fn in_mid_sentence(headline: &str) -> String {
    let mut words = headline.to_owned();
    if !["Ajv", "Pydantic", "Zod", "MCP"].iter().any(|name| headline.starts_with(name))
        && let Some(first) = words.get_mut(..1)
    {
        first.make_ascii_lowercase();
    }
    words
}
