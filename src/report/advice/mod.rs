//! Words for people: sentences, notes, hints and the retry prompt.
//!
//! A check's status and verdict are settled before any of this runs. A hint may carry an edit, which a repair applies.

pub mod answer_notes;

pub mod complaints;
pub mod estimates;
pub mod gate;
mod hints;
mod issues;
pub mod moved;
pub mod near;
mod notes;
mod places;
mod retry;
mod runaway;
pub mod schema_notes;
mod sentences;
pub mod slips;
pub mod unreadable;

pub use hints::{HintFinder, HintIndex, Wanted};
pub use issues::{describe_issue, schema_issues};
pub use notes::{BodyNotes, Notes};
pub use places::SchemaPlaces;
pub use retry::{has_corrections, retry_prompt};
pub use sentences::{branch_label, branch_name, past_limit, rule_phrase, sentence, unmatchable};
