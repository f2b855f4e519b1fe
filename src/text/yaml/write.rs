//! A tree as JSON text.

use super::tree::{AliasBudget, YamlNodeId, YamlTree, YamlValue};
use super::{YamlFault, YamlFaultKind};
use crate::limits::{self, Limit};
use crate::text::excerpt::{Excerpt, ExcerptBuilder, Origin};
use crate::text::json::Range;

struct JsonWriter<'w> {
    tree: &'w YamlTree,
    budget: &'w mut AliasBudget,
    out: ExcerptBuilder,
}

pub fn document(
    tree: &YamlTree,
    root: YamlNodeId,
    origin: &Origin,
    budget: &mut AliasBudget,
) -> Result<Excerpt<'static>, YamlFault> {
    let mut writer = JsonWriter { tree, budget, out: ExcerptBuilder::default() };
    writer.value(root, 0)?;
    Ok(writer.out.finish(origin))
}

impl JsonWriter<'_> {
    /// An alias's brackets stand at the alias, and what is inside them at the anchor, where it was written.
    fn value(&mut self, index: YamlNodeId, depth: usize) -> Result<(), YamlFault> {
        let source = self.tree.nodes[index].source.clone();
        let (start, end) = (source.start..source.start, source.end..source.end);
        if depth > limits::NESTING {
            return Err(YamlFault {
                kind: YamlFaultKind::Limit(Limit::Nesting(limits::NESTING)),
                at: source.start,
            });
        }
        match self.tree.content(index) {
            YamlValue::Scalar(json) => self.token(json, source),
            YamlValue::Sequence(items) => {
                self.token("[", start.clone())?;
                for (position, &item) in items.iter().enumerate() {
                    if position > 0 {
                        self.token(",", start.clone())?;
                    }
                    self.value(item, depth + 1)?;
                }
                self.token("]", end)
            }
            YamlValue::Mapping(members) => {
                self.token("{", start.clone())?;
                for (position, &(key, value)) in members.iter().enumerate() {
                    if position > 0 {
                        self.token(",", start.clone())?;
                    }
                    self.key(key)?;
                    self.token(":", start.clone())?;
                    self.value(value, depth + 1)?;
                }
                self.token("}", end)
            }
            YamlValue::Alias(_) => unreachable!("an alias cannot have an anchor, so none leads to another"),
        }
    }

    /// An alias can put a number where a key belongs.
    fn key(&mut self, index: YamlNodeId) -> Result<(), YamlFault> {
        match self.tree.content(index) {
            YamlValue::Scalar(json) if !json.starts_with('"') => {
                self.token(&format!("\"{json}\""), self.tree.nodes[index].source.clone())
            }
            _ => self.value(index, 0),
        }
    }

    fn token(&mut self, json: &str, source: Range) -> Result<(), YamlFault> {
        self.budget.spend(json.len(), source.start)?;
        self.out.push(json.as_bytes(), source);
        Ok(())
    }
}
