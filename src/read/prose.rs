//! Finds the JSON values in a text that is more than one value: prose, fences, tags, logs, streams.

use crate::text::json::{self, FaultKind, Kind, Reading};

const REASONING_TAGS: [&str; 5] = ["think", "thinking", "reasoning", "thought", "scratchpad"];
/// In OpenAI's Harmony format, what follows the reasoning.
const HARMONY_ANSWERS: [&str; 2] = ["<|start|>assistant", "<|channel|>final"];
const HARMONY_REASONING: &str = "<|channel|>analysis";
/// How Mistral's reasoning opens and closes.
const BRACKETED_REASONING: (&str, &str) = ("[THINK]", "[/THINK]");
/// The longest name of a printed class.
const CLASS_BYTES: usize = 100;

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
    /// The `[DONE]` that ends a stream.
    Done,
}

pub struct Finder<'t> {
    text: &'t str,
    at: usize,
    /// Brackets that a broken value left open.
    unclosed: usize,
    /// How many more bytes may be read a second time after a false start. The cap keeps the search linear.
    rereads: usize,
    read: fn(&'t str, usize) -> Reading<'t>,
    /// Whether Python's `Name(key=value)` counts as a value.
    finds_printed_objects: bool,
}

pub fn find_values(text: &str) -> Finder<'_> {
    Finder {
        text,
        at: 0,
        unclosed: 0,
        rereads: 2 * text.len() + 4096,
        read: json::read_prefix,
        finds_printed_objects: true,
    }
}

/// The values that stand in a text, whole or broken.
pub fn values_in(text: &str) -> impl Iterator<Item = Reading<'_>> {
    find_values(text).filter_map(|find| match find {
        Find::Value(reading) | Find::Broken(reading) => Some(reading),
        _ => None,
    })
}

/// Like [`find_values`], for a model's own text: it also reads on past a slip such as a missing comma.
pub fn find_values_guessing(text: &str) -> Finder<'_> {
    Finder { read: json::read_prefix_guessing, ..find_values(text) }
}

/// What the model said once its reasoning had ended: the `Here:` of `<think>…</think>Here:`.
pub fn after_reasoning(text: &str) -> &str {
    let ends =
        find_values(text).filter_map(|find| if let Find::ReasoningEnds(at) = find { Some(at) } else { None });
    &text[ends.last().unwrap_or(0)..]
}

pub fn opens_json_or_fence(text: &str) -> bool {
    text.trim_start().starts_with(['{', '[', '`'])
}

/// In JSON Lines, a line that was cut off runs into the next. Gives the end of the text's first line, if the
/// second is an object of its own.
pub fn end_of_cut_line(text: &str) -> Option<usize> {
    let (first, rest) = text.split_once('\n')?;
    let second = rest.split('\n').next()?;
    let is_record = |line: &str| line.starts_with('{') && json::read(line).is_json();
    (first.starts_with('{') && is_record(second)).then_some(first.len())
}

impl<'t> Iterator for Finder<'t> {
    type Item = Find<'t>;

    fn next(&mut self) -> Option<Find<'t>> {
        // Megabytes of prose take seconds, and no walk gives the host a pulse meanwhile.
        misfit_engine::host::pulse();
        while let Some(&byte) = self.text.as_bytes().get(self.at) {
            let start = self.at;
            self.at += 1;
            let found = match byte {
                b'[' if self.text[start..].starts_with("[DONE]") => Some(Find::Done),
                b'[' if self.text[start..].starts_with(BRACKETED_REASONING.0) => {
                    self.pass_reasoning(start, BRACKETED_REASONING.1)
                }
                b'{' | b'[' => self.attempt(start),
                b'(' if self.finds_printed_objects => self.printed_object(start),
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
    pub fn starting_at(self, at: usize) -> Self {
        Finder { at, ..self }
    }

    /// For source code, where `Name(key=value)` is a call, and the JSON inside it is what is wanted.
    pub fn in_code(self) -> Self {
        Finder { finds_printed_objects: false, ..self }
    }

    /// The object that Python printed with this opening bracket. If it cannot be read, the search goes on inside it.
    fn printed_object(&mut self, bracket: usize) -> Option<Find<'t>> {
        let start =
            start_of_class(&self.text[..bracket]).filter(|_| self.unclosed == 0 && self.rereads > 0)?;
        let reading = json::read_prefix(self.text, start);
        if !reading.value().is_some_and(|value| value.is(Kind::Object)) {
            self.rereads = self.rereads.saturating_sub(reading.end - start);
            return None;
        }
        self.at = self.at.max(reading.end);
        Some(Find::Value(reading))
    }

    fn attempt(&mut self, start: usize) -> Option<Find<'t>> {
        let reading = (self.read)(self.text, start);
        let is_inside = self.unclosed > 0 && start > 0 && self.text.as_bytes()[start - 1] != b'\n';
        if reading.fault.is_none() {
            self.at = reading.end;
            return Some(if is_inside { Find::Piece(reading) } else { Find::Value(reading) });
        }
        let read = &self.text[start..reading.end];
        if !is_inside && let Some(end) = self.broken_line_end(start, reading.end) {
            let line = json::read_prefix(self.text[..end].trim_end(), start);
            if line.is_cut_off() && line.value().is_some_and(|value| value.len() > 0) {
                self.at = end;
                return Some(Find::Value(line));
            }
        }
        let ends_reasoning =
            || read.match_indices("</").any(|(at, _)| reasoning_tag(&read[at + 2..]).is_some());
        if reading.limit().is_none() && (!is_meant_as_json(&reading, read) || ends_reasoning()) {
            match self.rereads.checked_sub(read.len()) {
                Some(left) => self.rereads = left,
                None => self.at = self.at.max(reading.end),
            }
            if self.unclosed > 0 {
                self.unclosed += 1;
            }
            return None;
        }
        self.at = self.at.max(reading.end);
        self.unclosed += reading.partial().map_or(0, |value| value.unclosed().count());
        match (is_inside, reading.is_cut_off()) {
            (true, _) => None,
            (false, true) => Some(Find::Value(reading)),
            (false, false) => Some(Find::Broken(reading)),
        }
    }

    fn broken_line_end(&mut self, start: usize, read_to: usize) -> Option<usize> {
        self.text[start..read_to].find('\n')?;
        self.rereads = self.rereads.checked_sub(read_to - start)?;
        Some(start + end_of_cut_line(&self.text[start..])?)
    }

    fn reasoning(&mut self, start: usize) -> Option<Find<'t>> {
        if let Some(end) = HARMONY_ANSWERS.iter().find(|marker| self.text[start..].starts_with(**marker)) {
            // The marker stays in front of the answer, since it may name a tool.
            (self.at, self.unclosed) = (start + end.len(), 0);
            return Some(Find::ReasoningEnds(start));
        }
        let rest = &self.text[start..];
        if let Some(channel) = rest.strip_prefix(HARMONY_REASONING)
            && let Some(reasoning) = channel.strip_prefix("<|message|>")
        {
            // It runs up to the next of Harmony's markers.
            let Some(length) = reasoning.find("<|") else {
                self.at = self.text.len();
                return Some(Find::ReasoningIsCutOff);
            };
            self.at = self.text.len() - reasoning.len() + length;
            return None;
        }
        if let Some(closing) = rest.strip_prefix("</") {
            (self.at, self.unclosed) = (start + "</>".len() + reasoning_tag(closing)?.len(), 0);
            return Some(Find::ReasoningEnds(self.at));
        }
        self.pass_reasoning(start, &format!("</{}>", reasoning_tag(&rest[1..])?))
    }

    fn pass_reasoning(&mut self, start: usize, closing: &str) -> Option<Find<'t>> {
        let Some(length) = self.text[start..].find(closing) else {
            self.at = self.text.len();
            return Some(Find::ReasoningIsCutOff);
        };
        self.at = start + length + closing.len();
        // Only reasoning at the start rules out what came before it. A later block may follow the answer.
        if !self.text[..start].trim_end().is_empty() {
            return None;
        }
        self.unclosed = 0;
        Some(Find::ReasoningEnds(self.at))
    }
}

/// Where the name of a class begins, if the text ends with one such as `Message` or `ParsedChoice[Invoice]`.
fn start_of_class(text: &str) -> Option<usize> {
    let nearby = text.ceil_char_boundary(text.len().saturating_sub(CLASS_BYTES));
    let name = match text[nearby..].strip_suffix(']') {
        Some(generic) => generic.rsplit_once('[')?.0,
        None => &text[nearby..],
    };
    let start = nearby + name.trim_end_matches(|c: char| c.is_ascii_alphanumeric() || c == '_').len();
    text[start..].starts_with(|first: char| first.is_ascii_uppercase()).then_some(start)
}

/// The tag's name, if the text starts with one and its `>`.
fn reasoning_tag(text: &str) -> Option<&'static str> {
    REASONING_TAGS.into_iter().find(|tag| text.strip_prefix(tag).is_some_and(|rest| rest.starts_with('>')))
}

/// Tells `{"a": oops}` from `{roughly}` and `[1 of 3]`.
fn is_meant_as_json(reading: &Reading, read: &str) -> bool {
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
