//! What providers make of a schema, and the changes of a rewrite, for a terminal.

use super::frame::Source;
use super::phrases::name_of;
use super::terminal::Style::{Cyan, Dim, Green, Plain, Red, Yellow};
use super::terminal::{Lines, Style};
use crate::providers::{Acceptance, ChangeEffect, Compatibility, Effect, ProviderReport, Rewrite};

/// One line for each target, and then one for each refusal. Anything milder would bury those.
pub fn overview(out: &mut Lines, report: &ProviderReport, schema: &Source) {
    for as_sent in report.as_sent.iter() {
        result(out, as_sent, schema.name, true);
    }
    for target in report.targets.values() {
        result(out, target, schema.name, false);
    }
    // What is only doubtful in a server's own list is still its author's to mend.
    let own = report
        .as_sent
        .iter()
        .flat_map(|as_sent| as_sent.findings.iter().map(move |finding| (as_sent, finding)));
    let by_targets = report
        .targets
        .values()
        .flat_map(|target| target.findings.iter().map(move |finding| (target, finding)));
    let listed: Vec<_> =
        own.chain(by_targets.filter(|(_, finding)| finding.effect == Effect::Refused)).collect();
    if !listed.is_empty() {
        out.line(&[]);
    }
    for (Compatibility { label, .. }, finding) in listed {
        let words =
            format!(" ({label}) at {}: {}", within(&finding.schema_path, &finding.tool), finding.message);
        let effect = name_of(finding.effect);
        out.line_about(
            &schema.place(Some(finding.span)),
            &[(style_of(finding.effect), &effect), (Plain, &words)],
        );
    }
    for Compatibility { label, findings, truncated, .. } in
        report.as_sent.iter().chain(report.targets.values())
    {
        if *truncated && findings.last().is_some_and(|last| last.effect == Effect::Refused) {
            out.line(&[(Yellow, &format!("{label} has more findings than are listed."))]);
        }
    }
    out.line(&[]);
    out.line(&[(
        Dim,
        "Name a --target to list its doubts and what it does not enforce, with their sources.",
    )]);
    date_of_rules(out, report);
}

/// `judged` are those of the report's results that were asked for.
pub fn findings(out: &mut Lines, report: &ProviderReport, judged: &[&Compatibility], schema: &Source) {
    for Compatibility { label, findings, truncated, .. } in judged {
        for finding in findings {
            let style = style_of(finding.effect);
            let subject = format!(" ({label}) at {}", within(&finding.schema_path, &finding.tool));
            let place = schema.place(Some(finding.span));
            out.line_about(&place, &[(style, &name_of(finding.effect)), (Plain, &subject)]);
            let doubt = finding.doubt.filter(|_| finding.effect == Effect::Doubtful);
            out.line(&[(Plain, format!("  {} {}", finding.message, doubt.unwrap_or_default()).trim_end())]);
            schema.frame(out, finding.span, style);
            out.line(&[(Dim, &format!("  {}: {}", finding.rule, finding.source))]);
            out.line(&[]);
        }
        if *truncated {
            out.line(&[(Yellow, &format!("{label} has more findings than are listed."))]);
        }
    }
    for &compatibility in judged {
        let is_as_sent = report.as_sent.as_ref().is_some_and(|sent| std::ptr::eq(sent, compatibility));
        result(out, compatibility, schema.name, is_as_sent);
    }
    date_of_rules(out, report);
}

fn date_of_rules(out: &mut Lines, report: &ProviderReport) {
    out.line(&[(Dim, &format!("Rules as of {}. No provider was called.", report.rules_date))]);
}

pub fn changes(out: &mut Lines, rewrite: &Rewrite, schema: &Source, is_as_sent: bool) {
    for change in &rewrite.changes {
        let style = if change.effect == ChangeEffect::Keeps { Green } else { Yellow };
        let words = format!(" at {}: {}", within(&change.schema_path, &change.tool), change.message);
        out.line_about(
            &schema.place(Some(change.span)),
            &[(style, &name_of(change.effect)), (Plain, &words)],
        );
    }
    if rewrite.changes.is_empty() {
        out.line_about(schema.name, &[(Plain, "Nothing was changed.")]);
    }
    out.line(&[]);
    for finding in &rewrite.after.findings {
        if matches!(finding.effect, Effect::Refused | Effect::Doubtful) {
            let words = format!(" at {}: {}", within(&finding.schema_path, &finding.tool), finding.message);
            out.line(&[
                (style_of(finding.effect), &format!("still {}", name_of(finding.effect))),
                (Plain, &words),
            ]);
        }
    }
    result(out, &rewrite.after, "<rewritten>", is_as_sent);
}

fn result(out: &mut Lines, compatibility: &Compatibility, name: &str, is_as_sent: bool) {
    let Compatibility { label, outcome, summary, caveat, .. } = compatibility;
    let subject = if is_as_sent { format!("{name}, as sent ({label})") } else { format!("{name}, {label}") };
    let style = match outcome {
        Acceptance::Accepted => Green,
        Acceptance::Doubtful => Yellow,
        Acceptance::Refused => Red,
    };
    out.line_about(&subject, &[(style, &name_of(outcome)), (Plain, ", "), (Plain, summary)]);
    if let Some(caveat) = caveat {
        out.line(&[(Yellow, caveat)]);
    }
}

fn style_of(effect: Effect) -> Style {
    match effect {
        Effect::Refused => Red,
        Effect::Doubtful | Effect::Degraded => Yellow,
        Effect::Unenforced => Cyan,
    }
}

fn within(schema_path: &str, tool: &Option<String>) -> String {
    tool.as_ref().map_or(schema_path.into(), |tool| format!("{schema_path} in {tool}"))
}
