//! One value to check, and where it was found.

use super::turns::Message;
use super::{Channel, Ending, Excerpt, Stop, Surrounding};
use crate::json::{Reading, Slip, SlipKind};

/// One value to check.
pub struct Answer<'x> {
    /// The text that `reading` was read from.
    pub body: &'x Excerpt<'x>,
    pub reading: &'x Reading<'x>,
    pub context: &'x Context<'x>,
}

/// Where an answer was found.
#[derive(Clone, Default)]
pub struct Context<'x> {
    /// The innermost wrapper that it came out of.
    pub message: Option<&'x Message>,
    pub stop: Option<Stop>,
    /// What the model wrote around it.
    pub surroundings: Vec<Surrounding>,
    /// The number of values in the model's text, if there are several.
    pub among: Option<usize>,
    /// Its departures from JSON are the wrapper's, such as Python's way of printing.
    pub slips_are_forgiven: bool,
}

impl Context<'_> {
    pub fn tool(&self) -> Option<&str> {
        self.message?.tool.as_deref()
    }

    pub fn channel(&self) -> Channel {
        self.message.map_or(Channel::Text, |message| message.channel)
    }
}

impl Answer<'_> {
    /// Whether the model's own text is JSON as it was sent.
    pub fn is_json(&self) -> bool {
        self.reading.fault.is_none() && self.slips().next().is_none() && self.context.surroundings.is_empty()
    }

    /// The slips that count against the model. One without a sure reading always does.
    pub fn slips(&self) -> impl Iterator<Item = &Slip> {
        let may_be_own = self.context.message.is_some_and(|message| message.is_plain_call);
        self.reading.slips.iter().filter(move |slip| {
            let is_never_printed = matches!(slip.kind, SlipKind::TrailingComma | SlipKind::Comment);
            !self.context.slips_are_forgiven || slip.replacement.is_none() || may_be_own && is_never_printed
        })
    }

    pub fn ending(&self) -> Ending {
        let from_text = if self.reading.is_cut_off() && self.reading.value().is_some() {
            Ending::CutOff
        } else {
            Ending::Whole
        };
        self.context.stop.as_ref().map_or(from_text, |stop| stop.ending)
    }
}
