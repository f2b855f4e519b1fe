//! Ruff's parser needs Unicode's names only for escapes such as `"\N{BULLET}"`. Misfit leaves a string with one
//! unread, so any character will do.

/// The same character for every name.
pub fn character(_name: &str) -> Option<char> {
    Some(char::REPLACEMENT_CHARACTER)
}
