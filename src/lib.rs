//! Finds everything in a model's JSON answer that does not fit its schema, and says what Ajv would answer.
//!
//! ```
//! use misfit::{Options, Status, Verdict};
//!
//! let schema = r#"{"properties": {"qty": {"type": "integer", "minimum": 1}}}"#;
//! let report = misfit::check(schema, r#"{"qty": 0}"#, &Options::default());
//!
//! assert_eq!(report.status, Status::Invalid);
//! assert_eq!(report.violations[0].path, "$.qty");
//! assert_eq!(report.violations[0].message, "Expected at least 1, but found 0.");
//! assert!(matches!(report.verdict, Verdict::Refused { message, .. } if message == "must be >= 1"));
//! ```
//!
//! The crate does no I/O, and no input makes it panic. Only a pattern that looks around or refers back
//! can make a check run without end, so run the schemas of strangers where you can kill them.
//!
//! A call that finds too little stack for the deepest input moves to a larger one, so a default thread will do.

#![warn(missing_docs)]

// Each module uses only those above it.
// The blank lines keep rustfmt from sorting them.
pub mod limits;
mod stack;
mod target;

mod json;

mod excerpt;

mod edit;
mod yaml;

mod indent;
mod schema;

mod gates;
mod paste;
mod records;
mod validate;

mod options;
mod report;

mod advice;
pub mod providers;

mod prepared;

mod assess;
mod check;
mod defaults;
mod explain;
mod repair;
pub mod tool;

pub mod batch;

mod api;

#[cfg(test)]
mod typescript;

pub use advice::retry_prompt;
pub use api::{Schema, check, repair};
pub use defaults::Warning;
pub use explain::{ExplainedNode, Explanation};
pub use gates::GateName;
pub use indent::indent;
pub use json::{BadPath, JsonPath, Span};
pub use options::Options;
pub use paste::Text;
pub use repair::{Edit, Repair};
pub use report::*;
pub use schema::{Draft, SlowMatch, watch_patterns};
