//! Calls, and the functions that are plain enough to follow: those that only declare constants and return.

use oxc_ast::ast::*;

use super::value::Why;
use super::{Closure, Evaluator, Scope, Value};
use crate::read::source::{Reach, zod};

impl<'a> Evaluator<'a> {
    pub(super) fn function(&self, function: &'a Function<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let body = function.body.as_ref().filter(|_| !function.r#async && !function.generator)?;
        let closure =
            Closure { parameters: &function.params, statements: &body.statements, result: None, scope };
        Some(Value::Function(self.allocator.alloc(closure)))
    }

    /// The result of a function that only declares constants and returns. Nothing for any other.
    #[inline(never)]
    pub fn apply(&mut self, closure: &Closure<'a>, arguments: &[Value<'a>]) -> Option<Value<'a>> {
        let mut scope = closure.scope;
        for (index, parameter) in closure.parameters.items.iter().enumerate() {
            let value = match (arguments.get(index), &parameter.initializer) {
                (None | Some(Value::Undefined), Some(default)) => self.value(default, scope),
                (given, _) => given.copied().unwrap_or(Value::Undefined),
            };
            scope = self.bind(&parameter.pattern, value, scope)?;
        }
        for statement in closure.statements {
            self.spend(1)?;
            match statement {
                Statement::VariableDeclaration(declaration) => {
                    for declarator in &declaration.declarations {
                        let value = self.value(declarator.init.as_ref()?, scope);
                        scope = self.bind(&declarator.id, value, scope)?;
                    }
                }
                Statement::ReturnStatement(last) => return Some(self.value(last.argument.as_ref()?, scope)),
                _ => return None,
            }
        }
        Some(self.value(closure.result?, scope))
    }

    fn bind(
        &mut self,
        pattern: &'a BindingPattern<'a>,
        value: Value<'a>,
        mut scope: Scope<'a>,
    ) -> Option<Scope<'a>> {
        self.spend(1)?;
        match pattern {
            BindingPattern::BindingIdentifier(id) => scope = self.with_local(scope, id.name.as_str(), value),
            BindingPattern::AssignmentPattern(defaulted) => {
                let value =
                    if let Value::Undefined = value { self.value(&defaulted.right, scope) } else { value };
                scope = self.bind(&defaulted.left, value, scope)?;
            }
            BindingPattern::ObjectPattern(object) => {
                for property in &object.properties {
                    let key = self.key(&property.key, scope)?;
                    let member = self.member(value, key, property.span, scope)?;
                    scope = self.bind(&property.value, member, scope)?;
                }
            }
            _ => return None,
        }
        Some(scope)
    }

    #[inline(never)]
    pub(super) fn call(&mut self, call: &'a CallExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
        let callee = call.callee.get_inner_expression();
        let (receiver, name, start) = match callee.as_member_expression() {
            Some(member) => {
                let start = member.static_property_info().map_or(call.span.start, |(span, _)| span.start - 1);
                (self.value(member.object(), scope), self.member_key(member, scope)?, start)
            }
            None => (self.value(callee, scope), "", call.span.start),
        };
        // The arguments of other code are left alone. A schema among them is a site of its own.
        if let Value::Unknown(unknown) = receiver
            && !zod::takes_unknown_receiver(name)
        {
            return matches!(unknown.why, Why::Imported(_)).then_some(receiver);
        }
        let arguments = self.arguments(&call.arguments, scope)?;
        let span =
            Span::new(if matches!(receiver, Value::Zod(_)) { call.span.start } else { start }, call.span.end);
        let first_name =
            call.arguments.first().and_then(|first| first.as_expression()?.get_identifier_reference());
        let first_name = first_name.map(|first| first.name.as_str());
        let zod_call =
            zod::Call { name, arguments: &arguments, whole: self.computed(span, scope), first_name };
        match receiver {
            Value::Zod(_) | Value::Type(_) | Value::Unknown(_) => self.call_zod(receiver, zod_call),
            Value::Global(global) => self.call_global(global, name, &arguments, zod_call.place()),
            Value::Function(closure) if name.is_empty() => self.apply(closure, &arguments).or_else(|| {
                // As in `function patched(schema) { patch(schema); return schema; }`.
                let given = arguments.get(closure.returned_parameter()?)?.type_id()?;
                Some(Value::Type(self.overridden(given, zod_call.whole.to_unread(Reach::MayConvert))))
            }),
            Value::Object(_) | Value::Module(_) => match self.member(receiver, name, span, scope)? {
                Value::Function(closure) => self.apply(closure, &arguments),
                _ => None,
            },
            _ => self.call_method(receiver, name, &arguments),
        }
    }

    pub(super) fn arguments(
        &mut self,
        arguments: &'a [Argument<'a>],
        scope: Scope<'a>,
    ) -> Option<Vec<Value<'a>>> {
        let mut values = Vec::new();
        for argument in arguments {
            match argument {
                Argument::SpreadElement(spread) => values.extend(self.value(&spread.argument, scope).list()?),
                _ => values.push(self.value(argument.as_expression()?, scope)),
            }
            self.spend_on_text(values.len())?;
        }
        Some(values)
    }
}
