//! Works out a class's kind, fields, configuration and validators, with all that it inherits.

use std::rc::Rc;

use super::metadata::{is_text, named_entries};
use super::names::Meaning;
use super::syntax::{
    Argument, Class, ClassId, Expr, Form, Member, MemberForm, NamespaceId, Node, keyword, positional,
};
use super::types::{Scope, Setting, Type, find_setting, name_with};
use super::values::Constant;
use super::vocabulary::{
    self, ALIAS_GENERATORS, BASES, CONFIG, HARMLESS_CONFIG, HARMLESS_DECORATORS, HOOKS, VALIDATORS,
};
use super::{Reader, not_known, not_run, unread};
use crate::read::source::{Reach, Unread};
use crate::text::json::{Kind, Range};
use crate::text::tree::Json;

/// A class is of the last of these that it or a base is.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum ClassKind {
    /// One that Pydantic cannot make from JSON. It can still lend its fields to a model.
    Plain,
    /// It has a base that was not read, which is taken to be a model.
    Unknown,
    Dataclass,
    Model,
    RootModel,
    TypedDict,
    NamedTuple,
    Enum,
    /// `type Name = …`.
    Alias,
}

#[derive(Clone)]
pub struct Model {
    pub kind: ClassKind,
    pub fields: Vec<Field>,
    /// An enum's values, by name.
    pub members: Constant,
    pub config: Vec<Setting>,
    /// Without one, a dataclass or a `TypedDict` takes the configuration of the model that it is in.
    pub has_config: bool,
    pub is_deprecated: bool,
    /// What was not read, and affects the class as a whole.
    pub unread: Vec<Unread>,
    pub validators: Vec<FieldValidator>,
    /// The library's classes that it descends from.
    bases: Vec<&'static str>,
}

#[derive(Clone)]
pub struct Field {
    pub name: String,
    pub range: Range,
    pub annotation: Type,
    pub docstring: Option<String>,
    /// A `TypedDict` lets the key be missing.
    pub may_be_missing: bool,
}

#[derive(Clone)]
pub struct FieldValidator {
    /// `*` is every field.
    fields: Vec<String>,
    pub unread: Unread,
    /// It replaces the check of the field's type.
    pub is_plain: bool,
}

impl Model {
    fn empty() -> Model {
        Model {
            kind: ClassKind::Plain,
            fields: Vec::new(),
            members: Json::object(),
            config: Vec::new(),
            has_config: false,
            is_deprecated: false,
            unread: Vec::new(),
            validators: Vec::new(),
            bases: Vec::new(),
        }
    }

    pub fn has_base(&self, name: &str) -> bool {
        self.bases.contains(&name)
    }

    /// A field that is declared again keeps its place in the order.
    fn add_field(&mut self, field: Field) {
        match self.fields.iter_mut().find(|earlier| earlier.name == field.name) {
            Some(earlier) => *earlier = field,
            None => self.fields.push(field),
        }
    }

    fn add_unknown(&mut self, unread: Unread) {
        self.unread.push(Unread { reach: Reach::MayConvert, ..unread });
    }
}

impl FieldValidator {
    pub fn applies_to(&self, field: &Field) -> bool {
        self.fields.iter().any(|name| name == "*" || *name == field.name)
    }
}

impl Field {
    /// Its keys under `validation_alias` or `serialization_alias`. None if it goes by its name.
    pub fn alias(&self, purpose: &str, config: &[Setting]) -> Vec<String> {
        match self.annotation.setting(purpose).or(self.annotation.setting("alias")) {
            Some(choices) if choices.is(Kind::Array) => {
                choices.items().iter().map(|key| key.text.to_string()).collect()
            }
            Some(alias) => vec![alias.text.to_string()],
            None => {
                let generator = find_setting(config, "alias_generator");
                let row = generator.and_then(|name| vocabulary::find(ALIAS_GENERATORS, &name.text));
                row.map(|(_, generate)| generate(&self.name)).into_iter().collect()
            }
        }
    }

    pub fn is_required(&self) -> bool {
        !self.may_be_missing
            && ["default", "default_factory"].iter().all(|name| self.annotation.setting(name).is_none())
    }
}

impl Reader<'_> {
    /// The class with these types for its type variables.
    pub fn model(&mut self, id: ClassId, arguments: &[Type]) -> Rc<Model> {
        let class = Rc::clone(&self.program.classes[id]);
        let key = (id, name_with(&class.name, arguments));
        if let Some(known) = self.models.get(&key) {
            return Rc::clone(known);
        }
        // This is what a class finds that needs itself in order to be read, as one that is its own base does.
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
            let class = if let Meaning::Class(class) = meaning {
                Some(class)
            } else {
                self.library_class(name, &base.range)
            };
            if let Some(class) = class {
                let arguments = self.types_of(items, scope);
                parents.push(self.model(class, &arguments));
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
            let others =
                parent.config.len() + parent.unread.len() + parent.validators.len() + parent.bases.len();
            if !self.spend(fields + super::NODE_BYTES * others) {
                return;
            }
            model.kind = model.kind.max(parent.kind);
            model.has_config |= parent.has_config;
            model.config.extend_from_slice(&parent.config);
            model.unread.extend_from_slice(&parent.unread);
            model.validators.extend_from_slice(&parent.validators);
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
        match form {
            MemberForm::Annotated { value: Some(value), .. } | MemberForm::Assigned(value)
                if name == "model_config" || name == "__pydantic_config__" =>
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
                let is_private = name.starts_with('_')
                    && !matches!(model.kind, ClassKind::Dataclass | ClassKind::TypedDict);
                let qualifier = self.meaning(annotation.as_subscript().0, namespace);
                let is_constant = qualifier.library_name() == "Final"
                    && value.is_some()
                    && model.kind != ClassKind::Dataclass;
                if is_private || is_constant || matches!(qualifier.library_name(), "ClassVar" | "KW_ONLY") {
                    return model.fields.retain(|inherited| inherited.name != *name);
                }
                let mut annotation = self.type_of(annotation, scope);
                if let Some(value) = value {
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
            MemberForm::Method(decorators) => {
                decorators
                    .iter()
                    .for_each(|decorator| self.decorate_method(model, member, decorator, namespace));
                if let Some(&(_, reach)) = vocabulary::find(HOOKS, name) {
                    let unread =
                        Unread::new(reach, format!("the method `{name}` was not run"), range.clone());
                    // Only a hook that runs on the finished object is sure to leave the schema alone.
                    model.unread.push(Unread { is_gap_in_schema: reach != Reach::MayRefuse, ..unread });
                }
            }
            MemberForm::Class(config) if name == "Config" => {
                let config = Rc::clone(&self.program.classes[*config]);
                model.unread.extend(
                    config
                        .arguments
                        .iter()
                        .map(|base| not_known(&base.value.label(), Reach::MayConvert, &base.range)),
                );
                for Member { name, range, form } in &config.members {
                    let value = match form {
                        MemberForm::Assigned(value) | MemberForm::Annotated { value: Some(value), .. } => {
                            value.clone()
                        }
                        _ => Rc::new(Expr { form: Form::Name(name.clone()), range: range.clone() }),
                    };
                    self.configure(
                        model,
                        &Argument { name: name.clone(), value, range: range.clone() },
                        config.namespace,
                    );
                }
            }
            MemberForm::Assigned(_) | MemberForm::Class(_) => {}
            MemberForm::Other => {
                model.add_unknown(unread("a statement in the class was not run".into(), range))
            }
        }
    }

    fn decorate_method(
        &mut self,
        model: &mut Model,
        method: &Member,
        decorator: &Expr,
        namespace: NamespaceId,
    ) {
        let (callee, arguments) = decorator.as_call();
        let meaning = self.meaning(callee, namespace);
        let Some(&(_, names_fields)) = vocabulary::find(VALIDATORS, meaning.library_name()) else {
            if !vocabulary::is_among(HARMLESS_DECORATORS, meaning.library_name())
                && callee.last_name() != "setter"
            {
                model.add_unknown(not_run_decorator(callee));
            }
            return;
        };
        let mode = keyword(arguments, "mode");
        let is_given =
            |name| keyword(arguments, name).is_some_and(|value| !matches!(value.form, Form::Boolean(false)));
        let runs_first = mode.is_some_and(|mode| !is_text(mode, "after")) || is_given("pre");
        let unread = not_run(
            &method.name,
            if runs_first { Reach::MayConvert } else { Reach::MayRefuse },
            &method.range,
        );
        let fields: Vec<Node> = positional(arguments).cloned().collect();
        match self.items(&fields, namespace) {
            // With `always`, it runs for a field that the answer does not have.
            Ok(fields) if names_fields && !is_given("always") => model.validators.push(FieldValidator {
                fields: fields.into_iter().map(|field| field.text.into()).collect(),
                unread,
                is_plain: mode.is_some_and(|mode| is_text(mode, "plain")),
            }),
            _ => model.unread.push(unread),
        }
    }

    /// With a `ConfigDict(…)`, a dict, or the name of one.
    fn configure_all(&mut self, model: &mut Model, config: &Expr, namespace: NamespaceId) {
        if let Err(circle) = self.enter(config) {
            return model.add_unknown(circle);
        }
        model.has_config = true;
        match (named_entries(config), self.meaning(config, namespace)) {
            (Some(entries), _) => entries.iter().for_each(|entry| self.configure(model, entry, namespace)),
            (None, Meaning::Value(shared, namespace)) => self.configure_all(model, &shared, namespace),
            (None, meaning) => model.add_unknown(self.why_unread(config, &meaning)),
        }
        self.leave();
    }

    fn configure(&mut self, model: &mut Model, entry: &Argument, namespace: NamespaceId) {
        // These two say what a `TypedDict` does with other keys, and leave the rest to the model around it.
        let extra = match (&*entry.name, &entry.value.form) {
            ("extra_items", _) if entry.value.last_name() == "Any" => Some("allow"),
            ("closed", Form::Boolean(true)) => Some("forbid"),
            _ => None,
        };
        if let Some(extra) = extra {
            let value = Json { place: Some(entry.range.clone()), ..Json::string(extra) };
            return model.config.push(Setting { name: "extra", value, is_late: false });
        }
        model.has_config = true;
        let Some(&(name, reach)) = vocabulary::find(CONFIG, &entry.name) else {
            match &*entry.name {
                "" | "**" => self.configure_all(model, &entry.value, namespace),
                name if vocabulary::is_among(HARMLESS_CONFIG, name) => {}
                name => model.add_unknown(not_known(name, Reach::MayConvert, &entry.range)),
            }
            return;
        };
        let value =
            match vocabulary::find(ALIAS_GENERATORS, self.meaning(&entry.value, namespace).library_name()) {
                Some((generator, _)) => Ok(Json::string(generator)),
                None => self.value(&entry.value, namespace),
            };
        match value {
            Ok(value) => model.config.push(Setting {
                name,
                value: Json { place: Some(entry.range.clone()), ..value },
                is_late: false,
            }),
            Err(unread) => model.unread.push(Unread { reach, ..unread }),
        }
    }
}

fn not_run_decorator(callee: &Expr) -> Unread {
    unread(format!("the decorator `{}` was not run", callee.label()), &callee.range)
}
