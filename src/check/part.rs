//! The report on one answer.

use super::{gates, limit_note, too_large, violations};
use crate::advice::reading::{self, Notes};
use crate::advice::{self, gate, slips, whole, words};
use crate::json::{FaultKind, Kind, Positions, Value};
use crate::limits;
use crate::paste::{Answer, Ending, PastedSchema, Unchosen};
use crate::prepared::Prepared;
use crate::report::{Note, NoteKind, Report, SchemaIssue, Side, Status, Verdict};
use crate::schema::{Compiled, Issue, Rule};
use crate::validate::{self, Allowance, Findings, Halt, Problem, Violation};
use crate::verdict::{Gate, NoVerdict, Outcome, Unbuilt};

pub fn check(
    prepared: &Prepared,
    choice: Result<usize, Unchosen>,
    answer: &Answer,
    room: usize,
    notes: &mut Notes,
) -> Report {
    if let Some(limit) = answer.reading.limit() {
        return too_large(Side::Answer, limit);
    }
    reading::of_answer(answer, notes);
    let pasted = prepared.pasted;
    let mut report = match (unreadable_schema(pasted), choice) {
        (Some(report), _) => report,
        (None, Ok(choice)) => against(prepared, choice, answer, room, notes),
        (None, Err(unchosen)) => {
            let note = reading::of_unchosen(pasted, &unchosen);
            let status = if answer.is_json() { Status::Undecided } else { Status::NotJson };
            let report = Report::new(status, Verdict::None { message: note.message.clone() });
            Report { notes: [reading::of_schema(pasted, None), vec![note]].concat(), ..report }
        }
    };
    report.notes.append(&mut notes.list);
    if pasted.labels().nth(1).is_some() {
        report.tools = pasted.labels().map(String::from).collect();
    }
    report
}

/// The report for a schema box that holds no JSON.
pub fn unreadable_schema(pasted: &PastedSchema) -> Option<Report> {
    let fault = pasted.fault?;
    if let FaultKind::Limit(limit) = fault.kind {
        return Some(too_large(Side::Schema, limit));
    }
    let (cause, range) = slips::fault(fault, &pasted.text);
    let span = Positions::new(&pasted.text).span(range);
    let message = format!("The schema is not JSON at line {}, column {}. {cause}", span.line, span.column);
    let mut report = Report::new(Status::BadSchema, Verdict::SchemaRefused { message: message.clone() });
    report.schema_issues.push(SchemaIssue {
        code: "syntax".into(),
        schema_path: "#".into(),
        message,
        span,
        fatal: true,
        missing_document: None,
    });
    Some(report)
}

pub fn verdict_of(outcome: Outcome) -> Verdict {
    match outcome {
        Outcome::Accepted(_) => Verdict::Accepted,
        Outcome::Refused(refusal) => {
            Verdict::refused(refusal.instance_path, refusal.keyword, refusal.message)
        }
        Outcome::Unbuilt(Unbuilt::Refused(_, message)) => Verdict::SchemaRefused { message },
        Outcome::Unbuilt(Unbuilt::None(reason)) | Outcome::None(reason) => {
            Verdict::None { message: gate::no_verdict(reason) }
        }
    }
}

fn against(prepared: &Prepared, choice: usize, answer: &Answer, room: usize, notes: &mut Notes) -> Report {
    let (schema, gate) = (prepared.compiled(choice), prepared.gate(choice));
    let bytes = prepared.input_bytes(&answer.body.text);
    let value = answer.reading.value();
    let mut found = match value.filter(|_| schema.is_usable()) {
        Some(value) => validate::validate(schema, value, Allowance::for_input(bytes, room)),
        None => Findings::default(),
    };
    if let Some(root) = value.filter(|_| {
        answer.ending() == Ending::CutOff && answer.context.message.is_some_and(|message| message.is_value)
    }) {
        found.violations.retain(|violation| !may_be_past_the_cut(violation, root));
    }
    let outcome = judge(gate, value.filter(|_| answer.is_json()), limits::step_budget(bytes));

    let remarks = prepared.remarks(choice).clone();
    let mut report = Report {
        notes: remarks.notes,
        schema_issues: remarks.issues,
        unchecked_formats: remarks.formats,
        checked_nodes: found.visits,
        truncated: found.is_truncated,
        tool: prepared.pasted.labels().nth(1).map(|_| prepared.pasted.choices[choice].label.clone()),
        ..Report::new(status(schema, answer, &found), Verdict::Accepted)
    };
    explain_halt(prepared, choice, &found, &mut report);
    report.notes.extend(schema_notes(prepared, choice, report.status));
    if let Some(root) = value.filter(|_| schema.is_usable()) {
        answer_notes(schema, root, answer, notes);
        let is_decoded = prepared.options.decode && answer.body.origin.is_decoded();
        report.decoded = is_decoded.then(|| answer.body.text.to_string());
        if !found.violations.is_empty() {
            report.violations = violations::word(
                &found,
                root,
                answer.body,
                is_decoded,
                prepared.places(choice),
                &mut notes.positions,
            );
        }
    }
    if let Some(Outcome::None(NoVerdict::Hangs(pattern))) = outcome
        && let Some(pattern) = prepared.patterns.written_at(pattern)
    {
        let (message, span) = (gate::would_hang(pattern), prepared.pattern_span(pattern));
        report.notes.push(Note { kind: NoteKind::GateWouldHang, message, about: Side::Schema, span });
    }
    let oddity_at = |disputed| gate.oddity_at(value?, disputed, limits::step_budget(bytes));
    let disagreement = match (report.status, &outcome, found.violations.first()) {
        (Status::Valid, Some(Outcome::Refused(refusal)), _) => {
            Some((gate::why_refused(refusal, oddity_at(refusal.value), schema), refusal.value))
        }
        (Status::Invalid, Some(Outcome::Accepted(_)), Some(first)) => {
            Some((gate::why_accepted(first, oddity_at(first.value), schema), first.value))
        }
        _ => None,
    };
    if let Some((message, value)) = disagreement {
        notes.add(NoteKind::Disagreement, message, Some(answer.body.origin.locate(value.range())));
    }
    report.verdict = outcome.map_or_else(|| refuse_text(notes), verdict_of);
    gates::add(prepared, choice, answer, &found, notes, &mut report);
    report
}

/// Nothing where the text is not JSON, unless Ajv has refused the schema before it comes to that.
pub fn judge<'a: 'v, 'v>(gate: &Gate<'a>, json: Option<Value<'v>>, steps: u64) -> Option<Outcome<'v>> {
    match (json, gate.unbuilt()) {
        (Some(value), _) => Some(gate.judge(value, steps)),
        (None, Some(refused @ Unbuilt::Refused(..))) => Some(Outcome::Unbuilt(refused.clone())),
        (None, _) => None,
    }
}

fn status(schema: &Compiled, answer: &Answer, found: &Findings) -> Status {
    if schema.limit().is_some() || matches!(found.halt, Some(Halt::Limit(_))) {
        Status::TooLarge
    } else if !schema.is_usable() || matches!(found.halt, Some(Halt::Loop(_))) {
        Status::BadSchema
    } else if !answer.is_json() {
        Status::NotJson
    } else if !found.violations.is_empty() {
        Status::Invalid
    } else if found.halt.is_some()
        || answer.ending() != Ending::Whole
        || whole::lacks_keywords(schema.source())
    {
        Status::Undecided
    } else {
        Status::Valid
    }
}

/// The gate's `JSON.parse` fails at the first departure from JSON.
pub fn refuse_text(notes: &Notes) -> Verdict {
    let first = notes
        .list
        .iter()
        .find(|note| note.kind == NoteKind::Syntax)
        .and_then(|note| Some((note.span?, &note.message)));
    let message =
        first.map(|(span, cause)| format!("not JSON at line {}, column {}: {cause}", span.line, span.column));
    Verdict::refused(String::new(), "json", message.unwrap_or_default())
}

/// Some providers close the brackets of arguments that were cut off. What the last values lack is then no fault.
fn may_be_past_the_cut(violation: &Violation, root: Value) -> bool {
    let lacks_something = matches!(
        violation.problem,
        Problem::Missing { .. }
            | Problem::MissingDependent { .. }
            | Problem::TooFewMatches { .. }
            | Problem::Breaks(Rule::Size { is_upper: false, .. })
    );
    let may_go_on = violation.value.is(Kind::String)
        && !matches!(violation.problem, Problem::Type(_) | Problem::UnwantedMember { .. });
    (lacks_something || may_go_on) && violation.value.is_last_in(root)
}

fn explain_halt(prepared: &Prepared, choice: usize, found: &Findings, report: &mut Report) {
    let schema = prepared.compiled(choice);
    match (&found.halt, schema.limit()) {
        (&Some(Halt::Limit(limit)), _) | (_, Some(limit)) => {
            report.notes.push(limit_note(Side::Schema, limit))
        }
        (Some(Halt::Unmatchable(string)), _) => {
            let message = format!(
                "The check ended at {}: its lone surrogate cannot be matched against this pattern.",
                words::shown(*string)
            );
            report.notes.push(Note { kind: NoteKind::Limit, message, about: Side::Answer, span: None });
        }
        (Some(Halt::Loop(nodes)), _) => {
            let issue = Issue::of_loop(schema, nodes, true);
            report.schema_issues.retain(|issue| issue.code != "reference-loop");
            report.schema_issues.insert(0, advice::describe_issue(&issue, &mut prepared.places(choice)));
        }
        (None, None) => {}
    }
}

fn schema_notes(prepared: &Prepared, choice: usize, status: Status) -> impl Iterator<Item = Note> {
    let schema = prepared.compiled(choice);
    let note = |kind, message, span| Note { kind, message, about: Side::Schema, span };
    let no_keywords = whole::lacks_keywords(schema.source()).then(|| {
        let message = "The schema has no keyword that asks for anything, so it accepts everything. It may be a value in the wrong box.";
        note(NoteKind::NoKeywords, message.into(), None)
    });
    let refused = match prepared.gate(choice).unbuilt() {
        Some(&Unbuilt::Refused(fault, _)) if !matches!(status, Status::BadSchema | Status::TooLarge) => {
            let mut places = prepared.places(choice);
            let place = gate::culprit(fault, schema).map(|value| places.of(value));
            Some(note(
                NoteKind::GateRefusesSchema,
                gate::what_to_change(fault, schema),
                place.and_then(|place| places.span(&place)),
            ))
        }
        _ => None,
    };
    no_keywords.into_iter().chain(refused)
}

fn answer_notes(schema: &Compiled, root: Value, answer: &Answer, notes: &mut Notes) {
    let locate = |value: Value| Some(answer.body.origin.locate(value.range()));
    if whole::is_schema_echo(schema, root) {
        notes.add(
            NoteKind::SchemaEcho,
            "The answer is a schema, not a value that fits one.".into(),
            locate(root),
        );
    } else if let Some(inner) = whole::extra_level(schema, root) {
        let key = root.members().find(|member| member.value.id() == inner.id());
        let level = key.map_or("an array".into(), |member| words::shown(member.key));
        notes.add(
            NoteKind::ExtraLevel,
            format!("The value is wrapped in {level}, a level that the schema does not have."),
            locate(inner),
        );
    }
}
