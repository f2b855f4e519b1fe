//! The ways in which a text departs from JSON.

use super::Range;
use crate::limits::Limit;

/// A departure from JSON that the reader could read past.
#[derive(Clone, Debug)]
pub struct Slip {
    pub kind: SlipKind,
    pub range: Range,
    /// The JSON for this range, if it has only one reading.
    pub replacement: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum SlipKind {
    Comment,
    TrailingComma,
    /// A no-break space or the like between tokens.
    Space,
    /// Any quotes but one pair of double ones.
    Quotes,
    UnquotedKey,
    /// `True`, `False` or `None`.
    PythonLiteral,
    Tuple,
    Undefined,
    /// `Name(key=value)` or `<Name.MEMBER: 1>`, as Python prints objects, or Node's `Name {`.
    PrintedObject,
    /// `[Object]` or `...`, in place of what was left out.
    Elided,
    ControlCharacter,
    Escape,
    /// Members with no braces around them.
    Fragment,
    UnescapedQuote,
    MissingComma,
    /// `14 * 3`.
    Arithmetic,
}

impl SlipKind {
    /// Whether Python or Node writes this when it prints a value, so that the model need not be to blame.
    pub fn is_printed_by_consoles(self) -> bool {
        !matches!(
            self,
            SlipKind::TrailingComma | SlipKind::Comment | SlipKind::UnescapedQuote | SlipKind::MissingComma
        )
    }
}

/// A departure from JSON that ended the reading.
#[derive(Clone, Copy, Debug)]
pub struct Fault {
    pub kind: FaultKind,
    pub at: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FaultKind {
    /// The text ends before the value does.
    End,
    ExpectedValue,
    ExpectedKey,
    ExpectedColon,
    ExpectedCommaOr(u8),
    Number,
    /// More text follows a whole value.
    Trailing,
    /// The bytes from here on are not UTF-8.
    Encoding,
    /// A slip at a place where the reader cannot go on, such as `...` in place of a key.
    Slip(SlipKind),
    Limit(Limit),
}
