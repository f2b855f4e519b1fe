//! What a keyword's value may be. This stands in for the meta-schemas, at a fraction of the cost.

use super::{Draft, Types};
use crate::text::json::{Exact, Kind, Value, twins};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ValueShape {
    Anything,
    Boolean,
    Number,
    PositiveNumber,
    Count,
    /// A number, or in draft 4 a boolean.
    ExclusiveBound,
    Text,
    /// A URI, from 2019-09 on without a fragment.
    Identifier,
    Anchor,
    Types,
    List,
    Names,
    NamesMap,
    BooleanMap,
    Schema,
    SchemaList,
    SchemaMap,
    SchemaOrNamesMap,
    /// A schema, or before 2020-12 also a list of them.
    Items,
}

impl ValueShape {
    /// Whether the value has this shape. Subschemas within it are not looked at.
    pub fn admits(self, value: Value, draft: Draft) -> bool {
        let is_map_of = |is_fine: fn(Value) -> bool| value.is(Kind::Object) && value.values().all(is_fine);
        match self {
            ValueShape::Anything | ValueShape::Schema => true,
            ValueShape::Boolean => value.is(Kind::Boolean),
            ValueShape::ExclusiveBound if draft == Draft::V4 => value.is(Kind::Boolean),
            ValueShape::Number | ValueShape::ExclusiveBound => value.is(Kind::Number),
            ValueShape::PositiveNumber => {
                value.number().is_some_and(|number| number.to_decimal().sign().is_gt())
            }
            ValueShape::Count => {
                value.number().is_some_and(|number| number.is_whole() && number.to_f64() >= 0.0)
            }
            ValueShape::Text => value.is(Kind::String),
            ValueShape::Identifier => {
                value.string().is_some_and(|uri| draft < Draft::V2019 || !has_fragment(uri))
            }
            ValueShape::Anchor => value.string().is_some_and(|name| is_anchor(name, draft)),
            ValueShape::Types => Types::listed_in(value).is_some_and(|types| match value.kind() {
                Kind::Array => types != Types::NONE && types.len() == value.len(),
                _ => true,
            }),
            ValueShape::List => value.is(Kind::Array),
            ValueShape::Names => is_names(value),
            ValueShape::NamesMap => is_map_of(is_names),
            ValueShape::BooleanMap => is_map_of(|value| value.is(Kind::Boolean)),
            ValueShape::SchemaList => value.is(Kind::Array) && value.len() > 0,
            ValueShape::SchemaMap => value.is(Kind::Object),
            ValueShape::SchemaOrNamesMap => is_map_of(|value| !value.is(Kind::Array) || is_names(value)),
            ValueShape::Items => draft < Draft::V2020 || !value.is(Kind::Array),
        }
    }

    /// Calls `visit` on each place in the value where a schema belongs.
    pub fn each_subschema<'a>(self, value: Value<'a>, mut visit: impl FnMut(Value<'a>)) {
        match self {
            ValueShape::Items if value.is(Kind::Array) => value.items().for_each(visit),
            ValueShape::Schema | ValueShape::Items => visit(value),
            ValueShape::SchemaList | ValueShape::SchemaMap => value.values().for_each(visit),
            ValueShape::SchemaOrNamesMap => {
                value.values().filter(|value| !value.is(Kind::Array)).for_each(visit)
            }
            _ => {}
        }
    }
}

/// A `#` at the very end starts no fragment.
fn has_fragment(uri: &[u8]) -> bool {
    uri.split_last().is_some_and(|(_, before)| before.contains(&b'#'))
}

/// Whether it is an array of strings without repeats.
fn is_names(value: Value) -> bool {
    // A cheap digest tells most names apart, so a hash set is rarely needed.
    let digest = |name: &[u8]| {
        name.iter().fold(0usize, |sum, &byte| sum.wrapping_mul(31).wrapping_add(byte.into()))
            % u128::BITS as usize
    };
    let digests = value.items().fold(0u128, |set, name| set | 1 << digest(name.string().unwrap_or_default()));
    let has_repeats = || {
        (digests.count_ones() as usize) < value.len()
            && twins::<Exact>(value.items().enumerate()).next().is_some()
    };
    value.is(Kind::Array) && value.items().all(|name| name.is(Kind::String)) && !has_repeats()
}

pub fn is_anchor(name: &[u8], draft: Draft) -> bool {
    let is_inside =
        |c: &u8| c.is_ascii_alphanumeric() || b"-._".contains(c) || *c == b':' && draft == Draft::V2019;
    name.first().is_some_and(|c| c.is_ascii_alphabetic() || *c == b'_') && name.iter().all(is_inside)
}
