//! Writes a schema into Python source, where `false` would be a `NameError`.

use crate::text::edit::{self, Replacement};
use crate::text::json::{self, Kind, Value};

#[derive(Clone, Copy)]
pub struct Style {
    has_single_quotes: bool,
}

impl Style {
    /// Nothing unless this value is written in Python. `before` is the text that leads up to it.
    pub fn of(before: &str, value: Value) -> Option<Style> {
        let literal = value.leaves().find(|leaf| leaf.is(Kind::Boolean) || leaf.is(Kind::Null));
        let is_python = match literal {
            Some(literal) => literal.source().starts_with(['T', 'F', 'N']),
            None => is_assigned_in_python(before) || has_keyword_arguments(value),
        };
        let string = value.leaves().find(|leaf| leaf.is(Kind::String));
        is_python.then(|| Style {
            has_single_quotes: string.is_some_and(|string| string.source().starts_with('\'')),
        })
    }

    pub fn spell(self, json: &str) -> String {
        let mut edits = Vec::new();
        if let Some(value) = json::read(json).value() {
            self.respell(value, &mut edits);
        }
        edit::apply(json, edits)
    }

    fn respell(self, value: Value, edits: &mut Vec<Replacement>) {
        let spelt = match value.source() {
            "true" => "True".into(),
            "false" => "False".into(),
            "null" => "None".into(),
            string if value.is(Kind::String) && self.has_single_quotes && !string.contains('\'') => {
                format!("'{}'", &string[1..string.len() - 1])
            }
            _ => {
                value.members().for_each(|member| self.respell(member.key, edits));
                return value.values().for_each(|inner| self.respell(inner, edits));
            }
        };
        edits.push(Replacement::new(value.range(), spelt));
    }
}

/// Whether the text ends in `tools=` or `schema = `, with no sign of JavaScript.
fn is_assigned_in_python(before: &str) -> bool {
    let Some(left) =
        before.trim_end_matches(|last: char| last.is_whitespace() || last == '[').strip_suffix('=')
    else {
        return false;
    };
    let line = left.rsplit('\n').next().unwrap_or_default();
    !line.split_whitespace().any(|word| ["const", "let", "var", "module.exports"].contains(&word))
}

/// Whether it is `create(model="…")`, or such arguments alone.
fn has_keyword_arguments(value: Value) -> bool {
    let text = value.document().text();
    value.members().next().is_some_and(|member| text[member.key.range().end..].trim_start().starts_with('='))
}
