//! Ajv's scan for `$id`s and anchors, which also looks under keywords that it does not know.

use std::sync::LazyLock;

use hashbrown::HashMap;
use memchr::memmem::Finder;

use super::javascript::{in_key_order, is_inherited};
use super::{NoVerdict, SchemaFault, Unbuilt, address};
use crate::schema::{Draft, is_anchor, meta_schemas};
use crate::text::json::{Kind, Value};

/// The other name under which Ajv knows the 2020-12 meta-schema.
pub const LATEST: &str = "http://json-schema.org/schema";

pub fn meta_schema(address: &str) -> Option<Value<'static>> {
    if !address.contains("://json-schema.org/") {
        return None;
    }
    let mut known = meta_schemas(Draft::V2020).filter(|(known, _)| !known.ends_with("format-assertion"));
    known.find(|(known, _)| *known == address || address == LATEST).map(|(_, root)| root)
}

/// The schemas below the root that have a URI, each with that URI, by its coarse form.
#[derive(Default)]
pub struct Identifiers<'a>(HashMap<String, (String, Value<'a>)>);

impl<'a> Identifiers<'a> {
    pub fn scan(root: Value<'a>, base: &str) -> Result<Self, Unbuilt> {
        let mut found = Identifiers::default();
        // Most schemas have no identifier but the root's own, and need no scan. "nchor" finds both kinds of anchor.
        static WORDS: LazyLock<[Finder; 2]> = LazyLock::new(|| ["$id", "nchor"].map(Finder::new));
        let mentions: usize = WORDS.iter().map(|word| root.mentions(word)).sum();
        let roots_own = if base.is_empty() { 0 } else { 1 };
        if mentions > roots_own {
            found.scan_within(root, base)?;
        }
        Ok(found)
    }

    pub fn get(&self, uri: &str) -> Result<Option<Value<'a>>, Unbuilt> {
        if self.0.is_empty() {
            return Ok(None);
        }
        match self.0.get(&address::coarse(uri)) {
            Some((known, _)) if known != uri => Err(address::UNUSUAL.into()),
            found => Ok(found.map(|(_, schema)| *schema)),
        }
    }

    fn scan_within(&mut self, schema: Value<'a>, base: &str) -> Result<(), Unbuilt> {
        for member in in_key_order(schema).filter(|member| member.value.is_container()) {
            let value = member.value;
            match member.name() {
                b"items" | b"prefixItems" | b"allOf" | b"anyOf" | b"oneOf" if value.is(Kind::Array) => {
                    value.items().try_for_each(|item| self.scan_schema(item, base))?;
                }
                b"$defs" | b"definitions" | b"properties" | b"patternProperties" | b"dependencies"
                | b"dependentSchemas" => {
                    in_key_order(value).try_for_each(|entry| self.scan_schema(entry.value, base))?;
                }
                b"const" | b"default" | b"enum" | b"required" => {}
                _ => self.scan_schema(value, base)?,
            }
        }
        Ok(())
    }

    fn scan_schema(&mut self, schema: Value<'a>, base: &str) -> Result<(), Unbuilt> {
        let text = |name| schema.get(name).filter(|value| value.is(Kind::String)).map(Value::to_text);
        let own_base = text("$id").map(|id| self.add(&id, base, schema)).transpose()?;
        let base = own_base.as_deref().unwrap_or(base);
        for anchor in ["$anchor", "$dynamicAnchor"].into_iter().filter_map(text) {
            if !is_anchor(anchor.as_bytes(), Draft::V2020) {
                return Err(SchemaFault::Identifier.saying(format!("invalid anchor \"{anchor}\"")));
            }
            self.add(&format!("#{anchor}"), base, schema)?;
        }
        self.scan_within(schema, base)
    }

    fn add(&mut self, id: &str, base: &str, schema: Value<'a>) -> Result<String, Unbuilt> {
        let uri = if base.is_empty() { address::trim(id).into() } else { address::resolve(base, id)? };
        if is_inherited(uri.as_bytes()) {
            return Err(NoVerdict::Unmodelled("an $id that every JavaScript object inherits").into());
        }
        if self.get(&uri)?.is_some() || meta_schema(&uri).is_some() {
            if !base.is_empty() && !address::is_normal(&uri) {
                return Err(address::UNUSUAL.into());
            }
            return Err(SchemaFault::Identifier
                .saying(format!("reference \"{uri}\" resolves to more than one schema")));
        }
        self.0.insert(address::coarse(&uri), (uri.clone(), schema));
        Ok(uri)
    }
}
