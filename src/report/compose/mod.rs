//! Turns what a check found into a report, with messages and places.

mod budgets;
mod calls;
mod cause;
pub mod caveats;
mod doubts;
mod gates;
mod kept_words;
mod mcp_clients;
mod part;
mod providers;
mod usual_pass;
mod violations;

pub use calls::{KnownCall, check_calls};
pub use cause::sentence_of_cause;
pub use kept_words::KeptWords;
pub use part::unreadable_schema;
pub use usual_pass::{Checked, check_briefly};

use std::cmp::Reverse;

use self::budgets::Budgets;
use super::advice::{self, Notes};
use super::{Cause, Note, NoteKind, Outcome, Part, Report, Side, Status, Verdict, Violation};
use crate::assess::choose::{self, Unwrapping};
use crate::assess::prepared::Prepared;
use crate::assess::{self, Assessment};
use crate::gates::ajv::AjvOutcome;
use crate::limits::{self, Limit};
use crate::read::Text;
use crate::read::answers::{Answer, Channel, Context};
use crate::read::logs;
use crate::text::excerpt::Excerpt;
use crate::text::json;

/// However much earlier parts have listed, each later one may list this many violations, and as many of
/// each kind of remark on its schema.
const LEAST_PER_PART: usize = 10;

pub fn check(prepared: &Prepared, answer: Text) -> Report {
    check_with(prepared, answer, Unwrapping::of(prepared.options))
}

fn check_with(prepared: &Prepared, answer: Text, how: Unwrapping) -> Report {
    complete(prepared, word_parts(prepared, answer, how))
}

/// The reports on the answers in a text, without what they all say about the schema.
struct Worded<'t> {
    text: &'t str,
    parts: Vec<(PartLabel, Report)>,
    outcome: Result<(), Limit>,
    looks_inside: bool,
}

fn word_parts<'t>(prepared: &Prepared, answer: Text<'t>, how: Unwrapping) -> Worded<'t> {
    let answer @ (text, _) = assess::decode(answer);
    let mut notes = Notes::new(Side::Answer, text);
    let mut parts = Vec::with_capacity(1);
    let most = prepared.options.max_errors.max(1);
    let mut violation_room = most;
    let mut budgets = Budgets::for_report(prepared, text);
    let outcome = assess::each(prepared, answer, how, &mut |assessment| {
        let report = part::word(prepared, assessment, &mut notes, &mut budgets);
        violation_room = violation_room.saturating_sub(report.violations.len());
        parts.push((PartLabel::of(assessment), report));
        // How many violations the next part may list.
        violation_room.max(LEAST_PER_PART).min(most)
    });
    Worded { text, parts, outcome, looks_inside: how.looks_inside }
}

fn complete(prepared: &Prepared, Worded { text, mut parts, outcome, looks_inside }: Worded) -> Report {
    let mut remark_room = limits::SCHEMA_REMARKS;
    for (label, report) in &mut parts {
        let remarks = part::add_remarks(prepared, label.choice, remark_room.max(LEAST_PER_PART), report);
        remark_room = remark_room.saturating_sub(remarks);
    }
    let answers = if outcome == Err(Limit::Parts) { usize::MAX } else { parts.len() };
    let is_bare = parts.iter().all(|(label, _)| !label.is_wrapped);
    let mut report = match outcome {
        Err(limit) => too_large(Side::Answer, limit),
        Ok(()) if parts.len() == 1 => parts.swap_remove(0).1,
        Ok(()) => whole_of(parts),
    };
    // One answer is a log only if it is not even of the kind that the schema wants.
    let is_of_wrong_kind = |first: &Violation| first.instance_path.is_empty() && first.keyword == "type";
    let may_be_log = answers > 1
        || is_bare
            && (report.cause == Cause::NotJson || report.violations.first().is_some_and(is_of_wrong_kind));
    if may_be_log && looks_inside {
        let clues = choose::layout_clues(prepared, text.as_bytes());
        report.looks_like_batch = logs::looks_like_batch(text, answers, clues);
    }
    report.language = prepared.pasted.language.map(Into::into);
    gates::complete(prepared, &mut report);
    caveats::add(&mut report);
    report
}

/// The report on bare JSON that is known to be for this schema, whatever it looks like.
pub fn check_as(prepared: &Prepared, choice: usize, text: &str) -> Report {
    let answer =
        Answer { body: &Excerpt::pasted(text), reading: &json::read(text), context: &Context::default() };
    let steps = limits::step_budget(prepared.input_bytes(text));
    let assessment = Assessment::of(prepared, Ok(choice), &answer, prepared.options.max_errors.max(1), steps);
    let budgets = &mut Budgets::for_report(prepared, text);
    let mut report = part::word(prepared, &assessment, &mut Notes::new(Side::Answer, text), budgets);
    part::add_remarks(prepared, Some(choice), limits::SCHEMA_REMARKS, &mut report);
    report.language = prepared.pasted.language.map(Into::into);
    report
}

/// Ajv's answer on this very text, which is not unwrapped.
pub fn verdict(prepared: &Prepared, answer: Text) -> Verdict {
    if let (text, None) = assess::decode(answer)
        && let Some(choice) = prepared.default_choice()
        && let reading = json::read(text)
        && reading.is_json()
        && let Some(value) = reading.value()
    {
        return match prepared.ajv(choice).judge(value, limits::step_budget(prepared.input_bytes(text))) {
            AjvOutcome::Refused(error) => Verdict::refused(error.instance_path, error.keyword, error.message),
            other => advice::gate::verdict_of(&other),
        };
    }
    check_with(prepared, answer, Unwrapping::default()).verdict
}

fn too_large(about: Side, limit: Limit) -> Report {
    let note = Note::new(NoteKind::Limit, about, advice::past_limit(about, limit), None);
    let mut report = unfinished(Status::TooLarge, Cause::TooLarge, note);
    if limit == Limit::Parts {
        let message = "The text holds many JSON values, where a parser reads one.".into();
        report.notes.push(Note::new(NoteKind::SeveralValues, about, message, None));
    }
    report
}

/// The report on a check that its host had to kill. `span` is the pattern to blame, if one is known.
pub fn stopped(message: String, span: Option<json::Span>) -> Report {
    unfinished(Status::Stopped, Cause::Stopped, Note::new(NoteKind::Limit, Side::Schema, message, span))
}

/// The report on a check that could not be finished, for the reason that the note gives.
fn unfinished(status: Status, cause: Cause, note: Note) -> Report {
    let verdict = Verdict::None { message: note.message.clone() };
    Report { notes: vec![note], ..Report::new(status, cause, Outcome::Unchecked, verdict) }
}

/// What is needed to name a part, as in `Call 2: timer`. The name is chosen once all parts are known.
#[derive(Clone)]
struct PartLabel {
    noun: &'static str,
    tool: Option<String>,
    alternative: usize,
    is_wrapped: bool,
    choice: Option<usize>,
}

impl PartLabel {
    fn of(assessment: &Assessment) -> PartLabel {
        let context = assessment.answer.context;
        let noun = match (context.among, context.channel) {
            (Some(_), _) => "Value",
            (None, Channel::Call) => "Call",
            (None, _) => "Answer",
        };
        PartLabel {
            noun,
            tool: context.tool.clone(),
            alternative: context.alternative,
            is_wrapped: context.is_from_protocol(),
            choice: assessment.choice.ok(),
        }
    }

    fn worded(&self, position: usize, has_alternatives: bool) -> String {
        let name = if has_alternatives {
            format!("Choice {}", self.alternative + 1)
        } else {
            format!("{} {}", self.noun, position + 1)
        };
        match &self.tool {
            Some(tool) => format!("{name}: {tool}"),
            None => name,
        }
    }
}

/// The report on several answers repeats that of one part. A part that is past a limit comes first, since no later one
/// was checked. Then comes the first with the worst outcome, and among those one that is not valid.
/// The outcome is the worst of all, and the verdict is `accepted` only if every part's is.
fn whole_of(parts: Vec<(PartLabel, Report)>) -> Report {
    let has_alternatives = parts.iter().any(|(label, _)| label.alternative > 0);
    let labelled = |(position, (label, report)): (usize, (PartLabel, Report))| Part {
        label: label.worded(position, has_alternatives),
        report,
    };
    let parts: Vec<Part> = parts.into_iter().enumerate().map(labelled).collect();
    let reports = || parts.iter().map(|part| &part.report);
    // The least comes first, and `false` is less than `true`.
    let rank = |report: &&Report| {
        let (is_valid, is_match) = (report.status == Status::Valid, report.cause == Cause::Match);
        (report.status != Status::TooLarge, Reverse(report.outcome), is_valid, is_match)
    };
    let Some(mut whole) = reports().min_by_key(rank).cloned() else {
        return too_large(Side::Answer, Limit::Parts);
    };
    if whole.verdict == Verdict::Accepted
        && let Some(other) = reports().find(|report| report.verdict != Verdict::Accepted)
    {
        whole.verdict = other.verdict.clone();
        whole.notes.retain(|note| note.kind != NoteKind::Disagreement);
    }
    if let Some(failed) = reports().find(|report| report.outcome > whole.outcome) {
        (whole.outcome, whole.severity) = (failed.outcome, failed.severity);
        whole.headline = failed.headline.clone();
    }
    whole.retryable = reports().any(|report| report.retryable);
    gates::join(&parts, &mut whole);
    Report { parts, ..whole }
}
