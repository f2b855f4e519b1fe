//! Turns ruff's expressions into those of `syntax`.

use std::rc::Rc;

use ruff_python_ast::{self as ast, Operator};
use ruff_text_size::{Ranged, TextRange};

use super::Lowering;
use crate::read::source::pydantic::syntax::{Argument, Expr, Form, Node};
use crate::text::json::Range;

impl Lowering<'_> {
    pub(super) fn place(&self, range: TextRange) -> Range {
        self.site.clone().unwrap_or(range.into())
    }

    fn node(&self, form: Form, range: TextRange) -> Node {
        Rc::new(Expr { form, range: self.place(range) })
    }

    fn each(&self, exprs: &[ast::Expr]) -> Vec<Node> {
        exprs.iter().map(|expr| self.expr(expr)).collect()
    }

    pub(super) fn expr(&self, expr: &ast::Expr) -> Node {
        use ast::Expr as Ruff;
        let form = match expr {
            Ruff::Name(name) => Form::Name(name.id.to_string()),
            Ruff::Attribute(dotted) => Form::Attribute(self.expr(&dotted.value), dotted.attr.to_string()),
            Ruff::Subscript(subscript) => {
                let items = match &*subscript.slice {
                    Ruff::Tuple(tuple) if !tuple.elts.is_empty() => self.each(&tuple.elts),
                    item => vec![self.expr(item)],
                };
                Form::Subscript(self.expr(&subscript.value), items)
            }
            Ruff::Call(call) => Form::Call(self.expr(&call.func), self.arguments(&call.arguments)),
            // The table of Unicode's names is left out of the build.
            Ruff::StringLiteral(_) | Ruff::FString(_) if self.code[expr.range()].contains("\\N{") => {
                Form::Other
            }
            Ruff::StringLiteral(string) => Form::Text(string.value.to_str().replace("\r\n", "\n")),
            Ruff::BytesLiteral(bytes) => {
                String::from_utf8(bytes.value.bytes().collect()).map_or(Form::Other, Form::Text)
            }
            Ruff::FString(string) => self.formatted(&string.value),
            Ruff::NumberLiteral(number) => match &number.value {
                ast::Number::Int(whole) if whole.to_string().bytes().all(|byte| byte.is_ascii_digit()) => {
                    Form::Number(whole.to_string())
                }
                ast::Number::Float(float) if float.is_finite() => Form::Number(format!("{float:?}")),
                _ => Form::Other,
            },
            Ruff::BooleanLiteral(boolean) => Form::Boolean(boolean.value),
            Ruff::NoneLiteral(_) => Form::None,
            Ruff::EllipsisLiteral(_) => Form::Ellipsis,
            Ruff::List(list) => Form::List(self.each(&list.elts)),
            Ruff::Tuple(tuple) => Form::Tuple(self.each(&tuple.elts)),
            Ruff::Set(set) => Form::Set(self.each(&set.elts)),
            Ruff::Dict(dict) => {
                let entry = |item: &ast::DictItem| {
                    (item.key.as_ref().map(|key| self.expr(key)), self.expr(&item.value))
                };
                Form::Dict(dict.items.iter().map(entry).collect())
            }
            Ruff::Starred(starred) => Form::Starred(self.expr(&starred.value)),
            Ruff::BinOp(operation) if operation.op == Operator::BitOr => Form::Union(self.options(expr)),
            Ruff::BinOp(operation) => Form::Arithmetic(
                self.expr(&operation.left),
                operation.op.as_str(),
                self.expr(&operation.right),
            ),
            Ruff::UnaryOp(negation) if negation.op == ast::UnaryOp::USub => Form::Arithmetic(
                self.node(Form::Number("0".into()), expr.range()),
                "-",
                self.expr(&negation.operand),
            ),
            Ruff::Lambda(_) => Form::Lambda,
            _ => Form::Other,
        };
        self.node(form, expr.range())
    }

    fn options(&self, mut union: &ast::Expr) -> Vec<Node> {
        let mut options = Vec::new();
        while let ast::Expr::BinOp(operation) = union
            && operation.op == Operator::BitOr
        {
            options.push(self.expr(&operation.right));
            union = &operation.left;
        }
        options.push(self.expr(union));
        options.reverse();
        options
    }

    fn formatted(&self, string: &ast::FStringValue) -> Form {
        let text = |text: &str, range| self.node(Form::Text(text.replace("\r\n", "\n")), range);
        let mut parts = Vec::new();
        for part in string {
            match part {
                ast::FStringPart::Literal(literal) => parts.push(text(&literal.value, literal.range)),
                ast::FStringPart::FString(inner) => {
                    parts.extend(inner.elements.iter().map(|element| match element {
                        ast::InterpolatedStringElement::Literal(literal) => {
                            text(&literal.value, literal.range)
                        }
                        ast::InterpolatedStringElement::Interpolation(hole)
                            if hole.format_spec.is_none()
                                && hole.debug_text.is_none()
                                && hole.conversion.is_none() =>
                        {
                            self.expr(&hole.expression)
                        }
                        other => self.node(Form::Other, other.range()),
                    }))
                }
            }
        }
        Form::Formatted(parts)
    }

    pub(super) fn arguments(&self, arguments: &ast::Arguments) -> Vec<Argument> {
        let argument = |name: &str, value, range| Argument {
            name: name.into(),
            value: self.expr(value),
            range: self.place(range),
        };
        let by_position = arguments.args.iter().map(|value| argument("", value, value.range()));
        let by_name = arguments.keywords.iter().map(|keyword| {
            argument(keyword.arg.as_ref().map_or("**", |name| name.as_str()), &keyword.value, keyword.range)
        });
        by_position.chain(by_name).collect()
    }
}
