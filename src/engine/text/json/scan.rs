//! The reader's inner loops, which look at sixteen bytes at a time.

use std::ops::Range;

use wide::u8x16;

/// The first quote, backslash or control character from `at` on, or the end.
#[inline(always)]
pub fn string_stop(bytes: &[u8], at: usize) -> usize {
    let stops = |block: u8x16| is(block, b'"') | is(block, b'\\') | block.simd_lt(u8x16::splat(0x20));
    find_in_blocks(bytes, at, stops)
        .unwrap_or_else(|tail| find(bytes, tail, |byte| matches!(byte, b'"' | b'\\' | ..0x20)))
}

/// The first byte from `at` on that is not JSON white space, or the end.
#[inline]
pub fn space_end(bytes: &[u8], at: usize) -> usize {
    let stops = |block| !(is(block, b' ') | is(block, b'\n') | is(block, b'\r') | is(block, b'\t'));
    find_in_blocks(bytes, at, stops)
        .unwrap_or_else(|tail| find(bytes, tail, |byte| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t')))
}

/// Whether there is a `{` or a `[` in the range. The bytes after it fill up the last block.
#[inline]
pub fn has_opening_bracket(bytes: &[u8], range: Range<usize>) -> bool {
    let padded = &bytes[..bytes.len().min(range.end + 15)];
    let first = find_in_blocks(padded, range.start, |block| is(block, b'{') | is(block, b'['))
        .unwrap_or_else(|tail| find(&bytes[..range.end], tail, |byte| matches!(byte, b'{' | b'[')));
    first < range.end
}

#[inline]
pub fn digits_end(bytes: &[u8], at: usize) -> usize {
    find(bytes, at, |byte| !byte.is_ascii_digit())
}

#[inline]
pub fn find(bytes: &[u8], mut at: usize, is_stop: impl Fn(u8) -> bool) -> usize {
    while bytes.get(at).is_some_and(|&byte| !is_stop(byte)) {
        at += 1;
    }
    at
}

#[inline(always)]
fn is(block: u8x16, byte: u8) -> u8x16 {
    block.simd_eq(u8x16::splat(byte))
}

/// The first stop, or else where fewer than sixteen bytes remain.
#[inline(always)]
fn find_in_blocks(bytes: &[u8], mut at: usize, stops: impl Fn(u8x16) -> u8x16) -> Result<usize, usize> {
    while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk) {
        let mask = stops(u8x16::from_array(*block)).to_bitmask();
        if mask != 0 {
            return Ok(at + mask.trailing_zeros() as usize);
        }
        at += 16;
    }
    Err(at)
}
