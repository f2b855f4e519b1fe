//! The value that a name has: that of a parameter, a constant, an enum or an import.

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::outline::Source;
use super::{Entry, Evaluator, Literal, MAIN, ModuleId, Place, Site, Value};
use crate::read::source::zod;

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

    #[inline(never)]
    pub fn named(&mut self, name: &'a str, span: Span, scope: Scope<'a>) -> Value<'a> {
        let outline = &self.modules.get(scope.module).outline;
        let binding = outline.find(name, span.start);
        let is_changed =
            binding.is_some_and(|binding| matches!(outline.bindings[binding].source, Source::Changed));
        for local in std::iter::successors(scope.locals, |local| local.outer) {
            self.spend(1);
            if local.name == name && !is_changed {
                return local.value;
            }
        }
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
            Source::Unknown | Source::Changed => None,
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
        self.deeper(|evaluator| evaluator.bound(binding, span, Scope::of(module)))
    }

    /// A TypeScript enum, as the object that it is compiled to. `enum E { A }` is `{ A: 0, 0: "A" }`.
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
        for Entry { key, place, value } in entries.clone() {
            if let Some(Literal::Number(_)) = value.literal() {
                entries.push(Entry { key: self.key_of(value)?, place, value: Value::Text(key) });
            }
        }
        self.object(&entries, &[])
    }

    pub(super) fn with_local(&self, scope: Scope<'a>, name: &'a str, value: Value<'a>) -> Scope<'a> {
        Scope { locals: Some(self.allocator.alloc(Local { name, value, outer: scope.locals })), ..scope }
    }
}
