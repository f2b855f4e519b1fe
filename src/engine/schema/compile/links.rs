//! Finds the target of each reference.

use hashbrown::HashMap;

use super::{Compiler, Link};
use crate::schema::library::meta_schema_at;
use crate::schema::node::{LinkId, OtherDocument};
use crate::schema::{IssueKind, NodeId, ResourceId, pointer, uri};
use crate::text::json::{Paths, Value, ValueId};

/// The node of each schema value, brought up to date as more are compiled.
#[derive(Default)]
struct NodeFinder {
    nodes: HashMap<ValueId, NodeId>,
    /// How many nodes are in `nodes` so far.
    indexed: usize,
    paths: Paths,
}

impl<'a> Compiler<'a, '_> {
    pub(super) fn link(&mut self, reference: Value<'a>, from: NodeId) -> LinkId {
        self.links.push(Link { reference, from });
        LinkId(self.links.len() as u32 - 1)
    }

    /// A target may be compiled only now, and bring links of its own.
    pub(super) fn resolve_links(&mut self) {
        let mut finder = NodeFinder::default();
        while let Some(&Link { reference, from }) = self.links.get(self.compiled.links.len()) {
            let target = self.target(&reference.to_text(), self.compiled[from].resource, &mut finder);
            let target = target.map_err(|fault| self.refuse_if_reached(from, fault, reference));
            self.compiled.links.push(target.ok());
        }
    }

    fn target(
        &mut self,
        reference: &str,
        from: ResourceId,
        finder: &mut NodeFinder,
    ) -> Result<NodeId, IssueKind<'a>> {
        let (address, fragment) = uri::split(reference);
        let resource = if address.is_empty() { from } else { self.resource_at(address, from)? };
        let root = self.resource(resource).root;
        let found = uri::decode(fragment).and_then(|fragment| match fragment.as_bytes() {
            [] => Some(root),
            // `#/` names the key "", but where there is none, people mean the root.
            [b'/'] => self.follow_pointer("/", root, finder).or(Some(root)),
            [b'/', ..] => self.follow_pointer(&fragment, root, finder),
            anchor => self.resource(resource).anchors.get(anchor).copied(),
        });
        found.ok_or(IssueKind::BrokenReference)
    }

    fn resource_at(&mut self, address: &str, from: ResourceId) -> Result<ResourceId, IssueKind<'a>> {
        let address = uri::locate(&self.resource(from).base, address);
        if let Some(&resource) = self.addresses.get(&address) {
            return Ok(resource);
        }
        let supplied = self.settings.library.find(&address);
        let root = match supplied {
            Some(supplied) => supplied.root().map_err(|fault| IssueKind::UnreadableDocument(supplied, fault)),
            None => meta_schema_at(&address).ok_or_else(|| IssueKind::MissingDocument(address.clone())),
        }?;
        let dialect = self.resource(from).dialect;
        self.is_in_meta_schema = supplied.is_none();
        let resource = self.document(&address, root, dialect);
        self.is_in_meta_schema = false;
        self.compiled.documents.push(OtherDocument { address, root, supplied });
        Ok(resource)
    }

    /// A pointer may lead to a value that no keyword treats as a schema, which is then compiled now.
    fn follow_pointer(&mut self, pointer: &str, root: NodeId, finder: &mut NodeFinder) -> Option<NodeId> {
        let fresh = self.compiled.nodes.iter().enumerate().skip(finder.indexed);
        finder.nodes.extend(fresh.map(|(place, node)| (node.source.id(), NodeId(place as u32))));
        finder.indexed = self.compiled.nodes.len();

        let mut nearest = root;
        let here = pointer::follow(pointer, self.compiled[root].source, |outer, name| {
            let inner = finder.paths.child(outer, name)?;
            nearest = finder.nodes.get(&inner.id()).copied().unwrap_or(nearest);
            Some(inner)
        })?;
        let is_compiled = self.compiled[nearest].source.id() == here.id();
        Some(if is_compiled { nearest } else { self.subschema(here, self.compiled[nearest].resource) })
    }
}
