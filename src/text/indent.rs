//! Lays JSON out for reading. Only the white space between tokens changes.

use super::json::{self, Range, Reading};
use super::yaml;
use crate::limits;

const INDENT: &str = "  ";

/// Indents each array or object that starts a line, and keeps every number, escape and comment as written.
///
/// Other text stays as it is: prose, YAML, a stream's `data:` lines, and what follows a fault.
/// So does a text that would grow too large to check.
///
/// ```
/// assert_eq!(misfit::indent(r#"{"price":[1.50,"\u00e9"]}"#), "{\n  \"price\": [\n    1.50,\n    \"\\u00e9\"\n  ]\n}");
/// ```
pub fn indent(text: &str) -> String {
    let mut out = String::new();
    let mut copied_to = 0;
    let mut next = first_value_start(text);
    let last_line_with_value = text.rfind("\n{");
    while let Some(start) = next {
        let reading = json::read_prefix(text, start);
        let rest = text[reading.end..].trim_start_matches([' ', '\t']);
        let is_laid_out = match reading.fault {
            // "[1] says that…" is prose.
            None => {
                text[start..].starts_with('{') || !rest.starts_with(|c: char| c.is_alphanumeric() || c == '(')
            }
            // Among several values, only its line's end shows where a broken one stops.
            Some(_) => last_line_with_value.is_none_or(|line| line < start),
        };
        if is_laid_out {
            out.push_str(&text[copied_to..start]);
            let Some(end) = lay_out(text, start, &reading, &mut out) else { return text.into() };
            copied_to = end;
        }
        next = value_start_after(text, reading.end.max(start + 1));
        // A second value on the same line gets a line of its own.
        if is_laid_out && reading.fault.is_none() && rest.starts_with(['{', '[']) {
            out.push('\n');
            copied_to = text.len() - rest.len();
            next = Some(copied_to);
        }
    }
    out + &text[copied_to..]
}

fn first_value_start(text: &str) -> Option<usize> {
    let trimmed = text.trim_start_matches([' ', '\t', '\r', '\n', '\u{FEFF}']);
    if trimmed.starts_with(['{', '[']) {
        Some(text.len() - trimmed.len())
    } else if yaml::is_likely(text) {
        None
    } else {
        value_start_after(text, 0)
    }
}

fn value_start_after(text: &str, from: usize) -> Option<usize> {
    let bytes = text.as_bytes();
    let mut line_starts = memchr::memchr_iter(b'\n', &bytes[from..]).map(|at| from + at + 1);
    line_starts.find(|&start| matches!(bytes.get(start), Some(b'{' | b'[')))
}

/// Gives the offset up to which the text is written, or nothing if the outcome is too large.
fn lay_out(text: &str, start: usize, reading: &Reading, out: &mut String) -> Option<usize> {
    let mut indenter = Indenter { text, out, at: start, depth: 0, spacing: Spacing::None };
    // The reader says where strings end, since one that a model wrote can hold a bare quote.
    let mut leaves =
        reading.partial().into_iter().flat_map(|value| value.leaves()).map(|leaf| leaf.range()).peekable();
    while let Some(token_start) = indenter.next_token_start().filter(|&at| at < reading.end) {
        if let Some(leaf) = leaves.next_if(|leaf| leaf.start == token_start) {
            indenter.leaf(leaf);
        } else if !indenter.punctuation_or_comment(token_start) {
            indenter.start_of_rest(token_start);
            break;
        }
        if indenter.out.len() > limits::ANSWER_BYTES {
            return None;
        }
    }
    Some(indenter.at)
}

/// What goes before the next token.
#[derive(Clone, Copy, PartialEq)]
enum Spacing {
    None,
    Space,
    /// A new line, unless the container turns out to be empty.
    AfterOpening,
    /// Nothing before a comma or a colon. If one is missing, a new line keeps the values apart.
    AfterValue,
    NewLine,
}

struct Indenter<'l> {
    text: &'l str,
    out: &'l mut String,
    /// The end of the last token.
    at: usize,
    depth: usize,
    spacing: Spacing,
}

impl Indenter<'_> {
    fn next_token_start(&self) -> Option<usize> {
        Some(self.at + self.text[self.at..].find(|c| !matches!(c, ' ' | '\t' | '\r' | '\n'))?)
    }

    fn leaf(&mut self, range: Range) {
        self.write(self.spacing, range, Spacing::AfterValue);
    }

    /// Gives `false` for anything else, such as a tuple or half a key.
    fn punctuation_or_comment(&mut self, start: usize) -> bool {
        let rest = &self.text[start..];
        let one_byte = start..start + 1;
        let close_up = if self.spacing == Spacing::AfterValue { Spacing::None } else { self.spacing };
        match rest.as_bytes() {
            [b'{' | b'[', ..] => {
                self.write(self.spacing, one_byte, Spacing::AfterOpening);
                self.depth += 1;
            }
            [b'}' | b']', ..] => {
                self.depth = self.depth.saturating_sub(1);
                let spacing =
                    if self.spacing == Spacing::AfterOpening { Spacing::None } else { Spacing::NewLine };
                self.write(spacing, one_byte, Spacing::AfterValue);
            }
            [b',', ..] => self.write(close_up, one_byte, Spacing::NewLine),
            [b':', ..] => self.write(close_up, one_byte, Spacing::Space),
            [b'#', ..] | [b'/', b'/', ..] => {
                self.comment(start, rest.find(['\r', '\n']).unwrap_or(rest.len()))
            }
            [b'/', b'*', ..] => self.comment(
                start,
                rest["/*".len()..].find("*/").map_or(rest.len(), |inside| inside + "/**/".len()),
            ),
            _ => return false,
        }
        true
    }

    /// What could not be read still gets the new line that is due.
    fn start_of_rest(&mut self, start: usize) {
        if matches!(self.spacing, Spacing::NewLine | Spacing::AfterOpening) {
            self.write(self.spacing, start..start, Spacing::None);
        }
    }

    /// A comment stays on the line of what it follows, if it was there.
    fn comment(&mut self, start: usize, length: usize) {
        let spacing =
            if self.text[self.at..start].contains('\n') { Spacing::NewLine } else { Spacing::Space };
        self.write(spacing, start..start + length, Spacing::NewLine);
    }

    fn write(&mut self, spacing: Spacing, token: Range, next_spacing: Spacing) {
        match spacing {
            Spacing::None => {}
            Spacing::Space => self.out.push(' '),
            Spacing::AfterOpening | Spacing::AfterValue | Spacing::NewLine => {
                self.out.push('\n');
                self.out.extend(std::iter::repeat_n(INDENT, self.depth));
            }
        }
        self.at = token.end;
        self.spacing = next_spacing;
        self.out.push_str(&self.text[token]);
    }
}

#[cfg(test)]
mod tests {
    use super::indent;
    use crate::text::json;

    #[test]
    fn lays_out_what_it_can_and_keeps_the_rest() {
        let cases = [
            (
                r#"{"a":[],"a":{ },"b":[1E+400,-0.0]}"#,
                "{\n  \"a\": [],\n  \"a\": {},\n  \"b\": [\n    1E+400,\n    -0.0\n  ]\n}",
            ),
            ("{a:'x, y', // why\n'b':None,}", "{\n  a: 'x, y', // why\n  'b': None,\n}"),
            (r#"{"a":[1,"cut, of"#, "{\n  \"a\": [\n    1,\n    \"cut, of"),
            (r#"{"a":1,"b":@ {x,  y}}"#, "{\n  \"a\": 1,\n  \"b\":@ {x,  y}}"),
            ("Here:\n```json\n[1]\n```\n[2] says so.", "Here:\n```json\n[\n  1\n]\n```\n[2] says so."),
            ("[1] [2]\n[3]\n", "[\n  1\n]\n[\n  2\n]\n[\n  3\n]\n"),
        ];
        for (text, expected) in cases {
            assert_eq!(indent(text), expected);
        }
        for text in
            ["data: {\"a\":1}\n\n", "type: object\nenum:\n[a,b]", "{\"a\":[1,\n{\"b\"", r#""{\"a\":1}""#, ""]
        {
            assert_eq!(indent(text), text);
        }
    }

    #[test]
    fn changes_only_white_space_between_tokens() {
        const PIECES: &[&str] = &[
            "{",
            "}",
            "[",
            "[",
            "]",
            ",",
            ",",
            ":",
            "\"k\":",
            "\"a, {b\"",
            "'é ]'",
            "1.50",
            "true",
            " ",
            "\n",
            "\"",
            "// c\n",
            "/* , */",
            "(",
            "x",
        ];
        let value_of =
            |text: &str| json::read(text).into_document().ok().map(|document| document.root().to_json());
        let without_blanks = |text: &str| text.replace([' ', '\n'], "");
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..100_000 {
            let inside: String =
                (0..random.usize(..8)).map(|_| PIECES[random.usize(..PIECES.len())]).collect();
            let text = if random.bool() { format!("[{inside}]") } else { format!("{{\"k\":{inside}}}") };
            let indented = indent(&text);
            assert_eq!(without_blanks(&indented), without_blanks(&text), "{text:?}");
            assert_eq!(json::read(&indented).is_json(), json::read(&text).is_json(), "{text:?}");
            assert_eq!(value_of(&indented), value_of(&text), "{text:?}");
            if json::read(&text).is_json() {
                assert_eq!(indent(&indented), indented);
            }
        }
    }
}
