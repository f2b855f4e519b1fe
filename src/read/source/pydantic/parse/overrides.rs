//! Finds the code outside a class that changes how the class checks an answer.

use hashbrown::HashMap;
use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{Expr, ExprCall, ExprContext, Stmt};
use ruff_text_size::Ranged;

use crate::read::source::{Reach, Unread};

const VALIDATING_METHODS: [&str; 4] =
    ["model_validate", "model_validate_json", "validate_json", "validate_python"];
/// The arguments of those that overrule the class's own configuration.
const OVERRULING: [(&str, Reach); 4] = [
    ("strict", Reach::MayRefuse),
    ("extra", Reach::MayConvert),
    ("by_alias", Reach::MayConvert),
    ("by_name", Reach::MayConvert),
];

/// By the name of the class. The name is empty where it could be any, as behind a `TypeAdapter`.
pub fn find(module: &[Stmt]) -> HashMap<String, Unread> {
    let mut overrides = Overrides::default();
    overrides.visit_body(module);
    overrides.0
}

#[derive(Default)]
struct Overrides(HashMap<String, Unread>);

impl Overrides {
    /// `Order.model_validate_json(text, strict=True)`, or `Order.model_config.update(…)`.
    fn call(&mut self, call: &ExprCall) {
        let Expr::Attribute(method) = &*call.func else { return };
        if method.attr.as_str() == "update" {
            self.change(&method.value);
        }
        for keyword in
            call.arguments.keywords.iter().filter(|_| VALIDATING_METHODS.contains(&method.attr.as_str()))
        {
            let row = OVERRULING.iter().find(|(name, _)| keyword.arg.as_deref() == Some(*name));
            if let Some(&(name, reach)) = row.filter(|_| !keyword.value.is_none_literal_expr()) {
                let class = method.value.as_name_expr().filter(|_| method.attr.starts_with("model_"));
                let finding = format!("the argument `{name}` of `{}` was not applied", method.attr.as_str());
                let unread = Unread::at_run_time(reach, finding, keyword.range.into());
                self.0.insert(class.map_or("", |class| class.id.as_str()).into(), unread);
            }
        }
    }

    /// `Order.model_config["extra"] = …`, or `Order.model_fields["qty"].default = …`.
    fn change(&mut self, target: &Expr) {
        match target {
            Expr::Attribute(part) if let Expr::Name(class) = &*part.value => {
                if matches!(part.attr.as_str(), "model_config" | "model_fields") {
                    let finding = format!("the code changes `{}` later", class.id.as_str());
                    let unread = Unread::new(Reach::MayConvert, finding, target.range().into());
                    self.0.insert(class.id.to_string(), unread);
                }
            }
            Expr::Attribute(part) => self.change(&part.value),
            Expr::Subscript(part) => self.change(&part.value),
            _ => {}
        }
    }
}

impl<'a> Visitor<'a> for Overrides {
    fn visit_expr(&mut self, expr: &'a Expr) {
        match expr {
            Expr::Call(call) => self.call(call),
            Expr::Attribute(part) if part.ctx != ExprContext::Load => self.change(expr),
            Expr::Subscript(part) if part.ctx != ExprContext::Load => self.change(expr),
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
