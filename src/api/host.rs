//! For a program that runs the core in its own process, and must be able to end a call: the Python package is one.
//!
//! It [`install`]s a [`Host`], which the core calls now and then. To end a call, the host unwinds from there with
//! [`std::panic::resume_unwind`], and catches that outside the core. The schema stays usable.

use std::fmt;
use std::time::Duration;

pub use misfit_engine::host::{Backtracking, Host, install};

use super::Schema;
use crate::phrases::clip;
use crate::report::{Report, compose};
use crate::text::json::wtf8;

const SHOWN_PATTERN_CHARACTERS: usize = 100;

/// Why a host ended a check. Its `Display` is a sentence or two for the user.
#[derive(Clone, Debug)]
pub struct Stoppage {
    /// What went wrong.
    pub reason: StopReason,
    /// The pattern that was running and its `copy`, as [`watch_patterns`](crate::watch_patterns) told them.
    pub pattern: Option<(String, u32)>,
}

/// See [`Stoppage`].
#[derive(Clone, Debug)]
pub enum StopReason {
    /// The check took longer than this.
    Deadline(Duration),
    /// The process for [`Host::backtrack`] could not be started or has died, as these words describe.
    NoProcess(String),
}

impl fmt::Display for Stoppage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.reason {
            StopReason::Deadline(timeout) => {
                write!(out, "The check was stopped after {} s.", timeout.as_secs_f64())?
            }
            StopReason::NoProcess(cause) => write!(
                out,
                "The check was stopped, because the process for patterns that backtrack failed: {cause}."
            )?,
        }
        let Some((pattern, _)) = &self.pattern else { return Ok(()) };
        let shown = wtf8::quote(clip(pattern, SHOWN_PATTERN_CHARACTERS).as_bytes());
        write!(out, " The pattern {shown} was running. A pattern that backtracks can hang Ajv too.")
    }
}

impl Schema {
    /// The report on a check that the host has ended. It points at the pattern to blame.
    pub fn stopped(&self, stoppage: &Stoppage) -> Report {
        let span = stoppage.pattern.as_ref().and_then(|(pattern, copy)| self.pattern_span(pattern, *copy));
        compose::stopped(stoppage.to_string(), span)
    }
}
