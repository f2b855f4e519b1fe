//! Ajv's errors, and its words for them.

use std::borrow::Cow;

use super::javascript::print;
use super::outcome::{LONE_SURROGATE, quotable};
use super::{NoVerdict, WordedError};
use crate::schema::Keyword;
use crate::text::json::{Kind, Paths, Value, pointer_segment, wtf8};

#[derive(Clone, Copy)]
pub enum Reason<'a> {
    False,
    /// With the schema that has the `type`.
    Type(Value<'a>),
    /// A keyword whose sentence is always the same.
    Plain(Keyword),
    /// `then` or `else`.
    Clause(Keyword),
    Limit(Keyword, f64),
    /// `unevaluatedItems: false` when the coverage is "all", which Ajv prints as it stands.
    MoreThanTrueItems,
    Pattern(Value<'a>),
    Format(Value<'a>),
    /// With the least and the most matches.
    Contains(f64, Option<f64>),
    /// The two indexes, in the order of Ajv's sentence.
    Duplicates(usize, usize),
    Missing(Value<'a>),
    Dependent {
        keyword: Keyword,
        trigger: Value<'a>,
        names: Value<'a>,
    },
}

/// An error as a run collects it, before it is put into words.
#[derive(Clone, Copy)]
pub struct RawError<'a> {
    pub reason: Reason<'a>,
    /// Under `propertyNames` this is a key, and the path is that of its object.
    pub value: Value<'a>,
    /// The name under `value` of something that only JavaScript sees there.
    pub phantom: Option<&'a [u8]>,
}

impl<'a> RawError<'a> {
    pub fn worded(self, root: Value<'a>, paths: &mut Paths) -> Result<WordedError<'a>, NoVerdict> {
        let mut path = paths.find(root, self.value);
        path.0.pop_if(|last| last.value().id() != self.value.id());
        let mut instance_path = path.pointer();
        if let Some(name) = self.phantom {
            instance_path.extend(["/", &pointer_segment(&wtf8::lossy(name))]);
        }
        let (keyword, message) = self.reason.words();
        if path.keys().any(|key| key.as_str().is_none()) {
            return Err(LONE_SURROGATE);
        }
        Ok(WordedError { instance_path, keyword, message: quotable(message)?, value: self.value })
    }
}

impl Reason<'_> {
    fn words(self) -> (&'static str, String) {
        let joined =
            |list: Value, separator| list.items().map(Value::to_text).collect::<Vec<_>>().join(separator);
        let (keyword, message) = match self {
            Reason::False => return ("false schema", "boolean schema is false".into()),
            Reason::Type(schema) => {
                let written = schema.get("type").unwrap_or(schema);
                let names = written.as_str().map_or_else(|| joined(written, ",").into(), Cow::Borrowed);
                let mut message = ["must be ", &names].concat();
                // `nullable` is pushed onto the schema's own list, so it shows only where there is one.
                let is_nullable = || schema.get("nullable").and_then(Value::boolean) == Some(true);
                if written.is(Kind::Array) && is_nullable() && !message.contains("null") {
                    message.push_str(",null");
                }
                (Keyword::Type, message)
            }
            Reason::Plain(keyword) => (keyword, plain(keyword).into()),
            Reason::Clause(clause) => (Keyword::If, format!("must match \"{}\" schema", clause.name())),
            Reason::Limit(keyword, limit) => {
                let (before, after) = around_limit(keyword);
                (keyword, [before, &print(limit), after].concat())
            }
            Reason::MoreThanTrueItems => {
                (Keyword::UnevaluatedItems, "must NOT have more than true items".into())
            }
            Reason::Pattern(source) => {
                (Keyword::Pattern, ["must match pattern \"", &source.to_text(), "\""].concat())
            }
            Reason::Format(name) => {
                (Keyword::Format, ["must match format \"", &name.to_text(), "\""].concat())
            }
            Reason::Contains(least, most) => {
                let most = most.map_or(String::new(), |most| format!(" and no more than {}", print(most)));
                (Keyword::Contains, format!("must contain at least {}{most} valid item(s)", print(least)))
            }
            Reason::Duplicates(j, i) => (
                Keyword::UniqueItems,
                format!("must NOT have duplicate items (items ## {j} and {i} are identical)"),
            ),
            Reason::Missing(name) => {
                (Keyword::Required, ["must have required property '", &name.to_text(), "'"].concat())
            }
            Reason::Dependent { keyword, trigger, names } => {
                let noun = if names.len() == 1 { "property" } else { "properties" };
                (
                    keyword,
                    format!(
                        "must have {noun} {} when property {} is present",
                        joined(names, ", "),
                        trigger.to_text()
                    ),
                )
            }
        };
        (keyword.name(), message)
    }
}

fn plain(keyword: Keyword) -> &'static str {
    match keyword {
        Keyword::Const => "must be equal to constant",
        Keyword::Enum => "must be equal to one of the allowed values",
        Keyword::AnyOf => "must match a schema in anyOf",
        Keyword::OneOf => "must match exactly one schema in oneOf",
        Keyword::PropertyNames => "property name must be valid",
        Keyword::AdditionalProperties => "must NOT have additional properties",
        Keyword::UnevaluatedProperties => "must NOT have unevaluated properties",
        _ => "must NOT be valid",
    }
}

fn around_limit(keyword: Keyword) -> (&'static str, &'static str) {
    const MORE: &str = "must NOT have more than ";
    const FEWER: &str = "must NOT have fewer than ";
    match keyword {
        Keyword::Maximum => ("must be <= ", ""),
        Keyword::Minimum => ("must be >= ", ""),
        Keyword::ExclusiveMaximum => ("must be < ", ""),
        Keyword::ExclusiveMinimum => ("must be > ", ""),
        Keyword::MultipleOf => ("must be multiple of ", ""),
        Keyword::MaxLength => (MORE, " characters"),
        Keyword::MinLength => (FEWER, " characters"),
        Keyword::MaxProperties => (MORE, " properties"),
        Keyword::MinProperties => (FEWER, " properties"),
        Keyword::MinItems => (FEWER, " items"),
        _ => (MORE, " items"),
    }
}
