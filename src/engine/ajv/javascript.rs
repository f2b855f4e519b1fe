//! JavaScript's view of JSON: doubles, key order, and the names that every object inherits.

use std::hash::Hash;

use crate::order::Order;
use crate::text::json::{Equality, Kind, Member, Number, Value};

pub const PROTO: &[u8] = b"__proto__";

/// Whether `object[name]` is defined even for `{}`.
pub fn is_inherited(name: &[u8]) -> bool {
    matches!(
        name,
        b"constructor"
            | b"toString"
            | b"toLocaleString"
            | b"valueOf"
            | b"hasOwnProperty"
            | b"isPrototypeOf"
            | b"propertyIsEnumerable"
            | b"__proto__"
            | b"__defineGetter__"
            | b"__defineSetter__"
            | b"__lookupGetter__"
            | b"__lookupSetter__"
    )
}

/// Members as `for…in` gives them: array indexes ascending, then the rest as first written.
pub fn in_key_order(object: Value<'_>) -> impl Iterator<Item = Member<'_>> {
    let is_out_of_place =
        |member: Member| array_index(member.name()).is_some() || member.first_written() != member.key.index();
    // Nearly every object is in that order already, and needs no list.
    let mut sorted = None;
    if object.members().any(is_out_of_place) {
        let mut members: Vec<_> = object.members().collect();
        members
            .order_by_key(|member| (array_index(member.name()).unwrap_or(u32::MAX), member.first_written()));
        sorted = Some(members.into_iter());
    }
    let mut as_written = object.members();
    std::iter::from_fn(move || match &mut sorted {
        Some(sorted) => sorted.next(),
        None => as_written.next(),
    })
}

/// The members in JavaScript's order, without `__proto__`, which Ajv drops from most maps in a schema.
pub fn entries(map: Value<'_>) -> impl Iterator<Item = Member<'_>> {
    in_key_order(map).filter(|entry| entry.name() != PROTO)
}

#[inline]
fn array_index(name: &[u8]) -> Option<u32> {
    match name {
        [b'0'] | [b'1'..=b'9', ..] => {
            str::from_utf8(name).ok()?.parse().ok().filter(|&index| index < u32::MAX)
        }
        _ => None,
    }
}

pub fn is_truthy(value: Value) -> bool {
    match value.kind() {
        Kind::Null => false,
        Kind::Boolean => value.boolean() == Some(true),
        Kind::Number => double(value) != 0.0,
        Kind::String => value.string() != Some(b""),
        Kind::Array | Kind::Object => true,
    }
}

#[inline]
pub fn double(value: Value) -> f64 {
    value.number().map_or(f64::NAN, Number::to_f64)
}

/// As Ajv tests it, which lets a number that overflows to infinity pass.
pub fn is_integer(number: Number) -> bool {
    number.to_f64().trunc() == number.to_f64()
}

/// Ajv prints the quotient and parses it back as an integer, which fails once it prints as `1e+21`.
pub fn is_multiple(number: f64, divisor: f64) -> bool {
    let quotient = number / divisor;
    quotient.trunc() == quotient && quotient.abs() < 1e21
}

pub fn print(number: f64) -> String {
    ryu_js::Buffer::new().format(number).into()
}

/// The equality of `fast-deep-equal`.
pub struct DeepEqual;

impl Equality for DeepEqual {
    fn number_key(number: Number) -> impl Hash + Eq {
        // Adding zero turns -0 into 0.
        (number.to_f64() + 0.0).to_bits()
    }

    /// Constructors are compared by identity first, and two parsed containers are never identical.
    fn is_comparable(object: Value) -> bool {
        !object.get("constructor").is_some_and(Value::is_container)
    }
}
