//! Constraints that stand in a `description`, as `{minimum: 1, maximum: 5}`.
//!
//! Anthropic's SDKs put there what the API does not take, and so does a rewrite.

mod entries;
mod reinstated;

pub use reinstated::MovedConstraints;

use crate::schema::Keyword;
use crate::text::json::Kind;
use crate::text::tree::Json;

/// The braces at the end of a description, if they hold a constraint.
pub fn moved_constraints(description: &str) -> Option<&str> {
    let start = description.rfind("\n\n{").map_or(0, |at| at + "\n\n".len());
    let block = &description[start..];
    let inside = block.strip_prefix('{')?.strip_suffix('}')?;
    let starts_with_constraint = |entry: &str| {
        let keyword = entry.split_once(": ").and_then(|(name, _)| Keyword::named(name.as_bytes()));
        keyword.is_some_and(|keyword| keyword.constrains() || keyword == Keyword::Format)
    };
    inside.split(", ").any(starts_with_constraint).then_some(block)
}

/// Adds a member that was taken out of the schema to its description.
pub fn restate(schema: &mut Json, member: &Json) {
    let value = if member.is(Kind::String) { member.text.to_string() } else { member.to_json() };
    let entry = format!("{}: {value}", member.name);
    let description = schema.text_of("description").unwrap_or_default();
    let restated = match description.strip_suffix('}') {
        Some(open) if moved_constraints(description).is_some() => format!("{open}, {entry}}}"),
        _ if description.is_empty() => format!("{{{entry}}}"),
        _ => format!("{description}\n\n{{{entry}}}"),
    };
    schema.set("description", Json::string(&restated));
}

/// Adds a sentence to the description, before any constraints that it restates.
pub fn describe(schema: &mut Json, sentence: &str) {
    let description = schema.text_of("description").unwrap_or_default();
    let block = moved_constraints(description).unwrap_or_default();
    let prose = description[..description.len() - block.len()].trim_end();
    let paragraphs: Vec<&str> =
        [prose, sentence, block].into_iter().filter(|text| !text.is_empty()).collect();
    schema.set("description", Json::string(&paragraphs.join("\n\n")));
}

/// Whether a schema's text may have such a description. Nearly none does, and then no tree need be built.
fn may_be_in(text: &str) -> bool {
    let bytes = text.as_bytes();
    let opens_block = |at: usize| {
        let (before, after) = (&bytes[..at], &bytes[at + 1..]);
        let name_length =
            after.iter().take_while(|byte| byte.is_ascii_alphanumeric() || b"$_-".contains(byte)).count();
        (before.ends_with(b"\"") || before.ends_with(b"'") || before.ends_with(b"\\n"))
            && after[name_length..].starts_with(b": ")
    };
    memchr::memchr_iter(b'{', bytes).any(opens_block)
}
