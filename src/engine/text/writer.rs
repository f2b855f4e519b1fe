//! Writes JSON, one token at a time. The commas and colons are the writer's business.
//!
//! A token can be given a place: the range that it stands for in another text, such as YAML or a stream's
//! event. The result then maps back there, so a fault in it is underlined in what the user pasted.

use super::excerpt::ExcerptBuilder;
use super::json::{Kind, Range, Value, wtf8};

#[derive(Default)]
pub struct Writer {
    out: ExcerptBuilder,
    /// Whether a space follows each comma and colon.
    is_spaced: bool,
    /// The comma or colon that must come before another key or value.
    due: &'static str,
    /// Where the last token's place ended. Text without a place of its own maps to there.
    last_end: Option<usize>,
}

impl Writer {
    /// Writes `{"a": 1, "b": 2}`, where the default writes `{"a":1,"b":2}`.
    pub fn spaced() -> Self {
        Writer { is_spaced: true, ..Writer::default() }
    }

    /// Starts an array or an object. The place is that of the whole.
    pub fn open(&mut self, kind: Kind, place: Option<Range>) {
        let bracket = if kind == Kind::Array { "[" } else { "{" };
        self.token(bracket.as_bytes(), place.map(|whole| whole.start..whole.start), "");
    }

    pub fn close(&mut self, kind: Kind, place: Option<Range>) {
        let bracket = if kind == Kind::Array { "]" } else { "}" };
        self.due = "";
        self.scalar(bracket, place.map(|whole| whole.end..whole.end));
    }

    /// The key is given as JSON, with its quotes.
    pub fn key(&mut self, json: &str, place: Option<Range>) {
        self.token(json.as_bytes(), place, if self.is_spaced { ": " } else { ":" });
    }

    pub fn scalar(&mut self, json: impl AsRef<[u8]>, place: Option<Range>) {
        self.token(json.as_ref(), place, if self.is_spaced { ", " } else { "," });
    }

    /// Copies a value that was read, without places. Numbers keep their spelling.
    pub fn value(&mut self, value: Value) {
        match value.kind() {
            Kind::Null => self.scalar("null", None),
            Kind::Boolean => self.scalar(if value.boolean() == Some(true) { "true" } else { "false" }, None),
            Kind::Number => self.scalar(value.source(), None),
            Kind::String => self.scalar(wtf8::quote(value.string().unwrap_or_default()), None),
            kind => {
                self.open(kind, None);
                value.items().for_each(|item| self.value(item));
                for member in value.members() {
                    self.key(&wtf8::quote(member.name()), None);
                    self.value(member.value);
                }
                self.close(kind, None);
            }
        }
    }

    /// White space of the caller's choice. It must include the comma or colon that is due.
    pub fn gap(&mut self, text: &str) {
        self.due = "";
        self.append(text.as_bytes(), None);
    }

    /// Goes on with the last token, as for a string that arrived in pieces.
    pub fn append(&mut self, bytes: &[u8], place: Option<Range>) {
        let last_end = std::mem::replace(&mut self.last_end, place.as_ref().map(|place| place.end));
        match place.or(last_end.map(|end| end..end)) {
            Some(place) => self.out.push(bytes, place),
            None => self.out.extend(bytes),
        }
    }

    fn token(&mut self, bytes: &[u8], place: Option<Range>, due_next: &'static str) {
        let due = std::mem::replace(&mut self.due, due_next);
        if !due.is_empty() {
            self.append(due.as_bytes(), None);
        }
        self.append(bytes, place);
    }

    /// The text so far, with its places.
    pub fn into_builder(self) -> ExcerptBuilder {
        self.out
    }

    pub fn into_text(self) -> String {
        self.out.into_text()
    }
}
