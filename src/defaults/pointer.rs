//! A JSON Pointer that shares its beginning with its neighbours, so that a long key is stored once.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::quality::FixedState;

use crate::json::pointer_segment;

#[derive(Clone, Default)]
pub struct Pointer(Option<Rc<Link>>);

struct Link {
    outer: Pointer,
    segment: String,
    digest: u64,
}

impl Pointer {
    pub fn child(&self, name: &str) -> Pointer {
        let outer_digest = self.digests().next();
        let digest = FixedState::default().hash_one((outer_digest, name));
        Pointer(Some(Rc::new(Link { outer: self.clone(), segment: pointer_segment(name).into(), digest })))
    }

    /// A hash of this pointer, and then one of each that it begins with.
    pub fn digests(&self) -> impl Iterator<Item = u64> {
        self.links().map(|link| link.digest)
    }

    pub fn depth(&self) -> usize {
        self.links().count()
    }

    pub fn bytes(&self) -> usize {
        self.links().map(|link| 1 + link.segment.len()).sum()
    }

    pub fn written(&self) -> String {
        let links: Vec<_> = self.links().collect();
        links.iter().rev().flat_map(|link| ["/", &link.segment]).collect()
    }

    fn links(&self) -> impl Iterator<Item = &Link> {
        std::iter::successors(self.0.as_deref(), |link| link.outer.0.as_deref())
    }
}
