//! The small parts that every message is made of: a quoted name, a shortened value, a list with "and".

use crate::schema::Types;
use crate::text::json::{Kind, Value, wtf8};

/// Characters of a user's value that a sentence shows.
pub const SHOWN: usize = 60;
/// Characters of a path or an address that a sentence shows.
pub const SHOWN_ADDRESS: usize = 200;
/// An array or object with a longer text than this is described, and not shown.
const SHOWN_CONTAINER_BYTES: usize = 4 * SHOWN;

pub fn clip(text: &str, most: usize) -> String {
    match text.char_indices().nth(most) {
        Some((end, _)) => [&text[..end], "…"].concat(),
        None => text.into(),
    }
}

/// A name or a string's content, in quotes.
pub fn quoted(bytes: &[u8]) -> String {
    let mut starts = (0..bytes.len()).filter(|&at| wtf8::starts_code_point(bytes[at]));
    if bytes.len() > SHOWN
        && let Some(end) = starts.nth(SHOWN)
    {
        return wtf8::quote(&[&bytes[..end], "…".as_bytes()].concat());
    }
    wtf8::quote(bytes)
}

/// A value as short JSON.
pub fn shown(value: Value) -> String {
    match value.string() {
        Some(bytes) => quoted(bytes),
        None if value.is(Kind::Number) => clip(value.source(), SHOWN),
        None if value.range().len() > SHOWN_CONTAINER_BYTES => described(value),
        None => clip(&value.to_json(), SHOWN),
    }
}

/// A value with its type: `the string "7"`, `an array of 3 items`.
pub fn described(value: Value) -> String {
    match value.kind() {
        Kind::Null | Kind::Boolean => value.to_json(),
        Kind::Number => ["the number ", &shown(value)].concat(),
        Kind::String => ["the string ", &shown(value)].concat(),
        Kind::Array if value.len() == 0 => "an empty array".into(),
        Kind::Array => ["an array of ", &counted(value.len(), Kind::Array)].concat(),
        Kind::Object => "an object".into(),
    }
}

/// `3 characters`, `3 items` or `3 properties`, by the kind of value.
pub fn counted(count: usize, of: Kind) -> String {
    let noun = match (of, count) {
        (Kind::String, 1) => "character",
        (Kind::String, _) => "characters",
        (Kind::Object, 1) => "property",
        (Kind::Object, _) => "properties",
        (_, 1) => "item",
        _ => "items",
    };
    format!("{count} {noun}")
}

/// `a string or null`.
pub fn types(types: Types) -> String {
    let with_article = |name| match name {
        "null" => "null".into(),
        "integer" | "array" | "object" => ["an ", name].concat(),
        _ => ["a ", name].concat(),
    };
    if types == Types::NONE {
        "no value at all".into()
    } else {
        series(types.names().map(with_article), usize::MAX, 0, "or")
    }
}

/// `a, b or c`. Past `most` of `total` things, the rest is only counted.
pub fn series(things: impl Iterator<Item = String>, most: usize, total: usize, conjunction: &str) -> String {
    let mut things: Vec<_> = things.take(most).collect();
    if total > things.len() {
        things.push(format!("{} more", total - things.len()));
    }
    match things.pop() {
        Some(last) if !things.is_empty() => [&things.join(", "), " ", conjunction, " ", &last].concat(),
        last => last.unwrap_or_default(),
    }
}

pub fn capitalised(text: &str) -> String {
    let mut characters = text.chars();
    characters.next().map(|first| first.to_ascii_uppercase()).into_iter().chain(characters).collect()
}
