//! The values of JavaScript that can be known without running it. They live in the parser's arena.

use hashbrown::HashSet;
use oxc_ast::ast::{Expression, FormalParameters, Statement};

use super::{ModuleId, Place, Regex, Scope, numeral};
use crate::read::source::zod::TypeId;
use crate::read::source::{Reach, Unread};
use crate::text::tree::Json;

#[derive(Clone, Copy)]
pub enum Value<'a> {
    Undefined,
    Null,
    Boolean(bool),
    Number(f64),
    Text(&'a str),
    Regex {
        pattern: &'a str,
        flags: &'a str,
    },
    List(&'a [Value<'a>]),
    Object(Members<'a>),
    Function(&'a Closure<'a>),
    /// A supplied file, from `import * as`.
    Module(ModuleId),
    /// `Object`, `Number` or `Math`.
    Global(&'a str),
    /// A path in Zod's own namespace: `coerce.number`, or nothing for `z` itself.
    Zod(&'a str),
    Type(TypeId),
    /// What `z.minLength(1)` gives, as an index into the builder's list.
    Check(usize),
    Unknown(&'a Unknown<'a>),
}

#[derive(Clone, Copy, Default)]
pub struct Members<'a> {
    pub entries: &'a [Entry<'a>],
    /// Spreads and keys that are unknown, so that there may be more entries.
    pub unknowns: &'a [&'a Unknown<'a>],
}

#[derive(Clone, Copy)]
pub struct Entry<'a> {
    pub key: &'a str,
    pub place: Place,
    pub value: Value<'a>,
}

#[derive(Clone, Copy)]
pub struct Closure<'a> {
    pub parameters: &'a FormalParameters<'a>,
    pub statements: &'a [Statement<'a>],
    /// The body of `() => value`.
    pub result: Option<&'a Expression<'a>>,
    pub scope: Scope<'a>,
}

/// Why a value is not known.
#[derive(Clone, Copy)]
pub struct Unknown<'a> {
    /// The code that stands for it.
    pub code: &'a str,
    pub place: Place,
    pub why: Why<'a>,
}

#[derive(Clone, Copy)]
pub enum Why<'a> {
    /// With the path of the file.
    Imported(&'a str),
    Undefined,
    Computed,
    /// `code` is a whole finding. With the file that is missing, if any.
    Found(Option<&'a str>),
}

/// A value that JSON can hold, other than an array or an object.
#[derive(Clone, PartialEq)]
pub enum Literal {
    Null,
    Boolean(bool),
    Number(f64),
    Text(String),
}

impl<'a> Value<'a> {
    pub fn boolean(self) -> Option<bool> {
        if let Value::Boolean(boolean) = self { Some(boolean) } else { None }
    }

    pub fn number(self) -> Option<f64> {
        if let Value::Number(number) = self { Some(number) } else { None }
    }

    pub fn text(self) -> Option<&'a str> {
        if let Value::Text(text) = self { Some(text) } else { None }
    }

    pub fn regex(self) -> Option<Regex> {
        if let Value::Regex { pattern, flags } = self { Some(Regex::new(pattern, flags)) } else { None }
    }

    pub fn list(self) -> Option<&'a [Value<'a>]> {
        if let Value::List(items) = self { Some(items) } else { None }
    }

    pub fn type_id(self) -> Option<TypeId> {
        if let Value::Type(id) = self { Some(id) } else { None }
    }

    /// The entries of an object, if all of them are known.
    pub fn entries(self) -> Option<&'a [Entry<'a>]> {
        match self {
            Value::Object(Members { entries, unknowns: [] }) => Some(entries),
            _ => None,
        }
    }

    /// An enum's entries, without those that lead back from a number to its name.
    pub fn enum_members(self) -> Option<Vec<Entry<'a>>> {
        let entries = self.entries()?;
        let numbers = entries.iter().filter_map(|entry| entry.value.number());
        let numbers: HashSet<_> = numbers.map(f64::to_bits).collect();
        let leads_back =
            |entry: &Entry| entry.key.parse().is_ok_and(|key: f64| numbers.contains(&key.to_bits()));
        Some(entries.iter().copied().filter(|entry| !leads_back(entry)).collect())
    }

    pub fn get(self, key: &str) -> Option<Value<'a>> {
        let Value::Object(members) = self else { return None };
        members.entries.iter().find(|entry| entry.key == key).map(|entry| entry.value)
    }

    /// What is unknown about it, or about one of its own items.
    pub fn unknown(self) -> Option<&'a Unknown<'a>> {
        let own = |value: Value<'a>| if let Value::Unknown(unknown) = value { Some(unknown) } else { None };
        match self {
            Value::List(items) => items.iter().copied().find_map(own),
            Value::Object(Members { entries, unknowns }) => {
                unknowns.first().copied().or_else(|| entries.iter().find_map(|entry| own(entry.value)))
            }
            _ => own(self),
        }
    }

    pub fn literal(self) -> Option<Literal> {
        Some(match self {
            Value::Null => Literal::Null,
            Value::Boolean(boolean) => Literal::Boolean(boolean),
            Value::Number(number) if number.is_finite() => Literal::Number(number),
            Value::Text(text) => Literal::Text(text.into()),
            _ => return None,
        })
    }

    pub fn is_truthy(self) -> Option<bool> {
        Some(match self {
            Value::Unknown(_) => return None,
            Value::Undefined | Value::Null => false,
            Value::Boolean(boolean) => boolean,
            Value::Number(number) => number != 0.0 && !number.is_nan(),
            Value::Text(text) => !text.is_empty(),
            _ => true,
        })
    }
}

impl Closure<'_> {
    /// The index of the parameter that its last statement returns.
    pub fn returned_parameter(&self) -> Option<usize> {
        let Statement::ReturnStatement(last) = self.statements.last()? else { return None };
        let returned = last.argument.as_ref()?.get_identifier_reference()?.name;
        self.parameters
            .items
            .iter()
            .position(|parameter| parameter.pattern.get_identifier_name() == Some(returned))
    }
}

impl Entry<'_> {
    /// Sorting by this gives JavaScript's order of keys: indexes ascending, and then the rest as they came.
    pub fn rank(key: &str) -> u32 {
        key.parse::<u32>().ok().filter(|index| index.to_string() == key).unwrap_or(u32::MAX)
    }
}

impl Literal {
    pub fn to_json(&self) -> Json<'static> {
        match self {
            Literal::Null => Json::null(),
            Literal::Boolean(boolean) => Json::boolean(*boolean),
            Literal::Number(number) => numeral(*number),
            Literal::Text(text) => Json::string(text),
        }
    }

    /// As `String(value)`.
    pub fn to_text(&self) -> String {
        self.to_json().text.into_owned()
    }

    /// JSON's name for its type.
    pub fn type_name(&self) -> &'static str {
        match self {
            Literal::Null => "null",
            Literal::Boolean(_) => "boolean",
            Literal::Number(_) => "number",
            Literal::Text(_) => "string",
        }
    }
}

impl Unknown<'_> {
    pub fn to_unread(self, reach: Reach) -> Unread {
        const QUOTED_CHARACTERS: usize = 60;
        let first_line = self.code.lines().next().unwrap_or_default();
        let mut code: String = first_line.chars().take(QUOTED_CHARACTERS).collect();
        code.extend((code.len() < self.code.len()).then_some('…'));
        let (finding, missing_file) = match self.why {
            Why::Imported(path) => (format!("`{code}`, from {path}, was not read"), Some(path.into())),
            Why::Found(path) => (self.code.into(), path.map(String::from)),
            Why::Undefined => (format!("`{code}` is not defined in this code"), None),
            Why::Computed => (format!("`{code}` was not worked out"), None),
        };
        Unread { missing_file, ..Unread::new(reach, finding, super::range(self.place)) }
    }
}

/// JavaScript's white space differs from Unicode's in two characters.
pub fn trim(text: &str) -> &str {
    text.trim_matches(|c: char| c == '\u{FEFF}' || c.is_whitespace() && c != '\u{85}')
}
