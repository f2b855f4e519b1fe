//! Lists the values in a reply that the model wrote as more than plain JSON, each with what stands around it.

use super::reply::{Reply, ValueInReply, surroundings};
use super::spelled_call::{SpelledCall, spelled_calls};
use super::{Channel, Context, Misdelivery, Stop, is_one_value, written_call};
use crate::limits::Limit;
use crate::read::prose::after_reasoning;
use crate::schema::Types;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Reading};

pub struct Candidate<'t> {
    /// Absent for a call whose arguments are not written as JSON.
    pub reading: Option<Reading<'t>>,
    pub context: Context,
}

/// The calls that a reply spells out in tags or as Python. Those in its reasoning count only if nothing follows it.
pub fn spelled_calls_in_reply<'t>(text: &'t str, whole: &Reading) -> Vec<SpelledCall<'t>> {
    // A list of Python's calls reads as one value. In any other value, markup is only part of a string.
    let is_list_of_calls = || {
        text.trim_start()
            .strip_prefix('[')
            .is_some_and(|list| list.trim_start().starts_with(char::is_alphabetic))
    };
    let is_call = || text.trim_start().starts_with(char::is_alphabetic);
    if whole.is_json() || is_one_value(whole, text) && !is_list_of_calls() && !is_call() {
        return Vec::new();
    }
    let reply = after_reasoning(text);
    spelled_calls(text, if reply.trim().is_empty() { 0 } else { text.len() - reply.len() })
}

/// There is always at least one. `whole` is the attempt to read the text as one value. Where a reply has
/// values of several kinds, such as `[1]` beside an object, only those of the `preferred` kinds are listed.
pub fn candidates_in_reply<'t>(
    text: &'t Excerpt,
    whole: Reading<'t>,
    outer: &Context,
    preferred: Types,
) -> Result<Vec<Candidate<'t>>, Limit> {
    let reply = Reply::read(&text.text, 0, preferred)?;
    // A model may make its call inside its reasoning, and then stop with or without closing that.
    let has_only_reasoning = text.text[reply.start..].trim().is_empty()
        || reply.is_cut_in_reasoning && outer.stop.is_some() && !outer.stops_short();
    let reply = match written_call::start_of_first(&text.text).filter(|_| has_only_reasoning) {
        Some(call) => Reply::read(
            text.text.rsplit_once("</").map_or(&text.text, |(inside, _)| inside),
            call,
            preferred,
        )?,
        None => reply,
    };
    let mut context = Context { stop: reply.stop(text), ..outer.clone() };
    Stop::merge(&mut context.stop, outer.stop.clone());
    let rest = &text.text[reply.start..];
    if let Some(tool) = written_call::tool_named_in(rest)
        && reply.candidates.is_empty()
    {
        return Ok(vec![Candidate { reading: None, context: as_written_call(context, Some(tool)) }]);
    }
    if reply.candidates.is_empty() {
        let mut reading = whole;
        if let Some(scalar) = reply.lone_scalar(&text.text) {
            reading = json::read_prefix(&text.text, scalar.start);
            context.surroundings = surroundings(text, scalar).collect();
        }
        return Ok(vec![Candidate { reading: Some(reading), context }]);
    }
    let count = reply.candidates.len();
    let with_context = |(index, value): (usize, ValueInReply<'t>)| {
        let mut context = context_of(&value, text, &context, count);
        context.is_unsafe_to_extract |= reply.is_in_doubt;
        // Each earlier value was ended by the next one.
        if index + 1 < count {
            context.stop = None;
        }
        Candidate { reading: Some(value.reading), context }
    };
    Ok(reply.candidates.into_iter().enumerate().map(with_context).collect())
}

fn context_of(value: &ValueInReply, text: &Excerpt, reply: &Context, count: usize) -> Context {
    let ValueInReply { reading, lead_in, is_set_apart } = value;
    let is_only_and_broken = reading.fault.is_some() && count == 1;
    let end = if is_only_and_broken { text.text.len() } else { reading.end };
    let mut context = reply.clone();
    context.surroundings.extend(surroundings(text, lead_in.end..end));
    context.is_unsafe_to_extract = !is_set_apart;
    context.among = (count > 1).then_some(count);
    let lead_in = &text.text[lead_in.clone()];
    match written_call::tool_named_in(lead_in) {
        Some(tool) => as_written_call(context, Some(tool)),
        None if written_call::announces_call(lead_in) => as_written_call(context, None),
        None => context,
    }
}

/// `tool` is absent after a marker such as `<tool_call>`, where the JSON names the tool itself.
fn as_written_call(reply: Context, tool: Option<&str>) -> Context {
    let mut context = Context { misdelivery: Some(Misdelivery::CallAsText), among: None, ..reply };
    if let Some(tool) = tool {
        context.channel = Channel::Call;
        context.tool = Some(tool.into());
    }
    context
}
