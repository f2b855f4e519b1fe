//! One value to check, and all that is known about where it was found.

use super::{Complaint, Ending, ParserError, Stop, Surrounding};
use crate::text::excerpt::Excerpt;
use crate::text::json::{FaultKind, Range, Reading, Slip, SlipKind};

/// One value to check.
pub struct Answer<'x> {
    /// The text that `reading` was read from.
    pub body: &'x Excerpt<'x>,
    pub reading: &'x Reading<'x>,
    pub context: &'x Context,
}

/// One thing that the model said, taken out of its wrapper and not yet read as JSON.
pub struct Message {
    pub body: Excerpt<'static>,
    pub context: Context,
}

/// Where an answer was found. The default is for a text that was pasted bare.
#[derive(Clone, Default)]
pub struct Context {
    pub channel: Channel,
    /// The tool that was called.
    pub tool: Option<String>,
    /// The group of tools that it belongs to, in Responses.
    pub namespace: Option<String>,
    /// Which of a response's alternatives it is in, from zero.
    pub alternative: usize,
    pub wrapper: Option<Wrapper>,
    /// The wrapper held it as a value, not as text, so it is written however the wrapper is.
    pub is_value: bool,
    /// It stood in a plain `{name, arguments}`, which a model may have written itself.
    pub is_plain_call: bool,
    /// It is text that came with a call.
    pub is_beside_call: bool,
    /// Its departures from JSON are the wrapper's, such as Python's way of printing.
    pub slips_are_forgiven: bool,
    /// The user said with `at: "$"` that this whole value is the answer, whatever it looks like.
    pub is_meant_whole: bool,
    /// A console's marks were taken off: Python's quotes, as in `b'…'`, or a notebook's `Out[3]:`.
    pub is_from_console: bool,
    /// It is a streamed call with the index of an earlier one.
    pub shares_index: bool,
    /// Who refused it, if it was found in an error.
    pub rejecter: Option<Rejecter>,
    /// What a validator said in that error.
    pub complaints: Vec<Complaint>,
    /// Or what a JSON parser said.
    pub parser_error: Option<ParserError>,
    pub stop: Option<Stop>,
    pub absence: Option<Absence>,
    pub misdelivery: Option<Misdelivery>,
    /// What the model wrote around it.
    pub surroundings: Vec<Surrounding>,
    /// The model only mentions it, or takes it back, so a repair must not make it the answer.
    pub is_unsafe_to_extract: bool,
    /// The number of values in the model's text, if there are several.
    pub among: Option<usize>,
}

/// How the model gave an answer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Channel {
    #[default]
    Text,
    Call,
    /// An MCP tool's result.
    ToolResult,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Rejecter {
    /// The user's own code raised an exception over the answer. So it cannot pass, even if it fits the schema.
    Code,
    /// The server could not parse what the model wrote.
    Server,
}

/// What an answer was taken out of.
#[derive(Clone)]
pub struct Wrapper {
    /// Absent for a field that the user chose.
    pub protocol: Option<&'static str>,
    /// Where the first piece stood, as JSONPath. Empty if there was none.
    pub path: String,
    pub pieces: usize,
}

/// Why there is nothing to check.
#[derive(Clone, PartialEq)]
pub enum Absence {
    /// The response has neither text nor a call.
    Empty,
    /// The response is queued, or still being written.
    Pending,
    /// An MCP tool asks for more input before it gives a result.
    InputRequired,
    /// The model used only tools that have no schema.
    BuiltInTool,
    /// A console left the answer out, at this range of the pasted text.
    Elided(Range),
    /// The text is a validator's complaint.
    ValidatorError,
    /// The text is any other exception, and quotes no answer.
    Exception,
    /// The model's call or JSON is in its reasoning, and no answer follows. It is checked, and cannot pass.
    OnlyReasoning,
    /// The field that the user chose is missing or null.
    MissingField,
    /// A conversation ends with the user's words. The answer before them is checked, and cannot pass.
    Unanswered,
}

/// The answer is there, but not where the caller's code will look for it.
#[derive(Clone, Copy, PartialEq)]
pub enum Misdelivery {
    /// A tool call, written into the reply.
    CallAsText,
    /// An object, where the protocol has text.
    ValueAsContent,
    /// An MCP result with text and no `structuredContent`.
    Unstructured,
}

impl Context {
    pub fn ended_by(&self, stop: Stop) -> Context {
        let mut context = self.clone();
        Stop::merge(&mut context.stop, Some(stop));
        context
    }

    pub fn without_answer(&self, absence: Absence) -> Context {
        Context { absence: Some(absence), ..self.clone() }
    }

    /// The path of the field that the user chose, or `$`. Nothing inside a response, where no path leads.
    pub fn chosen_path(&self) -> Option<&str> {
        self.wrapper.as_ref().map_or(Some("$"), |wrapper| wrapper.protocol.is_none().then_some(&wrapper.path))
    }

    pub fn stops_short(&self) -> bool {
        self.stop.as_ref().is_some_and(|stop| stop.ending != Ending::Whole)
    }

    /// Whether a provider's protocol delivered it, so that it is known to be the model's own.
    pub fn is_from_protocol(&self) -> bool {
        self.wrapper.as_ref().is_some_and(|wrapper| wrapper.protocol.is_some())
    }
}

impl Answer<'_> {
    /// Whether the model's own text is JSON as it was sent.
    pub fn is_json(&self) -> bool {
        self.reading.fault.is_none()
            && self.slips().next().is_none()
            && self.context.surroundings.is_empty()
            && self.context.misdelivery != Some(Misdelivery::ValueAsContent)
    }

    /// The slips that count against the model. One without a sure reading always does.
    pub fn slips(&self) -> impl Iterator<Item = &Slip> {
        self.reading.slips.iter().filter(|slip| {
            let is_never_printed = !slip.kind.is_printed_by_consoles();
            !self.context.slips_are_forgiven
                || slip.replacement.is_none()
                || self.context.is_plain_call && is_never_printed
        })
    }

    pub fn ending(&self) -> Ending {
        let breaks_off = self.reading.is_cut_off() && self.reading.value().is_some();
        match self.context.stop.as_ref().map(|stop| stop.ending) {
            // The model chose to stop there, and miscounted its brackets.
            Some(Ending::Whole) if self.reading.lacks_only_brackets() => Ending::Whole,
            Some(Ending::Whole) | None if breaks_off => Ending::CutOff,
            Some(ending) => ending,
            None => Ending::Whole,
        }
    }

    /// Where a console or the model left part of the answer out, in the pasted text.
    pub fn elision(&self) -> Option<Range> {
        if let Some(Absence::Elided(range)) = &self.context.absence {
            return Some(range.clone());
        }
        let slip = self.reading.slips.iter().find(|slip| slip.kind == SlipKind::Elided);
        let fault = self.reading.fault.filter(|fault| fault.kind == FaultKind::Slip(SlipKind::Elided));
        let range = slip.map(|slip| slip.range.clone()).or(fault.map(|fault| fault.at..fault.at))?;
        Some(self.body.origin.locate(range))
    }
}
