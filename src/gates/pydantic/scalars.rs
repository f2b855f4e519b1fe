//! Numbers, booleans and listed values, with what lax mode turns into them.

use std::cmp::Ordering;

use super::python::{alternatives, repr};
use super::{Validated, decimals, is_on};
use crate::gates::form::Declared;
use crate::gates::parse::{Parse, Parsed};
use crate::gates::{Doubt, Leniency, print_number};
use crate::schema::format::is_digits;
use crate::schema::{Node, Rule, Types};
use crate::text::json::{self, Kind, Number, Value};

/// The code and the sentence of an error whose words never vary.
type FixedError = (&'static str, &'static str);

#[derive(Clone, Copy, PartialEq)]
pub enum NumberType {
    Int,
    Float,
    Decimal,
}

const NOT_AN_INTEGER: FixedError = ("int_type", "Input should be a valid integer");
const NOT_A_FLOAT: FixedError = ("float_type", "Input should be a valid number");
const NOT_A_BOOLEAN: &str = "Input should be a valid boolean";
const NOT_FINITE: FixedError = ("finite_number", "Input should be a finite number");
const TOO_LONG: FixedError =
    ("int_parsing_size", "Unable to parse input string as an integer, exceeded maximum size");
/// Python reads no longer integer from text.
const MOST_DIGITS: usize = 4_300;
/// A number with a point or an exponent becomes an integer only within 64 bits.
const LARGEST_WHOLE_FLOAT: f64 = i64::MAX as f64;

/// A number, or a boolean, which in Python is one.
fn numeric(value: Value) -> Option<f64> {
    value.boolean().map(f64::from).or_else(|| Some(value.number()?.to_f64()))
}

/// Python allows single underscores within a number.
fn without_underscores(text: &str) -> Option<String> {
    if text.split('_').any(str::is_empty) { None } else { Some(text.replace('_', "")) }
}

fn to_integer(value: Value) -> Result<f64, FixedError> {
    if value.is(Kind::String) {
        let text = value.to_text();
        if text.len() > MOST_DIGITS {
            return Err(TOO_LONG);
        }
        let unparsed =
            ("int_parsing", "Input should be a valid integer, unable to parse string as an integer");
        return integer_in(text.trim()).ok_or(unparsed);
    }
    let number = numeric(value).ok_or(NOT_AN_INTEGER)?;
    if value.number().is_some_and(|number| number.is_written_whole()) {
        Ok(number)
    } else if !number.is_finite() {
        Err(NOT_FINITE)
    } else if number.fract() != 0.0 {
        Err(("int_from_float", "Input should be a valid integer, got a number with a fractional part"))
    } else if number.abs() >= LARGEST_WHOLE_FLOAT {
        Err(TOO_LONG)
    } else {
        Ok(number)
    }
}

/// A sign and digits, and after any point only zeros.
fn integer_in(text: &str) -> Option<f64> {
    let (whole, zeros) = text.split_once('.').unwrap_or((text, "0"));
    let digits = without_underscores(whole.strip_prefix(['+', '-']).unwrap_or(whole))?;
    if !is_digits(&digits) || zeros.is_empty() || zeros.contains(|c| c != '0') {
        return None;
    }
    let size: f64 = digits.parse().ok()?;
    Some(if whole.starts_with('-') { -size } else { size })
}

pub fn to_float(value: Value) -> Result<f64, FixedError> {
    if !value.is(Kind::String) {
        return numeric(value).ok_or(NOT_A_FLOAT);
    }
    let text = value.to_text();
    let parsed = text.trim().parse().ok().or_else(|| without_underscores(&text)?.parse().ok());
    parsed.ok_or(("float_parsing", "Input should be a valid number, unable to parse string as a number"))
}

fn to_decimal(value: Value) -> Result<f64, FixedError> {
    if let Some(number) = value.number() {
        // One with a point or an exponent is read as a float first.
        return Some(number.to_f64())
            .filter(|float| float.is_finite() || number.is_written_whole())
            .ok_or(NOT_FINITE);
    }
    if !value.is(Kind::String) {
        return Err(("decimal_type", "Decimal input should be an integer, float, string or Decimal object"));
    }
    let text = value.to_text().trim().replace('_', "");
    match text.parse() {
        Ok(number) if text.contains(|c: char| c.is_ascii_digit()) => Ok(number),
        Ok(_) => Err(NOT_FINITE),
        Err(_) => Err(("decimal_parsing", "Input should be a valid decimal")),
    }
}

pub fn fits_decimal(node: &Node, value: Value) -> bool {
    to_decimal(value).is_ok_and(|number| check_limits(node, NumberType::Decimal, value, number).is_ok())
}

/// Converts the value to a number, and checks its limits.
#[inline(never)]
pub fn number<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    node: &Node,
    value: Value<'v>,
    wanted: NumberType,
) -> Parsed {
    let is_strict = is_on(parse, node, "strict");
    let converted = match wanted {
        NumberType::Int if is_strict && !value.number().is_some_and(Number::is_written_whole) => {
            Err(NOT_AN_INTEGER)
        }
        NumberType::Float if is_strict && !value.is(Kind::Number) => Err(NOT_A_FLOAT),
        NumberType::Int => to_integer(value),
        NumberType::Float => to_float(value),
        NumberType::Decimal => to_decimal(value),
    };
    let number = match converted {
        Ok(number)
            if !number.is_finite()
                && parse.fact(node, "allow_inf_nan").and_then(Value::boolean) == Some(false) =>
        {
            return parse.refuse(value, NOT_FINITE.0, NOT_FINITE.1);
        }
        Ok(number) => number,
        Err(NOT_FINITE) if is_on(parse, node, "decimal") && is_on(parse, node, "allow_inf_nan") => {
            parse.take_on_trust(Doubt::Unmodelled("a Decimal that is not finite"));
            return Ok(());
        }
        Err((code, message)) => return parse.refuse(value, code, message),
    };
    if let Err((code, message)) =
        decimals::check_digits(parse, node, value).and_then(|()| check_limits(node, wanted, value, number))
    {
        return parse.refuse(value, code, message);
    }
    if !value.is(Kind::Number) {
        parse.tolerate(value, Leniency::Converts(print_number(number)));
    }
    Ok(())
}

/// Pydantic tries the multiple first, and then the bounds in the order that the schema's rules have.
fn check_limits(node: &Node, wanted: NumberType, value: Value, number: f64) -> Validated {
    const TOLERANCE: f64 = 1e-9;
    // An `int` and a `Decimal` are exact at any size, where `number` has been rounded.
    let (respelt, reading);
    let exact_number = match (wanted, value.number()) {
        _ if wanted == NumberType::Float || node.rules.is_empty() => None,
        (_, Some(written)) if written.is_written_whole() => Some(written),
        _ => {
            respelt =
                value.as_str().map_or_else(|| print_number(number), |text| text.replace(['_', '+'], ""));
            reading = json::read(&respelt);
            reading.value().filter(|_| reading.is_json()).and_then(Value::number)
        }
    };
    for rule in &node.rules {
        match *rule {
            Rule::MultipleOf(written, ref exact) => {
                let divisor = written.number().map_or(1.0, |divisor| divisor.to_f64());
                let has_remainder = match exact_number {
                    Some(own) => !own.to_decimal().is_multiple_of(exact),
                    None => ((number / divisor).round() * divisor - number).abs() > TOLERANCE,
                };
                if has_remainder {
                    let message = format!("Input should be a multiple of {}", print_number(divisor));
                    return Err(("multiple_of", message));
                }
            }
            Rule::Bound { limit, double, is_upper, is_exclusive, .. } => {
                let order = match exact_number {
                    Some(own) => Some(own.compare(limit, double)),
                    None => number.partial_cmp(&double),
                };
                let (code, relation) = match (is_upper, is_exclusive) {
                    (true, true) => ("less_than", "less than"),
                    (true, false) => ("less_than_equal", "less than or equal to"),
                    (false, true) => ("greater_than", "greater than"),
                    (false, false) => ("greater_than_equal", "greater than or equal to"),
                };
                let is_within =
                    |order: Ordering| if order.is_eq() { !is_exclusive } else { order.is_lt() == is_upper };
                if !order.is_some_and(is_within) {
                    let limit =
                        if limit.is_written_whole() { limit.text().into() } else { print_number(double) };
                    return Err((code, format!("Input should be {relation} {limit}")));
                }
            }
            _ => {}
        }
    }
    Ok(())
}

#[inline(never)]
pub fn boolean<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, value: Value<'v>) -> Parsed {
    let unread = "Input should be a valid boolean, unable to interpret input";
    let truth = match (value.kind(), numeric(value)) {
        (Kind::Boolean, _) => return Ok(()),
        _ if is_on(parse, node, "strict") => return parse.refuse(value, "bool_type", NOT_A_BOOLEAN),
        (Kind::String, _) => match &*value.to_text().to_ascii_lowercase() {
            "1" | "true" | "t" | "yes" | "y" | "on" => "True",
            "0" | "false" | "f" | "no" | "n" | "off" => "False",
            _ => return parse.refuse(value, "bool_parsing", unread),
        },
        (_, Some(1.0)) => "True",
        (_, Some(0.0)) => "False",
        (_, Some(number)) if number.fract() == 0.0 && number.abs() < LARGEST_WHOLE_FLOAT => {
            return parse.refuse(value, "bool_parsing", unread);
        }
        _ => return parse.refuse(value, "bool_type", NOT_A_BOOLEAN),
    };
    parse.tolerate(value, Leniency::Converts(truth.into()));
    Ok(())
}

#[inline(never)]
pub fn literal<'v>(parse: &mut Parse<'_, '_, 'v>, values: &Rule, value: Value<'v>) -> Parsed {
    listed(parse, values, value, numeric(value), "literal_error")
}

/// Unless the user's code says otherwise, an enum of numbers is taken to be an `IntEnum` or a `float` one. Those
/// convert as their types do, so `"1"` finds the member `1`.
#[inline(never)]
pub fn enum_member<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    field: &Node,
    class: Declared,
    values: &Rule,
    value: Value<'v>,
) -> Parsed {
    let (types, definition) = (class.types, &parse.schema[class.node]);
    if parse.reach_unread(definition.source) {
        return Ok(());
    }
    let number = if is_on(parse, definition, "plain_enum") || is_on(parse, field, "strict") {
        numeric(value)
    } else if types == Types::INTEGER {
        to_integer(value).ok()
    } else if types == Types::of(Kind::Number) {
        to_float(value).ok()
    } else {
        numeric(value)
    };
    listed(parse, values, value, number, "enum")
}

fn listed<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    values: &Rule,
    value: Value<'v>,
    as_number: Option<f64>,
    code: &'static str,
) -> Parsed {
    if values.lists(value) {
        return Ok(());
    }
    if as_number.is_some() {
        parse.spend(values.listed_count())?;
        if let Some(equal) = values.listed_values().find(|&listed| numeric(listed) == as_number) {
            parse.tolerate(value, Leniency::Converts(repr(equal)));
            return Ok(());
        }
    }
    parse.refuse(value, code, format!("Input should be {}", alternatives(values)))
}
