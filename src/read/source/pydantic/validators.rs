//! The decorators of a class's methods, which may make them validators.

use super::metadata::is_text;
use super::model::{FieldValidator, Model};
use super::syntax::{Argument, Expr, Form, Member, MemberForm, NamespaceId, Node, keyword, positional};
use super::vocabulary::{self, HARMLESS_DECORATORS};
use super::{Reader, not_run, unbuildable, unread};
use crate::read::source::{Reach, Unread};

impl Reader<'_> {
    pub fn decorate_method(
        &mut self,
        model: &mut Model,
        member: &Member,
        decorator: &Expr,
        namespace: NamespaceId,
    ) {
        let (callee, arguments) = decorator.as_call();
        let meaning = self.meaning(callee, namespace);
        let name = meaning.library_name();
        if let Some(fault) = fault(name, arguments, member) {
            model.unread.push(unbuildable(&fault, &decorator.range));
        }
        let is_given =
            |name| keyword(arguments, name).is_some_and(|value| !matches!(value.form, Form::Boolean(false)));
        let mut fields = None;
        match name {
            "field_validator" | "validator" | "field_serializer" => {
                let written: Vec<Node> = positional(arguments).cloned().collect();
                fields = self.items(&written, namespace).ok();
                if keyword(arguments, "check_fields").is_none() || is_given("check_fields") {
                    let named = fields.iter().flatten().filter(|field| field.text != "*");
                    model
                        .decorated_fields
                        .extend(named.map(|field| (field.text.to_string(), decorator.range.clone())));
                }
                if name == "field_serializer" {
                    return;
                }
            }
            "model_validator" | "root_validator" => {}
            "computed_field" => return model.other_attributes.push(member.name.clone()),
            _ if vocabulary::is_among(HARMLESS_DECORATORS, name) || callee.last_name() == "setter" => return,
            _ => return model.add_unknown(not_run_decorator(callee)),
        }
        let mode = keyword(arguments, "mode");
        let runs_first = mode.is_some_and(|mode| !is_text(mode, "after")) || is_given("pre");
        let unread = not_run(
            &member.name,
            if runs_first { Reach::MayConvert } else { Reach::MayRefuse },
            &member.range,
        );
        match fields {
            // With `always`, it runs for a field that the answer does not have.
            Some(fields) if !is_given("always") => model.validators.push(FieldValidator {
                fields: fields.into_iter().map(|field| field.text.into()).collect(),
                unread,
                is_plain: mode.is_some_and(|mode| is_text(mode, "plain")),
            }),
            _ => model.unread.push(unread),
        }
    }
}

/// Why Pydantic refuses this use of one of its decorators, if it does.
fn fault(decorator: &str, arguments: &[Argument], member: &Member) -> Option<String> {
    let MemberForm::Method(method) = &member.form else { return None };
    let has_parameter = |wanted: &str| method.parameters.iter().any(|parameter| parameter == wanted);
    let fault = match decorator {
        "field_validator" | "validator" if positional(arguments).next().is_none() => {
            "needs the name of a field"
        }
        "field_validator" | "validator" if has_parameter("self") => {
            "needs a method that takes `cls`, and not `self`"
        }
        "field_validator"
            if ["pre", "always", "each_item"].iter().any(|name| keyword(arguments, name).is_some()) =>
        {
            "does not take Pydantic 1's arguments"
        }
        "validator" if has_parameter("field") || has_parameter("config") => {
            "has no `field` or `config` to give in Pydantic 2"
        }
        "computed_field" if !method.has_return_type && keyword(arguments, "return_type").is_none() => {
            "needs a return type"
        }
        _ => return None,
    };
    Some(format!("`@{decorator}` {fault}"))
}

pub fn not_run_decorator(callee: &Expr) -> Unread {
    unread(format!("the decorator `{}` was not run", callee.label()), &callee.range)
}
