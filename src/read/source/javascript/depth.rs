//! Measures how deep the parser would recurse, before it is given the text. It has no limit of its own.

use crate::limits;

/// Words after which the parser reads the rest by calling itself, as in `new new new X`.
const NESTING_WORDS: [&str; 19] = [
    "async",
    "await",
    "declare",
    "delete",
    "do",
    "else",
    "extends",
    "for",
    "if",
    "infer",
    "keyof",
    "namespace",
    "new",
    "readonly",
    "typeof",
    "unique",
    "void",
    "while",
    "with",
];
/// Words that are followed by a value, so that a `/` after them starts a regular expression.
const WORDS_BEFORE_VALUES: [&str; 6] = ["case", "in", "of", "return", "throw", "yield"];

/// What is open within one pair of brackets.
#[derive(Default)]
struct Level {
    /// The depth at which the brackets were opened.
    outer: usize,
    /// Operators since the last `,` or the start of the statement.
    operators: usize,
    /// Unclosed `<`, which a comma does not end.
    angles: usize,
    /// It is a template's `${`, so text follows it.
    is_substitution: bool,
}

impl Level {
    fn depth(&self) -> usize {
        self.outer + self.operators + self.angles
    }
}

/// Whether the text nests deeper than the limit, counting brackets and operators such as `!` and `=>`.
pub fn is_too_deep(text: &str) -> bool {
    let bytes = text.as_bytes();
    let (mut level, mut outer_levels) = (Level::default(), Vec::new());
    // Whether the last token ended a value, and whether a statement may have ended since.
    let (mut after_value, mut after_statement) = (false, false);
    let mut at = 0;
    while let Some(&byte) = bytes.get(at) {
        let start = at;
        at += 1;
        let mut opens = None;
        let mut ends_value = false;
        match byte {
            b'\n' | b';' => {
                after_statement |= after_value || byte == b';';
                after_value &= byte == b'\n';
                continue;
            }
            b' ' | b'\t' | b'\r' => continue,
            b'/' if matches!(bytes.get(at), Some(b'/' | b'*')) => {
                at = end_of_comment(text, at);
                continue;
            }
            b'/' if !after_value => (at, ends_value) = (end_of_quoted(bytes, at, byte), true),
            b'"' | b'\'' => (at, ends_value) = (end_of_quoted(bytes, at, byte), true),
            b'(' | b'[' | b'{' => opens = Some(false),
            b')' | b']' | b'}' | b'`' => {
                let is_text = byte == b'`' || level.is_substitution;
                if byte != b'`' {
                    level = outer_levels.pop().unwrap_or_default();
                }
                if is_text {
                    at = end_of_template_text(bytes, at);
                    opens = (bytes[at - 1] == b'{').then_some(true);
                }
                ends_value = opens.is_none();
            }
            b',' => level.operators = 0,
            b'<' => level.angles += 1,
            b'>' if bytes[..start].ends_with(b"=") => {}
            b'>' => (level.angles, ends_value) = (level.angles.saturating_sub(1), true),
            // The parser reads a run of these in a loop.
            b'.' | b'|' | b'&' | b'/' => {}
            b'+' | b'-' if after_value => {}
            _ if is_in_word(byte) => {
                at += bytes[at..].iter().take_while(|&&byte| is_in_word(byte)).count();
                let word = &text[start..at];
                if after_statement && word != "else" {
                    (level.operators, level.angles) = (0, 0);
                }
                let nests = word == "yield" || NESTING_WORDS.contains(&word);
                level.operators += usize::from(nests);
                ends_value = !nests && !WORDS_BEFORE_VALUES.contains(&word);
            }
            _ if after_statement && bytes[..start].trim_ascii_end().ends_with(b";") => level.operators = 1,
            _ => level.operators += 1,
        }
        // A quoted key starts a member of an interface, as a word does.
        if after_statement && matches!(byte, b'"' | b'\'') {
            level.operators = 0;
        }
        if let Some(is_substitution) = opens {
            let inner = Level { outer: level.depth() + 1, is_substitution, ..Level::default() };
            outer_levels.push(std::mem::replace(&mut level, inner));
        }
        if level.depth() > limits::NESTING {
            return true;
        }
        (after_value, after_statement) = (ends_value, false);
    }
    false
}

fn is_in_word(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || matches!(byte, b'_' | b'$') || !byte.is_ascii()
}

/// `at` is the comment's second character.
fn end_of_comment(text: &str, at: usize) -> usize {
    let (closer, kept) = if text.as_bytes()[at] == b'/' { ("\n", 0) } else { ("*/", 2) };
    text[at + 1..].find(closer).map_or(text.len(), |found| at + 1 + found + kept)
}

/// The end of a string or a regular expression. If its line does not close it, it was none, and nothing is skipped.
fn end_of_quoted(bytes: &[u8], start: usize, quote: u8) -> usize {
    /// Each `/` that closes nothing is searched from, so the search is kept short.
    const LONGEST_PATTERN: usize = 4_000;
    let (mut at, mut is_in_class) = (start, false);
    while let Some(&byte) = bytes.get(at) {
        at += 1;
        match byte {
            b'\\' => at += if bytes[at..].starts_with(b"\r\n") { 2 } else { 1 },
            b'\n' => break,
            _ if quote == b'/' && at - start > LONGEST_PATTERN => break,
            b'[' | b']' if quote == b'/' => is_in_class = byte == b'[',
            _ if byte == quote && !is_in_class => return at,
            _ => {}
        }
    }
    start
}

/// Just after the template's closing backtick, or its next `${`.
fn end_of_template_text(bytes: &[u8], mut at: usize) -> usize {
    loop {
        match bytes.get(at..).unwrap_or_default() {
            [] => return bytes.len(),
            [b'\\', ..] => at += 2,
            [b'`', ..] => return at + 1,
            [b'$', b'{', ..] => return at + 2,
            _ => at += 1,
        }
    }
}
