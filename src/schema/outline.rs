//! What a schema expects at the top of an answer. This tells data from a wrapper before any walk.

use hashbrown::HashSet;

use super::{Compiled, Members, Node, NodeId, Types};
use crate::text::json::{Kind, Value};

/// Where keys stand in an answer.
#[derive(Clone, Copy)]
pub enum Level {
    Root,
    /// In the items of a root that is an array.
    Items,
}

/// The kinds and the keys that one schema, or any of several, expects.
pub struct Outline<'a> {
    pub kinds: Types,
    /// Of the items, where the root is an array.
    pub item_kinds: Types,
    root_names: HashSet<&'a [u8]>,
    item_names: HashSet<&'a [u8]>,
    /// The root is a map: it describes members that it does not name.
    pub describes_other_keys: bool,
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
            describes_other_keys: false,
        };
        let names = |members: &'s Members<'a>| members.properties.iter().map(|(name, _)| name);
        for schema in schemas {
            let at_root = schema.possibly_with([Compiled::ROOT]);
            for members in at_root.clone().filter_map(Node::members) {
                outline.root_names.extend(names(members));
                let has_rules = |rest: NodeId| schema[rest].source.len() > 0;
                outline.describes_other_keys |=
                    !members.patterns.is_empty() || members.additional.is_some_and(has_rules);
            }
            let items = at_root
                .filter_map(Node::items)
                .flat_map(|items| items.prefix.iter().copied().chain(items.rest));
            outline.item_kinds =
                items.clone().fold(outline.item_kinds, |kinds, item| kinds | schema.kinds(item));
            outline.item_names.extend(schema.possibly_with(items).filter_map(Node::members).flat_map(names));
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
    pub fn names_all_in(&self, level: Level, object: Value) -> bool {
        object.is(Kind::Object)
            && object.len() > 0
            && object.members().all(|member| self.names(level, member.name()))
    }

    /// Whether it names every key of an object, or of an array's first item.
    pub fn names_all_keys(&self, value: Value) -> bool {
        let (level, object) = first_object(value);
        self.names_all_in(level, object)
    }

    /// How many keys it names of an object, or of an array's first item.
    pub fn named_keys(&self, value: Value) -> usize {
        let (level, object) = first_object(value);
        object.members().filter(|member| self.names(level, member.name())).count()
    }

    /// Whether it names a key of an object, or of any of an array's items.
    pub fn names_any_key(&self, value: Value) -> bool {
        let has_named =
            |level, object: Value| object.members().any(|member| self.names(level, member.name()));
        has_named(Level::Root, value) || value.items().any(|item| has_named(Level::Items, item))
    }

    /// Whether it asks about some keys of an object, and this object has others only.
    pub fn misses_every_key(&self, value: Value) -> bool {
        value.is(Kind::Object)
            && value.len() > 0
            && !self.root_names.is_empty()
            && !self.describes_other_keys
            && !self.names_any_key(value)
    }
}

/// The object whose keys stand for the value: itself, or an array's first item.
pub fn first_object(value: Value<'_>) -> (Level, Value<'_>) {
    value.items().next().map_or((Level::Root, value), |item| (Level::Items, item))
}
