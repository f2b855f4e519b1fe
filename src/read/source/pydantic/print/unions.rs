//! `Optional`, `Union`, and unions with a discriminator.

use hashbrown::HashSet;

use super::{Printer, Schema};
use crate::limits;
use crate::order::Order;
use crate::read::source::pydantic::constraints::{self, Family};
use crate::read::source::pydantic::model::ClassKind;
use crate::read::source::pydantic::types::{Setting, Shape, Type};
use crate::read::source::pydantic::{unbuildable, unread};
use crate::text::json::Kind;
use crate::text::tree::Json;

/// What one option of a union says under the discriminating field.
#[derive(Default)]
struct Tags {
    values: Vec<String>,
    /// The field's alias, if it has one.
    key: Option<String>,
}

enum NoTag {
    /// The option surely has none.
    Lacking,
    Unread,
}

impl Printer<'_, '_> {
    pub(super) fn union(
        &mut self,
        union: &Type,
        options: &[Type],
        constraints: &[Setting],
        config: &[Setting],
    ) -> Option<Schema> {
        let others: Vec<&Type> = options.iter().filter(|option| !option.is_none()).collect();
        let schema = match (union.setting("discriminator"), &others[..]) {
            (Some(field), _) => {
                let field = Some(&*field.text).filter(|_| field.is(Kind::String));
                self.discriminated(union, &others, field, config)
            }
            (None, [only]) => self.schema(only, constraints, config)?,
            (None, _) if self.is_checking() => self.checked_union(union, &others, constraints, config),
            (None, _) => {
                let mut schema =
                    any_of(others.iter().filter_map(|option| self.schema(option, &[], config)).collect());
                constraints
                    .iter()
                    .for_each(|setting| constraints::print(&mut schema, Family::Other, setting));
                schema
            }
        };
        Some(match others.len() == options.len() {
            true => schema,
            false if self.is_checking() => {
                Json::object().with("anyOf", Json::array(vec![schema, Json::of_type("null")]))
            }
            false => any_of(vec![schema, Json::of_type("null")]),
        })
    }

    /// Pydantic picks an option, and then checks the constraints on what that gives. So each option gets them here.
    /// If one cannot, the whole union is unread: for `int | str` with `ge=1`, `"2"` stays a string, and `ge` fails on it.
    fn checked_union(
        &mut self,
        union: &Type,
        options: &[&Type],
        constraints: &[Setting],
        config: &[Setting],
    ) -> Schema {
        let (mut whole, mut schemas) = (Json::object(), Vec::new());
        for option in options {
            let Some(mut schema) = self.schema(option, &[], config) else { continue };
            for setting in constraints.iter().filter(|_| !option.has_validator) {
                self.reader.spend(setting.value.weight());
                let has_own = constraints::keyword(setting.name, Family::of(&option.shape))
                    .is_some_and(|keyword| schema.has(keyword));
                let checked = if has_own {
                    Err(constraints::not_checked(setting))
                } else {
                    constraints::check(&mut schema, &option.shape, setting)
                };
                checked.err().iter().for_each(|unread| self.mark(&mut whole, unread));
            }
            schemas.push(schema);
        }
        let faults = constraints.iter().filter_map(|setting| constraints::fault(&union.shape, setting));
        faults.for_each(|fault| self.mark(&mut whole, &fault));
        whole.with("anyOf", Json::array(schemas))
    }

    /// Without a `field`, a function of the user's picks the option.
    fn discriminated(
        &mut self,
        union: &Type,
        options: &[&Type],
        field: Option<&str>,
        config: &[Setting],
    ) -> Schema {
        let (mut schemas, mut mapping, mut key) = (Vec::new(), Json::object(), field.map(String::from));
        let (mut are_tags_known, mut fault) = (field.is_some(), None);
        for option in options {
            let Some(schema) = self.schema(option, &[], config) else { continue };
            let mut tags = Tags::default();
            match field.map(|field| (field, self.find_tags(option, field, &mut tags, 0))) {
                Some((field, Err(NoTag::Lacking))) => {
                    are_tags_known = false;
                    fault = Some(format!("an option of a union has no `Literal` under `{field}`"));
                }
                Some((_, Err(NoTag::Unread))) => are_tags_known = false,
                _ => {}
            }
            if let Some(tag) = tags.values.iter().find(|tag| mapping.has(tag)) {
                fault = Some(format!("two options of a union have the tag `{tag}`"));
            }
            for value in &tags.values {
                self.reader.spend(mapping.children.len() + schema.weight());
                mapping.set(value, schema.get("$ref").unwrap_or(&schema).clone());
            }
            key = tags.key.or(key);
            schemas.push(schema);
        }
        if let Some(fault) = fault {
            // Every answer reaches it, so it needs no subschema.
            self.mark(&mut Json::object(), &unbuildable(&fault, &union.range));
        }
        let Some(key) = key.filter(|_| are_tags_known) else {
            let mut schema =
                Json::object().with(if self.is_checking() { "anyOf" } else { "oneOf" }, Json::array(schemas));
            if field.is_some() {
                self.mark(
                    &mut schema,
                    &unread("the tag of some option of a union is not known".into(), &union.range),
                );
            }
            return schema;
        };
        mapping.children.order_by(|one, other| one.name.cmp(&other.name));
        let mut discriminator =
            Json::object().with("mapping", mapping).with("propertyName", Json::string(&key));
        if self.is_checking() {
            discriminator.remove("mapping");
            discriminator.set("field", Json::string(field.unwrap_or_default()));
        }
        Json::object().with("discriminator", discriminator).with("oneOf", Json::array(schemas))
    }

    /// The option, or each option within it, must have a `Literal` under this field.
    fn find_tags(&mut self, option: &Type, field: &str, tags: &mut Tags, depth: usize) -> Result<(), NoTag> {
        let lacking_unless = |is_unread: bool| if is_unread { NoTag::Unread } else { NoTag::Lacking };
        let model = match &option.shape {
            _ if depth == limits::SOURCE_NESTING || !self.reader.spend(1) => return Err(NoTag::Unread),
            Shape::Union(inner) => {
                let mut others = inner.iter().filter(|option| !option.is_none());
                return others.try_for_each(|option| self.find_tags(option, field, tags, depth + 1));
            }
            Shape::Class(class, arguments) => self.reader.model(*class, arguments),
            _ => return Err(lacking_unless(!option.unread.is_empty())),
        };
        if matches!(model.kind, ClassKind::Alias | ClassKind::RootModel) {
            let root = model.fields.first().ok_or(NoTag::Unread)?;
            return self.find_tags(&root.annotation, field, tags, depth + 1);
        }
        let tag =
            model.fields.iter().find(|own| own.name == field).ok_or(lacking_unless(!model.is_all_read()))?;
        let Shape::Literal(values) = &tag.annotation.shape else {
            let may_hold_literals = matches!(tag.annotation.shape, Shape::Union(_) | Shape::Class(..));
            return Err(lacking_unless(may_hold_literals || !tag.annotation.unread.is_empty()));
        };
        tags.values.extend(values.iter().map(|value| value.text.to_string()));
        tags.key = tag.alias("validation_alias", &model.config).into_iter().next();
        Ok(())
    }
}

/// Pydantic takes the options of a bare `anyOf` for its own, and drops those that print the same.
fn any_of(written: Vec<Schema>) -> Schema {
    let mut options = Vec::new();
    for mut option in written {
        if option.children.len() == 1 && option.has("anyOf") {
            options.append(&mut option.children[0].children);
        } else {
            options.push(option);
        }
    }
    let mut seen = HashSet::new();
    options.retain(|option| seen.insert(option.to_json()));
    if options.len() == 1 { options.remove(0) } else { Json::object().with("anyOf", Json::array(options)) }
}
