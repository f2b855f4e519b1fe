//! Edits JSON and lays it out, keeping what the user wrote. The engine reads and writes it.

pub mod edit;
pub mod indent;
pub mod pattern;
pub mod tree;

pub use misfit_engine::text::{excerpt, json, writer, yaml};
