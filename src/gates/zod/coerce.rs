//! Strings, numbers, booleans and dates, and what `z.coerce` makes of other values.

use super::input::{Held, Input, Output, literal_of};
use super::{doubt, issues};
use crate::gates::ajv::javascript::is_truthy;
use crate::gates::parse::Parse;

use crate::gates::{Leniency, print_number};
use crate::read::source::zod::trim;
use crate::read::source::zod::types::{Literal, Scalar, Type};
use crate::schema::Format;
use crate::schema::format::is_date;
use crate::text::json::{Kind, Value};

pub(super) fn scalar<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    own: &Type,
    of: Scalar,
    coerces: bool,
    input: &Input<'v, '_>,
) -> Output {
    let expected = match of {
        Scalar::String => "string",
        Scalar::Number => "number",
        Scalar::Boolean => "boolean",
        Scalar::Date if coerces => return date(parse, own, input),
        Scalar::Date => "date",
        Scalar::BigInt if coerces => return big_integer(parse, own, input),
        Scalar::BigInt => "bigint",
    };
    let converted = match of {
        _ if input.type_name() == expected => None,
        Scalar::String if coerces => Some(Literal::Text(to_text(input))),
        Scalar::Number if coerces => Some(Literal::Number(to_number(input))),
        Scalar::Boolean if coerces => Some(Literal::Boolean(to_boolean(input))),
        _ => return input.refuse_type(parse, own, expected),
    };
    if of == Scalar::Number && !to_number(input).is_finite() {
        let received = print_number(to_number(input));
        return input.refuse(parse, own, "invalid_type", issues::invalid_type(expected, &received));
    }
    let Some(converted) = converted else { return Ok(input.held.clone()) };
    if input.missing.is_none() {
        parse.tolerate(input.at, Leniency::Converts(converted.to_json().to_json()));
    }
    Ok(Held::Made(converted))
}

/// `new Date(value)` reads ISO 8601 everywhere. What else it reads depends on the engine.
fn date<'v>(parse: &mut Parse<'_, '_, 'v>, own: &Type, input: &Input<'v, '_>) -> Output {
    const MOST_MILLISECONDS: f64 = 8.64e15;
    let is_valid = if matches!(input.type_name(), "number" | "boolean" | "null") {
        to_number(input).abs() <= MOST_MILLISECONDS
    } else {
        let text = to_text(input);
        let is_date_time = |text: &str| Format::named("date-time").is_some_and(|format| format.admits(text));
        let is_iso = is_date(&text) || is_date_time(&text) || is_date_time(&format!("{text}Z"));
        if text.contains(|c: char| c.is_ascii_digit()) && (!is_iso || text.contains(":60")) {
            return Ok(doubt(parse, "a date that is not in ISO 8601"));
        }
        is_iso
    };
    if !is_valid {
        return input.refuse(parse, own, "invalid_type", issues::invalid_type("date", "Date"));
    }
    if input.missing.is_none() {
        parse.tolerate(input.at, Leniency::ReadsAs("a date"));
    }
    Ok(Held::Unknown)
}

fn big_integer<'v>(parse: &mut Parse<'_, '_, 'v>, own: &Type, input: &Input<'v, '_>) -> Output {
    let is_spelt_whole = || {
        let text = to_text(input);
        let digits = trim(&text).strip_prefix(['+', '-']).unwrap_or(trim(&text));
        !parse_number(&text).is_nan()
            && (digits.bytes().all(|byte| byte.is_ascii_digit()) || radix_of(digits).is_some())
    };
    let is_whole = match input.type_name() {
        "number" | "boolean" => to_number(input).fract() == 0.0,
        _ => is_spelt_whole(),
    };
    if is_whole { Ok(Held::Unknown) } else { input.refuse_type(parse, own, "bigint") }
}

/// As `String(value)`.
fn to_text(input: &Input) -> String {
    match &input.held {
        Held::Given => text_of(input.at),
        Held::Made(literal) => literal.to_text(),
        _ => "undefined".into(),
    }
}

fn text_of(value: Value) -> String {
    match literal_of(value) {
        Some(literal) => literal.to_text(),
        None if value.is(Kind::Object) => "[object Object]".into(),
        None => {
            let each =
                value.items().map(|item| if item.is(Kind::Null) { String::new() } else { text_of(item) });
            each.collect::<Vec<_>>().join(",")
        }
    }
}

/// As `Number(value)`.
fn to_number(input: &Input) -> f64 {
    match input.literal() {
        Some(Literal::Null) => 0.0,
        Some(Literal::Boolean(boolean)) => boolean.into(),
        Some(Literal::Number(number)) => number,
        _ => parse_number(&to_text(input)),
    }
}

fn parse_number(text: &str) -> f64 {
    let text = trim(text);
    if let Some(radix) = radix_of(text) {
        let add = |sum: f64, digit: char| Some(sum * f64::from(radix) + f64::from(digit.to_digit(radix)?));
        return text[2..].chars().try_fold(0.0, add).unwrap_or(f64::NAN);
    }
    // Rust also reads `inf` and `nan`.
    let is_decimal = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    match text {
        "" => 0.0,
        _ if is_decimal || text.ends_with("Infinity") => text.parse().unwrap_or(f64::NAN),
        _ => f64::NAN,
    }
}

fn radix_of(text: &str) -> Option<u32> {
    match text.as_bytes() {
        [b'0', b'x' | b'X', _, ..] => Some(16),
        [b'0', b'o' | b'O', _, ..] => Some(8),
        [b'0', b'b' | b'B', _, ..] => Some(2),
        _ => None,
    }
}

fn to_boolean(input: &Input) -> bool {
    match &input.held {
        Held::Given => is_truthy(input.at),
        Held::Made(Literal::Number(number)) => *number != 0.0,
        Held::Made(Literal::Text(text)) => !text.is_empty(),
        Held::Made(literal) => *literal == Literal::Boolean(true),
        _ => false,
    }
}
