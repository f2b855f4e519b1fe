//! A value on its way through Zod's types, which may convert it or put a default in its place.

use super::issues;
use crate::gates::ajv::javascript::double;
use crate::gates::parse::{Abandoned, LibraryError, Message, Parse};
use crate::read::source::zod::types::{Literal, Type};
use crate::schema::Types;
use crate::text::json::{self, Value};

/// What a type is given, or gives back.
#[derive(Clone)]
pub enum Held {
    /// The answer's own value.
    Given,
    /// What `z.coerce`, `.trim()` or a default made.
    Made(Literal),
    Undefined,
    /// What unread code made.
    Unknown,
}

/// A place in the answer, and what Zod holds for it by now.
#[derive(Clone)]
pub struct Input<'v, 'k> {
    /// For a key or an item that is missing, the container.
    pub at: Value<'v>,
    pub missing: Option<&'k str>,
    pub held: Held,
}

pub type Output = Result<Held, Abandoned>;

impl<'v, 'k> Input<'v, 'k> {
    pub fn of(value: Value<'v>) -> Self {
        Input { at: value, missing: None, held: Held::Given }
    }

    pub fn missing(container: Value<'v>, key: &'k str) -> Self {
        Input { at: container, missing: Some(key), held: Held::Undefined }
    }

    pub fn holding(&self, held: Held) -> Self {
        Input { held, ..*self }
    }

    /// The answer's own value, if that is what is held and it is of this kind.
    pub fn given(&self, kind: json::Kind) -> Option<Value<'v>> {
        (matches!(self.held, Held::Given) && self.at.is(kind)).then_some(self.at)
    }

    pub fn literal(&self) -> Option<Literal> {
        match &self.held {
            Held::Given => literal_of(self.at),
            Held::Made(literal) => Some(literal.clone()),
            _ => None,
        }
    }

    pub fn type_name(&self) -> &'static str {
        match &self.held {
            Held::Given => Types::of(self.at.kind()).names().next().unwrap_or_default(),
            Held::Made(literal) => literal.type_name(),
            _ => "undefined",
        }
    }

    /// An issue here, in the user's own words if the type has some.
    pub fn issue(&self, own: &Type, code: &'static str, message: impl Into<Message>) -> LibraryError<'v> {
        let message = own.message.clone().map_or_else(|| message.into(), Message::from);
        LibraryError { missing: self.missing.map(String::from), ..LibraryError::new(self.at, code, message) }
    }

    #[inline(never)]
    pub fn refuse(
        &self,
        parse: &mut Parse<'_, '_, 'v>,
        own: &Type,
        code: &'static str,
        message: impl Into<Message>,
    ) -> Output {
        parse.raise(self.issue(own, code, message)).map(|()| Held::Unknown)
    }

    #[inline(never)]
    pub fn refuse_type(&self, parse: &mut Parse<'_, '_, 'v>, own: &Type, expected: &str) -> Output {
        self.refuse(parse, own, "invalid_type", issues::invalid_type(expected, self.type_name()))
    }
}

pub fn literal_of(value: Value) -> Option<Literal> {
    Some(match value.kind() {
        json::Kind::Null => Literal::Null,
        json::Kind::Boolean => Literal::Boolean(value.boolean()?),
        json::Kind::Number => Literal::Number(double(value)),
        json::Kind::String => Literal::Text(value.to_text().into()),
        json::Kind::Array | json::Kind::Object => return None,
    })
}
