//! Words for people: sentences, hints, and the causes of a disagreement. Nothing here changes a result.

pub mod estimates;
pub mod gate;
mod hints;
mod issues;
mod near;
mod places;
pub mod reading;
mod retry;
mod sentences;
pub mod slips;
pub mod whole;
pub mod words;

pub use hints::Hints;
pub use issues::{describe_issue, schema_issues};
pub use places::SchemaPlaces;
pub use retry::retry_prompt;
pub use sentences::{branch_label, rule_phrase, sentence};
