//! Runs the core so that no call can hang the interpreter or take it down.
//!
//! The core gives a pulse now and then. If the deadline has passed or Ctrl+C was pressed, the pulse unwinds out of the
//! core, and the call ends there. A panic is caught at the same place.

use std::cell::RefCell;
use std::panic::{self, AssertUnwindSafe};
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::time::{Duration, Instant};

use misfit::SlowMatch;
use misfit::host::{Backtracking, Host, StopReason, Stoppage, Suspect};
use pyo3::exceptions::{PyRuntimeError, PyTimeoutError};
use pyo3::prelude::*;

use crate::matcher;

pyo3::create_exception!(
    misfit,
    InternalError,
    PyRuntimeError,
    "A bug in Misfit. Only the call that met it is lost."
);

/// How often Python is asked whether Ctrl+C was pressed. Each time takes the GIL.
pub const SIGNAL_INTERVAL: Duration = Duration::from_millis(50);
/// Texts up to this size are checked without releasing the GIL. That takes microseconds, and while another thread
/// is busy, getting the GIL back takes five milliseconds.
const SMALL_BYTES: usize = 16 * 1024;
/// If a small text takes longer than this after all, its check starts again without the GIL.
const MOMENT: Duration = Duration::from_millis(1);

/// Why a call ended early.
pub enum Interruption {
    Stopped(Stoppage),
    /// By a signal's handler, or by the caller's own code.
    Raised(PyErr),
    Panicked(String),
    /// The work is no longer wanted here: it must start again without the GIL, or its batch has ended.
    Abandoned,
}

impl From<Interruption> for PyErr {
    fn from(interruption: Interruption) -> PyErr {
        match interruption {
            Interruption::Stopped(stoppage) => PyTimeoutError::new_err(stoppage.to_string()),
            Interruption::Raised(error) => error,
            Interruption::Panicked(message) => InternalError::new_err(format!("Misfit has a bug: {message}")),
            Interruption::Abandoned => InternalError::new_err("Misfit has a bug: a call was abandoned."),
        }
    }
}

/// Ends the call that is running on this thread. Unlike a panic, it prints nothing.
pub fn interrupt(interruption: Interruption) -> ! {
    panic::resume_unwind(Box::new(interruption))
}

/// The limits of one call that runs without the GIL.
pub struct Watch {
    timeout: Option<Duration>,
    began: Instant,
    last_signal_check: Instant,
    /// For a batch's worker thread, which gets no signals: it is set when the batch has ended.
    pub is_abandoned: Option<Arc<AtomicBool>>,
    /// Take each match that may never end to have failed. That is only for work whose result is a suggestion.
    pub skips_backtracking: bool,
    running_pattern: Option<Suspect>,
}

/// What this thread is doing in the core.
#[derive(Default)]
enum Activity {
    #[default]
    Nothing,
    HoldingGil {
        first_pulse: Option<Instant>,
    },
    Watched(Box<Watch>),
}

thread_local! {
    static ACTIVITY: RefCell<Activity> = const { RefCell::new(Activity::Nothing) };
}

/// Calls that are running without the GIL. One may want it back while it holds a lock of the core's, so no call may
/// meanwhile enter the core with the GIL held: each would wait for the other. It changes only under the GIL.
static DETACHED_CALLS: AtomicUsize = AtomicUsize::new(0);

/// Does the work without the GIL.
pub fn run<T: Send>(
    py: Python,
    timeout: Option<Duration>,
    work: impl FnOnce() -> T + Send,
) -> Result<T, Interruption> {
    DETACHED_CALLS.fetch_add(1, Relaxed);
    let result = py.detach(|| Watch::new(timeout).over(work));
    DETACHED_CALLS.fetch_sub(1, Relaxed);
    result
}

/// As [`run`], for work on so many bytes that does no harm if it is begun twice.
#[inline]
pub fn run_sized<T: Send>(
    py: Python,
    timeout: Option<Duration>,
    bytes: usize,
    work: impl Fn() -> T + Send,
) -> Result<T, Interruption> {
    if bytes <= SMALL_BYTES && DETACHED_CALLS.load(Relaxed) == 0 {
        match during(Activity::HoldingGil { first_pulse: None }, &work) {
            Err(Interruption::Abandoned) => {}
            finished => return finished,
        }
    }
    run(py, timeout, work)
}

/// The caller's validator may itself call Misfit, so the outer activity is put back afterwards.
#[inline]
fn during<T>(activity: Activity, work: impl FnOnce() -> T) -> Result<T, Interruption> {
    ACTIVITY.with(|current| {
        let outer = current.replace(activity);
        let result = catch(work);
        current.replace(outer);
        result
    })
}

#[inline]
fn catch<T>(work: impl FnOnce() -> T) -> Result<T, Interruption> {
    panic::catch_unwind(AssertUnwindSafe(work)).map_err(|payload| match payload.downcast::<Interruption>() {
        Ok(interruption) => *interruption,
        Err(panic) => {
            let message =
                panic.downcast_ref::<String>().map(String::as_str).or(panic.downcast_ref::<&str>().copied());
            Interruption::Panicked(message.unwrap_or("it panicked").into())
        }
    })
}

fn with_watch<T>(change: impl FnOnce(&mut Watch) -> T) -> Option<T> {
    ACTIVITY.with_borrow_mut(
        |activity| if let Activity::Watched(watch) = activity { Some(change(watch)) } else { None },
    )
}

impl Watch {
    pub fn new(timeout: Option<Duration>) -> Watch {
        let now = Instant::now();
        Watch {
            timeout,
            began: now,
            last_signal_check: now,
            is_abandoned: None,
            skips_backtracking: false,
            running_pattern: None,
        }
    }

    /// Does the work on this thread, which must not hold the GIL.
    pub fn over<T>(self, work: impl FnOnce() -> T) -> Result<T, Interruption> {
        let note_pattern = |event: SlowMatch| {
            with_watch(|watch| {
                watch.running_pattern = match event {
                    SlowMatch::Begins { pattern, copy, .. } => {
                        Some(Suspect { source: pattern.into(), copy, is_running: true })
                    }
                    SlowMatch::Ends => None,
                }
            });
        };
        misfit::watch_patterns(note_pattern, || during(Activity::Watched(Box::new(self)), work))
    }

    /// Whether it is time to ask Python about signals.
    fn look_at_clock(&mut self, now: Instant) -> Result<bool, Interruption> {
        if let Some(timeout) = self.timeout.filter(|&timeout| now - self.began > timeout) {
            return Err(self.stop(StopReason::Deadline(timeout.as_secs_f64())));
        }
        if let Some(is_abandoned) = &self.is_abandoned {
            return if is_abandoned.load(Relaxed) { Err(Interruption::Abandoned) } else { Ok(false) };
        }
        let is_due = now - self.last_signal_check >= SIGNAL_INTERVAL;
        if is_due {
            self.last_signal_check = now;
        }
        Ok(is_due)
    }

    fn stop(&mut self, reason: StopReason) -> Interruption {
        Interruption::Stopped(Stoppage { reason, pattern: self.running_pattern.take() })
    }
}

/// Runs Python's signal handlers, which raise `KeyboardInterrupt` after Ctrl+C.
pub fn check_signals() -> PyResult<()> {
    Python::try_attach(|py| py.check_signals()).unwrap_or(Ok(()))
}

fn pulse_at(now: Instant) {
    let are_signals_due = ACTIVITY.with_borrow_mut(|activity| match activity {
        Activity::Nothing => Ok(false),
        Activity::HoldingGil { first_pulse } => {
            if now - *first_pulse.get_or_insert(now) < MOMENT {
                Ok(false)
            } else {
                Err(Interruption::Abandoned)
            }
        }
        Activity::Watched(watch) => watch.look_at_clock(now),
    });
    if are_signals_due.unwrap_or_else(|interruption| interrupt(interruption))
        && let Err(error) = check_signals()
    {
        interrupt(Interruption::Raised(error));
    }
}

/// The core's host.
pub struct Supervisor;

impl Host for Supervisor {
    fn counts_code_points(&self) -> bool {
        true
    }

    fn pulse(&self) {
        pulse_at(Instant::now());
    }

    fn backtrack(&self, search: Backtracking) -> bool {
        match with_watch(|watch| watch.skips_backtracking) {
            None => interrupt(Interruption::Abandoned),
            Some(true) => false,
            Some(false) => matcher::matches(search, || self.pulse()).unwrap_or_else(|cause| {
                let stopped = with_watch(|watch| watch.stop(StopReason::NoProcess(cause)));
                interrupt(stopped.unwrap_or(Interruption::Abandoned))
            }),
        }
    }

    /// Each record has the whole timeout.
    fn check_record(&self, check: &mut dyn FnMut()) -> Result<(), String> {
        let now = Instant::now();
        with_watch(|watch| watch.began = now);
        pulse_at(now);
        catch(check).map_err(|interruption| match interruption {
            Interruption::Stopped(stoppage) => stoppage.to_string(),
            other => interrupt(other),
        })
    }
}
