//! Pydantic 2's `model_validate_json`, in its usual lax mode unless the user's code says otherwise.
//! The facts that source code gives are listed in `read::source::pydantic::print`.

mod containers;
mod decimals;
mod email;
mod formats;
mod patterns;
mod python;
mod repeats;
mod scalars;
mod times;
mod unions;

use self::scalars::NumberType;
use super::Objection;
use super::form::{Declared, Form};
use super::parse::{LocationPart, Parse, Parsed};
use crate::schema::{Compiled, Node, NodeId};
use crate::text::json::{Kind, Value};

/// Pydantic's JSON reader goes no deeper.
const MOST_NESTING: usize = 200;

/// What comes of checking one string or number against a type such as `date`. An error is its code and its words.
type Validated<T = ()> = Result<T, (&'static str, String)>;

pub fn read_answer<'v>(parse: &mut Parse<'_, '_, 'v>, answer: Value<'v>) -> Parsed {
    if answer.depth() > MOST_NESTING {
        return parse.refuse(answer, "json_invalid", "Invalid JSON: recursion limit exceeded");
    }
    if answer.source().contains("\\u") && has_lone_surrogate(answer) {
        return parse.refuse(answer, "json_invalid", "Invalid JSON: lone surrogate in hex escape");
    }
    read_at(parse, Compiled::ROOT, answer)
}

fn has_lone_surrogate(value: Value) -> bool {
    value.is(Kind::String) && value.as_str().is_none()
        || value.members().any(|member| has_lone_surrogate(member.key))
        || value.values().any(has_lone_surrogate)
}

#[inline(always)]
fn read_at<'v>(parse: &mut Parse<'_, '_, 'v>, node: NodeId, value: Value<'v>) -> Parsed {
    read(parse, Declared::at(parse.schema, node), value)
}

fn read<'v>(parse: &mut Parse<'_, '_, 'v>, declared: Declared, value: Value<'v>) -> Parsed {
    let node = &parse.schema[declared.node];
    if parse.reach_unread(node.source) {
        return Ok(());
    }
    parse.enter(value)?;
    match declared.form(parse.schema) {
        // Pydantic prints neither `Never` nor an intersection, so a schema with one does not get here.
        Form::Any | Form::Never | Form::Intersection(_) => {}
        Form::Alias(target) => match python::enum_class(parse.schema, target) {
            Some(values) => scalars::enum_member(parse, node, target, values, value)?,
            None => read(parse, target, value)?,
        },
        Form::Union(union) => unions::union(parse, node, &union, value)?,
        Form::Model(members) => containers::model(parse, node, members, value)?,
        Form::Map => containers::dict(parse, declared, value)?,
        Form::List(_) => containers::list_or_set(parse, node, value)?,
        Form::Tuple(items) => containers::tuple(parse, node, items, value)?,
        Form::Listed(values) => scalars::literal(parse, values, value)?,
        Form::Null if value.is(Kind::Null) => {}
        Form::Null => parse.refuse(value, "none_required", "Input should be null")?,
        Form::Boolean => scalars::boolean(parse, node, value)?,
        Form::Integer => scalars::number(parse, node, value, NumberType::Int)?,
        Form::Number if is_on(parse, node, "decimal") => {
            scalars::number(parse, node, value, NumberType::Decimal)?
        }
        Form::Number => scalars::number(parse, node, value, NumberType::Float)?,
        Form::String => formats::string(parse, node, value)?,
    }
    parse.leave();
    Ok(())
}

/// Whether the user's code turns this on for the subschema.
fn is_on(parse: &Parse, node: &Node, fact: &str) -> bool {
    parse.fact(node, fact).and_then(Value::boolean) == Some(true)
}

/// As a traceback has it: `lines.1.qty`.
pub fn place(location: &[LocationPart]) -> String {
    let print = |part: &LocationPart| match part {
        LocationPart::Key(name) if name.contains('.') => format!("`{name}`"),
        LocationPart::Key(name) => name.to_string(),
        LocationPart::Index(index) => index.to_string(),
        LocationPart::Label(label) => label.to_string(),
    };
    location.iter().map(print).collect::<Vec<_>>().join(".")
}

pub fn objection_to_text<'v>() -> Objection<'v> {
    Objection::of_text("json_invalid", "Invalid JSON", "Invalid JSON [type=json_invalid]".into())
}
