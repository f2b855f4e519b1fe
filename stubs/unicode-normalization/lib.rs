//! Ruff's parser normalises names as Python does, so that `ﬁle` is `file`. Misfit leaves a class unread if the name of
//! a member could change in that way, so every name can stay as it is written.

use std::str::Chars;

/// The one method of the real trait that the parser calls.
pub trait UnicodeNormalization {
    /// The characters, unchanged.
    fn nfkc(&self) -> Chars<'_>;
}

impl UnicodeNormalization for str {
    fn nfkc(&self) -> Chars<'_> {
        self.chars()
    }
}
