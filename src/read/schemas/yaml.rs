//! Tells whether the schema box holds YAML, and turns that into JSON.

use crate::limits::Limit;
use crate::schema::{Keyword, Types};
use crate::text::excerpt::Excerpt;
use crate::text::json::{self, Range, Value};
use crate::text::yaml::{self, YamlFaultKind};

/// Each document that `holds_schema`, as JSON. Nothing if the text is better taken for broken JSON, code or prose.
pub fn read(
    excerpt: &Excerpt,
    holds_schema: fn(Value) -> bool,
) -> Option<Result<Vec<Excerpt<'static>>, yaml::YamlFault>> {
    let whole = 0..excerpt.text.len();
    let range = if excerpt.text.starts_with('{') { whole } else { fenced(&excerpt.text).unwrap_or(whole) };
    let text = &excerpt.text[range.clone()];
    if yaml::is_meant_as_json(text) {
        return None;
    }
    // Members of an object without its braces. To YAML, the comma in `minimum: 1,` is part of a string.
    let is_fragment = json::read_members(text).fault.is_none();
    if is_fragment && (yaml::first_line(text).starts_with('"') || text.lines().any(ends_in_comma)) {
        return None;
    }
    let is_likely = yaml::is_likely(text) || !is_fragment && starts_with_keyword(text);
    let documents = match yaml::read(text, &excerpt.slice(range).origin) {
        Ok(documents) => documents,
        Err(fault) if is_likely || matches!(fault.kind, YamlFaultKind::Limit(Limit::Aliases)) => {
            return Some(Err(fault));
        }
        Err(_) => return None,
    };
    let (mut wanted, others): (Vec<_>, Vec<_>) = documents
        .into_iter()
        .partition(|document| json::read(&document.text).value().is_some_and(holds_schema));
    if wanted.is_empty() && is_likely {
        wanted.extend(others.into_iter().find(|document| document.text.starts_with(['{', '['])));
    }
    if wanted.is_empty() { None } else { Some(Ok(wanted)) }
}

fn ends_in_comma(line: &str) -> bool {
    line.trim_end().ends_with(',')
}

/// Whether the first line is like `type: object`. A `{…}` further on is then only a part of the schema.
/// A line that ends in a comma is from code, and not YAML.
fn starts_with_keyword(text: &str) -> bool {
    let line = yaml::first_line(text);
    let Some((key, value)) = line.split_once(':') else { return false };
    let is_rule = match Keyword::named(key.as_bytes()) {
        Some(Keyword::Type) => Types::named(value.trim().trim_matches(['"', '\'']).as_bytes()).is_some(),
        keyword => keyword.is_some_and(Keyword::constrains),
    };
    is_rule && !ends_in_comma(line)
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
