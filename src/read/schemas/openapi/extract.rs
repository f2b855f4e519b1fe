//! Writes one schema of a document as a JSON Schema that stands alone, with all that it refers to under `$defs`.
//! That is what a model is sent and Ajv is given. Each part maps back to its place in the pasted text.

use hashbrown::HashMap;

use super::direction::Direction;
use super::references::References;
use super::{Dialect, places};
use crate::limits::{self, Limit};
use crate::read::schemas::names::FreeNames;
use crate::schema::Draft;
use crate::text::json::{Kind, Range, Value, ValueId};
use crate::text::tree::{Json, quote};
use crate::text::writer::Writer;

/// A `nullable` with no `type` beside it does nothing. Misfit warns of it, but Ajv refuses the whole schema.
#[derive(Clone, Copy, PartialEq)]
pub enum IdleNullable {
    Keep,
    Drop,
}

pub struct Extraction<'a> {
    dialect: Dialect,
    /// Absent where `readOnly` and `writeOnly` change nothing.
    direction: Option<Direction>,
    idle_nullable: IdleNullable,
    references: References<'a>,
    /// The new `$ref` for each target.
    redirected: HashMap<ValueId, String>,
    /// For the entries of `$defs`.
    names: FreeNames,
    /// The schemas that were referred to, each with its name under `$defs`.
    pub definitions: Vec<(String, Value<'a>)>,
    /// The first keyword that was left out because it stands beside a `$ref`.
    pub ignored: Option<Range>,
    /// The first `nullable` that was left out because the document's version no longer has it.
    pub ignored_nullable: Option<Range>,
    /// The first name that was taken out of a `required` because of the direction.
    pub excused: Option<Range>,
    pub has_idle_nullable: bool,
}

pub fn extract(schema: Value<'_>, idle_nullable: IdleNullable) -> Result<(Writer, Extraction<'_>), Limit> {
    let root = schema.document().root();
    let (dialect, places) = (Dialect::of(root), places::all(root));
    let direction =
        places.iter().find(|place| place.schema.id() == schema.id()).and_then(|place| place.direction);
    let own_definitions = || schema.get("$defs").into_iter().flat_map(Value::members);
    // The schema's own definitions stay where they are.
    let staying = own_definitions()
        .filter(|member| member.key.to_text().chars().all(needs_no_escape))
        .map(|member| (member.value.id(), format!("#/$defs/{}", member.key.to_text())));
    let mut extraction = Extraction {
        dialect,
        direction: direction.filter(|_| dialect != Dialect::JsonSchema),
        idle_nullable,
        references: References::new(root, &places),
        redirected: staying.chain([(schema.id(), "#".to_string())]).collect(),
        names: FreeNames::new(own_definitions().map(|member| member.key.to_text()), usize::MAX),
        definitions: Vec::new(),
        ignored: None,
        ignored_nullable: None,
        excused: None,
        has_idle_nullable: false,
    };
    Ok((extraction.write(schema)?, extraction))
}

impl<'a> Extraction<'a> {
    /// The definitions are written one by one, since a tree of them all could fill the memory.
    fn write(&mut self, schema: Value<'a>) -> Result<Writer, Limit> {
        let mut tree = self.converted(schema);
        if self.definitions.is_empty() {
            return Ok(tree.written());
        }
        let own_definitions = tree.remove("$defs");
        let mut writer = Writer::default();
        writer.open(Kind::Object, tree.place.clone());
        tree.write_children(&mut writer);
        writer.key(r#""$defs""#, Some(schema.range().end..schema.range().end));
        writer.open(Kind::Object, None);
        if let Some(own) = own_definitions.filter(|own| own.is(Kind::Object)) {
            own.write_children(&mut writer);
        }
        // Each definition that is converted can add more. One that lies within another is copied twice.
        let (mut written, mut bytes) = (0, 0);
        while let Some((name, definition)) = self.definitions.get(written).cloned() {
            (written, bytes) = (written + 1, bytes + definition.range().len());
            if bytes > 2 * limits::SCHEMA_BYTES {
                return Err(Limit::Bytes(limits::SCHEMA_BYTES));
            }
            writer.key(&quote(&name), Some(definition.range().start..definition.range().start));
            self.converted(definition).write(&mut writer);
        }
        writer.close(Kind::Object, tree.place.clone());
        writer.close(Kind::Object, tree.place);
        Ok(writer)
    }

    fn converted(&mut self, schema: Value<'a>) -> Json<'a> {
        let mut tree = Json::read(schema);
        tree.each_schema(&mut |subschema| {
            self.redirect_reference(subschema);
            self.convert_nullable(subschema);
            self.excuse_by_direction(subschema);
            subschema.upgrade_bounds();
            let source = subschema.source.map_or("", Value::source);
            let is_spent = |member: &Json| member.source.is_some_and(|value| self.references.is_spent(value));
            subschema.children.retain(|member| !is_spent(member) && !is_only_for_openapi(member, source));
        });
        tree
    }

    /// A reference that leads out of the document, or nowhere, is left for the compiler to report.
    fn redirect_reference(&mut self, schema: &mut Json<'a>) {
        let Some(reference) = schema.get("$ref").and_then(|member| member.source) else { return };
        if self.dialect == Dialect::OpenApi
            && let Some(first) =
                schema.take_where(&|member| member.constrains() && member.name != "$ref").first()
            && let (Some(key), Some(value)) = (first.key, first.source)
        {
            self.ignored.get_or_insert(key.range().start..value.range().end);
        }
        let Some(target) = schema.source.and_then(|source| self.references.target_of(source)) else {
            if let Some(in_full) = self.references.in_full(reference) {
                schema.set("$ref", Json::string(&in_full));
            }
            return;
        };
        if !self.redirected.contains_key(&target.id()) {
            let name = self.free_name(&reference.to_text());
            self.redirected.insert(target.id(), format!("#/$defs/{name}"));
            self.definitions.push((name, target));
        }
        schema.set("$ref", Json::string(&self.redirected[&target.id()]));
    }

    /// The reference's last step, in characters that need no escape in a pointer.
    fn free_name(&mut self, reference: &str) -> String {
        let last = reference.rsplit(['/', '#']).find(|step| !step.is_empty()).unwrap_or_default();
        self.names.claim(&last.replace(|character| !needs_no_escape(character), "_"))
    }

    /// One part of an `allOf` may require what another part marks.
    fn excuse_by_direction(&mut self, schema: &mut Json<'a>) {
        let Some((direction, source)) = self.direction.zip(schema.source) else { return };
        let mut excuse = |part: &mut Json| {
            let Some(required) = part.get_mut("required") else { return };
            required.children.retain(|name| {
                let is_excused = direction.excuses(source, &name.text, &mut self.references);
                if is_excused && self.excused.is_none() {
                    self.excused = name.source.map(Value::range);
                }
                !is_excused
            });
        };
        excuse(schema);
        schema.get_mut("allOf").into_iter().flat_map(|parts| &mut parts.children).for_each(excuse);
    }

    fn convert_nullable(&mut self, schema: &mut Json) {
        // It must go, or Ajv would still let null through.
        if self.dialect == Dialect::JsonSchema {
            if let Some(nullable) = schema.remove("nullable").filter(Json::is_true)
                && let (Some(key), Some(value)) = (nullable.key, nullable.source)
            {
                self.ignored_nullable.get_or_insert(key.range().start..value.range().end);
            }
            return;
        }
        // Beside a list of types, Ajv reads `nullable` itself.
        if schema.has_type_list() {
            return;
        }
        let is_nullable =
            ["nullable", "x-nullable"].iter().any(|key| schema.get(key).is_some_and(Json::is_true));
        let is_idle = is_nullable && schema.has("nullable") && !schema.has("type");
        self.has_idle_nullable |= is_idle;
        if !is_idle || self.idle_nullable == IdleNullable::Drop {
            schema.remove("nullable");
        }
        if is_nullable {
            schema.add_null_type();
        }
    }
}

fn needs_no_escape(character: char) -> bool {
    character.is_ascii_alphanumeric() || "-._".contains(character)
}

/// Whether a member would be wrong in the extracted schema. `source` is the text of the schema that has it.
fn is_only_for_openapi(member: &Json, source: &str) -> bool {
    match (&*member.name, member.keyword(), member.source) {
        // References go to the root's `$defs` now, and an `$id` would make them start at this subschema.
        ("$id", ..) => source.contains("#/components/"),
        ("$schema", ..) => member.text.contains("spec.openapis.org"),
        // OpenAPI's own `examples` is a map, and people write it so in schemas too.
        (_, Some(keyword), Some(value)) if keyword.is_annotation() => {
            !keyword.shape().admits(value, Draft::V2020)
        }
        _ => false,
    }
}
