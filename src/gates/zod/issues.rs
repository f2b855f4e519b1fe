//! Zod's issues, in its own codes and words.

use crate::gates::parse::{LibraryError, LocationPart};
use crate::gates::{listed_values, print_number};
use crate::read::source::zod::LARGEST_SAFE_INTEGER;
use crate::read::source::zod::types::Literal;
use crate::text::json::{Kind, Value, wtf8};

/// Zod allows for this much rounding in a quotient, relative to its size.
const MULTIPLE_TOLERANCE: f64 = 4.0 * f64::EPSILON;

pub fn invalid_type(expected: &str, received: &str) -> String {
    format!("Invalid input: expected {expected}, received {received}")
}

/// Zod quotes a string without escaping it.
pub fn invalid_value<'l>(values: impl Iterator<Item = &'l Literal>) -> String {
    let values = listed_values(values, |value| match value {
        Literal::Text(text) => format!("\"{text}\""),
        _ => value.to_text(),
    });
    let lead = if values.len() == 1 { "Invalid input: expected" } else { "Invalid option: expected one of" };
    format!("{lead} {}", values.join("|"))
}

pub fn unrecognized_keys(keys: &[Value]) -> String {
    let plural = if keys.len() == 1 { "" } else { "s" };
    format!("Unrecognized key{plural}: {}", listed_values(keys.iter().copied(), Value::to_json).join(", "))
}

/// The issue of a check on a value of the right type, which does not rule its option of a union out.
pub fn failed_check<'v>(value: Value<'v>, code: &'static str, message: String) -> LibraryError<'v> {
    LibraryError { is_fatal: false, ..LibraryError::new(value, code, message) }
}

pub fn check_integer(value: Value<'_>, number: f64) -> Option<LibraryError<'_>> {
    (number.fract() != 0.0).then(|| LibraryError::new(value, "invalid_type", invalid_type("int", "number")))
}

pub fn check_safe_range(value: Value<'_>, number: f64) -> Option<LibraryError<'_>> {
    let expected = |sign| format!("int to be {sign}={}", print_number(LARGEST_SAFE_INTEGER.copysign(number)));
    (number.abs() > LARGEST_SAFE_INTEGER).then(|| out_of_bounds(value, number > 0.0, expected))
}

pub fn check_bound(
    value: Value<'_>,
    number: f64,
    limit: f64,
    is_upper: bool,
    is_exclusive: bool,
) -> Option<LibraryError<'_>> {
    let is_beyond = if is_upper { number > limit } else { number < limit };
    let or_equal = if is_exclusive { "" } else { "=" };
    let expected = |sign| format!("number to be {sign}{or_equal}{}", print_number(limit));
    (is_beyond || is_exclusive && number == limit).then(|| out_of_bounds(value, is_upper, expected))
}

pub fn check_multiple(value: Value<'_>, number: f64, divisor: f64) -> Option<LibraryError<'_>> {
    let ratio = number / divisor;
    ((ratio - ratio.round()).abs() >= MULTIPLE_TOLERANCE * ratio.abs().max(1.0)).then(|| {
        let message = format!("Invalid number: must be a multiple of {}", print_number(divisor));
        failed_check(value, "not_multiple_of", message)
    })
}

/// `expected` words the limit, given the sign `<` or `>`.
fn out_of_bounds(value: Value<'_>, is_upper: bool, expected: impl Fn(char) -> String) -> LibraryError<'_> {
    let (code, lead, sign) =
        if is_upper { ("too_big", "Too big", '<') } else { ("too_small", "Too small", '>') };
    failed_check(value, code, format!("{lead}: expected {}", expected(sign)))
}

/// How Zod's sentence gives a least and a most size that are the same.
#[derive(Clone, Copy)]
pub enum EqualLimits {
    /// As `.length()` does: "exactly 2".
    Exact,
    /// As a tuple does: ">=2" or "<=2".
    Bounds,
}

/// The issue for a string or an array of this size, if it is outside the limits.
pub fn check_size(
    value: Value<'_>,
    of: Kind,
    size: usize,
    (least, most): (usize, usize),
    equal_limits: EqualLimits,
) -> Option<LibraryError<'_>> {
    if (least..=most).contains(&size) {
        return None;
    }
    let (is_upper, limit) = if size < least { (false, least) } else { (true, most) };
    let (noun, unit) = if of == Kind::String { ("string", "characters") } else { ("array", "items") };
    Some(out_of_bounds(value, is_upper, |sign| match equal_limits {
        EqualLimits::Exact if least == most => format!("{noun} to have exactly {limit} {unit}"),
        _ => format!("{noun} to have {sign}={limit} {unit}"),
    }))
}

/// As `z.prettifyError` has it: `lines[1].qty`.
pub fn place(location: &[LocationPart]) -> String {
    let mut path = String::new();
    for segment in location {
        match segment {
            LocationPart::Key(name)
                if name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '$') =>
            {
                path.extend(["[", &wtf8::quote(name.as_bytes()), "]"]);
            }
            LocationPart::Key(name) => path.extend([if path.is_empty() { "" } else { "." }, name]),
            LocationPart::Index(index) => path.extend(["[", &index.to_string(), "]"]),
            LocationPart::Label(_) => {}
        }
    }
    path
}
