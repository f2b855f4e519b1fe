//! Writes a YAML document as JSON, with a copy for each alias.

use super::tree::{AliasBudget, YamlNodeId, YamlTree, YamlValue};
use super::{YamlFault, YamlFaultKind};
use crate::limits;
use crate::text::json::Kind;
use crate::text::writer::Writer;

/// Two brackets and a comma.
const CONTAINER_BYTES: usize = 3;

pub struct Expansion<'e> {
    pub tree: &'e YamlTree,
    pub budget: &'e mut AliasBudget,
    pub writer: Writer,
}

impl Expansion<'_> {
    /// An alias's brackets map to the alias, and what is inside them to the anchor, where it was written.
    pub fn write(&mut self, node: YamlNodeId, depth: usize) -> Result<(), YamlFault> {
        let place = self.tree.nodes[node].source.clone();
        if depth > limits::NESTING {
            return Err(YamlFaultKind::TOO_DEEP.at(place.start));
        }
        let (kind, items, members) = match self.tree.content(node) {
            YamlValue::Sequence(items) => (Kind::Array, &items[..], &[][..]),
            YamlValue::Mapping(members) => (Kind::Object, &[][..], &members[..]),
            YamlValue::Scalar(json) => {
                self.writer.scalar(json, Some(place.clone()));
                return self.budget.spend(json.len() + ",".len(), place.start);
            }
            YamlValue::Alias(_) => unreachable!("an alias cannot have an anchor, so none leads to another"),
        };
        self.budget.spend(CONTAINER_BYTES, place.start)?;
        self.writer.open(kind, Some(place.clone()));
        for &item in items {
            self.write(item, depth + 1)?;
        }
        for &(key, value) in members {
            let (json, place) = (self.tree.name(key)?, self.tree.nodes[key].source.clone());
            self.budget.spend(json.len() + ":".len(), place.start)?;
            // An alias can put a number where a key belongs.
            let json = if json.starts_with('"') { json } else { &format!("\"{json}\"") };
            self.writer.key(json, Some(place));
            self.write(value, depth + 1)?;
        }
        self.writer.close(kind, Some(place));
        Ok(())
    }
}
