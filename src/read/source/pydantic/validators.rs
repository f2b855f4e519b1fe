//! The decorators of a class's methods, which may make them validators.

use super::metadata::is_text;
use super::model::{FieldValidator, Model};
use super::syntax::{Expr, Form, Member, NamespaceId, Node, keyword, positional};
use super::vocabulary::{self, HARMLESS_DECORATORS, VALIDATORS};
use super::{Reader, not_run, unread};
use crate::read::source::{Reach, Unread};

impl Reader<'_> {
    pub fn decorate_method(
        &mut self,
        model: &mut Model,
        method: &Member,
        decorator: &Expr,
        namespace: NamespaceId,
    ) {
        let (callee, arguments) = decorator.as_call();
        let meaning = self.meaning(callee, namespace);
        let Some(&(_, names_fields)) = vocabulary::find(VALIDATORS, meaning.library_name()) else {
            if !vocabulary::is_among(HARMLESS_DECORATORS, meaning.library_name())
                && callee.last_name() != "setter"
            {
                model.add_unknown(not_run_decorator(callee));
            }
            return;
        };
        let mode = keyword(arguments, "mode");
        let is_given =
            |name| keyword(arguments, name).is_some_and(|value| !matches!(value.form, Form::Boolean(false)));
        let runs_first = mode.is_some_and(|mode| !is_text(mode, "after")) || is_given("pre");
        let unread = not_run(
            &method.name,
            if runs_first { Reach::MayConvert } else { Reach::MayRefuse },
            &method.range,
        );
        let fields: Vec<Node> = positional(arguments).cloned().collect();
        match self.items(&fields, namespace) {
            // With `always`, it runs for a field that the answer does not have.
            Ok(fields) if names_fields && !is_given("always") => model.validators.push(FieldValidator {
                fields: fields.into_iter().map(|field| field.text.into()).collect(),
                unread,
                is_plain: mode.is_some_and(|mode| is_text(mode, "plain")),
            }),
            _ => model.unread.push(unread),
        }
    }
}

pub fn not_run_decorator(callee: &Expr) -> Unread {
    unread(format!("the decorator `{}` was not run", callee.label()), &callee.range)
}
