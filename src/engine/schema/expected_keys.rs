//! The keys that a schema names for one object: in `properties`, `required` or a dependency, or by a pattern such as `^x-`.

use std::sync::Arc;

use super::{Compiled, Keyword, Members, NameTable, Node, NodeId, Pattern, Rule};
use crate::text::json::{Kind, Value};

/// Every key in an answer may be tried against each pattern, so more than these count as one rule for any key.
const MOST_PATTERNS: usize = 8;
/// A pattern that matches any of these, as `^[a-z]+$` does, is too broad to tell an answer from a message around it.
const KEYS_OF_WRAPPERS: [&[u8]; 3] = [b"role", b"content", b"output"];

/// Each name and pattern has a flag: whether its subschema has a `$ref`, or rules for the keys or items within the member.
pub struct ExpectedKeys<'a> {
    names: NameTable<'a, bool>,
    /// Absent if the schema has rules for any key, as a map's does. Matching a pattern then says nothing of a key.
    patterns: Option<Vec<(Arc<Pattern<'a>>, bool)>>,
}

impl<'a> ExpectedKeys<'a> {
    pub fn new() -> Self {
        ExpectedKeys { names: NameTable::with_capacity(0), patterns: Some(Vec::new()) }
    }

    pub fn add(&mut self, schema: &Compiled<'a>, node: &Node<'a>) {
        if let Some(members) = node.members() {
            self.add_members(schema, members);
        }
        for rule in &node.rules {
            match *rule {
                Rule::DependentNames { trigger, names, .. } => self.add_names(names.items().chain([trigger])),
                Rule::DependentSchema { trigger, .. } => self.add_names([trigger]),
                _ if covers_any_key(schema, rule) => self.patterns = None,
                _ => {}
            }
        }
    }

    /// Keys of which nothing is known but their names.
    pub fn add_names(&mut self, strings: impl IntoIterator<Item = Value<'a>>) {
        strings.into_iter().filter_map(Value::string).for_each(|name| self.add_name(name, false));
    }

    fn add_name(&mut self, name: &'a [u8], is_described: bool) {
        if self.names.get(name).is_none() {
            self.names.push(name, is_described);
        }
    }

    fn add_members(&mut self, schema: &Compiled<'a>, members: &Members<'a>) {
        let is_described = |own: NodeId| {
            schema[own].rules.iter().any(|rule| matches!(rule, Rule::Ref(_)) || schema.describes_inside(rule))
        };
        for (name, property) in members.properties.iter() {
            self.add_name(name, property.schema.is_some_and(is_described));
        }
        for (pattern, own) in &members.patterns {
            match &mut self.patterns {
                Some(known) if known.len() < MOST_PATTERNS && is_selective(pattern) => {
                    known.push((pattern.clone(), is_described(*own)))
                }
                _ => self.patterns = None,
            }
        }
    }

    /// Answers mostly keep the schema's order, so `likely` is the place to try first. It is moved on for the next key.
    #[inline]
    pub fn names(&self, key: &[u8], likely: &mut usize) -> bool {
        let place = self.names.find(key, *likely).inspect(|place| *likely = place + 1);
        place.is_some() || self.by_pattern(key).is_some()
    }

    pub fn names_some(&self) -> bool {
        self.names.len() > 0 || self.patterns.as_ref().is_some_and(|patterns| !patterns.is_empty())
    }

    /// Whether the schema plainly describes what this member holds. Nothing for a key that it does not name.
    pub fn describes_inside(&self, key: &[u8]) -> Option<bool> {
        self.names.get(key).copied().or_else(|| self.by_pattern(key))
    }

    /// Whether there are rules for the members that are not named.
    pub fn describes_others(&self) -> bool {
        self.patterns.is_none()
    }

    #[inline]
    fn by_pattern(&self, key: &[u8]) -> Option<bool> {
        let mut patterns = self.patterns.as_ref()?.iter();
        patterns.find(|(pattern, _)| pattern.matches_quickly(key)).map(|&(_, inside)| inside)
    }
}

/// A pattern that could be slow is left to the walks, which count their steps.
fn is_selective(pattern: &Pattern) -> bool {
    pattern.is_always_quick() && !KEYS_OF_WRAPPERS.iter().any(|key| pattern.matches_quickly(key))
}

fn covers_any_key(schema: &Compiled, rule: &Rule) -> bool {
    let has_rules = |rest: NodeId| schema[rest].source.len() > 0;
    match rule {
        Rule::Members(members) => members.additional.is_some_and(has_rules),
        Rule::Unevaluated(Keyword::UnevaluatedProperties, rest) => has_rules(*rest),
        Rule::Const(value) => value.is_container(),
        Rule::Enum(_, kinds) => kinds.has(Kind::Object),
        _ => false,
    }
}
