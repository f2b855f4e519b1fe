//! Where a comma or a closing bracket is due and something else stands. Reading on from there is a guess
//! at what a model meant, so it is done only on request, and never in a schema or a wrapper.

use super::forgiving::is_elision;
use super::reader::{Brackets, Reader};
use super::tape::flag;
use super::{FaultKind, SlipKind, read, scan, wtf8};

/// The search for a string's real end gives up after so many quotes, which keeps it linear.
const MOST_INNER_QUOTES: usize = 64;

impl Reader<'_> {
    /// `last` is the first slot of the child that was just read. Gives the fault if there is no way on.
    #[cold]
    #[inline(never)]
    pub(super) fn read_past_gap(
        &mut self,
        last: usize,
        brackets: Brackets,
        is_object: bool,
    ) -> Result<(), FaultKind> {
        let rest = &self.text[self.at..];
        if brackets == Brackets::PRINTED_FIELDS && self.is_at_printed_field() {
            return Ok(());
        }
        if is_elision(rest) {
            return Err(FaultKind::Slip(SlipKind::Elided));
        }
        let fault = Err(FaultKind::ExpectedCommaOr(brackets.close));
        if is_object && rest.starts_with("validation error") {
            let count = self.document.value(self.document.value(last as u32).after());
            self.pass_validation_error(
                count.source().parse().or(Err(FaultKind::ExpectedCommaOr(brackets.close)))?,
            )?;
            if self.skip_blank() == b',' {
                self.pass_comma(brackets);
            }
            return Ok(());
        }
        if !self.guesses || rest.is_empty() {
            return fault;
        }
        let first = self.document.value(last as u32);
        let value = if is_object { self.document.value(first.after()) } else { first };
        let (index, range) = (value.index() as usize, value.range());
        let starts_next_child = if is_object {
            starts_member(rest)
        } else {
            // Directly after a string, a digit or a quote is more of that string.
            starts_value(rest) && (range.end < self.at || value.is_container())
        };
        if value.number().is_some() && rest.starts_with(['*', '/', '+', '-', '×']) {
            self.read_arithmetic(index, range.start);
        } else if starts_next_child {
            // `1 000` may be one number.
            let is_sure =
                value.number().is_none() || is_object || self.text[range.end..self.at].contains('\n');
            self.slip(SlipKind::MissingComma, range.end..range.end, is_sure.then_some(","));
            return Ok(());
        } else if value.source().starts_with('"') && !value.source().starts_with("\"\"\"") {
            // With a space before it, what follows is likelier prose after a missing bracket.
            let is_inside_string = range.end == self.at && rest.starts_with(char::is_alphanumeric);
            if self.read_quoted_words(index, range, is_object).is_none() {
                return if is_inside_string { Err(FaultKind::Slip(SlipKind::UnescapedQuote)) } else { fault };
            }
        } else {
            return fault;
        }
        match self.skip_blank() {
            b',' => _ = self.pass_comma(brackets),
            next if next == brackets.close => {}
            _ if is_object && starts_member(&self.text[self.at..]) => {
                let end = self.text[..self.at].trim_end().len();
                self.slip(SlipKind::MissingComma, end..end, Some(","));
            }
            _ => return fault,
        }
        Ok(())
    }

    /// In `14 * 3`, the 14 stands in for the result. It is marked as unfinished, so that no bound is checked on it.
    fn read_arithmetic(&mut self, number: usize, start: usize) {
        let rest = &self.text[self.at..];
        let is_inside = |c: char| c.is_ascii_digit() || " */+-×().:".contains(c);
        self.at += rest[..rest.find(|c| !is_inside(c)).unwrap_or(rest.len())].trim_end().len();
        self.slip(SlipKind::Arithmetic, start..self.at, None);
        self.document.slots[number].1 |= flag::OPEN;
    }

    /// Reads the string again, up to the first quote after which the JSON goes on.
    fn read_quoted_words(&mut self, string: usize, seen: super::Range, is_object: bool) -> Option<()> {
        let mut quotes = vec![seen.end - 1];
        let end = loop {
            let quote = next_quote(self.text, quotes[quotes.len() - 1] + 1)?;
            if goes_on(&self.text[quote + 1..], is_object) {
                break quote + 1;
            }
            quotes.push(quote);
            if quotes.len() > MOST_INNER_QUOTES {
                return None;
            }
        };
        let mut escaped = String::new();
        let mut copied = seen.start;
        for &quote in &quotes {
            escaped.extend([&self.text[copied..quote], "\\"]);
            copied = quote;
        }
        escaped += &self.text[copied..end];
        // The next line of JSON Lines is no part of this string.
        if escaped.contains("\n{") {
            return None;
        }
        let reading = read(&escaped);
        let content = reading.value()?.string()?;
        let is_inches = |&quote: &usize| self.text.as_bytes()[quote - 1].is_ascii_digit();
        let encloses_words =
            |pair: &[usize]| matches!(*pair, [open, close] if are_words(&self.text[open + 1..close]));
        let is_sure = (quotes.chunks(2).all(encloses_words) || quotes.iter().all(is_inches))
            && !quotes.iter().any(|&quote| self.text[quote + 1..].trim_start().starts_with(':'))
            && reading.slips.iter().all(|slip| slip.replacement.is_some());

        self.slips.pop_if(|slip| slip.range.start >= seen.start);
        self.slip(SlipKind::UnescapedQuote, seen.start..end, is_sure.then_some(&wtf8::quote(content)));
        let decoded_start = self.document.decoded.len();
        self.document.decoded.extend_from_slice(content);
        self.document.slots.truncate(string);
        self.at = end;
        self.push_decoded(seen.start, decoded_start, 0);
        Some(())
    }
}

/// Tells `"the "old" one"` from two strings with something between them, such as `"a" or "b"`.
fn are_words(quoted: &str) -> bool {
    quoted.trim() == quoted
        && !quoted.contains('\n')
        && !quoted.ends_with(':')
        && quoted.contains(char::is_alphanumeric)
}

/// The next quote that no backslash escapes.
fn next_quote(text: &str, mut at: usize) -> Option<usize> {
    loop {
        at += memchr::memchr2(b'"', b'\\', text.as_bytes().get(at..)?)?;
        if text.as_bytes()[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// Whether a quoted key on one line, and its colon, come next.
fn starts_member(text: &str) -> bool {
    let Some(end) = text.strip_prefix('"').and_then(|_| next_quote(text, 1)) else { return false };
    !text[..end].contains('\n')
        && text.as_bytes().get(scan::space_end(text.as_bytes(), end + 1)) == Some(&b':')
}

fn starts_value(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit() || matches!(first, '"' | '{' | '['))
        || ["true", "false", "null"].iter().any(|literal| text.starts_with(literal))
}

/// Whether this could follow a string in an object, or in an array.
fn goes_on(after_string: &str, is_object: bool) -> bool {
    let rest = after_string.trim_start();
    let close = if is_object { '}' } else { ']' };
    if let Some(after_close) = rest.strip_prefix(close) {
        let next = after_close.trim_start_matches([' ', '\t']).chars().next();
        return next.is_none_or(|next| matches!(next, ',' | '}' | ']' | '\r' | '\n' | '`' | '<'));
    }
    match rest.strip_prefix(',').map(str::trim_start) {
        Some(next) if is_object => next.starts_with(close) || starts_member(next),
        Some(next) => next.starts_with(close) || starts_value(next),
        None => is_object && starts_member(rest) && after_string.starts_with(['\r', '\n']),
    }
}
