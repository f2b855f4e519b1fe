//! Remedies for `anyOf` and `oneOf`.

use super::constraints::kind_of;
use super::definitions::{HEADERS, pointer_of};
use super::objects::allow_null;
use super::{Mended, Rewriter};
use crate::phrases::quoted;
use crate::providers::ChangeEffect::{Keeps, Widens};
use crate::providers::moved::{describe, restate};
use crate::providers::rules::contradicts;
use crate::read::schemas::target::Target;
use crate::schema::Types;
use crate::text::json::Kind;
use crate::text::tree::Json;

/// Telling whether branches overlap compares every pair, so more branches than this are taken to overlap.
const MOST_BRANCHES_COMPARED: usize = 256;

pub fn union_keyword(schema: &Json) -> Option<&'static str> {
    ["anyOf", "oneOf"].into_iter().find(|keyword| !schema.list(keyword).is_empty())
}

/// A schema for whatever fits one of these. A single one needs no union.
pub fn any_of(mut branches: Vec<Json>) -> Json {
    if branches.len() == 1 { branches.remove(0) } else { Json::object().with("anyOf", Json::array(branches)) }
}

/// Whether one value is described in several places at once, as by `properties` beside a `$ref`. No part of such a
/// schema can be closed or typed alone.
pub fn is_tangled(schema: &Json) -> bool {
    let has_more_than =
        |keyword: &str| schema.members().iter().any(|member| member.constrains() && member.name != keyword);
    let has_structure = schema.has_type(Kind::Object)
        || schema.has_type(Kind::Array)
        || schema.members().iter().any(|member| matches!(kind_of(member), Some(Kind::Object | Kind::Array)));
    let has_untyped_branch = schema.list("anyOf").iter().any(|branch| !branch.has_any(&["type", "$ref"]));
    schema.has("$ref") && has_more_than("$ref")
        || schema.has("allOf") && (schema.list("allOf").len() > 1 || has_more_than("allOf"))
        || schema.has("anyOf") && has_more_than("anyOf") && (has_structure || has_untyped_branch)
}

impl<'a> Rewriter<'a> {
    pub(super) fn write_as_any_of(&mut self, schema: &mut Json<'a>) -> Mended {
        if !schema.has("oneOf") {
            return Ok(());
        }
        if self.are_disjoint(schema) {
            self.record(Keeps, r#"Wrote "anyOf" for "oneOf". No value fits two of its branches."#);
        } else {
            describe(schema, "Exactly one of the alternatives must fit.");
            self.record(
                Widens,
                r#"Wrote "anyOf" for "oneOf". That only one branch may fit is now only in the description."#,
            );
        }
        if !schema.has("anyOf") {
            schema.rename("oneOf", "anyOf");
            return Ok(());
        }
        let second = Json::object().with("anyOf", schema.remove("oneOf").unwrap_or_else(Json::null));
        self.merge(schema, second)
    }

    /// Whether no value fits two branches of `oneOf`: by their types, their literals, or a required property that tells them apart.
    fn are_disjoint(&self, schema: &Json<'a>) -> bool {
        let branches: Vec<&Json> = schema.list("oneOf").iter().map(|branch| self.resolved(branch)).collect();
        let is_object = |branch: &Json| {
            branch.types().or(schema.types()) == Some(Types::of(Kind::Object)) && !branch.has("nullable")
        };
        let excludes = |one: &Json<'a>, other: &Json<'a>| {
            let (own, opposite) = (one.properties_by_name(), other.properties_by_name());
            let is_closed = other.is_closed() && !other.has("patternProperties");
            one.required_names().into_iter().any(|name| match (own.get(name), opposite.get(name)) {
                (Some(own), Some(opposite)) => contradicts(self.resolved(own), self.resolved(opposite)),
                (_, None) => is_closed,
                _ => false,
            })
        };
        let are_apart = |one: &Json<'a>, other: &Json<'a>| {
            contradicts(one, other)
                || (is_object(one) || is_object(other)) && (excludes(one, other) || excludes(other, one))
        };
        !self.has_ignored_keywords
            && branches.len() <= MOST_BRANCHES_COMPARED
            && branches
                .iter()
                .enumerate()
                .all(|(at, one)| branches[..at].iter().all(|other| are_apart(one, other)))
    }

    /// The definition that the schema refers to, or else the schema itself.
    fn resolved<'s>(&'s self, schema: &'s Json<'a>) -> &'s Json<'a> {
        pointer_of(schema).and_then(|pointer| self.definitions.get(&pointer)).unwrap_or(schema)
    }

    /// Leaves the schema with no constraint beside a reference or a union.
    pub(super) fn untangle(&mut self, schema: &mut Json<'a>, is_recursive: bool) -> Mended {
        if schema.has_any(&["$ref", "allOf"]) {
            return self.join_parts(schema, is_recursive);
        }
        if schema.list("anyOf").is_empty() {
            return Ok(());
        }
        if only_restricts_properties(schema)
            && let Some(union) = schema.remove("anyOf")
        {
            restate(schema, &union);
            self.record(
                Widens,
                r#"Moved "anyOf" into the description: it only said which of the properties go together."#,
            );
            return Ok(());
        }
        if self.target() == Target::GeminiOpenApi && self.collapse(schema)? {
            return Ok(());
        }
        self.distribute(schema)
    }

    /// In Gemini's dialect, a union of one schema and null is that schema with `nullable`.
    fn collapse(&mut self, schema: &mut Json<'a>) -> Mended<bool> {
        let is_null = |branch: &Json| branch.is_null_type() && branch.literals().is_none();
        let branches = schema.list("anyOf");
        let others: Vec<&Json> = branches.iter().filter(|branch| !is_null(branch)).collect();
        let [only] = others[..] else { return Ok(false) };
        if !only.has("type") || only.has_any(&["const", "anyOf", "not"]) {
            return Ok(false);
        }
        let mut only = only.clone();
        if branches.len() > 1 {
            allow_null(&mut only);
        }
        schema.remove("anyOf");
        self.record(Keeps, r#"Made one schema of this "anyOf", which may have nothing beside it."#);
        self.merge(schema, only)?;
        Ok(true)
    }

    /// Moves what stands beside `anyOf` into its branches.
    fn distribute(&mut self, schema: &mut Json<'a>) -> Mended {
        self.absorb_nullable(schema);
        let target = self.target();
        let may_stay = |member: &Json| match target {
            _ if member.name == "anyOf" => true,
            Target::OpenAi => !member.constrains(),
            Target::Anthropic => {
                ["title", "description", "default", "$defs", "definitions"].contains(&&*member.name)
            }
            _ => false,
        };
        let moved = schema.take_where(&|member| !may_stay(member));
        let (mut constraints, mut annotations) = (Json::object(), Json::object());
        for member in moved {
            let name = member.name.to_string();
            let is_annotation = member.keyword().is_some_and(|keyword| keyword.is_annotation());
            if member.constrains() || name == "format" {
                constraints.push(&name, member);
            } else if is_annotation && !HEADERS.contains(&&*name) {
                annotations.push(&name, member);
            } else {
                self.record(
                    Keeps,
                    format!("Removed {}, which may not stand beside \"anyOf\".", quoted(name.as_bytes())),
                );
            }
        }
        if constraints.children.is_empty() && annotations.children.is_empty() {
            return Ok(());
        }
        self.record(Keeps, r#"Moved what stood beside "anyOf" into its branches."#);
        let Some(union) = schema.get_mut("anyOf") else { return Ok(()) };
        for branch in &mut union.children {
            let own = self.copy(&constraints)?;
            self.merge(branch, own)?;
        }
        for annotation in &annotations.children {
            for branch in branches_for(annotation, &mut union.children) {
                let own = Json::object().with(&annotation.name, self.copy(annotation)?);
                self.merge(branch, own)?;
            }
        }
        Ok(())
    }
}

/// The branches that take over an annotation of their union. A description holds whichever the model picks, so each
/// gets it. A default goes to a branch of its type, and anything else to the first.
fn branches_for<'s, 'a>(annotation: &Json, branches: &'s mut [Json<'a>]) -> Vec<&'s mut Json<'a>> {
    let mut possible: Vec<_> = branches.iter_mut().filter(|branch| !branch.is_false()).collect();
    let is_value = ["default", "example"].contains(&&*annotation.name);
    let suits = |branch: &Json| {
        if is_value {
            branch.types().is_none_or(|types| annotation.fits(types))
        } else {
            !branch.is_null_type()
        }
    };
    if possible.iter().any(|branch| suits(branch)) {
        possible.retain(|branch| suits(branch));
    }
    if annotation.name != "description" {
        possible.truncate(1);
    }
    possible
}

/// Whether the branches add no property to those beside the union, as in `[{"required": ["a"]}, …]`.
fn only_restricts_properties(schema: &Json) -> bool {
    let declared = schema.properties_by_name();
    let adds_nothing = |branch: &Json| {
        !branch.has_any(&["$ref", "allOf", "anyOf", "oneOf"])
            && branch.property_names().iter().all(|name| declared.contains_key(name))
    };
    !schema.list("properties").is_empty() && schema.list("anyOf").iter().all(adds_nothing)
}
