//! YAML 1.2 to JSON text that remembers where each token came from.
//!
//! `saphyr-parser` reads the syntax. Here scalars get their types by the core schema, so `no` and
//! `2027-01-02` stay strings, and aliases and merge keys are written out within a budget.

mod expand;
mod scalar;
mod surrogates;
mod tree;

use super::excerpt::{Excerpt, Origin};
use super::writer::Writer;
use crate::limits::{self, Limit};

/// Why a text has no JSON.
#[derive(Clone, Debug)]
pub struct YamlFault {
    pub kind: YamlFaultKind,
    pub at: usize,
}

#[derive(Clone, Debug)]
pub enum YamlFaultKind {
    /// In the parser's words.
    Syntax(String),
    /// A list or a mapping as a key.
    CollectionAsKey,
    /// An alias inside its own anchor.
    Cycle,
    /// `<<` with anything but mappings.
    BadMerge,
    Limit(Limit),
}

impl YamlFaultKind {
    const TOO_DEEP: Self = Self::Limit(Limit::Nesting(limits::NESTING));

    fn at(self, at: usize) -> YamlFault {
        YamlFault { kind: self, at }
    }
}

/// Each document of the text that is not empty, as JSON.
pub fn read(text: &str, origin: &Origin) -> Result<Vec<Excerpt<'static>>, YamlFault> {
    let mut budget = tree::AliasBudget(limits::yaml_budget(text.len()));
    let documents = tree::build(text, &mut budget).and_then(|tree| {
        let as_json = |&root| {
            let mut expansion =
                expand::Expansion { tree: &tree, budget: &mut budget, writer: Writer::default() };
            expansion.write(root, 0)?;
            Ok(expansion.writer.into_builder().finish(origin))
        };
        tree.documents.iter().map(as_json).collect()
    });
    documents.map_err(|fault| YamlFault { at: origin.offset(fault.at), ..fault })
}

/// Whether a line of the text is one that a schema in YAML has, and that JSON and JavaScript cannot have.
/// Almost any text is YAML of some kind, so only this shows that a fault in it is worth reporting.
pub fn is_likely(text: &str) -> bool {
    text.lines().any(|line| {
        let line = line.trim_start_matches([' ', '\t', '-']);
        let line = line.split_once(" #").map_or(line, |(before, _)| before);
        let Some((key, value)) = line.split_once(':') else { return false };
        match key {
            "type" => {
                matches!(value.trim(), "object" | "array" | "string" | "number" | "integer" | "boolean")
            }
            "properties" | "components" | "$defs" | "definitions" => value.trim().is_empty(),
            "openapi" => value.trim().starts_with('3'),
            _ => false,
        }
    })
}

/// Much broken JSON is legal YAML with another meaning. So a text that starts as JSON is YAML only in the style
/// of `{type: object}`, where neither the key nor the type has quotes.
pub fn is_meant_as_json(text: &str) -> bool {
    let is_bare_type = |member: &str| member.trim_start().starts_with("type:") && is_likely(member);
    let is_flow_style = || !text.contains("\":") && text.split(['{', '}', ',']).any(is_bare_type);
    first_line(text).starts_with(['{', '[', '/']) && !is_flow_style()
}

/// The first line that is not blank, a comment or `---`, without its indentation.
pub fn first_line(text: &str) -> &str {
    let mut lines = text.trim_start_matches('\u{FEFF}').lines().map(str::trim);
    lines.find(|line| !matches!(*line, "" | "---") && !line.starts_with('#')).unwrap_or_default()
}

#[cfg(test)]
mod tests;
