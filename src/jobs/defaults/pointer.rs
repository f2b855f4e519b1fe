//! A JSON Pointer that shares its beginning with its neighbours, so that a long key is stored once.

use std::cell::OnceCell;
use std::hash::BuildHasher;
use std::rc::Rc;

use foldhash::quality::FixedState;

use crate::text::json::{PathStep, pointer_segment};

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

/// Where a walk is. Most values get no default, so the pointer is made only when it is asked for.
#[derive(Default)]
pub struct Place<'p, 'v> {
    /// The place around it, and the step from there. The root has neither.
    way: Option<(&'p Place<'p, 'v>, PathStep<'v>)>,
    pointer: OnceCell<Pointer>,
}

impl<'v> Place<'_, 'v> {
    pub fn child(&self, step: PathStep<'v>) -> Place<'_, 'v> {
        Place { way: Some((self, step)), pointer: OnceCell::new() }
    }

    pub fn pointer(&self) -> &Pointer {
        self.pointer.get_or_init(|| match self.way {
            None => Pointer::default(),
            Some((outer, PathStep::Member(member))) => outer.pointer().child(&member.key.to_text()),
            Some((outer, PathStep::Item(index, _))) => outer.pointer().child(&index.to_string()),
        })
    }
}
