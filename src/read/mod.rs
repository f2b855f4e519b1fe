//! Finds the schemas, the answers and a log's records in what was pasted.

pub mod answers;
pub mod keys;
pub mod logs;
pub mod prose;
pub mod schemas;
pub mod source;
mod text;

pub use text::{Side, Text};
