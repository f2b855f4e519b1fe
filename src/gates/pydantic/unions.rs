//! `Optional`, `Union`, discriminated unions, and `Decimal`, which is printed as a union.

use super::containers::NOT_AN_OBJECT;
use super::python::{repr, type_name};
use super::{is_on, read, scalars};
use crate::gates::form::{Declared, Form, Union, format_of};
use crate::gates::parse::{Parse, Parsed, STEPS_PER_OPTION};
use crate::gates::{Doubt, listed_values};
use crate::schema::{Compiled, Node, Types};
use crate::text::json::{Kind, Value};

#[inline(never)]
pub fn union<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, union: &Union, value: Value<'v>) -> Parsed {
    if union.is_nullable && value.is(Kind::Null) {
        return Ok(());
    }
    // Some SDKs turn the `oneOf` into an `anyOf`, and keep this.
    if let Some(discriminator) = node.source.get("discriminator") {
        return discriminated(parse, discriminator, union, value);
    }
    match union.options[..] {
        [only] => read(parse, only, value),
        [tuple, model] if is_on(parse, node, "named_tuple") => match value.kind() {
            Kind::Array => read(parse, tuple, value),
            Kind::Object => read(parse, model, value),
            _ => parse.refuse(value, "named_tuple_type", "Input should be an array or an object"),
        },
        [number, string] if !parse.knows_code() && is_decimal(parse.schema, number, string) => {
            scalars::number(parse, &parse.schema[number.node], value, scalars::NumberType::Decimal)
        }
        _ => any_option(parse, &union.options, value),
    }
}

/// `float | str` gives the same schema as `Decimal`, and is much rarer. Some versions give the string a pattern.
fn is_decimal(schema: &Compiled, number: Declared, string: Declared) -> bool {
    let text = &schema[string.node];
    let is_decimal_pattern = |pattern: Value| pattern.to_text().starts_with("^(?!^[-+.]*$)");
    number.node != string.node
        && matches!(number.form(schema), Form::Number)
        && string.types == Types::of(Kind::String)
        && format_of(text).is_none()
        && (text.rules.is_empty() || text.source.get("pattern").is_some_and(is_decimal_pattern))
}

/// `Decimal | list` prints a number, a string and an array. This finds the first two: a plain string, and the last
/// number before it.
fn possible_decimal(schema: &Compiled, options: &[Declared]) -> Option<[Declared; 2]> {
    let mut number = None;
    for &option in options {
        if matches!(option.form(schema), Form::Number) {
            number = Some(option);
        } else if let Some(number) = number
            && is_decimal(schema, number, option)
        {
            return Some([number, option]);
        }
    }
    None
}

/// Where every option fails, Pydantic lists the errors of each in turn, under its name.
fn any_option<'v>(parse: &mut Parse<'_, '_, 'v>, options: &[Declared], value: Value<'v>) -> Parsed {
    let decimal = if parse.knows_code() { None } else { possible_decimal(parse.schema, options) };
    let mut first_error = None;
    let mut fails_only_as_decimal = false;
    for &option in options {
        let tolerated = parse.tolerated.len();
        if let Some(error) = parse.try_reading(&mut |parse| read(parse, option, value))?.first_error {
            first_error.get_or_insert(error);
        } else if let Some([number, string]) = decimal
            && (option == number || option == string)
            && !scalars::fits_decimal(&parse.schema[number.node], value)
        {
            fails_only_as_decimal = true;
            parse.tolerated.truncate(tolerated);
        } else {
            return Ok(());
        }
    }
    if fails_only_as_decimal {
        parse.take_on_trust(Doubt::Unmodelled(
            "a value that float | str takes and Decimal refuses, as both print the same schema",
        ));
        return Ok(());
    }
    let Some(mut error) = first_error else { return Ok(()) };
    if parse.first_error.is_none() {
        let name = type_name(parse.schema, options[0]);
        parse.spend(name.len())?;
        error.labels.push((value, name));
    }
    parse.raise(error)
}

/// The tag must be there even if its field has a default, which the schema's `oneOf` does not ask.
#[inline(never)]
fn discriminated<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    discriminator: Value,
    union: &Union,
    object: Value<'v>,
) -> Parsed {
    let key = discriminator.get("propertyName");
    let tags = key.and_then(|key| union.tags(parse.schema, key.string()?));
    let (Some(key), Some(tags)) = (key, tags) else {
        parse.take_on_trust(Doubt::Unmodelled("a discriminator that some option gives no value"));
        return Ok(());
    };
    parse.spend(STEPS_PER_OPTION * tags.len())?;
    if !object.is(Kind::Object) {
        return parse.refuse(object, "dict_type", NOT_AN_OBJECT);
    }
    // Where the field has an alias, its own name is tried first.
    let field = discriminator.get("field").filter(|field| field.string() != key.string());
    let keys = || field.into_iter().chain([key]);
    let shown_keys = || keys().map(repr).collect::<Vec<_>>().join(" | ");
    let Some(tag) = keys().find_map(|key| object.get(key.string()?)) else {
        let message = format!("Unable to extract tag using discriminator {}", shown_keys());
        return parse.refuse(object, "union_tag_not_found", message);
    };
    let tag_text = || if tag.is(Kind::String) { tag.to_text().into() } else { repr(tag) };
    let Some(chosen) = tags.iter().find(|tags| tags.values.lists(tag)) else {
        let expected =
            listed_values(tags.iter().flat_map(|tags| tags.values.listed_values()), repr).join(", ");
        let message = format!(
            "Input tag '{}' found using {} does not match any of the expected tags: {expected}",
            tag_text(),
            shown_keys()
        );
        return parse.refuse(object, "union_tag_invalid", message);
    };
    let errors_before = parse.error_count;
    let parsed = read(parse, chosen.option, object);
    parse.label_since(errors_before, object, &tag_text);
    parsed
}
