//! The id of each record and whether it passed, which is all that pairing two runs needs.

use std::fmt::Write;

use serde::{Deserialize, Serialize};

/// The records that have an id, packed for a comparison to read.
// There can be millions. As one text, with a line such as `-12 q7` for each, they take little memory and are quick to
// copy between a worker and its host.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
pub struct Cases(String);

#[derive(Clone, Copy)]
pub struct Case<'c> {
    pub id: &'c str,
    /// Which record it is, from 1.
    pub number: u64,
    pub passed: bool,
}

impl Cases {
    pub(super) fn push(&mut self, Case { id, number, passed }: Case) {
        let id = if id.contains('\n') { &id.replace('\n', "\\n") } else { id };
        // Writing to a string cannot fail.
        _ = writeln!(self.0, "{}{number} {id}", if passed { '+' } else { '-' });
    }

    pub(super) fn append(&mut self, later: &Cases) {
        self.0.push_str(&later.0);
    }

    pub(super) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// Past 32 MiB none are kept, so that a log of any length takes bounded memory.
    pub(super) fn are_too_many(&self) -> bool {
        self.0.len() > 32 << 20
    }

    pub(super) fn iter(&self) -> impl Iterator<Item = Case<'_>> {
        self.0.split('\n').filter_map(|line| {
            let (result, id) = line.split_once(' ')?;
            Some(Case { id, number: result.get(1..)?.parse().ok()?, passed: result.starts_with('+') })
        })
    }
}
