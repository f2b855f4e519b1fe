//! Text to a flat list of nodes with positions.
//!
//! One reader takes both JSON and what models write in its place. Each departure from JSON is
//! recorded as a [`Slip`], so a text is JSON exactly when it has no slip and no [`Fault`].

mod compare;
mod containers;
mod forgiving;
mod guessing;
mod number;
mod path;
mod path_budget;
mod position;
mod query;
mod reader;
mod reading;
mod scan;
pub mod spelling;
mod string;
mod syntax;
mod tape;
mod value;
pub mod wtf8;

pub use compare::{Equality, Exact, ValueSet, twins};
pub use forgiving::is_elision;
pub use number::{Decimal, EXACT_DIGITS, Number};
pub use path::{Path, PathStep, Paths, pointer_name, pointer_segment, push_name};
pub use path_budget::PathBudget;
pub use position::{Positions, Span};
pub use query::{BadPath, JsonPath, Selector};
pub use reading::{
    Reading, read, read_members, read_prefix, read_prefix_guessing, read_printed, read_record,
    read_without_braces,
};
pub use string::{Piece, decoded_pieces, pieces_of_literal};
pub use syntax::{Fault, FaultKind, Slip, SlipKind};
pub use tape::Document;
pub use value::{Kind, Member, Value, ValueId};

/// A range of bytes in a text.
pub type Range = std::ops::Range<usize>;

#[cfg(test)]
mod tests;
