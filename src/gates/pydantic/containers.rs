//! Models, dicts, lists, sets and tuples.

use super::python::{dict_parts, is_set};
use super::{patterns, read, read_at, repeats};
use crate::gates::form::{Declared, Form, default_of, keys_of, size_limits};
use crate::gates::parse::{Abandoned, LibraryError, Parse, Parsed};
use crate::gates::{Doubt, Leniency};
use crate::phrases::counted;
use crate::read::source::pydantic::OTHER_KEYS;
use crate::schema::{Items, Members, Node, NodeId};
use crate::text::json::{Kind, Member, Value, wtf8};

const UNEXPECTED: &str = "unexpected_keyword_argument";
const NOT_AN_ARRAY: &str = "Input should be a valid array";
pub const NOT_AN_OBJECT: &str = "Input should be an object";

fn missing(container: Value<'_>) -> LibraryError<'_> {
    LibraryError::new(container, "missing", "Field required")
}

fn too_short<'v>(value: Value<'v>, noun: &str, least: usize, found: usize) -> LibraryError<'v> {
    let message =
        format!("{noun} should have at least {} after validation, not {found}", counted(least, Kind::Array));
    LibraryError::new(value, "too_short", message)
}

/// Sets and dicts stop counting at their limit.
fn too_long<'v>(value: Value<'v>, noun: &str, most: usize, found: Option<usize>) -> LibraryError<'v> {
    let found = found.map_or("more".into(), |found| found.to_string());
    let message =
        format!("{noun} should have at most {} after validation, not {found}", counted(most, Kind::Array));
    LibraryError::new(value, "too_long", message)
}

/// The code of an error. Source code may show that it is not the usual one, as for a dataclass.
fn error_code(parse: &Parse, node: &Node, fact: &str, usual: &'static str) -> &'static str {
    const OTHERS: [&str; 5] = ["dict_type", "dataclass_type", "frozen_set_type", "tuple_type", UNEXPECTED];
    let given = parse.fact(node, fact).and_then(Value::as_str);
    OTHERS.into_iter().find(|&code| Some(code) == given).unwrap_or(usual)
}

#[inline(never)]
pub fn model<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    node: &Node,
    members: &Members<'v>,
    object: Value<'v>,
) -> Parsed {
    if !object.is(Kind::Object) {
        return parse.refuse(object, error_code(parse, node, "type_error", "model_type"), NOT_AN_OBJECT);
    }
    let (values, extras) = sort_members(parse, members, object)?;
    for ((name, field), value) in members.properties.iter().zip(values) {
        match (field.schema, value) {
            (Some(schema), Some(value)) => read_at(parse, schema, value)?,
            (Some(schema), None) => left_out(parse, object, name, schema, field.is_required)?,
            (None, _) => {}
        }
    }
    let Some(rest) = members.additional else { return Ok(()) };
    for extra in extras {
        if !parse.schema[rest].is_never() {
            read_at(parse, rest, extra.value)?;
            continue;
        }
        let code = error_code(parse, node, "extra_error", "extra_forbidden");
        let message =
            if code == UNEXPECTED { "Unexpected keyword argument" } else { "Extra inputs are not permitted" };
        parse.refuse(extra.value, code, message)?;
    }
    Ok(())
}

/// The value of each of the model's fields, in the model's order, and the members that no field takes.
#[inline(never)]
fn sort_members<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    members: &Members<'v>,
    object: Value<'v>,
) -> Result<(Vec<Option<Value<'v>>>, Vec<Member<'v>>), Abandoned> {
    parse.spend(members.properties.len())?;
    let (mut values, mut extras) = (vec![None; members.properties.len()], Vec::new());
    let mut likely = 0;
    for member in object.members() {
        match members.properties.find(member.name(), likely) {
            Some(field) => (values[field], likely) = (Some(member.value), field + 1),
            None => extras.push(member),
        }
    }
    // A field that lacks its own key takes the first of its others, such as its name under `populate_by_name`.
    for ((name, field), value) in
        members.properties.iter().zip(&mut values).filter(|(_, value)| value.is_none())
    {
        let Some(keys) = field.schema.and_then(|field| parse.fact(&parse.schema[field], OTHER_KEYS)) else {
            continue;
        };
        parse.spend(keys.len() * object.len())?;
        *value = keys.items().find_map(|key| object.get(key.string()?));
        if let Some(found) = *value {
            extras.retain(|extra| extra.value.id() != found.id());
            parse.tolerate(object, Leniency::FindsOtherKey { name });
            parse.tolerate(found, Leniency::KnowsKey);
        }
    }
    Ok((values, extras))
}

/// A field that the object does not have.
#[inline(never)]
fn left_out<'v>(
    parse: &mut Parse<'_, '_, 'v>,
    object: Value<'v>,
    name: &'v [u8],
    field: NodeId,
    is_required: bool,
) -> Parsed {
    // Under `validate_default`, its default may be refused.
    if let Some(mark) = parse.fact(&parse.schema[field], "if_missing") {
        parse.reach_unread(mark);
    }
    if is_required {
        match default_of(parse.schema, field) {
            Some(default) => parse.tolerate(object, Leniency::FillsDefault { name, default }),
            None => parse.raise(missing(object).lacking(wtf8::lossy(name)))?,
        }
    }
    Ok(())
}

#[inline(never)]
pub fn dict<'v>(parse: &mut Parse<'_, '_, 'v>, declared: Declared, object: Value<'v>) -> Parsed {
    if !object.is(Kind::Object) {
        return parse.refuse(object, "dict_type", NOT_AN_OBJECT);
    }
    let node = &parse.schema[declared.node];
    // Only a printed schema leaves the type of its keys out.
    let keys = keys_of(parse.schema, declared.node)
        .map(|keys| if parse.knows_code() { Declared::at(parse.schema, keys.node) } else { keys });
    let (key_pattern, values) = dict_parts(node);
    let errors_before = parse.error_count;
    for member in object.members() {
        if member.first_written() != member.key.index() {
            parse
                .take_on_trust(Doubt::Unmodelled("a key that a dict has twice, since it checks both values"));
        }
        let errors_before_key = parse.error_count;
        let parsed = keys.map_or(Ok(()), |keys| read(parse, keys, member.key)).and_then(|()| {
            key_pattern
                .map_or(Ok(()), |pattern| patterns::check(parse, pattern, false, member.key, member.key))
        });
        // An error that abandons the dict needs its label too.
        parse.label_since(errors_before_key, member.key, &|| "[key]".into());
        parsed?;
        if let Some(values) = values {
            read_at(parse, values, member.value)?;
        }
    }
    if parse.error_count > errors_before {
        return Ok(());
    }
    let (least, most) = size_limits(node, Kind::Object);
    match repeats::dict_size(parse, keys, object, (least, most))? {
        Some(size) if size < least => parse.raise(too_short(object, "Dictionary", least, size)),
        Some(size) if size > most => parse.raise(too_long(object, "Dictionary", most, None)),
        _ => Ok(()),
    }
}

#[inline(never)]
pub fn list_or_set<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, array: Value<'v>) -> Parsed {
    let is_set = is_set(node);
    if !array.is(Kind::Array) {
        let usual = if is_set { "set_type" } else { "list_type" };
        return parse.refuse(array, error_code(parse, node, "type_error", usual), NOT_AN_ARRAY);
    }
    let noun = match error_code(parse, node, "type_error", "") {
        "frozen_set_type" => "Frozenset",
        "tuple_type" => "Tuple",
        _ if is_set => "Set",
        _ => "List",
    };

    let (least, most) = size_limits(node, Kind::Array);
    let items = node.items().and_then(|items| items.rest).map(|items| Declared::at(parse.schema, items));
    let length =
        if is_set { repeats::set_size(parse, items, array, (least, most))? } else { Some(array.len()) };
    if length.is_some_and(|length| length > most) {
        return parse.raise(too_long(array, noun, most, length.filter(|_| !is_set)));
    }
    let takes_anything = items.is_none_or(|items| matches!(items.form(parse.schema), Form::Any));
    let errors_before = parse.error_count;
    for item in array.items() {
        if is_set && takes_anything && item.is_container() {
            parse.refuse(item, "set_item_not_hashable", "Set items should be hashable")?;
        } else if let Some(items) = items {
            read(parse, items, item)?;
        }
    }
    if let Some(length) = length
        && length < least
        && parse.error_count == errors_before
    {
        return parse.raise(too_short(array, noun, least, length));
    }
    Ok(())
}

#[inline(never)]
pub fn tuple<'v>(parse: &mut Parse<'_, '_, 'v>, node: &Node, items: &Items, array: Value<'v>) -> Parsed {
    if !array.is(Kind::Array) {
        return parse.refuse(array, "tuple_type", NOT_AN_ARRAY);
    }
    let (least, mut most) = size_limits(node, Kind::Array);
    if items.rest.is_some_and(|rest| parse.schema[rest].is_never()) {
        most = most.min(items.prefix.len());
    }
    if array.len() > most {
        return parse.raise(too_long(array, "Tuple", most, Some(array.len())));
    }
    for (index, item) in array.items().enumerate() {
        if let Some(schema) = items.schema_at(index) {
            read_at(parse, schema, item)?;
        }
    }
    if array.len() < least { parse.raise(missing(array).lacking(array.len())) } else { Ok(()) }
}
