//! Turns a string into one byte for each character, which is what the automaton reads.
//!
//! ASCII stands for itself. The other characters share a symbol wherever no class of the pattern tells them
//! apart. So an automaton needs no states for UTF-8, and a lone surrogate is a character like any other.

use std::borrow::Cow;

use regress::Regex;

use super::tree::{Class, PatternTree, has_property, is_in};
use crate::order::Order;
use crate::text::json::wtf8;

const ASCII: u32 = 128;
/// Each property doubles the table of symbols.
const MOST_PROPERTIES: usize = 8;
/// Bounds the work of filling that table.
const MOST_COMPARISONS: usize = 20_000_000;

/// One bit for each symbol: those of ASCII, and then the others.
#[derive(Clone, Copy, Default)]
pub struct SymbolSet([u64; 4]);

impl SymbolSet {
    pub fn insert(&mut self, symbol: u8) {
        self.0[usize::from(symbol / 64)] |= 1 << (symbol % 64);
    }

    pub fn contains(&self, symbol: u8) -> bool {
        self.0[usize::from(symbol / 64)] & 1 << (symbol % 64) != 0
    }

    pub fn overlaps(&self, other: &SymbolSet) -> bool {
        self.0.iter().zip(other.0).any(|(own, other)| own & other != 0)
    }

    fn inverted(self) -> SymbolSet {
        SymbolSet(self.0.map(|bits| !bits))
    }

    /// The first and last symbol of each run.
    pub fn runs(&self) -> Vec<(u8, u8)> {
        let mut runs: Vec<(u8, u8)> = Vec::new();
        for symbol in (0..=u8::MAX).filter(|&symbol| self.contains(symbol)) {
            match runs.last_mut() {
                Some((_, last)) if *last + 1 == symbol => *last = symbol,
                _ => runs.push((symbol, symbol)),
            }
        }
        runs
    }
}

pub struct Alphabet {
    /// The symbols of each of the tree's classes.
    pub classes: Vec<SymbolSet>,
    /// The classes' ranges cut Unicode into stretches. This has the first code point of each.
    stretches: Vec<u32>,
    /// For each stretch, and within it for each combination of properties.
    symbols: Vec<u8>,
    properties: Vec<Regex>,
}

impl Alphabet {
    /// Nothing if the pattern tells more kinds of character apart than a byte can.
    pub fn new(tree: &PatternTree) -> Option<Alphabet> {
        let ranges = tree.classes.iter().flat_map(|class| &class.ranges);
        let edges = ranges.clone().flat_map(|&(first, last)| [first, last + 1]);
        let mut stretches: Vec<u32> = edges.filter(|&edge| edge > ASCII).chain([ASCII]).collect();
        stretches.order_by(Ord::cmp);
        stretches.dedup();
        if tree.properties.len() > MOST_PROPERTIES {
            return None;
        }
        let combinations = 1 << tree.properties.len();
        if (ranges.count() + tree.classes.len()) * combinations > MOST_COMPARISONS / stretches.len() {
            return None;
        }

        let mut classes: Vec<_> =
            tree.classes.iter().map(|class| ascii_in(class, &tree.properties)).collect();
        let mut symbols = Vec::with_capacity(stretches.len() * combinations);
        // For each symbol past ASCII, which classes list it.
        let mut memberships: Vec<Vec<bool>> = Vec::new();
        for &point in &stretches {
            for held in 0..combinations {
                let membership: Vec<_> = tree.classes.iter().map(|class| lists(class, point, held)).collect();
                let known = memberships.iter().position(|known| *known == membership);
                let symbol = u8::try_from(ASCII as usize + known.unwrap_or(memberships.len())).ok()?;
                symbols.push(symbol);
                if known.is_none() {
                    for (class, _) in classes.iter_mut().zip(&membership).filter(|(_, is_listed)| **is_listed)
                    {
                        class.insert(symbol);
                    }
                    memberships.push(membership);
                }
            }
        }
        for (symbols, _) in classes.iter_mut().zip(&tree.classes).filter(|(_, class)| class.is_negated) {
            *symbols = symbols.inverted();
        }
        Some(Alphabet { classes, stretches, symbols, properties: tree.properties.clone() })
    }

    pub fn spell<'t>(&self, string: &'t [u8]) -> Cow<'t, [u8]> {
        if string.is_ascii() {
            return Cow::Borrowed(string);
        }
        wtf8::code_points(string).map(|point| self.symbol(point)).collect()
    }

    pub fn symbol(&self, point: u32) -> u8 {
        if point < ASCII {
            return point as u8;
        }
        let stretch = self.stretches.partition_point(|&start| start <= point) - 1;
        let held = self.properties.iter().enumerate().filter(|(_, property)| has_property(property, point));
        let combination: usize = held.map(|(index, _)| 1 << index).sum();
        self.symbols[stretch << self.properties.len() | combination]
    }
}

/// Whether the class lists a code point whose properties are the bits of `held`. Negation comes later.
fn lists(class: &Class, point: u32, held: usize) -> bool {
    is_in(&class.ranges, point) || class.properties.iter().any(|index| held & 1 << index != 0)
}

fn ascii_in(class: &Class, properties: &[Regex]) -> SymbolSet {
    let mut listed = SymbolSet::default();
    for &(first, last) in &class.ranges {
        (first..=last.min(ASCII - 1)).for_each(|point| listed.insert(point as u8));
    }
    for &index in &class.properties {
        (0..ASCII)
            .filter(|&point| has_property(&properties[index], point))
            .for_each(|point| listed.insert(point as u8));
    }
    listed
}
