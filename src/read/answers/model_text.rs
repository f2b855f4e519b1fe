//! Lists the values in a reply that the model wrote as more than plain JSON, each with what stands around it.

use super::reply::{self, Reply, surroundings};
use super::{Channel, Context, Misdelivery, Stop, written_call};
use crate::limits::Limit;
use crate::schema::Types;
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Reading};

pub struct Candidate<'t> {
    /// Absent for a call whose arguments are not written as JSON.
    pub reading: Option<Reading<'t>>,
    pub context: Context,
}

/// There is always at least one. `whole` is the attempt to read the text as one value. Where a reply has
/// values of several kinds, such as `[1]` beside an object, only those of the `preferred` kinds are listed.
pub fn candidates_in_reply<'t>(
    text: &'t Excerpt,
    whole: Reading<'t>,
    outer: &Context,
    preferred: Types,
) -> Result<Vec<Candidate<'t>>, Limit> {
    let reply = Reply::read(&text.text, preferred)?;
    let mut context = Context { stop: reply.stop(text), ..outer.clone() };
    Stop::merge(&mut context.stop, outer.stop.clone());
    let rest = &text.text[reply.start..];
    if let Some(tool) = written_call::tool_named_in(rest)
        && (reply.candidates.is_empty() || written_call::has_tags_for_arguments(rest))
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
    let with_context = |(index, value): (usize, reply::Candidate<'t>)| {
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

fn context_of(value: &reply::Candidate, text: &Excerpt, reply: &Context, count: usize) -> Context {
    let reply::Candidate { reading, lead_in, is_set_apart } = value;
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
