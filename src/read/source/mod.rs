//! Reads a schema that was pasted as source code. Nothing is ever run.
//!
//! This folder is the frame that the languages share, and each language has a reader in a folder of its own.
//!
//! 1. `language` tells the language, and `code` cuts the code out of fences, a REPL's prompts and indentation.
//! 2. The reader is given an [`Input`]. It lists the code's [`Definition`]s, and passes them to [`Input::offer`].
//! 3. `offer` finds the root, and calls the reader back for the [`Schemas`] of each definition that is needed.
//! 4. `read::schemas` makes a choice of each definition.
//!
//! A definition has two schemas. `printed` is what the library itself would print: the list of violations, Ajv and
//! the providers get that one. `checked` is what the library really does, and its estimate in `gates` reads it.
//! It is JSON Schema too, and a subschema may have further keywords, called facts, for what JSON Schema cannot say:
//! `{"type": "integer", "strict": true}`. A reader and its library's estimate agree on their names, and the estimate
//! asks for one with `Parse::fact`.
//!
//! Zod's estimate is the exception. The order of its checks and wrappers matters, so it walks the declared types in
//! [`Schemas::zod`], and not facts in `checked`.
//!
//! Whatever a reader does not know or cannot run, it passes to [`UnreadPlaces::mark`], with the subschema of
//! `checked` that it affects. An answer that reaches that subschema is then never passed. Code that the library
//! would refuse to build is marked in the same way, and every answer reaches it.
//!
//! Every range and every node's `place` is in [`Input::code`]. What comes from a supplied file is placed at the name
//! that leads to it. A node without a place gets its parent's.

mod by_name;
mod code;
mod files;
mod javascript;
mod language;
mod offer;
pub mod pydantic;
mod repl;
mod typescript;
mod unread;
pub mod zod;

use std::collections::BTreeMap;

pub use files::Files;
pub use language::{Language, Unsupported};
pub use offer::{Definition, Offer, Schemas};
pub use unread::{Reach, Unread, UnreadPlaces};

use crate::limits::{self, Limit};
use crate::schema::Unreadable;
use crate::text::excerpt::{Excerpt, Origin};
use crate::text::json::{Fault, FaultKind, Range};

/// What a reader is given.
pub struct Input<'i> {
    /// Without fences, or the indentation that all its lines share.
    pub code: &'i str,
    pub files: Files<'i>,
    language: Language,
    origin: &'i Origin,
    /// The name of the definition that the user chose.
    picked: Option<&'i str>,
}

/// Why a parser gave no tree.
enum Unparsed {
    /// With the parser's message.
    Syntax(String, Range),
    Limit(Limit),
}

impl Input<'_> {
    fn unreadable(&self, unparsed: Unparsed) -> Unreadable {
        match unparsed {
            Unparsed::Syntax(message, range) => Unreadable::Code {
                language: self.language.written_in(),
                message,
                range: self.origin.locate(range),
            },
            Unparsed::Limit(limit) => past_limit(limit),
        }
    }
}

/// For a reader whose own recursion or output has gone past one of the `limits::SOURCE_…`.
fn past_limit(limit: Limit) -> Unreadable {
    Unreadable::Json(Fault { kind: FaultKind::Limit(limit), at: 0 })
}

/// Nothing if the code defines no schema.
pub fn read(
    pasted: &Excerpt,
    language: Language,
    documents: &BTreeMap<String, String>,
    picked: Option<&str>,
) -> Result<Option<Offer>, Unreadable> {
    let Excerpt { text, origin } = code::take(pasted, language);
    check_size(&text).map_err(past_limit)?;
    let input = Input { code: &text, files: Files::new(documents), language, origin: &origin, picked };
    let offer: Offer = match language {
        Language::Pydantic => pydantic::read(&input)?,
        Language::Zod => zod::read(&input)?,
        Language::TypeScript => typescript::read(&input)?,
    };
    Ok(Some(offer).filter(|offer| !offer.definitions.is_empty()))
}

/// The parsers recurse on brackets, so their depth is limited before one runs. Those in strings count too.
fn check_size(code: &str) -> Result<(), Limit> {
    if code.len() > limits::SOURCE_BYTES {
        return Err(Limit::Bytes(limits::SOURCE_BYTES));
    }
    let mut depth = 0_usize;
    for byte in code.bytes() {
        match byte {
            b'(' | b'[' | b'{' if depth == limits::SOURCE_NESTING => return Err(Limit::Nesting(depth)),
            b'(' | b'[' | b'{' => depth += 1,
            b')' | b']' | b'}' => depth = depth.saturating_sub(1),
            _ => {}
        }
    }
    Ok(())
}
