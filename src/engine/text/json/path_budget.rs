//! Bounds the paths in a result.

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
}
