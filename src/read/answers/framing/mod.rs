//! What stands around a protocol's JSON on the wire, in a log or on a console. All protocols share it.

pub mod console;
pub mod events;
pub mod exception;
pub mod http;
