//! Notes where a guessed type takes what its subschema forbids, so that a violation can say why Zod lets it through.

use crate::gates::Leniency;
use crate::gates::form::default_of;
use crate::gates::parse::Parse;
use crate::read::source::zod::types::{self, Type};
use crate::schema::Format;
use crate::text::json::{Member, Value};

pub fn of_null<'v>(parse: &mut Parse<'_, '_, 'v>, own: &Type, null: Value<'v>) {
    if own.guessed_from.is_some_and(|node| parse.schema[node].source.get("nullable").is_some()) {
        parse.tolerate(null, Leniency::ReadsAs("nullable"));
    }
}

/// For a string that has passed Zod's check of the format.
pub fn of_format<'v>(parse: &mut Parse<'_, '_, 'v>, own: &Type, format: &types::Format, string: Value<'v>) {
    let standard = own.guessed_from.and(format.keyword.as_deref()).and_then(Format::named);
    let is_checked = !matches!(format.judge, types::Judge::Unknown);
    if is_checked && standard.is_some_and(|standard| !standard.admits(&string.to_text())) {
        parse.tolerate(string, Leniency::ReadsAs("having its format"));
    }
}

/// `values` has the value of each field, and `others` the members that are no field.
#[inline(never)]
pub fn of_keys<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    own: &Type,
    object: Value<'v>,
    values: &[Option<Value>],
    others: &[Member<'v>],
) {
    let schema = parse.schema;
    let Some(members) = own.guessed_from.and_then(|node| schema[node].members()) else { return };
    for ((name, field), value) in members.properties.iter().zip(values) {
        if field.is_required
            && value.is_none()
            && let Some(default) = field.schema.and_then(|field| default_of(schema, field))
        {
            parse.tolerate(object, Leniency::FillsDefault { name, default });
        }
    }
    if members.additional.is_some_and(|rest| schema[rest].is_never()) {
        others.iter().for_each(|member| parse.tolerate(member.value, Leniency::DropsKey));
    }
}
