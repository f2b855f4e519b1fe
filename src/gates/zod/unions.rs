//! `.nullable()`, `z.union`, `z.discriminatedUnion` and `z.xor`.

use super::{invalid_type, read};
use crate::gates::form::{Declared, Form, Union};
use crate::gates::listed_values;
use crate::gates::parse::{LibraryError, Parse, Parsed};
use crate::json::{Kind, Value, wtf8};
use crate::schema::{Compiled, Draft, Rule, Types};

/// The key that tells a union's options apart, and the values that each lists for it.
pub struct Tagged<'s, 'a> {
    key: &'a [u8],
    tags: Vec<(Declared, &'s Rule<'a>)>,
}

#[inline(never)]
pub fn union<'a: 'v, 'v>(parse: &mut Parse<'_, 'a, 'v>, union: &Union, value: Value<'v>) -> Parsed {
    if union.is_nullable && value.is(Kind::Null) {
        return Ok(());
    }
    if let [only] = union.options[..] {
        return read(parse, only, value);
    }
    parse.spend(8 * union.options.len())?;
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
    if !union.is_exclusive && schema.draft() > Draft::V7 {
        return None;
    }
    let Form::Model(first) = union.options.first()?.resolved(schema).form(schema) else { return None };
    let is_listed =
        |node| matches!(Declared::at(schema, node).resolved(schema).form(schema), Form::Listed(_));
    let keys =
        first.properties.iter().filter(|(_, field)| field.is_required && field.schema.is_some_and(is_listed));
    keys.take(MOST_KEYS).find_map(|(key, _)| {
        let tags = union.tags(schema, key)?;
        let differs_from_next = |pair: &[(Declared, &Rule)]| {
            pair[0].0 == pair[1].0
                || !pair[0].1.listed_values().take(MOST_KEYS).any(|tag| pair[1].1.lists(tag))
        };
        tags.windows(2).all(differs_from_next).then_some(Tagged { key, tags })
    })
}

#[inline(never)]
fn discriminated<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    union: &Tagged<'_, 'a>,
    object: Value<'v>,
) -> Parsed {
    if !object.is(Kind::Object) {
        let received = Types::of(object.kind()).names().next().unwrap_or_default();
        return parse.raise(invalid_type(object, "object", received));
    }
    let tag = object.get(union.key);
    if let Some(&(option, _)) = union.tags.iter().find(|(_, values)| tag.is_some_and(|tag| values.lists(tag)))
    {
        return read(parse, option, object);
    }
    let quoted =
        |tag: Value| format!("'{}'", if tag.is(Kind::String) { tag.to_text() } else { tag.source().into() });
    let expected = listed_values(union.tags.iter().flat_map(|(_, values)| values.listed_values()), quoted);
    let message = format!("Invalid discriminator value. Expected {}", expected.join(" | "));
    let mut error = LibraryError::new(tag.unwrap_or(object), "invalid_union", message);
    if tag.is_none() {
        error.missing = Some(wtf8::lossy(union.key).into());
    }
    parse.raise(error)
}

/// Where just one option has the right type and only fails a check, its issue stands for the union.
pub fn any_option<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    options: &[Declared],
    value: Value<'v>,
) -> Parsed {
    let mut near_misses = Vec::new();
    for &option in options {
        let attempt = parse.attempt(&mut |parse| read(parse, option, value))?;
        match attempt.first_error {
            None => return Ok(()),
            Some(_) if attempt.ended_early => {}
            Some(error) => near_misses.push(error),
        }
    }
    match near_misses.pop() {
        Some(error) if near_misses.is_empty() => parse.raise(error),
        _ => parse.raise(LibraryError::new(value, "invalid_union", "Invalid input")),
    }
}

fn only_option<'a: 'v, 'v>(parse: &mut Parse<'_, 'a, 'v>, options: &[Declared], value: Value<'v>) -> Parsed {
    let mut passes = 0;
    for &option in options {
        if parse.attempt(&mut |parse| read(parse, option, value))?.first_error.is_none() {
            passes += 1;
        }
    }
    match passes {
        0 => parse.raise(LibraryError::new(value, "invalid_union", "Invalid input")),
        1 => Ok(()),
        _ => parse.raise(LibraryError::new(
            value,
            "invalid_union",
            "Invalid input: more than one option matched",
        )),
    }
}
