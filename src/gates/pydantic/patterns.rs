//! A string's `pattern`. Misfit runs it as JavaScript would, and has no estimate where Pydantic's engine may differ.

use crate::gates::Doubt;
use crate::gates::parse::{Parse, Parsed};
use crate::read::source::pydantic::patterns::obstacle;
use crate::schema::Pattern;
use crate::text::json::Value;

/// `string` is what Pydantic has made of the value.
pub fn check<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    pattern: &Pattern,
    is_python_re: bool,
    value: Value<'v>,
    string: Value,
) -> Parsed {
    let (source, text) = (pattern.written.to_text(), string.to_text());
    let is_plain_text = text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());
    if !is_plain_text || !parse.knows_code() {
        parse.spend(source.len() / 8)?;
    }
    // The reader of source code has left such a pattern out. A printed schema does not say which engine ran it.
    if !parse.knows_code() && obstacle(&source, false).is_some() && obstacle(&source, true).is_some() {
        parse.take_on_trust(Doubt::Unmodelled("a pattern whose syntax its engine may read otherwise"));
        return Ok(());
    }
    let is_match = parse.matches(pattern, string);
    if !is_plain_text && let Some(difference) = difference(&source, &text, is_match, is_python_re) {
        parse.take_on_trust(Doubt::Unmodelled(difference));
    } else if !is_match {
        return parse.refuse(
            value,
            "string_pattern_mismatch",
            format!("String should match pattern '{source}'"),
        );
    }
    Ok(())
}

/// Why Pydantic's engine may answer otherwise on this text, if it may.
fn difference(source: &str, text: &str, is_match: bool, is_python_re: bool) -> Option<&'static str> {
    let uses = |parts: &[&str]| parts.iter().any(|part| source.contains(part));
    // A class that takes in more can spoil a match only where the pattern negates it, or looks for its edge.
    let width_matters = !is_match || uses(&[r"\W", r"\D", r"\b", r"\B", "[^", "(?!", "(?<!"]);
    let has_wider_class = uses(&[r"\w", r"\W", r"\b", r"\B"]) && text.contains(may_be_foreign_letter)
        || uses(&[r"\d", r"\D"]) && text.contains(|c: char| !c.is_ascii() && c.is_numeric());
    let has_flags = source.strip_prefix("(?").is_some_and(|rest| rest.starts_with(['i', 'm', 's']));
    if has_wider_class && width_matters {
        Some(r"letters beyond ASCII under a pattern with \w, \d or \b")
    } else if uses(&[r"\s", r"\S"])
        && text.contains(['\u{1C}', '\u{1D}', '\u{1E}', '\u{1F}', '\u{85}', '\u{FEFF}'])
    {
        Some(r"a rare kind of white space under a pattern with \s")
    } else if text.contains(['\r', '\u{2028}', '\u{2029}']) && (uses(&["."]) && width_matters || has_flags) {
        Some(r"a line break other than \n under a pattern")
    } else if is_python_re && uses(&["$"]) && text.ends_with('\n') {
        Some("a line break at the end, before which Python's $ matches too")
    } else {
        None
    }
}

/// In JavaScript `\w` is ASCII. For Pydantic it also has every script's letters and digits, and accents. Rust's
/// standard library cannot tell an accent, so all but the usual punctuation, symbols and emoji count.
fn may_be_foreign_letter(c: char) -> bool {
    let is_among_symbols = matches!(c, '\u{A0}'..='\u{FF}' | '\u{2010}'..='\u{203E}' | '\u{20A0}'..='\u{20BF}'
        | '\u{2100}'..='\u{2BFF}' | '\u{3000}'..='\u{3020}' | '\u{1F300}'..='\u{1FAFF}');
    !c.is_ascii() && (c.is_alphanumeric() || !is_among_symbols)
}
