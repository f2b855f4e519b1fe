//! A set of JSON Schema's seven types.

use std::ops::{BitAnd, BitOr};

use crate::text::json::{Kind, Number, Value};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Types(u8);

/// In the order of the bits, which is `Kind`'s.
const NAMES: [&str; 7] = ["null", "boolean", "number", "string", "array", "object", "integer"];

impl Types {
    pub const ALL_NAMES: [&str; 7] = NAMES;
    pub const NONE: Types = Types(0);
    pub const INTEGER: Types = Types(1 << 6);
    pub const ANY: Types = Types((1 << NAMES.len()) - 1);

    pub const fn of(kind: Kind) -> Types {
        Types(1 << kind as u8)
    }

    pub fn named(name: &[u8]) -> Option<Types> {
        Some(match name {
            b"null" => Types::of(Kind::Null),
            b"boolean" => Types::of(Kind::Boolean),
            b"number" => Types::of(Kind::Number),
            b"string" => Types::of(Kind::String),
            b"array" => Types::of(Kind::Array),
            b"object" => Types::of(Kind::Object),
            b"integer" => Types::INTEGER,
            _ => return None,
        })
    }

    /// The types that a `type` keyword's value names. Nothing if a name is unknown.
    pub fn listed_in(value: Value) -> Option<Types> {
        match value.kind() {
            Kind::Array => {
                value.items().try_fold(Types::NONE, |types, name| Some(types | Types::named(name.string()?)?))
            }
            _ => Types::named(value.string()?),
        }
    }

    pub fn has(self, kind: Kind) -> bool {
        self & Types::of(kind) != Types::NONE
    }

    /// Integers go with the numbers.
    pub fn without(self, kind: Kind) -> Types {
        Types(self.0 & !Types::of(kind).with_integers().0)
    }

    pub fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    #[inline(always)]
    pub fn admits<'a>(self, value: Value<'a>, is_integer: impl FnOnce(Number<'a>) -> bool) -> bool {
        self.has(value.kind())
            || self & Types::INTEGER != Types::NONE
                && (value.is_small_integer() || value.number().is_some_and(is_integer))
    }

    /// Whether some value of this kind has one of the types.
    pub fn has_some(self, kind: Kind) -> bool {
        self & Types::of(kind).with_integers() != Types::NONE
    }

    /// Makes explicit that numbers include integers, so that sets can be intersected.
    pub fn with_integers(self) -> Types {
        if self.has(Kind::Number) { self | Types::INTEGER } else { self }
    }

    /// The names, with null last.
    pub fn names(self) -> impl Iterator<Item = &'static str> {
        let bits = if self.has(Kind::Number) { self.0 & !Types::INTEGER.0 } else { self.0 };
        (0..NAMES.len()).rev().filter(move |bit| bits >> bit & 1 != 0).map(|bit| NAMES[bit])
    }
}

impl BitOr for Types {
    type Output = Types;

    fn bitor(self, other: Types) -> Types {
        Types(self.0 | other.0)
    }
}

impl BitAnd for Types {
    type Output = Types;

    fn bitand(self, other: Types) -> Types {
        Types(self.0 & other.0)
    }
}
