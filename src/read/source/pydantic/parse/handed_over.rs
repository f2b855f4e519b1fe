//! Finds the types that the code gives to a model, as `response_model=Invoice` does.

use ruff_python_ast::visitor::{self, Visitor};
use ruff_python_ast::{self as ast, Stmt};

use super::Lowering;
use crate::read::source::pydantic::syntax::Node;

#[rustfmt::skip]
const HANDING_KEYWORDS: [&str; 13] = [
    "response_model", "response_format", "response_schema", "text_format", "output_type", "output_format", "output_schema",
    "output_cls", "output_pydantic", "result_type", "pydantic_object", "args_schema", "schema",
];

/// They are given the type as their first argument.
const HANDING_FUNCTIONS: [&str; 4] =
    ["with_structured_output", "as_structured_llm", "pydantic_function_tool", "TypeAdapter"];
/// They are called on the type.
const HANDING_METHODS: [&str; 2] = ["model_json_schema", "model_validate_json"];

pub fn find(lowering: &Lowering, module: &[Stmt]) -> Vec<Node> {
    let mut visitor = HandedOver { lowering, found: Vec::new() };
    visitor.visit_body(module);
    visitor.found
}

struct HandedOver<'h> {
    lowering: &'h Lowering<'h>,
    found: Vec<Node>,
}

impl<'a> Visitor<'a> for HandedOver<'_> {
    fn visit_expr(&mut self, expr: &'a ast::Expr) {
        let mut add = |handed| self.found.push(self.lowering.expr(handed));
        let takes_type = |name: &str| HANDING_KEYWORDS.contains(&name);
        match expr {
            ast::Expr::Call(call) => {
                let keywords = call.arguments.keywords.iter();
                keywords
                    .filter(|one| one.arg.as_deref().is_some_and(takes_type))
                    .for_each(|one| add(&one.value));
                match &*call.func {
                    ast::Expr::Attribute(method) if HANDING_METHODS.contains(&method.attr.as_str()) => {
                        add(&method.value);
                    }
                    ast::Expr::Attribute(ast::ExprAttribute { attr: ast::Identifier { id, .. }, .. })
                    | ast::Expr::Name(ast::ExprName { id, .. })
                        if HANDING_FUNCTIONS.contains(&id.as_str()) =>
                    {
                        call.arguments.args.iter().take(1).for_each(add);
                    }
                    _ => {}
                }
            }
            ast::Expr::Dict(dict) => {
                for item in &dict.items {
                    let key = item.key.as_ref().and_then(ast::Expr::as_string_literal_expr);
                    if key.is_some_and(|key| takes_type(key.value.to_str())) {
                        add(&item.value);
                    }
                }
            }
            _ => {}
        }
        visitor::walk_expr(self, expr);
    }
}
