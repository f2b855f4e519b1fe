//! The definition of each kind of class.

use hashbrown::HashSet;

use super::{Printer, Schema, add_extra, type_name, typed_as};
use crate::read::source::pydantic::model::{ClassKind, Field, Model};
use crate::read::source::pydantic::strings::{clean_docstring, title_of_key};
use crate::read::source::pydantic::types::{Setting, Shape, Type, find_setting, name_with};
use crate::read::source::pydantic::vocabulary::Plain;
use crate::read::source::pydantic::{OTHER_KEYS, constraints, unchecked, unread};
use crate::read::source::{Reach, Unread};
use crate::text::json::Kind;
use crate::text::tree::Json;

fn is_on(config: &[Setting], key: &str) -> bool {
    find_setting(config, key).is_some_and(Json::is_true)
}

impl Printer<'_, '_> {
    /// `outer` is the configuration of the model that the class was met in.
    pub(super) fn class(&mut self, written: &Type, outer: &[Setting]) -> Schema {
        let Shape::Class(id, arguments) = &written.shape else { return Json::object() };
        let (class, model) = (self.reader.program.classes[*id].clone(), self.reader.model(*id, arguments));
        let is_model = matches!(model.kind, ClassKind::Model | ClassKind::RootModel | ClassKind::Unknown);
        let config = if model.takes_outer_config() { outer } else { &model.config };
        let mut schema = match model.kind {
            ClassKind::Plain => {
                let mut schema = Json::object();
                let finding = format!("`{}` is no model, so Pydantic has no rule for it", class.name);
                // Pydantic then only asks for an instance of the class, which JSON cannot give.
                let is_allowed = is_on(outer, "arbitrary_types_allowed") || !model.unread.is_empty();
                let reach = if is_allowed { Reach::MayRefuse } else { Reach::EveryAnswer };
                self.mark(&mut schema, &Unread::new(reach, finding, written.range.clone()));
                return schema;
            }
            ClassKind::Enum => self.enumeration(&model, written),
            ClassKind::NamedTuple => self.named_tuple(&model, config),
            ClassKind::RootModel | ClassKind::Alias => {
                let root = model.fields.iter().find(|field| field.name == "root");
                root.and_then(|root| self.field(root, &model, config)).unwrap_or(Json::object())
            }
            _ => self.object(&model, config),
        };
        schema.place = Some(class.range.clone());
        model.unread.iter().for_each(|unread| self.mark(&mut schema, unread));
        // The estimate takes a definition with a title and a list of values for an enum.
        let is_literal = model.kind == ClassKind::RootModel && schema.has_any(&["const", "enum"]);
        if matches!(model.kind, ClassKind::Alias | ClassKind::NamedTuple) || is_literal && self.is_checking()
        {
            return schema;
        }
        let name = if is_model { name_with(&class.name, arguments) } else { class.name.clone() };
        let title = find_setting(&model.config, "title").filter(|_| !self.is_checking());
        schema.get_or_add("title", title.cloned().unwrap_or(Json::string(&name)));
        if self.is_checking() {
            return schema;
        }
        let docstring = class.docstring.as_deref().filter(|_| !is_model || arguments.is_empty());
        if let Some(description) = docstring.map(clean_docstring).filter(|text| !text.is_empty()) {
            schema.set("description", Json::string(&description));
        }
        if model.is_deprecated {
            schema.set("deprecated", Json::boolean(true));
        }
        if let Some(extra) = find_setting(&model.config, "json_schema_extra") {
            add_extra(&mut schema, extra);
        }
        schema
    }

    fn enumeration(&mut self, model: &Model, written: &Type) -> Schema {
        let values = model.members.children.clone();
        if values.is_empty() {
            let mut schema = Json::object();
            if model.unread.is_empty() {
                self.mark(
                    &mut schema,
                    &unread(format!("the enum `{}` has no members", written.name), &written.range),
                );
            }
            return schema;
        }
        let mut schema = typed_as(&values).with("enum", Json::array(values));
        if !["IntEnum", "int", "float"].iter().any(|base| model.has_base(base)) {
            self.add_fact(&mut schema, "plain_enum", Json::boolean(true));
        }
        schema
    }

    fn field(&mut self, field: &Field, model: &Model, config: &[Setting]) -> Option<Schema> {
        let mut schema = self.schema(&field.annotation, &[], config)?;
        self.reader.spend(model.validators.len());
        for validator in model.validators.iter().filter(|validator| validator.applies_to(field)) {
            if validator.is_plain && !self.is_checking() {
                schema.children.retain(|keyword| {
                    matches!(&*keyword.name, "title" | "description" | "default" | "examples")
                });
            }
            self.mark(&mut schema, &validator.unread);
        }
        if let Some(docstring) =
            field.docstring.as_deref().filter(|_| is_on(config, "use_attribute_docstrings"))
        {
            schema.get_or_add("description", Json::string(&clean_docstring(docstring)));
        }
        Some(Json { place: Some(field.range.clone()), ..schema })
    }

    fn object(&mut self, model: &Model, config: &[Setting]) -> Schema {
        let mut object = Json::of_type("object");
        let (mut properties, mut required, mut seen) = (Json::object(), Vec::new(), HashSet::new());
        for field in &model.fields {
            // A dataclass does not look at such a field's key.
            let is_ignored = model.kind == ClassKind::Dataclass
                && field.annotation.setting("init").is_some_and(Json::is_false);
            if is_ignored && (self.is_checking() || field.is_required()) {
                continue;
            }
            let Some(mut schema) = self.field(field, model, config) else { continue };
            let mut keys = keys_of(field, config);
            let key = keys.remove(0);
            if !self.is_checking() && has_own_title(&field.annotation) {
                schema.get_or_add("title", Json::string(&title_of_key(&key)));
            }
            if !keys.is_empty() {
                self.add_fact(
                    &mut schema,
                    OTHER_KEYS,
                    Json::array(keys.iter().map(|key| Json::string(key)).collect()),
                );
            }
            if has_doubtful_default(field, config) {
                let (mut mark, finding) =
                    (Json::object(), format!("the default of `{}` was not validated", field.name));
                self.mark(&mut mark, &unchecked(finding, &field.range));
                self.add_fact(&mut schema, "if_missing", mark);
            }
            unread_in_class(field, model, config).iter().for_each(|unread| self.mark(&mut object, unread));
            if !seen.insert(key.clone()) {
                self.mark(&mut object, &unread(format!("two fields have the key `{key}`"), &field.range));
                continue;
            }
            if field.is_required() {
                required.push(Json { place: Some(field.range.clone()), ..Json::string(&key) });
            }
            properties.push(&key, schema);
        }
        object.set("properties", properties);
        object.require(required);
        if let Some(extra) = find_setting(&model.config, "extra")
            .or(find_setting(config, "extra"))
            .filter(|extra| matches!(&*extra.text, "allow" | "forbid"))
        {
            object.set(
                "additionalProperties",
                Json { place: extra.place.clone(), ..Json::boolean(extra.text == "allow") },
            );
        }
        if model.kind == ClassKind::TypedDict {
            self.add_fact(&mut object, "type_error", Json::string("dict_type"));
        } else if model.kind == ClassKind::Dataclass {
            self.add_fact(&mut object, "type_error", Json::string("dataclass_type"));
            self.add_fact(&mut object, "extra_error", Json::string("unexpected_keyword_argument"));
        }
        object
    }

    fn named_tuple(&mut self, model: &Model, config: &[Setting]) -> Schema {
        let mut items = Vec::new();
        for field in &model.fields {
            let mut item = self.field(field, model, config).unwrap_or(Json::object());
            if has_own_title(&field.annotation) {
                item.get_or_add("title", Json::string(&title_of_key(&field.name)));
            }
            items.push(item);
        }
        let mut tuple = Json::of_type("array").with("maxItems", Json::integer(items.len() as i64));
        let least = model.fields.iter().filter(|field| field.is_required()).count();
        if least > 0 {
            tuple.set("minItems", Json::integer(least as i64));
        }
        if !items.is_empty() {
            tuple.set("prefixItems", Json::array(items));
        }
        if !self.is_checking() {
            return tuple;
        }
        let object = self.object(model, config).with("additionalProperties", Json::boolean(false));
        Json::object()
            .with("anyOf", Json::array(vec![tuple, object]))
            .with("named_tuple", Json::boolean(true))
    }
}

/// The keys that Pydantic tries for a field, in order. There is at least one.
fn keys_of(field: &Field, config: &[Setting]) -> Vec<String> {
    let takes_alias = !find_setting(config, "validate_by_alias").is_some_and(Json::is_false);
    let takes_name = find_setting(config, "validate_by_name").or(find_setting(config, "populate_by_name"));
    let mut keys = if takes_alias { field.alias("validation_alias", config) } else { Vec::new() };
    if keys.is_empty() || takes_name.is_some_and(Json::is_true) && !keys.contains(&field.name) {
        keys.push(field.name.clone());
    }
    keys
}

/// A field that only refers to a definition, or to null besides, goes by the definition's title.
fn has_own_title(annotation: &Type) -> bool {
    match &annotation.shape {
        _ if annotation.setting("discriminator").is_some() => true,
        Shape::Class(..) => false,
        Shape::Union(options) if options.len() == 2 && options.iter().any(Type::is_none) => {
            options.iter().filter(|option| !option.is_none()).all(has_own_title)
        }
        _ => true,
    }
}

fn validates_default(field: &Field, config: &[Setting]) -> bool {
    field.annotation.setting("validate_default").map_or(is_on(config, "validate_default"), Json::is_true)
}

/// Whether Pydantic validates the field's default, and might refuse it.
fn has_doubtful_default(field: &Field, config: &[Setting]) -> bool {
    let annotation = &field.annotation;
    let is_sure = match (annotation.setting("default"), annotation.setting("default_factory")) {
        (Some(default), _) => surely_takes(annotation, default),
        // Null stands for what an unknown function makes.
        (None, Some(made)) => !made.is(Kind::Null) && surely_takes(annotation, made),
        (None, None) => return false,
    };
    let limits_strings = config.iter().any(|setting| setting.name.ends_with("_length"));
    validates_default(field, config) && (limits_strings || !is_sure)
}

/// True only where it is plain to see, as with `0` for an `int` without bounds.
fn surely_takes(annotation: &Type, value: &Json) -> bool {
    let is_free = || !annotation.settings.iter().any(|setting| constraints::is_constraint(setting.name));
    match &annotation.shape {
        Shape::Union(options) if value.is(Kind::Null) => options.iter().any(Type::is_none),
        _ if !is_free() => false,
        Shape::Union(options) => options.iter().any(|option| surely_takes(option, value)),
        Shape::Plain(Plain::Any) => true,
        Shape::Plain(Plain::Json("number")) => value.is(Kind::Number),
        Shape::Plain(Plain::Json(name)) => type_name(value) == *name,
        Shape::Literal(values) => values.iter().any(|listed| listed.equals(value)),
        Shape::Items(..) => value.is(Kind::Array) && value.children.is_empty(),
        Shape::Dict(_) => value.is(Kind::Object) && value.children.is_empty(),
        _ => false,
    }
}

/// The field's unread places that an answer reaches even without the field's key.
fn unread_in_class(field: &Field, model: &Model, config: &[Setting]) -> Vec<Unread> {
    let mut places = field.annotation.unread_in_class.clone();
    if validates_default(field, config) {
        let validators = model.validators.iter().filter(|validator| validator.applies_to(field));
        let on_default = validators.map(|validator| &validator.unread).chain(&field.annotation.unread);
        let may_refuse = on_default.filter(|unread| unread.reach != Reach::Nothing);
        places.extend(may_refuse.map(|unread| Unread { reach: Reach::MayRefuse, ..unread.clone() }));
    }
    places
}
