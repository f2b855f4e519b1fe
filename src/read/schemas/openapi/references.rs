//! Follows a `$ref` within a document: by a pointer, or from 3.1 on by an `$anchor`, an `$id` or the document's `$self`.

use hashbrown::{HashMap, HashSet};

use super::Dialect;
use super::places::Place;
use crate::schema::{Keyword, pointer, uri};
use crate::text::json::{Paths, Value, ValueId};

/// An `$id` is resolved against the one around it, so nested ones grow. A longer one is left to the compiler.
const ADDRESS_BYTES: usize = 512;

pub struct References<'a> {
    root: Value<'a>,
    paths: Paths,
    /// The document's own address. Empty if it states none.
    address: String,
    /// Schemas by their `$id`, or by that and an anchor.
    identified: HashMap<String, Value<'a>>,
    /// The address that each `$ref` under an `$id` starts from.
    bases: HashMap<ValueId, String>,
    /// The `$id`s and `$anchor`s that an extracted schema can do without, since references to them become pointers.
    spent: HashSet<ValueId>,
}

impl<'a> References<'a> {
    pub fn new(root: Value<'a>, places: &[Place<'a>]) -> Self {
        let address = root.get("$self").and_then(Value::as_str).map(uri::normalise).unwrap_or_default();
        let mut references = References {
            root,
            paths: Paths::default(),
            identified: HashMap::new(),
            bases: HashMap::new(),
            spent: HashSet::new(),
            address: address.clone(),
        };
        if Dialect::of(root) != Dialect::OpenApi {
            places.iter().for_each(|place| references.scan(place.schema, &address));
        }
        references
    }

    fn scan(&mut self, schema: Value<'a>, outer_base: &str) {
        let mut own_base = None;
        if let Some(id) = schema.get("$id")
            && let Some(written) = id.as_str().filter(|written| !written.starts_with('#'))
        {
            let address = uri::locate(outer_base, uri::split(written).0);
            if address.len() > ADDRESS_BYTES {
                return;
            }
            self.identified.entry(address.clone()).or_insert(schema);
            // A `$dynamicRef` depends on the `$id`s that were passed on the way to it, so those must stay.
            if schema.source().contains("\"$dynamic") {
                return;
            }
            self.spent.insert(id.id());
            own_base = Some(address);
        }
        let base = own_base.as_deref().unwrap_or(outer_base);
        for member in schema.members() {
            match Keyword::named(member.name()) {
                Some(Keyword::Ref) if base != self.address => {
                    _ = self.bases.insert(member.value.id(), base.into())
                }
                Some(keyword @ (Keyword::Anchor | Keyword::DynamicAnchor)) => {
                    self.identified.entry(format!("{base}#{}", member.value.to_text())).or_insert(schema);
                    self.spent.extend((keyword == Keyword::Anchor).then_some(member.value.id()));
                }
                Some(keyword) => keyword.shape().each_subschema(member.value, |inner| self.scan(inner, base)),
                None => {}
            }
        }
    }

    pub fn is_spent(&self, identifier: Value) -> bool {
        self.spent.contains(&identifier.id())
    }

    /// A reference to another document, written so that it needs no `$id` or `$self` around it.
    pub fn in_full(&self, reference: Value) -> Option<String> {
        let (written, base) = (reference.as_str()?, self.base_of(reference));
        let address = uri::split(written).0;
        (!base.is_empty() && !address.is_empty())
            .then(|| uri::locate(base, address) + &written[address.len()..])
    }

    fn base_of(&self, reference: Value) -> &str {
        self.bases.get(&reference.id()).unwrap_or(&self.address)
    }

    /// What the schema's `$ref` points at, if that is within the document.
    pub fn target_of(&mut self, schema: Value<'a>) -> Option<Value<'a>> {
        let reference = schema.get("$ref")?;
        let (written, fragment) = uri::split(reference.as_str()?);
        let base = self.base_of(reference);
        let address = if written.is_empty() { base.into() } else { uri::locate(base, written) };
        let fragment = uri::decode(fragment)?;
        if !fragment.is_empty() && !fragment.starts_with('/') {
            return self.identified.get(&format!("{address}#{fragment}")).copied();
        }
        let resource = self.identified.get(&address).copied();
        let mut follow =
            |way: &str, start| pointer::follow(way, start, |here, name| self.paths.child(here, name));
        if let Some(target) = resource.and_then(|resource| follow(&fragment, resource)) {
            return Some(target);
        }
        // People write `#/components/…` under an `$id` too, though by the specification that starts at the `$id`.
        if !written.is_empty() && address != self.address {
            return None;
        }
        // In a snippet, references still give the whole way from the document's root.
        ["", "/components", "/components/schemas"].into_iter().find_map(|cut_off| {
            follow(fragment.strip_prefix(cut_off).filter(|rest| rest.starts_with('/'))?, self.root)
        })
    }

    /// Like `properties.NAME`, but quick where a schema has thousands.
    pub fn property(&mut self, schema: Value<'a>, name: &str) -> Option<Value<'a>> {
        self.paths.child(schema.get("properties")?, name)
    }
}
