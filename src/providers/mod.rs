//! Will a provider take this schema? The check, the place that its error is about, and a rewrite.
//!
//! No provider is called: all of it follows from the table in `rules`.

mod check;
mod enforcement;
mod error;
mod hits;
mod inventory;
mod loops;
#[cfg(test)]
mod manual;
mod moved;
mod report;
mod rewrite;
mod rules;
mod sent;
mod setting;

pub(crate) use check::{MCP_LABEL, check_providers};
pub(crate) use enforcement::Enforcement;
pub(crate) use error::{Diagnosis, ErrorRole, UNMATCHED, find_schema_error};
pub(crate) use moved::MovedConstraints;
pub use report::*;
pub use rewrite::RewriteRequest;
pub(crate) use rewrite::{Restored, RewriteInput, has_shape, restore, rewrite_each, rewrite_for};

pub use crate::read::schemas::target::{Destination, Target, Use};
