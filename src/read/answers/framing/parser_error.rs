//! What the error of a JSON parser shows of a text that it does not quote.

/// Why `json.loads`, `JSON.parse` or Pydantic's parser gave up.
#[derive(Clone, Copy, PartialEq)]
pub enum ParserError {
    Fence,
    EmptyText,
    /// The text is empty, or starts with something other than JSON.
    BadStart,
    TextAfterValue,
    BadKey,
    ControlCharacter,
    /// The code gave it `None` or `undefined`.
    NoText,
    /// The code gave it a value that was parsed already.
    ParsedValue,
}

/// The first row whose words the error has counts.
#[rustfmt::skip]
const SIGNS: [(ParserError, &[&str]); 8] = [
    (ParserError::Fence, &["type=json_invalid, input_value='```", "Unexpected token '`'", "Unexpected token `"]),
    (ParserError::EmptyText, &["type=json_invalid, input_value='',"]),
    (ParserError::NoText, &["bytearray, not NoneType", "\"undefined\" is not valid JSON"]),
    (ParserError::ParsedValue, &["bytearray, not dict", "bytearray, not list", "\"[object Object]\" is not valid JSON"]),
    (ParserError::BadStart, &["Expecting value: line 1 column 1 ", "Invalid JSON: expected value at line 1 column 1 "]),
    (ParserError::TextAfterValue, &["Extra data: line ", "non-whitespace character after JSON", "Invalid JSON: trailing characters"]),
    (ParserError::BadKey, &["Expecting property name enclosed", "Expected double-quoted property name", "Expected property name or '}'", "Invalid JSON: key must be a string"]),
    (ParserError::ControlCharacter, &["Invalid control character at", "Bad control character in string", "Invalid JSON: control character"]),
];

impl ParserError {
    pub fn in_text(exception: &str) -> Option<ParserError> {
        let row = SIGNS.iter().find(|(_, signs)| signs.iter().any(|sign| exception.contains(sign)));
        row.map(|&(error, _)| error)
    }
}
