//! The reader's inner loops, sixteen bytes at a time where WebAssembly has SIMD.

/// The first quote, backslash or control character from `at` on, or the end.
#[inline]
pub fn string_stop(bytes: &[u8], at: usize) -> usize {
    #[cfg(target_feature = "simd128")]
    let at = match simd::find(bytes, at, simd::string_stops) {
        Ok(found) => return found,
        Err(tail) => tail,
    };
    find(bytes, at, |byte| matches!(byte, b'"' | b'\\' | ..0x20))
}

/// The first byte from `at` on that is not JSON white space, or the end.
#[inline]
pub fn space_end(bytes: &[u8], at: usize) -> usize {
    #[cfg(target_feature = "simd128")]
    let at = match simd::find(bytes, at, simd::space_ends) {
        Ok(found) => return found,
        Err(tail) => tail,
    };
    find(bytes, at, |byte| !matches!(byte, b' ' | b'\n' | b'\r' | b'\t'))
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

#[cfg(target_feature = "simd128")]
mod simd {
    use std::arch::wasm32::*;

    pub fn string_stops(block: v128) -> v128 {
        let is = |byte| u8x16_eq(block, u8x16_splat(byte));
        v128_or(v128_or(is(b'"'), is(b'\\')), u8x16_lt(block, u8x16_splat(0x20)))
    }

    pub fn space_ends(block: v128) -> v128 {
        let is = |byte| u8x16_eq(block, u8x16_splat(byte));
        v128_not(v128_or(v128_or(is(b' '), is(b'\n')), v128_or(is(b'\r'), is(b'\t'))))
    }

    /// The first stop, or else where fewer than sixteen bytes remain.
    #[inline]
    pub fn find(bytes: &[u8], mut at: usize, stops: impl Fn(v128) -> v128) -> Result<usize, usize> {
        while let Some(block) = bytes.get(at..).and_then(<[u8]>::first_chunk::<16>) {
            // SAFETY: `block` is sixteen readable bytes, and the load needs no alignment.
            let mask = u8x16_bitmask(stops(unsafe { v128_load(block.as_ptr().cast()) }));
            if mask != 0 {
                return Ok(at + mask.trailing_zeros() as usize);
            }
            at += 16;
        }
        Err(at)
    }
}
