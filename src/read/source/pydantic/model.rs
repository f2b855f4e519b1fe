//! A class as Pydantic sees it: its kind, fields, configuration and validators.

use super::types::{Setting, Type, find_setting};
use super::values::Constant;
use super::vocabulary::{self, ALIAS_GENERATORS};
use crate::read::source::{Reach, Unread};
use crate::text::json::{Kind, Range};
use crate::text::tree::Json;

/// Where a class and its bases are of several kinds, the one that is listed last here holds.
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
    /// Its `ClassVar`s and computed fields.
    pub other_attributes: Vec<String>,
    /// The fields that its decorators name, until a model is made that must have them.
    pub decorated_fields: Vec<(String, Range)>,
    /// The library's classes that it descends from.
    pub bases: Vec<&'static str>,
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
    pub fields: Vec<String>,
    pub unread: Unread,
    /// It replaces the check of the field's type.
    pub is_plain: bool,
}

impl Model {
    pub fn empty() -> Model {
        Model {
            kind: ClassKind::Plain,
            fields: Vec::new(),
            members: Json::object(),
            config: Vec::new(),
            has_config: false,
            is_deprecated: false,
            unread: Vec::new(),
            validators: Vec::new(),
            other_attributes: Vec::new(),
            decorated_fields: Vec::new(),
            bases: Vec::new(),
        }
    }

    pub fn takes_outer_config(&self) -> bool {
        !self.has_config
            && !matches!(
                self.kind,
                ClassKind::Model | ClassKind::RootModel | ClassKind::Unknown | ClassKind::Enum
            )
    }

    /// Whether it is sure to have no field or setting besides those that were read.
    pub fn is_all_read(&self) -> bool {
        !self.unread.iter().any(|unread| unread.reach == Reach::MayConvert && unread.is_gap_in_schema)
    }

    pub fn has_base(&self, name: &str) -> bool {
        self.bases.contains(&name)
    }

    /// A field that is declared again keeps its place in the order.
    pub fn add_field(&mut self, field: Field) {
        match self.fields.iter_mut().find(|earlier| earlier.name == field.name) {
            Some(earlier) => *earlier = field,
            None => self.fields.push(field),
        }
    }

    /// For code that could do anything to the class.
    pub fn add_unknown(&mut self, unread: Unread) {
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
