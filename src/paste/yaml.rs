//! Tells whether the schema box holds YAML, and turns that into JSON.

use crate::excerpt::Excerpt;
use crate::json::{self, Range, Value};
use crate::yaml;

/// Each document that `holds_schema`, as JSON. Nothing if the text is better taken for broken JSON, code or prose.
pub fn read(
    excerpt: &Excerpt,
    holds_schema: fn(Value) -> bool,
) -> Option<Result<Vec<Excerpt<'static>>, yaml::Fault>> {
    let own = Excerpt::slice(
        &excerpt.text,
        &excerpt.origin,
        fenced(&excerpt.text).unwrap_or(0..excerpt.text.len()),
    );
    if yaml::is_broken_json(&own.text) || is_fragment(&own.text) {
        return None;
    }
    let is_likely = yaml::is_likely(&own.text);
    let documents = match yaml::read(&own.text, &own.origin) {
        Ok(documents) => documents,
        Err(fault) => return is_likely.then_some(Err(fault)),
    };
    let (mut wanted, others): (Vec<_>, Vec<_>) = documents
        .into_iter()
        .partition(|document| json::read(&document.text).value().is_some_and(holds_schema));
    if wanted.is_empty() && is_likely {
        wanted.extend(others.into_iter().find(|document| document.text.starts_with(['{', '['])));
    }
    if wanted.is_empty() { None } else { Some(Ok(wanted)) }
}

/// Members of a JavaScript object, without its braces. To YAML, the comma in `minimum: 1,` is part of a string.
fn is_fragment(text: &str) -> bool {
    text.lines().any(|line| line.trim_end().ends_with(',')) && json::read_members(text).fault.is_none()
}

/// The inside of the first Markdown fence at the margin, if it is for YAML or names no language.
fn fenced(text: &str) -> Option<Range> {
    let opening = if text.starts_with("```") { 0 } else { text.find("\n```")? + 1 };
    let (label, inside) = text[opening..].split_once('\n')?;
    if !matches!(&*label.trim_start_matches('`').trim().to_ascii_lowercase(), "" | "yaml" | "yml") {
        return None;
    }
    let start = text.len() - inside.len();
    Some(start..start + inside.find("\n```").unwrap_or(inside.len()))
}
