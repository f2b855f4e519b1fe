//! A JSON Pointer that shares its beginning with its neighbours, so that a long key is stored once.

use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::quality::FixedState;

use crate::text::json::pointer_segment;

#[derive(Clone, Default)]
pub struct Pointer(Option<Rc<LastSegment>>);

struct LastSegment {
    outer: Pointer,
    /// Escaped as in a pointer.
    segment: String,
    digest: u64,
}

impl Pointer {
    pub fn child(&self, name: &str) -> Pointer {
        let digest = FixedState::default().hash_one((self.digests().next(), name));
        let last = LastSegment { outer: self.clone(), segment: pointer_segment(name).into(), digest };
        Pointer(Some(Rc::new(last)))
    }

    /// A hash of this pointer, and then one of each that it begins with.
    pub fn digests(&self) -> impl Iterator<Item = u64> {
        self.segments().map(|last| last.digest)
    }

    pub fn depth(&self) -> usize {
        self.segments().count()
    }

    pub fn bytes(&self) -> usize {
        self.segments().map(|last| 1 + last.segment.len()).sum()
    }

    pub fn written(&self) -> String {
        let segments: Vec<_> = self.segments().collect();
        segments.iter().rev().flat_map(|last| ["/", &last.segment]).collect()
    }

    fn segments(&self) -> impl Iterator<Item = &LastSegment> {
        std::iter::successors(self.0.as_deref(), |last| last.outer.0.as_deref())
    }
}
