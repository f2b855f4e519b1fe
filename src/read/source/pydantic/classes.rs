//! Works out a class's kind, fields, configuration and validators, with all that it inherits.

use std::rc::Rc;

use super::model::{ClassKind, Field, Model};
use super::strings::is_normalised;
use super::syntax::{
    Argument, Class, ClassId, Expr, Form, Member, MemberForm, NamespaceId, Node, keyword, positional,
};
use super::types::{Scope, Type, name_with};
use super::validators::not_run_decorator;
use super::vocabulary::{self, BASES, HARMLESS_DECORATORS, HOOKS};
use super::{Reader, not_known, unbuildable, unread};
use crate::read::source::{Reach, Unread};

impl Reader<'_> {
    /// The class with these types for its type variables.
    pub fn model(&mut self, id: ClassId, arguments: &[Type]) -> Rc<Model> {
        let class = Rc::clone(&self.program.classes[id]);
        let key = (id, name_with(&class.name, arguments));
        if let Some(known) = self.models.get(&key) {
            return Rc::clone(known);
        }
        // A class that is needed while it is being read, as one that is its own base is, gives this stand-in.
        let circle = unread(format!("`{}` refers to itself", class.name), &class.range);
        let unfinished = Rc::new(Model { kind: ClassKind::Unknown, unread: vec![circle], ..Model::empty() });
        let marker = Expr { form: Form::Other, range: class.range.clone() };
        if self.enter(&marker).is_err() {
            return unfinished;
        }
        self.models.insert(key.clone(), unfinished);
        let model = Rc::new(self.read_class(&class, arguments));
        self.leave();
        self.models.insert(key, Rc::clone(&model));
        model
    }

    fn read_class(&mut self, class: &Class, arguments: &[Type]) -> Model {
        let outer = self.program.namespaces[class.namespace].parent.unwrap_or(class.namespace);
        let bases: Vec<Node> = positional(&class.arguments).cloned().collect();
        let variables = self.bind_variables(class, &bases, arguments, outer);
        let mut model = Model {
            kind: if class.is_alias { ClassKind::Alias } else { ClassKind::Plain },
            ..Model::empty()
        };
        self.inherit(&mut model, &bases, Scope { namespace: outer, variables: &variables });
        class.decorators.iter().for_each(|decorator| self.decorate(&mut model, decorator, outer));
        let is_total = keyword(&class.arguments, "total")
            .is_none_or(|total| !matches!(total.form, Form::Boolean(false)));
        let scope = Scope { namespace: class.namespace, variables: &variables };
        for member in &class.members {
            self.spend(model.fields.len());
            self.add_member(&mut model, member, is_total, scope);
        }
        let is_config = |argument: &&Argument| !matches!(&*argument.name, "" | "total");
        class
            .arguments
            .iter()
            .filter(is_config)
            .for_each(|argument| self.configure(&mut model, argument, outer));
        self.find_faults(class, &mut model);
        let overrides = &self.program.overrides;
        model.unread.extend(overrides.get(&class.name).or(overrides.get("")).cloned());
        model
    }

    fn bind_variables(
        &mut self,
        class: &Class,
        bases: &[Node],
        arguments: &[Type],
        outer: NamespaceId,
    ) -> Vec<(String, Type)> {
        if !class.type_parameters.is_empty() {
            let mut variables = Vec::new();
            for (index, parameter) in class.type_parameters.iter().enumerate() {
                let given = match (arguments.get(index), &parameter.fallback) {
                    (Some(given), _) => given.clone(),
                    (None, Some(fallback)) => {
                        self.type_of(fallback, Scope { namespace: outer, variables: &variables })
                    }
                    (None, None) => Type::any(&class.range),
                };
                variables.push((parameter.name.clone(), given));
            }
            return variables;
        }
        let generic = bases.iter().find(|base| base.as_subscript().0.last_name() == "Generic");
        let parameters = self.type_variables(generic.map_or(bases, std::slice::from_ref), outer);
        parameters.into_iter().zip(arguments.iter().cloned()).collect()
    }

    fn inherit(&mut self, model: &mut Model, bases: &[Node], scope: Scope) {
        let mut parents = Vec::new();
        for base in bases {
            let (head, items) = base.as_subscript();
            let meaning = self.meaning(head, scope.namespace);
            let name = meaning.library_name();
            if let Some(class) = self.class_of(&meaning, &base.range) {
                let arguments = self.types_of(items, scope);
                let parent = self.model(class, &arguments);
                if parent.kind == ClassKind::Model && model.has_base("BaseModel") {
                    model.unread.push(unbuildable(
                        "`BaseModel` must come after the bases that are models",
                        &base.range,
                    ));
                } else if !parent.members.children.is_empty() {
                    model.unread.push(unbuildable("an enum that has members cannot be a base", &base.range));
                }
                parents.push(parent);
            } else if let Some(&(name, kind)) = vocabulary::find(BASES, name) {
                model.kind = model.kind.max(kind.unwrap_or(ClassKind::Plain));
                model.bases.push(name);
            } else {
                model.kind = model.kind.max(ClassKind::Unknown);
                model.add_unknown(self.why_unread(head, &meaning));
            }
        }
        for parent in &parents {
            let fields: usize =
                parent.fields.iter().map(|field| field.annotation.weight() + parent.fields.len()).sum();
            let others = parent.config.len()
                + parent.unread.len()
                + parent.validators.len()
                + parent.bases.len()
                + parent.other_attributes.len()
                + parent.decorated_fields.len();
            if !self.spend(fields + super::NODE_BYTES * others) {
                return;
            }
            model.kind = model.kind.max(parent.kind);
            model.has_config |= parent.has_config;
            model.config.extend_from_slice(&parent.config);
            model.unread.extend_from_slice(&parent.unread);
            model.validators.extend_from_slice(&parent.validators);
            model.other_attributes.extend_from_slice(&parent.other_attributes);
            model.decorated_fields.extend_from_slice(&parent.decorated_fields);
            model.bases.extend_from_slice(&parent.bases);
        }
        // The first base wins, and its fields come last. A `TypedDict` has it the other way round.
        if model.kind != ClassKind::TypedDict {
            parents.reverse();
        }
        parents.iter().flat_map(|parent| &parent.fields).for_each(|field| model.add_field(field.clone()));
    }

    fn decorate(&mut self, model: &mut Model, decorator: &Expr, namespace: NamespaceId) {
        let (callee, arguments) = decorator.as_call();
        let meaning = self.meaning(callee, namespace);
        match meaning.library_name() {
            name @ ("dataclass" | "pydantic.dataclass") => {
                model.kind = model.kind.max(ClassKind::Dataclass);
                model.has_config |= name != "dataclass";
                if let Some(config) = keyword(arguments, "config") {
                    self.configure_all(model, config, namespace);
                }
            }
            "with_config" => arguments.iter().for_each(|argument| self.configure(model, argument, namespace)),
            "deprecated" => model.is_deprecated = true,
            name if vocabulary::is_among(HARMLESS_DECORATORS, name) => {}
            _ => model.add_unknown(not_run_decorator(callee)),
        }
    }

    fn add_member(&mut self, model: &mut Model, member: &Member, is_total: bool, scope: Scope) {
        let Member { name, range, form } = member;
        let namespace = scope.namespace;
        if !is_normalised(name) {
            model.add_unknown(unread(format!("Python may spell the name `{name}` otherwise"), range));
        }
        // These two know neither `model_config`, nor `class Config`, nor private attributes.
        let is_pythons_own = matches!(model.kind, ClassKind::Dataclass | ClassKind::TypedDict);
        match form {
            MemberForm::Annotated { value: Some(value), .. } | MemberForm::Assigned(value)
                if name == "model_config" && !is_pythons_own || name == "__pydantic_config__" =>
            {
                self.configure_all(model, value, namespace);
            }
            MemberForm::Annotated { value: Some(value), .. } | MemberForm::Assigned(value)
                if model.kind == ClassKind::Enum =>
            {
                let is_reserved = name.starts_with("__") || name.starts_with('_') && name.ends_with('_');
                if name == "_ignore_" {
                    model.unread.push(not_known(name, Reach::MayRefuse, range));
                } else if !is_reserved {
                    self.add_enum_member(model, member, value, namespace);
                }
            }
            MemberForm::Annotated { .. } if name == "__pydantic_extra__" => {
                model.unread.push(not_known(name, Reach::MayRefuse, range))
            }
            MemberForm::Annotated { annotation, value, docstring } => {
                let is_private = name.starts_with('_') && !is_pythons_own;
                let qualifier = self.meaning(annotation.as_subscript().0, namespace);
                let is_constant = qualifier.library_name() == "Final"
                    && value.is_some()
                    && model.kind != ClassKind::Dataclass;
                if is_private || is_constant || matches!(qualifier.library_name(), "ClassVar" | "KW_ONLY") {
                    model.other_attributes.push(name.clone());
                    return model.fields.retain(|inherited| inherited.name != *name);
                }
                let mut annotation = self.type_of(annotation, scope);
                // A `TypedDict` has no defaults.
                if let Some(value) = value
                    && model.kind != ClassKind::TypedDict
                {
                    self.add_assigned(&mut annotation, value, namespace);
                }
                let may_be_missing =
                    annotation.is_on("NotRequired") || !is_total && !annotation.is_on("Required");
                let (name, range, docstring) = (name.clone(), range.clone(), docstring.clone());
                model.add_field(Field { name, range, annotation, docstring, may_be_missing });
            }
            // `_tidy = field_validator("name")(tidy)`.
            MemberForm::Assigned(value)
                if let Form::Call(decorator, _) = &value.form
                    && matches!(decorator.form, Form::Call(..)) =>
            {
                self.decorate_method(model, member, decorator, namespace);
            }
            MemberForm::Method(method) => {
                method
                    .decorators
                    .iter()
                    .for_each(|decorator| self.decorate_method(model, member, decorator, namespace));
                if let Some(&(_, reach)) = vocabulary::find(HOOKS, name) {
                    let unread =
                        Unread::new(reach, format!("the method `{name}` was not run"), range.clone());
                    // Only a hook that runs on the finished object is sure to leave the schema alone.
                    model.unread.push(Unread { is_gap_in_schema: reach != Reach::MayRefuse, ..unread });
                }
            }
            MemberForm::Class(config) if name == "Config" && !is_pythons_own => {
                self.configure_by_class(model, &Rc::clone(&self.program.classes[*config]));
            }
            MemberForm::Assigned(_) | MemberForm::Class(_) => {}
            MemberForm::Other => {
                model.add_unknown(unread("a statement in the class was not run".into(), range))
            }
        }
    }
}
