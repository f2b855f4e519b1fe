//! A short message to send back to the model.

use super::answer_notes::{MORE_VALUES, PRINTED};
use crate::assess::Culprit;
use crate::report::{Gate, HintKind, NoteKind, Outcome, Report, Severity, Side, Status, Verdict};

/// A long list costs tokens and helps no more than its start.
const MOST_LINES: usize = 20;

/// Tells the model what to correct. Empty if the model is not at fault.
///
/// ```
/// let report = misfit::check(r#"{"required": ["city"]}"#, "{}", &Default::default());
/// assert!(misfit::retry_prompt(&report).contains(r#"$: The required property "city" is missing."#));
/// ```
pub fn retry_prompt(report: &Report) -> String {
    let mut lines: Vec<String> = Vec::new();
    let has_several_values = |part: &Report| part.retryable && part.note(NoteKind::SeveralValues).is_some();
    if report.each_part().any(has_several_values) {
        lines.push("- It held several JSON values. Send exactly one.".into());
    }
    for (index, part) in report.each_part().enumerate().filter(|(_, part)| part.retryable) {
        let label = report.parts.get(index).map(|part| format!("{}, ", part.label)).unwrap_or_default();
        for line in faults(part).map(|fault| format!("- {label}{fault}")) {
            if lines.last() != Some(&line) {
                lines.push(line);
            }
        }
    }
    if lines.is_empty() {
        return String::new();
    }
    if lines.len() > MOST_LINES {
        let more = lines.len() - MOST_LINES;
        lines.truncate(MOST_LINES);
        lines.push(format!("- …and {more}{} more.", if report.truncated { " or" } else { "" }));
    }
    format!(
        "Your answer was not accepted:\n{}\nSend the whole corrected answer as JSON only, with no other text.",
        lines.join("\n")
    )
}

/// Whether the retry prompt has anything to say about a report without parts. This sets [`Report::retryable`].
pub fn has_corrections(report: &Report, culprit: Culprit) -> bool {
    report.outcome != Outcome::Passed
        && culprit == Culprit::Answer
        && (!report.violations.is_empty()
            || report.note(NoteKind::SeveralValues).is_some()
            || faults(report).next().is_some())
}

fn faults(report: &Report) -> impl Iterator<Item = String> {
    let notes = report.notes.iter().filter_map(|note| match note.kind {
        NoteKind::Runaway => Some(
            "It repeated white space or one item without end. Write compact JSON, give each item once, and close every bracket.".into(),
        ),
        NoteKind::RejectedByServer => Some("The server could not accept it as it was written.".into()),
        NoteKind::CutOff if report.note(NoteKind::Runaway).is_none() => Some("It was cut off. Keep it shorter, so that it ends.".into()),
        NoteKind::Refusal => Some("It was a refusal, not JSON.".into()),
        NoteKind::Syntax if note.message == MORE_VALUES => None,
        NoteKind::Syntax if note.message == PRINTED => {
            Some("It was not JSON. Put keys and strings in double quotes, and write true, false and null.".into())
        }
        NoteKind::Syntax if note.about == Side::Answer && report.note(NoteKind::CutOff).is_none() => {
            Some(note.message.clone())
        }
        NoteKind::CallAsText => Some("It wrote a tool call as text. Make a real call.".into()),
        NoteKind::NoAnswer if note.severity == Severity::Error => Some(match note.about {
            Side::Schema => "It called none of the tools. Answer with a call.".into(),
            Side::Answer => "It had no answer in it.".into(),
        }),
        NoteKind::UnknownTool | NoteKind::NotRestored | NoteKind::SchemaEcho => Some(note.message.clone()),
        NoteKind::ExtraLevel if report.status != Status::Valid => {
            Some(note.message.clone())
        }
        _ => None,
    });
    let violations = report.violations.iter().map(|violation| {
        let hint = violation.hint.as_ref().map_or("", |hint| match hint.kind {
            HintKind::EncodedJson => " Send the value itself, not a string that holds it.",
            HintKind::QuotedScalar => " Leave out the quotes.",
            HintKind::NullForOptional => " Leave the property out.",
            HintKind::LeakedMarkup => {
                " Keep the call's tags out of its arguments, and close each argument once."
            }
            _ => "",
        });
        format!("{}: {}{hint}", violation.path, violation.message)
    });
    let by_validator = match (report.gate.and_then(|name| report.gates.get(&name)), &report.verdict) {
        _ if report.status != Status::Valid || !report.violations.is_empty() => None,
        (Some(Gate::Refused { printed, .. }), _) => Some(printed.clone()),
        (None, Verdict::Refused { instance_path, message, .. }) => {
            Some(format!("The value at \"{instance_path}\" {message}."))
        }
        _ => None,
    };
    notes.chain(violations).chain(by_validator)
}
