//! The checks on numbers and strings.

use std::net::{Ipv4Addr, Ipv6Addr};

use super::{failed_check, invalid_type, read, unions};
use crate::gates::form::{Declared, format_of, size_limits};
use crate::gates::parse::{LibraryError, Parse, Parsed};
use crate::gates::{Doubt, Leniency, print_number, url};
use crate::read::source::zod::LARGEST_SAFE_INTEGER;
use crate::schema::format::{fields, is_date, is_digits, is_made_of, is_uuid};
use crate::schema::{Format, Node, Rule, Types};
use crate::text::json::{Kind, Value, wtf8};

/// Zod allows for this much rounding in a quotient, relative to its size.
const MULTIPLE_TOLERANCE: f64 = 4.0 * f64::EPSILON;

/// The order of the user's checks is not printed. It is taken to be `.int().min().max().multipleOf()`.
#[inline(never)]
pub fn number<'v>(parse: &mut Parse<'_, '_, 'v>, declared: Declared, value: Value<'v>) -> Parsed {
    let number = value.number().map_or(0.0, |number| number.to_f64());
    if !number.is_finite() {
        let received = if number > 0.0 { "Infinity" } else { "-Infinity" };
        return parse.raise(invalid_type(value, "number", received));
    }
    let rules = &parse.schema[declared.node].rules;
    // Zod 3 has no limit on an integer's size, and does not print one.
    let has_limit = rules.iter().any(|rule| matches!(rule, Rule::Bound { .. }));
    let is_checked = declared.types == Types::INTEGER && (has_limit || number.fract() != 0.0);
    let check = |rule: &Rule| match *rule {
        Rule::Bound { double, is_upper, is_exclusive, .. } => {
            check_bound(value, number, double, is_upper, is_exclusive)
        }
        Rule::MultipleOf(written, _) => check_multiple(value, number, written.number()?.to_f64()),
        _ => None,
    };
    let error = if is_checked { check_safe_integer(value, number) } else { None };
    error.or_else(|| rules.iter().rev().find_map(check)).map_or(Ok(()), |error| parse.raise(error))
}

pub fn check_safe_integer(value: Value<'_>, number: f64) -> Option<LibraryError<'_>> {
    if number.fract() != 0.0 {
        return Some(invalid_type(value, "int", "number"));
    }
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

/// A format comes first, then the length, and then any other pattern.
#[inline(never)]
pub fn string<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, value: Value<'v>) -> Parsed {
    let format = format_of(node);
    if let Some(format) = format
        && !has_format(parse, node, format, value)
    {
        let noun = format_noun(format).unwrap_or(format);
        return parse.raise(failed_check(value, "invalid_format", format!("Invalid {noun}")));
    }
    // Beside most formats the pattern is the format's own, which has just been checked.
    let has_users_pattern = format.is_none_or(|format| format == "uri" || format_noun(format).is_none());
    let length = wtf8::length(value.string().unwrap_or_default());
    if let Some(error) =
        check_size(value, Kind::String, length, size_limits(node, Kind::String), EqualLimits::Exact)
    {
        return parse.raise(error);
    }
    for rule in &node.rules {
        match rule {
            Rule::Pattern(pattern) if has_users_pattern && !parse.matches(pattern, value) => {
                let message = format!("Invalid string: must match pattern /{}/", pattern.written.to_text());
                parse.raise(failed_check(value, "invalid_format", message))?;
            }
            Rule::AllOf(parts) => {
                for &part in parts {
                    read(parse, Declared::string_at(parse.schema, part), value)?;
                }
            }
            Rule::Union(_, options) => {
                let options: Vec<_> =
                    options.iter().map(|&option| Declared::string_at(parse.schema, option)).collect();
                unions::any_option(parse, &options, value)?;
            }
            _ => {}
        }
    }
    Ok(())
}

/// A format whose check is not known is taken on trust.
fn has_format<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, format: &str, value: Value<'v>) -> bool {
    let text = value.to_text();
    let pattern = node.rules.iter().find_map(|rule| match rule {
        Rule::Pattern(pattern) => Some(pattern),
        _ => None,
    });
    let fits = match (format, pattern) {
        ("uri", _) => Some(url::scheme_of(text.trim()).is_ok()),
        ("ipv6", _) => Some(text.parse::<Ipv6Addr>().is_ok()),
        // Zod 4 prints the pattern that it checks.
        (_, Some(pattern)) if format_noun(format).is_some() => Some(parse.matches(pattern, value)),
        (_, Some(_)) => Some(true),
        (_, None) => fits_zod_3_format(format, &text),
    };
    match fits {
        None => parse.take_on_trust(Doubt::Format(format.into())),
        Some(true) if Format::named(format).is_some_and(|format| !format.admits(&text)) => {
            parse.tolerate(value, Leniency::ReadsAs("having its format"));
        }
        Some(_) => {}
    }
    fits != Some(false)
}

/// What follows "Invalid" in Zod's sentence.
fn format_noun(format: &str) -> Option<&'static str> {
    Some(match format {
        "date" => "ISO date",
        "date-time" => "ISO datetime",
        "time" => "ISO time",
        "duration" => "ISO duration",
        "email" => "email address",
        "uri" => "URL",
        "uuid" => "UUID",
        "ipv4" => "IPv4 address",
        "ipv6" => "IPv6 address",
        "hostname" => "hostname",
        "base64" => "base64-encoded string",
        _ => return None,
    })
}

/// Zod 3's printers give a format with no pattern. It is taken to have no options, so a time has no offset.
fn fits_zod_3_format(format: &str, text: &str) -> Option<bool> {
    Some(match format {
        "date" => is_date(text),
        "time" => is_local_time(text),
        "date-time" => text
            .split_once('T')
            .is_some_and(|(date, time)| is_date(date) && time.strip_suffix('Z').is_some_and(is_local_time)),
        "email" => is_email(text),
        "uuid" => is_uuid(text),
        "ipv4" => text.parse::<Ipv4Addr>().is_ok(),
        _ => return None,
    })
}

fn is_local_time(text: &str) -> bool {
    let (clock, fraction) = text.split_once('.').unwrap_or((text, "0"));
    matches!(fields(text, ':', [2, 2]), Some([..24, ..60]))
        || matches!(fields(clock, ':', [2, 2, 2]), Some([..24, ..60, ..60])) && is_digits(fraction)
}

fn is_email(text: &str) -> bool {
    let Some((local, domain)) = text.split_once('@') else { return false };
    let Some((labels, last)) = domain.rsplit_once('.') else { return false };
    local.split('.').all(|atom| !atom.is_empty() && is_made_of(atom, "_'+-"))
        && !local.ends_with('\'')
        && labels.split('.').all(|label| label.starts_with(|c| c != '-') && is_made_of(label, "-"))
        && last.len() > 1
        && last.chars().all(|c| c.is_ascii_alphabetic())
}
