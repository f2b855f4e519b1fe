//! One sentence on why an answer fails, for a batch's rows and bars, which have no room for a report.

use super::doubts;
use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::gates::ajv::AjvOutcome;
use crate::gates::{Estimate, Ruling};
use crate::report::advice::{self, answer_notes, gate, schema_notes, sentence};
use crate::report::{Cause, Status, Verdict};
use crate::text::json::Range;
use crate::validate::Halt;

/// Why Ajv refuses a valid answer or accepts an invalid one, and the value that it is about.
pub fn disagreement<'a>(
    prepared: &Prepared<'a>,
    choice: usize,
    assessment: &Assessment<'_, 'a>,
) -> Option<(String, Range)> {
    let (schema, root) = (prepared.compiled(choice), assessment.value?);
    let oddity_at = |disputed| prepared.ajv(choice).oddity_at(root, disputed, assessment.steps);
    match (assessment.status, &assessment.ajv, assessment.findings.violations.first()) {
        (Status::Valid, Some(AjvOutcome::Refused(refusal)), _) => {
            Some((gate::why_refused(refusal, oddity_at(refusal.value), schema), refusal.value.range()))
        }
        (Status::Invalid, _, Some(first)) if assessment.is_accepted() => {
            let sentence = if super::providers::is_moved(prepared, choice, first) {
                advice::moved::AJV_READS_NO_DESCRIPTION.into()
            } else {
                gate::why_accepted(first, oddity_at(first.value), schema)
            };
            Some((sentence, first.value.range()))
        }
        _ => None,
    }
}

pub fn sentence_of_cause<'a>(prepared: &Prepared<'a>, assessment: &Assessment<'_, 'a>) -> String {
    sentence_of_library(assessment)
        .or_else(|| particular_sentence(prepared, assessment))
        .unwrap_or_else(|| format!("{}.", assessment.cause.headline()))
}

/// The deciding library's own words, where no violation says why the answer does not pass.
fn sentence_of_library(assessment: &Assessment) -> Option<String> {
    let Estimate { gate, ruling, .. } = assessment.deciding_estimate()?;
    let (cause, has_violation) = (assessment.cause, !assessment.findings.violations.is_empty());
    let fits = matches!(cause, Cause::GateOnly | Cause::Match);
    match ruling {
        Ruling::Refused(objection) if !has_violation && (fits || cause == Cause::Violation) => {
            Some(objection.printed.clone())
        }
        Ruling::Unknown(doubt) if fits || assessment.validators_crash().is_some() => {
            Some(advice::estimates::why_none(*gate, doubt))
        }
        _ => None,
    }
}

fn particular_sentence<'a>(prepared: &Prepared<'a>, assessment: &Assessment<'_, 'a>) -> Option<String> {
    let Assessment { answer, choice, findings, .. } = assessment;
    match assessment.cause {
        Cause::TooLarge => assessment.limit(prepared).map(|(side, limit)| advice::past_limit(side, limit)),
        Cause::BadSchema => {
            prepared.review(Some(choice.ok()?)).issues.first().map(|issue| issue.message.clone())
        }
        Cause::Swapped => Some(doubts::SWAPPED.into()),
        Cause::Failed | Cause::Refusal | Cause::CutOff => {
            answer_notes::ending(answer).map(|(_, message)| message)
        }
        Cause::Elided => Some(answer_notes::ELIDED.into()),
        Cause::CallAsText => answer_notes::call_as_text(answer.context),
        Cause::NotAnAnswer
        | Cause::MissingField
        | Cause::NoAnswer
        | Cause::UnknownTool
        | Cause::ChooseTool => Some(match (answer_notes::absence(answer.context), *choice) {
            (Some((_, message)), _) => message,
            (None, Err(unchosen)) => schema_notes::of_unchosen(prepared.pasted, unchosen).message,
            (None, Ok(_)) => schema_notes::UNSTRUCTURED.into(),
        }),
        Cause::AnswerInside => {
            let rival = assessment.doubts.rivals.first()?;
            Some(doubts::answer_inside(rival, &doubts::joined(answer.context.chosen_path()?, &rival.path)))
        }
        Cause::NotJson => answer_notes::departures(answer).into_iter().next().map(|first| first.sentence),
        Cause::Violation => Some(sentence(prepared.compiled(choice.ok()?), findings.violations.first()?)),
        Cause::Unread => assessment.unread.map(schema_notes::of_unread),
        Cause::NoKeywords => Some(schema_notes::NO_KEYWORDS.into()),
        Cause::Incomplete => match findings.halt {
            Some(Halt::Unmatchable(string)) => Some(advice::unmatchable(string)),
            _ => None,
        },
        Cause::NothingChecked => Some(doubts::why_nothing_checked(&assessment.doubts)),
        Cause::GateOnly => match disagreement(prepared, choice.ok()?, assessment) {
            Some((message, _)) => Some(message),
            None => match gate::verdict_of(assessment.ajv.as_ref()?) {
                Verdict::Refused { message, .. }
                | Verdict::SchemaRefused { message }
                | Verdict::None { message } => Some(message),
                Verdict::Accepted => None,
            },
        },
        Cause::Stopped | Cause::NotRestored | Cause::DroppedWords | Cause::Match => None,
    }
}
