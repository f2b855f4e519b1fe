//! What a schema expects at the top of an answer. This tells data from a wrapper before any walk.

use super::{Compiled, Items, Keyword, NameTable, Node, NodeId, Rule, Types};
use crate::text::json::{Kind, Member, Value};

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
    /// By `Level`.
    keys: [ExpectedKeys<'a>; 2],
}

struct ExpectedKeys<'a> {
    /// With each: whether the schema plainly describes the inside of that member.
    names: NameTable<'a, bool>,
    /// There are rules for members that are not named, as in a map.
    describes_others: bool,
}

impl<'a> ExpectedKeys<'a> {
    fn new() -> Self {
        ExpectedKeys { names: NameTable::with_capacity(0), describes_others: false }
    }

    fn add(&mut self, schema: &Compiled<'a>, node: &Node<'a>) {
        let is_described = |own: NodeId| {
            schema[own].rules.iter().any(|rule| matches!(rule, Rule::Ref(_)) || schema.describes_inside(rule))
        };
        for (name, property) in node.members().iter().flat_map(|members| members.properties.iter()) {
            if self.names.get(name).is_none() {
                self.names.push(name, property.schema.is_some_and(is_described));
            }
        }
        self.describes_others |= node.rules.iter().any(|rule| covers_unnamed_keys(schema, rule));
    }
}

impl<'a> Outline<'a> {
    pub fn of<'s>(schemas: impl IntoIterator<Item = &'s Compiled<'a>>) -> Outline<'a>
    where
        'a: 's,
    {
        let (mut kinds, mut item_kinds) = (Types::NONE, Types::NONE);
        let (mut root_keys, mut item_keys) = (ExpectedKeys::new(), ExpectedKeys::new());
        for schema in schemas {
            let at_root = schema.possibly_with([Compiled::ROOT]);
            at_root.clone().for_each(|node| root_keys.add(schema, node));
            let items = at_root.filter_map(Node::items).flat_map(Items::schemas);
            item_kinds = items.clone().fold(item_kinds, |kinds, item| kinds | schema.kinds(item));
            schema.possibly_with(items).for_each(|node| item_keys.add(schema, node));
            kinds = kinds | schema.intended_kinds();
        }
        let or_any = |kinds| if kinds == Types::NONE { Types::ANY } else { kinds };
        Outline { kinds: or_any(kinds), item_kinds: or_any(item_kinds), keys: [root_keys, item_keys] }
    }

    pub fn names(&self, level: Level, key: &[u8]) -> bool {
        self.keys[level as usize].names.get(key).is_some()
    }

    /// Whether it names any key at all.
    pub fn names_some(&self) -> bool {
        self.keys.iter().any(|keys| keys.names.len() > 0)
    }

    /// Whether it names every key of an object, or of an array's first item. False if there is no key.
    pub fn names_all_keys(&self, value: Value) -> bool {
        let (level, object) = first_object(value);
        let (names, mut likely) = (&self.keys[level as usize].names, 0);
        for member in object.members() {
            let Some(place) = names.find(member.name(), likely) else { return false };
            likely = place + 1;
        }
        likely > 0
    }

    /// Of an object's keys, or of those of an array's first items.
    pub fn coverage(&self, value: Value) -> Coverage {
        let names = &self.keys[first_object(value).0 as usize].names;
        let mut coverage = Coverage::default();
        for object in value.items().take(SAMPLED_ITEMS).chain([value]) {
            let mut likely = 0;
            for member in object.members() {
                coverage.keys += 1;
                if let Some(place) = names.find(member.name(), likely) {
                    (likely, coverage.named) = (place + 1, coverage.named + 1);
                }
            }
        }
        coverage
    }

    /// The members of an object, or of a list's first item, in which another value could pass unchecked: strings
    /// with a bracket in them, and arrays and objects that the schema names without plainly describing their inside.
    #[inline(never)]
    pub fn unchecked_members<'v>(&self, value: Value<'v>) -> Vec<Member<'v>> {
        let (level, object) = first_object(value);
        let names = &self.keys[level as usize].names;
        let is_unchecked = |member: &Member| match member.value.is_container() {
            true => names.get(member.name()) == Some(&false),
            false => member.value.may_hold_json(),
        };
        object.members().filter(is_unchecked).collect()
    }

    /// Whether a key that is not named goes unchecked, though the schema lists the keys that it expects.
    pub fn checks_only_named_keys(&self, value: Value) -> bool {
        let level = first_object(value).0;
        let named_at = if value.is(Kind::Array) { Level::Items } else { Level::Root };
        self.keys[named_at as usize].names.len() > 0 && !self.keys[level as usize].describes_others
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
