//! What a provider objects to in a schema, the place that its error is about, and the edits that mend it.
//!
//! No provider is called: all of it follows from the table in `rules`.

mod enforcement;
mod error;
mod hits;
mod inventory;
mod loops;
#[cfg(test)]
mod manual;
mod moved;
mod report;
mod request;
mod rewrite;
mod rules;
mod sent;
mod setting;

pub(crate) use enforcement::Enforcement;
pub(crate) use error::{Diagnosis, ErrorRole, UNMATCHED, find_schema_error};
pub(crate) use hits::{Hit, with_hits};
pub(crate) use moved::MovedConstraints;
pub use report::*;
pub use request::RewriteRequest;
pub(crate) use rewrite::{Obstacle, RawChange, Remedy, Rewritten, has_shape, restore, rewrite_one};
pub(crate) use rules::{PASTED_ERROR, RULES_DATE, SHORT_NAME};
pub(crate) use sent::Sent;
pub(crate) use setting::CallSetting;

pub use crate::read::schemas::target::{Destination, Target, Use};
