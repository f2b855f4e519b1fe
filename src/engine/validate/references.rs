//! Following references.
//!
//! Where two branches of a recursive schema descend into the same children, the work doubles at each level.
//! The walk otherwise moves forward through the text, so it remembers results only when it finds itself going back.

use hashbrown::HashMap;

use super::Halt;
use super::walk::{ENTRIES_PER_STEP, EndWalk, Evaluated, Flow, MARKS_PER_STEP, Mode, Walk};
use crate::limits::Limit;
use crate::schema::{LinkId, NodeId, ResourceId};
use crate::text::json::Value;

/// A visit that took fewer steps than this is made again, which is cheaper than remembering it.
const WORTH_REMEMBERING: u64 = 32;

#[derive(Default)]
pub struct References {
    /// The target and value of each reference being followed.
    pub open: Vec<(NodeId, u32)>,
    /// The resources entered, outermost first and each once. Kept only if the schema has dynamic references.
    pub scope: Vec<ResourceId>,
    /// The last value in the text on which a reference was followed.
    furthest: u32,
    remembered: HashMap<Visit, Remembered>,
}

/// All that a visit's result depends on.
#[derive(PartialEq, Eq, Hash)]
struct Visit {
    target: NodeId,
    value: u32,
    mode: Mode,
    /// Whether the caller wants to know which children were evaluated.
    is_recorded: bool,
    scope: Vec<ResourceId>,
}

enum Remembered {
    /// The value failed, and only that was asked.
    Stopped,
    /// With the children that it evaluated. Any violations are in the list already.
    Finished(Vec<bool>),
}

/// A visit that may be worth remembering, while it is being made.
struct Revisit {
    visit: Visit,
    evaluated: Vec<bool>,
    steps_before: u64,
    violations_before: usize,
}

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    /// If the target is itself a dynamic anchor, the outermost one of its name in scope takes its place.
    #[inline(never)]
    pub(super) fn dynamic_target(&self, link: LinkId, anchor: &[u8]) -> Option<NodeId> {
        let target = self.schema.target(link)?;
        let in_resource = |resource| self.schema.dynamic_anchor(resource, anchor);
        if in_resource(self.schema[target].resource) != Some(target) {
            return Some(target);
        }
        self.references.scope.iter().find_map(|&resource| in_resource(resource)).or(Some(target))
    }

    #[inline(never)]
    pub(super) fn enter_resource(&mut self, resource: ResourceId) -> Flow {
        let scope = &mut self.references.scope;
        let searched = scope.len();
        if !scope.contains(&resource) {
            scope.push(resource);
        }
        self.spend(searched / ENTRIES_PER_STEP)
    }

    #[inline(always)]
    pub(super) fn follow(&mut self, target: Option<NodeId>, value: Value<'v>, evaluated: Evaluated) -> Flow {
        let Some(target) = target else { return Ok(()) };
        self.enter_reference(target, value)?;
        if value.index() < self.references.furthest && value.is_container() {
            self.revisit(target, value, evaluated)?;
        } else {
            self.visit(target, value, evaluated)?;
        }
        self.references.open.pop();
        Ok(())
    }

    /// A loop is the same target met again on the same value.
    #[inline(never)]
    fn enter_reference(&mut self, target: NodeId, value: Value<'v>) -> Flow {
        let open = &self.references.open;
        let chain = open.iter().rev().take_while(|(_, on)| *on == value.index()).count();
        let followed = &open[open.len() - chain..];
        if let Some(start) = followed.iter().position(|(earlier, _)| *earlier == target) {
            let nodes = followed[start..].iter().map(|(node, _)| *node).collect();
            return Err(self.halt(Halt::Loop(nodes)));
        }
        if chain == self.allowance.reference_chain {
            return Err(self.halt(Halt::Limit(Limit::ReferenceChain(chain))));
        }
        self.references.open.push((target, value.index()));
        self.references.furthest = self.references.furthest.max(value.index());
        self.spend(chain / ENTRIES_PER_STEP)
    }

    /// This frame stays on the stack while the target is walked, so all else is done out of line.
    #[inline(never)]
    fn revisit(&mut self, target: NodeId, value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        let Some(mut revisit) = self.recall(target, value, evaluated.as_deref_mut())? else { return Ok(()) };
        let own = evaluated.is_some().then_some(&mut revisit.evaluated[..]);
        let flow = self.visit(target, value, own);
        self.remember(revisit, flow, evaluated)
    }

    /// Repeats a remembered result, or else gives the visit that has to be made.
    #[inline(never)]
    fn recall(
        &mut self,
        target: NodeId,
        value: Value<'v>,
        evaluated: Evaluated,
    ) -> Flow<Option<Box<Revisit>>> {
        let children = evaluated.as_ref().map_or(0, |evaluated| evaluated.len());
        self.spend(children / MARKS_PER_STEP + self.references.scope.len())?;
        let visit = Visit {
            target,
            value: value.index(),
            mode: self.mode,
            is_recorded: evaluated.is_some(),
            scope: self.references.scope.clone(),
        };
        match self.references.remembered.get(&visit) {
            Some(Remembered::Stopped) => Err(EndWalk),
            Some(Remembered::Finished(own)) => {
                add_marks(evaluated, own);
                Ok(None)
            }
            None => Ok(Some(Box::new(Revisit {
                visit,
                evaluated: vec![false; children],
                steps_before: self.allowance.steps,
                violations_before: self.found.violations.len(),
            }))),
        }
    }

    #[inline(never)]
    #[expect(clippy::boxed_local, reason = "the box keeps it out of the caller's frame")]
    fn remember(&mut self, revisit: Box<Revisit>, flow: Flow, evaluated: Evaluated) -> Flow {
        add_marks(evaluated, &revisit.evaluated);
        // The violations of a glance (see `walk`) go to its caller, and not into the report.
        let must_be_repeated =
            self.mode == Mode::Glance && self.found.violations.len() > revisit.violations_before;
        if revisit.steps_before - self.allowance.steps >= WORTH_REMEMBERING && !must_be_repeated {
            let result =
                if flow.is_ok() { Remembered::Finished(revisit.evaluated) } else { Remembered::Stopped };
            self.references.remembered.insert(revisit.visit, result);
        }
        flow
    }
}

pub fn add_marks(evaluated: Evaluated, marks: &[bool]) {
    for (evaluated, mark) in evaluated.unwrap_or_default().iter_mut().zip(marks) {
        *evaluated |= mark;
    }
}
