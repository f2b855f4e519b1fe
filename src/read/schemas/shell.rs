//! The body of a `curl` command: read with the shell's quoting undone, and edited with it done again.

use crate::text::edit::Replacement;
use crate::text::excerpt::{Excerpt, ExcerptBuilder};
use crate::text::json::Range;

const DATA_FLAGS: [&str; 5] = ["--data-raw", "--data-binary", "--data", "--json", "-d"];

pub fn curl_body(command: &Excerpt) -> Option<Excerpt<'static>> {
    let mut body = ExcerptBuilder::default();
    read_word(&command.text, start_of_body(&command.text)?, &mut body);
    Some(body.finish(&command.origin))
}

/// The edits with their texts escaped for the quotes that they stand in. Nothing if one would replace a variable,
/// as in `'"$UNIT"'`, or ends in other quotes than it starts in.
pub fn requoted(command: &str, mut edits: Vec<Replacement>) -> Option<Vec<Replacement>> {
    let start = start_of_body(command)?;
    let quoted = read_word(command, start, &mut ExcerptBuilder::default());
    let part_at = |at: usize| quoted.partition_point(|part| part.end < at);
    let quote_of = |part: usize| Some(command.as_bytes()[quoted.get(part)?.start - 1]);
    for Replacement { range, text, .. } in &mut edits {
        let (first, last) = (part_at(range.start), part_at(range.end));
        let old = &command[range.clone()];
        if quote_of(first) != quote_of(last) || first != last && (old.contains("'$") || old.contains("'\"$"))
        {
            return None;
        }
        let escaped = |special: &[char]| {
            special
                .iter()
                .fold(text.clone(), |text, &character| text.replace(character, &format!("\\{character}")))
        };
        *text = match quote_of(first)? {
            b'"' => escaped(&['\\', '"', '$', '`']),
            _ if command[..start].ends_with('$') => escaped(&['\\', '\'']),
            _ => text.replace('\'', r"'\''"),
        };
    }
    Some(edits)
}

/// Where the opening quote of the data is.
fn start_of_body(text: &str) -> Option<usize> {
    let start = text.find("curl")?;
    let flags = text[start..]
        .match_indices('-')
        .map(|(at, _)| start + at)
        .filter(|&at| text[..at].ends_with(char::is_whitespace));
    let argument = |at: usize| {
        let rest = DATA_FLAGS.iter().find_map(|flag| text[at..].strip_prefix(flag))?;
        let rest = rest.trim_start_matches([' ', '=', '\\', '\r', '\n', '$']);
        rest.starts_with(['\'', '"']).then_some(text.len() - rest.len())
    };
    flags.filter_map(argument).next()
}

/// One word, which may join several quoted parts, as in `'it'\''s'`. Gives the inside of each of those.
fn read_word(text: &str, start: usize, word: &mut ExcerptBuilder) -> Vec<Range> {
    let is_ansi_c = text[..start].ends_with('$');
    let (mut quote, mut quoted) = (None, Vec::<Range>::new());
    let mut plain_from = start;
    let mut characters =
        text[start..].char_indices().map(|(at, character)| (start + at, character)).peekable();
    while let Some((at, character)) = characters.next() {
        let next = characters.peek().map(|(_, next)| *next);
        let is_escape = character == '\\'
            && match quote {
                Some('"') => matches!(next, Some('"' | '\\' | '$' | '`')),
                Some(_) => is_ansi_c && matches!(next, Some('\'' | '\\' | 'n')),
                None => true,
            };
        let is_quote = quote.map_or(matches!(character, '\'' | '"'), |open| open == character);
        if quote.is_none() && character.is_whitespace() {
            word.copy(text, plain_from..at);
            return quoted;
        }
        if is_escape || is_quote {
            word.copy(text, plain_from..at);
            plain_from = at + 1;
        }
        if is_quote {
            match quoted.last_mut().filter(|_| quote.is_some()) {
                Some(open) => open.end = at,
                None => quoted.push(at + 1..text.len()),
            }
            quote = quote.xor(Some(character));
        } else if is_escape && characters.next().is_some_and(|(_, escaped)| escaped == 'n' && quote.is_some())
        {
            word.push(b"\n", at..at + 2);
            plain_from = at + 2;
        }
    }
    word.copy(text, plain_from..text.len());
    quoted
}
