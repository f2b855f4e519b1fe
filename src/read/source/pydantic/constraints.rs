//! How a constraint such as `ge=1` is printed and checked, on each family of types.

use super::patterns::{self, Obstacle};
use super::types::{Setting, Shape};
use super::values::Constant;
use super::vocabulary::{Generic, Plain};
use super::{unbuildable, unread};
use crate::read::source::{Reach, Unread};
use crate::text::json::{self, Kind};

use crate::text::tree::Json;

#[derive(Clone, Copy, PartialEq)]
pub enum Family {
    Number,
    Text,
    /// A type whose length Pydantic checks as a string's, and that has no pattern.
    TextLike,
    Items,
    Dict,
    Other,
}

impl Family {
    pub fn of(shape: &Shape) -> Family {
        match shape {
            Shape::Plain(Plain::Json("integer" | "number") | Plain::Decimal) => Family::Number,
            Shape::Plain(Plain::Json("string")) => Family::Text,
            Shape::Plain(Plain::Secret | Plain::Url(..) | Plain::Format("email")) => Family::TextLike,
            Shape::Items(Generic::Lazy, _) => Family::Other,
            Shape::Items(..) => Family::Items,
            Shape::Dict(_) => Family::Dict,
            _ => Family::Other,
        }
    }
}

/// Each constraint, on a family that has it, with its keyword in JSON Schema.
#[rustfmt::skip]
const KEYWORDS: [(&str, Family, &str); 14] = [
    ("gt", Family::Number, "exclusiveMinimum"),     ("ge", Family::Number, "minimum"),
    ("lt", Family::Number, "exclusiveMaximum"),     ("le", Family::Number, "maximum"),
    ("multiple_of", Family::Number, "multipleOf"),  ("pattern", Family::Text, "pattern"),
    ("min_length", Family::Text, "minLength"),      ("max_length", Family::Text, "maxLength"),
    ("min_length", Family::TextLike, "minLength"),  ("max_length", Family::TextLike, "maxLength"),
    ("min_length", Family::Items, "minItems"),      ("max_length", Family::Items, "maxItems"),
    ("min_length", Family::Dict, "minProperties"),  ("max_length", Family::Dict, "maxProperties"),
];

/// The constraints that Pydantic does not print. Each is a fact of the same name for its estimate.
const FACTS: [&str; 9] = [
    "to_lower",
    "to_upper",
    "strict",
    "allow_inf_nan",
    "max_digits",
    "decimal_places",
    "strip_whitespace",
    "coerce_numbers_to_str",
    "regex_engine",
];

pub fn is_constraint(name: &str) -> bool {
    FACTS.contains(&name) || KEYWORDS.iter().any(|(own, ..)| *own == name)
}

/// Pydantic raises an error for one that is not, as for `decimal_places` on a `float`.
pub fn is_fact_of(name: &str, shape: &Shape) -> bool {
    match name {
        "max_digits" | "decimal_places" => matches!(shape, Shape::Plain(Plain::Decimal)),
        "allow_inf_nan" => Family::of(shape) == Family::Number,
        "strip_whitespace" | "to_lower" | "to_upper" => {
            matches!(Family::of(shape), Family::Text | Family::TextLike)
        }
        _ => FACTS.contains(&name),
    }
}

pub fn keyword(name: &str, family: Family) -> Option<&'static str> {
    KEYWORDS.iter().find(|row| row.0 == name && row.1 == family).map(|row| row.2)
}

/// Nothing if the value is of no use to the keyword. A `Decimal` is a string until here.
fn limit(setting: &Setting) -> Option<Constant> {
    let Setting { name, value, .. } = setting;
    if *name == "pattern" {
        return value.is(Kind::String).then(|| value.clone());
    }
    let is_number = json::read(&value.text).is_json() && value.number().is_some();
    is_number.then(|| Json { kind: Kind::Number, ..value.clone() })
}

pub fn print(schema: &mut Constant, family: Family, setting: &Setting) {
    let name = setting.name;
    let keyword = match (keyword(name, family), name) {
        _ if FACTS.contains(&name) => return,
        // Where Pydantic checks a constraint with a function of its own, it prints a length as a string's,
        // a bound under its Python name, and no pattern.
        (found, "min_length" | "max_length") => found.or(keyword(name, Family::Text)),
        (Some(found), _) if !setting.is_late => Some(found),
        (_, "pattern") => None,
        _ => Some(name),
    };
    if let (Some(keyword), Some(limit)) = (keyword, limit(setting)) {
        schema.set(keyword, limit);
    }
}

/// Adds the constraint to the schema that the estimate reads, or gives the reason why it cannot be checked.
pub fn check(schema: &mut Constant, shape: &Shape, setting: &Setting) -> Result<(), Unread> {
    let Setting { name, value, is_late } = setting;
    if *name == "pattern" {
        check_pattern(value, schema.text_of("regex_engine") == Some("python-re"))?;
    }
    match (keyword(name, Family::of(shape)), limit(setting)) {
        // The validator before it is unread, which already keeps an answer from passing.
        _ if *is_late && !matches!(*name, "strict" | "regex_engine") => {}
        _ if is_fact_of(name, shape) => schema.set(name, value.clone()),
        (Some(keyword), Some(limit)) => schema.set(keyword, limit),
        _ => return Err(not_checked(setting)),
    }
    Ok(())
}

pub fn not_checked(setting: &Setting) -> Unread {
    unread(
        format!("`{}` was not checked on this type", setting.name),
        &setting.value.place.clone().unwrap_or_default(),
    )
}

fn check_pattern(pattern: &Constant, is_python_re: bool) -> Result<(), Unread> {
    let range = pattern.place.clone().unwrap_or_default();
    let finding = match patterns::obstacle(&pattern.text, is_python_re) {
        None => return Ok(()),
        Some(Obstacle::LooksAroundOrRefersBack) => {
            let fault = "a `pattern` that looks around or refers back needs `regex_engine=\"python-re\"`";
            return Err(unbuildable(fault, &range));
        }
        Some(Obstacle::Syntax(part)) => {
            format!("a `pattern` was not run, since Pydantic may refuse its `{part}` or read it otherwise")
        }
        Some(Obstacle::TooLarge) => {
            "a `pattern` repeats so much that Pydantic may refuse it as too large".into()
        }
    };
    Err(Unread::at_run_time(Reach::EveryAnswer, finding, range))
}

/// Why Pydantic cannot build this type with this constraint, if it cannot.
pub fn fault(shape: &Shape, setting: &Setting) -> Option<Unread> {
    let Setting { name, value, .. } = setting;
    let fault = match (*name, shape) {
        ("strict", Shape::Plain(Plain::Any) | Shape::Literal(_) | Shape::Union(_)) => {
            "does not apply to this type"
        }
        ("min_length" | "max_length", _) if !value.is(Kind::Number) || value.text.contains(['.', 'e']) => {
            "must be an `int`"
        }
        ("gt" | "ge" | "lt" | "le" | "multiple_of", Shape::Plain(Plain::Json("integer")))
            if value.number().is_some_and(|limit| limit.fract() != 0.0) =>
        {
            "must be whole for an `int`"
        }
        _ => return None,
    };
    Some(unbuildable(&format!("`{name}` {fault}"), &value.place.clone().unwrap_or_default()))
}
