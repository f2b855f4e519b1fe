//! Values and names as sets, so that comparing two long lists does not compare every pair.

use std::hash::BuildHasher;

use hashbrown::{DefaultHashBuilder, HashMap, HashSet};

use super::Json;
use crate::text::json::Kind;

/// A list of values, for asking whether it has one by JSON Schema's equality.
#[derive(Default)]
pub struct Among<'j, 'a> {
    hasher: DefaultHashBuilder,
    by_hash: HashMap<u64, Vec<&'j Json<'a>>>,
}

impl<'j, 'a> Among<'j, 'a> {
    pub fn new(values: &'j [Json<'a>]) -> Self {
        let mut among = Among::default();
        for value in values {
            among.by_hash.entry(among.hash(value)).or_default().push(value);
        }
        among
    }

    pub fn has(&self, value: &Json) -> bool {
        self.by_hash.get(&self.hash(value)).is_some_and(|alike| alike.iter().any(|other| other.equals(value)))
    }

    /// Equal values have the same hash, however their numbers are spelt and their members ordered.
    fn hash(&self, value: &Json) -> u64 {
        if value.is(Kind::Number) {
            // Adding zero turns -0 into 0.
            return self.hasher.hash_one(value.number().map(|number| (number + 0.0).to_bits()));
        }
        let mut hash = self.hasher.hash_one(&value.text);
        for (index, child) in value.children.iter().enumerate() {
            let position = if value.is(Kind::Array) { index } else { 0 };
            hash = hash.wrapping_add(self.hasher.hash_one((position, &child.name, self.hash(child))));
        }
        hash
    }
}

/// The values in order, without those that are written the same as an earlier one.
pub fn distinct<'j, 'a: 'j>(values: impl Iterator<Item = &'j Json<'a>>) -> Vec<Json<'a>> {
    let mut seen = HashSet::new();
    values.filter(|value| seen.insert(value.to_json())).cloned().collect()
}

/// Those of `names` that are not in `others`, each once.
pub fn names_missing<'n>(mut names: Vec<&'n str>, others: Vec<&'n str>) -> Vec<&'n str> {
    let mut seen: HashSet<&str> = others.into_iter().collect();
    names.retain(|name| seen.insert(name));
    names
}
