//! A JSONPath that names one value, as RFC 9535's singular queries do.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Value, read_prefix};

/// The way to one value, such as `$.output` or `$.steps[-1]["raw text"]`. The `$.` may be left out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct JsonPath(Vec<Selector>);

#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Selector {
    Name(String),
    /// From the end, if it is negative.
    Index(isize),
}

/// A text that is no [`JsonPath`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct BadPath(String);

impl fmt::Display for BadPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, r#"{:?} is not the path of one value, such as $.output or $.steps[0]["raw text"]"#, self.0)
    }
}

impl std::error::Error for BadPath {}

impl JsonPath {
    pub(crate) fn selectors(&self) -> &[Selector] {
        &self.0
    }

    pub(crate) fn select<'v>(&self, root: Value<'v>) -> Option<Value<'v>> {
        self.0.iter().try_fold(root, |value, selector| selector.select(value))
    }
}

impl Selector {
    pub fn select<'v>(&self, value: Value<'v>) -> Option<Value<'v>> {
        match *self {
            Selector::Name(ref name) => value.get(name),
            Selector::Index(index) if index < 0 => value.items().nth(value.len().checked_add_signed(index)?),
            Selector::Index(index) => value.items().nth(index.unsigned_abs()),
        }
    }
}

impl FromStr for JsonPath {
    type Err = BadPath;

    fn from_str(text: &str) -> Result<JsonPath, BadPath> {
        let dotted = match text.strip_prefix('$') {
            Some(rest) => rest.to_string(),
            None if text.starts_with(['.', '[']) => text.to_string(),
            None => format!(".{text}"),
        };
        let mut rest = &*dotted;
        let mut selectors = Vec::new();
        while !rest.is_empty() {
            let (selector, after) = first_selector(rest).ok_or_else(|| BadPath(text.into()))?;
            selectors.push(selector);
            rest = after;
        }
        Ok(JsonPath(selectors))
    }
}

fn first_selector(text: &str) -> Option<(Selector, &str)> {
    if let Some(after_dot) = text.strip_prefix('.') {
        let (name, rest) = after_dot.split_at(after_dot.find(['.', '[']).unwrap_or(after_dot.len()));
        return (!name.is_empty() && name != "*").then(|| (Selector::Name(name.into()), rest));
    }
    let inside = text.strip_prefix('[')?;
    let reading = read_prefix(inside, 0);
    let value = reading.value()?;
    let selector = match value.as_str() {
        Some(name) => Selector::Name(name.into()),
        None => Selector::Index(value.source().parse().ok()?),
    };
    Some((selector, inside[reading.end..].trim_start().strip_prefix(']')?))
}

impl fmt::Display for JsonPath {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut path = String::from("$");
        for selector in &self.0 {
            match selector {
                Selector::Name(name) => super::path::push_name(&mut path, name.as_bytes()),
                Selector::Index(index) => path += &format!("[{index}]"),
            }
        }
        f.write_str(&path)
    }
}

impl TryFrom<String> for JsonPath {
    type Error = BadPath;

    fn try_from(text: String) -> Result<JsonPath, BadPath> {
        text.parse()
    }
}

impl From<JsonPath> for String {
    fn from(path: JsonPath) -> String {
        path.to_string()
    }
}
