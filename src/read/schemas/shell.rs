//! The body of a `curl` command, with the shell's quoting undone.

use crate::text::excerpt::{Excerpt, ExcerptBuilder};

const DATA_FLAGS: [&str; 5] = ["--data-raw", "--data-binary", "--data", "--json", "-d"];

pub fn curl_body(command: &Excerpt) -> Option<Excerpt<'static>> {
    let text = &*command.text;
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
    let mut body = ExcerptBuilder::default();
    read_word(text, flags.filter_map(argument).next()?, &mut body);
    Some(body.finish(&command.origin))
}

/// One word, which may join several quoted parts, as in `'it'\''s'`.
fn read_word(text: &str, start: usize, word: &mut ExcerptBuilder) {
    let is_ansi_c = text[..start].ends_with('$');
    let mut quote = None;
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
            return word.copy(text, plain_from..at);
        }
        if is_escape || is_quote {
            word.copy(text, plain_from..at);
            plain_from = at + 1;
        }
        if is_quote {
            quote = quote.xor(Some(character));
        } else if is_escape && characters.next().is_some_and(|(_, escaped)| escaped == 'n' && quote.is_some())
        {
            word.push(b"\n", at..at + 2);
            plain_from = at + 2;
        }
    }
    word.copy(text, plain_from..text.len());
}
