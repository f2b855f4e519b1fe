//! Words for people: sentences, hints, and the causes of a disagreement. A hint may carry the edit that mends its slip.

pub mod answer_box;
mod cause;
pub mod doubts;
pub mod estimates;
pub mod gate;
mod hints;
mod issues;
mod near;
mod notes;
mod places;
mod retry;
pub mod schema_box;
mod sentences;
pub mod slips;
pub mod unreadable;
pub mod words;

pub use cause::{disagreement, sentence_of_cause};
pub use hints::Hints;
pub use issues::{describe_issue, schema_issues};
pub use notes::{BodyNotes, Notes};
pub use places::SchemaPlaces;
pub use retry::{has_corrections, retry_prompt};
pub use sentences::{branch_label, branch_name, rule_phrase, sentence};
