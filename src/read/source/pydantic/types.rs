//! Works out what an annotation such as `list[Annotated[int, Gt(0)]]` stands for.

use super::names::Meaning;
use super::syntax::{Argument, ClassId, Expr, Form, NamespaceId, Node, keyword, positional};
use super::values::{Constant, TUPLE};
use super::vocabulary::{self, CONSTRAINED_TYPES, GENERIC_TYPES, Generic, PLAIN_TYPES, Plain, SHORTHANDS};
use super::{NODE_BYTES, Reader, constraints, parse, unbuildable, unchecked, unread};
use crate::limits::{self, Limit};
use crate::read::source::Unread;
use crate::text::json::{Kind, Range};
use crate::text::tree::Json;

#[derive(Clone)]
pub struct Type {
    pub shape: Shape,
    /// As Python shows it. A generic class is named after its arguments.
    pub name: String,
    pub range: Range,
    /// From `Field(…)` and its kin, by their Python names. Of two with one name, the later holds.
    pub settings: Vec<Setting>,
    pub unread: Vec<Unread>,
    /// Unread places that affect the class around the field too, as an unknown alias does.
    pub unread_in_class: Vec<Unread>,
    pub has_validator: bool,
}

#[derive(Clone)]
pub enum Shape {
    Plain(Plain),
    Literal(Vec<Constant>),
    /// A list, a set, or a tuple of any length.
    Items(Generic, Box<Type>),
    Tuple(Vec<Type>),
    Dict(Box<[Type; 2]>),
    Union(Vec<Type>),
    /// With its type arguments.
    Class(ClassId, Vec<Type>),
}

#[derive(Clone)]
pub struct Setting {
    pub name: &'static str,
    /// Placed at the whole argument, such as `ge=1`.
    pub value: Constant,
    /// It comes after a validator, and so applies to what that returns.
    pub is_late: bool,
}

/// Where an annotation's names are looked up.
#[derive(Clone, Copy)]
pub struct Scope<'s> {
    pub namespace: NamespaceId,
    /// The type variables that have been given a type.
    pub variables: &'s [(String, Type)],
}

impl Type {
    pub fn new(shape: Shape, name: &str, range: &Range) -> Type {
        Type {
            shape,
            name: name.into(),
            range: range.clone(),
            settings: Vec::new(),
            unread: Vec::new(),
            unread_in_class: Vec::new(),
            has_validator: false,
        }
    }

    pub fn any(range: &Range) -> Type {
        Type::new(Shape::Plain(Plain::Any), "Any", range)
    }

    /// Stands in for a type that could not be read.
    pub fn unknown(unread: Unread) -> Type {
        // A finding quotes the name that was not read.
        let name = unread.finding.split('`').nth(1).unwrap_or("Unknown").to_owned();
        Type { name, unread: vec![unread.clone()], ..Type::any(&unread.range) }
    }

    pub fn set(&mut self, name: &'static str, value: Constant, range: &Range) {
        let value = Json { place: Some(range.clone()), ..value };
        self.settings.push(Setting { name, value, is_late: self.has_validator });
    }

    pub fn setting(&self, name: &str) -> Option<&Constant> {
        find_setting(&self.settings, name)
    }

    pub fn is_on(&self, name: &str) -> bool {
        self.setting(name).is_some_and(Json::is_true)
    }

    pub fn is_bare(&self) -> bool {
        self.settings.is_empty() && self.unread.is_empty()
    }

    pub fn is_none(&self) -> bool {
        matches!(self.shape, Shape::Plain(Plain::Json("null"))) && self.is_bare()
    }

    /// About the bytes that a copy takes.
    pub fn weight(&self) -> usize {
        let within = match &self.shape {
            Shape::Plain(_) => 0,
            Shape::Literal(values) => values.iter().map(Json::weight).sum(),
            Shape::Items(_, item) => item.weight(),
            Shape::Dict(parts) => parts.iter().map(Type::weight).sum(),
            Shape::Tuple(parts) | Shape::Union(parts) | Shape::Class(_, parts) => {
                parts.iter().map(Type::weight).sum()
            }
        };
        let settings: usize = self.settings.iter().map(|setting| setting.value.weight()).sum();
        NODE_BYTES * (1 + self.unread.len()) + self.name.len() + settings + within
    }
}

pub fn find_setting<'s>(settings: &'s [Setting], name: &str) -> Option<&'s Constant> {
    settings.iter().rev().find(|setting| setting.name == name).map(|setting| &setting.value)
}

/// `Page[int, str]`, or only `Page`.
pub fn name_with(head: &str, arguments: &[Type]) -> String {
    let names: Vec<&str> = arguments.iter().map(|argument| &*argument.name).collect();
    if names.is_empty() { head.into() } else { format!("{head}[{}]", names.join(", ")) }
}

impl Reader<'_> {
    pub fn type_of(&mut self, expr: &Expr, scope: Scope) -> Type {
        if let Err(circle) = self.enter(expr) {
            return Type::unknown(circle);
        }
        let found = match &expr.form {
            Form::None => Ok(Type::new(Shape::Plain(Plain::Json("null")), "NoneType", &expr.range)),
            Form::Text(reference) => self.type_in_text(reference, &expr.range, scope),
            Form::Union(options) => Ok(union_of(self.types_of(options, scope), &expr.range)),
            Form::Call(callee, arguments) => self.type_from_call(expr, callee, arguments, scope),
            _ => self.named_type(expr, scope),
        };
        self.leave();
        found.unwrap_or_else(Type::unknown)
    }

    pub fn types_of(&mut self, exprs: &[Node], scope: Scope) -> Vec<Type> {
        exprs.iter().map(|expr| self.type_of(expr, scope)).collect()
    }

    fn type_in_text(&mut self, text: &str, range: &Range, scope: Scope) -> Result<Type, Unread> {
        self.spend(text.len());
        let expr = parse::expression(text, range)
            .ok_or_else(|| unread("a type in quotes does not parse".into(), range))?;
        Ok(self.type_of(&expr, scope))
    }

    /// `Name` or `Name[…]`.
    fn named_type(&mut self, expr: &Expr, scope: Scope) -> Result<Type, Unread> {
        let ((head, items), range) = (expr.as_subscript(), &expr.range);
        if let Some((_, given)) = scope.variables.iter().find(|(name, _)| *name == head.label()) {
            // Generic aliases that use each other can double a type's depth at each step.
            if given.name.matches('[').count() > limits::SOURCE_NESTING {
                self.limit.get_or_insert(Limit::Nesting(limits::SOURCE_NESTING));
            }
            return Ok(if self.spend(given.weight()) { given.clone() } else { Type::any(range) });
        }
        let meaning = self.meaning(head, scope.namespace);
        let name = meaning.library_name();
        if let Some(class) = self.class_of(&meaning, range) {
            let arguments = self.types_of(items, scope);
            let name = name_with(&self.program.classes[class].name, &arguments);
            Ok(Type::new(Shape::Class(class, arguments), &name, range))
        } else if let Meaning::Value(alias, namespace) = &meaning {
            let parameters = if items.is_empty() {
                Vec::new()
            } else {
                self.type_variables(std::slice::from_ref(alias), *namespace)
            };
            if parameters.len() != items.len() {
                return Err(self.why_unread(expr, &Meaning::Computed));
            }
            let variables: Vec<_> = parameters.into_iter().zip(self.types_of(items, scope)).collect();
            Ok(self.type_of(alias, Scope { namespace: *namespace, variables: &variables }))
        } else if let Some(&(_, generic)) = vocabulary::find(GENERIC_TYPES, name) {
            self.generic_type(generic, name, expr, scope)
        } else if let Some((_, long)) = vocabulary::find(SHORTHANDS, name) {
            let namespace = self.program.add_namespace(None);
            self.type_in_text(long, range, Scope { namespace, variables: &[] })
        } else {
            let plain = plain_type(name, range).ok_or_else(|| self.why_unread(head, &meaning))?;
            if items.is_empty() || name == "Pattern" {
                Ok(plain)
            } else {
                Err(unbuildable(&format!("`{name}` takes no parameters"), range))
            }
        }
    }

    fn generic_type(
        &mut self,
        generic: Generic,
        head: &str,
        expr: &Expr,
        scope: Scope,
    ) -> Result<Type, Unread> {
        let (items, range) = (expr.as_subscript().1, &expr.range);
        let is_open = |last: &Node| matches!(last.form, Form::Ellipsis);
        let is_empty = |only: &Node| matches!(&only.form, Form::Tuple(none) if none.is_empty());
        let items = match (generic, items) {
            (Generic::Literal, [_, ..]) => return self.literal(items, range, scope),
            (Generic::Annotated, [inner, metadata @ ..]) => {
                let mut annotated = self.type_of(inner, scope);
                metadata.iter().for_each(|one| self.add_metadata(&mut annotated, one, scope.namespace));
                return Ok(self.named_with_settings(annotated));
            }
            (Generic::Tuple, [only]) if is_empty(only) => {
                return Ok(Type::new(Shape::Tuple(Vec::new()), "tuple[()]", range));
            }
            (Generic::Tuple, [_, last]) if is_open(last) => &items[..1],
            (Generic::Tuple, [_, ..]) => {
                let parts = self.types_of(items, scope);
                return Ok(Type::new(Shape::Tuple(parts.clone()), &name_with(head, &parts), range));
            }
            _ => items,
        };
        let mut parts = self.types_of(items, scope);
        let name = name_with(head, &parts);
        let shape = match (generic, parts.len()) {
            (Generic::Union, 1..) => return Ok(union_of(parts, range)),
            (Generic::Optional, 1) => {
                parts.extend(plain_type("NoneType", range));
                return Ok(union_of(parts, range));
            }
            (Generic::Marked(mark), ..=1) => {
                let mut inner = parts.pop().unwrap_or(Type::any(range));
                inner.set(mark, Json::boolean(true), range);
                return Ok(inner);
            }
            (Generic::Dict, 0 | 2) => {
                Shape::Dict(Box::new(parts.try_into().unwrap_or([Type::any(range), Type::any(range)])))
            }
            (Generic::List | Generic::Set(_) | Generic::Lazy | Generic::Tuple, ..=1) => {
                Shape::Items(generic, Box::new(parts.pop().unwrap_or(Type::any(range))))
            }
            _ => return Err(self.why_unread(expr, &Meaning::Computed)),
        };
        Ok(Type::new(shape, &name, range))
    }

    /// Two instances of a generic class are told apart by their arguments' names, so a name must show all of a type.
    fn named_with_settings(&mut self, annotated: Type) -> Type {
        let settings = annotated.settings.iter().map(|own| format!(", {}={}", own.name, own.value.to_json()));
        let findings = annotated.unread.iter().map(|own| format!(", {}", own.finding));
        let name = format!("Annotated[{}{}]", annotated.name, settings.chain(findings).collect::<String>());
        self.spend(name.len());
        Type { name, ..annotated }
    }

    fn literal(&mut self, items: &[Node], range: &Range, scope: Scope) -> Result<Type, Unread> {
        let mut values: Vec<Constant> = Vec::new();
        for item in items {
            let listed = match self.items(std::slice::from_ref(item), scope.namespace) {
                // `Literal[CHOICES]`, with a tuple.
                Ok(mut one) if one.len() == 1 && one[0].flags == TUPLE => one.remove(0).children,
                Ok(listed) if listed.iter().any(Json::is_container) => {
                    return Err(unread(
                        "a `Literal` takes a list for one value, unless `*` unpacks it".into(),
                        &item.range,
                    ));
                }
                Ok(listed) => listed,
                // `Literal[Grain, "rice"]`, with another `Literal`.
                Err(unread) => match self.type_of(item, scope).shape {
                    Shape::Literal(listed) => listed,
                    _ => return Err(unread),
                },
            };
            values.extend(listed);
        }
        let mut seen = hashbrown::HashSet::new();
        values.retain(|value| seen.insert(value.to_json()));
        let shown = |value: &Constant| {
            if value.is(Kind::String) { format!("'{}'", value.text) } else { value.to_json() }
        };
        let name = format!("Literal[{}]", values.iter().map(shown).collect::<Vec<_>>().join(", "));
        let mut literal = Type::new(Shape::Literal(values), &name, range);
        if let Some(member) = items.iter().find(|item| self.is_plain_member(item, scope.namespace)) {
            let finding =
                format!("`{}` is of a plain `Enum`, which a `Literal` may not find in JSON", member.label());
            literal.unread.push(unread(finding, &member.range));
        }
        Ok(literal)
    }

    /// `conint(ge=1)`, `NewType("Id", int)`, or a `TypeVar` that has not been given a type.
    fn type_from_call(
        &mut self,
        call: &Expr,
        callee: &Expr,
        arguments: &[Argument],
        scope: Scope,
    ) -> Result<Type, Unread> {
        let meaning = self.meaning(callee, scope.namespace);
        let given: Vec<Node> = positional(arguments).cloned().collect();
        match (meaning.library_name(), &given[..]) {
            ("NewType", [_, inner]) => Ok(self.type_of(inner, scope)),
            ("TypeVar", [_, options @ ..]) => {
                Ok(match keyword(arguments, "default").or(keyword(arguments, "bound")) {
                    Some(inner) => self.type_of(inner, scope),
                    None if options.is_empty() => Type::any(&call.range),
                    None => union_of(self.types_of(options, scope), &call.range),
                })
            }
            (name, _) if let Some((_, base)) = vocabulary::find(CONSTRAINED_TYPES, name) => {
                let item = given.first().or(keyword(arguments, "item_type"));
                let mut constrained = match (vocabulary::find(GENERIC_TYPES, base), item) {
                    (Some(&(_, generic)), Some(item)) => {
                        let item = self.type_of(item, scope);
                        let name = format!("{base}[{}]", item.name);
                        Type::new(Shape::Items(generic, Box::new(item)), &name, &call.range)
                    }
                    _ => plain_type(base, &call.range)
                        .ok_or_else(|| self.why_unread(call, &Meaning::Computed))?,
                };
                let takes_item = matches!(constrained.shape, Shape::Items(..));
                for (position, argument) in arguments.iter().enumerate() {
                    match &*argument.name {
                        "" | "item_type" if takes_item && (position == 0 || !argument.name.is_empty()) => {}
                        setting
                            if constraints::is_constraint(setting)
                                || matches!(setting, "**" | "ascii_only") =>
                        {
                            self.add_setting(&mut constrained, setting, argument, scope.namespace);
                        }
                        _ => constrained
                            .unread
                            .push(unbuildable(&format!("`{name}` has no such argument"), &argument.range)),
                    }
                }
                Ok(self.named_with_settings(constrained))
            }
            _ => Err(self.why_unread(call, &Meaning::Computed)),
        }
    }

    /// The `TypeVar`s in these annotations, in the order in which they first appear.
    pub fn type_variables(&mut self, exprs: &[Node], namespace: NamespaceId) -> Vec<String> {
        let (mut variables, mut pending) = (Vec::new(), exprs.iter().rev().collect::<Vec<_>>());
        while let Some(expr) = pending.pop() {
            if let Form::Subscript(_, inner) | Form::Union(inner) = &expr.form {
                pending.extend(inner.iter().rev());
            } else if let Meaning::Value(value, _) = self.meaning(expr, namespace)
                && value.as_call().0.last_name() == "TypeVar"
                && !variables.contains(&expr.label())
            {
                variables.push(expr.label());
            }
        }
        variables
    }
}

fn plain_type(name: &str, range: &Range) -> Option<Type> {
    let &(_, plain) = vocabulary::find(PLAIN_TYPES, name)?;
    let mut found = Type::new(Shape::Plain(plain), name, range);
    if let Plain::Unchecked(_) = plain {
        found.unread.push(unchecked(format!("the check of `{name}` was not run"), range));
    }
    Some(found)
}

/// Python takes the options of a union within a union for its own, and drops those that are repeated.
fn union_of(written: Vec<Type>, range: &Range) -> Type {
    let mut options = Vec::new();
    for option in written {
        match option.shape {
            Shape::Union(inner) if option.is_bare() => options.extend(inner),
            _ => options.push(option),
        }
    }
    let mut seen = hashbrown::HashSet::new();
    options.retain(|option| match option.shape {
        Shape::Plain(_) if option.is_bare() => seen.insert((None, option.name.clone())),
        Shape::Class(class, _) if option.is_bare() => seen.insert((Some(class), option.name.clone())),
        _ => true,
    });
    if options.len() == 1 {
        return options.remove(0);
    }
    let name = name_with("Union", &options);
    Type::new(Shape::Union(options), &name, range)
}
