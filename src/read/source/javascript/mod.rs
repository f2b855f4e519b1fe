//! What the readers of Zod and of TypeScript's types share: oxc's parser, the names that a file declares, and the
//! values of its constants.

mod builtins;
mod depth;
mod evaluate;
mod modules;
mod outline;
mod parse;
mod regex;
mod value;

pub use evaluate::{Evaluator, Scope};
pub use modules::{MAIN, ModuleId};
pub use outline::{Site, TypeDeclaration};
pub use regex::Regex;
pub use value::{Closure, Entry, Literal, Members, Unknown, Value};

use crate::text::json::Range;
use crate::text::tree::Json;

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
