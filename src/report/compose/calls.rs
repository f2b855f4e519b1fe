//! One report on the arguments of several calls, in a text that Misfit has written itself.

use super::budgets::Budgets;
use super::{LEAST_PER_PART, PartLabel, Worded, complete, part};
use crate::assess::Assessment;
use crate::assess::prepared::Prepared;
use crate::limits;
use crate::read::answers::{Answer, Channel, Context};
use crate::report::advice::Notes;
use crate::report::{Report, Side};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Range};

pub struct KnownCall {
    pub tool: String,
    /// Which of the pasted schemas it is for.
    pub choice: usize,
    /// Where in the text its arguments are, as bare JSON.
    pub arguments: Range,
}

/// Has a part for each call. `amend` is given each part's report, with the index of its call.
pub fn check_calls(
    prepared: &Prepared,
    text: &str,
    calls: &[KnownCall],
    amend: &mut dyn FnMut(usize, &mut Report),
) -> Report {
    let (whole, mut parts) = (Excerpt::pasted(text), Vec::new());
    let (mut notes, mut budgets) = (Notes::new(Side::Answer, text), Budgets::for_report(prepared, text));
    let room = (prepared.options.max_errors / calls.len())
        .max(LEAST_PER_PART)
        .min(prepared.options.max_errors.max(1));
    for (index, call) in calls.iter().enumerate() {
        let body = &whole.slice(call.arguments.clone());
        let context =
            &Context { channel: Channel::Call, tool: Some(call.tool.clone()), ..Context::default() };
        let answer = Answer { body, reading: &json::read(&body.text), context };
        let steps = limits::part_step_budget(prepared.pasted.text.len(), body.text.len(), index + 1);
        let assessment = Assessment::of(prepared, Ok(call.choice), &answer, room, steps);
        let mut report = part::word(prepared, &assessment, &mut notes, &mut budgets);
        amend(index, &mut report);
        parts.push((PartLabel::of(&assessment), report));
    }
    complete(prepared, Worded { text, parts, outcome: Ok(()), looks_inside: false })
}
