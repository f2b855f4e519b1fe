//! A sentence more for a headline or a verdict that would otherwise look better than it is.

use crate::phrases::series;
use crate::report::advice::estimates;
use crate::report::print::phrases::detail_of;
use crate::report::{Cause, Gate, IssueCode, NoteKind, Outcome, Report, Verdict};

/// Words the caveats of a finished report, and of each of its parts.
pub fn add(report: &mut Report) {
    for part in &mut report.parts {
        add(&mut part.report);
    }
    report.caveat = of_pass(report);
    report.verdict_caveat = of_verdict(report);
}

/// The answer passes, but the schema asks for less than its author may think, or another library would refuse it.
fn of_pass(report: &Report) -> Option<String> {
    if report.outcome != Outcome::Passed {
        return None;
    }
    let notes = |kind| report.each_part().flat_map(|part| &part.notes).filter(move |note| note.kind == kind);
    let ignored_rule = report
        .each_part()
        .flat_map(|part| &part.schema_issues)
        .find(|issue| matches!(issue.code, IssueCode::MisspeltKeyword | IssueCode::IgnoredKeyword));
    let sentences = [
        refusals(report).or_else(|| lacking_formats(notes(NoteKind::FormatMismatch).count())),
        notes(NoteKind::ClientsDiffer).next().map(|note| note.message.clone()),
        notes(NoteKind::LittleDescribed).next().map(|note| note.message.clone()),
        ignored_rule.map(|issue| issue.message.clone()),
    ];
    sentences.into_iter().flatten().reduce(|earlier, sentence| format!("{earlier} {sentence}"))
}

fn refusals(report: &Report) -> Option<String> {
    let refusing = report.gates.iter().filter(|(_, gate)| matches!(gate, Gate::Refused { .. }));
    let count = refusing.clone().count();
    let names = refusing.map(|(&library, _)| estimates::library(library).into());
    (count > 0).then(|| format!("But {} would refuse it.", series(names, count, count, "and")))
}

fn lacking_formats(count: usize) -> Option<String> {
    match count {
        0 => None,
        1 => Some("But 1 value lacks its format, which some code checks.".into()),
        _ => Some(format!("But {count} values lack their format, which some code checks.")),
    }
}

/// Ajv's verdict seems to contradict the headline.
fn of_verdict(report: &Report) -> Option<String> {
    let sentence = match (&report.verdict, report.cause) {
        (Verdict::SchemaRefused { .. }, _) => return about_schema_line(report),
        _ if report.verdict != Verdict::Accepted || report.outcome == Outcome::Passed => return None,
        (_, Cause::CutOff) => "Ajv sees only the JSON, so it cannot tell that the answer was cut off.",
        (_, Cause::Refusal | Cause::Failed) => "Ajv sees only the JSON, and not how the response ended.",
        (_, Cause::Violation) => "Ajv would let it through. A note says why.",
        _ => "Ajv would let it through, which does not show that the answer is right.",
    };
    Some(sentence.into())
}

/// Where Ajv refuses the `$schema` line: whether that is all, and what it would answer without it.
fn about_schema_line(report: &Report) -> Option<String> {
    let verdict = report.verdict_without_schema_line.as_ref()?;
    let opening = match verdict {
        Verdict::Accepted => {
            r#"The "$schema" line is the only cause. Without it, Ajv would accept the answer."#
        }
        Verdict::Refused { .. } => {
            r#"The "$schema" line is the only cause. Without it, Ajv would refuse the answer: "#
        }
        Verdict::SchemaRefused { .. } => r#"The "$schema" line is not the only cause. Without it: "#,
        Verdict::None { .. } => r#"Without the "$schema" line there would be no verdict. "#,
    };
    Some([opening, &detail_of(verdict).unwrap_or_default()].concat())
}
