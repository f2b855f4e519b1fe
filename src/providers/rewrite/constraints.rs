//! Remedies for single keywords: dropping them, trimming an `enum`, and adding a `type`.

use hashbrown::HashSet;

use super::Rewriter;
use super::objects::has_several_types;
use crate::phrases::{SHOWN, clip, quoted};
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::moved::restate;
use crate::providers::rules::fails_own_pattern;
use crate::read::schemas::target::Target;
use crate::schema::{Keyword, Types};
use crate::text::json::Kind;
use crate::text::tree::Json;

/// A range of integers up to this long is written as an enum where bounds are refused.
const MOST_LISTED_INTEGERS: f64 = 12.0;
/// Zod bounds every integer by the largest that JavaScript holds exactly, which tells a model nothing.
const LARGEST_SAFE_INTEGER: f64 = 9_007_199_254_740_991.0;
const BOUNDS: [&str; 4] = ["minimum", "exclusiveMinimum", "maximum", "exclusiveMaximum"];

/// The one kind of value that a member of a schema says something about, if it has one.
pub fn kind_of(member: &Json) -> Option<Kind> {
    use Keyword::*;
    match member.keyword()? {
        Properties
        | PatternProperties
        | AdditionalProperties
        | PropertyNames
        | Required
        | MinProperties
        | MaxProperties
        | Dependencies
        | DependentRequired
        | DependentSchemas
        | UnevaluatedProperties => Some(Kind::Object),
        Items | PrefixItems | AdditionalItems | Contains | MinContains | MaxContains | MinItems
        | MaxItems | UniqueItems | UnevaluatedItems => Some(Kind::Array),
        MinLength | MaxLength | Pattern => Some(Kind::String),
        Minimum | Maximum | ExclusiveMinimum | ExclusiveMaximum | MultipleOf => Some(Kind::Number),
        _ => None,
    }
}

/// Whether the member, which has been taken out of the schema, made no value fail there, as `minLength` on a number.
pub fn is_idle(schema: &Json, member: &Json) -> bool {
    let is_for_another_type =
        kind_of(member).is_some_and(|kind| schema.types().is_some_and(|types| !types.has_some(kind)));
    match member.keyword() {
        _ if is_for_another_type => true,
        Some(Keyword::Format) => member.text == "enum",
        Some(Keyword::UniqueItems) => member.is_false(),
        Some(Keyword::AdditionalItems) => true,
        Some(Keyword::AdditionalProperties) => member.accepts_anything(),
        Some(Keyword::UnevaluatedProperties) => {
            member.accepts_anything() || schema.has("additionalProperties")
        }
        Some(Keyword::PropertyNames) => member.equals(&Json::of_type("string")),
        Some(Keyword::MinLength | Keyword::MinProperties) => member.number() == Some(0.0),
        _ => !member.constrains(),
    }
}

/// The least integer that a lower bound allows, or the greatest that an upper one does.
fn inclusive_integer(bound: &Json) -> Option<f64> {
    let limit = bound.number().filter(|limit| limit.abs() < LARGEST_SAFE_INTEGER)?;
    match &*bound.name {
        "minimum" => Some(limit.ceil()),
        "exclusiveMinimum" => Some(limit.floor() + 1.0),
        "maximum" => Some(limit.floor()),
        "exclusiveMaximum" => Some(limit.ceil() - 1.0),
        _ => None,
    }
}

fn is_integer(schema: &Json) -> bool {
    schema.types().is_some_and(|types| types.without(Kind::Null) == Types::INTEGER)
}

impl<'a> Rewriter<'a> {
    /// Removes a keyword, or writes what the target has for it.
    pub(super) fn drop_keyword(&mut self, schema: &mut Json<'a>, keyword: &str) {
        let is_open_api = self.target() == Target::GeminiOpenApi;
        if !schema.has(keyword) || self.reshape_if_map(schema) {
            return;
        }
        match keyword {
            "nullable" => {
                self.absorb_nullable(schema);
                self.record(Keeps, r#"Wrote "nullable" as a type."#);
            }
            "prefixItems" => self.make_items_uniform(schema),
            "const" if is_open_api => {
                let value = schema.remove("const").unwrap_or_else(Json::null);
                schema.set("enum", Json::array(vec![value]));
                self.record(Keeps, r#"Wrote "const" as an "enum" of one value."#);
            }
            "exclusiveMinimum" | "exclusiveMaximum" if is_open_api => {
                self.make_bound_inclusive(schema, keyword)
            }
            _ if BOUNDS.contains(&keyword) && self.list_integers(schema) => {}
            _ => self.remove_and_restate(schema, keyword),
        }
    }

    /// Removes keys that JSON Schema does not define, in one pass over the subschema.
    pub(super) fn drop_unknown_keys(&mut self, schema: &mut Json<'a>, names: &HashSet<&str>) {
        let is_dropped = |member: &Json| names.contains(&*member.name);
        if !schema.members().iter().any(is_dropped) || self.reshape_if_map(schema) {
            return;
        }
        for member in schema.take_where(&is_dropped) {
            self.record_idle_removal(&member.name);
        }
    }

    /// A map would lose its meaning with its keywords, so it gets another shape first. False for any other schema.
    fn reshape_if_map(&mut self, schema: &mut Json<'a>) -> bool {
        if !(self.target().takes_a_subset() && schema.has_type(Kind::Object) && schema.is_map()) {
            return false;
        }
        if has_several_types(schema) {
            self.split_types(schema);
        } else {
            self.map_to_pairs(schema);
        }
        true
    }

    fn record_idle_removal(&mut self, key: &str) {
        self.record(Keeps, format!("Removed {}, which made no answer invalid.", quoted(key.as_bytes())));
    }

    /// Removes a keyword, and says in the description what it asked for.
    pub(super) fn remove_and_restate(&mut self, schema: &mut Json<'a>, keyword: &str) {
        let Some(member) = schema.remove(keyword) else { return };
        let name = quoted(keyword.as_bytes());
        if is_idle(schema, &member) {
            if keyword.starts_with("content") || keyword == "examples" {
                restate(schema, &member);
            }
            return self.record_idle_removal(keyword);
        }
        if member.number().is_some_and(|limit| limit.abs() == LARGEST_SAFE_INTEGER) {
            return self
                .record(Widens, format!("Removed {name}, which only kept to JavaScript's safe integers."));
        }
        // Anthropic refuses `minItems` only above 1.
        if keyword == "minItems" && self.target() == Target::Anthropic && member.number() > Some(1.0) {
            schema.set(keyword, Json::integer(1));
        }
        if keyword == "enum" && !member.items().is_empty() && !schema.has("type") {
            schema.set_types(types_of(member.items()));
        }
        if keyword == "patternProperties"
            && schema.get("additionalProperties").is_some_and(|rest| !rest.accepts_anything())
        {
            self.record(Narrows, r#"The keys that "patternProperties" allowed are no longer allowed."#);
        }
        restate(schema, &member);
        self.record(
            Widens,
            format!("Moved {name}: {} into the description.", clip(&member.to_json(), SHOWN)),
        );
    }

    /// Writes a short range of integers as an `enum`. False if the schema is not one.
    fn list_integers(&mut self, schema: &mut Json<'a>) -> bool {
        let bounds = |names: [&str; 2]| {
            names.map(|name| schema.get(name).and_then(inclusive_integer)).into_iter().flatten()
        };
        let least = bounds(["minimum", "exclusiveMinimum"]).reduce(f64::max);
        let most = bounds(["maximum", "exclusiveMaximum"]).reduce(f64::min);
        let (Some(least), Some(most)) = (least, most) else { return false };
        let is_plain =
            schema.text_of("type") == Some("integer") && !schema.has_any(&["enum", "const", "nullable"]);
        if !is_plain || !(0.0..MOST_LISTED_INTEGERS).contains(&(most - least)) {
            return false;
        }
        schema.take_where(&|member| BOUNDS.contains(&&*member.name));
        schema.set("enum", Json::array((least as i64..=most as i64).map(Json::integer).collect()));
        self.record(
            Keeps,
            format!("Listed the integers from {} to {} in place of their bounds.", least as i64, most as i64),
        );
        true
    }

    fn make_bound_inclusive(&mut self, schema: &mut Json<'a>, keyword: &str) {
        let Some(bound) = schema.get(keyword).cloned() else { return };
        let inclusive = if keyword == "exclusiveMinimum" { "minimum" } else { "maximum" };
        let limit = match inclusive_integer(&bound) {
            Some(limit) if is_integer(schema) => {
                schema.remove(keyword);
                self.record(Keeps, format!("Wrote \"{keyword}\" as \"{inclusive}\": {}.", limit as i64));
                Json::integer(limit as i64)
            }
            _ => {
                self.remove_and_restate(schema, keyword);
                bound
            }
        };
        let is_tighter = |own: f64| {
            if inclusive == "minimum" { limit.number() > Some(own) } else { limit.number() < Some(own) }
        };
        if schema.number_of(inclusive).is_none_or(is_tighter) {
            schema.set(inclusive, limit);
        }
    }

    /// Gives the schema a type. If it has one, `keyword` is removed where that belongs to another.
    pub(super) fn add_type(&mut self, schema: &mut Json<'a>, keyword: &str) {
        if schema.is_false() {
            return;
        }
        if schema.types().is_some() {
            if schema.get(keyword).and_then(kind_of).is_some_and(|kind| !schema.has_type(kind)) {
                self.remove_and_restate(schema, keyword);
            }
            return;
        }
        let is_strict = self.target().is_strict();
        let described = described_types(schema);
        match schema.literals() {
            _ if schema.has("type") => {}
            Some([]) => {
                schema.replace(Json::boolean(false));
                self.record(Keeps, "Removed a subschema that no value fits.");
            }
            Some(values) if !(is_strict && values.iter().any(Json::is_container)) => {
                schema.set_types(types_of(values));
                self.record(Keeps, "Added the type of the listed values.");
            }
            None if described != Types::NONE => {
                schema.set_types(described);
                let types = crate::phrases::types(described);
                self.record(
                    Narrows,
                    format!("Added the type that its keywords describe: it must now be {types}."),
                );
            }
            _ if is_strict || self.setting.lesson.wants_types => {
                self.encode_as_string(schema, "Any JSON value, written as a string.")
            }
            _ if schema.is_true() => {
                schema.replace(Json::object());
                self.record(Keeps, "Wrote {} for true.");
            }
            _ => {}
        }
    }

    /// Removes the values that the keywords beside `enum` forbid anyway, and for Anthropic a list of types.
    pub(super) fn trim_enum(&mut self, schema: &mut Json<'a>) {
        self.absorb_nullable(schema);
        let (types, fails_pattern) = (schema.types().unwrap_or(Types::ANY), fails_own_pattern(schema));
        let Some(values) = schema.get_mut("enum") else { return };
        let has_removed = !values.take_where(&|value| !value.fits(types) || fails_pattern(value)).is_empty();
        if values.children.is_empty() {
            schema.replace(Json::boolean(false));
        }
        if has_removed {
            self.record(Keeps, r#"Took out of "enum" the values that the keywords beside it forbid."#);
        }
        if self.target() == Target::Anthropic && schema.has_type_list() {
            // OpenAI wants a type beside every "enum".
            if self.settings.iter().any(|setting| setting.target == Target::OpenAi) {
                return self.split_types(schema);
            }
            schema.remove("type");
            self.record(Keeps, r#"Removed the list of types: "enum" says it all."#);
        }
    }
}

/// The types that the schema's keywords say something about.
fn described_types(schema: &Json) -> Types {
    let kinds = schema.members().iter().filter_map(kind_of).chain(schema.get("format").map(|_| Kind::String));
    kinds.fold(Types::NONE, |types, kind| types | Types::of(kind))
}

fn types_of(values: &[Json]) -> Types {
    values.iter().fold(Types::NONE, |types, value| types | value.own_type())
}
