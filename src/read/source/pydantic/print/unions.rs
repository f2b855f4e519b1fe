//! `Optional`, `Union`, and unions with a discriminator.

use hashbrown::HashSet;

use super::{Printer, Schema};
use crate::limits;
use crate::order::Order;
use crate::read::source::pydantic::constraints::{self, Family};
use crate::read::source::pydantic::model::ClassKind;
use crate::read::source::pydantic::types::{Setting, Shape, Type};
use crate::read::source::pydantic::unread;
use crate::text::json::Kind;
use crate::text::tree::Json;

/// What one option of a union says under the discriminating field.
#[derive(Default)]
struct Tags {
    values: Vec<String>,
    /// The field's alias, if it has one.
    key: Option<String>,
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
            // Pydantic checks the constraints on the value that the union gives, which is that of some option.
            (None, _) if self.is_checking() => {
                let each =
                    others.iter().filter_map(|option| self.schema(option, constraints, config)).collect();
                Json::object().with("anyOf", Json::array(each))
            }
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

    /// Without a `field`, a function of the user's picks the option.
    fn discriminated(
        &mut self,
        union: &Type,
        options: &[&Type],
        field: Option<&str>,
        config: &[Setting],
    ) -> Schema {
        let (mut schemas, mut mapping, mut key) = (Vec::new(), Json::object(), field.map(String::from));
        let mut are_tags_known = field.is_some();
        for option in options {
            let Some(schema) = self.schema(option, &[], config) else { continue };
            let mut tags = Tags::default();
            are_tags_known &=
                field.is_some_and(|field| self.find_tags(option, field, &mut tags, 0).is_some());
            for value in &tags.values {
                self.reader.spend(mapping.children.len() + schema.weight());
                mapping.set(value, schema.get("$ref").unwrap_or(&schema).clone());
            }
            key = tags.key.or(key);
            schemas.push(schema);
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

    /// Nothing unless the option, or each option within it, has a `Literal` under this field.
    fn find_tags(&mut self, option: &Type, field: &str, tags: &mut Tags, depth: usize) -> Option<()> {
        if depth == limits::SOURCE_NESTING || !self.reader.spend(1) {
            return None;
        }
        match &option.shape {
            Shape::Union(inner) => {
                inner.iter().try_for_each(|option| self.find_tags(option, field, tags, depth + 1))
            }
            Shape::Class(class, arguments) => {
                let model = self.reader.model(*class, arguments);
                if matches!(model.kind, ClassKind::Alias | ClassKind::RootModel) {
                    return self.find_tags(&model.fields.first()?.annotation, field, tags, depth + 1);
                }
                let tag = model.fields.iter().find(|own| own.name == field)?;
                let Shape::Literal(values) = &tag.annotation.shape else { return None };
                tags.values.extend(values.iter().map(|value| value.text.to_string()));
                tags.key = tag.alias("validation_alias", &model.config).into_iter().next();
                Some(())
            }
            _ => None,
        }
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
