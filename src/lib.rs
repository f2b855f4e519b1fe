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

#![warn(missing_docs)]

// Each module uses only those above it.
pub mod limits;
mod stack;

mod json;

mod edit;
mod excerpt;

mod yaml;

mod indent;

mod schema;

mod paste;
mod records;

mod validate;

mod gates;

mod options;
mod report;
mod target;

mod advice;

pub mod providers;

mod prepared;

mod assess;

mod check;

mod defaults;
mod explain;

pub mod tool;

pub mod batch;
mod repair;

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
