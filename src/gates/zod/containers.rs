//! Objects, records, arrays and tuples.

use super::scalars::{EqualLimits, check_size};
use super::{failed_check, invalid_type, mismatch, unions};
use crate::gates::form::{Declared, Form, default_of, keys_of, size_limits};
use crate::gates::parse::{LibraryError, Parse, Parsed, SortedMembers};
use crate::gates::{Leniency, listed_values};
use crate::schema::{Compiled, Items, Members, Node, NodeId, Rule};
use crate::text::json::{Kind, Value, wtf8};

/// `z.strictObject` is printed like `z.object`, so a key that is not allowed is taken to be dropped.
#[inline(never)]
pub fn object<'v>(parse: &mut Parse<'_, '_, 'v>, members: &Members<'v>, object: Value<'v>) -> Parsed {
    let schema = parse.schema;
    let missing = |field| {
        issue_for_undefined(schema, Declared::at(schema, field), object, &mut 0)
            .unwrap_or_else(|| invalid_type(object, "nonoptional", "undefined"))
    };
    for extra in parse.read_model(members, object, &missing)? {
        parse.tolerate(extra.value, Leniency::DropsKey);
    }
    Ok(())
}

/// How many unions are searched for an option that takes `undefined`. References among them may loop.
const MOST_LOOKS: usize = 64;

/// Nothing if the schema takes `undefined`, as `z.any()` does. `looks` counts the unions searched so far.
fn issue_for_undefined<'v>(
    schema: &Compiled,
    declared: Declared,
    container: Value<'v>,
    looks: &mut usize,
) -> Option<LibraryError<'v>> {
    let form = declared.resolved(schema).form(schema);
    match &form {
        Form::Any => return None,
        Form::Union(union) if unions::tagged(schema, union).is_some() => {
            return Some(invalid_type(container, "object", "undefined"));
        }
        Form::Union(union) if *looks < MOST_LOOKS => {
            *looks += 1;
            let mut issue = |option| issue_for_undefined(schema, option, container, looks);
            match union.options[..] {
                [only] => return issue(only),
                _ if union.options.iter().any(|&option| issue(option).is_none()) => return None,
                _ => {}
            }
        }
        _ => {}
    }
    Some(mismatch(&form, container, "undefined"))
}

/// In a record or a tuple, a value that is not there is read as `undefined`, which may do.
fn read_undefined<'v>(parse: &mut Parse<'_, '_, 'v>, node: NodeId, within: Value<'v>, name: &str) -> Parsed {
    match issue_for_undefined(parse.schema, Declared::at(parse.schema, node), within, &mut 0) {
        Some(error) if default_of(parse.schema, node).is_none() => parse.raise(error.lacking(name)),
        _ => Ok(()),
    }
}

#[inline(never)]
pub fn record<'v>(parse: &mut Parse<'_, '_, 'v>, declared: Declared, record: Value<'v>) -> Parsed {
    let members = parse.schema[declared.node].members();
    let keys = keys_of(parse.schema, declared.node).map(|keys| keys.resolved(parse.schema));
    if let Some(Form::Listed(names)) = keys.map(|keys| keys.form(parse.schema)) {
        return record_of_listed_keys(parse, names, members, record);
    }
    for member in record.members() {
        if let Some(keys) = keys
            && parse.try_option(keys, member.key)?.first_error.is_some()
        {
            parse.refuse(member.key, "invalid_key", "Invalid key in record")?;
            continue;
        }
        for values in members.map(|members| members.schemas_for(member.key)).unwrap_or_default() {
            parse.read(values, member.value)?;
        }
    }
    Ok(())
}

/// `z.record` of an enum requires each of its keys, and `z.partialRecord` none.
#[inline(never)]
fn record_of_listed_keys<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    names: &Rule,
    members: Option<&Members<'v>>,
    record: Value<'v>,
) -> Parsed {
    if let Some(members) = members
        && let Some(values) = members.additional
    {
        let SortedMembers { fields: required, extras: others } = parse.sort_members(members, record)?;
        for ((name, _), value) in members.properties.iter().zip(required) {
            match value {
                Some(value) => parse.read(values, value)?,
                None => read_undefined(parse, values, record, &wtf8::lossy(name))?,
            }
        }
        for member in others.into_iter().filter(|member| names.lists(member.key)) {
            parse.read(values, member.value)?;
        }
    }
    let unknown = record.members().map(|member| member.key).filter(|&key| !names.lists(key));
    unrecognized_keys(record, unknown).map_or(Ok(()), |error| parse.raise(error))
}

pub fn unrecognized_keys<'v>(
    object: Value<'v>,
    keys: impl Iterator<Item = Value<'v>>,
) -> Option<LibraryError<'v>> {
    let message = match &listed_values(keys, Value::to_json)[..] {
        [] => return None,
        [key] => format!("Unrecognized key: {key}"),
        keys => format!("Unrecognized keys: {}", keys.join(", ")),
    };
    Some(failed_check(object, "unrecognized_keys", message))
}

/// An array that is too long is refused unread. One that is too short is read first.
#[inline(never)]
pub fn array<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, array: Value<'v>) -> Parsed {
    let mut size_error =
        check_size(array, Kind::Array, array.len(), size_limits(node, Kind::Array), EqualLimits::Exact);
    if let Some(error) = size_error.take_if(|error| error.code == "too_big") {
        return parse.raise(LibraryError { is_fatal: true, ..error });
    }
    if let Some(items) = node.items().and_then(|items| items.rest) {
        for item in array.items() {
            parse.read(items, item)?;
        }
    }
    size_error.map_or(Ok(()), |error| parse.raise(error))
}

/// A tuple of fixed length is measured first. Of one with a rest, the rest is read first.
#[inline(never)]
pub fn tuple<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, items: &Items, array: Value<'v>) -> Parsed {
    let (least, _) = size_limits(node, Kind::Array);
    let limits = (least, items.prefix.len());
    if let Some(rest) = items.rest.filter(|&rest| !parse.schema[rest].is_never()) {
        for item in array.items().skip(items.prefix.len()) {
            parse.read(rest, item)?;
        }
    } else if let Some(error) = check_size(array, Kind::Array, array.len(), limits, EqualLimits::Bounds) {
        return parse.raise(LibraryError { is_fatal: true, ..error });
    }
    let mut given = array.items();
    for (index, &schema) in items.prefix.iter().enumerate() {
        match given.next() {
            Some(item) => parse.read(schema, item)?,
            None if index < least => read_undefined(parse, schema, array, &index.to_string())?,
            None => break,
        }
    }
    Ok(())
}
