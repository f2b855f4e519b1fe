//! What a schema expects at the top of an answer. This tells data from a wrapper before any walk.

use hashbrown::HashSet;

use super::{Compiled, Keyword, Members, Node, NodeId, Rule, Types};
use crate::text::json::{Kind, Value};

/// Where keys stand in an answer.
#[derive(Clone, Copy)]
pub enum Level {
    Root,
    /// In the items of a root that is an array.
    Items,
}

/// The keys of a list's first items stand for all of them.
const SAMPLED_ITEMS: usize = 20;

/// How many keys a value has, and how many of those the schema names.
#[derive(Clone, Copy, Default)]
pub struct Coverage {
    pub named: usize,
    pub keys: usize,
}

/// The kinds and the keys that one schema, or any of several, expects.
pub struct Outline<'a> {
    pub kinds: Types,
    /// Of the items, where the root is an array.
    pub item_kinds: Types,
    root_names: HashSet<&'a [u8]>,
    item_names: HashSet<&'a [u8]>,
    /// For the root and for its items: whether there are rules for members that are not named, as in a map.
    describes_other_keys: [bool; 2],
}

impl<'a> Outline<'a> {
    pub fn of<'s>(schemas: impl IntoIterator<Item = &'s Compiled<'a>>) -> Outline<'a>
    where
        'a: 's,
    {
        let mut outline = Outline {
            kinds: Types::NONE,
            item_kinds: Types::NONE,
            root_names: HashSet::new(),
            item_names: HashSet::new(),
            describes_other_keys: [false; 2],
        };
        let names = |members: &'s Members<'a>| members.properties.iter().map(|(name, _)| name);
        for schema in schemas {
            let at_root = schema.possibly_with([Compiled::ROOT]);
            let describes_other_keys =
                |node: &Node| node.rules.iter().any(|rule| covers_unnamed_keys(schema, rule));
            outline.root_names.extend(at_root.clone().filter_map(Node::members).flat_map(names));
            outline.describes_other_keys[Level::Root as usize] |= at_root.clone().any(describes_other_keys);
            let items = at_root
                .filter_map(Node::items)
                .flat_map(|items| items.prefix.iter().copied().chain(items.rest));
            outline.item_kinds =
                items.clone().fold(outline.item_kinds, |kinds, item| kinds | schema.kinds(item));
            let at_items = schema.possibly_with(items);
            outline.describes_other_keys[Level::Items as usize] |= at_items.clone().any(describes_other_keys);
            outline.item_names.extend(at_items.filter_map(Node::members).flat_map(names));
            outline.kinds = outline.kinds | schema.intended_kinds();
        }
        if outline.kinds == Types::NONE {
            outline.kinds = Types::ANY;
        }
        if outline.item_kinds == Types::NONE {
            outline.item_kinds = Types::ANY;
        }
        outline
    }

    pub fn names(&self, level: Level, key: &[u8]) -> bool {
        match level {
            Level::Root => self.root_names.contains(key),
            Level::Items => self.item_names.contains(key),
        }
    }

    /// Whether it names any key at all.
    pub fn names_some(&self) -> bool {
        !self.root_names.is_empty() || !self.item_names.is_empty()
    }

    /// Whether it names every key of this object. False for an empty one, and for other values.
    fn names_all_in(&self, level: Level, object: Value) -> bool {
        object.is(Kind::Object)
            && object.len() > 0
            && object.members().all(|member| self.names(level, member.name()))
    }

    /// Whether it names every key of an object, or of an array's first item.
    pub fn names_all_keys(&self, value: Value) -> bool {
        let (level, object) = first_object(value);
        self.names_all_in(level, object)
    }

    /// Of an object's keys, or of those of an array's first items.
    pub fn coverage(&self, value: Value) -> Coverage {
        let level = first_object(value).0;
        let mut coverage = Coverage::default();
        for member in value.items().take(SAMPLED_ITEMS).chain([value]).flat_map(Value::members) {
            coverage.keys += 1;
            coverage.named += usize::from(self.names(level, member.name()));
        }
        coverage
    }

    /// Whether a key that is not named goes unchecked, though the schema lists the keys that it expects.
    pub fn checks_only_named_keys(&self, value: Value) -> bool {
        let level = first_object(value).0;
        let names = if value.is(Kind::Array) { &self.item_names } else { &self.root_names };
        !names.is_empty() && !self.describes_other_keys[level as usize]
    }

    /// Whether it names a key of an object, or of any of an array's items.
    pub fn names_any_key(&self, value: Value) -> bool {
        let has_named =
            |level, object: Value| object.members().any(|member| self.names(level, member.name()));
        has_named(Level::Root, value) || value.items().any(|item| has_named(Level::Items, item))
    }

    /// Whether it asks about some keys of an object or of a list's items, and the value has others only.
    pub fn misses_every_key(&self, value: Value) -> bool {
        self.checks_only_named_keys(value) && !self.names_any_key(value) && self.coverage(value).keys > 0
    }
}

fn covers_unnamed_keys(schema: &Compiled, rule: &Rule) -> bool {
    let has_rules = |rest: NodeId| schema[rest].source.len() > 0;
    match rule {
        Rule::Members(members) => !members.patterns.is_empty() || members.additional.is_some_and(has_rules),
        Rule::Unevaluated(Keyword::UnevaluatedProperties, rest) => has_rules(*rest),
        Rule::Const(value) => value.is_container(),
        Rule::Enum(_, kinds) => kinds.has(Kind::Object),
        _ => false,
    }
}

/// The object whose keys stand for the value: itself, or an array's first item.
pub fn first_object(value: Value<'_>) -> (Level, Value<'_>) {
    value.items().next().map_or((Level::Root, value), |item| (Level::Items, item))
}
