//! Finds the constants that the code changes as it runs, as `CHOICES.append("other")` does. Their values are unknown.

use hashbrown::HashSet;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprContext, Stmt};

use crate::read::source::pydantic::syntax::{Binding, Form, Namespace};
use crate::read::source::pydantic::vocabulary::is_among;

/// The methods that change a list, a set or a dict in place.
const MUTATORS: &str =
    "add append clear discard extend insert pop popitem remove reverse setdefault sort update";

/// `namespaces` are those of the module, its own first. A name that is changed in one is forgotten in all.
pub fn forget_changed(module: &[Stmt], namespaces: &mut [Namespace]) {
    let mut changes = Changes(Vec::new());
    changes.visit_body(module);
    let (mut pending, mut changed) = (changes.0, HashSet::new());
    while let Some(name) = pending.pop() {
        // After `OTHERS = CHOICES`, a change to `OTHERS` is one to `CHOICES`.
        if changed.insert(name.clone())
            && let Some(Binding::Value(value)) = namespaces[0].names.get(&name)
            && let Form::Name(original) = &value.form
        {
            pending.push(original.clone());
        }
    }
    for (name, binding) in namespaces.iter_mut().flat_map(|namespace| &mut namespace.names) {
        if matches!(binding, Binding::Value(_)) && changed.contains(name) {
            *binding = Binding::Computed;
        }
    }
}

struct Changes(Vec<String>);

impl Changes {
    /// For `LIMITS["qty"].most`, it notes `LIMITS`.
    fn note(&mut self, changed: &Expr) {
        match changed {
            Expr::Name(name) => self.0.push(name.id.to_string()),
            Expr::Attribute(part) => self.note(&part.value),
            Expr::Subscript(part) => self.note(&part.value),
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Changes {
    fn visit_stmt(&mut self, statement: &'a Stmt) {
        if let Stmt::Global(global) = statement {
            self.0.extend(global.names.iter().map(ToString::to_string));
        }
        visitor::walk_stmt(self, statement);
    }

    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Attribute(part) if part.ctx != ExprContext::Load || is_among(MUTATORS, &part.attr) => {
                self.note(expr)
            }
            Expr::Subscript(part) if part.ctx != ExprContext::Load => self.note(expr),
            Expr::Named(assignment) => self.note(&assignment.target),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
