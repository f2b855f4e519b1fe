//! Deep equality, and searches by it that stay linear.

use std::hash::{BuildHasher, Hash};
use std::marker::PhantomData;
use std::sync::OnceLock;

use foldhash::fast::FixedState;
use hashbrown::{HashMap, HashTable};

use super::{Kind, Number, Value, wtf8};

/// Up to this many values or members, a plain search beats hashing.
const FEW: usize = 12;

/// A notion of equality. The specification's and JavaScript's differ in the two ways left open here.
pub trait Equality {
    fn number_key(number: Number) -> impl Hash + Eq;

    /// An object that fails this equals nothing, not even its copy.
    fn is_comparable(_object: Value) -> bool {
        true
    }

    #[inline(always)]
    fn equal(a: Value, b: Value) -> bool {
        match (a.string(), b.string()) {
            (None, None) => Self::equal_non_strings(a, b),
            (Some(a), Some(b)) => wtf8::same(a, b),
            _ => false,
        }
    }

    fn equal_non_strings(a: Value, b: Value) -> bool {
        if a.kind() != b.kind() || a.len() != b.len() {
            return false;
        }
        match a.kind() {
            Kind::Number => a.number().map(Self::number_key) == b.number().map(Self::number_key),
            Kind::Array => a.items().zip(b.items()).all(|(a, b)| Self::equal(a, b)),
            Kind::Object if !Self::is_comparable(a) => false,
            Kind::Object if a.len() <= FEW => {
                a.members().all(|a| b.get(a.name()).is_some_and(|b| Self::equal(a.value, b)))
            }
            Kind::Object => {
                let b: HashMap<_, _> = b.members().map(|member| (member.name(), member.value)).collect();
                a.members().all(|a| b.get(a.name()).is_some_and(|&b| Self::equal(a.value, b)))
            }
            _ => a.boolean() == b.boolean(),
        }
    }

    fn hash(value: Value) -> u64 {
        let hasher = FixedState::default();
        match value.kind() {
            Kind::Null | Kind::Boolean => hasher.hash_one(value.boolean()),
            Kind::Number => hasher.hash_one(value.number().map(Self::number_key)),
            Kind::String => hasher.hash_one(value.string()),
            Kind::Array => value.items().fold(1, |hash, item| hasher.hash_one((hash, Self::hash(item)))),
            Kind::Object if !Self::is_comparable(value) => hasher.hash_one(value.id()),
            // A sum, because the order of members does not matter.
            Kind::Object => value
                .members()
                .map(|member| hasher.hash_one((member.name(), Self::hash(member.value))))
                .fold(2, u64::wrapping_add),
        }
    }
}

/// The specification's equality: numbers are equal if they are the same decimal.
pub struct Exact;

impl Equality for Exact {
    fn number_key(number: Number) -> impl Hash + Eq {
        number.to_decimal()
    }
}

/// The items of an array, for asking whether a value is among them.
pub struct ValueSet<'a, E> {
    pub list: Value<'a>,
    table: OnceLock<HashTable<Value<'a>>>,
    equality: PhantomData<E>,
}

impl<'a, E: Equality> ValueSet<'a, E> {
    pub fn new(list: Value<'a>) -> Self {
        ValueSet { list, table: OnceLock::new(), equality: PhantomData }
    }

    pub fn contains(&self, value: Value) -> bool {
        if self.list.len() <= FEW {
            return self.list.items().any(|item| E::equal(item, value));
        }
        let table = self.table.get_or_init(|| {
            let mut table = HashTable::with_capacity(self.list.len());
            for item in self.list.items() {
                table
                    .entry(E::hash(item), |&other| E::equal(item, other), |&item| E::hash(item))
                    .or_insert(item);
            }
            table
        });
        table.find(E::hash(value), |&item| E::equal(item, value)).is_some()
    }
}

/// For each item that equals an earlier one, in order: the place of the nearest such, and its own.
pub fn twins<'a, E: Equality>(
    items: impl Iterator<Item = (usize, Value<'a>)>,
) -> impl Iterator<Item = (usize, usize)> {
    let mut latest: HashTable<Sighting> = HashTable::with_capacity(FEW);
    items.filter_map(move |(place, item)| {
        let hash = E::hash(item);
        let is_twin = |seen: &Sighting| seen.hash == hash && E::equal(seen.item, item);
        let entry = latest.entry(hash, is_twin, |seen| seen.hash);
        let seen = entry.or_insert(Sighting { hash, place, item }).into_mut();
        let earlier = std::mem::replace(&mut seen.place, place);
        (earlier != place).then_some((earlier, place))
    })
}

/// An item, and the last place at which it or its equal stood.
struct Sighting<'a> {
    hash: u64,
    place: usize,
    item: Value<'a>,
}
