//! Ending a call that takes too long, and saying so.
//!
//! A program that runs the core in its own process, as the Python package does, [`install`]s a [`Host`], which the core
//! calls now and then. To end a call, the host unwinds from there with [`std::panic::resume_unwind`], and catches that
//! outside the core. The schema stays usable. JavaScript kills a worker instead. Both word it through [`Stoppage`].

use std::fmt;

pub use misfit_engine::host::{Backtracking, Host, install};
use serde::{Deserialize, Serialize};

use super::Schema;
use crate::phrases::clip;
use crate::report::{Report, compose};
use crate::text::json::wtf8;

const SHOWN_PATTERN_CHARACTERS: usize = 100;

/// Why a host ended a check. Its `Display` is a sentence or two for the user.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS), ts(optional_fields))]
pub struct Stoppage {
    /// What went wrong.
    pub reason: StopReason,
    /// The pattern to blame.
    pub pattern: Option<Suspect>,
}

/// What ended a check.
#[derive(Clone, Debug, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum StopReason {
    /// The check took longer than so many seconds.
    Deadline(f64),
    /// The caller asked for it.
    Caller,
    /// The worker crashed, as these words describe.
    Crash(String),
    /// The process for [`Host::backtrack`] could not be started or has died, as these words describe.
    NoProcess(String),
}

/// A pattern, as [`watch_patterns`](crate::watch_patterns) named it.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub struct Suspect {
    /// As the schema has it.
    pub source: String,
    /// Which place in the schema it is, if several have the same pattern.
    pub copy: u32,
    /// `false` if the host did not follow each of its many matches, and so only suspects it.
    pub is_running: bool,
}

impl fmt::Display for Stoppage {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match &self.reason {
            StopReason::Deadline(seconds) => write!(out, "The check was stopped after {seconds} s."),
            StopReason::Caller => write!(out, "The check was stopped."),
            StopReason::Crash(cause) => write!(out, "The worker crashed ({cause}), and was replaced."),
            StopReason::NoProcess(cause) => write!(
                out,
                "The check was stopped, because the process for patterns that backtrack failed: {cause}."
            ),
        }?;
        let Some(Suspect { source, is_running, .. }) = &self.pattern else { return Ok(()) };
        let shown = wtf8::quote(clip(source, SHOWN_PATTERN_CHARACTERS).as_bytes());
        if *is_running {
            write!(out, " The pattern {shown} was running.")?;
        } else {
            write!(out, " The likely cause is the pattern {shown}.")?;
        }
        write!(out, " A pattern that backtracks can hang Ajv too.")
    }
}

impl Schema {
    /// The report on a check that the host has ended. It points at the pattern to blame.
    pub fn stopped(&self, stoppage: &Stoppage) -> Report {
        let span = stoppage.pattern.as_ref().and_then(|found| self.pattern_span(&found.source, found.copy));
        compose::stopped(stoppage.to_string(), span)
    }
}
