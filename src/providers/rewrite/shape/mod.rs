//! The shape that a rewrite gives to answers, and the ways into it and out of it.
//!
//! A remedy that re-encodes a value leaves a [`Mark`] in the schema's tree, which goes wherever later remedies move
//! or copy that part. So the finished tree is also the plan for mapping a value: `back` follows it to restore an
//! answer, and `forth` to rewrite a default or an example.

mod back;
mod forth;

use std::rc::Rc;

pub use back::{has_shape, restore};
pub use forth::Reshaper;
use hashbrown::{HashMap, HashSet};

use super::definitions::{definitions_of, pointer_of};
use crate::limits;
use crate::text::json::{self, Kind, ValueId};
use crate::text::tree::Json;

/// The property that holds a value which had to be put in an object.
pub const WRAPPER: &str = "value";

/// What a rewrite did to a member of a schema.
#[derive(Clone, Copy, PartialEq)]
pub enum Mark {
    /// On `type`: this array of `{"key", "value"}` stands for an object.
    Pairs,
    /// On `type`: this string holds the value as JSON.
    JsonText,
    /// On a property: its value stands for the whole object.
    Wrapper,
    /// On a property: it had another name.
    Renamed,
    /// On a property: the original does not require it.
    WasOptional,
    /// On a property: null stands for its absence.
    NullIsAbsent,
    /// On a default or on examples: they have the new shape already.
    Reshaped,
}

impl Mark {
    pub fn put_on(self, member: &mut Json) {
        member.flags |= 1 << self as u8;
    }

    pub fn is_on(self, member: &Json) -> bool {
        member.flags & (1 << self as u8) != 0
    }

    pub fn is_on_type_of(self, schema: &Json) -> bool {
        schema.get("type").is_some_and(|member| self.is_on(member))
    }
}

/// The original name of each renamed argument, by its new one.
pub type OldNames = HashMap<String, String>;

/// Which of its two shapes a value is in.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Original,
    Rewritten,
}

// How far a value is from the shape of a schema. A wrong tag, such as `"kind": "cat"` for a dog, says more than a few
// keys do, and a value of another type is further off than any value of the right type.
const ONE_KEY: u64 = 1 << 32;
const ONE_VALUE: u64 = 100 * ONE_KEY;
const OTHER_TYPE: u64 = u64::MAX;
/// Only settles a tie between branches that the value fits equally. No number of these comes to a key.
const UNLIKELY: u64 = 1;

// What it is reckoned to cost, in steps of a walk, to hold a value against a part of a schema or one of its properties.
const STEPS_PER_PART: usize = 30;
const STEPS_PER_PROPERTY: usize = 4;

type Properties<'s, 'a> = HashMap<&'s str, &'s Json<'a>>;

/// Finds the parts of a rewritten schema that describe a value.
///
/// It looks at types, keys and listed values only. An answer that breaks a bound must still be mapped back, so that
/// the check against the original can point at that bound.
struct Guide<'s, 'a> {
    /// What each reference leads to, by pointer.
    referents: HashMap<String, &'s Json<'a>>,
    old_names: &'s OldNames,
    side: Side,
    /// For each branch of a union and each value. Without it, a recursive union would take exponential time.
    distances: HashMap<(*const Json<'a>, Option<ValueId>), u64>,
    /// Of each schema, as [`Guide::properties`] gives them.
    properties: HashMap<*const Json<'a>, Rc<Properties<'s, 'a>>>,
    depth: usize,
    /// Nothing once they are spent. From then on nothing that the guide says can be trusted.
    steps: Option<u64>,
}

impl<'s, 'a> Guide<'s, 'a> {
    fn new(root: &'s Json<'a>, old_names: &'s OldNames, side: Side, steps: u64) -> Self {
        let referents = definitions_of(root).chain([(String::new(), root)]).collect();
        let (distances, properties) = Default::default();
        Guide { referents, old_names, side, distances, properties, depth: 0, steps: Some(steps) }
    }

    /// Says whether the work may go on.
    fn spend(&mut self, steps: usize) -> bool {
        self.steps = self.steps.and_then(|left| misfit_engine::host::spend(left, steps));
        self.steps.is_some()
    }

    /// The schema, what it refers to, and the nearest branch of each union.
    fn parts(&mut self, schema: &'s Json<'a>, value: &Json) -> Vec<&'s Json<'a>> {
        let (mut parts, mut pending, mut followed) = (Vec::new(), vec![schema], HashSet::new());
        while let Some(part) = pending.pop().filter(|_| self.spend(STEPS_PER_PART)) {
            parts.push(part);
            if let Some(pointer) = pointer_of(part).filter(|pointer| followed.insert(pointer.clone())) {
                pending.extend(self.referents.get(&pointer));
            }
            pending.extend(part.list("allOf"));
            for union in ["anyOf", "oneOf"] {
                pending.extend(
                    part.list(union).iter().min_by_key(|branch| self.distance_of_branch(branch, value)),
                );
            }
        }
        parts
    }

    fn distance_of_branch(&mut self, branch: &'s Json<'a>, value: &Json) -> u64 {
        let key = (std::ptr::from_ref(branch), value.source.map(|source| source.id()));
        if let Some(&known) = self.distances.get(&key) {
            return known;
        }
        if self.steps.is_none() {
            return OTHER_TYPE;
        }
        // A branch that leads back to itself, with no step into the value, is never the nearest.
        self.distances.insert(key, OTHER_TYPE);
        let distance = self.distance(branch, value);
        self.distances.insert(key, distance);
        distance
    }

    /// Less than [`ONE_KEY`] if the value has the schema's shape.
    fn distance(&mut self, schema: &'s Json<'a>, value: &Json) -> u64 {
        if self.depth == limits::WALK_DEPTH / 2 {
            return OTHER_TYPE;
        }
        self.depth += 1;
        let mut distance = 0u64;
        for part in self.parts(schema, value) {
            distance = distance.saturating_add(self.own_distance(part, value));
        }
        self.depth -= 1;
        distance
    }

    fn own_distance(&mut self, schema: &'s Json<'a>, value: &Json) -> u64 {
        let allows_null = schema.has_type(Kind::Null) || schema.is_marked_nullable();
        if value.is(Kind::Null) && allows_null {
            return 0;
        }
        if self.side == Side::Original
            && let Some(distance) = self.distance_before_encoding(schema, value)
        {
            return distance;
        }
        if schema.is_false() || schema.types().is_some_and(|types| !value.fits(types)) {
            return OTHER_TYPE;
        }
        // Gemini's dialect lists numbers as strings.
        let is_it =
            |listed: &Json| listed.equals(value) || value.is(Kind::Number) && listed.text == value.text;
        let literals = schema.literals();
        let is_unlisted = literals.is_some_and(|listed| !listed.iter().any(is_it));
        let mut distance = if is_unlisted { ONE_VALUE } else { 0 };
        self.spend(literals.map_or(0, <[_]>::len) + value.children.len());
        if value.is(Kind::String) && schema.has("type") && self.spend(value.text.len()) {
            distance += if is_unlikely_string(schema, &value.text) { UNLIKELY } else { 0 };
        }
        if !value.is_container() {
            return distance;
        }
        if value.is(Kind::Object) {
            distance += self.distance_of_keys(schema, value);
        }
        let properties = self.properties(schema);
        for (index, child) in value.children.iter().enumerate() {
            if let Some(inner) = schema_of_child(schema, &properties, value, index) {
                distance = distance.saturating_add(self.distance(inner, child).min(ONE_VALUE));
            }
        }
        distance
    }

    /// Nothing unless the schema describes an encoded value.
    fn distance_before_encoding(&mut self, schema: &'s Json<'a>, value: &Json) -> Option<u64> {
        if let Some(wrapper) = wrapper_of(schema) {
            Some(self.distance(wrapper, value))
        } else if Mark::Pairs.is_on_type_of(schema) {
            let Some(inner) = self.schema_of_values(schema).filter(|_| value.is(Kind::Object)) else {
                return Some(OTHER_TYPE);
            };
            let distances = value.children.iter().map(|member| self.distance(inner, member).min(ONE_VALUE));
            Some(distances.fold(0, u64::saturating_add))
        } else {
            // Any value can be written as JSON, but a branch that describes it is nearer.
            Mark::JsonText.is_on_type_of(schema).then_some(UNLIKELY)
        }
    }

    /// What a list of pairs says of each pair's `value`.
    fn schema_of_values(&mut self, list: &'s Json<'a>) -> Option<&'s Json<'a>> {
        let parts = self.parts(list.get("items")?, &Json::object());
        parts.into_iter().find_map(|part| part.get("properties")?.get("value"))
    }

    fn distance_of_keys(&mut self, schema: &'s Json<'a>, object: &Json) -> u64 {
        let (properties, members) = (self.properties(schema), object.by_name());
        self.spend(STEPS_PER_PROPERTY * properties.len());
        let required: HashSet<&str> = schema.required_names().into_iter().collect();
        let is_missing = |(name, property): &(&&str, &&Json)| {
            let may_be_absent = self.side == Side::Original && Mark::WasOptional.is_on(property);
            required.contains(&*property.name) && !may_be_absent && !members.contains_key(**name)
        };
        let is_unknown = |name: &&&str| schema.is_closed() && !properties.contains_key(**name);
        ONE_KEY
            * (properties.iter().filter(is_missing).count() + members.keys().filter(is_unknown).count())
                as u64
    }

    /// The schema's properties, by the names that they have on this side.
    fn properties(&mut self, schema: &'s Json<'a>) -> Rc<Properties<'s, 'a>> {
        if let Some(known) = self.properties.get(&std::ptr::from_ref(schema)) {
            return known.clone();
        }
        let name = |property: &'s Json| {
            if self.side == Side::Original { self.old_name(property) } else { &property.name }
        };
        let properties: Properties = schema.list("properties").iter().map(|own| (name(own), own)).collect();
        self.properties.entry(schema).or_insert(properties.into()).clone()
    }

    fn old_name(&self, property: &'s Json) -> &'s str {
        let old = self.old_names.get(&*property.name).filter(|_| Mark::Renamed.is_on(property));
        old.map_or(&property.name, String::as_str)
    }
}

/// In `list[str] | list[dict]`, both branches become lists of strings. `["hello"]` is then likelier the first, and
/// `["{\"a\": 1}"]` the second.
fn is_unlikely_string(schema: &Json, text: &str) -> bool {
    let holds_object = text.trim_ascii_start().starts_with('{') && json::read(text).is_json();
    holds_object != Mark::JsonText.is_on_type_of(schema)
}

fn wrapper_of<'s, 'a>(schema: &'s Json<'a>) -> Option<&'s Json<'a>> {
    schema.list("properties").first().filter(|property| Mark::Wrapper.is_on(property))
}

/// What the schema says of one member or item of a value.
fn schema_of_child<'s, 'a>(
    schema: &'s Json<'a>,
    properties: &Properties<'s, 'a>,
    value: &Json,
    index: usize,
) -> Option<&'s Json<'a>> {
    let (named, rest) = match value.kind {
        Kind::Object => (properties.get(&*value.children[index].name).copied(), "additionalProperties"),
        _ => (schema.list("prefixItems").get(index), "items"),
    };
    named.or(schema.get(rest).filter(|rest| rest.is(Kind::Object)))
}
