//! What SDKs and validators print when they throw.

use crate::read::answers::answer::{Context, Message, Wrapper};
use crate::read::answers::transcript::Transcript;
use crate::read::keys::{any_field, field};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Kind, Range, Value};

/// Words by which Pydantic, Zod, jsonschema and Ajv give their complaints away.
const VALIDATOR_WORDS: [&str; 6] = [
    " validation error for ",
    " validation errors for ",
    "ZodError",
    "\nFailed validating '",
    "[type=missing, input_value=",
    "errors.pydantic.dev",
];
/// The keys of one error in a list from Pydantic, Zod or Ajv.
const ERROR_KEYS: [[&str; 3]; 3] =
    [["type", "loc", "msg"], ["code", "path", "message"], ["keyword", "instance_path", "schema_path"]];
/// After these words, LangChain and the AI SDK quote the answer that they refused.
const QUOTATIONS: [&str; 2] = [" from completion ", "Type validation failed: Value: "];
/// How the names of the providers' SDKs' exceptions end, and what they print before a status code.
#[rustfmt::skip]
const PROVIDER_WORDS: [&str; 18] = [
    "Error code: ", "BadRequestError", "RateLimitError", "AuthenticationError", "PermissionDeniedError",
    "InternalServerError", "OverloadedError", "APIError", "ApiError", "APIStatusError", "APIConnectionError",
    "APITimeoutError", "APICallError", "genai.errors.", "api_core.exceptions.", "GoogleGenerativeAI Error",
    "ValidationException", "ThrottlingException",
];

const TRACEBACK: &str = "Traceback (most recent call last)";

/// The answer that an exception quotes.
pub fn quoted_answer(log: &Excerpt) -> Option<Message> {
    let text = &*log.text;
    let after = |words: &str| text.find(words).map(|at| json::read_prefix(text, at + words.len()));
    let mut transcript = Transcript::new(log);
    if text.contains("NoObjectGeneratedError")
        && let Some(reply) = after("\n  text: ")
    {
        transcript.text(reply.value());
        transcript.stop(after("\n  finishReason: ").as_ref().and_then(json::Reading::value));
        let mut message = transcript.finish().pop()?;
        message.context.wrapper = Some(wrapper());
        return Some(message);
    }
    if !is_validator_message(text) {
        return None;
    }
    let quoted = QUOTATIONS.into_iter().find_map(after)?;
    let range = quoted.value().filter(|value| value.is_container())?.range();
    let body = log.slice(range).into_owned();
    Some(Message { body, context: Context { wrapper: Some(wrapper()), ..Context::default() } })
}

fn wrapper() -> Wrapper {
    Wrapper { protocol: Some("an exception"), path: String::new(), pieces: 1 }
}

/// The part of a text in which an error's words count: up to the first `{`, since a model's own JSON may quote
/// them. Nothing counts in a reply with a fenced answer.
fn prose_of(text: &str) -> &str {
    let (before, fenced) = text.split_once("```").unwrap_or((text, ""));
    let is_reply =
        before.ends_with('\n') && fenced.trim_start_matches("json").trim_start().starts_with(['{', '[']);
    if is_reply { "" } else { before.split('{').next().unwrap_or(before) }
}

pub fn is_validator_message(text: &str) -> bool {
    let is_said = |words: &&str| prose_of(text).contains(words);
    VALIDATOR_WORDS.iter().any(is_said) || QUOTATIONS.iter().any(is_said) && text.contains("rror")
}

/// Whether this is a validator's list of errors, or an object around one.
pub fn is_error_list(value: Value) -> bool {
    let list = any_field(value, &["detail", "issues", "errors"]).unwrap_or(value);
    let is_error =
        |item: Value| ERROR_KEYS.iter().any(|keys| keys.iter().all(|key| field(item, key).is_some()));
    list.is(Kind::Array) && list.len() > 0 && list.items().all(is_error)
}

/// From the exception's name on, if the text is a provider's error as an SDK prints it.
pub fn provider_error(text: &str) -> Option<Range> {
    // Python prints its stack before the message, and the frames quote code with braces in it.
    let from = if prose_of(text).contains(TRACEBACK) { after_last_frame(text) } else { 0 };
    // JavaScript prints its stack after the message, and the frames name the SDK's classes too.
    let prose = prose_of(&text[from..]).split("\n    at ").next()?;
    let found = PROVIDER_WORDS.iter().filter_map(|words| prose.rfind(words)).max()?;
    let start = from + start_of_last_line(&prose[..found]);
    Some(start..text.trim_end().len().max(start))
}

/// The frames of a traceback are indented, and its exception is not.
fn after_last_frame(text: &str) -> usize {
    let Some(frame) = text.rfind("\n  File ") else { return 0 };
    let mut line_starts = text[frame..].match_indices('\n').map(|(at, _)| frame + at + 1);
    line_starts.find(|&start| !text[start..].starts_with(' ')).unwrap_or(0)
}

/// A provider's error sentence that was pasted without its body, from its line to the end of the text. `find` gives
/// the offset of such a sentence. With JSON on a later line, the text is a reply that happens to have these words.
pub fn bare_error(text: &str, find: impl FnOnce(&str) -> Option<usize>) -> Option<Range> {
    let prose = Some(prose_of(text)).filter(|prose| !prose.trim().is_empty())?;
    let start = if prose.len() == text.len() { 0 } else { start_of_last_line(prose) };
    let found = start + find(text[start..].split("```").next()?)?;
    (found <= prose.len()).then(|| start_of_last_line(&text[..found])..text.trim_end().len())
}

fn start_of_last_line(text: &str) -> usize {
    text.rfind('\n').map_or(0, |end_of_line| end_of_line + 1)
}
