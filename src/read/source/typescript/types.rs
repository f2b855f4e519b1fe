//! The table of TypeScript's kinds of type.

use std::rc::Rc;

use hashbrown::{HashMap, HashSet};
use oxc_ast::ast::*;
use oxc_span::GetSpan;

use super::print::document;
use super::references::Instance;
use super::shape::{Form, Placed, Shape, check_size};
use crate::limits::{self, Limit};
use crate::read::source::by_name::Namesakes;
use crate::read::source::javascript::{
    Evaluator, Literal, MAIN, ModuleId, Place, Scope, TypeDeclaration, Unknown, escape,
};
use crate::read::source::{Reach, Schemas, UnreadPlaces};

pub type Read<T = Shape> = Result<T, Limit>;

/// Reads one definition, and what it refers to.
pub struct Reader<'e, 'a> {
    pub evaluator: &'e mut Evaluator<'a>,
    /// The first is the root.
    pub instances: Vec<Instance<'a>>,
    /// By the declaration's file and name, and the addresses of its arguments.
    pub instance_indexes: HashMap<(ModuleId, &'a str, Vec<usize>), usize>,
    /// How many generic instances led to the one that is being read.
    pub generation: usize,
    depth: usize,
    steps: usize,
}

/// Where a type is written.
#[derive(Clone)]
pub struct Context<'a> {
    pub module: ModuleId,
    pub is_in_namespace: bool,
    /// The type parameters in force, the innermost last.
    pub parameters: Vec<(&'a str, Shape)>,
}

impl<'a> Context<'a> {
    pub fn scope(&self) -> Scope<'a> {
        Scope::of(self.module)
    }
}

impl<'e, 'a> Reader<'e, 'a> {
    pub fn schemas(evaluator: &'e mut Evaluator<'a>, root: TypeDeclaration<'a>) -> Read<Schemas> {
        let mut reader = Reader {
            evaluator,
            instances: Vec::new(),
            instance_indexes: HashMap::new(),
            generation: 0,
            depth: 0,
            steps: 0,
        };
        reader.instance(MAIN, root.id().name.as_str(), Vec::new());
        let mut shapes = Vec::new();
        while shapes.len() < reader.instances.len() {
            shapes
                .push(reader.shape_of_instance(shapes.len())?.ok_or(Limit::Nesting(limits::SOURCE_NESTING))?);
        }
        let mut namesakes = Namesakes::default();
        let names: Vec<_> =
            reader.instances.iter().map(|instance| namesakes.distinct(instance.name, "-")).collect();
        let mut unread = UnreadPlaces::default();
        let (printed, checked) =
            (document(&shapes, &names, None)?, document(&shapes, &names, Some(&mut unread))?);
        Ok(Schemas { printed, checked, unread, zod: None })
    }

    pub fn spend(&mut self, steps: usize) -> Read<()> {
        self.steps = self.steps.saturating_add(steps);
        check_size(self.steps / 4)
    }

    pub fn make(&mut self, form: Form, place: Place) -> Read {
        let shape = Placed::new(form, place);
        if shape.depth > limits::SOURCE_NESTING {
            return Err(Limit::Nesting(limits::SOURCE_NESTING));
        }
        check_size(shape.size)?;
        self.spend(1).map(|()| Rc::new(shape))
    }

    pub fn unread(&mut self, unknown: &Unknown) -> Read {
        self.make(Form::Unread(unknown.to_unread(Reach::MayRefuse)), unknown.place)
    }

    pub fn place(&self, span: Span, context: &Context) -> Place {
        self.evaluator.place(span, Scope::of(context.module))
    }

    /// Runs a step that may lead to further ones.
    pub fn deeper<T>(&mut self, step: impl FnOnce(&mut Self) -> Read<T>) -> Read<T> {
        if self.depth == 2 * limits::SOURCE_NESTING {
            return Err(Limit::Nesting(limits::SOURCE_NESTING));
        }
        self.depth += 1;
        let result = step(self);
        self.depth -= 1;
        result
    }

    pub fn read(&mut self, written: &'a TSType<'a>, context: &Context<'a>) -> Read {
        match self.deeper(|reader| reader.known(written, context))? {
            Some(shape) => Ok(shape),
            None => self.unread(self.evaluator.computed(written.span(), context.scope())),
        }
    }

    /// Nothing for a type that no row knows, such as a function or a conditional one.
    fn known(&mut self, written: &'a TSType<'a>, context: &Context<'a>) -> Read<Option<Shape>> {
        let place = self.place(written.span(), context);
        let form = match written {
            TSType::TSAnyKeyword(_) | TSType::TSUnknownKeyword(_) => Some(Form::Any),
            TSType::TSNeverKeyword(_) => Some(Form::Never),
            TSType::TSUndefinedKeyword(_) | TSType::TSVoidKeyword(_) => Some(Form::Undefined),
            TSType::TSNullKeyword(_) => Some(Form::Literal(Literal::Null)),
            TSType::TSStringKeyword(_) => Some(Form::Scalar("string")),
            TSType::TSNumberKeyword(_) => Some(Form::Scalar("number")),
            TSType::TSBigIntKeyword(_) => Some(Form::Scalar("integer")),
            TSType::TSBooleanKeyword(_) => Some(Form::Scalar("boolean")),
            TSType::TSObjectKeyword(_) => Some(Form::Scalar("object")),
            TSType::TSLiteralType(literal) => self.literal(&literal.literal, context).map(Form::Literal),
            TSType::TSTemplateLiteralType(template) => self.template(template, context)?,
            TSType::TSArrayType(array) => Some(Form::Array(self.read(&array.element_type, context)?)),
            TSType::TSTupleType(tuple) => self.tuple(&tuple.element_types, context)?,
            TSType::TSTypeLiteral(object) => Some(Form::Object(self.members(&object.members, context)?)),
            TSType::TSMappedType(mapped) => self.mapped(mapped, context)?,
            TSType::TSUnionType(union) => {
                let options = self.each(&union.types, context)?;
                return self.union(options, place).map(Some);
            }
            TSType::TSIntersectionType(both) => {
                let parts = self.each(&both.types, context)?;
                return self.intersection(parts, place).map(Some);
            }
            TSType::TSParenthesizedType(inner) => {
                return self.read(&inner.type_annotation, context).map(Some);
            }
            TSType::TSTypeReference(reference) => {
                return self.reference(
                    &reference.type_name,
                    reference.type_arguments.as_deref(),
                    reference.span,
                    context,
                );
            }
            TSType::TSTypeOperatorType(operation) => {
                let operand = self.read(&operation.type_annotation, context)?;
                return match operation.operator {
                    TSTypeOperatorOperator::Readonly => Ok(Some(operand)),
                    TSTypeOperatorOperator::Keyof => self.keys_of(&operand, place),
                    TSTypeOperatorOperator::Unique => Ok(None),
                };
            }
            TSType::TSIndexedAccessType(access) => {
                let (object, index) =
                    (self.read(&access.object_type, context)?, self.read(&access.index_type, context)?);
                return self.indexed(&object, &index, place);
            }
            TSType::TSTypeQuery(query) => return self.type_of_constant(&query.expr_name, context),
            _ => None,
        };
        form.map(|form| self.make(form, place)).transpose()
    }

    pub fn each(&mut self, written: &'a [TSType<'a>], context: &Context<'a>) -> Read<Vec<Shape>> {
        written.iter().map(|one| self.read(one, context)).collect()
    }

    fn literal(&mut self, literal: &'a TSLiteral<'a>, context: &Context<'a>) -> Option<Literal> {
        Some(match literal {
            TSLiteral::BooleanLiteral(boolean) => Literal::Boolean(boolean.value),
            TSLiteral::NumericLiteral(number) if number.value.is_finite() => Literal::Number(number.value),
            TSLiteral::StringLiteral(text) if !text.lone_surrogates => {
                Literal::Text(text.value.as_str().into())
            }
            TSLiteral::TemplateLiteral(template) => Literal::Text(template.single_quasi()?.as_str().into()),
            TSLiteral::UnaryExpression(unary) => self.evaluator.unary(unary, context.scope())?.literal()?,
            _ => return None,
        })
    }

    /// Nested unions become one, without `never`.
    pub fn union(&mut self, options: Vec<Shape>, place: Place) -> Read {
        let mut flat = Vec::new();
        for option in options {
            match &option.form {
                Form::Union(inner) => self.spend(inner.len()).map(|()| flat.extend(inner.iter().cloned()))?,
                Form::Never => {}
                _ => flat.push(option),
            }
        }
        match &flat[..] {
            [] => self.make(Form::Never, place),
            [only] => Ok(only.clone()),
            _ => self.make(Form::Union(flat), place),
        }
    }

    /// Every option of a type, past names and nested unions.
    pub fn options(&mut self, shape: &Shape) -> Read<Vec<Shape>> {
        let (mut options, mut pending, mut seen) = (Vec::new(), vec![shape.clone()], HashSet::new());
        while let Some(shape) = pending.pop() {
            let shape = self.resolved(&shape)?;
            match &shape.form {
                Form::Union(inner) if seen.insert(Rc::as_ptr(&shape)) => {
                    pending.extend(inner.iter().rev().cloned())
                }
                Form::Union(_) | Form::Never => {}
                _ => options.push(shape),
            }
        }
        Ok(options)
    }

    #[inline(never)]
    fn tuple(&mut self, elements: &'a [TSTupleElement<'a>], context: &Context<'a>) -> Read<Option<Form>> {
        let (mut items, mut required, mut rest) = (Vec::new(), 0, None);
        for element in elements {
            let (element, is_optional) = match element {
                TSTupleElement::TSNamedTupleMember(named) => (&named.element_type, named.optional),
                _ => (element, false),
            };
            let (written, is_optional) = match element {
                _ if rest.is_some() => return Ok(None),
                TSTupleElement::TSRestType(spread) => {
                    let written = match &spread.type_annotation {
                        TSType::TSNamedTupleMember(named) => named.element_type.as_ts_type(),
                        unnamed => Some(unnamed),
                    };
                    let Some(written) = written else { return Ok(None) };
                    let array = self.read(written, context)?;
                    let Form::Array(more) = &self.resolved(&array)?.form else { return Ok(None) };
                    rest = Some(more.clone());
                    continue;
                }
                TSTupleElement::TSOptionalType(optional) => (&optional.type_annotation, true),
                _ => (element.to_ts_type(), is_optional),
            };
            items.push(self.read(written, context)?);
            required = if is_optional { required } else { items.len() };
        }
        Ok(Some(Form::Tuple { items, required, rest }))
    }

    /// A few texts are listed, so that they can be keys. Anything else is a pattern.
    #[inline(never)]
    fn template(
        &mut self,
        template: &'a TSTemplateLiteralType<'a>,
        context: &Context<'a>,
    ) -> Read<Option<Form>> {
        const MOST_TEXTS: usize = 1_000;
        let (mut pattern, mut texts) = (String::new(), Some(vec![String::new()]));
        for (index, quasi) in template.quasis.iter().enumerate() {
            let text = quasi.value.cooked.unwrap_or(quasi.value.raw).as_str();
            pattern.push_str(&escape(text));
            texts.iter_mut().flatten().for_each(|start| start.push_str(text));
            let Some(inserted) = template.types.get(index) else { break };
            let inserted = self.read(inserted, context)?;
            let (mut alternatives, mut literals) = (Vec::new(), Vec::new());
            for option in self.options(&inserted)? {
                alternatives.push(match &option.form {
                    Form::Literal(literal) => escape(literals.push_mut(literal.to_text())),
                    Form::Pattern(pattern) => pattern.clone(),
                    Form::Scalar("string") | Form::Any => r"[\s\S]*".into(),
                    Form::Scalar("number") => r"[+-]?(?:\d+\.?\d*|\.\d+)(?:[eE][+-]?\d+)?".into(),
                    Form::Scalar("integer") => r"-?\d+".into(),
                    Form::Scalar("boolean") => "(?:true|false)".into(),
                    Form::Unread(_) => return Ok(Some(option.form.clone())),
                    _ => return Ok(None),
                });
            }
            let joined = alternatives.join("|");
            pattern.push_str(&if alternatives.len() == 1 { joined } else { format!("(?:{joined})") });
            let is_few = |starts: &Vec<_>| {
                literals.len() == alternatives.len() && starts.len() * literals.len() <= MOST_TEXTS
            };
            texts = texts.filter(is_few);
            self.spend(
                pattern
                    .len()
                    .saturating_mul(texts.as_ref().map_or(1, |starts| starts.len() * literals.len()))
                    / 64,
            )?;
            let with_each =
                |start: &String| literals.iter().map(|end| format!("{start}{end}")).collect::<Vec<_>>();
            texts = texts.map(|starts| starts.iter().flat_map(with_each).collect());
        }
        let Some(texts) = texts else { return Ok(Some(Form::Pattern(pattern))) };
        let place = self.place(template.span, context);
        let each = texts.into_iter().map(|text| self.make(Form::Literal(Literal::Text(text)), place));
        Ok(Some(Form::Union(each.collect::<Read<_>>()?)))
    }
}
