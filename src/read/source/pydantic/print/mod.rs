//! Writes a type as JSON Schema, twice: as Pydantic prints it, and as Pydantic checks it.
//!
//! The facts in the second are read in `gates::pydantic`. Besides those of `constraints`, they are:
//!
//! | Fact           | On            | Meaning                                                         |
//! | -------------- | ------------- | --------------------------------------------------------------- |
//! | `decimal`      | a number      | It is a `Decimal`                                               |
//! | `has_zone`     | a `date-time` | It must have a zone, or must have none                          |
//! | `schemes`      | a `uri`       | The schemes that it may have                                    |
//! | `plain_enum`   | an enum       | It is no `IntEnum`, so a string is not converted to find a member |
//! | `type_error`   | a container   | The code of the error for a value of another kind               |
//! | `extra_error`  | a class       | The code of the error for a key that it forbids                 |
//! | `other_keys`   | a field       | The keys that are tried in turn if its own is missing           |
//! | `if_missing`   | a field       | Has the mark of an unread place that only its default reaches   |
//! | `named_tuple`  | a union       | An object is read as its second option, and all else as its first |

mod classes;
mod unions;

use std::collections::VecDeque;

use hashbrown::HashMap;

use super::constraints::{self, Family};
use super::definitions::Target;
use super::syntax::ClassId;
use super::types::{Setting, Shape, Type, find_setting, name_with};
use super::values::Constant;
use super::vocabulary::{CONFIG_DEFAULTS, Generic, Plain};
use super::{NODE_BYTES, Reader, unchecked};
use crate::order::Order;
use crate::read::source::by_name::Namesakes;
use crate::read::source::{Schemas, Unread, UnreadPlaces};
use crate::text::json::Kind;
use crate::text::tree::Json;

type Schema = Json<'static>;

const DEFINITIONS: &str = "#/$defs/";

struct Printer<'p, 'i> {
    reader: &'p mut Reader<'i>,
    /// Present while the schema that Pydantic checks is written, and absent for the one that it prints.
    unread: Option<UnreadPlaces>,
    /// The name under `$defs` of each class, by its own name with any type arguments.
    names: HashMap<(ClassId, String), String>,
    namesakes: Namesakes,
    /// The classes that are referred to and not yet written, each with the configuration where it was first met.
    pending: VecDeque<(String, Type, Vec<Setting>)>,
    /// The name of the class that was met first, which may be the root.
    first_name: String,
    /// Whether anything refers to that class once more.
    is_first_class_repeated: bool,
}

impl Reader<'_> {
    pub fn print(&mut self, target: &Target) -> Schemas {
        let root = self.type_of_target(target);
        let (mut printed, _) = self.write(&root, None);
        let (checked, unread) = self.write(&root, Some(UnreadPlaces::default()));
        printed.each_schema(&mut |schema| schema.children.order_by(|one, other| one.name.cmp(&other.name)));
        Schemas { printed, checked, unread: unread.unwrap_or_default(), zod: None }
    }

    fn write(&mut self, root: &Type, unread: Option<UnreadPlaces>) -> (Schema, Option<UnreadPlaces>) {
        let mut printer = Printer {
            reader: self,
            unread,
            names: HashMap::new(),
            namesakes: Namesakes::default(),
            pending: VecDeque::new(),
            first_name: String::new(),
            is_first_class_repeated: false,
        };
        let mut schema = printer.schema(root, &[], &[]).unwrap_or(Json::object());
        let mut definitions = Json::object();
        while let Some((name, class, config)) = printer.pending.pop_front()
            && printer.reader.limit.is_none()
        {
            definitions.push(&name, printer.class(&class, &config));
        }
        if printer.unread.is_none() {
            drop_repeated_keywords(&mut definitions);
            // A class stands at the root itself, unless it recurs.
            if schema.has("$ref") && !printer.is_first_class_repeated && !definitions.children.is_empty() {
                schema.remove("$ref");
                let mut class = definitions.children.remove(0);
                class.set_all(schema.children);
                schema = class;
            }
            definitions.children.order_by(|one, other| one.name.cmp(&other.name));
        }

        if !definitions.children.is_empty() {
            schema.set("$defs", definitions);
        }
        (schema, printer.unread)
    }
}

/// Beside a `$ref`, Pydantic leaves out what the definition says too.
fn drop_repeated_keywords(definitions: &mut Schema) {
    let before = definitions.clone();
    let by_name = before.by_name();
    for definition in &mut definitions.children {
        definition.each_schema(&mut |schema| {
            let target = schema.text_of("$ref").and_then(|to| by_name.get(to.strip_prefix(DEFINITIONS)?));
            if let Some(target) = target {
                let is_repeated =
                    |own: &Schema| target.get(&own.name).is_some_and(|theirs| theirs.equals(own));
                schema.children.retain(|own| own.name == "$ref" || !is_repeated(own));
            }
        });
    }
}

impl Printer<'_, '_> {
    fn is_checking(&self) -> bool {
        self.unread.is_some()
    }

    fn mark(&mut self, schema: &mut Schema, unread: &Unread) {
        if let Some(places) = &mut self.unread {
            places.mark(schema, unread.clone());
        }
    }

    fn add_fact(&self, schema: &mut Schema, name: &str, value: Constant) {
        if self.is_checking() {
            schema.set(name, value);
        }
    }

    /// `outer` are the constraints of an `Optional` around it. Nothing for a type that is not printed.
    fn schema(&mut self, written: &Type, outer: &[Setting], config: &[Setting]) -> Option<Schema> {
        if !self.is_checking() && written.is_on("SkipJsonSchema") {
            return None;
        }
        let own_bytes: usize =
            written.settings.iter().chain(outer).map(|setting| setting.value.weight()).sum();
        if !self.reader.spend(NODE_BYTES + own_bytes) || self.is_checking() && written.is_on("SkipValidation")
        {
            return Some(Json::object());
        }
        let own = written.settings.iter().filter(|setting| constraints::is_constraint(setting.name)).cloned();
        let outer = outer
            .iter()
            .map(|setting| Setting { is_late: setting.is_late || written.has_validator, ..setting.clone() });
        let constraints: Vec<Setting> = own.chain(outer).collect();
        let mut schema = match (&written.shape, written.setting("json_schema")) {
            (_, Some(given)) if !self.is_checking() && given.is(Kind::Object) => given.clone(),
            (Shape::Union(options), _) => self.union(written, options, &constraints, config)?,
            // A single type may have a discriminator too, and may stand for a union that was not read.
            _ if written.setting("discriminator").is_some() => {
                let only = Type { settings: Vec::new(), ..written.clone() };
                self.union(written, &[only], &constraints, config)?
            }
            _ => {
                let mut schema = self.unconstrained(written, config)?;
                self.constrain(&mut schema, written, &constraints, config);
                schema
            }
        };
        schema.place.get_or_insert(written.range.clone());
        schema.children.iter_mut().for_each(|keyword| _ = keyword.place.get_or_insert(written.range.clone()));
        written
            .unread
            .iter()
            .chain(&written.unread_in_class)
            .for_each(|unread| self.mark(&mut schema, unread));
        if !self.is_checking() {
            annotate(&mut schema, written);
        }
        Some(schema)
    }

    fn constrain(
        &mut self,
        schema: &mut Schema,
        written: &Type,
        constraints: &[Setting],
        config: &[Setting],
    ) {
        let shape = &written.shape;
        let is_text = matches!(
            shape,
            Shape::Plain(Plain::Json("string") | Plain::Secret | Plain::Format("email" | "path"))
        );
        for &(key, name) in CONFIG_DEFAULTS {
            let Some(value) = find_setting(config, key).filter(|value| !value.is(Kind::Null)) else {
                continue;
            };
            let setting = Setting { name, value: value.clone(), is_late: false };
            if is_text && key.starts_with("str_") {
                self.apply(schema, &Shape::Plain(Plain::Json("string")), &setting);
            } else if !key.starts_with("str_") && constraints::is_fact_of(name, shape) {
                self.apply(schema, shape, &setting);
            }
        }
        for setting in constraints {
            // A type that was not read stands here as `Any`.
            match constraints::fault(shape, setting)
                .filter(|_| self.is_checking() && written.unread.is_empty())
            {
                Some(fault) => self.mark(schema, &fault),
                None => self.apply(schema, shape, setting),
            }
        }
    }

    fn apply(&mut self, schema: &mut Schema, shape: &Shape, setting: &Setting) {
        if self.is_checking() {
            if let Err(unread) = constraints::check(schema, shape, setting) {
                self.mark(schema, &unread);
            }
            return;
        }
        // A `Decimal` is printed as a number or a string, and its bounds go with the number.
        let bounded =
            if let Shape::Plain(Plain::Decimal) = shape { schema.descendant(&[0, 0]) } else { Some(schema) };
        if let Some(bounded) = bounded {
            constraints::print(bounded, Family::of(shape), setting);
        }
    }

    fn unconstrained(&mut self, written: &Type, config: &[Setting]) -> Option<Schema> {
        let array = Json::of_type("array");
        Some(match &written.shape {
            Shape::Plain(plain) => self.plain(*plain),
            Shape::Literal(values) => match &values[..] {
                [only] => typed_as(values).with("const", only.clone()),
                _ => typed_as(values).with("enum", Json::array(values.clone())),
            },
            Shape::Items(generic, item) => {
                let mut schema = array.with("items", self.schema(item, &[], config)?);
                self.add_kind_of_items(&mut schema, *generic, written, item);
                schema
            }
            Shape::Tuple(parts) => {
                let length = Json::integer(parts.len() as i64);
                let mut schema = array.with("minItems", length.clone()).with("maxItems", length);
                self.add_fact(&mut schema, "type_error", Json::string("tuple_type"));
                if !parts.is_empty() {
                    let parts: Option<Vec<_>> =
                        parts.iter().map(|part| self.schema(part, &[], config)).collect();
                    schema.set("prefixItems", Json::array(parts?));
                }
                schema
            }
            Shape::Dict(parts) => self.dict(&parts[0], &parts[1], config)?,
            Shape::Union(options) => self.union(written, options, &[], config)?,
            Shape::Class(class, _) => self.reference(*class, written, config),
        })
    }

    fn add_kind_of_items(&mut self, schema: &mut Schema, generic: Generic, container: &Type, item: &Type) {
        match generic {
            Generic::Set(code) => {
                schema.set("uniqueItems", Json::boolean(true));
                self.add_fact(schema, "type_error", Json::string(code));
                if !self.is_surely_hashable(item) {
                    self.mark(
                        schema,
                        &unchecked(
                            "whether the set's items can be hashed was not checked".into(),
                            &container.range,
                        ),
                    );
                }
            }
            Generic::Tuple => self.add_fact(schema, "type_error", Json::string("tuple_type")),
            Generic::Lazy if self.is_checking() => {
                *schema = Json::object();
                self.mark(
                    schema,
                    &unchecked(
                        "an `Iterable` is checked only as the code goes through it".into(),
                        &container.range,
                    ),
                );
            }
            _ => {}
        }
    }

    fn is_surely_hashable(&mut self, item: &Type) -> bool {
        match &item.shape {
            Shape::Plain(_) | Shape::Literal(_) => true,
            Shape::Union(parts) | Shape::Tuple(parts) => {
                // The estimate sees a list where the items are `Any`, but does not look further in.
                parts.iter().all(|part| {
                    !matches!(part.shape, Shape::Plain(Plain::Any)) && self.is_surely_hashable(part)
                })
            }
            Shape::Class(class, _) => self.reader.model(*class, &[]).kind == super::model::ClassKind::Enum,
            Shape::Items(..) | Shape::Dict(_) => false,
        }
    }

    fn plain(&self, plain: Plain) -> Schema {
        let formatted = |format| Json::of_type("string").with("format", Json::string(format));
        match plain {
            Plain::Any => Json::object(),
            Plain::Json(name) => Json::of_type(name),
            Plain::Decimal if self.is_checking() => {
                Json::of_type("number").with("decimal", Json::boolean(true))
            }
            Plain::Decimal => Json::object()
                .with("anyOf", Json::array(vec![Json::of_type("number"), Json::of_type("string")])),
            Plain::Format(format) | Plain::Unchecked(format) => formatted(format),
            Plain::Secret => formatted("password").with("writeOnly", Json::boolean(true)),
            Plain::Zoned(has_zone) => {
                let mut schema = formatted("date-time");
                self.add_fact(&mut schema, "has_zone", Json::boolean(has_zone));
                schema
            }
            Plain::Url(schemes, most) => {
                let mut schema = formatted("uri").with("minLength", Json::integer(1));
                most.into_iter().for_each(|most| schema.set("maxLength", Json::integer(most)));
                self.add_fact(
                    &mut schema,
                    "schemes",
                    Json::array(schemes.iter().copied().map(Json::string).collect()),
                );
                schema
            }
        }
    }

    fn dict(&mut self, key: &Type, value: &Type, config: &[Setting]) -> Option<Schema> {
        let (mut keys, values) = (self.schema(key, &[], config)?, self.schema(value, &[], config)?);
        let mut dict = Json::of_type("object");
        if self.is_checking() {
            // A key is always a string in JSON, so even strict mode converts it.
            keys.each_schema(&mut |schema| _ = schema.remove("strict"));
            return Some(dict.with("propertyNames", keys).with("additionalProperties", values));
        }
        keys.remove("title");
        match keys.remove("pattern") {
            Some(pattern) => dict.set("patternProperties", Json::object().with(&pattern.text, values)),
            None if values.children.is_empty() => dict.set("additionalProperties", Json::boolean(true)),
            None => dict.set("additionalProperties", values),
        }
        if keys.has("$ref") || keys.text_of("type") == Some("string") && keys.children.len() > 1 {
            keys.remove("type");
            dict.set("propertyNames", keys);
        }
        Some(dict)
    }

    fn reference(&mut self, class: ClassId, written: &Type, config: &[Setting]) -> Schema {
        let Shape::Class(_, arguments) = &written.shape else { return Json::object() };
        let own_name = name_with(&self.reader.program.classes[class].name, arguments);
        // A `TypedDict` without a configuration is checked by that of each model that has it, but printed once.
        let mut instance = own_name.clone();
        if self.is_checking() && self.reader.model(class, arguments).takes_outer_config() {
            instance.extend(config.iter().map(|setting| format!(" {}={}", setting.name, setting.value.text)));
            self.reader.spend(instance.len());
        }
        let name = match self.names.get(&(class, instance.clone())) {
            Some(name) => {
                self.is_first_class_repeated |= *name == self.first_name;
                name.clone()
            }
            None => {
                let name = own_name.replace(|c: char| !c.is_ascii_alphanumeric() && !"_.-".contains(c), "_");
                let name = self.namesakes.distinct(&name, "__");
                if self.names.is_empty() {
                    self.first_name = name.clone();
                }
                self.reader.spend(written.weight() + NODE_BYTES * config.len());
                self.names.insert((class, instance), name.clone());
                self.pending.push_back((name.clone(), written.clone(), config.to_vec()));
                name
            }
        };
        Json::object().with("$ref", Json::string(&[DEFINITIONS, &name].concat()))
    }
}

fn type_name(value: &Json) -> &'static str {
    match value.kind {
        Kind::Null => "null",
        Kind::Boolean => "boolean",
        Kind::Number if value.text.contains(['.', 'e']) => "number",
        Kind::Number => "integer",
        Kind::String => "string",
        Kind::Array => "array",
        Kind::Object => "object",
    }
}

/// With the `type` that all the values have, if they have one.
fn typed_as(values: &[Constant]) -> Schema {
    match values.first().map(type_name) {
        Some(name) if values.iter().all(|value| type_name(value) == name) => Json::of_type(name),
        _ => Json::object(),
    }
}

/// Adds the settings that are only printed.
fn annotate(schema: &mut Schema, written: &Type) {
    for name in ["title", "description", "examples", "default"] {
        if let Some(value) = written.setting(name) {
            schema.set(name, value.clone());
        }
    }
    if let Some(deprecated) = written.setting("deprecated") {
        schema.set("deprecated", Json::boolean(!deprecated.is_false()));
    }
    let has_extra = written.setting("json_schema_extra").is_some();
    let extra_name = if has_extra { "json_schema_extra" } else { "other keywords" };
    for extra in written.settings.iter().filter(|setting| setting.name == extra_name) {
        add_extra(schema, &extra.value);
    }
}

fn add_extra(schema: &mut Schema, extra: &Constant) {
    schema.set_all(
        extra.members().iter().map(|member| Json { place: extra.place.clone(), ..member.clone() }).collect(),
    );
}
