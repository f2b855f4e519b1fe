//! How a message ended. An ending is whole only if it is listed as whole.

use crate::json::Range;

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
        let reason = reason.to_ascii_lowercase().replace('-', "_");
        let listed = REASONS.iter().find(|(_, reasons)| reasons.contains(&&*reason));
        listed.map_or(Ending::Unknown, |(ending, _)| *ending)
    }
}
