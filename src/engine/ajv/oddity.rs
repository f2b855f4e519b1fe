//! The departures from the specification that a run of Ajv can go through, and which of them bears on a value.

use crate::text::json::Value;

/// A way in which Ajv departs from the specification, and that affected this run.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Oddity {
    /// `constructor` and its kin count as present in every object.
    InheritedName,
    /// `__proto__` is ignored as a key of the schema.
    ProtoKey,
    /// A missing property named `""` goes unnoticed.
    EmptyName,
    /// On an empty array, `contains` and the like reuse their result for the previous array.
    StaleFlag,
    /// `uniqueItems` compares only items of the type that `items` names.
    TypedUniqueItems,
    /// `$dynamicRef` calls the first anchor run so far, or else the current unit.
    DynamicReference,
    /// `unevaluated*` goes by Ajv's own account of what was evaluated.
    EvaluatedRecord,
}

impl Oddity {
    fn bit(self) -> u8 {
        1 << self as u8
    }
}

/// The kinds that a run went through, on whatever value.
#[derive(Clone, Copy, Default)]
pub struct Oddities(u8);

impl Oddities {
    pub fn has(self, oddity: Oddity) -> bool {
        self.0 & oddity.bit() != 0
    }

    pub(super) fn add(&mut self, oddity: Oddity) {
        self.0 |= oddity.bit();
    }
}

/// Looks for the oddity that is nearest to a value on which Ajv and the specification disagree.
pub(super) struct Inquiry<'v> {
    disputed: Value<'v>,
    nearest: Option<(Nearness, Oddity)>,
}

/// From the farthest to the nearest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Nearness {
    Within,
    /// With the index of the enclosing value, which is greater further in.
    Around(u32),
}

impl<'v> Inquiry<'v> {
    pub fn about(disputed: Value<'v>) -> Self {
        Inquiry { disputed, nearest: None }
    }

    pub fn consider(&mut self, oddity: Oddity, value: Value) {
        let nearness = if value.contains(self.disputed) {
            Nearness::Around(value.index())
        } else if self.disputed.contains(value) {
            Nearness::Within
        } else {
            return;
        };
        // This oddity is recorded even where it changed nothing. So any other at the same distance is the likelier cause.
        let is_nearer =
            |(known, _)| nearness > known || nearness == known && oddity != Oddity::EvaluatedRecord;
        if self.nearest.is_none_or(is_nearer) {
            self.nearest = Some((nearness, oddity));
        }
    }

    pub fn finding(self) -> Option<Oddity> {
        self.nearest.map(|(_, oddity)| oddity)
    }
}
