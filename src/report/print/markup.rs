//! Puts a user's text into Markdown so that it stays text: no link, no image, no HTML, and nobody is notified.

/// Text within a sentence.
pub fn plain(text: &str) -> String {
    let inert = |word: &str| {
        if becomes_a_link(word) {
            return code(word);
        }
        let backslash = |character| r"\`*_[]<>&~$|".contains(character).then_some('\\');
        word.chars().flat_map(|character| backslash(character).into_iter().chain([character])).collect()
    };
    one_line(text).split(' ').map(inert).collect::<Vec<_>>().join(" ")
}

/// Inline code.
pub fn code(text: &str) -> String {
    let ticks = ticks_around(text, 1);
    let padding = if text.contains('`') { " " } else { "" };
    [&ticks, padding, &one_line(text), padding, &ticks].concat()
}

/// A block of JSON.
pub fn fenced(text: &str) -> String {
    let ticks = ticks_around(text, 3);
    format!("{ticks}json\n{text}\n{ticks}")
}

/// An issue tracker notifies `@name` and links `#12` even after a backslash. Only code is left alone.
fn becomes_a_link(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let is_followed =
        |mark: &str, by: fn(char) -> bool| word.split(mark).skip(1).any(|rest| rest.starts_with(by));
    is_followed("@", |next| next.is_ascii_alphanumeric() || next == '_')
        || ["#", "gh-"].iter().any(|mark| is_followed(mark, |next| next.is_ascii_digit()))
        || ["://", "www."].iter().any(|mark| word.contains(mark))
}

/// More backticks than stand together anywhere in the text, so that it cannot end its own quotation.
fn ticks_around(text: &str, fewest: usize) -> String {
    let longest = text.split(|character| character != '`').map(str::len).max().unwrap_or(0);
    "`".repeat(fewest.max(longest + 1))
}

fn one_line(text: &str) -> String {
    text.trim().split(['\r', '\n']).filter(|line| !line.is_empty()).collect::<Vec<_>>().join(" ")
}
