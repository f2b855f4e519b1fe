//! Zod 4's `parse`, on the schema of plain `z.object`s that prints this JSON Schema.
//! Where the user pasted the code itself, `declared` reads the answer, with the same checks and sentences.

mod containers;
pub mod declared;
mod scalars;
mod unions;

use super::form::{Declared, Form};
use super::parse::{LibraryError, LocationPart, Parse, Parsed};
use super::{Leniency, listed_values};
use crate::schema::Types;
use crate::text::json::{Kind, Value, wtf8};

pub fn read<'v>(parse: &mut Parse<'_, '_, 'v>, declared: Declared, value: Value<'v>) -> Parsed {
    let node = &parse.schema[declared.node];
    // OpenAI's printer for Zod 3 writes this beside an `enum` or a reference too, where the specification ignores it.
    if value.is(Kind::Null) && node.source.get("nullable").and_then(Value::boolean) == Some(true) {
        parse.tolerate(value, Leniency::ReadsAs("nullable"));
        return Ok(());
    }
    parse.enter(value)?;
    let form = declared.form(parse.schema);
    match form {
        Form::Any => {}
        Form::Alias(target) => read(parse, target, value)?,
        Form::Intersection(parts) => {
            for &part in parts {
                parse.read(part, value)?;
            }
        }
        Form::Union(union) => unions::union(parse, &union, value)?,
        Form::Listed(values) if values.lists(value) => {}
        Form::Null if value.is(Kind::Null) => {}
        Form::Boolean if value.is(Kind::Boolean) => {}
        Form::Integer | Form::Number if value.is(Kind::Number) => scalars::number(parse, declared, value)?,
        Form::String if value.is(Kind::String) => scalars::string(parse, node, value)?,
        Form::Model(members) if value.is(Kind::Object) => containers::object(parse, members, value)?,
        Form::Map if value.is(Kind::Object) => containers::record(parse, declared, value)?,
        Form::List(_) if value.is(Kind::Array) => containers::array(parse, node, value)?,
        Form::Tuple(items) if value.is(Kind::Array) => containers::tuple(parse, node, items, value)?,
        _ => parse.raise(mismatch(&form, value, type_name(value)))?,
    }
    parse.leave();
    Ok(())
}

fn type_name(value: Value) -> &'static str {
    Types::of(value.kind()).names().next().unwrap_or_default()
}

/// The issue for a value that is not of the form at all. A missing one is received as `undefined`.
#[inline(never)]
fn mismatch<'v>(form: &Form, at: Value<'v>, received: &str) -> LibraryError<'v> {
    let expected = match form {
        Form::Listed(values) => {
            let values = listed_values(values.listed_values(), Value::to_json);
            return LibraryError::new(at, "invalid_value", expected_values(&values));
        }
        Form::Union(_) => return LibraryError::new(at, "invalid_union", "Invalid input"),
        Form::Any | Form::Alias(_) => "unknown",
        Form::Never => "never",
        Form::Null => "null",
        Form::Boolean => "boolean",
        Form::Integer | Form::Number => "number",
        Form::String => "string",
        Form::List(_) => "array",
        Form::Tuple(_) => "tuple",
        Form::Model(_) | Form::Intersection(_) => "object",
        Form::Map => "record",
    };
    invalid_type(at, expected, received)
}

fn invalid_type<'v>(at: Value<'v>, expected: &str, received: &str) -> LibraryError<'v> {
    LibraryError::new(at, "invalid_type", invalid_type_message(expected, received))
}

fn invalid_type_message(expected: &str, received: &str) -> String {
    format!("Invalid input: expected {expected}, received {received}")
}

fn expected_values(values: &[String]) -> String {
    let lead = if values.len() == 1 { "Invalid input: expected" } else { "Invalid option: expected one of" };
    format!("{lead} {}", values.join("|"))
}

/// The issue of a check on a value of the right type, which does not rule its option of a union out.
fn failed_check<'v>(value: Value<'v>, code: &'static str, message: String) -> LibraryError<'v> {
    LibraryError { is_fatal: false, ..LibraryError::new(value, code, message) }
}

/// As `z.prettifyError` has it: `lines[1].qty`.
pub fn place(location: &[LocationPart]) -> String {
    let mut path = String::new();
    for segment in location {
        match segment {
            LocationPart::Key(name)
                if name.contains(|c: char| !c.is_ascii_alphanumeric() && c != '_' && c != '$') =>
            {
                path.extend(["[", &wtf8::quote(name.as_bytes()), "]"]);
            }
            LocationPart::Key(name) => path.extend([if path.is_empty() { "" } else { "." }, name]),
            LocationPart::Index(index) => path.extend(["[", &index.to_string(), "]"]),
            LocationPart::Label(_) => {}
        }
    }
    path
}
