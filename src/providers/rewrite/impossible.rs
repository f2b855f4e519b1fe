//! Removes `false` subschemas, which a target that takes a subset cannot express, with all that needs them.

use hashbrown::HashSet;

use super::definitions::{definition_pointer, pointer_of};
use super::{Mended, Obstacle, Rewriter};
use crate::limits;
use crate::phrases::quoted;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::inventory::DEFINITIONS;
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::{Json, names_missing};

impl<'a> Rewriter<'a> {
    /// Removing a definition that nothing fits can leave another that needs it impossible too. So this repeats, at
    /// most as many times as the limit on nesting.
    pub(super) fn remove_impossible(&mut self, root: &mut Json<'a>) -> Mended {
        let mut impossible = HashSet::new();
        for _ in 0..limits::NESTING {
            self.simplify(root, &impossible);
            let known = impossible.len();
            for name in DEFINITIONS {
                let removed = root.get_mut(name).map(|container| container.take_where(&Json::is_false));
                for definition in removed.unwrap_or_default() {
                    self.record_in(&definition, Keeps, "Removed a definition that no value fits.");
                    impossible.insert(definition_pointer(name, &definition.name));
                }
            }
            if impossible.len() == known {
                return Ok(());
            }
        }
        Err(Obstacle::TooLarge)
    }

    /// Removes each `false` subschema, innermost first, and makes `false` a schema that cannot do without one.
    /// `impossible` has the pointers of the definitions that nothing fits.
    fn simplify(&mut self, schema: &mut Json<'a>, impossible: &HashSet<String>) {
        schema.each_subschema(&mut |subschema| {
            self.simplify(subschema, impossible);
            // Nothing refers to a definition below the root any more.
            for name in DEFINITIONS {
                if subschema
                    .get_mut(name)
                    .is_some_and(|container| !container.take_where(&Json::is_false).is_empty())
                {
                    self.record_in(subschema, Keeps, "Removed a definition that no value fits.");
                }
            }
        });
        let mut is_possible = !schema.list("allOf").iter().any(Json::is_false)
            && !pointer_of(schema).is_some_and(|pointer| impossible.contains(&pointer));
        for keyword in ["anyOf", "oneOf"] {
            let Some(union) = schema.get_mut(keyword) else { continue };
            if !union.take_where(&Json::is_false).is_empty() {
                is_possible &= !union.children.is_empty();
                self.record_in(schema, Keeps, "Removed a branch that no value fits.");
            }
        }
        is_possible &= self.remove_impossible_properties(schema) || self.exclude(schema, Kind::Object);
        is_possible &= self.remove_impossible_items(schema) || self.exclude(schema, Kind::Array);
        if !is_possible {
            schema.replace(Json::boolean(false));
        }
    }

    /// Whether some object still fits.
    fn remove_impossible_properties(&mut self, schema: &mut Json<'a>) -> bool {
        let removed = schema.get_mut("properties").map(|properties| properties.take_where(&Json::is_false));
        let removed = removed.unwrap_or_default();
        let names: Vec<&str> = removed.iter().map(|property| &*property.name).collect();
        if !names.is_empty() && names_missing(names, schema.required_names()).len() < removed.len() {
            return false;
        }
        for property in removed {
            let effect = if schema.is_closed() || self.target().is_strict() { Keeps } else { Widens };
            let message = format!(
                "Removed the property {}, which can have no value here.",
                quoted(property.name.as_bytes())
            );
            self.record_in(schema, effect, message);
            if self.target().is_strict() && !schema.has("additionalProperties") {
                schema.set("additionalProperties", Json::boolean(false));
                self.record_in(schema, Narrows, super::objects::CLOSED);
            }
        }
        true
    }

    /// Whether some array still fits.
    fn remove_impossible_items(&mut self, schema: &mut Json<'a>) -> bool {
        if !schema.get("items").is_some_and(Json::is_false) || schema.has("prefixItems") {
            return true;
        }
        if schema.number_of("minItems") >= Some(1.0) {
            return false;
        }
        schema.set("items", Json::of_type("null"));
        schema.set("maxItems", Json::integer(0));
        self.record_in(schema, Keeps, r#"Wrote "maxItems": 0 for an array that can have no item here."#);
        true
    }

    /// Takes a kind of value out of the schema's types. False if that leaves none.
    fn exclude(&mut self, schema: &mut Json<'a>, kind: Kind) -> bool {
        let Some(types) = schema.types() else {
            self.record_in(schema, Narrows, "Removed a subschema whose required parts can have no value.");
            return false;
        };
        let left = types.without(kind);
        if left == Types::NONE {
            return false;
        }
        schema.set_types(left);
        schema.take_where(&|member| super::constraints::kind_of(member) == Some(kind));
        self.record_in(schema, Keeps, "Removed a type of which no value fits.");
        true
    }
}
