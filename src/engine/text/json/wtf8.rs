//! A JSON string can hold lone surrogates, which `str` cannot. So strings are kept as WTF-8:
//! UTF-8 in which a lone surrogate takes three bytes, like its neighbours in the code space.

use std::borrow::Cow;
use std::cmp::Ordering;
use std::fmt::Write;

/// Appends a code point to the string that begins at `start`. A low surrogate joins a high one before it.
pub fn push(bytes: &mut Vec<u8>, start: usize, mut point: u32) {
    if let (0xDC00..=0xDFFF, &[.., 0xED, second @ 0xA0..=0xAF, third]) = (point, &bytes[start..]) {
        bytes.truncate(bytes.len() - 3);
        point = 0x10000 + ((surrogate(second, third) - 0xD800) << 10) + (point - 0xDC00);
    }
    match char::from_u32(point) {
        Some(character) => bytes.extend_from_slice(character.encode_utf8(&mut [0; 4]).as_bytes()),
        None => bytes.extend([0xED, 0x80 | (point >> 6 & 0x3F) as u8, 0x80 | (point & 0x3F) as u8]),
    }
}

fn surrogate(second: u8, third: u8) -> u32 {
    0xD000 | u32::from(second & 0x3F) << 6 | u32::from(third & 0x3F)
}

pub fn code_points(mut bytes: &[u8]) -> impl Iterator<Item = u32> + Clone {
    std::iter::from_fn(move || {
        let (&first, rest) = bytes.split_first()?;
        let width = first.leading_ones() as usize;
        let (more, rest) = rest.split_at_checked(width.saturating_sub(1))?;
        bytes = rest;
        Some(
            more.iter()
                .fold(u32::from(first & 0x7F >> width), |point, byte| point << 6 | u32::from(byte & 0x3F)),
        )
    })
}

/// False for the second and later bytes of a code point.
#[inline(always)]
pub fn starts_code_point(byte: u8) -> bool {
    byte & 0xC0 != 0x80
}

/// The length in code points.
pub fn length(bytes: &[u8]) -> usize {
    bytes.iter().filter(|&&byte| starts_code_point(byte)).count()
}

/// Compares the length with a limit. A code point takes one to four bytes, so counting is seldom needed.
#[inline]
pub fn compare_length(bytes: &[u8], limit: usize) -> Ordering {
    if bytes.len() < limit {
        Ordering::Less
    } else if bytes.len() / 4 > limit {
        Ordering::Greater
    } else {
        length(bytes).cmp(&limit)
    }
}

/// `a == b`, which in WebAssembly would call a `memcmp` that goes byte by byte.
#[inline(always)]
pub fn same(a: &[u8], b: &[u8]) -> bool {
    let word = |bytes: &[u8; 4]| u32::from_ne_bytes(*bytes);
    a.len() == b.len()
        && match (a.last_chunk(), b.last_chunk()) {
            (Some(a_end), Some(b_end)) => {
                word(a_end) == word(b_end)
                    && a.as_chunks().0.iter().zip(b.as_chunks().0).all(|(a, b)| word(a) == word(b))
            }
            _ => a.iter().zip(b).all(|(a, b)| a == b),
        }
}

/// Replaces each lone surrogate with U+FFFD, which keeps every offset.
pub fn lossy(bytes: &[u8]) -> Cow<'_, str> {
    let character = |point| char::from_u32(point).unwrap_or(char::REPLACEMENT_CHARACTER);
    str::from_utf8(bytes).map_or_else(|_| code_points(bytes).map(character).collect(), Cow::Borrowed)
}

/// The string as a JSON literal that is safe to print.
pub fn quote(bytes: &[u8]) -> String {
    let mut literal = String::with_capacity(bytes.len() + 2);
    literal.push('"');
    for point in code_points(bytes) {
        match char::from_u32(point) {
            Some('"') => literal.push_str("\\\""),
            Some('\\') => literal.push_str("\\\\"),
            Some('\n') => literal.push_str("\\n"),
            Some('\r') => literal.push_str("\\r"),
            Some('\t') => literal.push_str("\\t"),
            Some(character) if !character.is_control() => literal.push(character),
            _ => _ = write!(literal, "\\u{point:04x}"),
        }
    }
    literal.push('"');
    literal
}
