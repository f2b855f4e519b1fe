//! How a message ended. An ending is whole only if it is listed as whole.

use std::sync::LazyLock;

use crate::read::keys::{
    KeySieve, any_field, has_same_letters, is_among, is_any_key, is_blank_word, nested_field,
};
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{Kind, Member, Range, Value};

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

impl Stop {
    /// The one way in which two endings of a message become one: the graver counts. Of two that are equally
    /// grave the later does, since an error's message follows the bare word `error`.
    pub fn merge(earlier: &mut Option<Stop>, later: Option<Stop>) {
        if let Some(later) = later
            && earlier.as_ref().is_none_or(|earlier| earlier.ending <= later.ending)
        {
            *earlier = Some(later);
        }
    }

    /// `evidence` was read from a text with this origin.
    pub fn shown_by(ending: Ending, evidence: Value, origin: &Origin) -> Stop {
        let reason =
            if evidence.is(Kind::String) { evidence.to_text().into() } else { evidence.source().into() };
        Stop { ending, reason, range: origin.locate(evidence.range()) }
    }

    /// For the error message at this range of the text.
    pub fn failure(text: &Excerpt, error: Range) -> Stop {
        Stop {
            ending: Ending::Failed,
            reason: text.text[error.clone()].into(),
            range: text.origin.locate(error),
        }
    }
}

/// Case and separators do not count. Gateways pass on each other's words, so all protocols share the lists.
#[rustfmt::skip]
const REASONS: &[(Ending, &[&str])] = &[
    (Ending::Whole, &[
        "stop", "end_turn", "stop_sequence", "eos", "eos_token", "complete", "completed",
        "tool_calls", "tool_call", "tool_use", "function_call", "requires_action",
    ]),
    (Ending::CutOff, &[
        "length", "max_tokens", "max_output_tokens", "model_length", "model_context_window_exceeded", "error_limit",
        "incomplete", "pause_turn", "budget_exceeded", "compaction", "continuation", "requires_continuation",
        "max_messages", "steered", "reasoning_deadline_exceeded", "limit",
    ]),
    (Ending::Refused, &[
        "refusal", "content_filter", "content_filtered", "guardrail_intervened", "error_toxic", "safety", "recitation",
        "blocklist", "prohibited_content", "spii", "language", "image_safety", "image_recitation",
        "image_prohibited_content", "model_armor", "escalation", "pup_limited_disabled",
    ]),
    (Ending::Failed, &[
        "failed", "cancelled", "canceled", "user_cancel", "abort", "error", "timeout", "server_timeout", "other",
        "schema_enforcement_failed", "malformed_function_call", "unexpected_tool_call", "too_many_tool_calls",
        "malformed_model_output", "malformed_tool_use", "malformed_response", "missing_thought_signature",
        "image_other", "no_image",
    ]),
];

impl Ending {
    pub fn of_reason(reason: &str) -> Ending {
        // Python prints an enum as `FinishReason.STOP`.
        let reason = reason.rsplit('.').next().unwrap_or(reason).replace('-', "_");
        let is_it = |listed: &&str| has_same_letters(listed.as_bytes(), reason.as_bytes());
        let listed = REASONS.iter().find(|(_, reasons)| reasons.iter().any(is_it));
        listed.map_or(Ending::Unknown, |(ending, _)| *ending)
    }

    /// For a `finish_reason`, which may be the number that the reason has in Google's protocol buffers.
    pub fn stated_by(reason: Value) -> Ending {
        match reason.unquoted().trim_end_matches(".0") {
            "1" => Ending::Whole,
            "2" => Ending::CutOff,
            word => Ending::of_reason(word),
        }
    }
}

/// Each ending that a message or a log's record states, in any provider's words, and the value that states it.
/// The more exact come later: `max_output_tokens` after `incomplete`, and the provider's metadata after the record.
pub fn stated_in(object: Value<'_>) -> impl Iterator<Item = (Ending, Value<'_>)> {
    let mut stated = Vec::new();
    if ENDING_KEYS.lists_met_by(object) != 0 {
        for holder in
            [object].into_iter().chain(METADATA.iter().filter_map(|name| in_any_case(object, &[name])))
        {
            stated.extend(
                [status_of(holder), reason_of(holder), providers_own_reason(holder), flag_in(holder)]
                    .into_iter()
                    .flatten(),
            );
        }
    }
    stated.into_iter()
}

pub const METADATA: &[&str] = &["metadata", "response_metadata", "additional_kwargs", "meta_info"];
const REASON: &[&str] = &["finish_reason", "stop_reason", "done_reason"];
const OWN_REASON: &[&str] =
    &["native_finish_reason", "raw_finish_reason", "completion_reason", "stop_type", "stop_reason"];
const CUT_OFF_FLAGS: &[&str] = &["truncated", "is_truncated", "stopped_limit"];
/// Each key that [`stated_in`] looks for. Most records of a log have none.
static ENDING_KEYS: LazyLock<KeySieve> = LazyLock::new(|| {
    KeySieve::new(&[
        METADATA,
        REASON,
        OWN_REASON,
        CUT_OFF_FLAGS,
        &["status", "state", "incomplete_details", "is_error"],
    ])
});

/// The keys under which the object has a reason to stop, details with one, or `"is_error": true`. A model's own answer
/// has none.
pub fn keys_of_endings(object: Value<'_>) -> impl Iterator<Item = &[u8]> {
    let states_ending = |member: &Member| {
        let is_one_of = |names: &[&str]| is_any_key(member.name(), names);
        let is_listed = |reason: &str| Ending::of_reason(reason) != Ending::Unknown;
        is_one_of(REASON) && member.value.as_str().is_some_and(is_listed)
            || is_one_of(&["is_error"]) && member.value.boolean() == Some(true)
            || is_one_of(METADATA) && reason_of(member.value).is_some()
    };
    let members = (ENDING_KEYS.lists_met_by(object) != 0).then(|| object.members());
    members.into_iter().flatten().filter(states_ending).map(Member::name)
}

/// A reason to stop in text that could not be read, such as the rest of a response whose start was not pasted.
pub fn mentioned_in(text: &str) -> Option<(Ending, &str)> {
    let (_, rest) = ["stop_reason", "stopReason", "finish_reason", "finishReason"]
        .iter()
        .find_map(|key| text.split_once(key))?;
    let reason = rest
        .trim_start_matches(['"', '\'', ':', '=', ' '])
        .split(|c: char| !c.is_alphanumeric() && c != '_')
        .next()?;
    Some((Ending::of_reason(reason), reason)).filter(|(ending, _)| *ending > Ending::Unknown)
}

/// Go and C# write `FinishReason`, and a table's header may be `Finish Reason`.
fn in_any_case<'v>(holder: Value<'v>, names: &[&str]) -> Option<Value<'v>> {
    let is_named = |member: &Member| {
        let joined = member.key.to_text().replace(' ', "");
        names.iter().any(|name| has_same_letters(joined.as_bytes(), name.as_bytes()))
    };
    let capitalised = || {
        holder
            .members()
            .filter(|member| member.name().first().is_some_and(u8::is_ascii_uppercase))
            .find(is_named)
    };
    any_field(holder, names).or_else(|| Some(capitalised()?.value))
}

/// Logs have a status in words of their own, such as `ok`, so only a listed one counts.
fn status_of(holder: Value<'_>) -> Option<(Ending, Value<'_>)> {
    let status =
        nested_field(holder, &["status", "state"]).or_else(|| any_field(holder, &["status", "state"]))?;
    let ending = match status.as_str()? {
        "queued" | "in_progress" | "streaming" | "input-streaming" => Ending::CutOff,
        word => Ending::of_reason(word),
    };
    (ending != Ending::Unknown).then_some((ending, status))
}

fn reason_of(holder: Value<'_>) -> Option<(Ending, Value<'_>)> {
    let reason = in_any_case(holder, REASON).or(nested_field(holder, &["incomplete_details", "reason"]))?;
    let reason = any_field(reason, &["unified", "type"]).unwrap_or(reason);
    // A number counts only under `finish_reason`. Under `stop_reason`, vLLM gives the number of the last token.
    let is_finish_reason =
        || in_any_case(holder, &["finish_reason"]).is_some_and(|own| own.id() == reason.id());
    let is_reason = reason.as_str().is_some() || reason.is(Kind::Number) && is_finish_reason();
    (is_reason && !is_blank_word(reason.unquoted())).then(|| (Ending::stated_by(reason), reason))
}

/// The key is the evidence, since `true` alone tells a reader nothing.
fn flag_in(holder: Value<'_>) -> Option<(Ending, Value<'_>)> {
    // A CSV file writes `true` as the text `True` or `1`.
    let is_on = |value: Value| is_among(value.unquoted().as_bytes(), &["true", "1"]);
    holder.members().filter(|member| is_on(member.value)).find_map(|member| {
        let is_it = |flag: &&str| has_same_letters(member.name(), flag.as_bytes());
        if is_it(&"is_error") {
            return Some((Ending::Failed, member.key));
        }
        CUT_OFF_FLAGS.iter().any(is_it).then_some((Ending::CutOff, member.key))
    })
}

/// Gateways and the AI SDK keep the provider's word beside their own, which may be milder: `stop` for `pause_turn`.
/// Providers have too many words for a normal stop to list, so here only a listed one counts.
pub fn providers_own_reason(holder: Value<'_>) -> Option<(Ending, Value<'_>)> {
    let reason = any_field(holder, OWN_REASON).or(nested_field(holder, &["finish_reason", "raw"]))?;
    let ending = Ending::of_reason(reason.as_str()?);
    (ending != Ending::Unknown).then_some((ending, reason))
}
