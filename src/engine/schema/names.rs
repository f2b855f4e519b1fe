//! Property lookup, prepared when the schema is compiled.

use std::hash::BuildHasher;

use foldhash::fast::FixedState;
use hashbrown::HashTable;

use crate::text::json::wtf8;

/// Up to this many names, a plain search beats hashing.
const FEW: usize = 16;

/// Names in the order that they were added, each with an entry.
pub struct NameTable<'a, T> {
    entries: Vec<(&'a [u8], T)>,
    /// Empty while there are few names.
    places: HashTable<u32>,
    /// The [`mark`] of each name, which rules out most others without a search.
    marks: u64,
}

fn hash(name: &[u8]) -> u64 {
    FixedState::default().hash_one(name)
}

/// One bit, chosen by the name's length and first letter.
#[inline(always)]
fn mark(name: &[u8]) -> u64 {
    1 << ((name.len() + 7 * usize::from(name.first().copied().unwrap_or(0))) % 64)
}

impl<'a, T> NameTable<'a, T> {
    pub fn with_capacity(capacity: usize) -> Self {
        NameTable { entries: Vec::with_capacity(capacity), places: HashTable::new(), marks: 0 }
    }

    /// Adds a name that is not in the table yet, and gives its place.
    pub fn push(&mut self, name: &'a [u8], entry: T) -> usize {
        self.entries.push((name, entry));
        self.marks |= mark(name);
        if self.entries.len() > FEW {
            let hash_at = |place: &u32| hash(self.entries[*place as usize].0);
            self.places.reserve(self.entries.capacity() - self.places.len(), hash_at);
            for place in self.places.len() as u32..self.entries.len() as u32 {
                self.places.insert_unique(hash_at(&place), place, hash_at);
            }
        }
        self.entries.len() - 1
    }

    /// The name's place. Answers mostly keep the schema's order, so the place `likely` is tried first.
    #[inline(always)]
    pub fn find(&self, name: &[u8], likely: usize) -> Option<usize> {
        match self.entries.get(likely) {
            Some((known, _)) if wtf8::same(known, name) => Some(likely),
            _ if self.marks & mark(name) == 0 => None,
            _ => self.search(name),
        }
    }

    fn search(&self, name: &[u8]) -> Option<usize> {
        if self.places.is_empty() {
            return self.entries.iter().position(|(known, _)| wtf8::same(known, name));
        }
        self.places
            .find(hash(name), |&place| wtf8::same(self.name(place as usize), name))
            .map(|&place| place as usize)
    }

    pub fn get(&self, name: &[u8]) -> Option<&T> {
        self.find(name, usize::MAX).map(|place| &self[place])
    }

    pub fn name(&self, place: usize) -> &'a [u8] {
        self.entries[place].0
    }

    pub fn len(&self) -> usize {
        self.entries.len()
    }

    pub fn iter(&self) -> impl Iterator<Item = (&'a [u8], &T)> + Clone {
        self.entries.iter().map(|(name, entry)| (*name, entry))
    }
}

impl<T> std::ops::Index<usize> for NameTable<'_, T> {
    type Output = T;

    fn index(&self, place: usize) -> &T {
        &self.entries[place].1
    }
}

impl<T> std::ops::IndexMut<usize> for NameTable<'_, T> {
    fn index_mut(&mut self, place: usize) -> &mut T {
        &mut self.entries[place].1
    }
}
