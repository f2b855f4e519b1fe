//! Shares out the memory for automata among a schema's patterns.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use super::tree::PatternTree;
use crate::limits;

/// Each pattern may have this many terms, and two for each byte of its text, without drawing on the shared room.
const FREE_TERMS: usize = 100;

/// The terms that the patterns of one schema have taken. `.{0,4000}` is nine bytes, and half a megabyte as an automaton.
#[derive(Clone, Default)]
pub struct AutomatonRoom(Arc<AtomicUsize>);

impl AutomatonRoom {
    /// Takes the room for this pattern's automaton, if there is enough.
    pub fn take(&self, tree: &PatternTree, source: &[u8]) -> bool {
        let terms = tree.root.written_out();
        let drawn = terms.saturating_sub(FREE_TERMS + 2 * source.len());
        let add = |taken: usize| Some(taken + drawn).filter(|&sum| sum <= limits::SCHEMA_PATTERN_TERMS);
        terms <= limits::PATTERN_TERMS
            && self.0.fetch_update(Ordering::Relaxed, Ordering::Relaxed, add).is_ok()
    }
}
