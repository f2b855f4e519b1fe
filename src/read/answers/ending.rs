//! How a message ended. An ending is whole only if it is listed as whole.

use crate::read::keys::{any_field, field, is_blank_word, nested_field};
use crate::text::json::{Range, Value};

/// In rising order of gravity: of two endings reported for one message, the graver counts.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Ending {
    Whole,
    /// The provider gave a reason that is in none of the lists.
    Unknown,
    CutOff,
    Refused,
    Failed,
}

/// An ending, and the evidence for it.
#[derive(Clone)]
pub struct Stop {
    pub ending: Ending,
    /// The provider's word or error message, or the model's refusal.
    pub reason: String,
    /// In the pasted text.
    pub range: Range,
}

/// In lower case with underscores. Gateways pass on each other's words, so all protocols share the lists.
#[rustfmt::skip]
const REASONS: &[(Ending, &[&str])] = &[
    (Ending::Whole, &[
        "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed",
        "tool_calls", "tool_call", "tool_use", "function_call", "requires_action",
    ]),
    (Ending::CutOff, &[
        "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "error_limit",
        "incomplete", "pause_turn", "budget_exceeded",
    ]),
    (Ending::Refused, &[
        "refusal", "content_filter", "content_filtered", "guardrail_intervened", "error_toxic", "safety", "recitation",
        "blocklist", "prohibited_content", "spii", "language", "image_safety", "image_recitation",
        "image_prohibited_content",
    ]),
    (Ending::Failed, &[
        "failed", "cancelled", "canceled", "user_cancel", "abort", "error", "timeout", "server_timeout", "other",
        "schema_enforcement_failed", "malformed_function_call", "unexpected_tool_call", "too_many_tool_calls",
        "malformed_model_output", "malformed_tool_use",
    ]),
];

impl Ending {
    pub fn of_reason(reason: &str) -> Ending {
        // Python prints an enum as `FinishReason.STOP`.
        let reason = reason.rsplit('.').next().unwrap_or(reason).to_ascii_lowercase().replace('-', "_");
        let listed = REASONS.iter().find(|(_, reasons)| reasons.contains(&&*reason));
        listed.map_or(Ending::Unknown, |(ending, _)| *ending)
    }
}

/// The gravest ending that a message or a log's record states, in any provider's words, and where it does.
pub fn stated_in(object: Value<'_>) -> Option<(Ending, Value<'_>)> {
    let metadata = ["additional_kwargs", "response_metadata", "metadata"].map(|name| field(object, name));
    let mut stated = Vec::new();
    for holder in metadata.into_iter().flatten().chain([object]) {
        let reason = any_field(holder, &["finish_reason", "stop_reason", "done_reason"])
            .or(nested_field(holder, &["incomplete_details", "reason"]));
        if let Some(reason) = reason
            && let Some(word) = reason.as_str().filter(|word| !is_blank_word(word))
        {
            stated.push((Ending::of_reason(word), reason));
        }
        // Logs have a status in words of their own, such as `ok`, so only a listed one counts.
        if let Some(status) = field(holder, "status") {
            match status.as_str().unwrap_or_default() {
                "queued" | "in_progress" => stated.push((Ending::CutOff, status)),
                word if Ending::of_reason(word) != Ending::Unknown => {
                    stated.push((Ending::of_reason(word), status))
                }
                _ => {}
            }
        }
    }
    stated.into_iter().rev().max_by_key(|(ending, _)| *ending)
}
