//! How a constraint such as `ge=1` is printed and checked, on each family of types.

use super::types::{Setting, Shape, find_setting};
use super::values::Constant;
use super::vocabulary::{Generic, Plain};
use super::{unbuildable, unread};
use crate::read::source::Unread;
use crate::text::json::{self, Kind};
use crate::text::pattern::{self, Feature};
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
const FACTS: [&str; 7] = [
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

fn keyword(name: &str, family: Family) -> Option<&'static str> {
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

/// Pydantic's default engine is Rust's, which has no look-around and no back-reference. It raises a `SchemaError`
/// for one when the class is defined.
pub fn uncompilable_pattern(own: &[Setting], from_config: &[Setting]) -> Option<Unread> {
    let source = find_setting(own, "pattern")?;
    let engine = find_setting(own, "regex_engine").or(find_setting(from_config, "regex_engine"));
    if engine.is_some_and(|engine| engine.text == "python-re")
        || !pattern::uses(&source.text, &[Feature::Lookaround, Feature::Backreference])
    {
        return None;
    }
    let fault = "a `pattern` that looks around or refers back needs `regex_engine=\"python-re\"`";
    Some(unbuildable(fault, &source.place.clone().unwrap_or_default()))
}

/// Adds the constraint to the schema that the estimate reads, or gives the reason why it cannot be checked.
pub fn check(schema: &mut Constant, family: Family, setting: &Setting) -> Result<(), Unread> {
    let Setting { name, value, is_late } = setting;
    match (keyword(name, family), limit(setting)) {
        // The validator before it is unread, which already keeps an answer from passing.
        _ if *is_late && *name != "strict" => {}
        _ if FACTS.contains(name) => schema.set(name, value.clone()),
        (Some(keyword), Some(limit)) => schema.set(keyword, limit),
        _ => {
            return Err(unread(
                format!("`{name}` was not checked on this type"),
                &value.place.clone().unwrap_or_default(),
            ));
        }
    }
    Ok(())
}
