//! What stands around a protocol's JSON on the wire, in a log or on a console. All protocols share it.

pub mod complaints;
pub mod console;
pub mod events;
pub mod exception;
pub mod http;
pub mod literal;
pub mod parser_error;
pub mod rejection;
pub mod traceback;
