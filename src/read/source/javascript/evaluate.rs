//! Works out the value of an expression from the text alone. Whatever would have to be run is `Value::Unknown`.

use hashbrown::HashMap;
use oxc_allocator::Allocator;
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::modules::Modules;
use super::outline::Source;
use super::value::Why;
use super::{Closure, Entry, MAIN, Members, ModuleId, Place, Site, Unknown, Value};
use crate::limits::{self, Limit};
use crate::order::Order;
use crate::read::source::{Input, Unread, past_limit, zod};
use crate::schema::Unreadable;

/// Expressions within each other, also across constants and calls. Each method of a chain is one.
const MOST_DEPTH: usize = 3 * limits::SOURCE_NESTING;
/// An expression is a step, and so is each item, field or few bytes that are copied.
const MOST_STEPS: usize = 5 * limits::SOURCE_NODES;
const BYTES_PER_STEP: usize = 16;

pub struct Evaluator<'a> {
    pub allocator: &'a Allocator,
    pub modules: Modules<'a>,
    pub zod: zod::Builder<'a>,
    /// The value of each binding. Nothing while it is being worked out.
    known: HashMap<(ModuleId, usize), Option<Value<'a>>>,
    depth: usize,
    steps: usize,
}

/// Where an expression stands.
#[derive(Clone, Copy)]
pub struct Scope<'a> {
    pub module: ModuleId,
    /// The parameters and constants of the calls that led here, the last one first.
    locals: Option<&'a Local<'a>>,
}

struct Local<'a> {
    name: &'a str,
    value: Value<'a>,
    outer: Option<&'a Local<'a>>,
}

impl Scope<'_> {
    pub fn of(module: ModuleId) -> Self {
        Scope { module, locals: None }
    }
}

impl<'a> Evaluator<'a> {
    pub fn new(allocator: &'a Allocator, input: &Input<'a>) -> Result<Self, Unreadable> {
        let modules = Modules::read(allocator, input)?;
        Ok(Evaluator {
            allocator,
            modules,
            zod: Default::default(),
            known: HashMap::new(),
            depth: 0,
            steps: 0,
        })
    }

    /// Nothing once the budget is spent. From then on every value is unknown.
    pub fn spend(&mut self, steps: usize) -> Option<()> {
        self.steps = self.steps.saturating_add(steps);
        (self.steps <= MOST_STEPS).then_some(())
    }

    pub fn spend_on_text(&mut self, bytes: usize) -> Option<()> {
        self.spend(1 + bytes / BYTES_PER_STEP)
    }

    pub fn check_budget(&mut self) -> Result<(), Unreadable> {
        self.spend(0).ok_or_else(|| past_limit(Limit::SchemaNodes(limits::SOURCE_NODES)))
    }

    pub fn place(&self, span: Span, scope: Scope) -> Place {
        self.modules.get(scope.module).place(span)
    }

    /// This stretch of code, as something that would have to be run.
    pub fn computed(&self, span: Span, scope: Scope) -> &'a Unknown<'a> {
        let module = self.modules.get(scope.module);
        self.allocator.alloc(Unknown {
            code: module.code(span),
            place: module.place(span),
            why: Why::Computed,
        })
    }

    /// This name, as one that the code does not declare.
    pub fn undeclared(&self, span: Span, scope: Scope, imported_from: Option<&'a str>) -> &'a Unknown<'a> {
        let why = imported_from.map_or(Why::Undefined, Why::Imported);
        self.allocator.alloc(Unknown { why, ..*self.computed(span, scope) })
    }

    pub fn already_unread(&self, unread: &Unread) -> &'a Unknown<'a> {
        let why = Why::Found(unread.missing_file.as_deref().map(|path| self.allocator.alloc_str(path)));
        let place = Place::new(unread.range.start as u32, unread.range.end as u32);
        self.allocator.alloc(Unknown { code: self.allocator.alloc_str(&unread.finding), place, why })
    }

    /// A constant is worked out only once, so that a schema that names itself is the same one.
    pub fn value_at(&mut self, site: Site<'a>) -> Value<'a> {
        let outline = &self.modules.get(MAIN).outline;
        let binding = site.constant.and_then(|name| outline.find(site.name, name.start));
        let own = binding.filter(|&binding| outline.bindings[binding].body() == Some(site.expression.span()));
        let known = own.and_then(|binding| self.bound(binding, site.expression.span(), Scope::of(MAIN)));
        known.unwrap_or_else(|| self.value(site.expression, Scope::of(MAIN)))
    }

    /// Whether a name's type is its very value: it is an enum, a scalar constant, or declared `as const`.
    pub fn is_declared_exactly(&self, name: &str, module: ModuleId) -> bool {
        let outline = &self.modules.get(module).outline;
        match outline.find_at_top(name).map(|binding| outline.bindings[binding].source) {
            Some(Source::Constant { mut value, .. }) => {
                if let Expression::TSSatisfiesExpression(checked) = value {
                    value = &checked.expression;
                }
                let is_const = |cast: &TSAsExpression| cast.type_annotation.is_const_type_reference();
                value.is_literal() || matches!(value, Expression::TSAsExpression(cast) if is_const(cast))
            }
            source => matches!(source, Some(Source::Enum(_))),
        }
    }

    pub fn text(&mut self, text: &str) -> Option<Value<'a>> {
        self.spend_on_text(text.len())?;
        Some(Value::Text(self.allocator.alloc_str(text)))
    }

    pub fn list(&mut self, items: &[Value<'a>]) -> Option<Value<'a>> {
        self.spend(items.len())?;
        Some(Value::List(self.allocator.alloc_slice_copy(items)))
    }

    /// A key that comes again keeps its first position and takes its last value. Indexes go first, as in JavaScript.
    pub fn object(&mut self, written: &[Entry<'a>], unknowns: &[&'a Unknown<'a>]) -> Option<Value<'a>> {
        self.spend(written.len() + unknowns.len())?;
        let (mut entries, mut positions) = (Vec::new(), HashMap::new());
        for &entry in written {
            let position = *positions.entry(entry.key).or_insert(entries.len());
            if position == entries.len() { entries.push(entry) } else { entries[position] = entry }
        }
        entries.order_by_key(|entry| Entry::rank(entry.key));
        let (entries, unknowns) =
            (self.allocator.alloc_slice_copy(&entries), self.allocator.alloc_slice_copy(unknowns));
        Some(Value::Object(Members { entries, unknowns }))
    }

    pub fn value(&mut self, expression: &'a Expression<'a>, scope: Scope<'a>) -> Value<'a> {
        let mut value = None;
        if self.depth < MOST_DEPTH && self.spend(1).is_some() {
            self.depth += 1;
            value = self.try_value(expression.get_inner_expression(), scope);
            self.depth -= 1;
        }
        value.unwrap_or_else(|| Value::Unknown(self.computed(expression.span(), scope)))
    }

    /// Nothing if the expression itself is what cannot be known.
    fn try_value(&mut self, expression: &'a Expression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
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
                self.call_global("RegExp", "", &arguments)?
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
    pub fn named(&mut self, name: &'a str, span: Span, scope: Scope<'a>) -> Value<'a> {
        for local in std::iter::successors(scope.locals, |local| local.outer) {
            self.steps += 1;
            if local.name == name {
                return local.value;
            }
        }
        let binding = self.modules.get(scope.module).outline.find(name, span.start);
        match (binding.and_then(|binding| self.bound(binding, span, scope)), name) {
            // Frameworks pass Zod on under its usual name, and a piece may lack its import.
            (None | Some(Value::Unknown(_)), "z" | "zod") => Value::Zod(""),
            (Some(value), _) => value,
            _ if binding.is_some() => Value::Unknown(self.computed(span, scope)),
            (_, "undefined") => Value::Undefined,
            (_, "Infinity") => Value::Number(f64::INFINITY),
            (_, "Object" | "Number" | "RegExp" | "require") => Value::Global(name),
            (_, "Array" | "Date" | "JSON" | "Math" | "String" | "crypto" | "process") => Value::Global(name),
            _ => Value::Unknown(self.undeclared(span, scope, None)),
        }
    }

    /// The value of a binding that is mentioned at this span.
    fn bound(&mut self, binding: usize, span: Span, scope: Scope<'a>) -> Option<Value<'a>> {
        let (key, top) = ((scope.module, binding), Scope::of(scope.module));
        let declared = self.modules.get(scope.module).outline.bindings[binding];
        if let Some(&known) = self.known.get(&key) {
            return known;
        }
        self.known.insert(key, None);
        let value = match declared.source {
            Source::Constant { value, key: None } => Some(self.value(value, top)),
            Source::Constant { value, key: Some(key) } => {
                let object = self.value(value, top);
                self.member(object, key, declared.span, top)
            }
            Source::Function(function) => self.function(function, top),
            Source::Enum(declaration) => self.enumeration(declaration, top),
            Source::Import { path, name } => match self.import(path, name, self.place(declared.span, top)) {
                Some(value) => Some(value),
                None => {
                    // Each mention is an unread place of its own.
                    self.known.remove(&key);
                    return Some(Value::Unknown(self.undeclared(span, scope, Some(path))));
                }
            },
            Source::Unknown => None,
        };
        self.known.insert(key, value);
        value
    }

    /// Nothing if the file was not supplied, or lacks the name.
    pub(super) fn import(&mut self, path: &str, name: Option<&'a str>, place: Place) -> Option<Value<'a>> {
        if path == "zod" || path.starts_with("zod/") || name == Some("z") {
            return Some(zod::member_of_namespace("", name.unwrap_or("z"), self.allocator));
        }
        let module = self.modules.load(path, place)?;
        name.map_or(Some(Value::Module(module)), |name| self.exported(module, name))
    }

    pub(super) fn exported(&mut self, module: ModuleId, name: &'a str) -> Option<Value<'a>> {
        let (module, name) = self.modules.exporter(module, name)?;
        let outline = &self.modules.get(module).outline;
        let binding = outline.find_at_top(name)?;
        let span = outline.bindings[binding].span;
        if self.depth >= MOST_DEPTH {
            return None;
        }
        self.depth += 1;
        let value = self.bound(binding, span, Scope::of(module));
        self.depth -= 1;
        value
    }

    /// A TypeScript enum, as the object of its members.
    #[inline(never)]
    pub fn enumeration(
        &mut self,
        declaration: &'a TSEnumDeclaration<'a>,
        mut scope: Scope<'a>,
    ) -> Option<Value<'a>> {
        let mut entries: Vec<Entry> = Vec::new();
        for member in &declaration.body.members {
            let value = match (&member.initializer, entries.last()) {
                (Some(initializer), _) => self.value(initializer, scope),
                (None, Some(previous)) => Value::Number(previous.value.number()? + 1.0),
                (None, None) => Value::Number(0.0),
            };
            let key = member.id.static_name().as_str();
            scope = self.with_local(scope, key, value);
            entries.push(Entry { key, place: self.place(member.span, scope), value });
        }
        self.object(&entries, &[])
    }

    fn with_local(&self, scope: Scope<'a>, name: &'a str, value: Value<'a>) -> Scope<'a> {
        Scope { locals: Some(self.allocator.alloc(Local { name, value, outer: scope.locals })), ..scope }
    }

    fn function(&self, function: &'a Function<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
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
    fn call(&mut self, call: &'a CallExpression<'a>, scope: Scope<'a>) -> Option<Value<'a>> {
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
            Value::Global(global) => self.call_global(global, name, &arguments),
            Value::Function(closure) if name.is_empty() => self.apply(closure, &arguments).or_else(|| {
                let given = arguments.get(closure.returned_parameter()?)?.type_id()?;
                Some(Value::Type(self.handed_through(given, zod_call.whole)))
            }),
            Value::Object(_) | Value::Module(_) => match self.member(receiver, name, span, scope)? {
                Value::Function(closure) => self.apply(closure, &arguments),
                _ => None,
            },
            _ => self.call_method(receiver, name, &arguments),
        }
    }

    fn arguments(&mut self, arguments: &'a [Argument<'a>], scope: Scope<'a>) -> Option<Vec<Value<'a>>> {
        let mut values = Vec::new();
        for argument in arguments {
            match argument {
                Argument::SpreadElement(spread) => values.extend(self.value(&spread.argument, scope).list()?),
                _ => values.push(self.value(argument.as_expression()?, scope)),
            }
            self.spend(values.len() / BYTES_PER_STEP)?;
        }
        Some(values)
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

    fn member_key(&mut self, member: &'a MemberExpression<'a>, scope: Scope<'a>) -> Option<&'a str> {
        match member {
            MemberExpression::ComputedMemberExpression(computed) => {
                self.computed_key(&computed.expression, scope)
            }
            _ => member.static_property_name(),
        }
    }

    fn computed_key(&mut self, key: &'a Expression<'a>, scope: Scope<'a>) -> Option<&'a str> {
        let key = self.value(key, scope).literal()?.to_text();
        self.text(&key)?.text()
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
