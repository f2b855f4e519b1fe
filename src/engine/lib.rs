//! The part of Misfit that runs for every byte and every value: the JSON reader, the schema compiler and the two walks.
//!
//! It is a crate of its own so that WebAssembly can have it compiled for speed, and the rest of Misfit for size.
//! Use the crate `misfit`. Nothing here is a stable interface.

#![allow(clippy::len_without_is_empty, reason = "these are Misfit's own types, and nothing asks them that")]

// Each module uses only those above it. The blank lines keep rustfmt from sorting them.
pub mod host;
pub mod limits;
pub mod order;

pub mod text;

pub mod schema;

pub mod ajv;
pub mod validate;
