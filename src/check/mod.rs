//! Puts a report together from the two walks and the advice.

mod gates;
mod part;
mod violations;

pub use part::unreadable_schema;

use crate::advice::reading::Notes;
use crate::json;
use crate::limits::{self, Limit};
use crate::paste::{self, Answer, Channel, Excerpt, Text};
use crate::prepared::Prepared;
use crate::report::{Note, NoteKind, Part, Report, Side, Status, Verdict};

/// However many violations earlier parts had, each later one may list this many.
const VIOLATIONS_PER_PART: usize = 10;

pub fn check(prepared: &Prepared, answer: Text) -> Report {
    let (text, fault) = answer.decode(limits::ANSWER_BYTES);
    let mut notes = Notes::new(Side::Answer, text);
    let mut parts: Vec<(Label, Report)> = Vec::new();
    let most = prepared.options.max_errors.max(1);
    let mut room = most;
    let outcome = paste::each_answer(text, fault, prepared.expectation(), &mut |answer| {
        if parts.last().is_none_or(|(_, last)| last.status != Status::TooLarge) {
            let choice = prepared.choose(answer.context.tool(), answer.context.channel());
            let report =
                part::check(prepared, choice, &answer, room.max(VIOLATIONS_PER_PART).min(most), &mut notes);
            room = room.saturating_sub(report.violations.len());
            parts.push((Label::of(&answer), report));
        }
    });
    let mut report = match outcome {
        Err(limit) => too_large(Side::Answer, limit),
        Ok(()) if parts.len() == 1 => parts.swap_remove(0).1,
        Ok(()) => whole_of(parts),
    };
    gates::complete(prepared.options, &mut report);
    report
}

/// The report on bare JSON that is known to be for this schema, whatever it looks like.
pub fn check_as(prepared: &Prepared, choice: usize, text: &str) -> Report {
    let answer =
        Answer { body: &Excerpt::pasted(text), reading: &json::read(text), context: &Default::default() };
    part::check(
        prepared,
        Ok(choice),
        &answer,
        prepared.options.max_errors.max(1),
        &mut Notes::new(Side::Answer, text),
    )
}

/// The verdict alone. Plain JSON goes straight to the gate.
pub fn verdict(prepared: &Prepared, answer: Text) -> Verdict {
    if let (text, None) = answer.decode(limits::ANSWER_BYTES)
        && let Some(choice) = prepared.default_choice()
        && let reading = json::read(text)
        && let Some(value) = reading.value().filter(|_| reading.is_json())
        && prepared.expectation().is_none_or(|expected| !paste::is_wrapper(value, expected))
    {
        return part::verdict_of(
            prepared.gate(choice).judge(value, limits::step_budget(prepared.input_bytes(text))),
        );
    }
    check(prepared, answer).verdict
}

fn limit_note(about: Side, limit: Limit) -> Note {
    let whose = if about == Side::Schema { "schema" } else { "answer" };
    Note { kind: NoteKind::Limit, message: format!("The {whose} {limit}."), about, span: None }
}

fn too_large(about: Side, limit: Limit) -> Report {
    let note = limit_note(about, limit);
    let mut report = Report::new(Status::TooLarge, Verdict::None { message: note.message.clone() });
    report.notes.push(note);
    if limit == Limit::Parts {
        let message = "The text holds many JSON values, where a gate reads one.".into();
        report.notes.push(Note { kind: NoteKind::SeveralValues, message, about, span: None });
    }
    report
}

struct Label {
    noun: &'static str,
    tool: Option<String>,
    choice: usize,
}

impl Label {
    fn of(answer: &Answer) -> Label {
        let noun = match (answer.context.among, answer.context.channel()) {
            (Some(_), _) => "Value",
            (None, Channel::Call) => "Call",
            (None, _) => "Answer",
        };
        Label {
            noun,
            tool: answer.context.tool().map(String::from),
            choice: answer.context.message.map_or(0, |message| message.choice),
        }
    }
}

/// The whole is valid only if every part is, so a part that is not comes before one that is only refused.
fn whole_of(parts: Vec<(Label, Report)>) -> Report {
    let has_choices = parts.iter().any(|(label, _)| label.choice > 0);
    let name = |(index, (label, report)): (usize, (Label, Report))| {
        let label = match (label.tool, has_choices) {
            (Some(tool), true) => format!("Choice {}: {tool}", label.choice + 1),
            (Some(tool), false) => format!("{} {}: {tool}", label.noun, index + 1),
            (None, true) => format!("Choice {}", label.choice + 1),
            (None, false) => format!("{} {}", label.noun, index + 1),
        };
        Part { label, report }
    };
    let parts: Vec<Part> = parts.into_iter().enumerate().map(name).collect();
    let rank = |report: &&Report| {
        (
            report.status != Status::TooLarge,
            report.status == Status::Valid,
            report.status == Status::Valid && report.verdict == Verdict::Accepted,
        )
    };
    let first = parts.iter().map(|part| &part.report).min_by_key(rank).cloned();
    let mut whole = first.unwrap_or_else(|| too_large(Side::Answer, Limit::Parts));
    // Nor is the whole accepted unless every part is.
    if whole.verdict == Verdict::Accepted
        && let Some(refused) = parts.iter().find(|part| part.report.verdict != Verdict::Accepted)
    {
        whole.verdict = refused.report.verdict.clone();
        whole.notes.retain(|note| note.kind != NoteKind::Disagreement);
    }
    gates::join(&parts, &mut whole);
    Report { parts, ..whole }
}
