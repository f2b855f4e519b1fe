//! The members of an enum.

use super::Reader;
use super::model::Model;
use super::names::Meaning;
use super::syntax::{Expr, Form, Member, NamespaceId};
use super::values::Constant;
use crate::read::source::{Reach, Unread};
use crate::text::tree::Json;

impl Reader<'_> {
    /// Adds `NAME = value`. If the value is not known, neither is the list that an answer must be in.
    pub fn add_enum_member(
        &mut self,
        model: &mut Model,
        member: &Member,
        value: &Expr,
        namespace: NamespaceId,
    ) {
        let is_auto = self.meaning(value.as_call().0, namespace).library_name() == "auto";
        let value = if !is_auto {
            self.value(value, namespace)
        } else if model.has_base("StrEnum") {
            Ok(Json::string(&member.name.to_lowercase()))
        } else {
            let last = model.members.children.last().and_then(Json::number).unwrap_or(0.0);
            let next = Json::integer((last as i64).saturating_add(1));
            Ok(if model.has_base("str") { Json::string(&next.text) } else { next })
        };
        match value {
            Ok(value) => {
                model.members.push(&member.name, Json { place: Some(member.range.clone()), ..value })
            }
            Err(unread) => model.unread.push(Unread { reach: Reach::MayConvert, ..unread }),
        }
    }

    /// Whether this is a member of an enum that is no `str` or number, and so equals nothing in JSON.
    pub fn is_plain_member(&mut self, expr: &Expr, namespace: NamespaceId) -> bool {
        let Form::Attribute(owner, name) = &expr.form else { return false };
        let Meaning::Class(class) = self.meaning(owner, namespace) else { return false };
        let model = self.model(class, &[]);
        model.members.has(name)
            && !["str", "StrEnum", "int", "IntEnum", "float"].iter().any(|base| model.has_base(base))
    }

    /// The value of `Colour.RED`.
    pub fn enum_member(&mut self, expr: &Expr, namespace: NamespaceId) -> Option<Constant> {
        let Form::Attribute(owner, name) = &expr.form else { return None };
        let Meaning::Class(class) = self.meaning(owner, namespace) else { return None };
        let model = self.model(class, &[]);
        self.spend(model.members.children.len());
        model.members.get(name).map(|member| Json { place: None, ..member.clone() })
    }
}
