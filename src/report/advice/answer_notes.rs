//! Notes on how the answer's text was read, and on what kept a whole answer from arriving.

use super::notes::BodyNotes;
use super::sentences::repeated_key;
use super::{complaints, hints, runaway, slips};
use crate::limits;
use crate::order::Order;
use crate::phrases::{clip, quoted, shown};
use crate::read::answers::{
    Absence, Answer, Channel, Context, Ending, Misdelivery, Rejecter, Surrounding, SurroundingKind, Wrapper,
};
use crate::report::{NoteKind, Severity};
use crate::text::json::{FaultKind, Kind, Range, Slip, SlipKind};

/// Of a provider's error or a model's refusal, a note quotes so many characters.
const QUOTED_REASON: usize = 400;

/// One way in which the model's text is not JSON.
pub struct Departure {
    pub sentence: String,
    /// In the pasted text.
    pub range: Range,
    /// In the model's text, unless it stands outside that.
    pub body_range: Option<Range>,
}

/// In the order of the text.
pub fn departures(answer: &Answer) -> Vec<Departure> {
    let Answer { body, reading, context } = *answer;
    let in_body = |sentence, range: Range| Departure {
        sentence,
        range: body.origin.locate(range.clone()),
        body_range: Some(range),
    };
    let mut departures = Vec::new();
    // The two halves of a code fence are one departure.
    let (surroundings, is_fenced) = match &context.surroundings[..] {
        [before, after] if before.text.contains("```") && after.kind == SurroundingKind::Fence => {
            (&context.surroundings[..1], true)
        }
        all => (all, false),
    };
    for around in surroundings {
        if context.among.is_some() {
            // The rest is mostly the other values, which are no more at fault than this one.
            let sentence = MORE_VALUES.into();
            departures.push(Departure {
                sentence,
                range: around.range.start..around.range.start,
                body_range: None,
            });
            break;
        }
        let what = match around.kind {
            SurroundingKind::Fence if is_fenced => "the code fence around the JSON".into(),
            _ if is_fenced => format!("{}, and on the code fence", slips::surrounding(around)),
            _ => slips::surrounding(around),
        };
        departures.push(Departure {
            sentence: format!("A parser takes JSON only, so it fails on {what}."),
            range: around.range.clone(),
            body_range: within_body(answer, around),
        });
    }
    if context.misdelivery == Some(Misdelivery::ValueAsContent) {
        let sentence =
            "The content is a value where the protocol has text, so code that parses it will fail.";
        departures.push(in_body(sentence.into(), 0..body.text.len()));
    }
    let printed = printed_value(answer);
    let is_told = |slip: &&Slip| {
        printed.is_some() && slip.kind.is_printed_by_consoles() && slip.kind != SlipKind::Elided
    };
    let own = answer.slips().filter(|slip| !is_told(slip)).take(limits::VIOLATIONS);
    departures.extend(printed.clone().map(|range| in_body(PRINTED.into(), range)));
    departures.extend(own.map(|slip| in_body(slips::slip_sentence(slip.kind), slip.range.clone())));
    if let Some(fault) = reading.fault {
        let (sentence, range) = slips::fault(fault, &body.text);
        let is_unclosed =
            fault.kind == FaultKind::End && reading.value().is_some() && answer.ending() == Ending::Whole;
        let unclosed = "A closing brace or bracket is missing. The model stopped normally, so more tokens will not help.";
        departures.push(in_body(if is_unclosed { unclosed.into() } else { sentence }, range));
    }
    departures.order_by_key(|departure| departure.range.start);
    departures
}

/// Where the model's text has what stands around the JSON. Nothing if that was cut off with a wrapper.
fn within_body(answer: &Answer, around: &Surrounding) -> Option<Range> {
    let (text, json) = (&*answer.body.text, answer.reading.partial()?.range());
    let side = if around.is_before { 0..json.start } else { json.end..text.len() };
    let stretch = text.get(side.clone())?;
    let start = side.end - stretch.trim_start().len();
    let range = start..start + stretch.trim().len();
    (answer.body.origin.locate(range.clone()) == around.range).then_some(range)
}

pub const MORE_VALUES: &str = "A parser reads one JSON value, and this text has more.";
pub const PRINTED: &str = "This is a value as Python or Node prints it, not JSON. Print it with json.dumps, model_dump_json or JSON.stringify.";

/// Where the value is, if it is an object that a console printed, or a dict in Python's quotes with several keys.
fn printed_value(answer: &Answer) -> Option<Range> {
    let value = answer.reading.partial()?;
    let mut keys = value.items().chain([value]).flat_map(|object| object.members()).map(|member| member.key);
    // Inside a response, the text is the model's own, and each of its slips is shown.
    let is_dict = !answer.context.is_from_protocol()
        && answer.context.surroundings.is_empty()
        && answer.slips().nth(2).is_some()
        && answer
            .slips()
            .all(|slip| matches!(slip.kind, SlipKind::Quotes | SlipKind::PythonLiteral | SlipKind::Tuple))
        && keys.all(|key| key.source().starts_with('\''));
    (is_dict || answer.slips().any(|slip| slip.kind == SlipKind::PrintedObject)).then(|| value.range())
}

/// Where the answer was found. Nothing is unwrapped without saying so.
pub fn source(answer: &Answer, notes: &mut BodyNotes) {
    let context = answer.context;
    let whole = answer.reading.value().map(|value| answer.body.origin.locate(value.range()));
    let mut add = |kind, message| _ = notes.notes.add(kind, message, whole.clone());
    match &context.wrapper {
        Some(wrapper) if !answer.body.text.is_empty() => {
            add(NoteKind::UnwrappedAnswer, where_found(context, wrapper))
        }
        _ if !context.surroundings.is_empty() => {
            add(NoteKind::UnwrappedAnswer, "The JSON was taken from the text around it.".into());
        }
        _ if context.is_from_console => {
            add(NoteKind::UnwrappedAnswer, "The text was taken out of Python's quotes or prompt.".into());
        }
        _ => {}
    }
    if let Some(count) = context.among {
        add(
            NoteKind::SeveralValues,
            format!("The text holds {count} JSON values, where a parser reads one. Each is checked."),
        );
    }
}

fn where_found(context: &Context, wrapper: &Wrapper) -> String {
    let Some(protocol) = wrapper.protocol else {
        return match &*wrapper.path {
            "$" => "The whole value is taken as the answer.".into(),
            path => format!("The answer is the field {path}."),
        };
    };
    let what = match (&context.tool, context.channel) {
        (Some(tool), _) => format!("the arguments of a call to {}", quoted(tool.as_bytes())),
        (None, Channel::Call) => "a call's arguments".into(),
        (None, Channel::ToolResult) => "a tool's result".into(),
        (None, Channel::Text) => "the model's text".into(),
    };
    let place = if wrapper.path.is_empty() { String::new() } else { format!(" at {}", wrapper.path) };
    let joined =
        if wrapper.pieces > 1 { format!(", joined from {} pieces", wrapper.pieces) } else { String::new() };
    format!("Read as {protocol}. The answer is {what}{place}{joined}.")
}

/// The sentence for an answer that was cut off, refused, or replaced by an error.
pub fn ending(answer: &Answer) -> Option<(NoteKind, String)> {
    let ending = answer.ending();
    let stop = answer.context.stop.as_ref().filter(|stop| stop.ending == ending);
    let reason = stop.map(|stop| clip(stop.reason.trim(), QUOTED_REASON).replace(char::is_control, " "));
    let reason = reason.map_or(String::new(), |reason| format!(" ({reason})"));
    Some(match ending {
        Ending::Whole => return None,
        Ending::Unknown => (
            NoteKind::CutOff,
            format!(
                "The reason to stop{reason} is not known as a normal one, so the answer may not be whole."
            ),
        ),
        Ending::CutOff => (
            NoteKind::CutOff,
            format!("The answer was cut off{reason}. What is missing past the cut is not listed."),
        ),
        Ending::Refused => (NoteKind::Refusal, format!("The model refused, or was filtered{reason}.")),
        Ending::Failed => (NoteKind::Failed, format!("The request failed{reason}.")),
    })
}

pub const ELIDED: &str = "Part of the answer was left out here, as consoles do with what lies deep. Print all of it with JSON.stringify(value) or model_dump_json(), and paste that.";

/// The sentence for a wrapper that has nothing to check.
pub fn absence(context: &Context) -> Option<(NoteKind, String)> {
    let no_answer = |sentence: &str| Some((NoteKind::NoAnswer, sentence.into()));
    match context.absence.as_ref()? {
        Absence::Empty => no_answer("The response has neither text nor a call."),
        Absence::Pending => no_answer("The response is queued or still being written. Fetch it again when it is complete."),
        Absence::Unanswered => no_answer("The conversation ends with the user's words, so the answer before them may be only an example. If it is the one you mean, paste it alone."),
        Absence::InputRequired => no_answer("The tool asks for more input, and has no result yet. Call it again with that input, and paste the result."),
        Absence::BuiltInTool => no_answer("The model used only a built-in or free-text tool, which has no schema."),
        Absence::MissingField => {
            let path = context.wrapper.as_ref().map_or("", |wrapper| &wrapper.path);
            no_answer(&format!("The field {path} is missing or null."))
        }
        Absence::OnlyReasoning => no_answer("The model's answer is in its reasoning, and not in the content. Check the server's reasoning parser, or turn reasoning off."),
        Absence::Exception => Some((
            NoteKind::NotAnAnswer,
            "This is an exception, and it holds no answer. Log the model's response before it is parsed, and paste that.".into(),
        )),
        Absence::Elided(_) => Some((NoteKind::Elided, ELIDED.into())),
        Absence::ValidatorError => Some((
            NoteKind::NotAnAnswer,
            "This is a validator's error message. Paste the model's answer that it is about, as it was before parsing.".into(),
        )),
    }
}

pub fn call_as_text(context: &Context) -> Option<String> {
    let tool = context.tool.as_ref().map_or("a tool".into(), |tool| quoted(tool.as_bytes()));
    if context.misdelivery != Some(Misdelivery::CallAsText) || context.channel != Channel::Call {
        return None;
    }
    Some(format!(
        "The model wrote its call to {tool} as text, where your code will not see a call. Check the server's tool parser and chat template."
    ))
}

/// What kept a whole answer from arriving.
pub fn delivery(answer: &Answer, notes: &mut BodyNotes) {
    let context = answer.context;
    let ending = ending(answer);
    let has_ended_short = ending.is_some();
    if let Some((kind, message)) = ending {
        match context.stop.as_ref().filter(|stop| stop.ending != Ending::Whole) {
            Some(stop) => notes.notes.add(kind, message, Some(stop.range.clone())),
            None => notes.add(kind, message, answer.reading.end..answer.reading.end),
        };
    }
    if let Some(range) = answer.elision() {
        notes.notes.add(NoteKind::Elided, ELIDED.into(), Some(range));
    } else if let Some((kind, message)) = absence(context)
        && !has_ended_short
    {
        let note = notes.notes.add(kind, message, None);
        if matches!(context.absence, Some(Absence::Pending | Absence::Unanswered)) {
            note.severity = Severity::Warning;
        }
    }
    if let Some(error) = context.parser_error {
        notes.notes.add(NoteKind::ReportedError, complaints::of_parser(error).into(), None);
    }
    if context.rejecter == Some(Rejecter::Server) {
        let message =
            "The server refused what the model wrote, and its error quotes that. It is checked here.";
        notes.add(NoteKind::RejectedByServer, message.into(), 0..answer.body.text.len());
    } else if let Some(message) = call_as_text(context) {
        notes.notes.add(NoteKind::CallAsText, message, None);
    }
    if (answer.ending() == Ending::CutOff || answer.reading.is_cut_off())
        && let Some((message, range)) = runaway::find(&answer.body.text)
    {
        notes.add(NoteKind::Runaway, message, range);
    }
    if context.shares_index {
        let message = "The stream gives this call the index of an earlier one. A client that gathers pieces by index, as OpenAI's SDKs do, joins the two into broken JSON. Update the server, or tell calls apart by their id.";
        notes.add(NoteKind::SharedIndex, message.into(), 0..answer.body.text.len());
    }
}

pub const REFUSED_BY_CODE: &str = "The answer fits this schema, but the code that received it raised an error. So that code checks something else: another schema, a validator of its own, or strict mode.";

/// For a call without violations: the first string that holds a piece of the call's own markup.
pub fn leaked_markup(answer: &Answer, notes: &mut BodyNotes) {
    let arguments = answer.reading.value().filter(|_| answer.context.channel == Channel::Call);
    let mut strings =
        arguments.into_iter().flat_map(|value| value.leaves()).filter(|leaf| leaf.is(Kind::String));
    if let Some((message, string)) = strings.find_map(|string| Some((hints::markup_in(string)?, string))) {
        notes.add(NoteKind::LeakedMarkup, message, string.range());
    }
}

/// Each departure from JSON, and each repeated key.
pub fn syntax(answer: &Answer, notes: &mut BodyNotes) {
    if !answer.is_json() {
        for Departure { sentence, range, body_range } in departures(answer) {
            match body_range {
                Some(body_range) => _ = notes.add(NoteKind::Syntax, sentence, body_range),
                None => _ = notes.notes.add(NoteKind::Syntax, sentence, Some(range)),
            }
        }
    }
    let repeated = answer.reading.value().into_iter().flat_map(|value| value.document().repeated_keys());
    for key in repeated.take(limits::VIOLATIONS) {
        notes.add(NoteKind::DuplicateKey, repeated_key(&shown(key)), key.range());
    }
}
