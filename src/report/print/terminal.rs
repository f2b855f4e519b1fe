//! Lines for a terminal. Every piece of text is escaped here, so no answer can move the cursor or clear the screen.

use std::borrow::Cow;
use std::fmt::Write;

use serde::{Deserialize, Serialize};

use super::phrases::to_json;
use crate::report::Severity;

/// Where the text will be shown. The default suits a pipe or a file: no colour, and 100 columns.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Terminal {
    /// Whether to use ANSI colours.
    pub colour: bool,
    /// The columns that a quoted line of the user's text is cut to.
    pub width: usize,
}

impl Default for Terminal {
    fn default() -> Terminal {
        Terminal { colour: false, width: 100 }
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Style {
    Plain,
    Bold,
    Dim,
    Red,
    Green,
    Yellow,
    Cyan,
}

impl Style {
    /// The style of a headline: green, yellow or red.
    pub fn of(severity: Severity) -> Style {
        match severity {
            Severity::Info => Style::Green,
            Severity::Warning => Style::Yellow,
            Severity::Error => Style::Red,
        }
    }

    /// The ANSI codes that turn it on and off.
    fn codes(self) -> Option<(u8, u8)> {
        match self {
            Style::Plain => None,
            Style::Bold => Some((1, 22)),
            Style::Dim => Some((2, 22)),
            Style::Red => Some((31, 39)),
            Style::Green => Some((32, 39)),
            Style::Yellow => Some((33, 39)),
            Style::Cyan => Some((36, 39)),
        }
    }
}

/// The text for one stream, as it is put together.
pub struct Lines {
    pub terminal: Terminal,
    text: String,
}

impl Lines {
    pub fn new(terminal: Terminal) -> Lines {
        Lines { terminal, text: String::new() }
    }

    /// Adds a line, as in `line(&[(Red, "error: "), (Plain, message)])`. Without pieces it is blank.
    pub fn line(&mut self, pieces: &[(Style, &str)]) {
        for &(style, piece) in pieces {
            let piece = visible(piece);
            match style.codes().filter(|_| self.terminal.colour) {
                // Writing to a string cannot fail.
                Some((on, off)) => _ = write!(self.text, "\x1b[{on}m{piece}\x1b[{off}m"),
                None => self.text.push_str(&piece),
            }
        }
        self.text.push('\n');
    }

    /// Adds a line that starts with what it is about, in bold, as in `a.json:3:22: invalid`.
    pub fn line_about(&mut self, subject: &str, pieces: &[(Style, &str)]) {
        self.line(&[&[(Style::Bold, &*format!("{subject}: "))], pieces].concat());
    }

    /// Adds a text that keeps its own tabs and line breaks, such as a repaired answer.
    pub fn verbatim(&mut self, text: &str) {
        // A carriage return alone would let a line overwrite the one before it.
        for line in text.split_inclusive('\n') {
            let content = line.strip_suffix("\r\n").or(line.strip_suffix('\n')).unwrap_or(line);
            let cells =
                content.split('\r').map(|part| Vec::from_iter(part.split('\t').map(visible)).join("\t"));
            self.text += &Vec::from_iter(cells).join("\n");
            self.text += if line.ends_with("\r\n") { "\r\n" } else { "\n" };
        }
    }

    /// Adds a value as one line of JSON. The escapes are JSON's own, so the value stays the same.
    pub fn json(&mut self, value: &impl Serialize) {
        self.line(&[(Style::Plain, &to_json(value))]);
    }

    /// Adds the line that says why a command has no result.
    pub fn complaint(&mut self, message: &str) {
        self.line(&[(Style::Red, "misfit: "), (Style::Plain, message)]);
    }

    pub fn finish(self) -> String {
        self.text
    }
}

/// Writes out each character that a terminal would obey, as JSON does: `\n`, `\u001b`.
pub fn visible(text: &str) -> Cow<'_, str> {
    if !text.contains(is_obeyed) {
        return text.into();
    }
    let mut shown = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => shown.extend(character.escape_default()),
            _ if is_obeyed(character) => _ = write!(shown, "\\u{:04x}", character as u32),
            _ => shown.push(character),
        }
    }
    shown.into()
}

/// Controls, Unicode's line and paragraph separators, and the marks that change the direction of text.
fn is_obeyed(character: char) -> bool {
    character.is_control()
        || matches!(character, '\u{61c}' | '\u{200e}' | '\u{200f}' | '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// The flag that checks the answer at this path, quoted for a shell, which would otherwise expand the `$`.
pub fn at_flag(path: &str) -> String {
    format!("--at '{}'", path.replace('\'', r"'\''"))
}
