//! What the readers of Zod and of TypeScript's types share: oxc's parser, the names that a file declares, and the
//! values of its constants.

mod builtins;
mod depth;
mod evaluate;
mod expressions;
mod functions;
mod modules;
mod names;
mod outline;
mod parse;
mod regex;
pub mod schema;
mod value;
mod walk;

pub use evaluate::Evaluator;
pub use modules::{MAIN, ModuleId};
pub use names::Scope;
pub use outline::{Site, TypeDeclaration};
pub use regex::{Regex, escape};
pub use value::{Closure, Entry, Literal, Members, Unknown, Value, trim};
pub use walk::HANDING_KEYS;

use crate::text::json::Range;
use crate::text::tree::Json;

pub const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;

/// A stretch of the pasted code.
pub type Place = oxc_span::Span;

pub fn range(place: Place) -> Range {
    place.start as usize..place.end as usize
}

/// The value, pointing at the code that it came from.
pub fn placed(json: Json<'static>, place: Place) -> Json<'static> {
    Json { place: Some(range(place)), ..json }
}

/// A finite number, as JavaScript writes it.
pub fn numeral(number: f64) -> Json<'static> {
    Json::numeral(ryu_js::Buffer::new().format(number))
}
