//! Reads what the model itself wrote, once that is out of any wrapper.

use super::{Unwrapped, Unwrapper, graver, is_one_value};
use crate::read::answers::answer::{Absence, Context, Message, Misdelivery};
use crate::read::answers::framing::console;
use crate::read::answers::reply::{Candidate, Reply, surroundings};
use crate::read::answers::{Channel, Expectation, written_call};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Reading};

impl Unwrapper<'_> {
    /// The messages that a wrapper gave. `printed` is that wrapper, where a console may have printed it.
    pub(super) fn read_messages(
        &mut self,
        messages: Vec<Message>,
        printed: Option<(&Excerpt, &Reading)>,
        outer: &Context,
        expected: &dyn Expectation,
    ) -> Unwrapped {
        let was_answer_found = messages.iter().any(|message| message.context.absence.is_none());
        let hidden = printed.and_then(|(text, reading)| {
            Some(text.origin.locate(console::hidden_answer(reading, was_answer_found)?))
        });
        let first_slip = printed.and_then(|(text, reading)| {
            let start = reading.slips.iter().map(|slip| slip.range.start).min()?;
            Some(text.origin.locate(start..start).start)
        });
        let count = messages.len();
        for (index, Message { body, mut context }) in messages.into_iter().enumerate() {
            let start = body.origin.locate(0..0).start;
            context.slips_are_forgiven = context.is_value && first_slip.is_some_and(|slip| slip < start);
            if index + 1 == count {
                context.stop = graver(context.stop, &outer.stop);
                context.absence = hidden.clone().map(Absence::Elided).or(context.absence);
            }
            if outer.misdelivery == Some(Misdelivery::CallAsText) {
                context.misdelivery = outer.misdelivery;
                context.alternative = outer.alternative;
            }
            // What stands around a provider's own wrapper is a log's, not the model's.
            if context.is_plain_call || context.misdelivery == Some(Misdelivery::CallAsText) {
                context.surroundings.clone_from(&outer.surroundings);
                context.is_unsafe_to_extract = outer.is_unsafe_to_extract;
            }
            // Beside a call, text counts only if there is a schema for it.
            if context.is_beside_call && expected.has_tools() && !expected.has_response_format() {
                continue;
            }
            self.read_model_text(&body, &context, expected)?;
        }
        Ok(())
    }

    /// The model's own text or arguments, out of their wrapper.
    fn read_model_text(
        &mut self,
        text: &Excerpt,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Unwrapped {
        let reading = json::read(&text.text);
        if reading.limit().is_some() || is_one_value(&reading, &text.text) {
            self.read_value(text, &reading, context, expected)
        } else {
            self.read_reply(text, &reading, context, expected)
        }
    }

    /// A text with no wrapper in it that is not one plain value. `whole` is the attempt to read it as one.
    pub(super) fn read_reply(
        &mut self,
        text: &Excerpt,
        whole: &Reading,
        context: &Context,
        expected: &dyn Expectation,
    ) -> Unwrapped {
        let reply = Reply::read(&text.text, expected.outline().kinds)?;
        let context = &Context { stop: graver(reply.stop(text), &context.stop), ..context.clone() };
        let rest = &text.text[reply.start..];
        if let Some(tool) = written_call::tool_named_in(rest)
            && (reply.candidates.is_empty() || written_call::has_tags_for_arguments(rest))
        {
            return self.emit_nothing(text, &as_written_call(context, Some(tool)));
        }
        for (index, candidate) in reply.candidates.iter().enumerate() {
            let mut context = context_of(candidate, text, context, reply.candidates.len());
            context.is_unsafe_to_extract |= reply.is_in_doubt;
            if index + 1 < reply.candidates.len() {
                context.stop = None;
            }
            self.read_value(text, &candidate.reading, &context, expected)?;
        }
        if !reply.candidates.is_empty() {
            return Ok(());
        }
        let Some(scalar) = reply.lone_scalar(&text.text) else { return self.emit(text, whole, context) };
        let reading = json::read_prefix(&text.text, scalar.start);
        self.emit(
            text,
            &reading,
            &Context { surroundings: surroundings(text, scalar).collect(), ..context.clone() },
        )
    }
}

fn context_of(candidate: &Candidate, text: &Excerpt, reply: &Context, count: usize) -> Context {
    let Candidate { reading, lead_in, is_set_apart } = candidate;
    let is_only_and_broken = reading.fault.is_some() && count == 1;
    let end = if is_only_and_broken { text.text.len() } else { reading.end };
    let mut context = reply.clone();
    context.surroundings.extend(surroundings(text, lead_in.end..end));
    context.is_unsafe_to_extract = !is_set_apart;
    context.among = (count > 1).then_some(count);
    let lead_in = &text.text[lead_in.clone()];
    match written_call::tool_named_in(lead_in) {
        Some(tool) => as_written_call(&context, Some(tool)),
        None if written_call::announces_call(lead_in) => as_written_call(&context, None),
        None => context,
    }
}

/// Without a name, the value that follows is a whole call, which names its tool itself.
fn as_written_call(reply: &Context, tool: Option<&str>) -> Context {
    let mut context = Context { misdelivery: Some(Misdelivery::CallAsText), among: None, ..reply.clone() };
    if let Some(tool) = tool {
        context.channel = Channel::Call;
        context.tool = Some(tool.into());
    }
    context
}
