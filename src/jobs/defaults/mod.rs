//! Fills in a schema's explicit `default`s, as edits to the answer's text.
//!
//! It works in rounds, because a default can have defaults inside it, or decide a branch. So the defaults
//! outside any branch go in first, then those one branch deep, and so on.

mod member_rules;
mod plan;
mod pointer;
mod round;

use hashbrown::HashSet;
pub use pointer::Pointer;
use round::Round;
use serde::Serialize;

use crate::schema::Compiled;
use crate::text::edit::Replacement;
use crate::text::json::{self, Value, ValueId};
use crate::validate::Allowance;

/// A default that was left out.
#[derive(Debug, Serialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[non_exhaustive]
pub struct Warning {
    /// An RFC 6901 pointer to where it would have gone.
    pub path: String,
    /// Why it was left out.
    pub message: String,
}

pub struct Filler<'s, 'a> {
    schema: &'s Compiled<'a>,
    /// The work that may still be done, in all rounds together.
    allowance: Allowance,
    /// How many unions or conditions deep this round may go.
    reach: usize,
    /// Bytes that may still be added.
    room: usize,
    /// Each default so far, with its pointer.
    pub applied: Vec<(Pointer, Value<'a>)>,
    /// Each array or object that went in as a default, with the digest of its pointer. This shows a default
    /// that would go in again inside itself.
    containers: HashSet<(ValueId, u64)>,
    pub warnings: Vec<Warning>,
    pub is_cut_short: bool,
    /// The last round left nothing for another to find.
    is_done: bool,
}

impl<'s, 'a> Filler<'s, 'a> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance, room: usize) -> Self {
        Filler {
            schema,
            allowance,
            reach: 0,
            room,
            applied: Vec::new(),
            containers: Default::default(),
            warnings: Vec::new(),
            is_cut_short: false,
            is_done: false,
        }
    }

    /// The next edits to `text`, which must be JSON. Nothing once all are made.
    pub fn round(&mut self, text: &str) -> Option<Vec<Replacement>> {
        if self.is_cut_short || self.is_done {
            return None;
        }
        let reading = json::read(text);
        self.warnings.clear();
        let Round { prober, replacements, has_deferred, may_uncover_more, .. } =
            Round::run(self, text, reading.value()?);
        self.is_done = !may_uncover_more;
        self.allowance.steps = prober.steps_left();
        if replacements.is_empty() {
            self.reach += 1;
        }
        // After a halt every branch seems to fail, so this round's edits cannot be trusted.
        self.is_cut_short |= prober.halt().is_some();
        if self.is_cut_short {
            self.applied.truncate(self.applied.len() - replacements.len());
            self.warnings.push(Warning {
                path: String::new(),
                message: "A limit was reached, so not every default was filled in.".into(),
            });
            return None;
        }
        if has_deferred || !replacements.is_empty() { Some(replacements) } else { None }
    }
}
