//! Applies each rule of a node to a value.
//!
//! There is one path for each keyword. Asking only whether a value passes is the same walk with room
//! for no violation, so that the first one stops it.

use hashbrown::HashMap;

use super::{Allowance, Findings, Halt, Problem, Violation};
use crate::json::{Kind, Value};
use crate::limits::{self, Limit};
use crate::schema::{Compiled, Keyword, LinkId, NodeId, ResourceId, Rule};

/// Ends the walk: there is no room for more violations, or `Findings::halt` says why.
pub struct Stop;

pub type Flow<T = ()> = Result<T, Stop>;

/// Which of a container's children some keyword has evaluated. Kept only below `unevaluated*`.
pub type Evaluated<'m> = Option<&'m mut [bool]>;

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    List,
    /// A short list, for a branch that was not meant.
    Glance,
    Probe,
}

pub struct Walk<'s, 'a, 'v> {
    pub schema: &'s Compiled<'a>,
    pub found: Findings<'s, 'a, 'v>,
    pub mode: Mode,
    /// The walk stops when there are more violations than this.
    pub room: usize,
    /// A format that only describes fails a value too.
    pub asserts_every_format: bool,
    allowance: Allowance,
    depth: usize,
    /// The target and value of each reference being followed.
    references: Vec<(NodeId, u32)>,
    /// The resources entered, outermost first. Kept only if the schema has dynamic references.
    scope: Vec<ResourceId>,
    pub open_unions: usize,
    /// The passing branches of each union met inside another, by first branch and value.
    pub union_results: HashMap<(NodeId, u32), [Option<usize>; 2]>,
}

impl<'s, 'a: 'v, 'v> Walk<'s, 'a, 'v> {
    pub fn new(schema: &'s Compiled<'a>, allowance: Allowance) -> Self {
        Walk {
            schema,
            found: Findings::default(),
            mode: Mode::List,
            room: allowance.violations,
            asserts_every_format: false,
            allowance,
            depth: 0,
            references: Vec::new(),
            scope: Vec::new(),
            open_unions: 0,
            union_results: HashMap::new(),
        }
    }

    pub fn list(mut self, value: Value<'v>) -> Findings<'s, 'a, 'v> {
        let _ = self.visit(Compiled::ROOT, value, None);
        let mut found = self.found;
        found.is_truncated = found.violations.len() > self.room;
        found.violations.sort_by_cached_key(Violation::identity);
        found.violations.dedup_by_key(|violation| violation.identity());
        found.violations.truncate(self.room);
        found
    }

    /// Runs a part of the walk in another mode, and says whether it ran to its end.
    #[inline]
    pub fn aside(&mut self, mode: Mode, room: usize, walk: impl FnOnce(&mut Self) -> Flow) -> Flow<bool> {
        let outer = (self.mode, self.room, self.depth, self.open_unions);
        let (references, scope) = (self.references.len(), self.scope.len());
        (self.mode, self.room) = (mode, room);
        let finished = walk(self).is_ok();
        (self.mode, self.room, self.depth, self.open_unions) = outer;
        self.references.truncate(references);
        self.scope.truncate(scope);
        if self.found.halt.is_some() { Err(Stop) } else { Ok(finished) }
    }

    /// Whether the value passes. What a failed schema evaluated does not count.
    #[inline(never)]
    pub fn probe(&mut self, node: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow<bool> {
        match evaluated {
            None => self.aside(Mode::Probe, 0, |walk| walk.visit(node, value, None)),
            Some(evaluated) => self.probe_on_a_copy(node, value, evaluated),
        }
    }

    #[cold]
    #[inline(never)]
    fn probe_on_a_copy(&mut self, node: NodeId, value: Value<'v>, evaluated: &mut [bool]) -> Flow<bool> {
        self.spend(evaluated.len())?;
        let mut own = evaluated.to_vec();
        let passed = self.aside(Mode::Probe, 0, |walk| walk.visit(node, value, Some(&mut own)))?;
        if passed {
            evaluated.copy_from_slice(&own);
        }
        Ok(passed)
    }

    #[inline]
    pub fn report(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: impl FnOnce() -> Problem<'s, 'a, 'v>,
    ) -> Flow {
        if self.mode == Mode::Probe {
            return Err(Stop);
        }
        self.keep(node, keyword, value, problem())
    }

    #[cold]
    #[inline(never)]
    fn keep(
        &mut self,
        node: NodeId,
        keyword: Option<Keyword>,
        value: Value<'v>,
        problem: Problem<'s, 'a, 'v>,
    ) -> Flow {
        self.found.violations.push(Violation { value, node, keyword, problem, other_branches: Vec::new() });
        if self.found.violations.len() > self.room { Err(Stop) } else { Ok(()) }
    }

    #[cold]
    pub fn halt(&mut self, halt: Halt<'v>) -> Stop {
        self.found.halt = Some(halt);
        Stop
    }

    #[inline]
    pub fn spend(&mut self, steps: usize) -> Flow {
        let left = self.allowance.steps.checked_sub(steps as u64);
        self.allowance.steps = left.ok_or_else(|| self.halt(Halt::Limit(Limit::Steps)))?;
        Ok(())
    }

    #[inline(always)]
    pub fn visit(&mut self, id: NodeId, value: Value<'v>, evaluated: Evaluated) -> Flow {
        let node = &self.schema[id];
        self.found.visits += 1;
        if !node.types.has(value.kind()) || self.found.visits > self.allowance.visits {
            self.look_closer(id, value)?;
        }
        if node.rules.is_empty() {
            Ok(())
        } else if node.has_unevaluated {
            self.apply_rules_with_own_record(id, value, evaluated)
        } else {
            self.apply_rules(id, value, evaluated)
        }
    }

    /// The rest of `visit`, out of line: the limit on visits, integers, and a wrong type.
    #[inline(never)]
    fn look_closer(&mut self, id: NodeId, value: Value<'v>) -> Flow {
        if self.found.visits > self.allowance.visits {
            self.found.visits = self.allowance.visits;
            return Err(self.halt(Halt::Limit(Limit::Visits(self.allowance.visits))));
        }
        let node = &self.schema[id];
        if node.admits_type_of(value) {
            Ok(())
        } else {
            self.report(id, Some(Keyword::Type), value, || Problem::Type(node.types))
        }
    }

    #[inline(never)]
    fn apply_rules(&mut self, id: NodeId, value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        let node = &self.schema[id];
        self.spend(1 + node.rules.len())?;
        if self.depth == limits::WALK_DEPTH {
            return Err(self.halt(Halt::Limit(Limit::WalkDepth)));
        }
        self.depth += 1;
        let scope = self.scope.len();
        if self.schema.has_dynamic_references && self.scope.last() != Some(&node.resource) {
            self.scope.push(node.resource);
        }
        let is_open = value.is_open();
        for rule in node.rules.iter().filter(|rule| !is_open || holds_for_a_beginning(rule)) {
            self.apply(id, rule, value, evaluated.as_deref_mut())?;
        }
        self.scope.truncate(scope);
        self.depth -= 1;
        Ok(())
    }

    /// `unevaluated*` sees what its own schema evaluates, and not what that schema's siblings do.
    #[cold]
    #[inline(never)]
    fn apply_rules_with_own_record(&mut self, id: NodeId, value: Value<'v>, outer: Evaluated) -> Flow {
        let mut own = vec![false; value.len()];
        self.apply_rules(id, value, Some(&mut own))?;
        outer.unwrap_or_default().iter_mut().zip(own).for_each(|(outer, own)| *outer |= own);
        Ok(())
    }

    /// Only chooses. This frame stays on the stack while subschemas are walked, so it must be small.
    #[inline(always)]
    fn apply(&mut self, id: NodeId, rule: &'s Rule<'a>, value: Value<'v>, evaluated: Evaluated) -> Flow {
        match rule {
            Rule::Ref(link) => self.follow(self.schema.target(*link), value, evaluated),
            Rule::DynamicRef(link, anchor) => {
                self.follow(self.dynamic_target(*link, anchor), value, evaluated)
            }
            Rule::AllOf(schemas) => self.all_of(schemas, value, evaluated),
            Rule::Union(keyword, branches) => self.union(id, *keyword, branches, value, evaluated),
            Rule::If { condition, then, otherwise } => {
                self.conditional(*condition, [*otherwise, *then], value, evaluated)
            }
            Rule::Not(schema) if self.probe(*schema, value, None)? => self.breaks(id, rule, value),
            Rule::Members(members) if value.is(Kind::Object) => self.members(id, members, value, evaluated),
            Rule::Items(items) if value.is(Kind::Array) => self.items(id, items, value, evaluated),
            Rule::Not(_) | Rule::Members(_) | Rule::Items(_) => Ok(()),
            Rule::Contains { .. } | Rule::UniqueItems | Rule::Unevaluated(Keyword::UnevaluatedItems, _) => {
                self.apply_to_array(id, rule, value, evaluated)
            }
            Rule::PropertyNames(_)
            | Rule::DependentNames { .. }
            | Rule::DependentSchema { .. }
            | Rule::Unevaluated(..) => self.apply_to_object(id, rule, value, evaluated),
            _ if self.holds(rule, value)? => Ok(()),
            _ => self.breaks(id, rule, value),
        }
    }

    #[inline(never)]
    fn all_of(&mut self, schemas: &[NodeId], value: Value<'v>, mut evaluated: Evaluated) -> Flow {
        self.spend(schemas.len())?;
        for &schema in schemas {
            self.visit(schema, value, evaluated.as_deref_mut())?;
        }
        Ok(())
    }

    #[inline(never)]
    fn conditional(
        &mut self,
        condition: NodeId,
        clauses: [Option<NodeId>; 2],
        value: Value<'v>,
        mut evaluated: Evaluated,
    ) -> Flow {
        let holds = self.probe(condition, value, evaluated.as_deref_mut())?;
        let Some(clause) = clauses[usize::from(holds)] else { return Ok(()) };
        self.visit(clause, value, evaluated)
    }

    /// If the target itself is such an anchor, the outermost one of its name in scope takes its place.
    #[inline(never)]
    fn dynamic_target(&self, link: LinkId, anchor: &[u8]) -> Option<NodeId> {
        let target = self.schema.target(link)?;
        let in_resource = |resource| self.schema.dynamic_anchor(resource, anchor);
        let is_dynamic = in_resource(self.schema[target].resource) == Some(target);
        self.scope.iter().filter(|_| is_dynamic).find_map(|&resource| in_resource(resource)).or(Some(target))
    }

    #[inline(always)]
    fn follow(&mut self, target: Option<NodeId>, value: Value<'v>, evaluated: Evaluated) -> Flow {
        let Some(target) = target else { return Ok(()) };
        self.enter_reference(target, value)?;
        self.visit(target, value, evaluated)?;
        self.references.pop();
        Ok(())
    }

    /// A loop is the same target met again on the same value.
    #[inline(never)]
    fn enter_reference(&mut self, target: NodeId, value: Value<'v>) -> Flow {
        let chain = self.references.iter().rev().take_while(|(_, on)| *on == value.index()).count();
        let followed = &self.references[self.references.len() - chain..];
        if let Some(start) = followed.iter().position(|(earlier, _)| *earlier == target) {
            let nodes = followed[start..].iter().map(|(node, _)| *node).collect();
            return Err(self.halt(Halt::Loop(nodes)));
        }
        if chain == self.allowance.reference_chain {
            return Err(self.halt(Halt::Limit(Limit::ReferenceChain(chain))));
        }
        self.references.push((target, value.index()));
        self.spend(chain / 8)
    }
}

/// Whether a value that was cut off and breaks this rule would break it however it had gone on.
fn holds_for_a_beginning(rule: &Rule) -> bool {
    matches!(
        rule,
        Rule::Never
            | Rule::Ref(_)
            | Rule::DynamicRef(..)
            | Rule::AllOf(_)
            | Rule::Union(..)
            | Rule::Size { is_upper: true, .. }
            | Rule::Items(_)
            | Rule::Members(_)
            | Rule::PropertyNames(_)
    )
}

pub fn mark(evaluated: &mut Evaluated, child: usize) {
    if let Some(evaluated) = evaluated {
        evaluated[child] = true;
    }
}
