//! What SDKs, frameworks and validators print when they throw: the answer if they quote it, and why they gave up.

use super::complaints;
use super::parser_error::ParserError;
use super::traceback::{self, TRACEBACK, prose_of};
use crate::read::answers::transcript::Transcript;
use crate::read::answers::{Absence, Channel, Context, Ending, Log, Message, Rejecter, Stop, Wrapper};
use crate::read::prose::values_in;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Range, Reading, Value};

/// Words by which Pydantic, Zod, jsonschema and Ajv give their complaints away.
const VALIDATOR_WORDS: [&str; 8] = [
    " validation error for ",
    " validation errors for ",
    "ZodError",
    "✖ Invalid ",
    "\n  → at ",
    "\nFailed validating '",
    "[type=missing, input_value=",
    "errors.pydantic.dev",
];

const LANGCHAINS_OPENING: &str = "Invalid json output: ";
/// The words before and after an answer that LangChain, the AI SDK, LiteLLM, DSPy or the Agents SDK quotes.
/// They say where a broken answer ends. A whole one is found without them too.
const QUOTATIONS: [(&str, &str); 9] = [
    (" from completion ", ". Got: "),
    (LANGCHAINS_OPENING, "\nFor troubleshooting"),
    (" arguments:\n\n", "\n\nare not valid JSON"),
    ("Failed to parse. Text: \"", "\". Error: "),
    ("Type validation failed: Value: ", "\nError message: "),
    ("JSON parsing failed: Text: ", "\nError message: "),
    ("returned an invalid response=", ", for schema="),
    ("\nLM Response: ", "\nExpected to find output fields"),
    ("Invalid JSON when parsing ", " for TypeAdapter("),
];

/// How exceptions begin when they are printed without their class, as by `print(error)`.
const OPENINGS: [&str; 11] = [
    "Could not parse response content as ",
    "The output is incomplete due to ",
    "Model token limit (",
    "Responses stream ended with terminal event",
    "Model refused to produce output",
    "Content filter triggered",
    "Unable to generate a response due to ",
    "Exceeded maximum ",
    "Invalid JSON when parsing ",
    "No object generated: ",
    "<failed_attempts>",
];

/// Words in an exception that say how the model's answer ended.
#[rustfmt::skip]
const ENDINGS: [(Ending, &[&str]); 2] = [
    (Ending::Refused, &[
        "ContentFilter", "RefusalError", "Model refused", "rejected by the content filter", "Content filter triggered",
        "Unable to generate a response due to ",
    ]),
    (Ending::CutOff, &[
        "LengthFinishReason", "length limit", "IncompleteOutput", "IncompleteToolCall", "Model token limit",
        "MaxTokensReached", "response.incomplete", "reason='max_output_tokens'",
    ]),
];
/// What the JSON parsers of Pydantic, Python and JavaScript say of a text that breaks off.
const BREAKS_OFF: [&str; 2] = ["EOF while parsing", "Unterminated string"];
/// Where Pydantic's parser stops in an empty text, which was not cut off.
const AT_THE_START: &str = "line 1 column 0";

/// How the names of the providers' SDKs' exceptions end, and what they print before a status code.
#[rustfmt::skip]
const PROVIDER_WORDS: [&str; 19] = [
    "Error code: ", "BadRequestError", "RateLimitError", "AuthenticationError", "PermissionDeniedError",
    "InternalServerError", "OverloadedError", "APIError", "ApiError", "APIStatusError", "APIConnectionError",
    "APITimeoutError", "APICallError", "genai.errors.", "api_core.exceptions.", "GoogleGenerativeAI Error",
    "ValidationException", "ThrottlingException", "ResponseError",
];

pub struct Exception {
    /// The pasted text, with spaces in place of the stack.
    pub said: Excerpt<'static>,
    /// Whether a validator raised it, so that no provider's error is to be looked for.
    pub is_from_validator: bool,
    /// The context of any answer in it.
    pub context: Context,
}

impl Exception {
    /// Nothing if the text is no exception. `outer` is where the text itself was found.
    pub fn read(text: &Excerpt, outer: &Context) -> Option<Exception> {
        let unquoted = traceback::from_repr(text);
        let text = unquoted.as_ref().unwrap_or(text);
        let pasted = &*text.text;
        let after_class =
            unquoted.as_ref().and(pasted.split_once(": ")).map_or(pasted, |(_, message)| message);
        let is_exception = traceback::is_exception(pasted)
            || has_validators_words(pasted)
            || OPENINGS.iter().any(|opening| after_class.trim_start().starts_with(opening))
            || prose_of(pasted).contains("NoObjectGeneratedError")
            || quotation_in(pasted).is_some() && (pasted.contains("rror") || pasted.contains("ailed"));
        if !is_exception {
            return None;
        }
        let said = traceback::without_frames(text);
        let mut context = Context {
            wrapper: Some(Wrapper { protocol: Some("an exception"), path: String::new(), pieces: 1 }),
            rejecter: Some(Rejecter::Code),
            complaints: complaints::in_text(&said.text),
            parser_error: ParserError::in_text(&said.text),
            stop: outer.stop.clone(),
            ..Context::default()
        };
        if let Some(tool) = word_after(prose_of(&said.text), "Invalid input for tool ") {
            (context.channel, context.tool) = (Channel::Call, Some(tool.into()));
        }
        let is_from_validator = has_validators_words(&said.text);
        for (ending, words) in ENDINGS {
            Stop::merge(&mut context.stop, stop_at_words(&said, ending, words));
        }
        Some(Exception { said, is_from_validator, context })
    }

    /// For an answer that was pasted with the exception after it: where the answer ends, and its context.
    pub fn after_answer(text: &Excerpt, outer: &Context) -> Option<(usize, Context)> {
        let start = traceback::start_after_json(&text.text)?;
        let rest = text.slice(start..text.text.len());
        let thrown = Exception::read(&rest, outer).filter(|_| provider_error(&rest.text).is_none())?;
        let Context { rejecter, complaints, parser_error, stop, .. } = thrown.context;
        let context = Context { rejecter, complaints, parser_error, stop, ..outer.clone() };
        Some((text.text[..start].trim_end().len(), context))
    }

    /// The answer, where the exception says which part of it that is. Of several attempts, it is the last.
    pub fn quoted(&self) -> Option<Vec<Message>> {
        let mut messages = self.generated_text().or_else(|| self.last_response()).or_else(|| {
            let body = self.said.slice(quotation_in(&self.said.text)?).into_owned();
            Some(vec![Message { body, context: self.context.clone() }])
        })?;
        for Message { context, .. } in &mut messages {
            context.rejecter = self.context.rejecter;
            Stop::merge(&mut context.stop, self.context.stop.clone());
        }
        messages.last_mut()?.context.complaints.clone_from(&self.context.complaints);
        Some(messages)
    }

    /// The AI SDK prints the model's text as a property of its error.
    fn generated_text(&self) -> Option<Vec<Message>> {
        let text = Some(&*self.said.text).filter(|text| text.contains("NoObjectGeneratedError"))?;
        let after = |words: &str| text.find(words).map(|at| json::read_prefix(text, at + words.len()));
        let mut transcript = Transcript::new(&self.said);
        transcript.text(after("\n  text: ")?.value());
        transcript.stop(after("\n  finishReason: ").as_ref().and_then(Reading::value));
        let mut message = transcript.finish().pop()?;
        message.context.wrapper.clone_from(&self.context.wrapper);
        Some(vec![message])
    }

    fn last_response(&self) -> Option<Vec<Message>> {
        let is_response = |reading: &Reading| reading.value().is_some_and(crate::read::answers::is_response);
        let responses = values_in(&self.said.text).filter(is_response);
        let log = Log::of_printed_lines(&self.said, responses.last().into_iter(), &Context::default());
        log.ok()?.filter(|log| !log.is_stream).map(|log| log.messages)
    }

    /// The values in the message, any of which may be the answer. A validator's own errors are left out, and so
    /// are the parts that it quotes one by one.
    pub fn values(&self) -> impl Iterator<Item = Reading<'_>> {
        values_in(&self.said.text).filter(|reading| {
            reading.partial().is_some_and(|value| {
                let before = self.said.text[..value.range().start].trim_end_matches(['\'', '"']).trim_end();
                let is_part =
                    before.ends_with("input_value=") || self.is_from_validator && before.ends_with("]:");
                !is_part && !complaints::is_error_list(value)
            })
        })
    }

    /// The context for an exception in which no answer was found.
    pub fn without_answer(&self) -> Context {
        let mut context = Context { rejecter: None, wrapper: None, ..self.context.clone() };
        let cut = stop_at_words(&self.said, Ending::CutOff, &BREAKS_OFF);
        Stop::merge(&mut context.stop, cut.filter(|cut| !cut.reason.contains(AT_THE_START)));
        if !context.stops_short() {
            context.absence =
                Some(if self.is_from_validator { Absence::ValidatorError } else { Absence::Exception });
        }
        context
    }
}

fn has_validators_words(text: &str) -> bool {
    let prose = prose_of(text);
    VALIDATOR_WORDS.iter().any(|words| prose.contains(words))
}

/// Where the quoted answer is. The words that open it must come before any JSON, or they may be the model's own.
fn quotation_in(text: &str) -> Option<Range> {
    let prose = text.split('{').next()?;
    QUOTATIONS.into_iter().find_map(|(opening, closing)| {
        let start = prose.find(opening)? + opening.len();
        let whole = json::read_prefix(text, start);
        let whole = whole.value().filter(|value| value.is_container() && !value.is_open());
        let Some(length) = text[start..].find(closing) else {
            // A reply with words around its JSON runs to the end of the message.
            let reply = (opening == LANGCHAINS_OPENING).then_some(start..text.trim_end().len().max(start));
            return whole.map(Value::range).or(reply);
        };
        let quoted = text[start..start + length].trim_end();
        // The AI SDK ends its sentence after the answer.
        let quoted = if closing.contains("Error message") {
            quoted.strip_suffix('.').unwrap_or(quoted)
        } else {
            quoted
        };
        Some(start..start + quoted.len())
    })
}

/// A stop whose reason is the first line with any of these words.
fn stop_at_words(said: &Excerpt, ending: Ending, words: &[&str]) -> Option<Stop> {
    let prose = said.text.split('{').next()?;
    let found = words.iter().filter_map(|words| prose.find(words)).min()?;
    let start = start_of_last_line(&prose[..found]);
    let line = said.text[start..].lines().next()?;
    Some(Stop { ending, reason: line.trim().into(), range: said.origin.locate(start..start + line.len()) })
}

fn word_after<'t>(text: &'t str, words: &str) -> Option<&'t str> {
    text.split_once(words)?.1.split([':', ' ']).next()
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
