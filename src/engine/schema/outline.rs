//! What a schema expects at the top of an answer. This tells data from a wrapper before any walk.

use super::expected_keys::ExpectedKeys;
use super::{Compiled, Items, Node, Rule, Types};
use crate::text::json::{Kind, Member, Value};

/// Where keys stand in an answer.
#[derive(Clone, Copy, PartialEq)]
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

impl<'a> Outline<'a> {
    pub fn of<'s>(schemas: impl IntoIterator<Item = &'s Compiled<'a>>) -> Outline<'a>
    where
        'a: 's,
    {
        let (mut kinds, mut item_kinds) = (Types::NONE, Types::NONE);
        let mut keys = [ExpectedKeys::new(), ExpectedKeys::new()];
        for schema in schemas {
            for (level, node) in top_nodes(schema) {
                keys[level as usize].add(schema, node);
                let items =
                    node.items().filter(|_| level == Level::Root).into_iter().flat_map(Items::schemas);
                item_kinds = items.fold(item_kinds, |kinds, item| kinds | schema.kinds(item));
            }
            kinds = kinds | schema.intended_kinds();
        }
        let or_any = |kinds| if kinds == Types::NONE { Types::ANY } else { kinds };
        Outline { kinds: or_any(kinds), item_kinds: or_any(item_kinds), keys }
    }

    /// Also names the keys that `of_field` lists for any of this schema's fields, such as their aliases.
    pub fn add_other_keys(&mut self, schema: &Compiled<'a>, of_field: fn(&Node<'a>) -> Option<Value<'a>>) {
        for (level, node) in top_nodes(schema) {
            let properties = node.members().into_iter().flat_map(|members| members.properties.iter());
            let lists = properties.filter_map(|(_, property)| of_field(&schema[property.schema?]));
            self.keys[level as usize].add_names(lists.flat_map(Value::items));
        }
    }

    pub fn names(&self, level: Level, key: &[u8]) -> bool {
        self.keys[level as usize].names(key, &mut { usize::MAX })
    }

    /// Whether it names any key at all.
    pub fn names_some(&self) -> bool {
        self.keys.iter().any(ExpectedKeys::names_some)
    }

    /// Whether it names every key of an object, or of an array's first item. False if there is no key.
    pub fn names_all_keys(&self, value: Value) -> bool {
        let (level, object) = first_object(value);
        let (keys, mut likely) = (&self.keys[level as usize], 0);
        let has_keys = object.is(Kind::Object) && object.len() > 0;
        has_keys && object.members().all(|member| keys.names(member.name(), &mut likely))
    }

    /// Of an object's keys, or of those of an array's first items.
    pub fn coverage(&self, value: Value) -> Coverage {
        let keys = &self.keys[first_object(value).0 as usize];
        let mut coverage = Coverage::default();
        for object in value.items().take(SAMPLED_ITEMS).chain([value]) {
            let mut likely = 0;
            for member in object.members() {
                coverage.keys += 1;
                coverage.named += usize::from(keys.names(member.name(), &mut likely));
            }
        }
        coverage
    }

    /// The members of an object, or of a list's first item, in which another value could pass unchecked: strings
    /// with a bracket in them, and arrays and objects that the schema names without plainly describing their inside.
    #[inline(never)]
    pub fn unchecked_members<'v>(&self, value: Value<'v>) -> Vec<Member<'v>> {
        let (level, object) = first_object(value);
        let is_unchecked = |member: &Member| match member.value.is_container() {
            true => self.keys[level as usize].describes_inside(member.name()) == Some(false),
            false => member.value.may_hold_json(),
        };
        object.members().filter(is_unchecked).collect()
    }

    /// Whether a key that is not named goes unchecked, though the schema lists the keys that it expects.
    pub fn checks_only_named_keys(&self, value: Value) -> bool {
        let level = first_object(value).0;
        let named_at = if value.is(Kind::Array) { Level::Items } else { Level::Root };
        self.keys[named_at as usize].names_some() && !self.keys[level as usize].describes_others()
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

/// The subschemas that may apply to the root, and then those that may apply to its items.
fn top_nodes<'s, 'a>(schema: &'s Compiled<'a>) -> impl Iterator<Item = (Level, &'s Node<'a>)> {
    let at_root = schema.possibly_with([Compiled::ROOT]);
    let mut items = Vec::new();
    for rule in at_root.clone().flat_map(|node| &node.rules) {
        match rule {
            Rule::Items(own) => items.extend(own.schemas()),
            Rule::Contains { schema, .. } => items.push(*schema),
            _ => {}
        }
    }
    let in_items = schema.possibly_with(items);
    at_root.map(|node| (Level::Root, node)).chain(in_items.map(|node| (Level::Items, node)))
}

/// The object whose keys stand for the value: itself, or an array's first item.
pub fn first_object(value: Value<'_>) -> (Level, Value<'_>) {
    value.items().next().map_or((Level::Root, value), |item| (Level::Items, item))
}
