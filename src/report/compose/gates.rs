//! Adds the estimates for Pydantic, Zod and the MCP client, and the warnings on formats, to the report on one answer.

use super::mcp_clients;
use super::part::verdict;
use crate::assess::prepared::Prepared;
use crate::assess::{Assessment, ask_ajv};
use crate::limits;
use crate::order::Order;
use crate::report::advice::{self, BodyNotes, estimates};
use crate::report::{Gate, HintKind, NoteKind, Part, Report, Verdict, Violation};
use crate::validate::{self, Allowance};

/// The report must already have the assessment's violations.
pub fn add<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    notes: &mut BodyNotes,
    report: &mut Report,
) {
    let findings = &assessment.findings;
    let subject = prepared.gate_subject(choice);

    if let Some(root) = assessment.value
        && findings.has_format_mismatch
        && !prepared.is_decided_by_class()
    {
        let allowance = Allowance::of_steps(assessment.steps, limits::VIOLATIONS);
        // Zod's code shows which `date-time` stands for a `z.date()`, where the right format would not help.
        let schema =
            subject.code.filter(|code| code.zod.is_some()).map_or(subject.compiled, |code| code.checked);
        for mismatch in validate::format_mismatches(schema, root, allowance) {
            notes.add(NoteKind::FormatMismatch, advice::sentence(schema, &mismatch), mismatch.value.range());
        }
    }

    if let Some(message) = mcp_clients::difference(prepared, choice, assessment) {
        notes.notes.add(NoteKind::ClientsDiffer, message, None);
    }

    let positions = &mut notes.notes.positions;
    if let Some(ajv) = subject.ajv_without_schema_line() {
        let outcome = ask_ajv(ajv, assessment.json(), assessment.steps);
        report.verdict_without_schema_line = Some(verdict(prepared, assessment, outcome.as_ref(), positions));
    }

    report.likely_gate = assessment.likely_gate;
    for estimate in &assessment.estimates {
        report.gates.insert(estimate.gate, estimates::gate(estimate, notes));
        let is_from_code = prepared.library_of_code() == Some(estimate.gate) || estimate.run.is_some();
        for (worded, violation) in report.violations.iter_mut().zip(&findings.violations) {
            if let Some(reason) = estimates::let_through(estimate, violation, is_from_code) {
                worded.let_through.insert(estimate.gate, reason);
                // A key that the code knows as a field's other name is no misspelling.
                worded.hint.take_if(|hint| is_from_code && hint.kind == HintKind::NearKey);
            }
        }
    }
    if let Some(value) = assessment.impossible_date() {
        notes.add(NoteKind::SourceCode, estimates::NO_DATE_IN_JSON.into(), value.range());
    }
    if prepared.options.validator().is_some() {
        report.has_validator = true;
        add_validators_errors(assessment, notes, report);
    }
}

/// Lists the errors of the caller's own class that no violation stands for, such as a custom validator's.
fn add_validators_errors(assessment: &Assessment, notes: &mut BodyNotes, report: &mut Report) {
    for (error, value, path) in assessment.validators_errors() {
        report.violations.push(Violation {
            instance_path: path.pointer(),
            path: path.json_path(),
            schema_path: String::new(),
            keyword: error.objection.code.clone(),
            message: error.sentence(),
            span: notes.span(value.range()),
            schema_span: None,
            in_document: None,
            decoded_span: notes.decoded_span(value.range()),
            hint: None,
            other_branches: Vec::new(),
            let_through: Default::default(),
            unenforced: None,
        });
    }
    report.violations.order_by_key(|violation| violation.span.start);
}

/// Every gate that was asked for has an entry, even where the check ended before any ran.
pub fn complete(prepared: &Prepared, report: &mut Report) {
    report.gate = prepared.deciding_gate();
    report.has_validator = prepared.options.validator().is_some();
    for &name in prepared.options.gates.iter().chain(&report.gate) {
        report.gates.entry(name).or_insert_with(|| Gate::None {
            message: "The check ended before the answer was compared with a schema.".into(),
        });
    }
}

/// A gate accepts the whole only if it accepts every part. If one part is refused and another has no estimate,
/// the refusal is shown.
pub fn join(parts: &[Part], whole: &mut Report) {
    for (name, joined) in &mut whole.gates {
        let doubt = Gate::None { message: "Not every part has an estimate from this library.".into() };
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
