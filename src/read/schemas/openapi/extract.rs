//! Writes one schema of a document as a JSON Schema that stands alone, with all that it refers to under `$defs`.
//! That is what a model is sent and a gate is given. Each part keeps its place in the pasted text.

use hashbrown::{HashMap, HashSet};

use super::{ignores_beside_ref, target_of};
use crate::limits::{self, Limit};
use crate::schema::{Draft, Keyword, ValueShape};
use crate::text::excerpt::{Excerpt, ExcerptBuilder, Origin};
use crate::text::json::{Kind, Member, Paths, Range, Value, ValueId};

pub struct Extract {
    pub schema: Excerpt<'static>,
    /// The first keyword that was left out because it stands beside a `$ref`, in the pasted text.
    pub ignored: Option<Range>,
    pub has_idle_nullable: bool,
}

/// A `nullable` with no `type` beside it does nothing. The list points that out, but Ajv refuses the whole schema.
#[derive(Clone, Copy, PartialEq)]
pub enum IdleNullable {
    Keep,
    Drop,
}

pub fn extract(
    root: Value,
    schema: Value,
    origin: &Origin,
    idle_nullable: IdleNullable,
) -> Result<Extract, Limit> {
    let own_definitions = schema.get("$defs").into_iter().flat_map(Value::members);
    let mut writer = SchemaWriter {
        root,
        ignores_beside_ref: ignores_beside_ref(root),
        paths: Paths::default(),
        out: ExcerptBuilder::default(),
        bytes: 0,
        references: HashMap::from([(schema.id(), "#".to_string())]),
        names: own_definitions.map(|member| member.key.to_text().into()).collect(),
        definitions: Vec::new(),
        ignored: None,
        idle_nullable,
        has_idle_nullable: false,
    };
    writer.whole(schema)?;
    Ok(Extract {
        schema: writer.out.finish(origin),
        ignored: writer.ignored.map(|range| origin.locate(range)),
        has_idle_nullable: writer.has_idle_nullable,
    })
}

struct SchemaWriter<'a> {
    root: Value<'a>,
    ignores_beside_ref: bool,
    paths: Paths,
    out: ExcerptBuilder,
    bytes: usize,
    /// The new `$ref` for each target.
    references: HashMap<ValueId, String>,
    /// Those that are taken under `$defs`.
    names: HashSet<String>,
    definitions: Vec<(String, Value<'a>)>,
    ignored: Option<Range>,
    idle_nullable: IdleNullable,
    has_idle_nullable: bool,
}

impl<'a> SchemaWriter<'a> {
    fn whole(&mut self, schema: Value<'a>) -> Result<(), Limit> {
        if !schema.is(Kind::Object) {
            self.copy(schema);
            return Ok(());
        }
        self.before("{", schema);
        let mut separator = self.keywords(schema, true);
        let own_definitions = schema.get("$defs").filter(|definitions| definitions.len() > 0);
        if own_definitions.is_some() || !self.definitions.is_empty() {
            self.after(&format!("{separator}\"$defs\":{{"), schema);
            separator = own_definitions.map_or("", |definitions| self.named_schemas(definitions));
            // Each one that is written can add more.
            let mut written = 0;
            while let Some((name, definition)) = self.definitions.get(written).cloned() {
                self.before(separator, definition);
                self.before(&format!("\"{name}\":"), definition);
                self.schema(definition);
                (separator, written) = (",", written + 1);
                // A reference into a definition copies that part again.
                if self.bytes > 2 * limits::SCHEMA_BYTES {
                    return Err(Limit::Bytes(limits::SCHEMA_BYTES));
                }
            }
            self.after("}", schema);
        }
        self.after("}", schema);
        Ok(())
    }

    fn schema(&mut self, schema: Value<'a>) {
        if !schema.is(Kind::Object) {
            return self.copy(schema);
        }
        self.before("{", schema);
        self.keywords(schema, false);
        self.after("}", schema);
    }

    /// Gives what must come before another member.
    fn keywords(&mut self, schema: Value<'a>, is_outermost: bool) -> &'static str {
        let mut separator = "";
        let only_ref_counts = self.ignores_beside_ref && schema.get("$ref").is_some();
        for member in schema.members() {
            let keyword = Keyword::named(member.name());
            if only_ref_counts
                && keyword.is_some_and(|keyword| keyword.constrains() && keyword != Keyword::Ref)
            {
                self.ignored.get_or_insert(member.range());
            } else if self.keeps(member, schema) && !(is_outermost && keyword == Some(Keyword::Defs)) {
                self.before(separator, member.key);
                self.copy(member.key);
                self.after(":", member.key);
                self.keyword_value(keyword, member.value, schema);
                separator = ",";
            }
        }
        separator
    }

    fn keeps(&mut self, member: Member, schema: Value) -> bool {
        if member.name() == b"nullable" && is_nullable(schema) && schema.get("type").is_none() {
            self.has_idle_nullable = true;
            return self.idle_nullable == IdleNullable::Keep;
        }
        is_kept(member, schema)
    }

    fn keyword_value(&mut self, keyword: Option<Keyword>, value: Value<'a>, schema: Value<'a>) {
        let Some(keyword) = keyword else { return self.copy(value) };
        match (keyword, keyword.shape(), value.kind()) {
            (Keyword::Ref, ..) => self.reference(value),
            (Keyword::Type, _, Kind::String) if is_nullable(schema) => {
                self.before("[", value);
                self.copy(value);
                self.after(",\"null\"]", value);
            }
            (_, ValueShape::ExclusiveBound, Kind::Boolean) => {
                let bound = inclusive_bound(keyword, schema).unwrap_or(value);
                self.push(bound.source(), value.range());
            }
            (_, ValueShape::SchemaList | ValueShape::Items, Kind::Array) => {
                self.before("[", value);
                for (index, item) in value.items().enumerate() {
                    self.before(if index > 0 { "," } else { "" }, item);
                    self.schema(item);
                }
                self.after("]", value);
            }
            (_, ValueShape::SchemaMap | ValueShape::SchemaOrNamesMap, Kind::Object) => {
                self.before("{", value);
                self.named_schemas(value);
                self.after("}", value);
            }
            (_, ValueShape::Schema | ValueShape::Items, _) => self.schema(value),
            _ => self.copy(value),
        }
    }

    /// Gives what must come before another member.
    fn named_schemas(&mut self, map: Value<'a>) -> &'static str {
        let mut separator = "";
        for Member { key, value } in map.members() {
            self.before(separator, key);
            self.copy(key);
            self.after(":", key);
            self.schema(value);
            separator = ",";
        }
        separator
    }

    /// One that leads out of the document, or nowhere, stays as it is, for the compiler to report.
    fn reference(&mut self, reference: Value<'a>) {
        let Some(target) = target_of(reference, self.root, &mut self.paths) else {
            return self.copy(reference);
        };
        if !self.references.contains_key(&target.id()) {
            let name = self.free_name(&reference.to_text());
            self.references.insert(target.id(), format!("#/$defs/{name}"));
            self.definitions.push((name, target));
        }
        self.push(&format!("\"{}\"", self.references[&target.id()]), reference.range());
    }

    /// The reference's last step, in characters that need no escape in a string or a pointer.
    fn free_name(&mut self, reference: &str) -> String {
        let last = reference.rsplit('/').next().unwrap_or_default();
        let mut name = last.replace(|c: char| !c.is_ascii_alphanumeric() && !"-._".contains(c), "_");
        while !self.names.insert(name.clone()) {
            name = format!("{name}_{}", self.names.len());
        }
        name
    }

    fn copy(&mut self, value: Value) {
        self.push(value.source(), value.range());
    }

    fn before(&mut self, text: &str, value: Value) {
        self.push(text, value.range().start..value.range().start);
    }

    fn after(&mut self, text: &str, value: Value) {
        self.push(text, value.range().end..value.range().end);
    }

    fn push(&mut self, text: &str, source: Range) {
        self.bytes += text.len();
        self.out.push(text.as_bytes(), source);
    }
}

/// What OpenAPI writes in a way of its own is folded into the keyword beside it, and is not kept itself.
fn is_kept(member: Member, schema: Value) -> bool {
    let is_exclusive = |flag| schema.get(flag).and_then(Value::boolean) == Some(true);
    let Some(keyword) = Keyword::named(member.name()) else { return true };
    match keyword {
        Keyword::Nullable => schema.get("type").is_some_and(|types| types.is(Kind::Array)),
        Keyword::Minimum => !is_exclusive("exclusiveMinimum"),
        Keyword::Maximum => !is_exclusive("exclusiveMaximum"),
        Keyword::ExclusiveMinimum | Keyword::ExclusiveMaximum => match member.value.boolean() {
            Some(is_set) => is_set && inclusive_bound(keyword, schema).is_some(),
            None => true,
        },
        // References go to the root's `$defs` now, which a base of its own would hide.
        Keyword::Id => !schema.source().contains("#/components/"),
        Keyword::Schema => !member.value.to_text().contains("spec.openapis.org"),
        // OpenAPI's own `examples` is a map, and people write it so in schemas too.
        _ if keyword.is_annotation() => keyword.shape().admits(member.value, Draft::V2020),
        _ => true,
    }
}

fn is_nullable(schema: Value) -> bool {
    let is_set = |name| schema.get(name).and_then(Value::boolean) == Some(true);
    (is_set("nullable") || is_set("x-nullable")) && schema.get("type").and_then(Value::as_str) != Some("null")
}

fn inclusive_bound(exclusive: Keyword, schema: Value<'_>) -> Option<Value<'_>> {
    schema.get(if exclusive == Keyword::ExclusiveMinimum { "minimum" } else { "maximum" })
}
