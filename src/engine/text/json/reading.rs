//! The ways to read a text, and what comes of it.

use super::reader::{Brackets, Reader};
use super::{Document, Fault, FaultKind, Slip, SlipKind, Value};
use crate::limits::Limit;

/// All that could be read of a text.
pub struct Reading<'t> {
    pub(super) document: Document<'t>,
    pub slips: Vec<Slip>,
    pub fault: Option<Fault>,
    /// Where the reader stopped.
    pub end: usize,
}

impl<'t> Reading<'t> {
    /// For a text that could not be read at all.
    pub fn failed(fault: Fault) -> Self {
        Reading { document: Document::default(), slips: Vec::new(), fault: Some(fault), end: fault.at }
    }

    pub fn is_json(&self) -> bool {
        self.slips.is_empty() && self.fault.is_none()
    }

    pub fn is_cut_off(&self) -> bool {
        self.fault.is_some_and(|fault| fault.kind == FaultKind::End)
    }

    pub fn limit(&self) -> Option<Limit> {
        match self.fault?.kind {
            FaultKind::Limit(limit) => Some(limit),
            _ => None,
        }
    }

    /// The value, as far as it was read.
    pub fn partial(&self) -> Option<Value<'_>> {
        if self.document.slots.is_empty() { None } else { Some(self.document.root()) }
    }

    /// The value, if nothing worse than a slip or the end of the text got in the way.
    pub fn value(&self) -> Option<Value<'_>> {
        if self.fault.is_none() || self.is_cut_off() { self.partial() } else { None }
    }

    /// Whether the text ends after a whole value, with only closing brackets to come.
    pub fn lacks_only_brackets(&self) -> bool {
        let Some(root) = self.value().filter(|_| self.is_cut_off()) else { return false };
        let Some(last) = root.last_values().find(|value| !value.is_open() || !value.is_container()) else {
            return false;
        };
        let is_cut_string = last.is_open() && last.string().is_some();
        !is_cut_string && self.document.text[last.range().end..].trim().is_empty()
    }

    /// What [`read`] would make of `text`, which is the source of one of this reading's values, without reading it again.
    /// Nothing unless all that was read is plain JSON.
    pub fn part<'p>(&self, value: Value, text: &'p str) -> Option<Reading<'p>> {
        let document = self.is_json().then(|| self.document.part(value.index(), text))??;
        Some(Reading { document, slips: Vec::new(), fault: None, end: text.len() })
    }

    /// The document, if it was read to its end.
    pub fn into_document(self) -> Result<Document<'t>, Fault> {
        self.fault.map_or(Ok(self.document), Err)
    }
}

/// Reads a text that should be one value.
pub fn read(text: &str) -> Reading<'_> {
    Reader::for_whole(text).run(Reader::only_value)
}

/// Reads a log's record as one value. The `NaN` and `Infinity` that Python writes count as null.
pub fn read_record(text: &str) -> Reading<'_> {
    let mut reader = Reader::for_whole(text);
    reader.takes_non_finite = true;
    reader.run(Reader::only_value)
}

/// Reads the value at `start`, whatever follows it.
pub fn read_prefix(text: &str, start: usize) -> Reading<'_> {
    Reader::new(text, start, 0).run(Reader::value)
}

/// As [`read_prefix`], but reads on past a missing comma, an unescaped quote or arithmetic.
pub fn read_prefix_guessing(text: &str, start: usize) -> Reading<'_> {
    let mut reader = Reader::new(text, start, 0);
    reader.guesses = true;
    reader.run(Reader::value)
}

/// Reads `"key": value, …`, or the `key=value key=value` that Pydantic prints, if the text is all that.
pub fn read_without_braces(text: &str) -> Option<Reading<'_>> {
    let has_quoted_keys = text.trim_start().starts_with(['"', '\'']);
    let reading = if has_quoted_keys {
        read_members(text)
    } else {
        Reader::new(text, 0, 0).run(Reader::printed_fields)
    };
    // One `key=value` alone is more likely an assignment, such as `result = {…}`.
    let least = if has_quoted_keys { 1 } else { 2 };
    (reading.fault.is_none() && reading.value()?.len() >= least).then_some(reading)
}

/// Reads an object as Python prints it, with or without its class, from `start` on.
pub fn read_printed(text: &str, start: usize) -> Reading<'_> {
    let reader = Reader::new(text, start, 0);
    if reader.is_at_printed_field() { reader.run(Reader::printed_fields) } else { reader.run(Reader::value) }
}

/// Reads `"key": value, …` as an object.
pub fn read_members(text: &str) -> Reading<'_> {
    Reader::new(text, 0, 0).run(|reader| {
        reader.slip(SlipKind::Fragment, 0..0, None);
        reader.object(0, Brackets::NONE)
    })
}
