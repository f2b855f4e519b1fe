//! Where answers sit in providers' responses and streams, as tables. `event` does the walking.
//!
//! Each key is a row of its own, so any tail of a path is found. Plain data can have these keys too,
//! so text counts only below a [`Sign`] of a provider.

/// How the model gave an answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Channel {
    Text,
    Call,
    /// An MCP tool's result.
    ToolResult,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Ending {
    Whole,
    CutOff,
    Refused,
    Failed,
}

/// What marks an object, and all below it, as a provider's.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Response,
    /// A piece of a stream, to be joined with the next.
    Chunk,
    /// A block of content. Alone at the top of a paste, it is joined with the next too.
    Block,
    /// Repeats what the stream has already sent.
    Repeat,
    Call,
    ToolResult,
    /// Reasoning, or a turn that is not the model's.
    Skip,
}

/// What a member's value must be for a row to apply.
#[derive(Clone, Copy)]
pub enum When {
    Present,
    True,
    Is(&'static [&'static str]),
    StartsWith(&'static [&'static str]),
    EndsWith(&'static [&'static str]),
    /// The object also has this key.
    Beside(&'static str),
}

use When::{Beside, EndsWith, Is, Present, StartsWith, True};

/// Of the rows for one key, the first that applies counts.
#[rustfmt::skip]
pub const SIGNS: &[(&str, When, Sign)] = &[
    ("role", Is(&["assistant", "model"]), Sign::Response),
    ("role", Is(&["user", "system", "developer", "tool"]), Sign::Skip),
    ("thought", True, Sign::Skip),
    ("phase", Is(&["commentary"]), Sign::Skip),
    ("type", StartsWith(&[
        "reasoning", "thinking", "thought", "redacted_thinking", "response.reasoning", "tool-plan", "user_input",
        "server_tool_use", "web_search", "tool_result", "tool-result", "function_result", "function_call_output",
    ]), Sign::Skip),
    ("type", Is(&["tool_use", "function", "function_call", "tool-call", "tool_call"]), Sign::Call),
    ("type", Is(&["text", "output_text", "refusal"]), Sign::Block),
    ("type", Is(&["message", "model_output"]), Sign::Response),
    ("type", Is(&["response.completed", "response.incomplete", "response.failed", "tool-input-available"]), Sign::Repeat),
    ("type", EndsWith(&[".done"]), Sign::Repeat),
    ("type", StartsWith(&[
        "response.", "content_block_", "message_", "content-", "message-", "tool-call-", "text-", "tool-input-",
    ]), Sign::Chunk),
    ("type", Is(&["finish", "error"]), Sign::Chunk),
    ("id", StartsWith(&["toolu_", "tooluse_"]), Sign::Call),
    ("event_type", StartsWith(&["interaction.complete"]), Sign::Repeat),
    ("event_type", StartsWith(&["step.", "content.", "interaction.", "text-generation"]), Sign::Chunk),
    ("object", EndsWith(&[".chunk"]), Sign::Chunk),
    ("object", Is(&["chat.completion", "text_completion", "response", "interaction"]), Sign::Response),
    ("method", Is(&["tools/call"]), Sign::Call),
    ("jsonrpc", Beside("result"), Sign::ToolResult),
    ("structured_content", Present, Sign::ToolResult),
    ("is_error", Beside("content"), Sign::ToolResult),
    ("finish_reason", Present, Sign::Response), ("stop_reason", Present, Sign::Response),
    ("done_reason", Present, Sign::Response), ("generation_id", Present, Sign::Response),
    ("done", Beside("model"), Sign::Chunk), ("done", Beside("message"), Sign::Chunk),
    ("custom_id", Present, Sign::Response), ("model_output", Present, Sign::Response),
    ("output_text", Present, Sign::Response), ("prompt_feedback", Present, Sign::Response),
    ("tool_use_id", Beside("input"), Sign::Call), ("tool_call_id", Beside("tool_name"), Sign::Call),
    ("content_block_delta", Present, Sign::Chunk), ("content_block_start", Present, Sign::Chunk),
    ("message_stop", Present, Sign::Chunk),
];

/// Keys that say nothing alone, but add to the evidence that an object is a provider's.
#[rustfmt::skip]
pub const ENVELOPE_KEYS: &[&str] = &[
    "id", "index", "status", "model", "model_version", "created", "created_at", "usage", "usage_metadata", "metrics",
    "refusal", "logprobs", "annotations", "system_fingerprint", "stop_sequence", "eval_count", "record_id",
];

/// What a member is, to the walk.
#[derive(Clone, Copy, PartialEq)]
pub enum Part {
    /// More of the response, and the sign that getting there is.
    Inward(Option<Sign>),
    /// A list of alternatives, each an answer of its own.
    Choices,
    /// A string is the model's text. Anything else is more of the response.
    Text,
    Arguments,
    /// A streamed piece of arguments.
    ArgumentsPiece,
    /// Text or arguments, as the event's `type` says.
    Delta,
    Structured,
    Refusal,
    Stop,
    /// True in the last event.
    Done,
    /// A stop reason only for the values in `ENDINGS`.
    Status,
    Error,
}

use Part::*;

/// A key, the key above it where that matters, and what it is.
#[rustfmt::skip]
pub const PARTS: &[(&str, Option<&str>, Part)] = &[
    ("choices", None, Choices), ("candidates", None, Choices),
    ("message", Some("choices"), Inward(Some(Sign::Response))), ("message", Some("output"), Inward(Some(Sign::Response))),
    ("delta", Some("choices"), Inward(Some(Sign::Chunk))),
    // Gemini's chunks are whole responses, and only the last has a reason to stop.
    ("content", Some("candidates"), Inward(Some(Sign::Chunk))), ("parts", Some("content"), Inward(Some(Sign::Response))),
    ("tool_calls", None, Inward(Some(Sign::Call))), ("function_call", None, Inward(Some(Sign::Call))),
    ("tool_use", None, Inward(Some(Sign::Call))), ("function", None, Inward(None)),
    ("message", None, Inward(None)), ("output", None, Inward(None)), ("parts", None, Inward(None)),
    ("steps", None, Inward(None)), ("step", None, Inward(None)), ("interaction", None, Inward(None)),
    ("body", None, Inward(None)), ("result", None, Inward(None)), ("model_output", None, Inward(None)),
    ("params", None, Inward(None)), ("item", None, Inward(None)), ("content_block", None, Inward(None)),
    ("content_block_delta", None, Inward(None)), ("content_block_start", None, Inward(None)),
    ("start", None, Inward(None)), ("message_stop", None, Inward(None)),
    ("incomplete_details", None, Inward(None)), ("prompt_feedback", None, Inward(None)),
    ("content", None, Text), ("text", None, Text), ("response", None, Text), ("text_delta", None, Text),
    ("output_text", None, Text),
    ("arguments", None, Arguments), ("args", None, Arguments), ("input", None, Arguments), ("parameters", None, Arguments),
    ("partial_json", None, ArgumentsPiece), ("input_text_delta", None, ArgumentsPiece), ("partial_arguments", None, ArgumentsPiece),
    ("delta", None, Delta),
    ("structured_content", None, Structured),
    ("refusal", None, Refusal),
    ("finish_reason", None, Stop), ("stop_reason", None, Stop), ("done_reason", None, Stop),
    ("reason", Some("incomplete_details"), Stop), ("block_reason", None, Stop),
    ("done", None, Done), ("status", None, Status), ("error", None, Error),
];

/// SDKs give one answer several times over. The first key is passed over where the second is present.
pub const COPIES: [(&str, &str); 5] = [
    ("output_text", "output"),
    ("content", "text"),
    ("steps", "text"),
    ("response", "text"),
    ("response", "content"),
];

/// Keys that tell a stream's calls apart, the surest first.
pub const SLOT_KEYS: [&str; 4] = ["item_id", "tool_call_id", "content_block_index", "index"];
pub const NAME_KEYS: [&str; 2] = ["name", "tool_name"];

/// Stop reasons in lower case with underscores. Any other is a whole answer.
#[rustfmt::skip]
pub const ENDINGS: &[(Ending, &[&str])] = &[
    (Ending::CutOff, &[
        "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "error_limit",
        "incomplete", "pause_turn",
    ]),
    (Ending::Refused, &[
        "refusal", "content_filter", "content_filtered", "guardrail_intervened", "error_toxic", "safety", "recitation",
        "blocklist", "prohibited_content", "spii", "language",
    ]),
    (Ending::Failed, &[
        "failed", "cancelled", "error", "timeout", "other", "schema_enforcement_failed", "malformed_function_call",
        "unexpected_tool_call", "too_many_tool_calls", "malformed_model_output", "malformed_tool_use",
    ]),
];
