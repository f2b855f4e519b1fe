//! Finds members by name, so that many rules on one wide object do not each go through all of it.

use hashbrown::HashMap;

use crate::text::json::{Member, Value, wtf8};

/// An object with more members than this is worth an index, once it has been searched a few times.
pub const WIDE: usize = 64;
const SEARCHES_BEFORE_INDEX: usize = 8;

#[derive(Default)]
pub struct MemberFinder<'v> {
    /// By `Value::index`.
    objects: HashMap<u32, WideObject<'v>>,
}

#[derive(Default)]
struct WideObject<'v> {
    searches: usize,
    index: HashMap<&'v [u8], (usize, Member<'v>)>,
}

impl<'v> MemberFinder<'v> {
    /// The member, and its position among the object's.
    pub fn find(&mut self, object: Value<'v>, name: &[u8]) -> Option<(usize, Member<'v>)> {
        let mut members = object.members().enumerate();
        if object.len() > WIDE {
            let wide = self.objects.entry(object.index()).or_default();
            wide.searches += 1;
            if wide.searches == SEARCHES_BEFORE_INDEX {
                wide.index =
                    members.clone().map(|(place, member)| (member.name(), (place, member))).collect();
            }
            if wide.searches >= SEARCHES_BEFORE_INDEX {
                return wide.index.get(name).copied();
            }
        }
        members.find(|(_, member)| wtf8::same(member.name(), name))
    }
}
