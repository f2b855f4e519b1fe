//! `.nullable()`, `z.union`, `z.discriminatedUnion` and `z.xor`.

use super::{invalid_type, read, type_name};
use crate::gates::form::{Declared, Form, OptionTags, Union};
use crate::gates::listed_values;
use crate::gates::parse::{LibraryError, Parse, Parsed, STEPS_PER_OPTION};
use crate::schema::{Compiled, Draft};
use crate::text::json::{Kind, Value, wtf8};

/// The key that tells a union's options apart, and the values that each lists for it.
pub struct Tagged<'s, 'a> {
    key: &'a [u8],
    tags: Vec<OptionTags<'s, 'a>>,
}

#[inline(never)]
pub fn union<'v>(parse: &mut Parse<'_, '_, 'v>, union: &Union, value: Value<'v>) -> Parsed {
    if union.is_nullable && value.is(Kind::Null) {
        return Ok(());
    }
    if let [only] = union.options[..] {
        return read(parse, only, value);
    }
    parse.spend(STEPS_PER_OPTION * union.options.len())?;
    match tagged(parse.schema, union) {
        Some(tagged) => discriminated(parse, &tagged, value),
        None if union.is_exclusive => only_option(parse, &union.options, value),
        None => any_option(parse, &union.options, value),
    }
}

/// Zod 4 prints a discriminated union as `oneOf`. The printers for draft 7 write `anyOf`, as for any other.
pub fn tagged<'s, 'a>(schema: &'s Compiled<'a>, union: &Union) -> Option<Tagged<'s, 'a>> {
    /// A tag is nearly always among the first fields, and each one tried costs a look at every option.
    const MOST_KEYS: usize = 8;
    /// How many of an option's tags are compared with those of the next option.
    const MOST_TAGS: usize = 8;
    if !union.is_exclusive && schema.draft() > Draft::V7 {
        return None;
    }
    let Form::Model(first) = union.options.first()?.resolved(schema).form(schema) else { return None };
    let is_listed =
        |node| matches!(Declared::at(schema, node).resolved(schema).form(schema), Form::Listed(_));
    let keys =
        first.properties.iter().filter(|(_, field)| field.is_required && field.schema.is_some_and(is_listed));
    let are_apart = |[one, next]: &[OptionTags; 2]| {
        one.option == next.option
            || !one.values.listed_values().take(MOST_TAGS).any(|tag| next.values.lists(tag))
    };
    keys.take(MOST_KEYS).find_map(|(key, _)| {
        let tags = union.tags(schema, key)?;
        tags.array_windows().all(are_apart).then_some(Tagged { key, tags })
    })
}

#[inline(never)]
fn discriminated<'v>(parse: &mut Parse<'_, '_, 'v>, union: &Tagged, object: Value<'v>) -> Parsed {
    if !object.is(Kind::Object) {
        return parse.raise(invalid_type(object, "object", type_name(object)));
    }
    let tag = object.get(union.key);
    if let Some(tag) = tag
        && let Some(chosen) = union.tags.iter().find(|tags| tags.values.lists(tag))
    {
        return read(parse, chosen.option, object);
    }
    let quoted =
        |tag: Value| format!("'{}'", if tag.is(Kind::String) { tag.to_text() } else { tag.source().into() });
    let expected = listed_values(union.tags.iter().flat_map(|tags| tags.values.listed_values()), quoted);
    let message = format!("Invalid discriminator value. Expected {}", expected.join(" | "));
    match tag {
        Some(tag) => parse.refuse(tag, "invalid_union", message),
        None => {
            parse.raise(LibraryError::new(object, "invalid_union", message).lacking(wtf8::lossy(union.key)))
        }
    }
}

/// Where just one option has the right type and only fails a check, its issue stands for the union.
pub fn any_option<'v>(parse: &mut Parse<'_, '_, 'v>, options: &[Declared], value: Value<'v>) -> Parsed {
    let mut near_misses = Vec::new();
    for &option in options {
        let trial = parse.try_option(option, value)?;
        match trial.first_error {
            None => return Ok(()),
            Some(_) if trial.ended_early => {}
            Some(error) => near_misses.push(error),
        }
    }
    match near_misses.pop() {
        Some(error) if near_misses.is_empty() => parse.raise(error),
        _ => parse.refuse(value, "invalid_union", "Invalid input"),
    }
}

/// `z.xor`: exactly one option must pass.
fn only_option<'v>(parse: &mut Parse<'_, '_, 'v>, options: &[Declared], value: Value<'v>) -> Parsed {
    let mut passes = 0;
    for &option in options {
        if parse.try_option(option, value)?.first_error.is_none() {
            passes += 1;
        }
    }
    match passes {
        0 => parse.refuse(value, "invalid_union", "Invalid input"),
        1 => Ok(()),
        _ => parse.refuse(value, "invalid_union", "Invalid input: more than one option matched"),
    }
}
