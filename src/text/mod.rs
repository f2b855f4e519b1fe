//! Reads, edits and writes JSON and YAML, and keeps track of where each value stands in the pasted text.

pub mod edit;
pub mod excerpt;
pub mod indent;
pub mod json;
pub mod tree;
pub mod writer;
pub mod yaml;
