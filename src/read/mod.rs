//! Finds the schemas, the answers and a log's records in what was pasted.

pub mod answers;
mod keys;
pub mod logs;
mod prose;
pub mod schemas;
mod text;

pub use text::Text;
