//! How a program that runs the core in its own process keeps control of it, as the Python package does.
//!
//! A native thread cannot be killed. So the core calls the host now and then, and the host ends a call by unwinding
//! from there, with [`std::panic::resume_unwind`]. A schema stays usable afterwards.
//! In WebAssembly there is no host, and none of this is compiled: the worker is killed instead.

use std::sync::OnceLock;

/// A walk calls [`Host::pulse`] each time it has taken this many steps, which is well under a millisecond.
const STEPS_PER_PULSE: u64 = 1 << 16;

/// What the core asks of the program that it runs in.
pub trait Host: Sync {
    /// Whether spans count code points, as Python's strings do, in place of UTF-16 units.
    fn counts_code_points(&self) -> bool;

    /// Called often during long work, on the thread that does it.
    fn pulse(&self);

    /// Whether the pattern matches. Nothing bounds the time or the memory of [`Backtracking::run`], and it gives no
    /// pulse, so the host should call it in a process that it can kill.
    fn backtrack(&self, search: Backtracking) -> bool;

    /// Runs the check of one record of a batch. If the host cuts it short, it gives the sentence that says why.
    fn check_record(&self, check: &mut dyn FnMut()) -> Result<(), String>;
}

/// A match that may never end.
#[derive(Clone, Copy)]
pub struct Backtracking<'s> {
    /// In UTF-8, except that it may hold lone surrogates.
    pub pattern: &'s [u8],
    /// As in JavaScript.
    pub flags: &'s str,
    /// What is searched.
    pub string: &'s str,
}

static HOST: OnceLock<&'static dyn Host> = OnceLock::new();

/// Sets the host for the whole process. Call it before any check. Only the first call has an effect.
pub fn install(host: &'static dyn Host) {
    HOST.get_or_init(|| host);
}

#[inline]
pub fn installed() -> Option<&'static dyn Host> {
    if cfg!(target_family = "wasm") { None } else { HOST.get().copied() }
}

#[inline]
pub fn counts_code_points() -> bool {
    installed().is_some_and(Host::counts_code_points)
}

#[cold]
pub fn pulse() {
    if let Some(host) = installed() {
        host.pulse();
    }
}

/// Takes steps from a walk's budget, and gives a pulse when one is due. Nothing if too few are left.
#[inline(always)]
pub fn spend(budget: u64, steps: usize) -> Option<u64> {
    let left = budget.checked_sub(steps as u64)?;
    if !cfg!(target_family = "wasm") && budget / STEPS_PER_PULSE != left / STEPS_PER_PULSE {
        pulse();
    }
    Some(left)
}

#[inline]
pub fn check_record(check: &mut dyn FnMut()) -> Result<(), String> {
    let Some(host) = installed() else {
        check();
        return Ok(());
    };
    host.check_record(check)
}
