//! Documents, `$schema`, `$id` and anchors: what a reference can name, and the draft in force there.

use hashbrown::HashMap;

use super::Compiler;
use crate::schema::draft::Dialect;
use crate::schema::node::Resource;
use crate::schema::{Draft, IssueKind, Keyword, Keywords, NodeId, ResourceId, uri};
use crate::text::json::{Kind, Value};

impl<'a> Compiler<'a, '_> {
    pub(super) fn resource(&mut self, id: ResourceId) -> &mut Resource<'a> {
        &mut self.compiled.resources[id.0 as usize]
    }

    pub(super) fn dialect_at(&self, node: NodeId) -> Dialect {
        self.compiled.resources[self.compiled[node].resource.0 as usize].dialect
    }

    pub(super) fn document(&mut self, address: &str, root: Value<'a>, inherited: Dialect) -> ResourceId {
        let dialect = self.dialect_of(root, inherited);
        let resource = self.add_resource(address.into(), dialect);
        self.addresses.insert(address.into(), resource);
        self.subschema(root, resource);
        resource
    }

    /// A resource whose root is the next node.
    fn add_resource(&mut self, base: String, dialect: Dialect) -> ResourceId {
        let root = NodeId(self.compiled.nodes.len() as u32);
        self.compiled.resources.push(Resource {
            base,
            dialect,
            root,
            anchors: HashMap::new(),
            dynamic_anchors: HashMap::new(),
        });
        ResourceId(self.compiled.resources.len() as u32 - 1)
    }

    fn dialect_of(&mut self, schema: Value<'a>, inherited: Dialect) -> Dialect {
        let Some(declared) = schema.get("$schema").filter(|uri| uri.is(Kind::String)) else {
            return inherited;
        };
        let address = declared.to_text();
        if let Some(draft) = Draft::named_by(&address) {
            return Dialect::of(draft);
        }
        let supplied = self.settings.library.find(&uri::normalise(uri::split(&address).0));
        let Some(meta) = supplied.and_then(|supplied| supplied.root().ok()) else {
            self.note(IssueKind::UnknownDialect, declared);
            return Dialect::of(Draft::V2020);
        };
        let draft = meta.get("$schema").and_then(|uri| Draft::named_by(uri.as_str()?));
        let dialect = Dialect::of(draft.unwrap_or(Draft::V2020));
        let narrowed =
            meta.get("$vocabulary").map_or(Ok(dialect), |listed| dialect.with_vocabularies(listed));
        narrowed.unwrap_or_else(|vocabulary| {
            self.refuse(IssueKind::UnknownVocabulary(vocabulary), declared);
            dialect
        })
    }

    /// Registers the schema's `$id`, and gives the resource that the schema belongs to.
    pub(super) fn identify(
        &mut self,
        keywords: &Keywords<'a>,
        node: NodeId,
        outer: ResourceId,
    ) -> ResourceId {
        let Resource { dialect, root, .. } = *self.resource(outer);
        let id_keywords = [Keyword::Id, Keyword::LegacyId].into_iter();
        let mut in_force = id_keywords.filter(|&keyword| dialect.keywords.has(keyword));
        let Some(written) = in_force.find_map(|keyword| keywords.get(keyword)) else { return outer };
        // Up to draft 7, an `$id` beside `$ref` is ignored like any other keyword.
        if dialect.draft <= Draft::V7 && keywords.has(Keyword::Ref) && root != node {
            return outer;
        }
        let (address, anchor) = uri::split(written.as_str().unwrap_or_default());
        let base = uri::locate(&self.resource(outer).base, address);
        let mut resource = outer;
        if root == node {
            self.addresses.entry(base.clone()).or_insert(outer);
            self.resource(outer).base = base;
        } else if self.addresses.contains_key(&base) {
            if anchor.is_empty() {
                self.note(IssueKind::RepeatedId, written);
            }
        } else {
            let dialect = self.dialect_of(keywords.schema, dialect);
            resource = self.add_resource(base.clone(), dialect);
            self.addresses.insert(base, resource);
        }
        if !anchor.is_empty() && !anchor.starts_with('/') {
            self.add_anchor(anchor.as_bytes(), written, node, resource);
        }
        resource
    }

    pub(super) fn add_anchors(&mut self, keywords: &Keywords<'a>, node: NodeId, resource: ResourceId) {
        for keyword in [Keyword::Anchor, Keyword::DynamicAnchor] {
            let Some(written) = keywords.get(keyword) else { continue };
            let name = written.string().unwrap_or_default();
            self.add_anchor(name, written, node, resource);
            if keyword == Keyword::DynamicAnchor {
                self.resource(resource).dynamic_anchors.entry(name).or_insert(node);
            }
        }
        if keywords.get(Keyword::RecursiveAnchor).and_then(Value::boolean) == Some(true)
            && self.resource(resource).root == node
        {
            self.resource(resource).dynamic_anchors.insert(b"", node);
        }
    }

    fn add_anchor(&mut self, name: &'a [u8], written: Value<'a>, node: NodeId, resource: ResourceId) {
        if *self.resource(resource).anchors.entry(name).or_insert(node) != node {
            self.note(IssueKind::RepeatedId, written);
        }
    }
}
