//! What callers hand in.

use serde::{Deserialize, Serialize};

use crate::limits::Limit;
use crate::text::json::{Fault, FaultKind};

/// One of the two texts.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The schema.
    Schema,
    /// The answer.
    Answer,
}

/// A schema's or an answer's text. Anything that takes one also takes a `&str` or `&[u8]`.
#[derive(Clone, Copy)]
pub enum Text<'t> {
    /// Text that is already decoded.
    Str(&'t str),
    /// UTF-8, with or without a byte-order mark. Other bytes are reported, never replaced.
    Bytes(&'t [u8]),
}

impl<'t> Text<'t> {
    /// The text as far as it can be read, and what is wrong with the rest.
    pub(crate) fn decode(self, most_bytes: usize) -> (&'t str, Option<Fault>) {
        match self {
            Text::Str(text) if text.len() <= most_bytes => (text, None),
            Text::Bytes(bytes) if bytes.len() <= most_bytes => {
                let bytes = bytes.strip_prefix("\u{FEFF}".as_bytes()).unwrap_or(bytes);
                let error = match simdutf8::compat::from_utf8(bytes) {
                    Ok(text) => return (text, None),
                    Err(error) => Fault { kind: FaultKind::Encoding, at: error.valid_up_to() },
                };
                (str::from_utf8(&bytes[..error.at]).unwrap_or_default(), Some(error))
            }
            _ => ("", Some(Fault { kind: FaultKind::Limit(Limit::Bytes(most_bytes)), at: 0 })),
        }
    }
}

impl<'t> From<&'t str> for Text<'t> {
    fn from(text: &'t str) -> Self {
        Text::Str(text)
    }
}

impl<'t> From<&'t String> for Text<'t> {
    fn from(text: &'t String) -> Self {
        Text::Str(text)
    }
}

impl<'t> From<&'t [u8]> for Text<'t> {
    fn from(bytes: &'t [u8]) -> Self {
        Text::Bytes(bytes)
    }
}
