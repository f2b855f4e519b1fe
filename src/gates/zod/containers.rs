//! Objects, records, arrays and tuples.

use super::scalars::{EqualLimits, check_size};
use super::{failed_check, invalid_type, mismatch, read, unions};
use crate::gates::form::{Declared, Form, default_of, keys_of, size_limits};
use crate::gates::parse::{LibraryError, Parse, Parsed, SortedMembers};
use crate::gates::{Leniency, listed_values};
use crate::schema::{Compiled, Items, Members, Node, NodeId, Rule};
use crate::text::json::{Kind, Value, wtf8};

/// `z.strictObject` is printed like `z.object`, so a key that is not allowed is taken to be dropped.
#[inline(never)]
pub fn object<'a: 'v, 'v>(parse: &mut Parse<'_, 'a, 'v>, members: &Members<'a>, object: Value<'v>) -> Parsed {
    let SortedMembers { fields, extras } = parse.sort_members(members, object)?;
    for ((name, field), value) in members.properties.iter().zip(fields) {
        let Some(schema) = field.schema else { continue };
        match value {
            Some(value) => read(parse, parse.declared(schema), value)?,
            None if field.is_required => absent(parse, schema, object, name)?,
            None => {}
        }
    }
    let Some(rest) = members.additional else { return Ok(()) };
    for extra in extras {
        if parse.schema[rest].is_never() {
            parse.tolerate(extra.value, Leniency::DropsKey);
        } else {
            read(parse, parse.declared(rest), extra.value)?;
        }
    }
    Ok(())
}

/// A required value is not there, and may have a default.
#[inline(never)]
fn absent<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    field: NodeId,
    object: Value<'v>,
    name: &'v [u8],
) -> Parsed {
    if let Some(default) = default_of(parse.schema, field) {
        parse.tolerate(object, Leniency::FillsDefault { name, default });
        return Ok(());
    }
    let error = issue_for_undefined(parse.schema, parse.declared(field), object, &mut 0)
        .unwrap_or_else(|| invalid_type(object, "nonoptional", "undefined"));
    parse.raise(LibraryError { missing: Some(wtf8::lossy(name).into()), ..error })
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
            if let [only] = union.options[..] {
                return issue_for_undefined(schema, only, container, looks);
            }
            if union
                .options
                .iter()
                .any(|&option| issue_for_undefined(schema, option, container, looks).is_none())
            {
                return None;
            }
        }
        _ => {}
    }
    Some(mismatch(&form, container, "undefined"))
}

/// In a record or a tuple, a value that is not there is read as `undefined`, which may do.
fn read_undefined<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    node: NodeId,
    container: Value<'v>,
    name: String,
) -> Parsed {
    match issue_for_undefined(parse.schema, parse.declared(node), container, &mut 0) {
        Some(error) if default_of(parse.schema, node).is_none() => {
            parse.raise(LibraryError { missing: Some(name), ..error })
        }
        _ => Ok(()),
    }
}

#[inline(never)]
pub fn record<'a: 'v, 'v>(parse: &mut Parse<'_, 'a, 'v>, declared: Declared, record: Value<'v>) -> Parsed {
    let members = parse.schema[declared.node].members();
    let keys = keys_of(parse.schema, declared.node).map(|keys| keys.resolved(parse.schema));
    if let Some(Form::Listed(names)) = keys.map(|keys| keys.form(parse.schema)) {
        return record_of_listed_keys(parse, names, members, record);
    }
    for member in record.members() {
        if let Some(keys) = keys
            && parse.try_option(&mut |parse| read(parse, keys, member.key))?.first_error.is_some()
        {
            parse.raise(LibraryError::new(member.key, "invalid_key", "Invalid key in record"))?;
            continue;
        }
        for values in members.map(|members| members.schemas_for(member.key)).unwrap_or_default() {
            read(parse, parse.declared(values), member.value)?;
        }
    }
    Ok(())
}

/// `z.record` of an enum requires each of its keys, and `z.partialRecord` none.
#[inline(never)]
fn record_of_listed_keys<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    names: &Rule,
    members: Option<&Members<'a>>,
    record: Value<'v>,
) -> Parsed {
    if let Some(members) = members
        && let Some(values) = members.additional
    {
        let SortedMembers { fields: required, extras: others } = parse.sort_members(members, record)?;
        for ((name, _), value) in members.properties.iter().zip(required) {
            match value {
                Some(value) => read(parse, parse.declared(values), value)?,
                None => read_undefined(parse, values, record, wtf8::lossy(name).into())?,
            }
        }
        for member in others.into_iter().filter(|member| names.lists(member.key)) {
            read(parse, parse.declared(values), member.value)?;
        }
    }
    let unknown = record.members().map(|member| member.key).filter(|&key| !names.lists(key));
    let message = match &listed_values(unknown, Value::to_json)[..] {
        [] => return Ok(()),
        [key] => format!("Unrecognized key: {key}"),
        keys => format!("Unrecognized keys: {}", keys.join(", ")),
    };
    parse.raise(failed_check(record, "unrecognized_keys", message))
}

/// An array that is too long is refused unread. One that is too short is read first.
#[inline(never)]
pub fn array<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    node: &Node<'a>,
    items: Option<NodeId>,
    array: Value<'v>,
) -> Parsed {
    let size_error = match check_size(array, array.len(), size_limits(node, Kind::Array), EqualLimits::Exact)
    {
        Some(error) if error.code == "too_big" => {
            return parse.raise(LibraryError { is_fatal: true, ..error });
        }
        other => other,
    };
    if let Some(items) = items {
        for item in array.items() {
            read(parse, parse.declared(items), item)?;
        }
    }
    size_error.map_or(Ok(()), |error| parse.raise(error))
}

/// A tuple of fixed length is measured first. Of one with a rest, the rest is read first.
#[inline(never)]
pub fn tuple<'a: 'v, 'v>(
    parse: &mut Parse<'_, 'a, 'v>,
    node: &Node<'a>,
    items: &Items,
    array: Value<'v>,
) -> Parsed {
    let (least, _) = size_limits(node, Kind::Array);
    match items.rest.filter(|&rest| !parse.schema[rest].is_never()) {
        Some(rest) => {
            for item in array.items().skip(items.prefix.len()) {
                read(parse, parse.declared(rest), item)?;
            }
        }
        None => {
            if let Some(error) =
                check_size(array, array.len(), (least, items.prefix.len()), EqualLimits::Bounds)
            {
                return parse.raise(LibraryError { is_fatal: true, ..error });
            }
        }
    }
    let mut given = array.items();
    for (index, &schema) in items.prefix.iter().enumerate() {
        match given.next() {
            Some(item) => read(parse, parse.declared(schema), item)?,
            None if index < least => read_undefined(parse, schema, array, index.to_string())?,
            None => break,
        }
    }
    Ok(())
}
