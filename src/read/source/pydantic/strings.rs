//! Python's and Pydantic's functions on strings, as far as titles, descriptions and aliases need them.

use crate::read::source::code::indentation;

/// `str.title`: a letter is a capital unless it follows another letter.
fn title_case(text: &str) -> String {
    let (mut titled, mut follows_letter) = (String::new(), false);
    for c in text.chars() {
        if follows_letter {
            titled.extend(c.to_lowercase());
        } else {
            titled.extend(c.to_uppercase());
        }
        follows_letter = c.is_lowercase() || c.is_uppercase();
    }
    titled
}

/// The title that Pydantic gives a field: `due_on` is "Due On".
pub fn title_of_key(key: &str) -> String {
    title_case(key).replace('_', " ").trim().into()
}

pub fn to_pascal(snake: &str) -> String {
    let titled: Vec<char> = title_case(snake).chars().collect();
    let joins_words = |at: usize| {
        titled[at] == '_'
            && titled[..at].last().is_some_and(char::is_ascii_alphanumeric)
            && titled.get(at + 1).is_some_and(|next| next.is_ascii_digit() || next.is_ascii_uppercase())
    };
    (0..titled.len()).filter(|&at| !joins_words(at)).map(|at| titled[at]).collect()
}

pub fn to_camel(snake: &str) -> String {
    let is_camel = snake.starts_with(|c: char| c.is_ascii_lowercase())
        && snake.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !snake.as_bytes().windows(2).any(|pair| pair[0].is_ascii_digit() && pair[1].is_ascii_lowercase());
    if is_camel {
        return snake.into();
    }
    let mut camel = to_pascal(snake);
    let first = camel.len() - camel.trim_start_matches('_').len();
    if let Some(initial) = camel.get_mut(first..=first) {
        initial.make_ascii_lowercase();
    }
    camel
}

pub fn to_snake(camel: &str) -> String {
    let (letters, mut snake): (Vec<char>, _) = (camel.chars().collect(), String::new());
    for (at, &c) in letters.iter().enumerate() {
        let before = letters[..at].last().copied().unwrap_or('_');
        let ends_acronym =
            before.is_ascii_uppercase() && letters.get(at + 1).is_some_and(char::is_ascii_lowercase);
        let starts_word = c.is_ascii_uppercase()
            && (ends_acronym || before.is_ascii_lowercase() || before.is_ascii_digit());
        if starts_word || c.is_ascii_digit() && before.is_ascii_lowercase() {
            snake.push('_');
        }
        snake.push(if c == '-' { '_' } else { c });
    }
    snake.to_lowercase()
}

fn least_indentation(lines: &[&str]) -> usize {
    lines.iter().filter(|line| !line.trim().is_empty()).map(|line| indentation(line)).min().unwrap_or(0)
}

/// `textwrap.dedent`.
pub fn dedent(text: &str) -> String {
    let lines: Vec<&str> = text.split('\n').collect();
    let margin = least_indentation(&lines);
    let dedented: Vec<&str> =
        lines.iter().map(|line| if line.trim().is_empty() { "" } else { &line[margin..] }).collect();
    dedented.join("\n")
}

/// `inspect.cleandoc`, which Pydantic applies to a docstring.
pub fn clean_docstring(text: &str) -> String {
    let text = expand_tabs(text);
    let mut lines: Vec<&str> = text.split('\n').collect();
    let margin = least_indentation(&lines[1..]);
    lines[0] = lines[0].trim_start();
    lines[1..].iter_mut().for_each(|line| *line = &line[margin.min(indentation(line))..]);
    let cleaned = lines.join("\n");
    // The line of the closing quotes has no text to take a margin from.
    if lines[1..].iter().all(|line| line.trim().is_empty()) {
        lines[0].into()
    } else {
        cleaned.trim_matches('\n').into()
    }
}

fn expand_tabs(text: &str) -> String {
    const TAB_STOP: usize = 8;
    let (mut expanded, mut column) = (String::new(), 0);
    for c in text.chars() {
        let (shown, times) = if c == '\t' { (' ', TAB_STOP - column % TAB_STOP) } else { (c, 1) };
        expanded.extend(std::iter::repeat_n(shown, times));
        column = if c == '\n' { 0 } else { column + times };
    }
    expanded
}

/// `str.format`, with holes such as `{}`, `{0}` and `{name}`. `fill` is given the number or the name.
pub fn format(template: &str, fill: &mut dyn FnMut(&str) -> Option<String>) -> Option<String> {
    let (mut formatted, mut rest, mut numbers) = (String::new(), template, 0..);
    while let Some(at) = rest.find(['{', '}']) {
        formatted.push_str(&rest[..at]);
        rest = &rest[at..];
        if rest.starts_with("{{") || rest.starts_with("}}") {
            formatted.push_str(&rest[..1]);
            rest = &rest[2..];
        } else {
            let (hole, after) = rest.strip_prefix('{')?.split_once('}')?;
            formatted.push_str(&if hole.is_empty() {
                fill(&numbers.next()?.to_string())
            } else {
                fill(hole)
            }?);
            rest = after;
        }
    }
    Some(formatted + rest)
}

/// Whether Python is sure to keep a name as it is written. It makes `file` of `ﬁle`, by tables that the build leaves out.
pub fn is_normalised(name: &str) -> bool {
    // The everyday letters of Latin, Greek, Cyrillic, Hebrew, Arabic, Japanese, Chinese and Korean.
    #[rustfmt::skip]
    const PLAIN: [(u32, u32); 15] = [
        (0, 0x7F), (0xC0, 0x131), (0x141, 0x148), (0x14A, 0x17E), (0x1A0, 0x1B0), (0x218, 0x21B), (0x1EA0, 0x1EF9),
        (0x388, 0x3CE), (0x400, 0x481), (0x5D0, 0x5EA), (0x621, 0x64A), (0x3041, 0x3096), (0x30A1, 0x30FC),
        (0x4E00, 0x9FFF), (0xAC00, 0xD7A3),
    ];
    name.chars().all(|c| PLAIN.iter().any(|&(first, last)| (first..=last).contains(&c.into())))
}
