//! Finds everything in a model's JSON answer that does not fit its schema, and says what Ajv would answer.
//!
//! ```
//! use misfit::{Options, Outcome, Verdict};
//!
//! let schema = r#"{"properties": {"qty": {"type": "integer", "minimum": 1}}}"#;
//! let report = misfit::check(schema, r#"{"qty": 0}"#, &Options::default());
//!
//! assert_eq!(report.outcome, Outcome::Failed);
//! assert_eq!(report.violations[0].path, "$.qty");
//! assert_eq!(report.violations[0].message, "Expected at least 1, but found 0.");
//! assert!(matches!(report.verdict, Verdict::Refused { message, .. } if message == "must be >= 1"));
//! ```
//!
//! [`Report::outcome`] is the one answer to "did it pass?". The rest of a report says why.
//!
//! The crate does no I/O, and no input makes it panic. Only a pattern that looks around or refers back
//! can make a check run without end, so run the schemas of strangers where you can kill them.
//!
//! A call that finds too little stack for the deepest input moves to a larger one, so a default thread will do.

#![warn(missing_docs)]

// In the order of the way through: texts are read, an answer is validated and assessed, and that is put into words.
// The blank lines keep rustfmt from sorting them.
mod text;

mod phrases;

mod read;

mod gates;
mod options;
pub mod providers;

mod assess;
mod report;

mod jobs;

mod api;

pub use api::{BatchCommand, BatchFormat, Log, Mistake, Schema, call, check, host, repair, schema_of};
pub use gates::{GateName, validator};
pub use jobs::defaults::Warning;
pub use jobs::explain::{ExplainedNode, Explanation};
pub use jobs::repair::{Edit, Repair, RestoreOffer};
pub use jobs::schema_of::{PlainSchema, UnreadPlace};
pub use jobs::{batch, tool};
pub use misfit_engine::limits;
use misfit_engine::{order, schema, validate};
pub use options::{Decider, Options};
pub use read::Text;
pub use report::advice::retry_prompt;
pub use report::*;
pub use schema::{Draft, SlowMatch, watch_patterns};
pub use text::indent::indent;
pub use text::json::{BadPath, JsonPath, Span};
