//! Tells a host which pattern is running, since a check that it kills can tell it nothing afterwards.

use std::cell::Cell;

/// The start or the end of a match that could take long.
#[derive(Clone, Copy, Debug)]
pub enum SlowMatch<'p> {
    /// The engine is about to start.
    Begins {
        /// As the schema has it.
        pattern: &'p str,
        /// Tells apart the places that have the same pattern, for [`Schema::pattern_span`](crate::Schema::pattern_span).
        copy: u32,
        /// The length of the string.
        bytes: usize,
    },
    /// The engine has returned.
    Ends,
}

thread_local! {
    static WATCHER: Cell<Option<fn(SlowMatch)>> = const { Cell::new(None) };
}

/// Does some work on this thread, and calls `watcher` around each match in it that could take long.
pub fn watch_patterns<T>(watcher: fn(SlowMatch), work: impl FnOnce() -> T) -> T {
    let outer = WATCHER.replace(Some(watcher));
    let result = work();
    WATCHER.set(outer);
    result
}

/// Runs a match that could take long. The other arguments are those of [`SlowMatch::Begins`].
pub fn watched<T>(pattern: &str, copy: u32, bytes: usize, search: &mut dyn FnMut() -> T) -> T {
    tell(SlowMatch::Begins { pattern, copy, bytes });
    let found = search();
    tell(SlowMatch::Ends);
    found
}

fn tell(event: SlowMatch) {
    if let Some(watcher) = WATCHER.get() {
        watcher(event);
    }
}
