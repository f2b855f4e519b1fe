//! Reads JSON and YAML, writes JSON, and keeps track of where each value stands in the pasted text.

pub mod excerpt;
pub mod json;
pub mod writer;
pub mod yaml;
