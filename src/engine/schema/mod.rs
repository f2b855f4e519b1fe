//! Drafts, references and patterns: a compiled schema, as nodes in one list.

mod compile;
mod draft;
mod expected_keys;
pub mod format;
mod issue;
mod keyword;
mod library;
mod names;
mod node;
mod outline;
mod pattern;
pub mod pointer;
mod reach;
mod shape;
mod sketch;
mod substance;
mod types;
pub mod uri;

pub use compile::{Settings, compile};
pub use draft::Draft;
pub use format::Format;
pub use issue::{Issue, IssueKind};
pub use keyword::{Keyword, KeywordSet, Keywords};
pub use library::{Library, Supplied, Unreadable, meta_schemas};
pub use names::NameTable;
pub use node::{Compiled, Items, LinkId, Members, Node, NodeId, ResourceId, Rule};
pub use outline::{Coverage, Level, Outline, first_object};
pub use pattern::{
    Forecast, Modes, Pattern, PatternFault, Patterns, SlowMatch, Sweeper, Unmatchable, watch_patterns,
    watched,
};
pub use shape::{ValueShape, is_anchor};
pub use sketch::{Sketch, tolerated_edits};
pub use substance::{has_foreign_key, lacks_keywords};
pub use types::Types;
