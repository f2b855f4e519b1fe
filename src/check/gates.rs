//! Adds the other gates, and the warnings on formats, to the report on one answer.

use super::part::{judge, refuse_text, verdict_of};
use crate::advice::reading::Notes;
use crate::advice::{self, estimates};
use crate::json::Value;
use crate::limits;
use crate::options::Options;
use crate::paste::Answer;
use crate::prepared::Prepared;
use crate::report::{Gate, NoteKind, Part, Report, Verdict};
use crate::validate::{self, Allowance, Findings};

/// The report must already have its violations, which are those of `found`, and its verdict.
pub fn add(
    prepared: &Prepared,
    choice: usize,
    answer: &Answer,
    found: &Findings,
    notes: &mut Notes,
    report: &mut Report,
) {
    let subject = prepared.gate_subject(choice);
    let bytes = prepared.input_bytes(&answer.body.text);
    let steps = limits::step_budget(bytes);
    let locate = |value: Value| answer.body.origin.locate(value.range());
    let json = if answer.is_json() { answer.reading.value() } else { None };

    if let Some(root) = answer.reading.value()
        && found.has_format_mismatch
    {
        let allowance = Allowance::for_input(bytes, limits::VIOLATIONS);
        for mismatch in validate::format_mismatches(subject.compiled, root, allowance) {
            let message = advice::sentence(subject.compiled, &mismatch);
            notes.add(NoteKind::FormatMismatch, message, Some(locate(mismatch.value)));
        }
    }

    if let Some(ajv) = subject.ajv_without_schema_line() {
        report.verdict_without_schema_line =
            Some(judge(ajv, json, steps).map_or_else(|| refuse_text(notes), verdict_of));
    }

    if prepared.options.likely_gate {
        report.likely_gate = subject.likely_gate();
    }
    for &name in prepared.options.gates.iter().chain(&report.likely_gate) {
        if report.gates.contains_key(&name) {
            continue;
        }
        let estimate = subject.estimate(name, json, steps);
        let gate = estimates::gate(&estimate, &mut |value| notes.positions.span(locate(value)));
        report.gates.insert(name, gate);
        for (worded, violation) in report.violations.iter_mut().zip(&found.violations) {
            if let Some(reason) = estimates::let_through(&estimate, violation) {
                worded.let_through.insert(name, reason);
            }
        }
    }
}

/// Every gate that was asked for has an entry, even where the check ended before any ran.
pub fn complete(options: &Options, report: &mut Report) {
    for &name in &options.gates {
        report.gates.entry(name).or_insert_with(|| Gate::None {
            message: "The check ended before the answer was compared with a schema.".into(),
        });
    }
}

/// A gate accepts the whole only if it accepts every part. A refusal comes before a doubt.
pub fn join(parts: &[Part], whole: &mut Report) {
    for (name, joined) in &mut whole.gates {
        let doubt = Gate::None { message: "Not every part has an estimate from this gate.".into() };
        let each = || parts.iter().map(|part| part.report.gates.get(name).unwrap_or(&doubt));
        let refusal = each().find(|gate| matches!(gate, Gate::Refused { .. }));
        if let Some(worst) = refusal.or_else(|| each().find(|gate| **gate != Gate::Accepted)) {
            *joined = worst.clone();
        }
    }
    if whole.verdict_without_schema_line == Some(Verdict::Accepted) {
        let mut each = parts.iter().map(|Part { report, .. }| {
            report.verdict_without_schema_line.as_ref().unwrap_or(&report.verdict)
        });
        if let Some(worse) = each.find(|verdict| **verdict != Verdict::Accepted) {
            whole.verdict_without_schema_line = Some(worse.clone());
        }
    }
}
