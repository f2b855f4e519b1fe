//! Words for departures from JSON.

use crate::phrases::quoted;
use crate::read::answers::{Surrounding, SurroundingKind};
use crate::text::json::{Fault, FaultKind, Range, SlipKind};

/// Characters of the word at a fault that a sentence quotes.
const QUOTED_WORD: usize = 20;

/// The words that complete "JSON does not allow …", and the message of the edit that mends the slip.
/// That is empty where a repair makes no edit, or words its own.
pub fn slip(kind: SlipKind) -> (&'static str, &'static str) {
    match kind {
        SlipKind::Comment => ("comments", ""),
        SlipKind::TrailingComma => ("trailing commas", "Removed a trailing comma."),
        SlipKind::Space => ("special spaces between values", "Replaced a special space."),
        SlipKind::Quotes => ("single or other special quotes", "Changed the quotes to double quotes."),
        SlipKind::UnquotedKey => ("keys without quotes", "Put the key in quotes."),
        SlipKind::PythonLiteral => ("Python's True, False or None", "Wrote Python's literal as JSON's."),
        SlipKind::Tuple => ("Python's tuples", "Wrote a tuple as an array."),
        SlipKind::Undefined => ("undefined", ""),
        SlipKind::PrintedObject => ("objects as Python or Node prints them", ""),
        SlipKind::ControlCharacter => {
            ("raw line breaks or tabs in a string", "Escaped a line break or tab in a string.")
        }
        SlipKind::Escape => ("this use of a backslash", "Rewrote an escape that JSON lacks."),
        SlipKind::Elided => ("a placeholder, such as \"...\", for a part that was left out", ""),
        SlipKind::UnescapedQuote => ("unescaped quotes in a string", "Escaped the quotes inside a string."),
        SlipKind::MissingComma => ("missing commas", "Added a missing comma."),
        SlipKind::Arithmetic => ("arithmetic", ""),
        SlipKind::Fragment => ("members without braces around them", ""),
    }
}

pub fn slip_sentence(kind: SlipKind) -> String {
    match kind {
        SlipKind::UnescapedQuote => {
            r#"A quote inside this string is not escaped, and ends it early. Write \" for it."#.into()
        }
        SlipKind::MissingComma => "A comma is missing here.".into(),
        SlipKind::Arithmetic => "JSON has no arithmetic. Write the result as one number.".into(),
        _ => ["JSON does not allow ", slip(kind).0, "."].concat(),
    }
}

/// `the code fence before the JSON`.
pub fn surrounding(surrounding: &Surrounding) -> String {
    let what = match surrounding.kind {
        SurroundingKind::Fence => "code fence",
        SurroundingKind::Reasoning => "reasoning",
        SurroundingKind::Tag => "tag",
        SurroundingKind::Prose => "text",
        SurroundingKind::Json => "leftover JSON",
    };
    format!("the {what} {} the JSON", if surrounding.is_before { "before" } else { "after" })
}

/// The cause of a fault in `text`, and the word at fault.
pub fn fault(fault: Fault, text: &str) -> (String, Range) {
    let rest = text.get(fault.at..).unwrap_or_default();
    let word = rest.chars().take(QUOTED_WORD).take_while(|c| c.is_alphanumeric()).map(char::len_utf8).sum();
    let found = &rest[..rest.ceil_char_boundary(usize::max(word, 1))];
    let expected = |wanted: &str| format!("Expected {wanted}, but found {}.", quoted(found.as_bytes()));
    let cause = match fault.kind {
        FaultKind::End if text.trim().is_empty() => "The text is empty.".into(),
        FaultKind::End => "The text ends before the JSON does.".into(),
        FaultKind::ExpectedValue if matches!(found, "NaN" | "Infinity") => {
            format!("JSON has no {found}.")
        }
        FaultKind::ExpectedValue => expected("a JSON value"),
        FaultKind::ExpectedKey if rest.starts_with("\\\"") => {
            "These quotes have backslashes, as they do inside a JSON string. If the text was copied out of one, copy the string's own quotes too.".into()
        }
        FaultKind::ExpectedKey => expected("a key in double quotes"),
        FaultKind::ExpectedColon => expected("a colon after the key"),
        FaultKind::ExpectedCommaOr(close) if close.is_ascii() && rest.starts_with("```") => {
            format!("A closing \"{}\" is missing before the end of the code fence.", char::from(close))
        }
        FaultKind::ExpectedCommaOr(close) if close.is_ascii() => {
            expected(&format!("a comma or \"{}\"", char::from(close)))
        }
        FaultKind::ExpectedCommaOr(_) => expected("a comma"),
        FaultKind::Number => {
            "A JSON number has no leading zero, and needs digits after \"-\", \".\" and \"e\".".into()
        }
        FaultKind::Trailing if found == ":" && text.trim_start().starts_with('"') => {
            "The opening brace is missing. If the request began the answer with \"{\", put that back in front.".into()
        }
        FaultKind::Trailing => expected("the text to end after the value"),
        FaultKind::Encoding => "The bytes from here on are not UTF-8.".into(),
        FaultKind::Slip(kind) => slip_sentence(kind),
        FaultKind::Limit(limit) => format!("The text {limit}."),
    };
    (cause, fault.at..fault.at + found.len())
}
