//! Finds the JSON values in a text that is more than one value: prose, fences, tags, logs, streams.

use crate::json::{self, FaultKind, Kind, Reading};

const REASONING_TAGS: [&str; 5] = ["think", "thinking", "reasoning", "thought", "scratchpad"];

pub enum Find<'t> {
    Value(Reading<'t>),
    /// It starts as JSON and breaks down.
    Broken(Reading<'t>),
    /// A value that seems to lie inside a broken one.
    Piece(Reading<'t>),
    /// The model's reasoning ends here, so nothing found before is an answer.
    ReasoningEnds(usize),
    /// The text ends inside the model's reasoning.
    ReasoningIsCutOff,
}

pub struct Finder<'t> {
    text: &'t str,
    at: usize,
    /// Brackets that a broken value left open.
    unclosed: usize,
    /// Bytes that may still be read twice, which keeps the search linear.
    rereads: usize,
}

pub fn find_values(text: &str) -> Finder<'_> {
    Finder { text, at: 0, unclosed: 0, rereads: 2 * text.len() + 4096 }
}

impl<'t> Iterator for Finder<'t> {
    type Item = Find<'t>;

    fn next(&mut self) -> Option<Find<'t>> {
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            let start = self.at;
            self.at += 1;
            let found = match byte {
                b'{' | b'[' => self.attempt(start),
                b'}' | b']' => {
                    self.unclosed = self.unclosed.saturating_sub(1);
                    None
                }
                b'`' if self.text[start..].starts_with("```") => {
                    self.unclosed = 0;
                    None
                }
                b'<' => self.reasoning(start),
                _ => None,
            };
            if found.is_some() {
                return found;
            }
        }
        None
    }
}

impl<'t> Finder<'t> {
    fn attempt(&mut self, start: usize) -> Option<Find<'t>> {
        let reading = json::read_prefix(self.text, start);
        let is_inside = self.unclosed > 0 && start > 0 && self.text.as_bytes()[start - 1] != b'\n';
        if reading.fault.is_none() {
            self.at = reading.end;
            return Some(if is_inside { Find::Piece(reading) } else { Find::Value(reading) });
        }
        let read = &self.text[start..reading.end];
        if let Some(end) = self.broken_line_end(start, reading.end).filter(|_| !is_inside) {
            let line = json::read_prefix(self.text[..end].trim_end(), start);
            if line.is_cut_off() && line.value().is_some_and(|value| value.len() > 0) {
                self.at = end;
                return Some(Find::Value(line));
            }
        }
        let ends_reasoning =
            || read.match_indices("</").any(|(at, _)| reasoning_tag(&read[at + 2..]).is_some());
        if reading.limit().is_none() && (!starts_as_json(&reading, read) || ends_reasoning()) {
            match self.rereads.checked_sub(read.len()) {
                Some(left) => self.rereads = left,
                None => self.at = self.at.max(reading.end),
            }
            self.unclosed += usize::from(self.unclosed > 0);
            return None;
        }
        self.at = self.at.max(reading.end);
        let mut open = reading.partial();
        while let Some(container) = open.filter(|value| value.is_open() && value.is_container()) {
            self.unclosed += 1;
            open = container.values().last();
        }
        match (is_inside, reading.is_cut_off()) {
            (true, _) => None,
            (false, true) => Some(Find::Value(reading)),
            (false, false) => Some(Find::Broken(reading)),
        }
    }

    /// In JSON Lines, a line that was cut off runs into the next. Gives its end, if the next starts an object.
    fn broken_line_end(&mut self, start: usize, read_to: usize) -> Option<usize> {
        let end = start + self.text[start..read_to].find('\n')?;
        self.rereads = self.rereads.checked_sub(read_to - start)?;
        (self.text[start..].starts_with('{') && self.text[end..].starts_with("\n{")).then_some(end)
    }

    fn reasoning(&mut self, start: usize) -> Option<Find<'t>> {
        let rest = &self.text[start + 1..];
        let end = match rest.strip_prefix('/') {
            Some(closing) => start + "</>".len() + reasoning_tag(closing)?.len(),
            None => {
                let closing = format!("</{}>", reasoning_tag(rest)?);
                let Some(found) = rest.find(&closing) else {
                    self.at = self.text.len();
                    return Some(Find::ReasoningIsCutOff);
                };
                let end = start + 1 + found + closing.len();
                // A block after the answer takes nothing with it.
                if !self.text[..start].trim_end().is_empty() {
                    self.at = end;
                    return None;
                }
                end
            }
        };
        (self.at, self.unclosed) = (end, 0);
        Some(Find::ReasoningEnds(end))
    }
}

/// The tag's name, if the text starts with one and its `>`.
fn reasoning_tag(text: &str) -> Option<&'static str> {
    REASONING_TAGS.into_iter().find(|tag| text.strip_prefix(tag).is_some_and(|rest| rest.starts_with('>')))
}

/// Tells `{"a": oops}` from `{roughly}` and `[1 of 3]`.
fn starts_as_json(reading: &Reading, read: &str) -> bool {
    let Some(value) = reading.partial() else { return false };
    let inside = read.get(1..).unwrap_or_default().trim_start();
    match value.kind() {
        _ if reading.is_cut_off() && inside.is_empty() => true,
        Kind::Object => {
            let has_colon = reading.fault.is_some_and(|fault| fault.kind != FaultKind::ExpectedColon);
            value.len() > 0 || inside.starts_with('"') && (has_colon || !inside[1..].contains(['{', '\n']))
        }
        _ => {
            value.len() > 1
                || value.items().any(|item| item.is(Kind::String) || item.len() > 0)
                || inside.starts_with("{\"")
        }
    }
}
