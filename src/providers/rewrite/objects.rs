//! Remedies for objects: closing them, and what becomes of maps and optional properties.

use hashbrown::HashSet;

use super::constraints::{is_idle, kind_of};
use super::shape::Mark;
use super::unions::any_of;
use super::{Mended, Rewriter};
use crate::providers::ChangeEffect::{Keeps, Narrows, ReEncodes, Widens};
use crate::providers::moved::describe;
use crate::providers::rules::listed;
use crate::read::schemas::target::Target;
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::Json;

pub const CLOSED: &str = "Closed this object: it can have no properties but those listed.";

const NULL: Types = Types::of(Kind::Null);

impl<'a> Rewriter<'a> {
    pub(super) fn close(&mut self, schema: &mut Json<'a>, is_root: bool) {
        if !schema.has_type(Kind::Object)
            || schema.is_closed() && schema.has("properties") && !schema.is_map()
        {
            return;
        }
        let is_free_form = schema.list("properties").is_empty() && !schema.is_closed() && !is_root;
        if (schema.is_map() || is_free_form) && has_several_types(schema) {
            return self.split_types(schema);
        }
        if schema.is_map() {
            return self.map_to_pairs(schema);
        }
        if is_free_form {
            return self.encode_as_string(schema, "A JSON object, written as a string.");
        }
        if !schema.has("properties") && self.target() == Target::OpenAi {
            self.add_properties(schema);
        }
        if !schema.is_closed() {
            schema.set("additionalProperties", Json::boolean(false));
            self.record(Narrows, CLOSED);
        }
    }

    pub(super) fn add_properties(&mut self, schema: &mut Json<'a>) {
        schema.set("properties", Json::object());
        self.record(Keeps, r#"Added "properties": {}."#);
    }

    pub(super) fn map_to_pairs(&mut self, schema: &mut Json<'a>) {
        if schema.list("patternProperties").len() + usize::from(schema.describes_other_properties()) > 1 {
            self.record(Widens, "Any key of this map may now have the value that is described for another.");
        }
        if !schema.describes_other_properties() && !schema.is_closed() {
            self.record(
                Narrows,
                r#"This map may now have only the keys that "patternProperties" describes."#,
            );
        }
        let mut pair = take_pair_schema(schema);
        if self.target().is_strict() {
            pair.set("additionalProperties", Json::boolean(false));
        }
        schema.rename("minProperties", "minItems");
        schema.rename("maxProperties", "maxItems");
        schema.remove("properties");
        let lost = change_type(schema, Kind::Array, &|member| {
            kind_of(member) == Some(Kind::Object) || ["enum", "const"].contains(&&*member.name)
        });
        self.mark(schema.get_or_add("type", Json::null()), Mark::Pairs);
        schema.set("items", pair);
        describe(schema, "A map, as a list of pairs. No key may repeat.");
        self.record(
            ReEncodes,
            r#"Made this map an array of {"key", "value"} pairs, in which a key can repeat."#,
        );
        self.describe_lost(schema, lost);
    }

    /// For a value of any shape, such as `{}`, which strict modes cannot express.
    pub(super) fn encode_as_string(&mut self, schema: &mut Json<'a>, what: &str) {
        if !schema.is(Kind::Object) {
            schema.replace(Json::object());
        }
        schema.take_where(&|member| {
            ["properties", "additionalProperties"].contains(&&*member.name) && member.children.is_empty()
        });
        let lost =
            change_type(schema, Kind::String, &|member| member.constrains() || member.name == "format");
        self.mark(schema.get_or_add("type", Json::null()), Mark::JsonText);
        describe(schema, what);
        self.record(ReEncodes, "Made this a string that holds JSON, since its shape is not described.");
        self.describe_lost(schema, lost);
    }

    /// These constraints are about the value before it was encoded. So they go into a sentence, and not into the
    /// description's `{minimum: 1}`, which would be checked against the encoded value.
    fn describe_lost(&mut self, schema: &mut Json<'a>, constraints: Vec<Json<'a>>) {
        let names: Vec<&str> = constraints.iter().map(|member| &*member.name).collect();
        let Some(names) = listed(&names) else { return };
        self.record(
            Widens,
            format!("Moved {names} into the description: nothing can check that in the new shape."),
        );
        let lost = Json { children: constraints, ..Json::object() };
        describe(schema, &format!("What it stands for must fit {}.", lost.to_json()));
    }

    pub(super) fn declare_required(&mut self, schema: &mut Json<'a>) -> Mended {
        let undeclared = schema.undeclared_names();
        let Some(shown) = listed(&undeclared) else { return Ok(()) };
        let names: Vec<String> = undeclared.into_iter().map(String::from).collect();
        let has_patterns = schema.has("patternProperties");
        if schema.is_closed() && !has_patterns {
            let undeclared: HashSet<&str> = names.iter().map(|name| &**name).collect();
            schema.get_or_add("required", Json::null()).take_where(&|name| undeclared.contains(&*name.text));
            self.record(Widens, format!("Took {shown} out of \"required\": this closed object has no such property, so nothing could fit it."));
            return Ok(());
        }
        let rest = schema.get("additionalProperties").filter(|rest| !rest.accepts_anything()).cloned();
        let is_exact = !self.has_unevaluated_properties && (rest.is_none() || !has_patterns);
        // Under patterns, the name may not be one that `additionalProperties` describes.
        let value = rest.filter(|_| !has_patterns).unwrap_or_else(Json::object);
        for name in names {
            let value = self.copy(&value)?;
            schema.get_or_add("properties", Json::object()).push(&name, value);
        }
        self.record(
            if is_exact { Keeps } else { Widens },
            format!("Added {shown} to \"properties\", as \"required\" names it."),
        );
        Ok(())
    }

    /// Requires every property. One that was optional may now be null, unless it has a default to stand for "absent".
    pub(super) fn require_all(&mut self, schema: &mut Json<'a>) {
        let optional: HashSet<String> = schema.optional_names().into_iter().map(String::from).collect();
        let [mut made_nullable, mut with_default, mut with_null] = [const { Vec::new() }; 3];
        let mut all = Vec::new();
        let properties = schema.get_mut("properties").into_iter().flat_map(|all| &mut all.children);
        for property in properties.filter(|property| optional.contains(&*property.name)) {
            self.absorb_nullable(property);
            let has_default = property.get("default").is_some_and(|default| !default.is(Kind::Null));
            self.mark(property, Mark::WasOptional);
            if has_default {
                with_default.push(property.name.to_string());
            } else if is_nullable(property) {
                with_null.push(property.name.to_string());
            } else {
                self.mark(property, Mark::NullIsAbsent);
                allow_null(property);
                made_nullable.push(property.name.to_string());
            }
            all.push(Json::string(&property.name));
        }
        schema.require(all);
        let shown = |names: &[String]| listed(&names.iter().map(|name| &**name).collect::<Vec<_>>());
        if let Some(names) = shown(&made_nullable) {
            self.record(ReEncodes, format!("Required {names}, with null for an absent value."));
        }
        if let Some(names) = shown(&with_default) {
            self.record(Narrows, format!("Required {names}. The default can stand for an absent value."));
        }
        if let Some(names) = shown(&with_null) {
            self.record(
                Narrows,
                format!("Required {names}. Null, which was allowed already, can stand for an absent value."),
            );
        }
    }
}

/// Takes out of a map what it says of its keys and values, and gives that as the schema of one pair.
fn take_pair_schema<'a>(schema: &mut Json<'a>) -> Json<'a> {
    let mut values: Vec<Json> =
        schema.remove("patternProperties").map(|patterns| patterns.children).unwrap_or_default();
    let patterns: Vec<String> = values.iter().map(|value| value.name.to_string()).collect();
    let has_rest = schema.describes_other_properties();
    let rest = schema.remove("additionalProperties").filter(|_| has_rest);
    let mut key =
        schema.remove("propertyNames").filter(|names| names.is(Kind::Object)).unwrap_or_else(Json::object);
    if !key.has("$ref") {
        key.set_types(Types::of(Kind::String));
    }
    if rest.is_none() && !key.has_any(&["pattern", "enum", "const"]) {
        key.set("pattern", Json::string(&patterns.join("|")));
    }
    values.extend(rest);
    Json::of_type("object")
        .with("properties", Json::object().with("key", key).with("value", any_of(values)))
        .with("required", Json::array(vec![Json::string("key"), Json::string("value")]))
}

/// Whether it allows two or more types besides null.
pub fn has_several_types(schema: &Json) -> bool {
    schema.types().is_some_and(|types| types.names().filter(|name| *name != "null").count() > 1)
}

/// Gives the schema another type, and keeps null if it allowed that. Takes out the obsolete members, and gives those of
/// them that could make a value fail.
fn change_type<'a>(
    schema: &mut Json<'a>,
    kind: Kind,
    is_obsolete: &dyn Fn(&Json<'a>) -> bool,
) -> Vec<Json<'a>> {
    let mut lost =
        schema.take_where(&|member| !["type", "nullable"].contains(&&*member.name) && is_obsolete(member));
    lost.retain(|member| !is_idle(schema, member));
    let null = if schema.has_type(Kind::Null) { NULL } else { Types::NONE };
    schema.set_types(Types::of(kind) | null);
    lost
}

fn is_nullable(schema: &Json) -> bool {
    let lists_null = schema.literals().is_none_or(|values| values.iter().any(|value| value.is(Kind::Null)));
    match schema.get("anyOf") {
        Some(union) => {
            union.items().iter().any(is_nullable) && schema.types().is_none_or(|types| types.has(Kind::Null))
        }
        None => schema.has_type(Kind::Null) && lists_null,
    }
}

pub fn allow_null(schema: &mut Json) {
    let constraints = schema.members().iter().filter(|member| member.constrains()).count();
    if schema.types().is_some() && !schema.has_any(&["const", "anyOf", "$ref"])
        || schema.has("anyOf") && constraints == 1
    {
        schema.add_null_type();
        return schema.list_null();
    }
    let mut inner = schema.replace(Json::object());
    schema.children =
        inner.take_where(&|member| ["title", "description", "default"].contains(&&*member.name));
    schema.set("anyOf", Json::array(vec![inner, Json::of_type("null")]));
}
