//! Makes one schema of two that must both hold.

use super::definitions::{HEADERS, pointer_of};
use super::{Mended, Rewriter};
use crate::phrases::quoted;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::moved::{describe, restate};
use crate::schema::{Keyword, Types};
use crate::text::json::Kind;
use crate::text::tree::{Among, Json, names_missing};

/// Keywords that mean something only together, so that those of two schemas cannot be mixed.
const GROUPS: [&[&str]; 3] =
    [&["if", "then", "else"], &["contains", "minContains", "maxContains"], &["prefixItems", "items"]];

/// Keywords that mean the same in any schema without `nullable`. `items` does not: it depends on `prefixItems`.
const SELF_CONTAINED: [&str; 4] = ["type", "required", "enum", "const"];

impl<'a> Rewriter<'a> {
    /// Like `merge_parts`, but keeps a lone `$ref` if what stands beside it adds nothing, or if it is recursive.
    pub(super) fn join_parts(&mut self, schema: &mut Json<'a>, is_recursive: bool) -> Mended {
        let parts = || schema.list("allOf").iter().chain([&*schema]);
        let references: Vec<&Json> = parts().filter(|part| part.has("$ref")).collect();
        let [holder] = references[..] else { return self.merge_parts(schema) };
        let referent = self.compared(holder).clone();
        let asks_more = |member: &Json| member.name != "$ref" && adds_to(&referent, member);
        let members = schema.list("allOf").iter().flat_map(Json::members);
        let own = schema.members().iter().filter(|member| member.name != "allOf");
        if parts().any(Json::is_false) || !is_recursive && members.chain(own).any(asks_more) {
            return self.merge_parts(schema);
        }
        let branches = schema.remove("allOf").map(|all| all.children).unwrap_or_default();
        let mut members = schema.take_where(&Json::constrains);
        members.extend(branches.into_iter().flat_map(|branch| branch.children));
        let (constraints, annotations): (Vec<_>, _) = members.into_iter().partition(Json::constrains);
        add_annotations(schema, annotations, Layer::Inner);
        for member in constraints {
            if member.name == "$ref" {
                schema.set("$ref", member);
            } else if asks_more(&member) {
                restate(schema, &member);
                self.record(
                    Widens,
                    format!(
                        "Moved \"{}\" into the description: it cannot be merged into a recursion.",
                        member.name
                    ),
                );
            }
        }
        self.record(Keeps, r#"Left "$ref" as this subschema's only constraint."#);
        Ok(())
    }

    /// What `adds_to` should look at: the definition that the schema refers to, or else the schema itself.
    fn compared<'s>(&'s self, schema: &'s Json<'a>) -> &'s Json<'a> {
        pointer_of(schema).and_then(|pointer| self.compared_parts.get(&pointer)).unwrap_or(schema)
    }

    /// Like `expand`, and tells the user of it.
    pub(super) fn merge_parts(&mut self, schema: &mut Json<'a>) -> Mended {
        match (schema.has("allOf"), schema.text_of("$ref")) {
            (true, _) => self.record(Keeps, r#"Merged the branches of "allOf" into one schema."#),
            (_, Some(reference)) => {
                self.record(Keeps, format!("Wrote out {}.", quoted(reference.as_bytes())))
            }
            _ => {}
        }
        self.expand(schema)
    }

    /// Merges into the schema what its `$ref` and its `allOf` hold.
    pub(super) fn expand(&mut self, schema: &mut Json<'a>) -> Mended {
        let mut parts = Vec::new();
        if let Some(reference) = schema.remove("$ref") {
            parts.push(self.copy_of_referent(&reference)?);
        }
        parts.extend(schema.remove("allOf").into_iter().flat_map(|branches| branches.children));
        for part in &mut parts {
            self.nested(&mut |rewriter| rewriter.expand(part))?;
        }
        // In pairs, since each merge goes through all that its two sides have gathered.
        while parts.len() > 1 {
            let mut unmerged = std::mem::take(&mut parts).into_iter();
            while let Some(mut first) = unmerged.next() {
                self.merge(&mut first, unmerged.next().unwrap_or(Json::boolean(true)))?;
                parts.push(first);
            }
        }
        parts.pop().map_or(Ok(()), |whole| self.merge(schema, whole))
    }

    /// Makes `schema` ask for all that `other` does too.
    pub(super) fn merge(&mut self, schema: &mut Json<'a>, mut other: Json<'a>) -> Mended {
        if schema.is_false() || other.is_true() || schema.equals(&other) {
            return Ok(());
        }
        if !schema.is(Kind::Object) || !other.is(Kind::Object) {
            schema.replace(other);
            return Ok(());
        }
        other.take_where(&|member| HEADERS.contains(&&*member.name));
        if schema.accepts_anything() {
            // The result keeps the layout of the side that has the constraints, and the outer side's annotations.
            let outer = schema.replace(other);
            add_annotations(schema, outer.children, Layer::Outer);
            return Ok(());
        }
        let compared = self.compared(schema);
        if !other.children.iter().any(|member| adds_to(compared, member)) {
            other.take_where(&Json::constrains);
            add_annotations(schema, other.children, Layer::Inner);
            return Ok(());
        }
        self.nested(&mut |rewriter| {
            rewriter.expand(schema)?;
            rewriter.expand(&mut other)?;
            if schema.is(Kind::Object) && other.is(Kind::Object) {
                rewriter.merge_keywords(schema, other.replace(Json::null()))
            } else {
                rewriter.merge(schema, other.replace(Json::null()))
            }
        })
    }

    fn merge_keywords(&mut self, schema: &mut Json<'a>, mut other: Json<'a>) -> Mended {
        self.absorb_nullable(schema);
        self.absorb_nullable(&mut other);
        if !merge_types_and_literals(schema, &mut other) {
            schema.replace(Json::boolean(false));
            return Ok(());
        }
        self.merge_properties(schema, &mut other)?;
        for group in GROUPS {
            let has_leader = schema.has(group[0]) || other.has(group[0]);
            if has_leader && schema.has_any(group) && other.has_any(group) {
                for member in other.take_where(&|member| group.contains(&&*member.name)) {
                    if !schema.get(&member.name).is_some_and(|own| own.equals(&member)) {
                        self.restate_second(schema, &member);
                    }
                }
            }
        }
        let annotations = other.take_where(&|member| !member.constrains());
        for member in other.children {
            self.merge_keyword(schema, member)?;
        }
        add_annotations(schema, annotations, Layer::Inner);
        Ok(())
    }

    fn merge_keyword(&mut self, schema: &mut Json<'a>, member: Json<'a>) -> Mended {
        use Keyword::*;
        let name = member.name.to_string();
        let Some(own) = schema.get_mut(&name) else {
            if name.starts_with("unevaluated") {
                self.record(
                    Widens,
                    format!("\"{name}\" now lets through what the other merged schemas describe."),
                );
            }
            schema.push(&name, member);
            return Ok(());
        };
        match member.keyword() {
            _ if own.equals(&member) => {}
            Some(Minimum | ExclusiveMinimum | MinLength | MinItems | MinProperties) => {
                if member.number() > own.number() {
                    own.replace(member);
                }
            }
            Some(Maximum | ExclusiveMaximum | MaxLength | MaxItems | MaxProperties) => {
                if member.number() < own.number() {
                    own.replace(member);
                }
            }
            Some(UniqueItems) => schema.set(&name, Json::boolean(true)),
            Some(Items | AdditionalProperties | PropertyNames) => self.merge(own, member)?,
            Some(Required) => {
                let new =
                    names_missing(texts_of(&member), texts_of(own)).into_iter().map(Json::string).collect();
                own.children.extend(Json::array(new).children);
            }
            Some(AnyOf | OneOf) => {
                for branch in &mut own.children {
                    let union = Json::object().with(&name, self.copy(&member)?);
                    self.merge(branch, union)?;
                }
            }
            Some(UnevaluatedItems | UnevaluatedProperties) => {
                self.record(Narrows, format!("The outer \"{name}\" now also judges what the inner one did."));
                self.restate_second(schema, &member);
            }
            _ => self.restate_second(schema, &member),
        }
        Ok(())
    }

    /// For two values of one keyword that no single value can stand for.
    fn restate_second(&mut self, schema: &mut Json<'a>, member: &Json<'a>) {
        restate(schema, member);
        let message = format!(
            "Two merged schemas each have \"{}\". The second is now only in the description.",
            member.name
        );
        self.record(Widens, message);
    }

    /// `"additionalProperties": false` in one part would forbid the properties of the other. No author means that,
    /// so the properties of both are kept.
    fn merge_properties(&mut self, schema: &mut Json<'a>, other: &mut Json<'a>) -> Mended {
        let restricts =
            |side: &Json| side.get("additionalProperties").is_some_and(|rest| !rest.accepts_anything());
        let lets_more_in = |side: &Json, from: &Json| {
            restricts(side) && from.has("patternProperties")
                || (restricts(side) || side.has("unevaluatedProperties"))
                    && !names_missing(from.property_names(), side.property_names()).is_empty()
        };
        if lets_more_in(schema, other) || lets_more_in(other, schema) {
            self.record(
                Widens,
                "One of the merged schemas restricted further properties. It now allows those of the others.",
            );
        }
        let Some(theirs) = other.remove("properties") else { return Ok(()) };
        let Some(ours) = schema.get_mut("properties") else {
            schema.push("properties", theirs);
            return Ok(());
        };
        let positions = ours.positions();
        for property in theirs.children {
            match positions.get(&*property.name) {
                Some(&at) => self.merge(&mut ours.children[at], property)?,
                None => ours.push(&property.name.clone(), property),
            }
        }
        Ok(())
    }
}

/// A copy of only what `adds_to` looks at, since a definition may be large.
pub fn compared_part<'a>(schema: &Json<'a>) -> Json<'a> {
    let is_compared = |member: &&Json| member.name == "nullable" || SELF_CONTAINED.contains(&&*member.name);
    Json { children: schema.members().iter().filter(is_compared).cloned().collect(), ..Json::object() }
}

/// Whether the member asks for something that the schema does not, as far as comparing the two shows.
fn adds_to(schema: &Json, member: &Json) -> bool {
    let is_self_contained = SELF_CONTAINED.contains(&&*member.name) && !schema.has("nullable");
    member.constrains()
        && !(is_self_contained && schema.get(&member.name).is_some_and(|own| own.equals(member)))
}

/// Moves `type`, `const` and `enum` from `other` into the schema. False if no value has a type and a literal of both.
fn merge_types_and_literals<'a>(schema: &mut Json<'a>, other: &mut Json<'a>) -> bool {
    if let Some(theirs) = other.types() {
        let common = schema.types().map_or(theirs, |ours| ours.with_integers() & theirs.with_integers());
        if common == Types::NONE {
            return false;
        }
        if schema.types().map(Types::with_integers) != Some(common.with_integers()) {
            schema.set_types(common);
        }
    }
    other.remove("type");
    for theirs in other.take_where(&|member| member.name == "const" || member.name == "enum") {
        let values = if theirs.name == "const" { std::slice::from_ref(&theirs) } else { theirs.items() };
        let listed = Among::new(values);
        if schema.get("const").is_some_and(|value| !listed.has(value)) {
            return false;
        }
        match schema.position("enum") {
            Some(at) => {
                schema.children[at].take_where(&|value| !listed.has(value));
            }
            None if schema.has("const") => {}
            None => schema.push(&theirs.name, theirs.clone()),
        }
    }
    let types = schema.types().unwrap_or(Types::ANY);
    schema.literals().is_none_or(|values| values.iter().any(|value| value.fits(types)))
}

fn texts_of<'j>(list: &'j Json) -> Vec<&'j str> {
    list.items().iter().map(|item| &*item.text).collect()
}

/// Which side of a merge some annotations come from. The outer schema is the one that holds the `$ref` or `allOf`.
#[derive(Clone, Copy, PartialEq)]
enum Layer {
    Outer,
    Inner,
}

/// Of two descriptions both are kept. Of any other two annotations, the outer one.
fn add_annotations<'a>(schema: &mut Json<'a>, annotations: Vec<Json<'a>>, from: Layer) {
    if annotations.is_empty() {
        return;
    }
    let mut positions = schema.positions();
    for annotation in annotations {
        let name = annotation.name.to_string();
        let Some(&at) = positions.get(&name) else {
            positions.insert(name.clone(), schema.children.len());
            schema.push(&name, annotation);
            continue;
        };
        let own = &mut schema.children[at];
        if name != "description" || !own.is(Kind::String) {
            if from == Layer::Outer {
                own.replace(annotation);
            }
        } else if !own.text.contains(&*annotation.text) {
            let inner = if from == Layer::Outer { own.replace(annotation) } else { annotation };
            describe(schema, &inner.text);
        }
    }
}
