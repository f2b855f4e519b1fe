//! Recognises an answer that ran into the token limit because the model was stuck in a loop.

use crate::phrases::quoted;
use crate::text::json::Range;

/// No indentation leaves this much white space at the end of a text.
const LEAST_BLANK_BYTES: usize = 100;
const LEAST_REPEATS: usize = 6;
const LEAST_REPEATED_BYTES: usize = 150;
/// The longest piece whose repetition is looked for.
const MOST_PIECE_BYTES: usize = 1_000;

/// The sentence for a text that ends in a loop, and where the loop is.
pub fn find(text: &str) -> Option<(String, Range)> {
    let content = text.trim_end();
    let blank = text.len() - content.len();
    if blank >= LEAST_BLANK_BYTES {
        let sentence = format!(
            "The model wrote {blank} characters of white space until it was stopped, so more tokens will not help. This happens when a grammar forbids what the model wants to write next. Describe the JSON in the prompt too, or limit white space on the server."
        );
        return Some((sentence, content.len()..text.len()));
    }
    let bytes = content.as_bytes();
    let (piece, length) = (1..=MOST_PIECE_BYTES.min(bytes.len() / LEAST_REPEATS)).find_map(|piece| {
        let pairs = bytes.iter().rev().zip(bytes.iter().rev().skip(piece));
        let length = piece + pairs.take_while(|(later, earlier)| later == earlier).count();
        (length >= LEAST_REPEATED_BYTES.max(LEAST_REPEATS * piece)).then_some((piece, length))
    })?;
    let start = content.ceil_char_boundary(content.len() - length);
    let repeated = quoted(&bytes[start..content.ceil_char_boundary(start + piece)]);
    let sentence = format!(
        "The model repeated {repeated} {} times until it was stopped, so more tokens will not help. Bound the list or the string with maxItems or maxLength, or set a penalty for repetition.",
        length / piece
    );
    Some((sentence, start..content.len()))
}
