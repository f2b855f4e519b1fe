//! Makes one schema of two that must both hold.

use hashbrown::HashMap;

use super::references::HEADERS;
use super::{Mended, Rewriter};
use crate::advice::words::quoted;
use crate::json::Kind;
use crate::providers::ChangeEffect::{Keeps, Narrows, Widens};
use crate::providers::moved::{describe, restate};
use crate::providers::tree::{Among, Json, names_missing};
use crate::schema::{Keyword, Types};

/// Keywords that mean something only together, so that those of two schemas cannot be mixed.
const GROUPS: [&[&str]; 3] =
    [&["if", "then", "else"], &["contains", "minContains", "maxContains"], &["prefixItems", "items"]];

impl<'a> Rewriter<'a> {
    /// As `merge_parts`, but a reference stays one where writing it out adds nothing, or would never end.
    pub(super) fn join_parts(&mut self, schema: &mut Json<'a>, is_recursive: bool) -> Mended {
        let parts = || schema.list("allOf").iter().chain([&*schema]);
        let references: Vec<&Json> = parts().filter(|part| part.has("$ref")).collect();
        let [holder] = references[..] else { return self.merge_parts(schema) };
        let referent = self.resolved(holder).clone();
        let is_news = |member: &Json| member.name != "$ref" && adds_to(&referent, member);
        let members = schema.list("allOf").iter().flat_map(Json::members);
        let own = schema.members().iter().filter(|member| member.name != "allOf");
        if parts().any(Json::is_false) || !is_recursive && members.chain(own).any(is_news) {
            return self.merge_parts(schema);
        }
        let branches = schema.remove("allOf").map(|all| all.children).unwrap_or_default();
        let mut members = schema.take_where(&Json::constrains);
        members.extend(branches.into_iter().flat_map(|branch| branch.children));
        let (constraints, annotations): (Vec<_>, _) = members.into_iter().partition(Json::constrains);
        add_annotations(schema, annotations, false);
        for member in constraints {
            if member.name == "$ref" {
                schema.set("$ref", member);
            } else if is_news(&member) {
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
            // The one that has the substance gives the layout, and the outer one's annotations still win.
            let outer = schema.replace(other);
            add_annotations(schema, outer.children, true);
            return Ok(());
        }
        if !other.children.iter().any(|member| adds_to(self.resolved(schema), member)) {
            other.take_where(&Json::constrains);
            add_annotations(schema, other.children, false);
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
                        self.give_up(schema, &member);
                    }
                }
            }
        }
        let annotations = other.take_where(&|member| !member.constrains());
        for member in other.children {
            self.merge_keyword(schema, member)?;
        }
        add_annotations(schema, annotations, false);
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
            Some(UniqueItems) => _ = own.replace(Json::boolean(true)),
            Some(Items | AdditionalProperties | PropertyNames) => self.merge(own, member)?,
            Some(Required) => {
                let names = |list: &Json<'a>| {
                    list.items().iter().map(|name| name.text.to_string()).collect::<Vec<_>>()
                };
                let (theirs, ours) = (names(&member), names(own));
                for name in names_missing(
                    theirs.iter().map(|name| &**name).collect(),
                    ours.iter().map(|name| &**name).collect(),
                ) {
                    own.push("", Json::string(name));
                }
            }
            Some(AnyOf | OneOf) => {
                for branch in &mut own.children {
                    let union = Json::object().with(&name, self.copy(&member)?);
                    self.merge(branch, union)?;
                }
            }
            Some(UnevaluatedItems | UnevaluatedProperties) => {
                self.record(Narrows, format!("The outer \"{name}\" now also judges what the inner one did."));
                self.give_up(schema, &member);
            }
            _ => self.give_up(schema, &member),
        }
        Ok(())
    }

    fn give_up(&mut self, schema: &mut Json<'a>, member: &Json<'a>) {
        restate(schema, member);
        let message = format!(
            "Two merged schemas each have \"{}\". The second is now only in the description.",
            member.name
        );
        self.record(Widens, message);
    }

    /// A closed part would forbid the other's properties, which no author means. So all are kept.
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
        let places: HashMap<String, usize> =
            ours.children.iter().enumerate().map(|(at, property)| (property.name.to_string(), at)).collect();
        for property in theirs.children {
            match places.get(&*property.name) {
                Some(&at) => self.merge(&mut ours.children[at], property)?,
                None => ours.push(&property.name.clone(), property),
            }
        }
        Ok(())
    }
}

/// Whether the member asks for something that the schema does not, as far as comparing the two shows.
fn adds_to(schema: &Json, member: &Json) -> bool {
    // These mean the same whatever stands beside them.
    let is_self_contained =
        ["type", "required", "enum", "const"].contains(&&*member.name) && !schema.has("nullable");
    member.constrains()
        && !(is_self_contained && schema.get(&member.name).is_some_and(|own| own.equals(member)))
}

/// Takes them out of `other`. False if no value has a type and a literal of both.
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
            Some(at) => _ = schema.children[at].take_where(&|value| !listed.has(value)),
            None if schema.has("const") => {}
            None => schema.push(&theirs.name, theirs.clone()),
        }
    }
    let types = schema.types().unwrap_or(Types::ANY);
    schema.literals().is_none_or(|values| values.iter().any(|value| value.fits(types)))
}

/// Of two descriptions both are kept. Of any other two annotations, the outer one.
fn add_annotations<'a>(schema: &mut Json<'a>, annotations: Vec<Json<'a>>, are_outer: bool) {
    for annotation in annotations {
        let name = annotation.name.to_string();
        let inner_description =
            schema.text_of("description").filter(|_| name == "description").map(String::from);
        match inner_description {
            Some(own) if own.contains(&*annotation.text) => {}
            Some(own) if are_outer => {
                schema.set(&name, annotation);
                describe(schema, &own);
            }
            Some(_) => describe(schema, &annotation.text),
            None if are_outer || !schema.has(&name) => schema.set(&name, annotation),
            None => {}
        }
    }
}
