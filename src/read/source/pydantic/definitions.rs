//! The classes and aliases that an answer can be checked against, and which of them mention which.

use std::rc::Rc;

use hashbrown::HashMap;

use super::Reader;
use super::model::ClassKind;
use super::names::Meaning;
use super::syntax::{Binding, Class, Expr, Form, MemberForm, NamespaceId, Node};
use super::types::{Scope, Shape, Type};
use super::vocabulary::{self, GENERIC_TYPES, LIBRARY_CLASSES};
use crate::order::Order;
use crate::read::source::Definition;
use crate::text::json::Range;

/// What a definition stands for.
pub enum Target {
    Class(usize),
    Annotation(Node, NamespaceId),
}

struct Found {
    name: String,
    range: Range,
    target: Target,
    mentions: Vec<String>,
    is_enum: bool,
}

impl Reader<'_> {
    /// In the order of the code.
    pub fn definitions(
        &mut self,
        module: NamespaceId,
        code: &str,
        picked: Option<&str>,
    ) -> (Vec<Definition>, Vec<Target>) {
        // Reading a class may add those of a supplied file, which are not offered.
        let mut found: Vec<Found> =
            (0..self.program.classes.len()).filter_map(|id| self.offered_class(id, picked)).collect();
        let alias = |name: &str, value: &Node| {
            let target = Target::Annotation(value.clone(), module);
            Found {
                name: name.into(),
                range: value.range.clone(),
                target,
                mentions: mentions([value]),
                is_enum: false,
            }
        };
        for (name, binding) in self.program.namespaces[module].names.clone() {
            if let Binding::Value(value) = binding
                && self.is_composed_type(&value, module)
            {
                found.push(alias(&name, &value));
            }
        }
        let mut handed_over = hashbrown::HashSet::new();
        for handed in std::mem::take(&mut self.program.handed_over) {
            // `response_model=list[Person]` is a definition of its own.
            let is_composed = self.is_composed_type(&handed, module);
            let name = if is_composed { &code[handed.range.clone()] } else { handed.last_name() };
            if handed_over.insert(name.to_owned()) && is_composed {
                found.push(alias(name, &handed));
            }
        }
        found.order_by_key(|one| one.range.start);

        let indexes: HashMap<String, usize> =
            found.iter().enumerate().map(|(index, one)| (one.name.clone(), index)).collect();
        let definition = |Found { name, range, target, mentions, is_enum }| {
            let uses: Vec<usize> =
                mentions.iter().filter_map(|name: &String| indexes.get(name).copied()).collect();
            let is_minor = is_enum || uses.is_empty() && self.is_alias(&target);
            (Definition { is_handed_over: handed_over.contains(&name), name, range, uses, is_minor }, target)
        };
        found.into_iter().map(definition).unzip()
    }

    fn is_alias(&self, target: &Target) -> bool {
        if let Target::Class(class) = target { self.program.classes[*class].is_alias } else { true }
    }

    fn offered_class(&mut self, id: usize, picked: Option<&str>) -> Option<Found> {
        let (class, model) = (Rc::clone(&self.program.classes[id]), self.model(id, &[]));
        // One with an unknown base and no fields is more likely an exception or a client than a model.
        let is_offered = match model.kind {
            ClassKind::Plain => false,
            ClassKind::Unknown => {
                !model.fields.is_empty() || picked == Some(&*class.name) || self.limit.is_some()
            }
            _ => true,
        };
        is_offered.then(|| Found {
            name: class.name.clone(),
            range: class.range.clone(),
            target: Target::Class(id),
            mentions: mentions(annotations(&class)),
            is_enum: model.kind == ClassKind::Enum,
        })
    }

    /// `list[Item]` or `Cat | Dog`, but not `os.environ["KEY"]`.
    fn is_composed_type(&mut self, expr: &Expr, namespace: NamespaceId) -> bool {
        let head = match &expr.form {
            Form::Subscript(head, _) => head,
            Form::Union(options) => options[0].as_subscript().0,
            _ => return false,
        };
        match self.meaning(head, namespace) {
            Meaning::Class(_) => true,
            Meaning::Library(name) => {
                vocabulary::find(GENERIC_TYPES, &name).is_some()
                    || vocabulary::find(vocabulary::PLAIN_TYPES, &name).is_some()
                    || vocabulary::find(LIBRARY_CLASSES, &name).is_some()
            }
            Meaning::Value(value, _) => matches!(value.form, Form::Subscript(..) | Form::Union(_)),
            _ => false,
        }
    }

    pub fn type_of_target(&mut self, target: &Target) -> Type {
        match target {
            Target::Class(id) => {
                let class = &self.program.classes[*id];
                Type::new(Shape::Class(*id, Vec::new()), &class.name, &class.range)
            }
            Target::Annotation(expr, namespace) => {
                self.type_of(expr, Scope { namespace: *namespace, variables: &[] })
            }
        }
    }
}

/// Its bases, and the types of its fields.
fn annotations(class: &Class) -> impl Iterator<Item = &Node> {
    let fields = class.members.iter().filter_map(|member| match &member.form {
        MemberForm::Annotated { annotation, .. } => Some(annotation),
        _ => None,
    });
    class.arguments.iter().map(|base| &base.value).chain(fields)
}

/// The names in these annotations, also within quotes.
fn mentions<'e>(annotations: impl IntoIterator<Item = &'e Node>) -> Vec<String> {
    let (mut names, mut pending): (Vec<String>, Vec<&Node>) = (Vec::new(), annotations.into_iter().collect());
    while let Some(expr) = pending.pop() {
        match &expr.form {
            Form::Name(name) => names.push(name.clone()),
            Form::Attribute(owner, name) => {
                names.push(name.clone());
                pending.push(owner);
            }
            Form::Text(reference) => {
                names.extend(reference.split(|c: char| !c.is_alphanumeric() && c != '_').map(String::from))
            }
            Form::Subscript(head, _) if head.last_name() == "Literal" => {}
            Form::Subscript(head, items) if head.last_name() == "Annotated" => pending.extend(items.first()),
            Form::Subscript(head, items) => pending.extend(items.iter().chain([head])),
            Form::Union(options) => pending.extend(options),
            Form::Call(_, arguments) => pending.extend(super::syntax::positional(arguments)),
            _ => {}
        }
    }
    names
}
