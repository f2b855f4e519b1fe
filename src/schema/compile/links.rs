//! Finds the target of each reference.

use hashbrown::HashMap;

use super::{Compiler, Link};
use crate::json::{Paths, Value, ValueId, pointer_name};
use crate::schema::library::Lookup;
use crate::schema::node::{LinkId, OtherDocument};
use crate::schema::{IssueKind, NodeId, ResourceId, uri};

/// The node of each schema value, brought up to date as more are compiled.
#[derive(Default)]
struct Index {
    nodes: HashMap<ValueId, NodeId>,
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
        let mut index = Index::default();
        while let Some(&Link { reference, from }) = self.links.get(self.out.links.len()) {
            let target = self.target(&reference.to_text(), self.out[from].resource, &mut index);
            let target = target.map_err(|fault| self.refuse_if_reached(from, fault, reference));
            self.out.links.push(target.ok());
        }
    }

    fn target(
        &mut self,
        reference: &str,
        from: ResourceId,
        index: &mut Index,
    ) -> Result<NodeId, IssueKind<'a>> {
        let (address, fragment) = uri::split(reference);
        let resource = if address.is_empty() { from } else { self.resource_at(address, from)? };
        let root = self.resource(resource).root;
        let found = uri::decode(fragment).and_then(|fragment| match fragment.as_bytes() {
            [] => Some(root),
            // `#/` names the key "", but where there is none, people mean the root.
            [b'/'] => self.follow_pointer("/", root, index).or(Some(root)),
            [b'/', ..] => self.follow_pointer(&fragment, root, index),
            anchor => self.resource(resource).anchors.get(anchor).copied(),
        });
        found.ok_or(IssueKind::BrokenReference)
    }

    fn resource_at(&mut self, address: &str, from: ResourceId) -> Result<ResourceId, IssueKind<'a>> {
        let address = uri::locate(&self.resource(from).base, address);
        if let Some(&resource) = self.addresses.get(&address) {
            return Ok(resource);
        }
        let (root, supplied) = match self.settings.library.find(&address) {
            Lookup::Supplied(supplied) => match supplied.root() {
                Ok(root) => (root, Some(supplied)),
                Err(fault) => return Err(IssueKind::UnreadableDocument(supplied, fault)),
            },
            Lookup::MetaSchema(root) => (root, None),
            Lookup::Missing => return Err(IssueKind::MissingDocument(address)),
        };
        let dialect = self.resource(from).dialect;
        self.is_in_meta_schema = supplied.is_none();
        let resource = self.document(&address, root, dialect);
        self.is_in_meta_schema = false;
        self.out.documents.push(OtherDocument { address, root, supplied });
        Ok(resource)
    }

    fn follow_pointer(&mut self, pointer: &str, root: NodeId, index: &mut Index) -> Option<NodeId> {
        let fresh = self.out.nodes.iter().enumerate().skip(index.indexed);
        index.nodes.extend(fresh.map(|(place, node)| (node.source.id(), NodeId(place as u32))));
        index.indexed = self.out.nodes.len();

        let (mut nearest, mut here) = (root, self.out[root].source);
        for token in pointer.split('/').skip(1).map(pointer_name) {
            here = index.paths.child(here, &token)?;
            nearest = index.nodes.get(&here.id()).copied().unwrap_or(nearest);
        }
        let is_compiled = self.out[nearest].source.id() == here.id();
        Some(if is_compiled { nearest } else { self.subschema(here, self.out[nearest].resource) })
    }
}
