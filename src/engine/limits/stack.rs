//! Makes sure that the stack has room for the deepest input that the limits let through.

/// Does the work on a larger stack of the same thread, if too little of this one is left.
#[cfg(not(target_family = "wasm"))]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    // The inputs in tests/stack.rs take up to 4 MiB in a debug build, and 1.25 MiB in an optimised one.
    // So an optimised build stays on a default thread's stack, and pays only for a comparison.
    const NEEDED_KIB: usize = if cfg!(debug_assertions) { 6 * 1024 } else { 1536 };
    const NEEDED_BYTES: usize = NEEDED_KIB * 1024;
    stacker::maybe_grow(NEEDED_BYTES, 2 * NEEDED_BYTES, work)
}

/// WebAssembly's call stack cannot be swapped. The limits are set so that a browser's is enough.
#[cfg(target_family = "wasm")]
pub fn with_room<T>(work: impl FnOnce() -> T) -> T {
    work()
}
