//! Bounds the paths in a result.

use super::{Path, PathStep};
use crate::limits;

/// Ends a list whose paths are very long. Each entry repeats the keys above it, so one long key could
/// otherwise fill the memory.
#[derive(Default)]
pub struct PathBudget {
    /// Bytes of path beyond the usual length.
    spent: usize,
}

impl PathBudget {
    pub fn has_room(&self) -> bool {
        self.spent < limits::LONG_PATH_BYTES
    }

    /// Counts the paths of one entry, and says whether there was room for it.
    pub fn take(&mut self, bytes: usize) -> bool {
        let has_room = self.has_room();
        self.spent = self.spent.saturating_add(bytes.saturating_sub(limits::USUAL_PATH_BYTES));
        has_room
    }

    /// For a list that must be whole. Once there is no room, it gives the pointer of the nearest value around this one
    /// whose path has the usual length.
    pub fn pointer(&mut self, mut path: Path) -> String {
        if !self.has_room() {
            let mut bytes = 0;
            path.0.retain(|step| {
                bytes += if let PathStep::Member(member) = step { member.name().len() + 1 } else { 2 };
                bytes <= limits::USUAL_PATH_BYTES
            });
        }
        let pointer = path.pointer();
        self.take(pointer.len());
        pointer
    }
}
