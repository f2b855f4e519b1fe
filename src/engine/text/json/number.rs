//! Numbers stay text until a keyword needs them, as a double or as an exact decimal.

use std::cmp::Ordering;

use num_bigint::BigUint;

/// A double holds every decimal of up to this many digits exactly enough to give them back.
pub const EXACT_DIGITS: usize = 15;
/// This many digits fit in a `u32`.
const CHUNK_DIGITS: usize = 9;

/// A JSON number as it was written.
#[derive(Clone, Copy)]
pub struct Number<'a> {
    text: &'a str,
    is_small_integer: bool,
}

impl<'a> Number<'a> {
    pub(super) fn new(text: &'a str, is_small_integer: bool) -> Self {
        Number { text, is_small_integer }
    }

    /// The nearest double, as JavaScript reads it.
    #[inline]
    pub fn to_f64(self) -> f64 {
        self.short_decimal().unwrap_or_else(|| self.text.parse().unwrap_or(f64::NAN))
    }

    /// Whether it has so few digits that doubles compare as the exact numbers do, among all such numbers.
    #[inline]
    pub fn is_short(self) -> bool {
        self.is_small_integer || self.text.len() <= EXACT_DIGITS && !self.text.bytes().any(|byte| byte > b'9')
    }

    /// Up to fifteen digits and a power of ten are both exact, so one division rounds correctly.
    #[inline]
    fn short_decimal(self) -> Option<f64> {
        if self.text.len() > EXACT_DIGITS {
            return None;
        }
        if let (true, [b'0'..=b'9', ..]) = (self.is_small_integer, self.text.as_bytes()) {
            return Some(
                self.text.bytes().fold(0i64, |number, byte| number * 10 + i64::from(byte - b'0')) as f64
            );
        }
        // The divisor carries the sign, and grows tenfold with each digit after the point.
        let (mut digits, mut scale, mut growth) = (0i64, 1i64, 1);
        for &byte in self.text.as_bytes() {
            match byte {
                b'0'..=b'9' => (digits, scale) = (digits * 10 + i64::from(byte - b'0'), scale * growth),
                b'.' => growth = 10,
                b'-' => scale = -1,
                _ => return None,
            }
        }
        Some(digits as f64 / scale as f64)
    }

    pub fn text(self) -> &'a str {
        self.text
    }

    /// Whether it has no fraction: `3.0` and `1e2` have none.
    pub fn is_whole(self) -> bool {
        self.is_small_integer || self.to_decimal().exponent >= 0
    }

    pub fn is_written_whole(self) -> bool {
        self.is_small_integer || !self.text.contains(['.', 'e', 'E'])
    }

    /// Compares exactly with a number and its double. Rounding keeps order, so only a tie needs the digits.
    #[inline]
    pub fn compare(self, other: Number, its_double: f64) -> Ordering {
        match self.to_f64().partial_cmp(&its_double) {
            Some(Ordering::Equal) if self.is_small_integer && other.is_small_integer => Ordering::Equal,
            Some(Ordering::Equal) | None => self.to_decimal().compare(&other.to_decimal()),
            Some(order) => order,
        }
    }

    pub fn to_decimal(self) -> Decimal {
        let (mantissa, exponent) = self.text.split_once(['e', 'E']).unwrap_or((self.text, "0"));
        let fraction_digits = mantissa.split_once('.').map_or(0, |(_, fraction)| fraction.len());
        let written = mantissa.bytes().filter(u8::is_ascii_digit).map(|digit| digit - b'0');
        let mut digits: Vec<u8> = written.skip_while(|&digit| digit == 0).collect();
        let Some(last) = digits.iter().rposition(|&digit| digit != 0) else { return Decimal::default() };
        let zeros = digits.len() - 1 - last;
        digits.truncate(last + 1);
        // The reader has limited the exponent's length.
        let exponent = exponent.parse::<i128>().unwrap_or(0) + zeros as i128 - fraction_digits as i128;
        Decimal { is_negative: mantissa.starts_with('-'), digits, exponent }
    }
}

/// `digits × 10^exponent` with no zero at either end of the digits, so each number has one form.
#[derive(Default, PartialEq, Eq, Hash)]
pub struct Decimal {
    is_negative: bool,
    digits: Vec<u8>,
    exponent: i128,
}

impl Decimal {
    pub fn significant_digits(&self) -> usize {
        self.digits.len()
    }

    pub fn sign(&self) -> Ordering {
        if self.is_negative { Ordering::Less } else { self.digits.len().cmp(&0) }
    }

    fn compare(&self, other: &Decimal) -> Ordering {
        let scale = |decimal: &Decimal| decimal.exponent + decimal.digits.len() as i128;
        let magnitude = (scale(self), &self.digits).cmp(&(scale(other), &other.digits));
        self.sign().cmp(&other.sign()).then(if self.is_negative { magnitude.reverse() } else { magnitude })
    }

    pub fn is_multiple_of(&self, divisor: &Decimal) -> bool {
        if self.digits.is_empty() {
            return true;
        }
        let shift = self.exponent - divisor.exponent;
        if shift < 0 || divisor.digits.is_empty() {
            return false;
        }
        if divisor.digits == [1] {
            return true;
        }
        // Zeros only supply factors of 2 and 5, and the divisor has fewer than four for each digit.
        let zeros = shift.min(4 * divisor.digits.len() as i128) as usize;
        let modulus = BigUint::from_radix_be(&divisor.digits, 10).unwrap_or_default();
        let append = |remainder: BigUint, digits: &[u8]| {
            let value = digits.iter().fold(0, |value, &digit| value * 10 + u32::from(digit));
            (remainder * 10u32.pow(digits.len() as u32) + value) % &modulus
        };
        let zeros = vec![0; zeros];
        let chunks = self.digits.chunks(CHUNK_DIGITS).chain(zeros.chunks(CHUNK_DIGITS));
        chunks.fold(BigUint::ZERO, append) == BigUint::ZERO
    }
}
