//! Types by name: parameters, declarations, imports, enums and `typeof`.

use std::rc::Rc;

use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::shape::{Field, Form, Object, Shape};
use super::types::{Context, Read, Reader};
use crate::limits;
use crate::read::source::javascript::{ModuleId, Place, TypeDeclaration, Value};

/// A declared type, with its arguments if it is generic.
pub struct Instance<'a> {
    pub name: &'a str,
    module: ModuleId,
    arguments: Vec<Shape>,
    /// How many generic instances led to it. `type Deep<T> = { next: Deep<T[]> }` would have no end.
    generation: usize,
    progress: Progress,
}

enum Progress {
    Waiting,
    Reading,
    Done(Shape),
}

/// What a name in a file means.
enum Meaning<'a> {
    Declared(ModuleId, &'a str),
    Module(ModuleId),
    /// With the path of the file that it is imported from.
    Missing(Option<&'a str>),
}

impl<'a> Reader<'_, 'a> {
    pub fn instance(&mut self, module: ModuleId, name: &'a str, arguments: Vec<Shape>) -> usize {
        let addresses = arguments.iter().map(|argument| Rc::as_ptr(argument).addr()).collect();
        let generation = if arguments.is_empty() { 0 } else { self.generation + 1 };
        *self.instance_indexes.entry((module, name, addresses)).or_insert_with(|| {
            self.instances.push(Instance {
                name,
                module,
                arguments,
                generation,
                progress: Progress::Waiting,
            });
            self.instances.len() - 1
        })
    }

    /// Nothing while it is itself being read.
    pub fn shape_of_instance(&mut self, index: usize) -> Read<Option<Shape>> {
        const MOST_GENERATIONS: usize = 10;
        let instance = &mut self.instances[index];
        match &instance.progress {
            Progress::Done(shape) => return Ok(Some(shape.clone())),
            Progress::Reading => return Ok(None),
            Progress::Waiting => instance.progress = Progress::Reading,
        }
        let (module, name, arguments) = (instance.module, instance.name, instance.arguments.clone());
        let outer = std::mem::replace(&mut self.generation, instance.generation);
        let declarations = self.evaluator.modules.get(module).types[name].clone();
        let namespaces = &self.evaluator.modules.get(module).outline.namespaces;
        let is_in_namespace = namespaces.contains_key(&declarations[0].span().start);
        let mut context = Context { module, is_in_namespace, parameters: Vec::new() };
        let shape = if self.generation > MOST_GENERATIONS {
            self.unread(self.evaluator.computed(declarations[0].id().span, context.scope()))?
        } else {
            self.bind_parameters(declarations[0], &arguments, &mut context)?;
            self.deeper(|reader| reader.declared(&declarations, &context))?
        };
        self.generation = outer;
        self.instances[index].progress = Progress::Done(shape.clone());
        Ok(Some(shape))
    }

    pub fn is_alias_of_union(&self, index: usize) -> bool {
        let Instance { module, name, .. } = self.instances[index];
        let is_union =
            |alias: &TSTypeAliasDeclaration| matches!(alias.type_annotation, TSType::TSUnionType(_));
        matches!(self.evaluator.modules.get(module).types[name][..], [TypeDeclaration::Alias(alias)] if is_union(alias))
    }

    fn bind_parameters(
        &mut self,
        declaration: TypeDeclaration<'a>,
        given: &[Shape],
        context: &mut Context<'a>,
    ) -> Read<()> {
        for (index, parameter) in declaration.parameters().iter().enumerate() {
            let argument = match (given.get(index), &parameter.default) {
                (Some(given), _) => given.clone(),
                (None, Some(default)) => self.read(default, context)?,
                (None, None) => self.unread(self.evaluator.computed(parameter.span, context.scope()))?,
            };
            context.parameters.push((parameter.name.name.as_str(), argument));
        }
        Ok(())
    }

    fn declared(&mut self, declarations: &[TypeDeclaration<'a>], context: &Context<'a>) -> Read {
        let last = declarations[declarations.len() - 1];
        let place = self.place(last.id().span, context);
        let shape = match last {
            TypeDeclaration::Alias(alias) => self.read(&alias.type_annotation, context)?,
            TypeDeclaration::Interface(_) => {
                let object = self.interface(declarations, context)?;
                self.make(object, place)?
            }
            TypeDeclaration::Enum(declaration) => {
                let members =
                    self.evaluator.enumeration(declaration, context.scope()).and_then(Value::enum_members);
                let unknown = [Value::Unknown(self.evaluator.computed(declaration.id.span, context.scope()))];
                let values: Vec<_> =
                    members.map_or(unknown.into(), |all| all.iter().map(|member| member.value).collect());
                let each =
                    values.into_iter().map(|value| self.shape_of_value(value, declaration.id.span, context));
                let options = each.collect::<Read<_>>()?;
                self.union(options, place)?
            }
        };
        self.documented(shape, last.span(), context)
    }

    /// What a type is, past names and comments. One that is still being read stays a name.
    pub fn resolved(&mut self, shape: &Shape) -> Read {
        let mut shape = shape.clone();
        for _ in 0..limits::SOURCE_NESTING {
            self.spend(1)?;
            shape = match &shape.form {
                Form::Documented(inner, _) => inner.clone(),
                Form::Named(index) if let Some(named) = self.shape_of_instance(*index)? => named,
                _ => break,
            };
        }
        Ok(shape)
    }

    #[inline(never)]
    pub fn reference(
        &mut self,
        name: &'a TSTypeName<'a>,
        arguments: Option<&'a TSTypeParameterInstantiation<'a>>,
        span: Span,
        context: &Context<'a>,
    ) -> Read<Option<Shape>> {
        let place = self.place(span, context);
        let meaning = match name {
            TSTypeName::IdentifierReference(id) => {
                self.spend(context.parameters.len())?;
                if let Some((_, argument)) =
                    context.parameters.iter().rfind(|(name, _)| *name == id.name.as_str())
                {
                    return Ok(Some(argument.clone()));
                }
                if context.is_in_namespace
                    && self.evaluator.modules.get(context.module).shadowed.contains(id.name.as_str())
                {
                    return Ok(None);
                }
                self.meaning(context.module, id.name.as_str(), place)
            }
            TSTypeName::QualifiedName(qualified) => {
                let TSTypeName::IdentifierReference(left) = &qualified.left else { return Ok(None) };
                let right = qualified.right.name.as_str();
                match self.meaning(context.module, left.name.as_str(), place) {
                    _ if self.evaluator.modules.get(context.module).has_type_in(&left.name, right) => {
                        Meaning::Declared(context.module, right)
                    }
                    Meaning::Module(module) => match self.evaluator.modules.exporter(module, right) {
                        Some((module, name)) => self.meaning(module, name, place),
                        None => return Ok(None),
                    },
                    // A member of an enum.
                    Meaning::Declared(..) => {
                        let value = self.constant(name, context);
                        return value.map(|value| self.shape_of_value(value, span, context)).transpose();
                    }
                    missing => missing,
                }
            }
            TSTypeName::ThisExpression(_) => return Ok(None),
        };
        let arguments = self.each(arguments.map_or(&[], |given| &given.params), context)?;
        match (meaning, name) {
            (Meaning::Declared(module, name), _) => {
                let index = self.instance(module, name, arguments);
                self.make(Form::Named(index), place).map(Some)
            }
            (Meaning::Missing(None), TSTypeName::IdentifierReference(id))
                if super::generics::is_built_in(&id.name) =>
            {
                self.built_in(&id.name, &arguments, place)
            }
            // A class, which is declared but not read.
            (Meaning::Missing(None), _)
                if self
                    .evaluator
                    .modules
                    .get(context.module)
                    .outline
                    .find_at_top(first_name(name))
                    .is_some() =>
            {
                Ok(None)
            }
            (Meaning::Missing(path), _) => {
                self.unread(self.evaluator.undeclared(name.span(), context.scope(), path)).map(Some)
            }
            (Meaning::Module(_), _) => Ok(None),
        }
    }

    fn meaning(&mut self, mut module: ModuleId, mut name: &'a str, place: Place) -> Meaning<'a> {
        let modules = &mut self.evaluator.modules;
        for _ in 0..limits::SOURCE_NESTING {
            if modules.get(module).types.contains_key(name) {
                return Meaning::Declared(module, name);
            }
            let Some((path, imported)) = modules.get(module).import_of(name) else { break };
            let Some(file) = modules.load(path, place) else { return Meaning::Missing(Some(path)) };
            let Some(imported) = imported else { return Meaning::Module(file) };
            let Some(found) = modules.exporter(file, imported) else { return Meaning::Missing(Some(path)) };
            (module, name) = found;
        }
        Meaning::Missing(None)
    }

    /// `typeof NAME`.
    #[inline(never)]
    pub fn type_of_constant(
        &mut self,
        name: &'a TSTypeQueryExprName<'a>,
        context: &Context<'a>,
    ) -> Read<Option<Shape>> {
        let Some(name) = name.as_ts_type_name() else { return Ok(None) };
        // Without `as const`, the compiler would widen each literal to its type.
        let is_exact = self.evaluator.is_declared_exactly(first_name(name), context.module);
        let value =
            self.constant(name, context).filter(|value| is_exact || matches!(value, Value::Unknown(_)));
        value.map(|value| self.shape_of_value(value, name.span(), context)).transpose()
    }

    fn constant(&mut self, name: &'a TSTypeName<'a>, context: &Context<'a>) -> Option<Value<'a>> {
        match name {
            TSTypeName::IdentifierReference(id) => {
                Some(self.evaluator.named(id.name.as_str(), id.span, context.scope()))
            }
            TSTypeName::QualifiedName(qualified) => {
                let object = self.constant(&qualified.left, context)?;
                self.evaluator.member(object, qualified.right.name.as_str(), qualified.span, context.scope())
            }
            TSTypeName::ThisExpression(_) => None,
        }
    }

    fn shape_of_value(&mut self, value: Value<'a>, span: Span, context: &Context<'a>) -> Read {
        let mut inner = |value| self.deeper(|reader| reader.shape_of_value(value, span, context));
        let form = match value {
            Value::List(items) => {
                let items: Vec<_> = items.iter().map(|&item| inner(item)).collect::<Read<_>>()?;
                Form::Tuple { required: items.len(), items, rest: None }
            }
            _ if let Some(entries) = value.enum_members() => {
                let each = entries.iter().map(|entry| {
                    Ok(Field {
                        name: entry.key.into(),
                        place: entry.place,
                        is_required: true,
                        shape: inner(entry.value)?,
                    })
                });
                Form::Object(Object { fields: each.collect::<Read<_>>()?, ..Object::default() })
            }
            _ if let Some(literal) = value.literal() => Form::Literal(literal),
            _ => {
                return self
                    .unread(value.unknown().unwrap_or(self.evaluator.computed(span, context.scope())));
            }
        };
        self.make(form, self.place(span, context))
    }
}

fn first_name<'a>(mut name: &TSTypeName<'a>) -> &'a str {
    loop {
        match name {
            TSTypeName::IdentifierReference(id) => return id.name.as_str(),
            TSTypeName::QualifiedName(qualified) => name = &qualified.left,
            TSTypeName::ThisExpression(_) => return "this",
        }
    }
}
