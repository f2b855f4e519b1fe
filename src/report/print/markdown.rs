//! A report or a provider check as Markdown, for a bug report.

use super::counts::counted;
use super::markup::{code, fenced, plain};
use super::phrases::{detail_of, estimate, label_of, name_of};
use crate::options::Options;
use crate::providers::{Compatibility, ProviderReport, Target, Use};
use crate::report::{Cause, Report, Verdict};
use crate::text::json::Span;

/// Two texts of this length and a list still fit in an issue tracker's comment.
const MOST_QUOTED_CHARACTERS: usize = 20_000;

/// The report, the options that change a result, and the start of each text. The user's words stay text:
/// they make no link and notify nobody.
///
/// ```
/// let options = misfit::Options::default();
/// let report = misfit::check("false", "1", &options);
/// let markdown = misfit::print::markdown(&report, "false", "1", &options);
/// assert!(markdown.contains("**Result:** failed. Does not match: 1 violation"));
/// ```
pub fn markdown(report: &Report, schema: &str, answer: &str, options: &Options) -> String {
    let mut blocks = vec!["## Misfit report".into(), results(report), settings(options)];
    if report.parts.is_empty() {
        blocks.push(findings(report));
    }
    for part in &report.parts {
        blocks.extend([format!("### {}", plain(&part.label)), results(&part.report), findings(&part.report)]);
    }
    blocks.push(quoted("Schema", schema));
    blocks
        .extend(options.documents.iter().map(|(uri, text)| quoted(&format!("Document {}", code(uri)), text)));
    blocks.push(quoted("Answer", answer));
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

/// What each provider would make of the schema, and the findings of the chosen one. Without a choice, those are
/// of the mode that a request is sent in, or else of the first target.
pub fn providers_markdown(
    report: &ProviderReport,
    chosen: Option<Target>,
    usage: Use,
    schema: &str,
    options: &Options,
) -> String {
    let mut blocks = vec!["## Misfit provider check".into()];
    if let Some(problem) = &report.problem {
        blocks.push(format!("**Result:** nothing was checked. {}", plain(problem)));
    } else {
        let chosen = chosen.and_then(|target| report.targets.get(&target));
        let shown = chosen.or(report.as_sent.as_ref()).or(report.targets.values().next());
        blocks.extend(shown.into_iter().flat_map(provider_findings));
        let row = |lead: &str, Compatibility { label, outcome, summary, .. }: &Compatibility| {
            format!("- {lead}{}: {}, {}", plain(label), name_of(outcome), plain(summary))
        };
        let as_sent = report.as_sent.iter().map(|sent| row("As sent, ", sent));
        let rows = Vec::from_iter(as_sent.chain(report.targets.values().map(|target| row("", target))));
        blocks.extend(["### All providers".into(), rows.join("\n")]);
        if report.as_sent.is_none() {
            let role = if usage == Use::Tool { "a tool's arguments" } else { "the answer's format" };
            blocks.push(format!("Sent as {role}."));
        }
        blocks.push(format!("Rules as of {}. No provider was called.", report.rules_date));
    }
    blocks.extend([settings(options), quoted("Schema", schema)]);
    blocks.retain(|block| !block.is_empty());
    blocks.join("\n\n") + "\n"
}

fn provider_findings(compatibility: &Compatibility) -> [String; 3] {
    let Compatibility { label, outcome, summary, caveat, findings, truncated } = compatibility;
    let mut items = Vec::new();
    for finding in findings {
        let tool = finding.tool.as_ref().map(|tool| format!(" in {}", code(tool))).unwrap_or_default();
        let subject = format!("{} at {}{tool}", name_of(finding.effect), code(&finding.schema_path));
        let words = format!("{} {}", finding.message, finding.doubt.unwrap_or_default());
        items.push(item(subject, Some(finding.span), &words));
    }
    if *truncated {
        items.push("- There are more findings than are listed.".into());
    }
    [
        format!("**{}:** {}, {}", plain(label), name_of(outcome), plain(summary)),
        caveat.as_deref().map(plain).unwrap_or_default(),
        items.join("\n"),
    ]
}

fn results(report: &Report) -> String {
    let line = |label: &str, words: &str, detail: Option<&str>| {
        format!(
            "**{label}:** {words}{}",
            detail.map(|detail| format!(": {}", code(detail))).unwrap_or_default()
        )
    };
    let mut result = format!("{}. {}", name_of(report.outcome), report.headline);
    let count: usize = report.each_part().map(|part| part.violations.len()).sum();
    if count > 0 && report.cause != Cause::AnswerInside {
        let more = if report.each_part().any(|part| part.truncated) { "more than " } else { "" };
        result += &format!(": {more}{}", counted(count, "violation"));
    }
    let verdict = match &report.verdict {
        Verdict::Accepted => "accepted",
        Verdict::Refused { code, .. } => &format!("refused as {code}"),
        Verdict::SchemaRefused { .. } => "the schema does not compile",
        Verdict::None { .. } => "none",
    };
    let mut lines = vec![line("Result", &result, None)];
    lines.extend(report.caveat.as_deref().map(plain));
    let estimates = |is_deciding: bool| {
        let gates =
            report.gates.iter().filter(move |&(&library, _)| (Some(library) == report.gate) == is_deciding);
        gates.map(|(&library, gate)| {
            let (_, word, detail) = estimate(gate);
            line(label_of(library, report.has_validator), word, detail)
        })
    };
    lines.extend(estimates(true));
    lines.push(line("Ajv's verdict", verdict, detail_of(&report.verdict).as_deref()));
    lines.extend(report.verdict_caveat.as_deref().map(plain));
    lines.extend(estimates(false));
    lines.join("\n\n")
}

/// Those that differ from the defaults, so that a reader can get the same result.
fn settings(options: &Options) -> String {
    let [given, usual] =
        [options, &Options::default()].map(|options| serde_json::to_value(options).unwrap_or_default());
    let changed = ["unwrap", "draft", "tool", "formats", "at", "gate"]
        .into_iter()
        .filter(|name| given[name] != usual[name]);
    let members = Vec::from_iter(changed.map(|name| format!(r#""{name}":{}"#, given[name])));
    if members.is_empty() {
        String::new()
    } else {
        format!("Options: {}", code(&format!("{{{}}}", members.join(","))))
    }
}

fn item(subject: String, span: Option<Span>, words: &str) -> String {
    let place = span.map(|span| format!(" (line {}, column {})", span.line, span.column));
    format!("- {subject}{}: {}", place.unwrap_or_default(), plain(words))
}

fn findings(report: &Report) -> String {
    let mut items = Vec::new();
    for violation in &report.violations {
        let hint = violation.hint.as_ref().map(|hint| &*hint.message);
        let sentences = [Some(&*violation.message), hint, violation.unenforced.as_deref()];
        let words = Vec::from_iter(sentences.into_iter().flatten()).join(" ");
        items.push(item(code(&violation.path), Some(violation.span), &words));
    }
    for note in &report.notes {
        items.push(item(format!("Note on the {}", name_of(note.about)), note.span, &note.message));
    }
    for issue in &report.schema_issues {
        items.push(item(code(&issue.schema_path), Some(issue.span), &issue.message));
    }
    for unchecked in &report.unchecked_formats {
        items.push(format!(
            "- Format not enforced: {} at {}",
            code(&unchecked.format),
            code(&unchecked.schema_path)
        ));
    }
    items.join("\n")
}

fn quoted(title: &str, text: &str) -> String {
    let shown = match text.char_indices().nth(MOST_QUOTED_CHARACTERS) {
        Some((end, _)) => {
            &format!("{}\n… and {}", &text[..end], counted(text[end..].chars().count(), "more character"))
        }
        None => text,
    };
    format!("### {title}\n\n{}", fenced(shown))
}
