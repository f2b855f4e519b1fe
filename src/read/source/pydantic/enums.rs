//! The members of an enum.

use super::model::Model;
use super::names::Meaning;
use super::syntax::{Expr, Form, Member, NamespaceId};
use super::values::Constant;
use super::{Reader, unbuildable, unread};
use crate::text::json::Kind;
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
        self.spend(model.members.children.len());
        if model.members.has(&member.name) {
            return model
                .unread
                .push(unbuildable(&format!("the enum has `{}` twice", member.name), &member.range));
        }
        let is_auto = self.meaning(value.as_call().0, namespace).library_name() == "auto";
        let value = if !is_auto {
            self.value(value, namespace)
        } else if model.has_base("StrEnum") {
            Ok(Json::string(&member.name.to_lowercase()))
        } else {
            let last = model.members.children.iter().filter_map(Json::number).reduce(f64::max).unwrap_or(0.0);
            let next = Json::integer((last as i64).saturating_add(1));
            Ok(if model.has_base("str") { Json::string(&next.text) } else { next })
        };
        match value {
            Ok(value) => {
                if !is_kept_as_written(model, &value) {
                    let finding =
                        format!("what the enum makes of the value of `{}` was not worked out", member.name);
                    model.add_unknown(unread(finding, &member.range));
                }
                model.members.push(&member.name, Json { place: Some(member.range.clone()), ..value })
            }
            Err(unread) => model.add_unknown(unread),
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

/// An enum passes each value to its other base, so that `(str, Enum)` makes `"1"` of `1`. A stray comma makes a tuple.
fn is_kept_as_written(model: &Model, value: &Constant) -> bool {
    if model.has_base("str") || model.has_base("StrEnum") {
        value.is(Kind::String)
    } else if model.has_base("int") || model.has_base("IntEnum") {
        value.is(Kind::Number) && !value.text.contains(['.', 'e'])
    } else if model.has_base("float") {
        value.is(Kind::Number)
    } else {
        !value.is_container()
    }
}
