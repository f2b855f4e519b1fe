//! The report on one answer.

use super::budgets::Budgets;
use super::{cause, doubts, gates, providers, too_large, violations};
use crate::assess::prepared::Prepared;
use crate::assess::{Assessment, RawVerdict};
use crate::gates::ajv::{self, NoVerdict};
use crate::read::answers::{Absence, Ending, Rejecter};
use crate::read::schemas::{PastedSchema, Unchosen};
use crate::report::advice::{
    self, BodyNotes, HintFinder, Notes, Wanted, answer_notes, complaints, gate, schema_notes, unreadable,
};
use crate::report::{
    Cause, IssueCode, Note, NoteKind, Outcome, Report, SchemaIssue, Severity, Side, Status, Verdict,
};
use crate::schema::{Issue, Level};
use crate::text::json::Positions;
use crate::validate::Halt;

/// The report without the remarks on the schema, which [`add_remarks`] adds.
pub fn word<'a>(
    prepared: &Prepared<'a>,
    assessment: &Assessment<'_, 'a>,
    notes: &mut Notes,
    budgets: &mut Budgets,
) -> Report {
    let Assessment { answer, status, cause, outcome, .. } = *assessment;
    if let Some(limit) = answer.reading.limit() {
        return too_large(Side::Answer, limit);
    }
    let is_decoded = prepared.options.decode
        && answer.body.origin.is_decoded()
        && !answer.body.text.is_empty()
        && budgets.take_decoded(&answer.body.text);
    let mut body_notes = BodyNotes::new(notes, answer.body, is_decoded);
    answer_notes::source(answer, &mut body_notes);
    answer_notes::delivery(answer, &mut body_notes);
    // A reply that calls no tool is ordinary text, so it need not be JSON.
    let is_plain_text = matches!(assessment.choice, Err(Unchosen::NoCall));
    if !assessment.has_no_text() && !is_plain_text && cause != Cause::Swapped {
        answer_notes::syntax(answer, &mut body_notes);
    }
    let mut report = match unreadable_schema(prepared.pasted).filter(|_| cause != Cause::Swapped) {
        Some(report) => report,
        None => Report::new(
            status,
            cause,
            outcome,
            verdict(prepared, assessment, assessment.ajv.as_ref(), &mut body_notes.notes.positions),
        ),
    };
    report.decoded = is_decoded.then(|| answer.body.text.to_string());
    match assessment.choice {
        _ if assessment.doubts.are_swapped => {
            _ = body_notes.notes.add(NoteKind::Swapped, doubts::SWAPPED.into(), None)
        }
        Ok(choice) => against_schema(prepared, choice, assessment, &mut body_notes, budgets, &mut report),
        // What the response lacks matters more than which schema it would have been held to.
        Err(_) if assessment.has_no_text() || prepared.pasted.fault.is_some() => {}
        Err(Unchosen::NoCall) if cause != Cause::NoAnswer => {}
        Err(Unchosen::Several)
            if let Some(labels) = answer
                .reading
                .value()
                .and_then(|value| prepared.pasted.labels_by_fit(value, &mut budgets.fit_steps)) =>
        {
            report.notes.push(schema_notes::of_best_fit(&labels));
            report.tools = labels.into_iter().map(String::from).collect();
        }
        Err(unchosen) => report.notes.push(schema_notes::of_unchosen(prepared.pasted, unchosen)),
    }
    report.notes.append(&mut notes.list);
    report.notes.extend(providers::notes_on_error(prepared, assessment, budgets));
    report.notes.extend(notes_on_complaints(prepared, assessment));
    budgets.tell_shortfalls(&mut report.notes);
    sharpen_headline(prepared, assessment, &mut report);
    report.gate = assessment.deciding_gate;
    report.retryable = advice::has_corrections(&report, assessment.culprit());
    report
}

/// Adds what every report says about its schema, up to `room` of each kind, and gives how many remarks that was.
pub fn add_remarks(prepared: &Prepared, choice: Option<usize>, room: usize, report: &mut Report) -> usize {
    let pasted = prepared.pasted;
    if pasted.fault.is_some() || report.cause == Cause::Swapped {
        return 0;
    }
    let has_several_schemas = pasted.labels().nth(1).is_some();
    if has_several_schemas {
        // Those of an OpenAPI document are there already, in the order of their fit.
        if report.tools.is_empty() {
            report.tools = pasted.labels().take(room).map(String::from).collect();
        }
        report.tools.truncate(room);
        report.tool = choice.map(|choice| pasted.choices[choice].label.clone());
    }
    let review = prepared.review(choice);
    report.notes.splice(0..0, review.notes.iter().take(room).cloned());
    // A loop that the answer reached is listed already, as fatal.
    let has_loop = !report.schema_issues.is_empty();
    let issues = review.issues.iter().filter(|issue| !has_loop || issue.code != IssueCode::ReferenceLoop);
    report.schema_issues.extend(issues.take(room).cloned());
    report.unchecked_formats = review.formats.iter().take(room).cloned().collect();
    report.tools.len() + review.notes.len() + review.issues.len() + review.formats.len()
}

/// The report for a schema's text that is neither JSON nor YAML.
pub fn unreadable_schema(pasted: &PastedSchema) -> Option<Report> {
    let fault = pasted.fault.as_ref()?;
    if let Some(limit) = fault.limit() {
        return Some(too_large(Side::Schema, limit));
    }
    let (message, span) = unreadable::sentence("The schema", fault, &pasted.text);
    let verdict = Verdict::SchemaRefused { message: message.clone() };
    let mut report = Report::new(Status::BadSchema, Cause::BadSchema, Outcome::Unchecked, verdict);
    report.notes.extend(schema_notes::of_source_code(pasted));
    report.schema_issues.push(SchemaIssue {
        code: IssueCode::Syntax,
        schema_path: "#".into(),
        message,
        span,
        fatal: true,
        missing_document: None,
        in_document: None,
    });
    Some(report)
}

/// The verdict that goes with what one set-up of Ajv did, if it was run.
pub fn verdict<'a>(
    prepared: &Prepared<'a>,
    assessment: &Assessment<'_, 'a>,
    ajv: Option<&ajv::AjvOutcome>,
    positions: &mut Positions,
) -> Verdict {
    let none = |message: &str| Verdict::None { message: message.into() };
    match assessment.verdict(ajv) {
        RawVerdict::Ran(outcome) => gate::verdict_of(outcome),
        RawVerdict::NoAnswer => none("There is no answer here for Ajv to judge."),
        RawVerdict::NoSchema(Unchosen::Several) => none("No schema is chosen."),
        RawVerdict::NoSchema(unchosen) => none(&schema_notes::of_unchosen(prepared.pasted, unchosen).message),
        RawVerdict::NotRun => none("Part of the schema was left out."),
        RawVerdict::NotJson => {
            let first = answer_notes::departures(assessment.answer).into_iter().next().map(|first| {
                let span = positions.span(first.range);
                format!(" at line {}, column {}: {}", span.line, span.column, first.sentence)
            });
            Verdict::refused(String::new(), "json", format!("not JSON{}", first.unwrap_or_default()))
        }
    }
}

/// What a pasted validator's error says, unless the violations say it already.
fn notes_on_complaints(prepared: &Prepared, assessment: &Assessment) -> Vec<Note> {
    let complaints = &assessment.answer.context.complaints;
    let Some(first) = complaints.first().filter(|_| assessment.findings.violations.is_empty()) else {
        return Vec::new();
    };
    let names_its_key = |&choice: &usize| {
        first.path.first().is_none_or(|key| prepared.outline_of(choice).names(Level::Root, key.as_bytes()))
    };
    let choice = assessment.choice.ok().or_else(|| (0..prepared.pasted.choices.len()).find(names_its_key));
    choice
        .filter(|&choice| prepared.compiled(choice).is_usable())
        .map_or(Vec::new(), |choice| complaints::notes(complaints, prepared.places(choice)))
}

/// Sharpens the headline where the cause alone would mislead, as when the validator that decides takes an invalid answer.
fn sharpen_headline<'x, 'a>(
    prepared: &'x Prepared<'a>,
    assessment: &Assessment<'x, 'a>,
    report: &mut Report,
) {
    let Assessment { cause, outcome, deciding_gate, .. } = *assessment;
    if let Some(unread) = assessment.unread
        && outcome == Outcome::Unchecked
        && matches!(cause, Cause::Unread | Cause::Violation)
    {
        if cause == Cause::Unread {
            report.headline = schema_notes::fits_but(unread, &assessment.all_unread(prepared)).into();
        }
        report.severity = Severity::Warning;
        return;
    }
    if cause == Cause::CutOff && assessment.answer.ending() == Ending::Unknown {
        report.headline = "May be cut off".into();
    } else if cause == Cause::NoAnswer && assessment.answer.context.absence == Some(Absence::Unanswered) {
        report.headline = "No answer to the last message".into();
    }
    let fits = assessment.status == Status::Valid;
    if !cause.leaves_it_to_validator() || outcome == if fits { Outcome::Passed } else { Outcome::Failed } {
        return;
    }
    let validator = deciding_gate.map_or("Ajv", advice::estimates::library);
    let (headline, severity) = match outcome {
        Outcome::Passed => (format!("Does not match, but {validator} accepts it"), Severity::Info),
        Outcome::Failed => (format!("Matches the schema, but {validator} refuses it"), Severity::Error),
        Outcome::Unchecked if report.has_validator => {
            (format!("Undecided: no answer from {validator}"), Severity::Warning)
        }
        Outcome::Unchecked => (format!("Undecided: no estimate for {validator}"), Severity::Warning),
    };
    (report.headline, report.severity) = (headline.into(), severity);
}

fn against_schema<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    notes: &mut BodyNotes,
    budgets: &mut Budgets,
    report: &mut Report,
) {
    let Assessment { answer, findings, .. } = assessment;
    if assessment.lacks_structured_content(prepared) {
        notes.notes.add(NoteKind::NoAnswer, schema_notes::UNSTRUCTURED.into(), None).severity =
            Severity::Warning;
    }
    if assessment.cause == Cause::Incomplete
        && answer.context.rejecter == Some(Rejecter::Code)
        && answer.context.parser_error.is_none()
    {
        notes.notes.add(NoteKind::ReportedError, answer_notes::REFUSED_BY_CODE.into(), None);
    }
    if findings.violations.is_empty() {
        answer_notes::leaked_markup(answer, notes);
    }
    report.checked_nodes = findings.visits;
    report.truncated = findings.is_truncated;
    explain_halt(prepared, choice, assessment, report);
    if let Some(root) = assessment.value {
        let root_path = answer.context.chosen_path().filter(|_| prepared.options.unwrap);
        doubts::of_whole(&assessment.doubts, root, root_path, notes);
        doubts::unchecked_object(prepared, choice, assessment, notes);
        doubts::near_keys(prepared, choice, assessment, &mut budgets.key_speller, notes);
        doubts::suspect_escapes(root, notes);
        if !findings.violations.is_empty() {
            let hints = HintFinder::new(prepared, choice, findings, Wanted::Hints, &mut budgets.hint_speller);
            report.violations = violations::word(findings, root, prepared.places(choice), hints, notes);
            report.truncated |= report.violations.len() < findings.violations.len();
        }
    }
    explain_ajv(prepared, choice, assessment, notes, report);
    gates::add(prepared, choice, assessment, notes, report);
    providers::mark_unenforced(prepared, choice, assessment, report);
}

fn explain_halt<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    report: &mut Report,
) {
    if let Some((side, limit)) = assessment.limit(prepared) {
        report.notes.push(Note::new(NoteKind::Limit, side, advice::past_limit(side, limit), None));
        return;
    }
    match &assessment.findings.halt {
        Some(Halt::Unmatchable(string)) => {
            report.notes.push(Note::new(NoteKind::Limit, Side::Answer, advice::unmatchable(*string), None));
        }
        Some(Halt::Loop(nodes)) => {
            let issue = Issue::of_loop(prepared.compiled(choice), nodes, true);
            report.schema_issues.push(advice::describe_issue(&issue, &mut prepared.places(choice)));
        }
        _ => {}
    }
}

/// Says why Ajv would hang, or would answer otherwise than the list.
fn explain_ajv<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
    notes: &mut BodyNotes,
    report: &mut Report,
) {
    if let Some(ajv::AjvOutcome::None(NoVerdict::Hangs(pattern))) = assessment.ajv
        && let Some(pattern) = prepared.patterns.written_at(pattern)
    {
        let (message, span) = (gate::would_hang(pattern), prepared.pattern_span(pattern));
        report.notes.push(Note::new(NoteKind::GateWouldHang, Side::Schema, message, span));
    }
    if let Some((message, range)) = cause::disagreement(prepared, choice, assessment) {
        notes.add(NoteKind::Disagreement, message, range);
    }
}
