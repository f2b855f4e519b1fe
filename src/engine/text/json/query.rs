//! A JSONPath that names one value, as RFC 9535's singular queries do, or one in each item of a list.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::{Kind, Value, read_prefix};

/// The way to one value, such as `$.output` or `$.steps[-1]["raw text"]`. The `$.` may be left out.
/// `[*]` stands for each item of a list, as in `$.results[*].output`.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String", into = "String")]
pub struct JsonPath {
    /// Up to and with the last `[*]`, which is `None` here.
    way_to_items: Vec<Option<Selector>>,
    /// All that follows it.
    selectors: Vec<Selector>,
    /// In its normal form. A batch quotes it for each record.
    text: String,
}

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
        write!(
            f,
            r#"{:?} is not the path of one value, such as $.output, $.steps[0]["raw text"] or $.results[*].output"#,
            self.0
        )
    }
}

impl std::error::Error for BadPath {}

impl JsonPath {
    fn new(way_to_items: Vec<Option<Selector>>, selectors: Vec<Selector>) -> JsonPath {
        let mut text = String::from("$");
        for step in way_to_items.iter().map(Option::as_ref).chain(selectors.iter().map(Some)) {
            match step {
                Some(Selector::Name(name)) => super::path::push_name(&mut text, name.as_bytes()),
                Some(Selector::Index(index)) => text += &format!("[{index}]"),
                None => text += "[*]",
            }
        }
        JsonPath { way_to_items, selectors, text }
    }

    /// With its `$`, and with brackets only where they are needed.
    pub fn as_str(&self) -> &str {
        &self.text
    }

    /// The steps after the last `[*]`, or all of them if there is none.
    pub fn selectors(&self) -> &[Selector] {
        &self.selectors
    }

    /// The steps up to and with the last `[*]`, each of which is `None`.
    pub fn way_to_items(&self) -> &[Option<Selector>] {
        &self.way_to_items
    }

    /// `$.results[*]` of `$.results[*].output`, and `$` of a path with no `[*]`.
    pub fn items(&self) -> JsonPath {
        JsonPath::new(self.way_to_items.clone(), Vec::new())
    }

    /// `$.output` of `$.results[*].output`. Nothing where the path ends at the items.
    pub fn in_item(&self) -> Option<JsonPath> {
        let path = JsonPath::new(Vec::new(), self.selectors.clone());
        (self.way_to_items.is_empty() || !self.selectors.is_empty()).then_some(path)
    }

    /// The values that [`JsonPath::items`] names. `None` stands for a list that is empty or not there.
    pub fn items_in<'v>(&self, root: Value<'v>) -> Vec<Option<Value<'v>>> {
        let mut values = vec![Some(root)];
        for step in &self.way_to_items {
            for value in std::mem::take(&mut values) {
                match (step, value) {
                    (Some(selector), Some(value)) => values.push(selector.select(value)),
                    (None, Some(list)) if list.is(Kind::Array) && list.len() > 0 => {
                        values.extend(list.items().map(Some))
                    }
                    _ => values.push(None),
                }
            }
        }
        values
    }

    /// Follows the steps after the last `[*]`.
    pub fn select<'v>(&self, item: Value<'v>) -> Option<Value<'v>> {
        self.selectors.iter().try_fold(item, |value, selector| selector.select(value))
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
        let (mut way_to_items, mut selectors) = (Vec::new(), Vec::new());
        while !rest.is_empty() {
            // A log is read from its start, so the way to its records cannot count from an end.
            let counts_back = selectors.iter().any(|selector| matches!(selector, Selector::Index(..0)));
            if let Some(after) = rest.strip_prefix("[*]").filter(|_| !counts_back) {
                way_to_items.extend(selectors.drain(..).map(Some).chain([None]));
                rest = after;
                continue;
            }
            let (selector, after) = first_selector(rest).ok_or_else(|| BadPath(text.into()))?;
            selectors.push(selector);
            rest = after;
        }
        Ok(JsonPath::new(way_to_items, selectors))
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
        f.write_str(&self.text)
    }
}

impl Default for JsonPath {
    fn default() -> JsonPath {
        JsonPath::new(Vec::new(), Vec::new())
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
        path.text
    }
}
