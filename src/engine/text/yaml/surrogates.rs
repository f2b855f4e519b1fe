//! YAML takes JSON's `"\uD83D\uDE00"`, but the parser refuses the escape of a surrogate.
//!
//! So such a text is parsed in two disguises of the same length, with `\uE83D` and with `\uF83D` for `\uD83D`.
//! Where a scalar differs between the two, it had such an escape. That spares us knowing which scalars
//! read escapes: in single quotes, the six characters stay as they were written.

use crate::text::json::wtf8;

/// The two disguises. Nothing if the text needs none.
pub fn disguises(text: &str) -> Option<[String; 2]> {
    let is_surrogate = |&at: &usize| {
        let digits = text.get(at..at + 4).and_then(|digits| u16::from_str_radix(digits, 16).ok());
        matches!(digits, Some(0xD800..=0xDFFF))
    };
    let first_digits = || text.match_indices("\\u").map(|(at, _)| at + 2).filter(is_surrogate);
    first_digits().next()?;
    Some([1, 2].map(|step| {
        let mut bytes = text.as_bytes().to_vec();
        first_digits().for_each(|at| bytes[at] += step);
        String::from_utf8(bytes).expect("only ASCII letters were changed, to others")
    }))
}

/// A scalar's true text as JSON, from how it reads in each disguise.
pub fn restore(first: &str, second: &str) -> String {
    let mut bytes = Vec::with_capacity(first.len());
    for (a, b) in first.chars().map(u32::from).zip(second.chars().map(u32::from)) {
        // The first disguise is as far from the truth as it is from the second.
        wtf8::push(&mut bytes, 0, a - a.abs_diff(b));
    }
    wtf8::quote(&bytes)
}
