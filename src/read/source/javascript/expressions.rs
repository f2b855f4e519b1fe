//! The table of JavaScript's kinds of expression.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::{Closure, Entry, Evaluator, Scope, Value};

impl<'a> Evaluator<'a> {
    /// Nothing if the expression itself is what cannot be known.
    pub(super) fn try_value(
        &mut self,
        expression: &'a Expression<'a>,
        scope: Scope<'a>,
    ) -> Option<Value<'a>> {
        Some(match expression {
            Expression::NullLiteral(_) => Value::Null,
            Expression::BooleanLiteral(boolean) => Value::Boolean(boolean.value),
            Expression::NumericLiteral(number) => Value::Number(number.value),
            Expression::StringLiteral(text) if !text.lone_surrogates => Value::Text(text.value.as_str()),
            Expression::RegExpLiteral(literal) => {
                let (_, flags) = self.modules.get(scope.module).code(literal.span).rsplit_once('/')?;
                Value::Regex { pattern: literal.regex.pattern.text.as_str(), flags }
            }
            Expression::TemplateLiteral(template) => self.template(template, scope)?,
            Expression::Identifier(name) => self.named(name.name.as_str(), name.span, scope),
            Expression::ArrayExpression(array) => self.array(array, scope)?,
            Expression::ObjectExpression(object) => self.object_literal(object, scope)?,
            Expression::ArrowFunctionExpression(arrow) if !arrow.r#async => {
                let statements = match &arrow.body {
                    ArrowFunctionBody::FunctionBody(body) => &body.statements[..],
                    _ => &[],
                };
                let result = arrow.body.as_expression();
                Value::Function(self.allocator.alloc(Closure {
                    parameters: &arrow.params,
                    statements,
                    result,
                    scope,
                }))
            }
            Expression::FunctionExpression(function) => self.function(function, scope)?,
            Expression::CallExpression(call) => self.call(call, scope)?,
            Expression::NewExpression(new) if new.callee.is_specific_id("RegExp") => {
                let arguments = self.arguments(&new.arguments, scope)?;
                self.call_global("RegExp", "", &arguments, self.place(new.span, scope))?
            }
            Expression::UnaryExpression(unary) => self.unary(unary, scope)?,
            Expression::BinaryExpression(binary) => self.binary(binary, scope)?,
            Expression::LogicalExpression(logical) => self.logical(logical, scope)?,
            Expression::ConditionalExpression(choice) => {
                let is_true = self.value(&choice.test, scope).is_truthy()?;
                self.value(if is_true { &choice.consequent } else { &choice.alternate }, scope)
            }
            _ => {
                let member = expression.as_member_expression()?;
                let (object, key) = (self.value(member.object(), scope), self.member_key(member, scope)?);
                self.member(object, key, member.span(), scope)?
            }
        })
    }

    #[inline(never)]
    fn array(&mut self, array: &'a ArrayExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let mut items = Vec::new();
        for element in &array.elements {
            match element {
                ArrayExpressionElement::SpreadElement(spread) => match self.value(&spread.argument, scope) {
                    Value::List(more) => self.spend(more.len()).map(|()| items.extend(more))?,
                    other => return other.unknown().map(Value::Unknown),
                },
                _ => items.push(self.value(element.as_expression()?, scope)),
            }
        }
        self.list(&items)
    }

    #[inline(never)]
    fn object_literal(&mut self, object: &'a ObjectExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let (mut entries, mut unknowns) = (Vec::new(), Vec::new());
        for member in &object.properties {
            match member {
                ObjectPropertyKind::SpreadProperty(spread) => match self.value(&spread.argument, scope) {
                    Value::Object(more) => {
                        self.spend(more.entries.len() + more.unknowns.len())?;
                        entries.extend(more.entries);
                        unknowns.extend(more.unknowns);
                    }
                    Value::Undefined | Value::Null | Value::Boolean(_) => {}
                    Value::Unknown(unknown) => unknowns.push(unknown),
                    _ => unknowns.push(self.computed(spread.span, scope)),
                },
                ObjectPropertyKind::ObjectProperty(property) => {
                    let Some(key) = self.key(&property.key, scope) else {
                        unknowns.push(self.computed(property.key.span(), scope));
                        continue;
                    };
                    let mut value = self.value(&property.value, scope);
                    if property.kind == PropertyKind::Get {
                        value = self.getter(value, self.computed(property.span, scope));
                    }
                    entries.push(Entry { key, place: self.place(property.key.span(), scope), value });
                }
            }
        }
        self.object(&entries, &unknowns)
    }

    pub fn key(&mut self, key: &'a PropertyKey<'a>, scope: Scope<'a>) -> Option<&'a str> {
        match key {
            PropertyKey::StaticIdentifier(name) => Some(name.name.as_str()),
            _ => self.computed_key(key.as_expression()?, scope),
        }
    }

    pub(super) fn member_key(
        &mut self,
        member: &'a MemberExpression<'a>,
        scope: Scope<'a>,
    ) -> Option<&'a str> {
        match member {
            MemberExpression::ComputedMemberExpression(computed) => {
                self.computed_key(&computed.expression, scope)
            }
            _ => member.static_property_name(),
        }
    }

    fn computed_key(&mut self, key: &'a Expression<'a>, scope: Scope<'a>) -> Option<&'a str> {
        let key = self.value(key, scope);
        self.key_of(key)
    }

    pub(super) fn key_of(&mut self, value: Value) -> Option<&'a str> {
        self.text(&value.literal()?.to_text())?.text()
    }

    #[inline(never)]
    fn template(&mut self, template: &'a TemplateLiteral<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let mut text = String::new();
        for (index, quasi) in template.quasis.iter().enumerate() {
            text.push_str(quasi.value.cooked.filter(|_| !quasi.lone_surrogates)?.as_str());
            match template.expressions.get(index).map(|inserted| self.value(inserted, scope)) {
                Some(unknown @ Value::Unknown(_)) => return Some(unknown),
                Some(inserted) => text.push_str(&self.stringified(inserted)?),
                None => {}
            }
        }
        self.text(&text)
    }

    pub fn unary(&mut self, unary: &'a UnaryExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let operand = self.value(&unary.argument, scope);
        Some(match unary.operator {
            UnaryOperator::UnaryNegation => Value::Number(-operand.number()?),
            UnaryOperator::UnaryPlus => Value::Number(operand.number()?),
            UnaryOperator::LogicalNot => Value::Boolean(!operand.is_truthy()?),
            UnaryOperator::Void => Value::Undefined,
            _ => return None,
        })
    }

    #[inline(never)]
    fn binary(&mut self, binary: &'a BinaryExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let left = self.value(&binary.left, scope);
        let right = if let Value::Unknown(_) = left { left } else { self.value(&binary.right, scope) };
        Some(match (left, binary.operator, right) {
            (_, _, Value::Unknown(_)) => right,
            (_, BinaryOperator::StrictEquality, _) => Value::Boolean(self.are_equal(left, right)?),
            (_, BinaryOperator::StrictInequality, _) => Value::Boolean(!self.are_equal(left, right)?),
            (Value::Text(_), BinaryOperator::Addition, _) | (_, BinaryOperator::Addition, Value::Text(_)) => {
                let joined = self.stringified(left)? + &self.stringified(right)?;
                self.text(&joined)?
            }
            (Value::Number(left), operator, Value::Number(right)) => Value::Number(match operator {
                BinaryOperator::Addition => left + right,
                BinaryOperator::Subtraction => left - right,
                BinaryOperator::Multiplication => left * right,
                BinaryOperator::Division => left / right,
                BinaryOperator::Exponential => left.powf(right),
                BinaryOperator::ShiftLeft => {
                    f64::from((left as i64 as i32).wrapping_shl(right as i64 as u32))
                }
                BinaryOperator::BitwiseOR => f64::from(left as i64 as i32 | right as i64 as i32),
                _ => return None,
            }),
            _ => return None,
        })
    }

    fn are_equal(&mut self, left: Value, right: Value) -> Option<bool> {
        self.spend_on_text(left.text().map_or(0, str::len) + right.text().map_or(0, str::len))?;
        Some(left.literal()? == right.literal()?)
    }

    #[inline(never)]
    fn logical(&mut self, logical: &'a LogicalExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let left = self.value(&logical.left, scope);
        let is_truthy = left.is_truthy()?;
        let takes_right = match logical.operator {
            LogicalOperator::And => is_truthy,
            LogicalOperator::Or => !is_truthy,
            LogicalOperator::Coalesce => matches!(left, Value::Null | Value::Undefined),
        };
        Some(if takes_right { self.value(&logical.right, scope) } else { left })
    }
}
