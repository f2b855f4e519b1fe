//! `anyOf` and `oneOf`. When no branch fits, the violations listed are those of the branch that was meant.

use super::intent::{self, Intent};
use super::walk::{EndWalk, Evaluated, Flow, Mode, Walk};
use super::{OtherBranch, Problem, RawViolation};
use crate::order::Order;
use crate::schema::{Keyword, NodeId};
use crate::text::json::Value;

/// How many of the other branches are shown, and how many violations of each.
const GLANCED_BRANCHES: usize = 20;
const GLANCED_VIOLATIONS: usize = 5;
/// The steps that guessing the intended branch costs, for each member of the value.
const INTENT_STEPS: usize = 4;

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    #[inline(never)]
    pub(super) fn union(
        &mut self,
        id: NodeId,
        keyword: Keyword,
        branches: &'s [NodeId],
        value: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        let is_exclusive = keyword == Keyword::OneOf && !value.is_open();
        let mut first_passing = None;
        for (index, &branch) in branches.iter().enumerate() {
            self.spend(1)?;
            if !self.probe(branch, value, evaluated.as_deref_mut())? {
                continue;
            }
            let first = *first_passing.get_or_insert(index);
            if is_exclusive && first != index {
                return self.report(id, Some(keyword), value, || Problem::SeveralBranches(first, index));
            }
            // One branch is enough, unless each must add what it evaluates.
            if !is_exclusive && evaluated.is_none() {
                break;
            }
        }
        match first_passing {
            Some(_) => Ok(()),
            None if self.mode == Mode::Probe => Err(EndWalk),
            None => self.list_meant_branch(id, keyword, branches, value, evaluated),
        }
    }

    #[cold]
    #[inline(never)]
    fn list_meant_branch(
        &mut self,
        id: NodeId,
        keyword: Keyword,
        branches: &'s [NodeId],
        value: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow {
        self.spend(
            branches.len().saturating_mul(INTENT_STEPS * (1 + intent::looked_members(branches.len(), value))),
        )?;
        let intent = intent::of(self.schema, branches, value);
        let mut others = self.other_branches(keyword, branches, &intent, value)?;
        // Set aside, since trimming the list would mix them with this branch's.
        let earlier = std::mem::take(&mut self.found.violations);
        let room = self.room;
        if self.mode == Mode::Glance {
            self.room -= earlier.len();
        }
        let flow = match intent {
            Intent::NoBranch(at, problem) => {
                // Otherwise `unevaluated*` would add a violation for every child.
                if let Some(evaluated) = evaluated {
                    evaluated.fill(true);
                }
                self.report(id, Some(keyword), at, || problem)
            }
            Intent::Likely(likely) => {
                let meant = nearest(&likely, &others);
                others.retain(|other| other.index != meant);
                self.visit(branches[meant], value, evaluated)
            }
        };
        self.room = room;
        flow.and(self.rejoin(earlier, others))
    }

    /// The branch whose violations [`Self::union`] lists for this value. Nothing if some branch fits, or none is meant.
    pub(super) fn meant_branch(
        &mut self,
        keyword: Keyword,
        branches: &[NodeId],
        value: Value<'v>,
    ) -> Flow<Option<usize>> {
        for &branch in branches {
            if self.probe(branch, value, None)? {
                return Ok(None);
            }
        }
        let intent = intent::of(self.schema, branches, value);
        Ok(match &intent {
            Intent::NoBranch(..) => None,
            Intent::Likely(likely) if likely.len() == 1 => Some(likely[0]),
            Intent::Likely(likely) => {
                Some(nearest(likely, &self.other_branches(keyword, branches, &intent, value)?))
            }
        })
    }

    /// Puts the earlier violations back, and the other branches on the first of the new ones.
    #[inline(never)]
    fn rejoin(
        &mut self,
        earlier: Vec<RawViolation<'s, 'a, 'v>>,
        mut others: Vec<OtherBranch<'s, 'a, 'v>>,
    ) -> Flow {
        let mut own = std::mem::replace(&mut self.found.violations, earlier);
        if let Some(first) = own.iter_mut().min_by_key(|violation| violation.identity()) {
            first.other_branches.append(&mut others);
        }
        self.found.violations.append(&mut own);
        self.trim_if_crowded()
    }

    /// A glance at each branch that is not surely the one meant, the likely ones first.
    #[inline(never)]
    fn other_branches(
        &mut self,
        union: Keyword,
        branches: &[NodeId],
        intent: &Intent,
        value: Value<'v>,
    ) -> Flow<Vec<OtherBranch<'s, 'a, 'v>>> {
        if self.mode != Mode::List {
            return Ok(Vec::new());
        }
        let likely: &[usize] = if let Intent::Likely(likely) = intent { likely } else { &[] };
        let tied = if likely.len() > 1 { likely } else { &[] };
        let unlikely = (0..branches.len()).filter(|index| !likely.contains(index));
        let glance = |index: usize| {
            Ok(OtherBranch {
                union,
                index,
                node: branches[index],
                violations: self.glance(branches[index], value)?,
            })
        };
        tied.iter().copied().chain(unlikely).take(GLANCED_BRANCHES).map(glance).collect()
    }

    /// The first few violations of a schema, kept out of the list.
    pub(super) fn glance(&mut self, node: NodeId, value: Value<'v>) -> Flow<Vec<RawViolation<'s, 'a, 'v>>> {
        let start = self.found.violations.len();
        let flow =
            self.in_mode(Mode::Glance, start + GLANCED_VIOLATIONS - 1, |walk| walk.visit(node, value, None));
        let mut violations = self.found.violations.split_off(start);
        violations.order_by_key(RawViolation::identity);
        flow.map(|_| violations)
    }
}

/// Of the branches that are likely to be meant, the one with the fewest violations.
fn nearest(likely: &[usize], glanced: &[OtherBranch]) -> usize {
    let glanced = glanced.iter().filter(|other| likely.contains(&other.index));
    glanced.min_by_key(|other| other.violations.len()).map_or(likely[0], |other| other.index)
}
